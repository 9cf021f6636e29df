import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { BUILTIN_SCENES } from '../../core/builtin/registry.js';
import { encodeImage } from '../../core/image/encode.js';
import { poseScene } from '../../core/scene/pose.js';
import { scratch } from '../support/folder.js';
import { TRIANGLE } from '../support/gltf.js';
import { build, corners, load, near, png, pose, refusal, triangleFile, withUri } from './support.js';

function signedVolume(draw) {
  const p = corners(draw);
  let sum = 0;
  for (let i = 0; i < p.length; i += 9) {
    for (let k = 0; k < 3; k++)
      sum +=
        p[i + k] *
        (p[i + 3 + ((k + 1) % 3)] * p[i + 6 + ((k + 2) % 3)] - p[i + 3 + ((k + 2) % 3)] * p[i + 6 + ((k + 1) % 3)]);
  }
  return sum / 6;
}

describe('createScene', () => {
  it.each([
    [{ shape: 'sphere', radius: 2, segments: 128 }, (4 / 3) * Math.PI * 8],
    [{ shape: 'torus', radius: 2, tubeRadius: 0.5, segments: 128 }, 2 * Math.PI ** 2 * 2 * 0.25],
    [{ shape: 'box', size: [1, 2, 3] }, 6],
  ])('makes %o closed and facing outwards', async (mesh, volume) => {
    const { draws } = await poseScene(await build({ nodes: [{ mesh, translation: [3, 4, 5] }] }));
    expect(signedVolume(draws[0]) / volume).toBeCloseTo(1, 2);
  });

  it('copies vertex arrays, and shares a mesh or material that is used twice', async () => {
    const node = { mesh: { positions: Float32Array.from(TRIANGLE) }, material: { baseColor: [1, 0, 0, 0.5] } };
    const scene = await build({ nodes: [node, { ...node, rotation: { axis: [0, 0, 2], degrees: 90 } }] });
    node.mesh.positions.fill(NaN);
    const { draws } = await poseScene(scene);
    expect(draws.map(corners)).toEqual([TRIANGLE, near([0, 0, 0, 0, 1, 0, -1, 0, 0])]);
    expect(draws[1].indices).toBe(draws[0].indices);
    expect(draws[1].material).toBe(draws[0].material);
    expect(draws[0].material.alphaMode).toBe('blend');
  });

  it('aims lights and cameras, straight down too', async () => {
    const description = {
      lights: [{ type: 'directional', direction: [0, -2, 0] }],
      cameras: [{ position: [0, 5, 0], height: 4 }],
    };
    const { lights, cameras } = await poseScene(await build(description));
    expect(lights[0].direction).toEqual([0, -1, 0]);
    expect([...cameras[0].transform]).toEqual(near([1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 0, 0, 5, 0, 1]));
    expect(cameras[0].projection).toMatchObject({ type: 'orthographic', halfHeight: 2 });
  });

  const loop = { children: [] };
  loop.children.push(loop);

  it.each([
    [{ mesh: { positions: TRIANGLE, indices: [0, 1, 3] } }, 'nodes[0].mesh.indices: index 3'],
    [{ mesh: { positions: TRIANGLE, uvs: [0, 0] } }, 'nodes[0].mesh.uvs: 3 vertices need 6 values, not 2'],
    [{ mesh: { positions: TRIANGLE.with(4, NaN) } }, 'nodes[0].mesh.positions: value 4 is NaN'],
    [{ mesh: { shape: 'sphere', segments: 1e6 } }, 'over the geometryBytes limit'],
    [{ material: { metalness: 1 } }, 'nodes[0].material: Unrecognized key: "metalness"'],
    [
      { material: { textures: { normal: { width: 2, height: 2, pixels: new Uint8Array(4) } } } },
      'textures.normal: must be',
    ],
    [{ translation: [0, NaN, 0] }, 'nodes[0].translation[1]'],
    [{ matrix: new Array(16).fill(1), scale: 2 }, 'matrix cannot be combined'],
    [loop, 'contain themselves'],
  ])('names what is wrong with node %#', async (node, cause) => {
    expect(await refusal(build({ nodes: [node] }))).toContain(cause);
  });
});

describe('built-in scenes', () => {
  it.each(Object.keys(BUILTIN_SCENES))('%s is a valid description', async (name) => {
    const described = await poseScene(await build((await BUILTIN_SCENES[name]()).describe()));
    expect((await pose(name)).bounds).toEqual(described.bounds);
    expect(described.draws.length).toBeGreaterThan(0);
  });

  it('are listed when a name is unknown', async () => {
    expect(await refusal(load('sphere-gird'))).toContain('The built-in scenes are sphere-grid, ');
  });
});

