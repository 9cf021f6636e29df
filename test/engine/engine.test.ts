import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { withEngine } from '../../core/engine/engine.js';
import { Heap } from '../../core/engine/heap.js';
import { cpuQuota } from '../../core/engine/thread-count.js';
import { scratch } from '../support/folder.js';

it('never gives out overlapping blocks, and reuses all that is freed', async () => {
  const heap = new Heap();
  const property = fc.property(fc.array(fc.tuple(fc.nat(100_000), fc.option(fc.nat()))), (steps) => {
    const blocks = [];
    for (const [bytes, freed] of steps) {
      const start = heap.allocate(bytes);
      expect(blocks.every((other) => start >= other.end || start + bytes <= other.start)).toBe(true);
      blocks.push({ start, end: start + bytes });
      if (freed !== null) heap.free(blocks.splice(freed % blocks.length, 1)[0].start);
    }
    for (const { start } of blocks) heap.free(start);
    const whole = heap.allocate(20 << 20);
    expect(whole).toBe(64);
    heap.free(whole);
  });
  await fc.assert(property, { seed: 7 });
});

it('keeps an upload between sessions until others crowd it out', async () => {
  const made = [];
  const use = (owner) =>
    withEngine({}, (session) =>
      session.resident(owner, 'test', () => [made.push(owner.name), session.allocate(100 << 20)]),
    );
  const [a, b, c] = ['a', 'b', 'c'].map((name) => ({ name }));
  for (const owner of [a, b, a, c, a, b]) await use(owner);
  expect(made).toEqual(['a', 'b', 'c', 'b']);
});

it.each([
  [{ 'cpu.cfs_quota_us': '250000\n', 'cpu.cfs_period_us': '100000\n' }, 3],
  [{ 'cpu.cfs_quota_us': '-1\n', 'cpu.cfs_period_us': '100000\n' }, Infinity],
  [{}, Infinity],
])('reads the CPU quota of %j', (files, cores) => {
  expect(cpuQuota(scratch(files))).toBe(cores);
});
