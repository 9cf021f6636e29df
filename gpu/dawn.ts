import { BackendError, messageOf } from '../core/errors.js';
import { exposeVulkanDriver } from './vulkan.js';

interface DawnPackage {
  create(options: string[]): GPU;
  readonly globals: Record<string, unknown>;
}

// Not a literal import, so that the project compiles where the optional package is absent.
const DAWN_PACKAGE: string = 'webgpu';
const FLAG_NAMESPACES = ['GPUBufferUsage', 'GPUMapMode', 'GPUShaderStage', 'GPUTextureUsage'];

let loaded: Promise<DawnPackage> | undefined;

/** Dawn can crash when an instance is collected before the objects made from it, so instances are never dropped. */
const instances = new Map<string, GPU>();

/** The process's WebGPU entry point for a list of Dawn options, such as `backend=null`. */
export async function dawnInstance(options: readonly string[] = []): Promise<GPU> {
  loaded ??= loadDawn();
  const dawn = await loaded;
  return instances.getOrInsertComputed(options.join(), () => dawn.create([...options]));
}

async function loadDawn(): Promise<DawnPackage> {
  exposeVulkanDriver();
  try {
    const dawn: DawnPackage = await import(DAWN_PACKAGE);
    for (const name of FLAG_NAMESPACES) (globalThis as Record<string, unknown>)[name] ??= dawn.globals[name];
    return dawn;
  } catch (cause) {
    const [reason] = messageOf(cause).split('\n');
    throw new BackendError(`The optional package "webgpu" did not load: ${reason}`, { cause });
  }
}

/** A wait is lengthened by at most this share of itself, so a fast GPU is not held up. */
const NAP_SHARE = 1 / 32;
const LONGEST_NAP_MS = 2;
const neverSignalled = new Int32Array(new SharedArrayBuffer(4));

/**
 * Awaits one of Dawn's promises. Dawn polls on every turn of the event loop, which takes a whole core from a software
 * driver. Short naps between turns give it back. Timers are too coarse for that, and would not slow the loop.
 */
export async function politely<T>(pending: Promise<T>): Promise<T> {
  const start = performance.now();
  const nap = (): void => {
    Atomics.wait(neverSignalled, 0, 0, Math.min((performance.now() - start) * NAP_SHARE, LONGEST_NAP_MS));
    next = setImmediate(nap);
  };
  let next = setImmediate(nap);
  try {
    return await pending;
  } finally {
    clearImmediate(next);
  }
}
