import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { FILL } from '../../core/frame/framing.js';
import { planFrame } from '../../core/frame/plan.js';
import { listShots } from '../../core/frame/sequence.js';
import { createScene, loadScene } from '../../index.js';
import { load, triangleFile } from '../scene/support.js';
import { asset, hasAssets } from '../support/assets.js';

const sceneOf = (description) => createScene({ environment: 'none', ...description });
const cloud = (points, extra = {}) =>
  sceneOf({ nodes: [{ mesh: { topology: 'points', positions: points.flat() }, ...extra }] });

function project({ viewProjection: m }, [x, y, z]) {
  const [cx, cy, cz, w] = [0, 1, 2, 3].map((row) => m[row] * x + m[row + 4] * y + m[row + 8] * z + m[row + 12]);
  return { x: cx / w, y: cy / w, depth: cz / w, w };
}

const projectedVertices = ({ scene, view }) =>
  scene.draws.flatMap(({ indices, positions }) =>
    [...new Set(indices)].map((index) => project(view, positions.subarray(3 * index))),
  );
const span = (values) => Math.max(...values) - Math.min(...values);
const widest = (plan) => Math.max(...projectedVertices(plan).flatMap(({ x, y }) => [Math.abs(x), Math.abs(y)]));

describe('default framing', () => {
  const coordinate = fc.integer({ min: -100, max: 100 });
  const side = fc.oneof(fc.integer({ min: 1, max: 2000 }), fc.constantFrom(1, 16384));
  const cases = fc.record({
    points: fc.array(fc.tuple(coordinate, coordinate, coordinate), { minLength: 1, maxLength: 12 }),
    squash: fc.tuple(...Array(3).fill(fc.constantFrom(1, 1, 1e-3, 0))),
    scale: fc.constantFrom(1e-9, 1e-3, 1, 1e4, 1e9),
    options: fc.record({
      width: side,
      height: side,
      orbit: fc.option(fc.tuple(fc.integer({ min: -400, max: 400 }), fc.constantFrom(0, 33, 90, 140, 180)), {
        nil: undefined,
      }),
      camera: fc.constantFrom(undefined, { orthographic: true }, { fov: 120 }, { fov: 2 }, { target: [0, 0, 0] }),
    }),
  });

  it('never crops or clips, at any shape, scale, aspect or orbit', async () => {
    const holds = async ({ points, squash, scale, options }) => {
      const scene = await cloud(points.map((point) => point.map((value, axis) => value * squash[axis] * scale)));
      const plan = await planFrame(scene, options);
      expect(plan.solid).toHaveLength(1);
      for (const { x, y, depth, w } of projectedVertices(plan)) {
        expect(Math.max(Math.abs(x), Math.abs(y))).toBeLessThan(FILL + 1e-3);
        expect(Math.min(w, depth, 1 - depth)).toBeGreaterThan(0);
      }
    };
    await fc.assert(fc.property(cases, holds), { seed: 1, numRuns: 400 });
  });

  it.each([
    [800, 200, [0, 90]],
    [200, 800, [40, 60]],
    [900, 300, [130, 20]],
  ])('is tight and centred at %ix%i', async (width, height, orbit) => {
    const scene = await sceneOf({ nodes: [{ mesh: { shape: 'box', size: [1, 2, 3] }, translation: [5, 1, 0] }] });
    const vertices = projectedVertices(await planFrame(scene, { width, height, orbit }));
    const axes = [vertices.map(({ x }) => x), vertices.map(({ y }) => y)];
    expect(Math.max(...axes.map(span))).toBeCloseTo(2 * FILL, 5);
    for (const values of axes) expect(Math.max(...values) + Math.min(...values)).toBeCloseTo(0, 2);
  });

  it('ignores vertices that no triangle uses', async () => {
    const mesh = { positions: [0, 0, 0, 1, 0, 0, 0, 1, 0, 50, 50, 0], indices: [0, 1, 2] };
    const plan = await planFrame(await sceneOf({ nodes: [{ mesh }] }));
    expect(span(projectedVertices(plan).map(({ x }) => x))).toBeCloseTo(2 * FILL, 5);
  });

  it.each([
    ['floor', [1, 0, 0]],
    ['side wall', [0, 1, 0]],
  ])('does not show a %s edge on', async (_, axis) => {
    const scene = await sceneOf({ nodes: [{ mesh: { shape: 'plane' }, rotation: { axis, degrees: 90 } }] });
    const vertices = projectedVertices(await planFrame(scene));
    expect(Math.min(span(vertices.map(({ x }) => x)), span(vertices.map(({ y }) => y)))).toBeGreaterThan(1);
  });

  it('gives an empty scene a sound view', async () => {
    const { view } = await planFrame(await sceneOf({}));
    expect(project(view, [0, 0, 0])).toMatchObject({ x: expect.closeTo(0), y: expect.closeTo(0) });
  });
});

