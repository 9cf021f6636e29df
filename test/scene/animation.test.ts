import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { poseScene } from '../../core/scene/pose.js';
import { GltfBuilder } from '../support/gltf.js';
import { corners, load, near, pose, refusal, triangleFile } from './support.js';

const turn = (angle, sign = 1) => [0, 0, sign * Math.sin(angle / 2), sign * Math.cos(angle / 2)];
const shift = (x, y) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, 0, 1];
const xs = ({ draws }) => draws.map(({ bounds }) => bounds.min[0]);

describe('animation', () => {
  it.each([
    ['LINEAR', [2, 2, 3, 6, 6]],
    ['STEP', [2, 2, 2, 6, 6]],
  ])('interpolates %s and holds outside its keys', async (interpolation, expected) => {
    const file = triangleFile({ translation: [-5, 0, 0] });
    file.animation(0, 'translation', [1, 3], 'VEC3', [2, 0, 0, 6, 0, 0], interpolation);
    const scene = await load(file);
    const posed = await Promise.all([0, 1, 1.5, 3, 9].map((time) => poseScene(scene, { time })));
    expect(posed.flatMap(xs)).toEqual(expected);
    expect(xs(await poseScene(scene))).toEqual([-5]);
    expect(scene.animations).toEqual([{ name: '', duration: 3 }]);
  });

  it('steps at a time that float32 rounds up', async () => {
    const file = triangleFile();
    file.animation(0, 'translation', [0, 0.1], 'VEC3', [0, 0, 0, 1, 0, 0], 'STEP');
    expect(xs(await pose(file, { time: 0.1 }))).toEqual([1]);
  });

  it('reproduces a cubic from its values and slopes', async () => {
    const file = triangleFile();
    file.animation(
      0,
      'translation',
      [1, 3],
      'VEC3',
      [99, 1, 3, 27, 27, 99].flatMap((x) => [x, 0, 0]),
      'CUBICSPLINE',
    );
    const scene = await load(file);
    const property = fc.property(fc.double({ min: 1, max: 3, noNaN: true }), async (time) => {
      expect(xs(await poseScene(scene, { time }))).toEqual(near([time ** 3], 4));
    });
    await fc.assert(property, { seed: 1, numRuns: 40 });
  });

  it.each([1, -1])('turns at a steady rate by the short way, for a quaternion of sign %i', async (sign) => {
    const file = triangleFile();
    file.animation(0, 'rotation', [0, 1], 'VEC4', [...turn(0), ...turn(2.8, sign)]);
    expect(corners((await pose(file, { time: 0.25 })).draws[0]).slice(3, 5)).toEqual(
      near([Math.cos(0.7), Math.sin(0.7)]),
    );
  });

  it('plays together the animations that share no node, or the one that is named', async () => {
    const file = triangleFile();
    file.root({ mesh: 0 });
    for (const [node, x, name] of [
      [0, 1, 'walk'],
      [0, 2, 'run'],
      [1, 3, 'wave'],
    ]) {
      file.animation(node, 'translation', [0], 'VEC3', [x, 0, 0], 'LINEAR', name);
    }
    expect(xs(await pose(file, { time: 0 }))).toEqual([1, 3]);
    expect(xs(await pose(file, { animation: 'run' }))).toEqual([2, 0]);
    expect(xs(await pose(file, { animation: 2, time: 1 }))).toEqual([0, 3]);
    expect(await refusal(pose(file, { animation: 'fly' }))).toContain('It has 0 "walk", 1 "run", 2 "wave"');
  });

  it('keeps the pose for a repeated call, and the draws of nodes that do not move', async () => {
    const file = triangleFile();
    file.root({ mesh: 0 });
    file.animation(0, 'translation', [0, 1], 'VEC3', [0, 0, 0, 1, 0, 0]);
    const scene = await load(file);
    const early = await poseScene(scene, { time: 0.25 });
    expect(await poseScene(scene, { time: 0.25 })).toBe(early);
    const late = await poseScene(scene, { time: 0.5 });
    expect(late.draws[1]).toBe(early.draws[1]);
    expect([xs(early), xs(late)]).toEqual([
      [0.25, 0],
      [0.5, 0],
    ]);
  });
});

