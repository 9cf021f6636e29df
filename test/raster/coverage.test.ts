import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { createScene } from '../../core/scene/create.js';
import { channel, flatPositions, renderer, renderFlat, screenQuad, texel } from './support.js';

const SAMPLE_POSITIONS = {
  1: [[128, 128]],
  4: [
    [96, 32],
    [224, 96],
    [32, 160],
    [160, 224],
  ],
};
const white = { unlit: true, doubleSided: true };
const halfGlass = { ...white, alphaMode: 'blend', baseColor: [1, 1, 1, 0.5] };

/** Direct3D's rule, on corners in 1/256 pixel. Every product is below 2^53, so it is exact. */
function coverageOf(corners) {
  const side =
    ([px, py], [qx, qy]) =>
    (x, y) =>
      (qx - px) * (y - py) - (qy - py) * (x - px);
  const clockwise = side(corners[0], corners[1])(...corners[2]) > 0 ? corners : corners.toReversed();
  const [a, b, c] = clockwise.map((p, i) => {
    const q = clockwise[(i + 1) % 3];
    const least = q[1] < p[1] || (q[1] === p[1] && q[0] > p[0]) ? 0 : 1;
    const sideOf = side(p, q);
    return (x, y) => sideOf(x, y) >= least;
  });
  return (x, y) => a(x, y) && b(x, y) && c(x, y);
}

describe.each([1, 4])('at %i samples', (samples) => {
  it('covers exactly the samples of the top-left rule, from tiny triangles to ones far past the image', async () => {
    const size = 128;
    const coordinate = fc.oneof(
      fc.integer({ min: 0, max: 256 * size }),
      fc.integer({ min: 0, max: 8 * size }).map((eighths) => 32 * eighths),
      fc.integer({ min: 60, max: 68 }).map((pixel) => 256 * pixel + 128),
      fc.integer({ min: -4e6, max: 4e6 }),
    );
    const corner = fc.tuple(coordinate, coordinate);
    const property = fc.property(fc.tuple(corner, corner, corner), async (corners) => {
      const positions = flatPositions(corners.map((point) => point.map((value) => value / 256)));
      // Two unseen points keep the scene centred, so that posing does not move the origin.
      const anchor = { mesh: { positions: [-2e4, -2e4, 0, 2e4, 2e4, 0, 2e4, 2e4, 0] }, material: white };
      const alpha = channel(await renderFlat([{ mesh: { positions }, material: white }, anchor], size, { samples }), 3);
      const covers = coverageOf(corners);
      const wrong = alpha.findIndex((value, at) => {
        const [x, y] = [256 * (at % size), 256 * Math.floor(at / size)];
        return value * samples !== SAMPLE_POSITIONS[samples].filter(([dx, dy]) => covers(x + dx, y + dy)).length;
      });
      expect(wrong).toBe(-1);
    });
    await fc.assert(property, { seed: 2, numRuns: 60, endOnFailure: true });
  });

  const jitter = fc.array(fc.double({ min: -0.24, max: 0.24, noNaN: true }), { minLength: 578, maxLength: 578 });

  function jitteredGrid(offsets, place) {
    const positions = [];
    const indices = [];
    for (let at = 0; at < 289; at++) {
      const [column, row] = [at % 17, Math.floor(at / 17)];
      positions.push(...place(column - 8 + offsets[2 * at], row - 8 + offsets[2 * at + 1]));
      if (column < 16 && row < 16) indices.push(at, at + 1, at + 18, at, at + 18, at + 17);
    }
    return { mesh: { positions, indices }, material: halfGlass };
  }

  // A half-transparent mesh shows a gap as less than 0.5 and an overlap as more.
  it('draws each sample of a random mesh exactly once', async () => {
    const property = fc.property(jitter, fc.constantFrom(9, 16, 300, 30000), async (offsets, step) => {
      const mesh = jitteredGrid(offsets, (x, y) => [64.5 + step * x, -64.5 + step * y, 0]);
      expect(new Set(channel(await renderFlat([mesh], 128, { samples }), 3))).toEqual(new Set([0.5]));
    });
    await fc.assert(property, { seed: 3, numRuns: 24, endOnFailure: true });
  });

  it('stays watertight where the near plane and the guard band clip the mesh', async () => {
    const property = fc.property(jitter, fc.constantFrom(2, 20, 500), async (offsets, step) => {
      const scene = await createScene({
        nodes: [jitteredGrid(offsets, (x, z) => [step * x, 0, step * z])],
        environment: 'none',
      });
      const camera = { position: [0.3, 1, 0.2], target: [0.5, 0, -0.8], fov: 60, near: 0.01 };
      const frame = await renderer.render(scene, { width: 150, height: 101, samples, linear: true, camera });
      expect(new Set(channel(frame, 3))).toEqual(new Set([0.5]));
    });
    await fc.assert(property, { seed: 4, numRuns: 15, endOnFailure: true });
  });

  it('orders solid, masked and blended surfaces', async () => {
    const holes = { width: 2, height: 1, pixels: Uint8Array.of(255, 255, 255, 0, 255, 255, 255, 255) };
    const mask = { alphaMode: 'mask', textures: { baseColor: { image: holes, sampler: { magFilter: 'nearest' } } } };
    const layer = (z, material) => screenQuad(128, { unlit: true, ...material }, undefined, z);
    const frame = await renderFlat(
      [
        layer(3, { alphaMode: 'blend', baseColor: [0, 0, 1, 0.5] }),
        layer(2, { ...mask, baseColor: [0, 1, 0] }),
        layer(1.5, { ...mask, baseColor: [1, 1, 0] }),
        layer(1, { alphaMode: 'blend', baseColor: [1, 1, 1, 0.5] }),
        layer(0, { baseColor: [1, 0, 0] }),
        layer(-1, { baseColor: [0, 1, 1] }),
      ],
      128,
      { samples },
    );
    expect(texel(frame, 10, 100)).toEqual([0.5, 0.25, 0.75, 1]);
    expect(texel(frame, 100, 10)).toEqual([0, 0.5, 0.5, 1]);
  });
});

