/** The memory where this thread's codecs run their kernels. */
import { copyBytes } from '../engine/copy.js';
import { LocalMemory } from '../engine/local-memory.js';
import type { CompiledKernel } from '../engine/protocol.js';
import { compileKernel } from '../kernel/module.js';
import { type Kernel, packParameters } from '../kernel/parameters.js';

/** Parameters lie below this address. Nothing above it lasts across an `await`. */
export const BENCH_START = 256;

/** It holds two copies of the widest EXR block. */
const memory = new LocalMemory(16 << 20);
const compiled = new Map<string, CompiledKernel>();

export function benchBytes(address: number, count: number): Uint8Array {
  return new Uint8Array(memory.bytes.buffer, address, count);
}

export function putOnBench(address: number, data: ArrayBufferView): void {
  memory.write(address, data);
}

export function takeFromBench(address: number, count: number): Buffer {
  const copy = Buffer.allocUnsafe(count);
  copyBytes(copy, 0, benchBytes(address, count));
  return copy;
}

/** Runs jobs 0 to `jobCount` - 1 in order. */
export function runOnBench<P>(kernel: Kernel<P>, parameters: P, jobCount = 1): void {
  const { words, features } = packParameters(parameters);
  const run = compiled.getOrInsertComputed(kernel.name + features, () =>
    memory.load(compileKernel(kernel, parameters)),
  );
  memory.ints.subarray(0, BENCH_START / 4).set(words);
  for (let job = 0; job < jobCount; job++) run(0, job);
}
