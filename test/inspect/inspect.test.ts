import * as fc from 'fast-check';
import { afterAll, describe, expect, it } from 'vitest';
import { createScene } from '../../core/scene/create.js';
import { loadScene } from '../../core/scene/load.js';
import { inspectPixel } from '../../golden/inspect/index.js';
import { createRenderer } from '../../golden/renderer.js';
import { testScene } from '../stages/engine.js';
import { cli } from '../support/process.js';

const renderer = await createRenderer({ threads: 1 });
afterAll(() => renderer.dispose());

const plane = (material, more = {}) => ({ mesh: { shape: 'plane', size: [2, 2] }, material, ...more });

/** Seen head on, two units high, under 1 lux along the line of sight. */
const headOn = (nodes, more = {}) =>
  createScene({
    nodes,
    lights: [{ type: 'directional', direction: [0, 0, -1], intensity: 1 }],
    cameras: [{ position: [0, 0, 5], target: [0, 0, 0], height: 2, far: 10 }],
    environment: 'none',
    defaults: { camera: 0, width: 16, height: 16 },
    ...more,
  });

describe('inspectPixel', () => {
  it("gives the closed forms of a grey plane's terms", async () => {
    const scene = await headOn([plane({ name: 'grey', baseColor: [0.5, 0.5, 0.5], roughness: 0.5 }, { name: 'wall' })]);
    const { surfaces, background } = await inspectPixel(scene, [3, 1], { toneMap: 'none' });
    const [{ triangle, material, attributes, terms, value, weight }] = surfaces;
    expect([surfaces.length, weight, background.weight, material.name]).toEqual([1, 1, 0, 'grey']);
    expect(triangle.name).toContain('wall');
    expect(attributes.position).toEqual([-0.5625, 0.8125, 0]);
    expect(terms['light 0'].distribution).toBeCloseTo(16 / Math.PI, 10);
    expect(terms['light 0'].visibility).toBeCloseTo(0.25, 10);
    expect(terms['light 0'].fresnel[0]).toBeCloseTo(0.04, 10);
    expect(value[0]).toBeCloseTo(0.2037, 4);
  });

  it("gives a map's UV and level after its transform", async () => {
    const image = { width: 64, height: 64, pixels: new Uint8Array(4 * 64 * 64).fill(188) };
    const scene = await headOn([plane({ textures: { baseColor: { image, scale: [2, 0.25], offset: [0, 3] } } })]);
    const sampleAt = async (options) => (await inspectPixel(scene, [3, 1], options)).surfaces[0].textures.baseColor;
    // A pixel spans 8 texels across and 1 down.
    const { uv, level, taps, value } = await sampleAt({});
    expect([...uv, taps]).toEqual([(2 * 3.5) / 16, 3 + (0.25 * 1.5) / 16, 1]);
    expect(level).toBeCloseTo(3, 4);
    expect(value[0]).toBeCloseTo(((188 / 255 + 0.055) / 1.055) ** 2.4, 4);
    const filtered = await sampleAt({ anisotropy: 4 });
    expect([filtered.taps, filtered.level]).toEqual([4, expect.closeTo(1, 4)]);
  });

  it('lists blended layers from back to front, and leaves out what is hidden or masked', async () => {
    const at = (z, name, material) => plane({ name, ...material }, { translation: [0, 0, z] });
    const scene = await headOn([
      at(2, 'near', { baseColor: [1, 0, 0, 0.25] }),
      at(3, 'cut away', { baseColor: [1, 1, 1, 0.1], alphaMode: 'mask' }),
      at(-1, 'hidden', {}),
      at(1, 'far', { baseColor: [0, 1, 0, 0.5] }),
      at(0, 'solid', {}),
    ]);
    const { surfaces } = await inspectPixel(scene, [3, 1]);
    expect(surfaces.map(({ material, weight }) => [material.name, weight])).toEqual([
      ['solid', 0.375],
      ['far', 0.75],
      ['near', 1],
    ]);
  });

  it('shares an edge between the samples of its triangles', async () => {
    const scene = await headOn([
      plane({ name: 'left' }, { translation: [-1 + 1 / 16, 0, 1] }),
      plane({ name: 'behind' }),
    ]);
    const { surfaces } = await inspectPixel(scene, [8, 2]);
    expect(Object.fromEntries(surfaces.map(({ material, samples }) => [material.name, samples]))).toEqual({
      left: [0, 2],
      behind: [1, 3],
    });
  });

  it('names the triangle of the triangle-id output, in world space for a model far from the origin', async () => {
    const scene = await createScene({
      nodes: [{ mesh: { shape: 'box' } }, { mesh: { shape: 'sphere' }, translation: [0, 0, 1] }].map((node) => ({
        translation: [1e5, 0, 0],
        children: [node],
      })),
      environment: 'none',
    });
    const options = { width: 15, height: 15, samples: 1 };
    const [{ triangle, attributes }] = (await inspectPixel(scene, [7, 7], options)).surfaces;
    const { linear } = await renderer.render(scene, { ...options, aov: 'triangle-id' });
    expect([triangle.id, triangle.index]).toEqual([linear[4 * (7 * 15 + 7)], triangle.id - 12]);
    expect(attributes.position[0]).toBeCloseTo(1e5, 2);
  });

  const glass = {
    transmission: { factor: 1 },
    volume: { thickness: 0.4 },
    dispersion: { factor: 8 },
    roughness: 0.2,
    clearcoat: { factor: 1 },
  };
  it.each([
    ['maps under the sky', () => testScene(), { background: 'environment', exposure: 1 }],
    ['supersampling', () => testScene(), { background: 'environment', supersample: 3 }],
    [
      'shadows and occlusion',
      () => loadScene('punctual-lights', { environment: 'studio' }),
      { shadows: true, occlusion: 'ssao', samples: 1 },
    ],
    ['the ground', () => loadScene('grey-ball'), { ground: true, orbit: [0, 60] }],
    ['blending', () => loadScene('blend-layers'), {}],
    [
      'glass',
      () =>
        headOn(
          [
            plane({ baseColor: [1, 0.2, 0] }, { scale: 0.3, translation: [0, 0, -2] }),
            { mesh: { shape: 'sphere', radius: 0.9 }, material: glass },
          ],
          { environment: 'studio' },
        ),
      {},
    ],
  ])('equals the rendered pixel, and adds up to it in float64: %s', async (_, makeScene, given) => {
    const scene = await makeScene();
    const options = { width: 70, height: 40, linear: true, ...given };
    const frame = await renderer.render(scene, options);
    const covered = Array.from({ length: 70 * 40 }, (_, index) => index).filter(
      (index) => frame.pixels[4 * index + 3] > 0,
    );
    let surfacesSeen = 0;
    const check = async (index) => {
      const { surfaces, background, linear, bytes } = await inspectPixel(
        scene,
        [index % 70, Math.floor(index / 70)],
        options,
      );
      expect(linear).toEqual([...frame.linear.subarray(4 * index, 4 * index + 4)]);
      expect(bytes).toEqual([...frame.pixels.subarray(4 * index, 4 * index + 4)]);
      surfacesSeen += surfaces.length;
      for (const [source, margin] of [
        ['value', 1e-6],
        ['reference', 3e-4],
      ]) {
        const sum = (channel) =>
          surfaces.reduce(
            (total, surface) => total + surface.weight * surface[source][channel],
            background.weight * background.value[channel],
          );
        const premultiplied = linear.map((value, channel) => (channel < 3 ? value * linear[3] : value));
        for (const [channel, value] of premultiplied.entries())
          expect(Math.abs(sum(channel) - value)).toBeLessThan(margin * (1 + value));
      }
    };
    await fc.assert(fc.property(fc.noBias(fc.constantFrom(...covered)), check), {
      seed: 1,
      numRuns: 12,
      endOnFailure: true,
    });
    expect(surfacesSeen).toBeGreaterThan(0);
  });
});

describe('goldraster inspect', () => {
  const inspect = (...args) => cli(['inspect', 'grey-ball', '--size', '16', '--env', 'none', ...args]);

  it('says when a pixel is empty, and prints JSON', () => {
    const empty = inspect('--pixel', '0,0');
    expect([empty.status, empty.stdout]).toEqual([0, expect.stringContaining('empty, no surface covers it')]);
    const { version, surfaces, bytes } = JSON.parse(inspect('--pixel', '8,8', '--samples', '1', '--json').stdout);
    expect([version, surfaces.length, bytes[3]]).toEqual([1, 1, 255]);
  });

  it.each([
    ['16,0', 'outside the image, which runs from 0,0 to 15,15'],
    ['1.5,2', '--pixel must be X,Y'],
  ])('refuses --pixel %s', (pixel, message) => {
    const { status, stderr } = inspect('--pixel', pixel);
    expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
  });
});
