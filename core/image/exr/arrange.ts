/** Turns rows of pixels into the bytes that a ZIP block compresses. */
import {
  add,
  bitXor,
  defineKernel,
  equal,
  type Float,
  forRange,
  greater,
  type Integer,
  int,
  type Kernel,
  loadInts,
  loadRecords,
  mul,
  select,
  shiftLeft,
  shiftRight,
  shuffleParts,
  storeByte,
  storeFloats,
  storeInts,
  sub,
  type Vec4,
} from '../../kernel/index.js';
import { HIGH_BITS, subtractBytes } from '../packed-bytes.js';
import { BENCH_START, benchBytes, putOnBench, runOnBench } from '../workbench.js';

/** The format wants channels in alphabetical order. */
export const CHANNELS = [...'ABGR'];

interface Move {
  readonly source: Integer;
  readonly target: Integer;
  readonly length: Integer;
}

function premultiplied(pixel: Vec4, channel: string): Float {
  const alpha = pixel[3];
  if (channel === 'A') return alpha;
  const color = mul(pixel['RGB'.indexOf(channel)], select(greater(alpha, 0), alpha, 1));
  // Multiplying by 0 would turn an infinite colour into NaN.
  return select(equal(alpha, 0), 0, color);
}

/** `length` is that of a row. The last store of a channel may run into the next, which is written after it. */
const separateChannels: Kernel<Move> = defineKernel('separate channels', ({ source, target, length }, y) => {
  const [row, channelBytes] = [mul(y, length), shiftRight(length, 2)];
  for (const [index, channel] of CHANNELS.entries()) {
    forRange(0, channelBytes, 16, (x) => {
      const pixel = loadRecords(add(source, row, shiftLeft(x, 2)));
      storeFloats(add(target, row, mul(channelBytes, index), x), premultiplied(pixel, channel));
    });
  }
});

/** The even bytes and then the odd ones, each as 128 more than its difference from the one before. */
const toDifferences: Kernel<Move> = defineKernel('differences', ({ source, target, length }) => {
  const half = shiftRight(length, 1);
  for (const parity of [0, 1]) {
    const picks = Array.from({ length: 16 }, (_, byte) => 2 * byte + parity);
    forRange(0, half, 16, (at) => {
      const from = add(source, at, at);
      storeInts(add(target, mul(half, parity), at), shuffleParts(1, loadInts(from), loadInts(from, 16), picks));
    });
  }
  // Each difference lands one byte early, on a byte that is no longer needed.
  const before = sub(target, 1);
  storeByte(before, 128);
  forRange(0, length, 16, (at) => {
    const address = add(before, at);
    storeInts(address, bitXor(subtractBytes(loadInts(address, 1), loadInts(address)), HIGH_BITS));
  });
});

/** The premultiplied samples in the order of a block, and their differences. Both are views of the workbench. */
export function arrangeBlock(linear: Float32Array, rows: number): { samples: Uint8Array; differences: Uint8Array } {
  const length = linear.byteLength;
  const [pixels, samples] = [BENCH_START, BENCH_START + length + 64];
  putOnBench(pixels, linear);
  runOnBench(separateChannels, { source: int(pixels), target: int(samples), length: int(length / rows) }, rows);
  runOnBench(toDifferences, { source: int(samples), target: int(pixels + 1), length: int(length) });
  return { samples: benchBytes(samples, length), differences: benchBytes(pixels, length) };
}
