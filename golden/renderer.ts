import { type Disposal, disposal } from '../core/disposal.js';
import { MAX_THREADS } from '../core/engine/protocol.js';
import { BackendError, InputError } from '../core/errors.js';
import { finishFrame } from '../core/frame/finish.js';
import { checkFields, oneOf, type ValueOf, whole } from '../core/frame/option-kinds.js';
import type { RenderOptions } from '../core/frame/options.js';
import { planFrame } from '../core/frame/plan.js';
import type { Backend, Frame } from '../core/frame/types.js';
import type { Scene } from '../core/scene/load.js';

export const RENDERER_OPTIONS = { backend: oneOf(['cpu', 'gpu', 'auto']), threads: whole(1, MAX_THREADS) };

export interface RendererOptions {
  /** `auto` is the GPU where WebGPU has an adapter, and otherwise the CPU. The default is `cpu`. */
  readonly backend?: ValueOf<typeof RENDERER_OPTIONS.backend>;
  /** For the CPU. The default is the number of processors that this process may use. */
  readonly threads?: number;
}

export interface Renderer extends Disposal {
  readonly backend: Backend['name'];
  /** The adapter, or the thread count. */
  readonly description: string;
  /** The finest vertex grid that the back end can rasterize. */
  readonly subpixelBits: number;
  /** Why `auto` did not get the GPU. */
  readonly fallbackReason?: string;
  /** Calls may overlap. */
  render(scene: Scene, options: RenderOptions & { readonly linear: true }): Promise<Required<Frame>>;
  render(scene: Scene, options?: RenderOptions): Promise<Frame>;
  /** Waits for the renders in progress, then frees the back end. `await using` calls it. */
  dispose(): Promise<void>;
}

async function cpuBackend(threads?: number): Promise<Backend> {
  return (await import('../raster/backend.js')).createCpuBackend({ threads });
}

async function gpuBackend(): Promise<Backend> {
  return (await import('../gpu/backend.js')).createGpuBackend();
}

/** A renderer over a back end that the caller has made, such as one with shader functions swapped in. */
export function rendererOn(backend: Backend, fallbackReason?: string): Renderer {
  const inProgress = new Set<Promise<Frame>>();
  let disposed: Promise<void> | undefined;

  async function draw(scene: Scene, options?: RenderOptions): Promise<Frame> {
    if (disposed) throw new BackendError('this renderer has been disposed');
    if (typeof scene?.name !== 'string') throw new InputError('render needs a scene, as `await loadScene()` gives');
    const plan = await planFrame(scene, options, backend.subpixelBits);
    plan.signal?.throwIfAborted();
    const frame = await backend.render(plan);
    plan.signal?.throwIfAborted();
    return finishFrame(plan, frame);
  }

  function render(scene: Scene, options?: RenderOptions): Promise<Frame> {
    const frame = draw(scene, options);
    inProgress.add(frame);
    return frame.finally(() => inProgress.delete(frame));
  }

  return {
    backend: backend.name,
    description: backend.description,
    subpixelBits: backend.subpixelBits,
    fallbackReason,
    render: render as Renderer['render'],
    ...disposal(() => (disposed ??= Promise.allSettled(inProgress).then(() => backend.dispose()))),
  };
}

export async function createRenderer(options: RendererOptions = {}): Promise<Renderer> {
  const { backend = 'cpu', threads } = checkFields(RENDERER_OPTIONS, options, 'options');
  if (backend === 'cpu') return rendererOn(await cpuBackend(threads));
  try {
    return rendererOn(await gpuBackend());
  } catch (error) {
    if (backend === 'gpu' || !(error instanceof BackendError)) throw error;
    return rendererOn(await cpuBackend(threads), error.message);
  }
}
