import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { planFrame } from '../../core/frame/plan.js';
import { createScene } from '../../core/scene/create.js';
import { loadScene } from '../../core/scene/load.js';
import { renderer } from '../raster/support.js';

const drawn = (plan) => [...plan.runs.values()].flat().reduce((sum, { count }) => sum + count, 0);

it('culls over a quarter of a ball, and no triangle that faces the eye', async () => {
  const scene = await createScene({
    nodes: [{ mesh: { shape: 'sphere', radius: 1, segments: 256 } }],
    environment: 'none',
  });
  const eye = [1, 2, 3];
  const plan = await planFrame(scene, { meshlets: true, camera: { position: eye, fov: 60 } });
  const [{ indices, positions }] = plan.solid;
  expect(drawn(plan)).toBeLessThan(0.75 * (indices.length / 3));
  const kept = new Uint8Array(indices.length / 3);
  for (const { first, count } of plan.runs.get(plan.solid[0])) kept.fill(1, first, first + count);
  // A point of a unit ball is seen where its dot product with the eye exceeds 1.
  const isSeen = (vertex) => eye.reduce((sum, part, axis) => sum + part * positions[3 * vertex + axis], 0) > 1;
  expect(indices.some((vertex, corner) => isSeen(vertex) && !kept[Math.floor(corner / 3)])).toBe(false);
});

it('gives the same bits from any viewpoint', async () => {
  const scene = await loadScene('meshlets', { environment: { color: [1, 1, 1] } });
  const coordinate = fc.double({ min: -6, max: 6, noNaN: true });
  const options = fc.record({
    camera: fc.record({ position: fc.tuple(coordinate, coordinate, coordinate), orthographic: fc.boolean() }),
    subpixelBits: fc.constantFrom(4, 8),
    aov: fc.constantFrom(undefined, 'triangle-id'),
  });
  const property = fc.property(options, async (given) => {
    const [culled, whole] = await Promise.all(
      [true, false].map((meshlets) =>
        renderer.render(scene, { ...given, width: 160, height: 120, linear: true, meshlets }),
      ),
    );
    expect(Buffer.compare(new Uint8Array(culled.linear.buffer), new Uint8Array(whole.linear.buffer))).toBe(0);
  });
  await fc.assert(property, { seed: 8, numRuns: 16, endOnFailure: true });
});
