import { disposal } from '../core/disposal.js';
import type { Backend, Frame, FramePlan } from '../core/frame/types.js';
import { type Gpu, openGpu } from './device.js';
import { clearAhead } from './passes/attachments.js';
import { drawBackdrop } from './passes/backdrop.js';
import { clusterLights, usesClusters } from './passes/clusters.js';
import { drawGBuffer, finishSolids, isDeferred, lightGBuffer } from './passes/deferred.js';
import { displayRadiance, type Picture, pixelTarget } from './passes/display.js';
import { postProcess } from './passes/post.js';
import { canDisplayDirectly, drawScene, radianceTarget } from './passes/scene.js';
import { drawVisibility } from './passes/visibility.js';
import { probeRasterizer, type Rasterizer } from './probe.js';
import { readTexture } from './readback.js';
import { Resources } from './resources.js';

/** Rejects with a `BackendError` when there is no adapter. */
export async function createGpuBackend(): Promise<Backend> {
  return backendOn(await openGpu());
}

export async function backendOn(gpu: Gpu): Promise<Backend> {
  const resources = new Resources(gpu.device);
  const rasterizer = await gpu.run(() => probeRasterizer(gpu, resources));
  return {
    name: 'gpu',
    description: gpu.description,
    subpixelBits: rasterizer.subpixelBits,
    render: (plan) =>
      gpu.run(
        () => renderFrame(gpu, resources, rasterizer, plan).finally(() => resources.cache.endRound()),
        // An object that failed validation stays invalid, so none may be kept.
        () => resources.cache.clear(),
      ),
    ...disposal(() => gpu.dispose()),
  };
}

async function renderFrame(gpu: Gpu, resources: Resources, rasterizer: Rasterizer, plan: FramePlan): Promise<Frame> {
  plan.signal?.throwIfAborted();
  const { pixels, linear } = await runPasses(resources, rasterizer, plan);
  const { width, height } = pixels;
  const values = width * height * 4;
  // A software driver has no idle time to use, and clears fastest within the pass that draws.
  const clearsAhead = plan.samples > 1 && !gpu.software;
  const afterwards = clearsAhead ? () => clearAhead(resources, plan, radianceTarget(resources, plan)) : undefined;
  const frame = {
    width,
    height,
    ...(linear && { linear: await readTexture(gpu, resources, linear, new Float32Array(values)) }),
    pixels: await readTexture(gpu, resources, pixels, new Uint8Array(values), afterwards),
  };
  plan.signal?.throwIfAborted();
  return frame;
}

/** The passes of a frame, in order. */
async function runPasses(resources: Resources, rasterizer: Rasterizer, plan: FramePlan): Promise<Picture> {
  const visibility = plan.visibility && (await drawVisibility(resources, plan));
  const clusters = usesClusters(plan) ? await clusterLights(resources, plan) : undefined;
  const backdrop = plan.backdrop && (await drawBackdrop(resources, plan.backdrop, { visibility, clusters }));
  if (!plan.post && canDisplayDirectly(plan)) {
    const pixels = pixelTarget(resources, plan);
    await drawScene(resources, plan, pixels, { visibility, clusters, backdrop });
    return { pixels };
  }
  const radiance = radianceTarget(resources, plan);
  const depthInShader = rasterizer.misplacesSampleDepth && plan.samples > 1 && plan.sampling === 'strict';
  const inputs = { visibility, clusters, backdrop, depthInShader };
  const gBuffer = isDeferred(plan) ? await drawGBuffer(resources, plan, radiance, inputs) : undefined;
  const lit = gBuffer && (await lightGBuffer(resources, plan, radiance, gBuffer, inputs));
  await drawScene(resources, plan, radiance, { ...inputs, finishSolids: lit && finishSolids(resources, lit) });
  return plan.post ? postProcess(resources, plan, plan.post, radiance) : displayRadiance(resources, plan, radiance);
}
