import {
  bitAnd,
  type Int,
  LANES,
  lane,
  pickBytes,
  SPILL_BYTES,
  shiftRightUnsigned,
  splat,
} from '../../core/kernel/index.js';
import { compileModule } from '../../core/kernel/module.js';

const PAGES = 160;
const PAGE_BYTES = 65536;

/**
 * A kernel that runs at once on the calling thread, in a small memory of its own. The engine's kernels are
 * asynchronous and queue behind renders, and comparisons are neither.
 */
export class LocalKernel {
  readonly bytes: Buffer;
  readonly ints: Int32Array;
  readonly floats: Float32Array;
  readonly run: (first?: number, second?: number) => void;

  constructor(name: string, body: (first: Int, second: Int) => void) {
    const memory = new WebAssembly.Memory({ initial: PAGES, maximum: PAGES, shared: true });
    const kernels = new WebAssembly.Table({ element: 'anyfunc', initial: 0 });
    const env = { memory, kernels, scratch: 0, spill: PAGES * PAGE_BYTES - SPILL_BYTES };
    this.run = new WebAssembly.Instance(compileModule(name, body), { env }).exports.run as LocalKernel['run'];
    this.bytes = Buffer.from(memory.buffer);
    this.ints = new Int32Array(memory.buffer);
    this.floats = new Float32Array(memory.buffer);
  }

  /** `fill` is a plain memcpy, where `set` copies into shared memory a word at a time. */
  write(address: number, source: ArrayBufferView, start: number, length: number): void {
    this.bytes.fill(new Uint8Array(source.buffer, source.byteOffset + start, length), address, address + length);
  }
}

/** One byte of each of four RGBA pixels. */
export function channelOf(words: Int, channel: number): Int {
  return bitAnd(shiftRightUnsigned(words, 8 * channel), 255);
}

/** The low byte of each lane, as one scalar. */
export function packBytes(value: Int): Int {
  return lane(
    pickBytes(
      value,
      LANES.flatMap(() => [0, 4, 8, 12]),
    ),
    0,
  );
}

/** Each byte of a scalar in a lane of its own. */
export function unpackBytes(word: Int): Int {
  return pickBytes(
    splat(word),
    LANES.flatMap((index) => [index, -1, -1, -1]),
  );
}
