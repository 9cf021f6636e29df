import {
  add,
  and,
  anyLane,
  bitOr,
  equal,
  forRange,
  greater,
  type Int,
  intVariable,
  LANES,
  lane,
  loadInt,
  loadInts,
  type Mask,
  maskBits,
  max,
  notEqual,
  selectInt,
  shiftLeft,
  shiftRightUnsigned,
  storeInt,
  storeInts,
  sub,
} from '../../core/kernel/index.js';
import { CLOSE, COVERAGE, type PixelKinds, SHADING } from './kinds.js';
import { channelOf, LocalKernel, packBytes } from './local-kernel.js';

export interface ByteScan {
  readonly covered: number;
  readonly max: number;
  readonly maxIndex: number;
  /** Covered pixels by their difference in codes. */
  readonly histogram: Int32Array;
  /** The sums of actual - expected for R, G, B and A. */
  readonly net: readonly number[];
}

/** Both images pass through the kernel in pieces that fit the cache. */
const CHUNK_PIXELS = 16384;
const CHUNK_BYTES = 4 * CHUNK_PIXELS;

// Addresses in the kernel's memory.
const EXPECTED = 0;
const ACTUAL = EXPECTED + CHUNK_BYTES;
const CHANGED_VECTORS = ACTUAL + CHUNK_BYTES;
const KINDS = CHANGED_VECTORS + CHUNK_PIXELS + 16;
const DIFFERENCES = KINDS + CHUNK_PIXELS;
/** One for each lane, so that the increments do not wait for each other. */
const HISTOGRAMS = DIFFERENCES + CHUNK_PIXELS;
const TOTALS = HISTOGRAMS + 4 * 1024;
const TOTAL = { red: 0, green: 1, blue: 2, alpha: 3, empty: 4, coverage: 5, largest: 6 };

const magnitude = (value: Int): Int => max(value, sub(0, value));

function accumulate(total: number, value: Int, combine: (a: Int, b: Int) => Int = add): void {
  storeInts(TOTALS + 16 * total, combine(loadInts(TOTALS + 16 * total), value));
}

const countLanes = (total: number, mask: Mask): void => accumulate(total, maskBits(mask), sub);

function measureVector(offset: Int, codes: Int): void {
  const [x, y] = [loadInts(offset, EXPECTED), loadInts(offset, ACTUAL)];
  const bothShow = and(notEqual(channelOf(x, 3), 0), notEqual(channelOf(y, 3), 0));
  const changes = LANES.map((channel) => {
    const change = sub(channelOf(y, channel), channelOf(x, channel));
    return channel === 3 ? change : selectInt(bothShow, change, 0);
  });
  const difference = max(...changes.map(magnitude));
  const coverageDiffers = greater(magnitude(changes[3]), codes);
  const shading = selectInt(greater(difference, codes), SHADING, selectInt(equal(difference, 0), 0, CLOSE));
  storeInt(shiftRightUnsigned(offset, 2), packBytes(selectInt(coverageDiffers, COVERAGE, shading)), KINDS);
  storeInt(shiftRightUnsigned(offset, 2), packBytes(difference), DIFFERENCES);
  for (const channel of LANES) accumulate(channel, changes[channel]);
  accumulate(TOTAL.largest, difference, max);
  countLanes(TOTAL.coverage, coverageDiffers);
  for (const index of LANES) {
    const bin = lane(shiftLeft(difference, 2), index);
    storeInt(bin, add(loadInt(bin, HISTOGRAMS + 1024 * index), 1), HISTOGRAMS + 1024 * index);
  }
}

function scanChunk(codes: Int): void {
  for (const total of Object.values(TOTAL)) storeInts(TOTALS + 16 * total, 0);
  forRange(0, 2 * CHUNK_PIXELS, 64, (offset) => {
    for (const index of LANES) storeInts(offset, 0, KINDS + 16 * index);
  });
  // Changed pixels are listed without a branch, which scattered differences would mispredict.
  const listed = intVariable(0);
  forRange(0, CHUNK_BYTES, 64, (start) => {
    const empty = LANES.map((index) => {
      const [x, y] = [loadInts(start, EXPECTED + 16 * index), loadInts(start, ACTUAL + 16 * index)];
      storeInt(listed.get(), add(start, 16 * index), CHANGED_VECTORS);
      listed.set(add(listed.get(), selectInt(anyLane(notEqual(x, y)), 4, 0)));
      return maskBits(equal(shiftRightUnsigned(bitOr(x, y), 24), 0));
    });
    accumulate(TOTAL.empty, add(...empty), sub);
  });
  forRange(0, listed.get(), 4, (entry) => measureVector(loadInt(entry, CHANGED_VECTORS), codes));
}

let compiled: LocalKernel | undefined;

/** The one pass over all the bytes. It counts every kind, but maps them only near differences above `mapAbove`. */
export function scanBytes(
  a: Uint8Array | Uint8ClampedArray,
  b: Uint8Array | Uint8ClampedArray,
  codes: number,
  mapAbove: number,
  { map, counts }: PixelKinds,
): ByteScan {
  compiled ??= new LocalKernel('compare bytes', scanChunk);
  const kernel = compiled;
  const { bytes, ints } = kernel;
  const totals = new Float64Array(TOTAL.largest);
  let largest = 0;
  let maxIndex = 0;
  bytes.fill(0, HISTOGRAMS, TOTALS);
  for (let start = 0; start < a.length; start += CHUNK_BYTES) {
    const length = Math.min(CHUNK_BYTES, a.length - start);
    if (length < CHUNK_BYTES) bytes.fill(0, EXPECTED, ACTUAL + CHUNK_BYTES);
    kernel.write(EXPECTED, a, start, length);
    kernel.write(ACTUAL, b, start, length);
    kernel.run(codes);

    let at = TOTALS / 4;
    for (let i = 0; i < 4 * TOTAL.largest; i++) totals[i >> 2] += ints[at++];
    const largestHere = Math.max(ints[at], ints[at + 1], ints[at + 2], ints[at + 3]);
    if (largestHere > mapAbove) map.set(new Uint8Array(bytes.buffer, KINDS, length / 4), start / 4);
    if (largestHere > largest) {
      largest = largestHere;
      maxIndex = start / 4 + bytes.indexOf(largest, DIFFERENCES) - DIFFERENCES;
    }
  }

  const covered = Math.ceil(a.length / CHUNK_BYTES) * CHUNK_PIXELS - totals[TOTAL.empty];
  const histogram = new Int32Array(largest + 1);
  histogram[0] = covered;
  for (let bin = 1; bin <= largest; bin++) {
    for (const index of LANES) histogram[bin] += ints[HISTOGRAMS / 4 + 256 * index + bin];
    histogram[0] -= histogram[bin];
    counts[bin > codes ? SHADING : CLOSE] += histogram[bin];
  }
  counts[COVERAGE] = totals[TOTAL.coverage];
  counts[SHADING] -= counts[COVERAGE];
  return { covered, max: largest, maxIndex, histogram, net: Array.from(totals.subarray(0, 4)) };
}
