import {
  abs,
  add,
  and,
  andNot,
  div,
  equal,
  type Float,
  forRange,
  greater,
  type Int,
  LANES,
  loadFloat,
  loadFloats,
  loadInt,
  loadRecords,
  type Mask,
  max,
  mul,
  notEqual,
  or,
  select,
  selectInt,
  shiftLeft,
  shiftRightUnsigned,
  storeFloats,
  storeInt,
  sub,
} from '../../core/kernel/index.js';
import { BACKGROUND_WEIGHT, evenedOut } from './bias.js';
import { CLOSE, COVERAGE, NON_FINITE, type PixelKinds, SAME, SHADING } from './kinds.js';
import { LocalKernel, packBytes, unpackBytes } from './local-kernel.js';
import type { ToleranceLimits } from './tolerance.js';
import type { FloatDifference } from './types.js';

/** Below this, a float's error is measured against this and not against the float. */
const DARK = 0.001;

/** Both images pass through the kernel in pieces that fit the cache, and that are short enough to sum in float32. */
const CHUNK_PIXELS = 4096;
const CHUNK_BYTES = 16 * CHUNK_PIXELS;

// Addresses in the kernel's memory.
const EXPECTED = 0;
const ACTUAL = EXPECTED + CHUNK_BYTES;
const KINDS = ACTUAL + CHUNK_BYTES;
const DIFFERENCES = KINDS + CHUNK_PIXELS;
const CORNER = DIFFERENCES + 4 * CHUNK_PIXELS;
const LIMITS = CORNER + 16;
const TOTALS = LIMITS + 16;

/** Each is a vector. `net` and `weight` start one for each colour, and `kinds` one for each of `COUNTED`. */
const TOTAL = { covered: 0, difference: 1, net: 2, weight: 5, kinds: 8, largest: 12 };
const COLOURS = [0, 1, 2];
const COUNTED = [CLOSE, SHADING, COVERAGE, NON_FINITE];

function accumulate(total: number, value: Float, combine: (a: Float, b: Float) => Float = add): void {
  storeFloats(TOTALS + 16 * total, combine(loadFloats(TOTALS + 16 * total), value));
}

const countLanes = (total: number, mask: Mask): void => accumulate(total, select(mask, 1, 0));

/** `offset` is four times the index of the first of four pixels. */
function measureVector(offset: Int): void {
  const [x, y] = [EXPECTED, ACTUAL].map((image) => loadRecords(shiftLeft(offset, 2), image));
  const [absolute, relative] = [loadFloat(LIMITS), loadFloat(LIMITS + 4)];
  // Only a finite number less itself is zero.
  const isNumber = equal(add(...[...x, ...y].map((value) => sub(value, value))), 0);
  const shows = [x, y].map((pixel) => notEqual(pixel[3], 0));
  const bothShow = and(isNumber, ...shows);

  const changes = LANES.map((channel) => select(channel === 3 ? isNumber : bothShow, sub(y[channel], x[channel]), 0));
  const sizes = LANES.map((channel) => max(abs(x[channel]), abs(y[channel])));
  const differences = changes.map((change) => abs(change));
  const beyond = LANES.map((channel) => greater(differences[channel], add(absolute, mul(relative, sizes[channel]))));
  const difference = max(...differences);
  storeFloats(offset, difference, DIFFERENCES);
  accumulate(TOTAL.largest, difference, max);
  accumulate(TOTAL.difference, add(...differences.slice(0, 3)));
  countLanes(TOTAL.covered, or(...shows));

  const shading = selectInt(or(...beyond), SHADING, selectInt(greater(difference, 0), CLOSE, SAME));
  const ofFloats = selectInt(isNumber, selectInt(beyond[3], COVERAGE, shading), NON_FINITE);
  const kind = max(ofFloats, unpackBytes(loadInt(shiftRightUnsigned(offset, 2), KINDS)));
  storeInt(shiftRightUnsigned(offset, 2), packBytes(kind), KINDS);
  for (const [index, counted] of COUNTED.entries()) countLanes(TOTAL.kinds + index, equal(kind, counted));

  // In the bias each pixel weighs the same, so that a sun does not decide it alone.
  const isCorner = and(...LANES.map((channel) => equal(x[channel], loadFloat(CORNER + 4 * channel))));
  const weight = select(andNot(isCorner, greater(difference, 0)), BACKGROUND_WEIGHT, 1);
  for (const channel of COLOURS) {
    const scale = div(1, max(sizes[channel], DARK));
    accumulate(TOTAL.net + channel, mul(changes[channel], scale));
    accumulate(TOTAL.weight + channel, select(bothShow, mul(weight, abs(x[channel]), scale), 0));
  }
}

let compiled: LocalKernel | undefined;

/** The one pass over all the floats. It raises the kinds that the bytes gave, which must all be mapped. */
export function scanFloats(
  a: Float32Array,
  b: Float32Array,
  { absolute, relative }: ToleranceLimits,
  kinds: PixelKinds,
): FloatDifference & { readonly covered: number } {
  compiled ??= new LocalKernel('compare floats', () => forRange(0, 4 * CHUNK_PIXELS, 16, measureVector));
  const kernel = compiled;
  const { bytes, floats } = kernel;
  const totals = new Float64Array(TOTAL.largest);
  let largest = 0;
  let maxIndex = 0;
  floats.set(a.subarray(0, 4), CORNER / 4);
  floats.set([absolute, relative], LIMITS / 4);
  for (let first = 0; first < kinds.map.length; first += CHUNK_PIXELS) {
    const count = Math.min(CHUNK_PIXELS, kinds.map.length - first);
    if (count < CHUNK_PIXELS) bytes.fill(0, EXPECTED, DIFFERENCES);
    bytes.fill(0, TOTALS, TOTALS + 16 * (TOTAL.largest + 1));
    kernel.write(EXPECTED, a, 16 * first, 16 * count);
    kernel.write(ACTUAL, b, 16 * first, 16 * count);
    kernel.write(KINDS, kinds.map, first, count);
    kernel.run();
    kinds.map.set(new Uint8Array(bytes.buffer, KINDS, count), first);
    let at = TOTALS / 4;
    for (let i = 0; i < 4 * TOTAL.largest; i++) totals[i >> 2] += floats[at++];
    const largestHere = Math.max(floats[at], floats[at + 1], floats[at + 2], floats[at + 3]);
    if (largestHere > largest) {
      largest = largestHere;
      maxIndex = first + floats.indexOf(largest, DIFFERENCES / 4) - DIFFERENCES / 4;
    }
  }

  for (const [index, kind] of COUNTED.entries()) kinds.counts[kind] = totals[TOTAL.kinds + index];
  const covered = totals[TOTAL.covered];
  const weights = evenedOut(COLOURS.map((channel) => totals[TOTAL.weight + channel]));
  return {
    covered,
    max: largest,
    maxAt: kinds.position(maxIndex),
    mean: totals[TOTAL.difference] / Math.max(3 * covered, 1),
    bias: weights.map((weight, channel) => totals[TOTAL.net + channel] / weight),
  };
}
