import { InputError } from '../../core/errors.js';
import { byteResponse } from './bias.js';
import { MASKED, NON_FINITE, PixelKinds } from './kinds.js';
import { applyMask } from './mask.js';
import { findNonFinite, wordsOf } from './picture.js';
import { scanBytes } from './scan-bytes.js';
import { scanFloats } from './scan-floats.js';
import { markShifted } from './shapes.js';
import type { ResolvedTolerance } from './tolerance.js';
import type { ByteDifference, FloatDifference, Picture } from './types.js';

/** The differences between two images of one size, before any verdict. */
export interface Measurement {
  /** The two images with their masked pixels transparent. */
  readonly expected: Picture;
  readonly actual: Picture;
  readonly kinds: PixelKinds;
  readonly covered: number;
  readonly bytes?: ByteDifference;
  /** For R, G and B: the net change in codes that a bias of 1 would cause. */
  readonly response: readonly number[];
  readonly linear?: FloatDifference;
}

/** Filling the map of kinds is a third of the work, so it is left out where only the counts will be read. */
function leastMapped({ outliers, shift, codes, mask }: ResolvedTolerance, mapAll: boolean): number {
  if (mapAll || mask) return 0;
  return outliers > 0 || shift > 0 ? codes : Infinity;
}

export function measure(first: Picture, second: Picture, limits: ResolvedTolerance, mapAll = false): Measurement {
  if (!(first.pixels && second.pixels) && !(first.linear && second.linear)) {
    throw new InputError('One image has only 8-bit pixels and the other only floats, so they cannot be compared.');
  }
  const kinds = new PixelKinds(first.width, first.height);
  const { expected, actual, hidden } = applyMask(first, second, limits.mask);
  let covered = 0;
  let response = [1, 1, 1];
  let bytes: ByteDifference | undefined;
  let linear: FloatDifference | undefined;

  if (expected.pixels && actual.pixels) {
    const mapAbove = leastMapped(limits, mapAll || Boolean(first.linear ?? second.linear));
    const scan = scanBytes(expected.pixels, actual.pixels, limits.codes, mapAbove, kinds);
    const { histogram, max, maxIndex, net } = scan;
    covered = scan.covered;
    if (max > 0) response = byteResponse(wordsOf(expected.pixels), wordsOf(actual.pixels), expected.width);
    bytes = {
      max,
      maxAt: kinds.position(maxIndex),
      withinOneCode: covered === 0 ? 1 : (histogram[0] + (histogram[1] ?? 0)) / covered,
      meanBias: net.map((sum) => sum / Math.max(covered, 1)),
      bias: response.map((codes, channel) => net[channel] / codes),
      histogram: Array.from(histogram),
    };
  }

  if (expected.linear && actual.linear) {
    const { covered: byFloats, ...difference } = scanFloats(expected.linear, actual.linear, limits, kinds);
    covered = Math.max(covered, byFloats);
    linear = difference;
  } else {
    for (const index of [first, second].flatMap(findNonFinite)) kinds.set(index, NON_FINITE);
  }
  for (const index of hidden) if (kinds.map[index] !== NON_FINITE) kinds.set(index, MASKED);
  if (limits.shift > 0) markShifted(expected, actual, limits, kinds);
  return { expected, actual, kinds, covered, bytes, response, linear };
}
