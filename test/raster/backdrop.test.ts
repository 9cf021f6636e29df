import * as fc from 'fast-check';
import { afterAll, expect, it } from 'vitest';
import { planFrame } from '../../core/frame/plan.js';
import { createScene } from '../../core/scene/create.js';
import { supportOf } from '../../core/texture/window.js';
import { createCpuBackend } from '../../raster/backend.js';

const backend = createCpuBackend({ threads: 2 });
afterAll(() => backend.dispose());

const camera = { position: [0, 0, 5], target: [0, 0, 0], fov: 90 };

async function planOf({ translation, scale, roughness, thickness, width, height }) {
  const material = { metallic: 0, roughness, transmission: { factor: 1 }, volume: { thickness } };
  const nodes = [
    { mesh: { shape: 'sphere' }, translation, scale: [scale, scale, scale], material },
    { mesh: { shape: 'plane' }, translation: [1, 0, -3], scale: [6, 6, 6] },
  ];
  return planFrame(await createScene({ nodes }), { camera, width, height, samples: 1, linear: true });
}

it('draws little of the backdrop for a small smooth glass, and all of it when the glass reaches the eye', async () => {
  const glass = { scale: 0.5, roughness: 0, thickness: 0, width: 1000, height: 1000 };
  const supportAt = async (translation, changes) => {
    const plan = await planOf({ ...glass, translation, ...changes });
    return supportOf(plan.backdrop.window, plan.view);
  };
  const { left, right, lastLevel } = await supportAt([0, 0, 0]);
  expect([left > 400, right < 600, lastLevel]).toEqual([true, true, 0]);
  expect(await supportAt([0, 0, 0], { thickness: 20 })).toMatchObject({ left: 0, top: 0, right: 1000, bottom: 1000 });
});

// At four samples, a sliver's position can be extrapolated beyond the window, and is then clamped to it.
it('gives the bits that the whole backdrop gives', async () => {
  const between = (min, max) => fc.integer({ min: 100 * min, max: 100 * max }).map((value) => value / 100);
  const glasses = fc.record({
    translation: fc.tuple(between(-4, 4), between(-3, 3), between(-1, 1)),
    scale: between(0.5, 2),
    roughness: between(0, 1),
    thickness: between(0.1, 1),
    width: fc.integer({ min: 300, max: 500 }),
    height: fc.integer({ min: 200, max: 300 }),
  });
  const property = fc.property(glasses, async (glass) => {
    const plan = await planOf(glass);
    const windowed = await backend.render(plan);
    const window = { first: [0, 0], last: [1, 1], deepestLevel: Infinity };
    const whole = await backend.render({ ...plan, backdrop: { ...plan.backdrop, window } });
    expect(Buffer.from(windowed.linear.buffer).equals(Buffer.from(whole.linear.buffer))).toBe(true);
  });
  await fc.assert(property, { seed: 8, numRuns: 40 });
});
