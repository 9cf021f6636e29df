import * as fc from 'fast-check';
import { afterAll, afterEach, describe, expect, it, vi } from 'vitest';
import { rendererOn } from '../../golden/renderer.js';
import { backendOn } from '../../gpu/backend.js';
import { ResourceCache } from '../../gpu/cache.js';
import { openGpu } from '../../gpu/device.js';
import { BackendError, createRenderer, createScene, loadScene } from '../../index.js';
import { hasGpu } from '../support/gpu.js';
import { nodeScript } from '../support/process.js';

const MEGABYTE = 1 << 20;

it('keeps what a frame uses, and no more than its allowance besides', async () => {
  const frames = fc.array(fc.array(fc.integer({ min: 1, max: 12 }), { maxLength: 6 }), { maxLength: 30 });
  const property = fc.property(frames, (sizesByFrame) => {
    const cache = new ResourceCache(20 * MEGABYTE);
    const alive = new Set();
    for (const sizes of sizesByFrame) {
      for (const size of sizes) {
        cache.get([size], () => {
          expect(alive.has(size)).toBe(false);
          alive.add(size);
          return { value: size, bytes: size * MEGABYTE, owns: { destroy: () => alive.delete(size) } };
        });
      }
      cache.endRound();
      expect(sizes.every((size) => alive.has(size))).toBe(true);
      expect([...alive].filter((size) => !sizes.includes(size)).reduce((a, b) => a + b, 0)).toBeLessThanOrEqual(20);
    }
    cache.clear();
    expect(alive.size).toBe(0);
  });
  await fc.assert(property, { seed: 1 });
});

const renderer = hasGpu && (await createRenderer({ backend: 'gpu' }));
const dawn = hasGpu && (await import('webgpu')).globals;

describe.skipIf(!hasGpu)('the WebGPU back end', () => {
  const options = { width: 48, height: 32, sampling: 'hardware' };
  afterEach(() => vi.restoreAllMocks());
  afterAll(() => renderer.dispose());

  it('makes and uploads nothing for a second frame from another angle', async () => {
    const scene = await loadScene('blend-layers');
    const makers = ['Buffer', 'Texture', 'BindGroup', 'ShaderModule', 'RenderPipeline', 'ComputePipeline', 'Sampler'];
    const spies = makers.map((kind) => vi.spyOn(dawn.GPUDevice.prototype, `create${kind}`));
    const first = await renderer.render(scene, options);
    expect(spies.every((spy) => spy.mock.calls.length > 0)).toBe(true);
    vi.clearAllMocks();
    const second = await renderer.render(scene, { ...options, orbit: [30, 70], exposure: 1 });
    expect(spies.flatMap((spy) => spy.mock.calls)).toEqual([]);
    expect(second.pixels).not.toEqual(first.pixels);
  });

  it('replays the draws of an earlier frame', async () => {
    const scene = await loadScene('blend-layers');
    const first = await renderer.render(scene, options);
    const spies = [dawn.GPURenderPassEncoder, dawn.GPURenderBundleEncoder].map(({ prototype }) =>
      vi.spyOn(prototype, 'drawIndexed'),
    );
    expect(await renderer.render(scene, options)).toEqual(first);
    expect(spies.flatMap((spy) => spy.mock.calls)).toEqual([]);
  });

  it.each([{ anisotropy: 1 }, { sampling: 'strict' }, { samples: 1 }, { aov: 'triangle-id' }, { deferred: true }])(
    'does not replay them after a change to %o',
    async (change) => {
      const [used, fresh] = await Promise.all([loadScene('runway'), loadScene('runway')]);
      await renderer.render(used, options);
      const changed = { ...options, ...change };
      expect(await renderer.render(used, changed)).toEqual(await renderer.render(fresh, changed));
    },
  );

  it('draws the same frames when it clears ahead, as it does on a real GPU', async () => {
    const ahead = rendererOn(await backendOn({ ...(await openGpu()), software: false }));
    const scene = await loadScene('blend-layers');
    const passes = vi.spyOn(dawn.GPUCommandEncoder.prototype, 'beginRenderPass');
    const changes = [{}, { orbit: [60, 70] }, { deferred: true }, { samples: 1 }, { width: 20 }, { linear: true }];
    for (const change of changes) {
      const changed = { ...options, ...change };
      expect(await ahead.render(scene, changed)).toEqual(await renderer.render(scene, changed));
    }
    passes.mockClear();
    await ahead.render(scene, options);
    const [[{ colorAttachments, depthStencilAttachment }]] = passes.mock.calls;
    expect([colorAttachments[0].loadOp, depthStencilAttachment.depthLoadOp]).toEqual(['load', 'load']);
    await ahead.dispose();
  });

  it('keeps no scene alive', () => {
    const { stdout } = nodeScript(`
      import { setTimeout } from 'node:timers/promises';
      import { setFlagsFromString } from 'node:v8';
      import { runInNewContext } from 'node:vm';
      import { planFrame } from './dist/core/frame/plan.js';
      import { loadScene } from './dist/core/scene/load.js';
      import { createGpuBackend } from './dist/gpu/backend.js';
      const backend = await createGpuBackend();
      async function drawOnce() {
        const plan = await planFrame(await loadScene('runway'), { width: 8, height: 8 }, backend.subpixelBits);
        await backend.render(plan);
        const [{ positions, material }] = plan.solid;
        return [positions, material.textures.baseColor.image].map((part) => new WeakRef(part));
      }
      const parts = await drawOnce();
      setFlagsFromString('--expose-gc');
      await setTimeout();
      runInNewContext('gc')();
      console.log(parts.filter((part) => part.deref()).length);
      await backend.dispose();`);
    expect(stdout.trim()).toBe('0');
  });

  it('keeps overlapping frames apart', async () => {
    const scene = await loadScene('grey-ball');
    const render = (exposure) => renderer.render(scene, { ...options, exposure });
    expect(await Promise.all([render(-1), render(1)])).toEqual([await render(-1), await render(1)]);
  });

  it('draws a scene with nothing in it', async () => {
    const { pixels } = await renderer.render(await createScene({ environment: 'none' }), {
      ...options,
      background: '#123456',
    });
    expect([...pixels.subarray(-4)]).toEqual([0x12, 0x34, 0x56, 255]);
  });

  it('reports an invalid object and does not keep it', async () => {
    const scene = await loadScene('grey-ball');
    const { createTexture } = dawn.GPUDevice.prototype;
    vi.spyOn(dawn.GPUDevice.prototype, 'createTexture').mockImplementationOnce(function (descriptor) {
      return createTexture.call(this, { ...descriptor, mipLevelCount: 99 });
    });
    await expect(renderer.render(scene, { ...options, width: 33 })).rejects.toBeInstanceOf(BackendError);
    expect((await renderer.render(scene, { ...options, width: 33 })).pixels.some(Boolean)).toBe(true);
  });
});
