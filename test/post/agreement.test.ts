import * as fc from 'fast-check';
import { afterAll, describe, expect, it } from 'vitest';
import { compareBackends, createRenderer, createScene, loadColorTable, loadScene } from '../../index.js';
import { renderer } from '../raster/support.js';
import { hasGpu } from '../support/gpu.js';
import { cubeText, square } from './support.js';

const table = (text) => loadColorTable(new TextEncoder().encode(text));
const cube = await table(cubeText(4, ([r, g, b]) => [g * b, r * r, 1 - b * r], 'DOMAIN_MIN 0.1 0 -0.5\n'));
const curves = await table('LUT_1D_SIZE 3\n0 0 1\n0.2 0.7 0.5\n1 1 0');

const pair = hasGpu && { cpu: renderer, gpu: await createRenderer({ backend: 'gpu' }) };

describe.skipIf(!hasGpu)('post-processing on WebGPU', () => {
  afterAll(() => pair.gpu.dispose());

  it.each([
    [{ supersample: 2 }, 'strict'],
    [{ supersample: 3, samples: 1, background: 'environment' }, 'strict'],
    [{ supersample: 4, samples: 1, bloom: 0.3, exposure: 2 }, 'strict'],
    [{ bloom: 0.1, background: 'navy' }, 'strict'],
    [{ bloom: 1, samples: 1, width: 700, height: 9, background: 'environment' }, 'strict'],
    [{ lut: cube, background: '#33669980' }, 'strict'],
    [{ lut: curves, encoding: 'gamma22', samples: 1 }, 'strict'],
    [{ fxaa: true }, 'fxaa'],
    [{ supersample: 2, bloom: 0.1, lut: cube, fxaa: true }, 'fxaa'],
  ])('agrees with the CPU in case %#', async (options, preset) => {
    const scene = await loadScene('normal-map');
    const { comparison, tolerance } = await compareBackends(pair, scene, { width: 101, height: 75, ...options });
    expect(tolerance.preset).toBe(preset);
    expect(comparison.covered).toBeGreaterThan(1000);
    expect(comparison.failures).toEqual([]);
  });

  it('gives exactly the same FXAA for the same bytes', async () => {
    const level = fc.constantFrom(0, 0.01, 0.2, 0.3, 0.6, 1);
    const block = fc.tuple(fc.nat(36), fc.nat(36), fc.constantFrom(1, 1, 2, 3, 7, 20), fc.tuple(level, level, level));
    const camera = { position: [18.5, -18.5, 10], target: [18.5, -18.5, 0], orthographic: true, height: 37 };
    const backgrounds = fc.constantFrom('transparent', '#20406080', 'white');
    await fc.assert(
      fc.property(fc.array(block, { minLength: 60, maxLength: 90 }), backgrounds, async (blocks, background) => {
        const nodes = blocks.map((values, index) => square(...values, index / 100));
        const scene = await createScene({ nodes, environment: 'none' });
        const options = { width: 37, height: 37, samples: 1, toneMap: 'none', camera, background };
        const both = (fxaa) =>
          Promise.all([pair.cpu, pair.gpu].map(async (one) => (await one.render(scene, { ...options, fxaa })).pixels));
        const [before, after] = [await both(false), await both(true)];
        expect(before[1]).toEqual(before[0]);
        expect(after[0]).not.toEqual(before[0]);
        expect(after[1]).toEqual(after[0]);
      }),
      { seed: 5, numRuns: 10 },
    );
  });

  it('fails when only one back end has FXAA', async () => {
    const extra = { gpuOptions: { fxaa: false } };
    const options = { width: 101, height: 75, fxaa: true };
    expect((await compareBackends(pair, await loadScene('grey-ball'), options, extra)).comparison.pass).toBe(false);
  });
});