describe('scene files', () => {
  const loadFile = (scene, files = {}, options = {}) =>
    load(join(scratch({ 'set/scene.json': { version: 1, ...scene }, ...files }), 'set/scene.json'), options);

  it('place copies of a model, which find their own files and play their own animation', async () => {
    const model = triangleFile();
    model.animation(0, 'translation', [0, 1], 'VEC3', [0, 0, 0, 0, 0, 2], 'LINEAR', 'rise');
    const scene = await loadFile(
      {
        models: [{ path: 'props/a.gltf' }, { path: 'props/a.gltf', translation: [5, 0, 0], scale: 2 }],
        defaults: { exposure: 1 },
      },
      { 'set/props/a.gltf': withUri(model, 'a.bin'), 'set/props/a.bin': model.binary },
    );
    const { draws } = await poseScene(scene, { animation: 'rise', time: 0.5 });
    expect(draws.map(({ bounds }) => bounds.max)).toEqual([
      [1, 1, 1],
      [7, 2, 2],
    ]);
    expect(scene.defaults).toEqual({ exposure: 1 });
  });

  it('decode an image once for all its uses', async () => {
    const textures = { baseColor: 'a.png', occlusion: { image: 'a.png', sampler: { wrapS: 'clamp' } } };
    const scene = await loadFile(
      { nodes: [{ mesh: { shape: 'plane' }, material: { textures } }] },
      { 'set/a.png': await png(1, 2, 3, 4) },
    );
    const { baseColor, occlusion } = (await poseScene(scene)).draws[0].material.textures;
    expect([...baseColor.image.pixels]).toEqual([1, 2, 3, 4]);
    expect(occlusion.image).toBe(baseColor.image);
    expect(occlusion.sampler).toMatchObject({ wrapS: 'clamp', wrapT: 'repeat' });
  });

  it("read their environment from beside them, unless the caller's replaces it", async () => {
    const sky = await encodeImage({ width: 2, height: 1, linear: new Float32Array(8).fill(1) }, 'hdr');
    expect(
      (await loadFile({ environment: 'sky.hdr' }, { 'set/sky.hdr': sky }, { environment: undefined })).environment,
    ).toHaveProperty('baked');
    const tight = { environment: undefined, limits: { textureBytes: 31 } };
    expect(await refusal(loadFile({ environment: 'sky.hdr' }, { 'set/sky.hdr': sky }, tight))).toContain(
      '32 is over the textureBytes limit',
    );
    expect((await loadFile({ environment: 'absent.hdr' })).environment).toBeUndefined();
  });

  it.each([
    [{ version: 2 }, 'must be the number 1'],
    [{ light: [] }, 'Unrecognized key: "light"'],
    [{ lights: [{ type: 'spot', outerConeAngle: 30 }] }, 'lights[0].outerConeAngle: must be in radians'],
    [{ defaults: { samples: 3 } }, 'defaults'],
    [{ models: [{}] }, 'models[0].path'],
    [{ models: [{ path: 'scene.json' }] }, 'a model must be glTF or GLB'],
    [{ models: [{ path: '../a.glb' }] }, 'is outside'],
    [{ nodes: [{ mesh: { shape: 'box' }, material: { textures: { baseColor: '../a.png' } } }] }, 'is outside'],
    [{ environment: '../a.hdr' }, 'is outside'],
    [{ environment: { faces: new Array(6).fill('../a.hdr') } }, 'is outside'],
    [{ environment: { blend: [{ color: [1, 1, 1] }, '../a.hdr'], amount: 0.5 } }, 'is outside'],
  ])('refuse %j', async (scene, cause) => {
    expect(await refusal(loadFile(scene, {}, { environment: 'environment' in scene ? undefined : 'none' }))).toContain(
      cause,
    );
  });

  it('load as the manual shows them', async () => {
    const [, example] = /```json\n(.*?)```/s.exec(readFileSync('docs/scenes.md', 'utf8'));
    const scene = await loadFile(JSON.parse(example), {
      'set/chair.glb': triangleFile().glb(),
      'set/wood.png': await png(9, 9, 9, 255),
    });
    expect((await poseScene(scene)).draws).toHaveLength(3);
  });
});

describe('a transform in code', () => {
  const mesh = { shape: 'box' };

  it('may leave fields undefined beside its matrix', async () => {
    const matrix = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 5, 0, 0, 1];
    const { bounds } = await poseScene(await build({ nodes: [{ mesh, matrix, scale: undefined }] }));
    expect(bounds.min).toEqual([4.5, -0.5, -0.5]);
  });

  it('is refused when its matrix is written row by row', async () => {
    const matrix = [1, 0, 0, 5, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
    expect(await refusal(build({ nodes: [{ mesh, matrix }] }))).toContain('nodes[0].matrix: must be column by column');
  });
});
