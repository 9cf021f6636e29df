import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { paint } from '../../core/builtin/parts.js';
import { lintScene } from '../../golden/lint/lint.js';
import { build, load, pose, solid } from '../scene/support.js';
import { asset, hasAssets } from '../support/assets.js';
import { scratch } from '../support/folder.js';
import { cli } from '../support/process.js';

const GREY = [0.5, 0.5, 0.5];
const lint = async (material, mesh = { shape: 'plane' }, node = {}) =>
  lintScene(await build({ nodes: [{ mesh, material: { baseColor: GREY, ...material }, ...node }] }));
const rules = async (...parts) => (await lint(...parts)).map(({ rule }) => rule);

/** The exact normals of the height sin(a x) sin(b y) / 20. */
function waves(a, b, green = 1) {
  return paint(64, 1, (x, y) => {
    const normal = [
      (-a * Math.cos(a * x) * Math.sin(b * y)) / 20,
      (-green * b * Math.sin(a * x) * Math.cos(b * y)) / 20,
      1,
    ];
    return normal.map((value) => 0.5 + (0.5 * value) / Math.hypot(...normal));
  });
}

describe('reflectance', () => {
  it.each([
    [{}, []],
    [{ baseColor: [0.005, 0.005, 0.005] }, ['albedo-range']],
    [{ baseColor: [1, 1, 1] }, ['albedo-range']],
    [{ baseColor: [0.1, 0.1, 0.1], metallic: 1 }, ['albedo-range']],
    [{ baseColor: [1, 0.766, 0.336], metallic: 1 }, []],
    [{ baseColor: [0, 0, 0.1] }, []],
    [{ baseColor: [1, 1, 1], transmission: { factor: 1 } }, []],
    [{ baseColor: [0, 0, 0], emissive: [1, 1, 1] }, []],
    [{ baseColor: [0, 0, 0], unlit: true }, []],
    [{ baseColor: [0, 0, 0, 0], alphaMode: 'mask' }, []],
    [{ metallic: 0.5 }, ['metallic-not-binary']],
    [{ textures: { metallicRoughness: solid(0, 255, 128, 255) } }, ['metallic-not-binary']],
    [{ textures: { metallicRoughness: solid(128, 128, 0, 255) } }, []],
  ])('judges %j', async (material, expected) => {
    expect(await rules(material)).toEqual(expected);
  });

  it('measures the share of the surface, and ignores texels that no triangle uses', async () => {
    const textures = { baseColor: paint(16, 1, (x) => (x > 0.5 ? [0, 0, 0] : [1, 1, 1])) };
    expect((await lint({ textures }))[0]).toMatchObject({ slot: 'baseColor', share: expect.closeTo(0.25, 2) });
    expect(await rules({ textures: { baseColor: { image: textures.baseColor, scale: [0.7, 1] } } })).toEqual([]);
  });
});

describe('normal maps', () => {
  it('tells green up from green down on any waves, mirrored or not', async () => {
    const frequency = fc.integer({ min: 4, max: 14 });
    const property = fc.property(frequency, frequency, fc.constantFrom(1, -1), async (a, b, mirror) => {
      const node = { scale: [mirror, 1, 1] };
      expect(await rules({ textures: { normal: waves(a, b) } }, undefined, node)).toEqual([]);
      expect(await rules({ textures: { normal: waves(a, b, -1) } }, undefined, node)).toEqual(['normal-flipped']);
    });
    await fc.assert(property, { seed: 1, numRuns: 5 });
  });

  it('accepts a flipped map whose tangents make up for it, and blames the tangents of a right one', async () => {
    const mesh = {
      positions: [0, 0, 0, 1, 0, 0, 0, 1, 0],
      normals: [0, 0, 1, 0, 0, 1, 0, 0, 1],
      uvs: [0, 1, 1, 1, 0, 0],
      tangents: [1, 0, 0, -1, 1, 0, 0, -1, 1, 0, 0, -1],
    };
    expect(await rules({ textures: { normal: waves(8, 8, -1) } }, mesh)).toEqual([]);
    expect((await lint({ textures: { normal: waves(8, 8) } }, mesh))[0].message).toContain('tangents');
  });

  it.each([
    ['flat', solid(128, 128, 255, 255), []],
    ['height', solid(128, 128, 128, 255), ['normal-not-unit']],
    ['two-channel', solid(128, 128, 0, 255), ['normal-not-unit']],
    ['gamma-encoded', solid(188, 188, 255, 255), ['normal-not-unit']],
  ])('judges a %s map', async (_, normal, expected) => {
    expect(await rules({ textures: { normal } })).toEqual(expected);
  });

  it.skipIf(!hasAssets).each(['LightsPunctualLamp', 'NormalTangentTest'])(
    'passes the map of %s, and finds it inverted',
    async (name) => {
      const [{ positions, normals, indices, uvSets, material }] = (
        await pose(asset('models', name, 'glTF', `${name}.gltf`))
      ).draws;
      const mesh = { positions, normals, indices, uvs: uvSets.get(0) };
      const normal = material.textures.normal.image;
      expect(await rules({ textures: { normal } }, mesh)).toEqual([]);
      for (let i = 1; i < normal.pixels.length; i += 4) normal.pixels[i] ^= 255;
      expect(await rules({ textures: { normal } }, mesh)).toEqual(['normal-flipped']);
    },
    60_000,
  );
});

it('finds one image used as colour and as data, unless the data is its alpha', async () => {
  const image = solid(255, 255, 255, 255);
  expect(await lint({ textures: { baseColor: image, occlusion: image } })).toMatchObject([
    { rule: 'color-and-data', slot: 'occlusion' },
  ]);
  expect(await rules({ textures: { specularColor: image, specular: image } })).toEqual([]);
});

it('passes the textured built-in scenes', async () => {
  for (const name of ['normal-map', 'textured-quad']) expect(await lintScene(await load(name))).toEqual([]);
});

it('exits with 0, 1 or 2, and goes on past a bad input', () => {
  const nodes = [{ mesh: { shape: 'box' }, material: { name: 'paint', baseColor: GREY, metallic: 0.5 } }];
  const path = join(scratch({ 'a.json': { version: 1, nodes } }), 'a.json');
  const run = (...args) => cli(['lint', ...args]);
  expect(run(path)).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/"paint": 100% .*\[metallic-not-binary\]/),
  });
  expect(run(path, '--ignore', 'metallic-not-binary').status).toBe(0);
  const { status, stdout } = run(`${path}.absent`, path, '--json');
  expect([status, JSON.parse(stdout).results.map(({ findings }) => findings.length)]).toEqual([2, [0, 1]]);
}, 60_000);