describe('deformation', () => {
  it('morphs by the mesh, the node or the animation, and makes flat normals afterwards', async () => {
    const file = new GltfBuilder();
    const mesh = file.mesh({ targets: [{ POSITION: file.accessor('VEC3', [0, 0, 0, 0, 0, 0, 0, 0, 2]) }] });
    file.json.meshes[mesh].weights = [0.5];
    file.root({ mesh });
    file.animation(file.root({ mesh, weights: [1] }), 'weights', [0, 1], 'SCALAR', [0, 3]);
    const heights = ({ draws }) => draws.map(({ bounds }) => bounds.max[2]);
    const rest = await pose(file);
    expect(heights(rest)).toEqual([1, 2]);
    expect([...rest.draws[0].normals.subarray(0, 3)]).toEqual(near([0, -Math.SQRT1_2, Math.SQRT1_2]));
    expect(heights(await pose(file, { time: 0.5 }))).toEqual([1, 3]);
  });

  it('clamps morphed colours to 0..1, and leaves alpha alone under offsets of three components', async () => {
    const file = new GltfBuilder();
    const colors = (type, ...color) => ({ COLOR_0: file.accessor(type, [...color, ...color, ...color]) });
    const mesh = file.mesh({ attributes: colors('VEC4', 0.5, 0.5, 0.5, 0.5), targets: [colors('VEC3', 1, -1, 0.25)] });
    file.root({ mesh, weights: [1] });
    expect([...(await pose(file)).draws[0].colors.subarray(0, 4)]).toEqual([1, 0, 0.75, 0.5]);
  });

  it('carries descendants along with an animated node, and no others', async () => {
    const file = new GltfBuilder();
    const mesh = file.mesh();
    const child = file.add('nodes', { children: [file.add('nodes', { mesh, translation: [1, 0, 0] })] });
    const moving = file.add('nodes', { children: [child] });
    file.root({ translation: [10, 0, 0], children: [moving, file.add('nodes', { mesh })] });
    file.animation(moving, 'translation', [0, 1], 'VEC3', [0, 0, 0, 4, 0, 0]);
    expect((await pose(file, { time: 0.5 })).draws.map(({ bounds }) => bounds.min[0])).toEqual([13, 10]);
  });

  it("blends joints from two sets, and ignores the skinned node's own transform", async () => {
    const file = new GltfBuilder();
    const attributes = {
      NORMAL: file.accessor('VEC3', [1, 0, 0, 1, 0, 0, 1, 0, 0]),
      JOINTS_0: file.accessor('VEC4', Uint8Array.of(0, 0, 0, 0, 0, 0, 0, 0, 1, 77, 0, 0)),
      WEIGHTS_0: file.accessor('VEC4', [1, 0, 0, 0, 0.5, 0, 0, 0, 1, 0, 0, 0]),
      JOINTS_1: file.accessor('VEC4', Uint8Array.of(0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0)),
      WEIGHTS_1: file.accessor('VEC4', [0, 0, 0, 0, 0.5, 0, 0, 0, 0, 0, 0, 0]),
    };
    file.root({ mesh: file.mesh({ attributes }), skin: 0, translation: [50, 50, 50] });
    const joints = [file.root({}), file.root({ translation: [0, 2, 0], rotation: turn(Math.PI / 2) })];
    file.add('skins', { joints, inverseBindMatrices: file.accessor('MAT4', [...shift(0, 0), ...shift(0, -2)]) });
    const [draw] = (await pose(file)).draws;
    // The second joint turns a quarter about (0, 2), taking (1, 0) to (2, 3) and (0, 1) to (1, 2).
    expect(corners(draw)).toEqual(near([0, 0, 0, 1.5, 1.5, 0, 1, 2, 0]));
    expect([...draw.normals]).toEqual(near([1, 0, 0, Math.SQRT1_2, Math.SQRT1_2, 0, 0, 1, 0]));
  });
});
