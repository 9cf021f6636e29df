import { SPILL_BYTES } from '../kernel/spill.js';
import { copyBytes } from './copy.js';
import { type CompiledKernel, instantiate } from './protocol.js';

const PAGE_BYTES = 65536;

/**
 * A small memory whose kernels run at once on the calling thread, with no scratch and no calls. The engine's memory is
 * for one session at a time, while codecs and comparisons must run on any thread, beside a bake or a frame.
 */
export class LocalMemory {
  readonly bytes: Buffer;
  readonly ints: Int32Array;
  readonly floats: Float32Array;
  private readonly memory: WebAssembly.Memory;

  /** Untouched pages cost nothing. */
  constructor(private readonly size: number) {
    const pages = Math.ceil((size + SPILL_BYTES) / PAGE_BYTES);
    this.memory = new WebAssembly.Memory({ initial: pages, maximum: pages, shared: true });
    this.bytes = Buffer.from(this.memory.buffer);
    this.ints = new Int32Array(this.memory.buffer);
    this.floats = new Float32Array(this.memory.buffer);
  }

  load(module: WebAssembly.Module): CompiledKernel {
    const kernels = new WebAssembly.Table({ element: 'anyfunc', initial: 0 });
    return instantiate(module, kernels, { memory: this.memory, scratch: 0, spill: this.size });
  }

  write(address: number, source: ArrayBufferView, start = 0, length = source.byteLength): void {
    copyBytes(this.bytes, address, new Uint8Array(source.buffer, source.byteOffset + start, length));
  }
}
