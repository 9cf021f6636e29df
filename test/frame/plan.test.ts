import * as fc from 'fast-check';
import { afterAll, describe, expect, it } from 'vitest';
import { planFrame } from '../../core/frame/plan.js';
import { createRenderer, createScene } from '../../index.js';

const renderer = await createRenderer({ threads: 1 });
afterAll(() => renderer.dispose());

const sceneOf = (nodes, environment = 'none') => createScene({ nodes, environment });
const card = (name, translation, material = {}) => ({ name, mesh: { shape: 'plane' }, translation, material });
const names = (draws) => draws.map(({ name }) => /[A-Z]/.exec(name)[0]).join('');
const camera = { position: [0, 0, 5], target: [0, 0, 0], fov: 90 };
const pixel = ({ width, pixels }, x, y) => [...pixels.subarray(4 * (y * width + x)).subarray(0, 4)];
const floats = ({ width, linear }, x, y) => [...linear.subarray(4 * (y * width + x)).subarray(0, 4)];
const covered = ({ width, height, pixels }) =>
  Array.from({ length: width * height }, (_, i) => i)
    .filter((i) => pixels[4 * i + 3] > 0)
    .map((i) => [i % width, Math.floor(i / width)]);

describe('draw order', () => {
  it('is opaque, masked, then blended from the back, without what is out of view', async () => {
    const blend = { alphaMode: 'blend' };
    const scene = await sceneOf([
      card('A', [0, 0, 1], blend),
      card('B', [0, 0, 0], { alphaMode: 'mask' }),
      card('C', [0, 0, -1], blend),
      card('D', [0, 0, 2]),
      card('E', [1, 0, 1], blend),
      card('F', [0, 0, 9]),
      card('G', [20, 0, 0]),
      card('H', [5.2, 0, 0]),
    ]);
    const plan = await planFrame(scene, { camera });
    expect([names(plan.solid), names(plan.blended), plan.backdrop]).toEqual(['DHB', 'CAE', undefined]);
  });

  it('leaves glass out of its own backdrop', async () => {
    const nodes = [card('A', [0, 0, 1], { transmission: { factor: 1 } }), card('B', [0, 0, 0])];
    const { solid, backdrop } = await planFrame(await sceneOf(nodes, { color: [1, 1, 1] }), { camera });
    expect([names(solid), names(backdrop.solid), backdrop.samples, backdrop.background.type]).toEqual([
      'AB',
      'B',
      1,
      'sky',
    ]);
  });

  it('halves the backdrop of a very large image', async () => {
    const scene = await sceneOf([card('A', [0, 0, 1], { transmission: { factor: 1 } })]);
    const sizeAt = async (side) => (await planFrame(scene, { width: side, height: side })).backdrop.view.width;
    expect([await sizeAt(4096), await sizeAt(8192)]).toEqual([4096, 4096]);
  });

  it('is reused by a repeated view', async () => {
    const scene = await sceneOf([{ mesh: { topology: 'lines', positions: [0, 0, 0, 1, 1, 0] } }]);
    expect((await planFrame(scene, { exposure: 1 })).solid).toBe((await planFrame(scene)).solid);
  });
});

