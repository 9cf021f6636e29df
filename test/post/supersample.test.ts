import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { createRenderer, loadScene } from '../../index.js';
import { channel, flatPositions, renderer, renderFlat } from '../raster/support.js';
import { premultiplied, sum, worstDifference } from './support.js';

const scene = await loadScene('blend-layers');
const camera = { position: [1, 0.5, 6], target: [0, 0, 0], fov: 40 };

function boxFilter(frame, factor) {
  const light = premultiplied(frame);
  const width = frame.width / factor;
  const small = new Float64Array(light.length / factor ** 2);
  for (const [at, value] of light.entries()) {
    const [x, y] = [(at >> 2) % frame.width, Math.floor((at >> 2) / frame.width)].map((n) => Math.floor(n / factor));
    small[4 * (y * width + x) + (at & 3)] += value / factor ** 2;
  }
  return small;
}

describe('supersample', () => {
  it('is the box filter of a larger render, at any size and across tiles', async () => {
    const side = fc.integer({ min: 1, max: 70 });
    const cases = fc.record({ width: side, height: side, samples: fc.constantFrom(1, 4) });
    await fc.assert(
      fc.property(cases, fc.integer({ min: 2, max: 4 }), async (options, factor) => {
        const common = { ...options, camera, linear: true };
        const size = { width: options.width * factor, height: options.height * factor };
        const large = await renderer.render(scene, { ...common, ...size });
        const small = await renderer.render(scene, { ...common, supersample: factor });
        expect([small.width, small.height]).toEqual([options.width, options.height]);
        expect(worstDifference(premultiplied(small), boxFilter(large, factor))).toBeLessThan(1e-5);
      }),
      { seed: 1, numRuns: 30 },
    );
  });

  it.each([2, 3, 4])('keeps a line one pixel wide, and a point one pixel large, at %i', async (supersample) => {
    const cover = async (topology, points) => {
      const nodes = [{ mesh: { topology, positions: flatPositions(points) }, material: { unlit: true } }];
      return sum(channel(await renderFlat(nodes, 32, { supersample }), 3));
    };
    const ends = [
      [4, 10.3],
      [24, 10.3],
    ];
    expect(await cover('lines', ends)).toBeCloseTo(20, 4);
    expect(await cover('points', [[7.3, 9.6]])).toBeCloseTo(1, 4);
  });

  it('refuses sizes past the limits', async () => {
    await expect(renderer.render(scene, { width: 6000, height: 10, supersample: 3 })).rejects.toThrow(
      'supersample 3 would draw 6000x10 at 18000x30; the limit is 16384 a side',
    );
    await expect(renderer.render(scene, { width: 9000, height: 9000, bloom: 0.1 })).rejects.toThrow('8192x8192');
  });
});

describe('all passes together', () => {
  const size = { width: 75, height: 53, linear: true };
  const everything = { ...size, supersample: 3, bloom: 0.2, fxaa: true };

  it('give the same bits on one thread and on three', async () => {
    const graded = await loadScene('graded');
    const [one, three] = await Promise.all([1, 3].map((threads) => createRenderer({ threads })));
    const frames = [await one.render(graded, everything), await three.render(graded, everything)];
    await Promise.all([one.dispose(), three.dispose()]);
    expect(frames[0].linear.every(Number.isFinite)).toBe(true);
    expect(frames[1]).toEqual(frames[0]);
  });

  it('leave a data output alone', async () => {
    expect(await renderer.render(scene, { ...everything, lut: 'missing.cube', aov: 'normal' })).toEqual(
      await renderer.render(scene, { ...size, aov: 'normal' }),
    );
  });
});
