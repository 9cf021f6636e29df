import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, describe, expect, it } from 'vitest';
import { engineWorkers } from '../../core/engine/engine.js';
import { rendererOn } from '../../golden/renderer.js';
import { BackendError, createRenderer, InputError, loadScene } from '../../index.js';

const environment = { color: [1, 0.8, 0.6] };
const scenes = await Promise.all(
  ['sphere-grid', 'blend-layers', 'normal-map'].map((name) => loadScene(name, { environment })),
);
const renderer = await createRenderer({ threads: 3 });
afterAll(() => renderer.dispose());

const SMALL = { width: 200, height: 150 };
const LARGE = { width: 3000, height: 2000 };
const hashOf = ({ pixels }) => createHash('sha256').update(pixels).digest('hex');
const expected = hashOf(await renderer.render(scenes[0], SMALL));
const expectUsable = async () => expect(hashOf(await renderer.render(scenes[0], SMALL))).toBe(expected);

describe('a long-lived renderer', () => {
  it('gives concurrent renders the pixels that they get alone', async () => {
    const jobs = Array.from({ length: 12 }, (_, i) => [
      scenes[i % 3],
      { width: 50 + 9 * i, height: 90, orbit: [9 * i, 80] },
    ]);
    const alone = [];
    for (const job of jobs) alone.push(hashOf(await renderer.render(...job)));
    const other = await createRenderer({ threads: 1 });
    const together = await Promise.all(jobs.map((job, i) => (i % 2 ? renderer : other).render(...job)));
    await other.dispose();
    expect(together.map(hashOf)).toEqual(alone);
    expect(new Set(alone).size).toBe(jobs.length);
  });

  it('survives failed renders beside good ones', async () => {
    const results = await Promise.allSettled([
      renderer.render(scenes[0], { camera: 7 }),
      renderer.render(undefined),
      renderer.render(scenes[0], { width: 16384, height: 16384, linear: true }),
      renderer.render(scenes[0], SMALL),
    ]);
    for (const { reason } of results.slice(0, 3)) expect(reason).toBeInstanceOf(InputError);
    expect(hashOf(results[3].value)).toBe(expected);
  });

  it("rejects with the signal's reason, before or during a render", async () => {
    const reason = new Error('no longer wanted');
    await expect(renderer.render(scenes[0], { signal: AbortSignal.abort(reason) })).rejects.toBe(reason);
    const controller = new AbortController();
    const rendering = renderer.render(scenes[0], { ...LARGE, signal: controller.signal });
    await sleep(1);
    controller.abort(reason);
    await expect(rendering).rejects.toBe(reason);
    await expectUsable();
  });

  it('replaces workers that die while idle', async () => {
    expect(engineWorkers().length).toBeGreaterThan(0);
    await Promise.all(engineWorkers().map((worker) => worker.terminate()));
    await expectUsable();
    expect(engineWorkers().length).toBeGreaterThan(0);
  });

  it('never returns a wrong picture when workers die in a render', async () => {
    const whole = hashOf(await renderer.render(scenes[0], LARGE));
    for (const delay of [1, 30]) {
      const outcome = renderer.render(scenes[0], LARGE).then(hashOf, (error) => error.constructor);
      await sleep(delay);
      await Promise.all(engineWorkers().map((worker) => worker.terminate()));
      expect([whole, BackendError]).toContain(await outcome);
      await expectUsable();
    }
  });

  it('uses no processor time while idle', async () => {
    await expectUsable();
    // The JIT and the collector finish in the background, so the quietest interval counts. Polling would be in all.
    const microseconds = [];
    while (microseconds.length < 20 && !microseconds.some((used) => used < 2000)) {
      const start = process.cpuUsage();
      await sleep(300);
      const { user, system } = process.cpuUsage(start);
      microseconds.push(user + system);
    }
    expect(Math.min(...microseconds)).toBeLessThan(2000);
  });

  it('finishes renders before it is disposed, and refuses them after', async () => {
    const events = [];
    const render = () => sleep(5).then(() => events.push('render') && {});
    const brief = rendererOn({ name: 'cpu', subpixelBits: 8, render, dispose: async () => events.push('dispose') });
    await Promise.all([brief.render(scenes[1]), brief.dispose(), brief.dispose()]);
    expect(events).toEqual(['render', 'dispose']);
    await expect(brief.render(scenes[1])).rejects.toThrow('disposed');
  });

  it('is disposed at the end of an `await using` block', async () => {
    const escaped = await createRenderer();
    {
      await using brief = escaped;
      expect((await brief.render(scenes[1], { width: 8, height: 8 })).width).toBe(8);
    }
    await expect(escaped.render(scenes[1])).rejects.toThrow('disposed');
  });
});

it.each([{ backend: 'vulkan' }, { threads: 0 }, { thread: 2 }])('createRenderer refuses %j', async (options) => {
  await expect(createRenderer(options)).rejects.toThrow(InputError);
});
