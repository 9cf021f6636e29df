import { bitAnd, bitOr, bitXor, type Int, sub } from '../kernel/index.js';

export const HIGH_BITS = 0x80808080 | 0;

/** For `pickBytes`: the low byte of each lane, as one word. */
export const LOW_BYTES: readonly number[] = [0, 4, 8, 12, ...Array(12).fill(-1)];

/** Subtracts byte from byte, modulo 256. With the high bits set aside, no borrow crosses to the next byte. */
export function subtractBytes(a: Int, b: Int): Int {
  const low = sub(bitOr(a, HIGH_BITS), bitAnd(b, ~HIGH_BITS));
  return bitXor(low, bitAnd(bitXor(a, b), HIGH_BITS), HIGH_BITS);
}
