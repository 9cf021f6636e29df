/** Baked texels are half floats, which is what a GPU can filter. */
import { LARGEST_HALF } from '../image/half.js';
import { add, bitAnd, clamp, type Float, floatBits, floatFromBits, max, mul, sub } from '../kernel/index.js';
import { log2, powerOfTwo } from '../math/elementary.js';

const SMALLEST_NORMAL_HALF = 1 / 16384;
/** A float32 has 13 more bits of fraction, so a sum with 2^13 times the value's power of two drops them. */
const SURPLUS_PRECISION = 8192;
const EXPONENT_BITS = 0x7f800000;

/** The nearest half float that is finite and not negative. */
export function roundToHalf(value: number): number {
  // Kernels start from a float32, and rounding twice can differ from rounding once.
  return Math.f16round(Math.fround(value > 0 ? Math.min(value, LARGEST_HALF) : 0));
}

/** `roundToHalf` for a kernel. */
export function roundLanesToHalf(value: Float): Float {
  const bounded = clamp(value, 0, LARGEST_HALF);
  const power = floatFromBits(bitAnd(floatBits(max(bounded, SMALLEST_NORMAL_HALF)), EXPONENT_BITS));
  const bias = mul(power, SURPLUS_PRECISION);
  return sub(add(bounded, bias), bias);
}

/** The power of two nearest to 1 that, as a divisor, brings the brightest value between 1 and the largest half float. */
export function scaleFor(peak: number): number {
  if (peak > LARGEST_HALF) return powerOfTwo(Math.ceil(log2(peak / LARGEST_HALF)));
  return peak > 0 && peak < 1 ? powerOfTwo(Math.max(Math.floor(log2(peak)), -100)) : 1;
}