it('culls back faces, and lets the later of two equal triangles win', async () => {
  const triangle = (points, baseColor) => ({
    mesh: { positions: flatPositions(points) },
    material: { unlit: true, baseColor },
  });
  const front = [
    [0, 0],
    [0, 16],
    [16, 0],
  ];
  const frame = await renderFlat(
    [triangle(front, [1, 0, 0]), triangle(front, [0, 1, 0]), triangle(front.toReversed(), [0, 0, 1])],
    16,
  );
  expect(texel(frame, 2, 2)).toEqual([0, 1, 0, 1]);
});

it('gives each of many materials in one tile its own pixels', async () => {
  const nodes = Array.from({ length: 1024 }, (_, index) => ({
    ...screenQuad(1, { unlit: true, baseColor: [index / 1024, 0, 0] }),
    translation: [index % 32, -(index >> 5), 0],
  }));
  for (const samples of [1, 4]) {
    expect([...channel(await renderFlat(nodes, 32, { samples }), 0)]).toEqual(nodes.map((_, index) => index / 1024));
  }
});

it('interpolates with perspective across a floor that passes behind the eye', async () => {
  const positions = [-50, 0, 50, 50, 0, 50, 50, 0, -50, -50, 0, -50];
  const mesh = { positions, indices: [0, 1, 2, 0, 2, 3], uvs: [-50, 50, 50, 50, 50, -50, -50, -50] };
  const baseColor = { width: 1, height: 1, pixels: new Uint8Array(4) };
  const scene = await createScene({ nodes: [{ mesh, material: { textures: { baseColor } } }], environment: 'none' });
  const camera = { position: [0, 1, 0], target: [0, 1, -1], fov: 90, near: 0.05 };
  const view = { width: 100, height: 100, camera };
  const [uv, depth] = await Promise.all(['uv', 'depth'].map((aov) => renderer.render(scene, { ...view, aov })));
  for (const [x, y] of [
    [3, 97],
    [80, 60],
    [50, 55],
  ]) {
    const distance = 1 / ((y + 0.5) / 50 - 1);
    expect(texel(depth, x, y)[0] / distance).toBeCloseTo(1, 2);
    expect(texel(uv, x, y)[0] / distance).toBeCloseTo((x + 0.5) / 50 - 1, 2);
    expect(texel(uv, x, y)[1] / distance).toBeCloseTo(-1, 2);
  }
});
