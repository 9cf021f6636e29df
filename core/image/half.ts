export const LARGEST_HALF = 65504;

const QUIET_NAN = 0x7e00;

const half = new Float16Array(1);
const halfBits = new Uint16Array(half.buffer);

/** The value of an IEEE 754 binary16 bit pattern. */
export function fromHalf(bits: number): number {
  halfBits[0] = bits;
  return half[0];
}

/** The bits of the half nearest to a float32, ties to even. Beyond 65520 it is infinity. */
export function toHalf(value: number): number {
  half[0] = Math.fround(value);
  // Engines differ in the bits that they give a NaN.
  return Number.isNaN(value) ? QUIET_NAN : halfBits[0];
}