describe('points and lines', () => {
  const options = { width: 40, height: 20, samples: 1, camera };
  const thin = (topology, positions) => sceneOf([{ mesh: { topology, positions }, material: { unlit: true } }]);
  /** The world point that the camera sees at these pixel coordinates and this distance. */
  const at = (x, y, distance) => [((x - 20) / 10) * distance, ((10 - y) / 10) * distance, 5 - distance];

  it('cover the one pixel that holds a point, at any distance', async () => {
    const frame = await renderer.render(await thin('points', [...at(3.2, 4.9, 1), ...at(30.7, 15.1, 300)]), options);
    expect(covered(frame)).toEqual([
      [3, 4],
      [30, 15],
    ]);
  });

  it('cover one pixel for each step along the major axis, in any direction', async () => {
    const end = fc.tuple(
      fc.integer({ min: 1, max: 39 }),
      fc.integer({ min: 1, max: 19 }),
      fc.integer({ min: 1, max: 9 }),
    );
    const holds = async (a, b) => {
      const [dx, dy] = [Math.abs(a[0] - b[0]), Math.abs(a[1] - b[1])];
      fc.pre(dx !== dy);
      const pixels = covered(await renderer.render(await thin('lines', [...at(...a), ...at(...b)]), options));
      const steps = new Set(pixels.map((position) => position[dx > dy ? 0 : 1]));
      expect([pixels.length, steps.size]).toEqual([Math.max(dx, dy), Math.max(dx, dy)]);
    };
    await fc.assert(fc.property(end, end, holds), { seed: 2, numRuns: 60 });
  });

  it('stay one pixel wide when a line passes behind the eye', async () => {
    const frame = await renderer.render(await thin('lines', [0.05, -1, 0, -0.05, -1, 10]), options);
    expect(covered(frame)).toEqual([12, 13, 14, 15, 16, 17, 18, 19].map((y) => [20, y]));
  });
});

describe('a background colour', () => {
  const options = { width: 16, height: 16, camera, linear: true };

  it.each(['neutral', 'aces', 'none'])('is exactly what empty pixels show under the %s tone map', async (toneMap) => {
    const scene = await sceneOf([card('A', [0, 0, 0])]);
    for (const [background, bytes] of [
      ['white', [255, 255, 255, 255]],
      ['#ff0180', [255, 1, 128, 255]],
      ['#33669980', [51, 102, 153, 128]],
      ['transparent', [0, 0, 0, 0]],
    ]) {
      expect(pixel(await renderer.render(scene, { ...options, background, toneMap, exposure: 3 }), 0, 0)).toEqual(
        bytes,
      );
    }
  });

  it('is exact under gamma 2.2 too', async () => {
    const frame = await renderer.render(await sceneOf([]), { ...options, background: '#0a80f0', encoding: 'gamma22' });
    expect(pixel(frame, 0, 0)).toEqual([10, 128, 240, 255]);
  });

  it('shows through a blended surface in linear light', async () => {
    const scene = await sceneOf([card('A', [0, 0, 4], { unlit: true, alphaMode: 'blend', baseColor: [1, 0, 0, 0.5] })]);
    const frame = await renderer.render(scene, { ...options, background: 'blue', toneMap: 'none' });
    expect(pixel(frame, 8, 8)).toEqual([188, 0, 188, 255]);
    expect(floats(frame, 8, 8)).toEqual([0.5, 0, 0.5, 1]);
  });
});

describe('data outputs', () => {
  const material = { baseColor: [0.5, 0.2, 1, 0.1], alphaMode: 'blend', roughness: 0.4, metallic: 1 };
  const render = async (aov) =>
    renderer.render(await sceneOf([card('A', [0, 0, 4], material)]), {
      width: 16,
      height: 16,
      camera,
      aov,
      exposure: 2,
    });

  it.each([
    ['depth', [1, 1, 1], [255, 255, 255]],
    ['normal', [0, 0, 1], [128, 128, 255]],
    ['albedo', [0.5, 0.2, 1], [188, 124, 255]],
    ['roughness', [0.4, 0.4, 0.4], [102, 102, 102]],
    ['metallic', [1, 1, 1], [255, 255, 255]],
  ])('hold the raw %s in floats and a picture of it in bytes', async (aov, raw, bytes) => {
    const frame = await render(aov);
    expect(floats(frame, 8, 8)).toEqual([...raw, 1].map((value) => expect.closeTo(value, 5)));
    expect([pixel(frame, 8, 8), pixel(frame, 0, 0)]).toEqual([
      [...bytes, 255],
      [0, 0, 0, 0],
    ]);
  });

  it('give each triangle its own colour', async () => {
    const frame = await render('triangle-id');
    expect(new Set(covered(frame).map(([x, y]) => String(pixel(frame, x, y)))).size).toBe(2);
  });
});
