/**
 * A memory that belongs to this thread, where codecs run their kernels. The engine's own memory is for one session at
 * a time, and a codec must be able to run on any thread, beside a bake or a frame.
 */
import { copyBytes } from '../engine/copy.js';
import { compileKernel } from '../kernel/module.js';
import { type Kernel, packParameters } from '../kernel/parameters.js';
import { memo } from '../memo.js';

/** Parameters lie below this address. Nothing above it lasts across an `await`. */
export const BENCH_START = 256;

/** 16 MiB, for two copies of the widest EXR block. Untouched pages cost nothing. */
const PAGES = 256;

const memory = new WebAssembly.Memory({ initial: PAGES, maximum: PAGES, shared: true });
const compiled = new Map<string, (parameters: number, job: number) => void>();

export function benchBytes(address: number, count: number): Uint8Array {
  return new Uint8Array(memory.buffer, address, count);
}

export function putOnBench(address: number, data: ArrayBufferView): void {
  copyBytes(benchBytes(address, data.byteLength), 0, new Uint8Array(data.buffer, data.byteOffset, data.byteLength));
}

export function takeFromBench(address: number, count: number): Buffer {
  const copy = Buffer.allocUnsafe(count);
  copyBytes(copy, 0, benchBytes(address, count));
  return copy;
}

/** Runs jobs 0 to `jobCount` - 1 in order. The kernel has no scratch, no gangs and no calls. */
export function runOnBench<P>(kernel: Kernel<P>, parameters: P, jobCount = 1): void {
  const { words, features } = packParameters(parameters);
  const run = memo(compiled, kernel.name + features, () => {
    const module = compileKernel(kernel, parameters);
    const env = { memory, kernels: new WebAssembly.Table({ element: 'anyfunc', initial: 0 }), scratch: 0, spill: 0 };
    return new WebAssembly.Instance(module, { env }).exports.run as () => void;
  });
  new Int32Array(memory.buffer, 0, BENCH_START / 4).set(words);
  for (let job = 0; job < jobCount; job++) run(0, job);
}
