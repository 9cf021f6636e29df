/** Compares one of an engine's pictures with what it should be. */
import { compare } from '../compare/compare.js';
import { sizeMismatch } from '../compare/picture.js';
import {
  TOLERANCES,
  type Tolerance,
  type ToleranceLimits,
  type ToleranceName,
  withDefaultPreset,
} from '../compare/tolerance.js';
import type { Comparison, Picture } from '../compare/types.js';
import { coverageImage, type StageImage } from './images.js';

/** Snapping to 1/16 pixel flips about 2% of the pixels along an outline, and half a pixel's shift about half of them. */
const OUTLINE_SHARE = 0.1;

/** Depth may be off by a half float's rounding, and by this share of the depths in view. */
const [DEPTH_ROUNDING, DEPTH_RANGE_SHARE] = [1 / 1024, 0.002];

/** A sampler may decode sRGB half a code off. That is the preset's 0.85% at mid grey, but 3% of a dark colour's float. */
const DARK_MAP_BIAS = 0.03;

type Values = Float32Array | Uint8Array | Uint8ClampedArray;

/** A file's picture has floats or bytes, and a rendered one is asked for whichever the file has. */
function valuesOf(picture: Picture, like = picture): { values: Values; one: number } {
  return { values: (like.linear ? picture.linear : picture.pixels) as Values, one: like.linear ? 1 : 255 };
}

function withValues({ width, height }: Picture, values: Values): Picture {
  return values instanceof Float32Array ? { width, height, linear: values } : { width, height, pixels: values };
}

/** Puts an engine's picture in the reference's form: coverage as black or white, and a single value as a grey. */
export function normalised(picture: Picture, { name, scalar }: StageImage): Picture {
  const { values, one } = valuesOf(picture);
  if (name === 'coverage') {
    const covered = coverageImage(picture, (at) => values[at] > one / 2 && values[at + 3] > one / 2);
    return withValues(picture, valuesOf(covered, picture).values);
  }
  return scalar
    ? withValues(
        picture,
        values.map((value, at) => ((at & 3) === 3 ? value : values[at & ~3])),
      )
    : picture;
}

/** A picture without alpha has some clear colour, so it is taken to be right wherever that may show. */
function overReference(actual: Picture, expected: Picture): Picture {
  const { values, one } = valuesOf(actual);
  if (values.some((value, at) => (at & 3) === 3 && value !== one)) return actual;
  const reference = valuesOf(expected).values;
  return withValues(
    actual,
    values.map((value, at) => (reference[at | 3] === one ? value : reference[at])),
  );
}

function outlineShare(picture: Picture): number {
  const { values } = valuesOf(picture);
  const row = 4 * picture.width;
  let count = 0;
  for (let at = 0; at < values.length; at += 4) {
    const differs = (step: number): boolean => (values[at + step] ?? values[at]) !== values[at];
    if (differs(row) || ((at + 4) % row > 0 && differs(4))) count++;
  }
  return (4 * count) / values.length;
}

function depthRange(picture: Picture): number {
  const { values } = valuesOf(picture);
  let [least, most] = [Infinity, -Infinity];
  for (let at = 0; at < values.length; at += 4) {
    if (values[at + 3] > 0) [least, most] = [Math.min(least, values[at]), Math.max(most, values[at])];
  }
  return Number.isFinite(most - least) ? most - least : 0;
}

/** The presets are made for colours. These pictures need other limits. */
function limitsFor({ name, scalar }: StageImage, expected: Picture, preset: ToleranceName): Partial<ToleranceLimits> {
  if (preset === 'exact') return {};
  if (name === 'coverage')
    return { shift: 0, outliers: OUTLINE_SHARE * outlineShare(expected), patch: 2, cluster: Infinity, bias: Infinity };
  if (name === 'depth')
    return { relative: DEPTH_ROUNDING, absolute: DEPTH_RANGE_SHARE * depthRange(expected), bias: Infinity };
  if (name === 'normal') return { relative: 0, absolute: (2 * TOLERANCES[preset].codes) / 255, bias: Infinity };
  return preset === 'hardware' && expected.linear && !scalar ? { bias: DARK_MAP_BIAS } : {};
}

export interface Pair {
  readonly expected: Picture;
  readonly actual: Picture;
}

/** Both get the same kind of values. */
export function pairOf(reference: Picture, theirs: Picture): Pair {
  const expected = withValues(reference, valuesOf(reference, theirs).values);
  return { expected, actual: sizeMismatch(expected, theirs) ? theirs : overReference(theirs, expected) };
}

export interface Judgement extends Pair {
  readonly tolerance: Tolerance;
  readonly comparison: Comparison;
}

/** The default preset is `hardware`. Limits that the caller states hold for every picture. */
export function judge(image: StageImage, { expected, actual }: Pair, given: Tolerance = {}): Judgement {
  const stated = withDefaultPreset(given, 'hardware');
  const tolerance = { ...limitsFor(image, expected, stated.preset), ...stated };
  return { expected, actual, tolerance, comparison: compare(expected, actual, tolerance) };
}

/** The mean relative difference, from 0 to 1. Unlike a plain mean, a few highlights do not decide it. */
export function distance({ expected, actual }: Pair): number {
  const [{ values: a, one }, { values: b }] = [valuesOf(expected), valuesOf(actual)];
  let sum = 0;
  for (let at = 0; at < a.length; at++) {
    const [x, y] = [a[at | 3] > 0 ? a[at] : 0, b[at | 3] > 0 ? b[at] : 0];
    const share = Math.abs(x - y) / (Math.abs(x) + Math.abs(y) + 0.05 * one);
    sum += Number.isNaN(share) ? 1 : share;
  }
  return sum / a.length;
}