describe('cameras', () => {
  it('project by the closed form, with reversed depth', async () => {
    const camera = { position: [0, 0, 5], target: [0, 0, 0], fov: 90, near: 1, far: 9 };
    const scenes = [await sceneOf({ cameras: [camera] }), await sceneOf({})];
    for (const [index, choice] of [0, camera].entries()) {
      const { view } = await planFrame(scenes[index], { width: 200, height: 100, camera: choice });
      expect(project(view, [5, 5, 0])).toMatchObject({ x: expect.closeTo(0.5, 6), y: expect.closeTo(1, 6) });
      expect(project(view, [0, 0, 4]).depth).toBeCloseTo(1, 6);
      expect(project(view, [0, 0, -4]).depth).toBeCloseTo(0, 6);
    }
  });

  it('orbit as in the Khronos fidelity suite, also at distance zero', async () => {
    const [theta, phi] = [(30 * Math.PI) / 180, (70 * Math.PI) / 180];
    const back = [Math.sin(phi) * Math.sin(theta), Math.cos(phi), Math.sin(phi) * Math.cos(theta)];
    for (const distance of [2, 0]) {
      const { view } = await planFrame(await sceneOf({}), { camera: { target: [1, 2, 3], orbit: [30, 70], distance } });
      expect(view.eye).toEqual(back.map((value, axis) => expect.closeTo(axis + 1 + distance * value, 9)));
      expect(view.forward).toEqual(back.map((value) => expect.closeTo(-value, 9)));
    }
  });

  it('take world coordinates for a model far from the origin', async () => {
    const scene = await cloud([[0, 0, 0]], { translation: [6e6, 0, 0] });
    const plan = await planFrame(scene, { camera: { position: [6e6 + 1, 0, 1], target: [6e6 + 1, 0, 0], fov: 90 } });
    expect(projectedVertices(plan)[0].x).toBeCloseTo(-1, 6);
  });

  it('may look along their up vector', async () => {
    const { view } = await planFrame(await sceneOf({}), { camera: { position: [0, 3, 0], target: [0, 0, 0] } });
    expect(project(view, [0.1, 0, 0]).x).toBeGreaterThan(0);
    expect(project(view, [0, 0, -0.1]).y).toBeGreaterThan(0);
  });

  it('say which indices exist', async () => {
    const scene = await sceneOf({ name: 'room', cameras: [{ position: [0, 0, 1] }] });
    await expect(planFrame(scene, { camera: 3 })).rejects.toThrow('room: there is no camera 3; choose from 0');
  });
});

describe('sequences', () => {
  const plansOf = (scene, shots) => Promise.all(shots.map(({ options }) => planFrame(scene, options)));

  it.each([{}, { orthographic: true }])('turn at one size, just large enough for every frame: %j', async (camera) => {
    const scene = await sceneOf({ nodes: [{ mesh: { shape: 'box', size: [4, 1, 1] }, translation: [9, 0, 0] }] });
    const shots = await listShots(scene, { camera, orbit: [10, 70] }, { turntable: 8 });
    expect(shots.map(({ options }) => options.orbit[0])).toEqual([10, 55, 100, 145, 190, 235, 280, 325]);
    expect(new Set(shots.map(({ options }) => JSON.stringify(options.camera))).size).toBe(1);
    expect(Math.max(...(await plansOf(scene, shots)).map(widest))).toBeCloseTo(FILL, 5);
  });

  it('name views after sides and cameras', async () => {
    const scene = await sceneOf({ cameras: [{ position: [0, 0, 1] }], defaults: { camera: 0 } });
    const shots = await listShots(scene, {}, { views: ['right', 0] });
    expect(shots.map(({ view }) => view)).toEqual(['right', 'camera0']);
    expect((await plansOf(scene, shots)).map(({ view }) => Math.round(view.forward[0]) + 0)).toEqual([-1, 0]);
  });

  it('refuse to animate a still scene', async () => {
    await expect(listShots(await sceneOf({}), {}, { fps: 10 })).rejects.toThrow('no animation');
  });

  it('end with the animations that play, and not with a longer rival', async () => {
    const file = triangleFile();
    for (const end of [1, 5]) file.animation(0, 'translation', [0, end], 'VEC3', [0, 0, 0, 1, 0, 0]);
    const scene = await load(file);
    expect(await listShots(scene, {}, { fps: 2 })).toHaveLength(2);
    expect(await listShots(scene, { animation: 1 }, { fps: 2 })).toHaveLength(10);
  });

  it.skipIf(!hasAssets)('hold the camera still and keep every pose in view', async () => {
    const scene = await loadScene(asset('models/BoxAnimated/glTF-Binary/BoxAnimated.glb'), { environment: 'none' });
    const shots = await listShots(scene, {}, { fps: 2 });
    expect(shots.map(({ options }) => options.time)).toEqual([0, 0.5, 1, 1.5, 2, 2.5, 3, 3.5]);
    const plans = await plansOf(scene, shots);
    expect(new Set(plans.map(({ view }) => String(view.eye))).size).toBe(1);
    expect(Math.max(...plans.map(widest))).toBeLessThan(FILL + 1e-6);
  });
});
