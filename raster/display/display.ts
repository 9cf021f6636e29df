import type { Display } from '../../core/frame/types.js';
import { linearToSrgb } from '../../core/image/srgb.js';
import { add, lessEqual, mul, pow, select, sqrt, type Unary, unary, type Vec3 } from '../../core/kernel/index.js';
import { toneMap } from './tone-maps.js';

export { toneMap };

/** A minimax fit to sRGB's power segment in x^(1/4). It is within 7e-6, which is 0.002 of an 8-bit code. */
const SRGB_IN_FOURTH_ROOT = [-0.0613402163, 0.16202626, 1.25540446, -0.577482843, 0.289533122, -0.0681473495];

const encodeSrgb: Unary = unary(linearToSrgb, (x) => {
  // The even powers are 1, sqrt(x) and x, so only the last step waits for the second root.
  const [c0, c1, c2, c3, c4, c5] = SRGB_IN_FOURTH_ROOT;
  const root = sqrt(x);
  const even = add(c0, mul(x, c4), mul(root, c2));
  const odd = add(c1, mul(x, c5), mul(root, c3));
  return select(lessEqual(x, 0.0031308), mul(x, 12.92), add(even, mul(sqrt(root), odd)));
});

/** From linear display light in 0..1 to the signal in 0..1. */
export function encode(color: Vec3, encoding: Display['encoding']): Vec3 {
  return encoding === 'srgb' ? encodeSrgb(color) : pow(color, 1 / 2.2);
}
