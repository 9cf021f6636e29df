import { InputError } from '../../core/errors.js';
import { isRecord } from '../../core/frame/option-kinds.js';
import type { Rectangle } from './types.js';

/** Shares are of the covered pixels, from 0 to 1. */
export interface ToleranceLimits {
  /** Colour: how many 8-bit codes a channel may differ by. */
  readonly codes: number;
  /** Colour: floats may differ by `absolute` plus `relative` times the larger of the two. */
  readonly relative: number;
  readonly absolute: number;
  /** Placement: how many pixels an edge may move by. */
  readonly shift: number;
  /** Placement: the share of pixels that `shift` may excuse. */
  readonly shifted: number;
  /** The share of pixels that may be beyond both the colour and the placement tolerance. */
  readonly outliers: number;
  /** The side of the largest solid square that outliers may form. */
  readonly patch: number;
  /** The most outliers that may touch each other. */
  readonly cluster: number;
  /** The share by which a colour channel may be brighter or darker on average. */
  readonly bias: number;
}

/** What a tolerance that names no preset starts from: only the limits that it states hold. */
const EXACT: ToleranceLimits = {
  codes: 0,
  relative: 0,
  absolute: 0,
  shift: 0,
  shifted: 1,
  outliers: 0,
  patch: Infinity,
  cluster: Infinity,
  bias: Infinity,
};

const STRICT: ToleranceLimits = {
  ...EXACT,
  codes: 1,
  relative: 0.02,
  absolute: 0.001,
  outliers: 0.001,
  patch: 2,
  cluster: 48,
  bias: 0.0025,
};

export const TOLERANCES = {
  /** The CPU back end gives the same bits everywhere, so any difference is a change. */
  exact: EXACT,
  /**
   * A GPU that filters textures in the shader. It may fuse and reorder arithmetic, which moves a value across one
   * rounding step, and may decide a tie in depth, coverage or alpha the other way, which changes lone pixels.
   * Half-float targets may round towards zero, 0.05% each time, so the bias limit lies between that and 1%.
   */
  strict: STRICT,
  /** FXAA's thresholds turn a difference of one code into another decision, in a few of the pixels on edges. */
  fxaa: { ...STRICT, outliers: 0.01 },
  /**
   * A GPU's own samplers. Mip choice, filter weights and anisotropy are the driver's, and a filtered value may
   * have only 8 bits, which in a normal map moves sharp reflections by a pixel. Decoding sRGB may be half a code off
   * everywhere, which at mid grey is the bias limit.
   */
  hardware: {
    codes: 4,
    relative: 0.08,
    absolute: 0.003,
    shift: 1,
    shifted: 0.1,
    outliers: 0.02,
    patch: 8,
    cluster: Infinity,
    bias: 0.0085,
  },
} as const satisfies Record<string, ToleranceLimits>;

export type ToleranceName = keyof typeof TOLERANCES;
export const TOLERANCE_NAMES = Object.keys(TOLERANCES) as ToleranceName[];

/** Pixels to leave out: rectangles, or one byte a pixel that is not zero. */
export type PixelMask = readonly Rectangle[] | Uint8Array;

type ChangedPreset = Partial<ToleranceLimits> & { readonly preset?: ToleranceName; readonly mask?: PixelMask };

/** A preset, or changes to one (`exact` unless named). A number stands for `{ codes }`. */
export type Tolerance = ToleranceName | ChangedPreset | number;

export interface ResolvedTolerance extends ToleranceLimits {
  readonly name: string;
  readonly mask?: PixelMask;
}

/** Any form of a tolerance as an object. */
export function limitsOf(given: Tolerance): ChangedPreset {
  return typeof given === 'number' ? { codes: given } : isRecord(given) ? given : { preset: given };
}

/** Limits that name no preset become changes to `usual`. */
export function withDefaultPreset(given: Tolerance, usual: ToleranceName): ChangedPreset & { preset: ToleranceName } {
  const { preset = usual, ...changes } = limitsOf(given);
  if (!TOLERANCE_NAMES.includes(preset)) {
    throw new InputError(`Unknown tolerance ${JSON.stringify(preset)}. Use ${TOLERANCE_NAMES.join(', ')} or limits.`);
  }
  return { ...changes, preset };
}

const MAXIMA: Partial<ToleranceLimits> = { codes: 255, shift: 8, shifted: 1, outliers: 1 };

export function resolveTolerance(tolerance: Tolerance = 'exact'): ResolvedTolerance {
  const { preset, mask, ...rest } = withDefaultPreset(tolerance, 'exact');
  const changes = Object.entries(rest).filter(([, value]) => value !== undefined);
  for (const [key, value] of changes) checkLimit(key, value);
  const name = changes.length > 0 ? 'custom' : preset;
  return { ...TOLERANCES[preset], ...Object.fromEntries(changes), name, mask };
}

function checkLimit(key: string, value: unknown): void {
  if (!Object.hasOwn(EXACT, key)) {
    throw new InputError(`Unknown tolerance limit "${key}". The limits are ${Object.keys(EXACT).join(', ')}.`);
  }
  const most = MAXIMA[key as keyof ToleranceLimits] ?? Infinity;
  const whole = key === 'codes' || key === 'shift';
  if (typeof value !== 'number' || !(value >= 0 && value <= most) || (whole && !Number.isInteger(value))) {
    const range = most === Infinity ? 'of 0 or more' : `from 0 to ${most}`;
    throw new InputError(`Tolerance limit "${key}" must be a ${whole ? 'whole ' : ''}number ${range}, not ${value}.`);
  }
}
