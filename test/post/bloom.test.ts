import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { loadScene } from '../../index.js';
import { channel, renderer, renderFlat, screenQuad, texel } from '../raster/support.js';
import { premultiplied, square, sum, worstDifference } from './support.js';

const energy = (frame, index) => sum(premultiplied(frame).filter((_, at) => at % 4 === index));

describe('bloom', () => {
  it('keeps the light of a spot, wherever it lies', async () => {
    const place = fc.oneof(fc.integer({ min: 0, max: 62 }), fc.constantFrom(0, 62));
    await fc.assert(
      fc.property(place, place, fc.constantFrom(0.05, 0.5, 1), async (x, y, bloom) => {
        const frame = await renderFlat([square(x, y, 2, [100, 10, 1])], 64, { bloom });
        for (const [index, light] of [400, 40, 4].entries()) expect(energy(frame, index) / light).toBeCloseTo(1, 5);
      }),
      { seed: 2, numRuns: 12 },
    );
  });

  it.each([
    [1, 1],
    [3, 700],
    [1100, 37],
    [97, 61],
  ])('keeps the light of a %ix%i picture', async (width, height) => {
    const scene = await loadScene('grey-ball');
    const options = { width, height, background: 'environment', samples: 1, linear: true };
    const plain = await renderer.render(scene, options);
    const glowing = await renderer.render(scene, { ...options, bloom: 0.7 });
    expect(energy(glowing, 1) / energy(plain, 1)).toBeCloseTo(1, 5);
    expect(channel(glowing, 3).every((alpha) => alpha === 1)).toBe(true);
  });

  it('leaves an even picture even, up to its corners', async () => {
    const frame = await renderFlat([screenQuad(64, { unlit: true, baseColor: [0.5, 0.5, 0.5] })], 64, { bloom: 1 });
    expect(worstDifference(channel(frame, 0), Array(64 * 64).fill(0.5))).toBeLessThan(1e-6);
  });

  it('gives the same glow at any image size', async () => {
    const glow = async (size) => {
      const frame = await renderFlat([square(size / 4, size / 2, size / 32, [8, 8, 8])], size, { bloom: 1 });
      const cells = new Float64Array(32 * 32);
      for (const [at, value] of premultiplied(frame).entries()) {
        const [x, y] = [(at >> 2) % size, Math.floor((at >> 2) / size)].map((n) => Math.floor((32 * n) / size));
        if (at % 4 === 0) cells[32 * y + x] += value * (32 / size) ** 2;
      }
      return cells;
    };
    const [small, large] = [await glow(128), await glow(512)];
    expect(worstDifference(small, large) / Math.max(...large)).toBeLessThan(0.03);
    for (const distance of [2, 4, 8]) {
      expect(small[32 * 16 + 8 + distance] / large[32 * 16 + 8 + distance]).toBeCloseTo(1, 1);
    }
  });

  it('falls off with distance, alike in each direction', async () => {
    const light = premultiplied(await renderFlat([square(63, 63, 2, [50, 50, 50])], 128, { bloom: 1 }));
    const at = (x, y) => light[4 * (128 * y + x)];
    for (let step = 1; step < 30; step++) {
      expect(at(64 + step, 64)).toBeLessThan(at(63 + step, 64));
      expect(at(63, 63 - step) / at(64 + step, 64)).toBeCloseTo(1, 4);
    }
    expect(at(64 + 12, 64 + 16) / at(64 + 20, 64)).toBeCloseTo(1, 1);
  });

  it('on a transparent background, adds the light that it adds on black, and keeps surfaces opaque', async () => {
    const spot = square(20, 20, 8, [6, 3, 0]);
    const alone = await renderFlat([spot], 64, { bloom: 0.3 });
    const onBlack = await renderFlat([spot, square(0, 0, 64, [0, 0, 0], -1)], 64, { bloom: 0.3 });
    const colors = (frame) => premultiplied(frame).filter((_, at) => at % 4 < 3);
    expect(worstDifference(colors(alone), colors(onBlack))).toBeLessThan(1e-5);
    expect(texel(alone, 20, 20)[3]).toBe(1);
    const [red, green, blue, alpha] = texel(alone, 31, 24);
    expect(worstDifference([red, green, blue], [1, 0.5, 0])).toBeLessThan(1e-6);
    expect(alpha).toBeGreaterThan(0.01);
    expect(alpha).toBeLessThan(0.5);

    const matte = await renderFlat([spot], 64, { bloom: 0.3, background: 'black' });
    expect(worstDifference(matte.pixels, onBlack.pixels)).toBeLessThanOrEqual(1);
  });
});
