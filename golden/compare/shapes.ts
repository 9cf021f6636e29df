import { COVERAGE, type PixelKinds, SHADING, SHIFTED } from './kinds.js';
import type { ToleranceLimits } from './tolerance.js';
import type { Picture } from './types.js';

/** Whether each channel of a pixel lies within the range of the other image's pixels around it. */
function liesBetween(
  own: ArrayLike<number>,
  other: ArrayLike<number>,
  index: number,
  { width, height }: PixelKinds,
  reach: number,
  [absolute, relative]: readonly number[],
): boolean {
  const x = index % width;
  const y = (index - x) / width;
  for (let channel = own[index * 4 + 3] === 0 ? 3 : 0; channel < 4; channel++) {
    let low = Infinity;
    let high = -Infinity;
    let anyColour = false;
    for (let row = Math.max(y - reach, 0); row <= Math.min(y + reach, height - 1); row++) {
      for (let column = Math.max(x - reach, 0); column <= Math.min(x + reach, width - 1); column++) {
        const i = (row * width + column) * 4;
        if (channel < 3 && other[i + 3] === 0) continue;
        anyColour = true;
        low = Math.min(low, other[i + channel]);
        high = Math.max(high, other[i + channel]);
      }
    }
    const value = own[index * 4 + channel];
    const slack = absolute + relative * Math.abs(value);
    if (!anyColour || value < low - slack || value > high + slack) return false;
  }
  return true;
}

/** Marks the outliers that a moved edge explains. Both ways must hold, or a thin feature could vanish unnoticed. */
export function markShifted(expected: Picture, actual: Picture, limits: ToleranceLimits, kinds: PixelKinds): void {
  const planes = [
    { a: expected.pixels, b: actual.pixels, slack: [limits.codes, 0] },
    { a: expected.linear, b: actual.linear, slack: [limits.absolute, limits.relative] },
  ];
  for (const index of kinds.find(SHADING, COVERAGE)) {
    const explained = planes.every(
      ({ a, b, slack }) =>
        !a ||
        !b ||
        (liesBetween(a, b, index, kinds, limits.shift, slack) && liesBetween(b, a, index, kinds, limits.shift, slack)),
    );
    if (explained) kinds.set(index, SHIFTED);
  }
}

export interface Shape {
  readonly size: number;
  /** The top left pixel of a square, or the first of a cluster. */
  readonly index: number;
}

/** The largest solid square among some pixels, given in ascending order. Its size is its side. */
export function largestSquare(indices: Int32Array, { width, map }: PixelKinds): Shape {
  const sides = new Uint16Array(map.length);
  let best = { size: 0, index: 0 };
  for (const index of indices) {
    const inner = index % width > 0 && index >= width;
    const size = 1 + (inner ? Math.min(sides[index - 1], sides[index - width], sides[index - width - 1]) : 0);
    sides[index] = size;
    if (size > best.size) best = { size, index: index - (size - 1) * (width + 1) };
  }
  return best;
}

/** The largest group among some pixels that touch at sides or corners. */
export function largestCluster(indices: Int32Array, { width, height, map }: PixelKinds): Shape {
  const unseen = new Uint8Array(map.length);
  for (const index of indices) unseen[index] = 1;
  const queue = new Int32Array(indices.length);
  let best = { size: 0, index: 0 };
  for (const index of indices) {
    if (unseen[index] === 0) continue;
    unseen[index] = 0;
    queue[0] = index;
    let size = 1;
    for (let next = 0; next < size; next++) {
      const x = queue[next] % width;
      const y = (queue[next] - x) / width;
      for (let row = Math.max(y - 1, 0); row <= Math.min(y + 1, height - 1); row++) {
        for (let column = Math.max(x - 1, 0); column <= Math.min(x + 1, width - 1); column++) {
          if (unseen[row * width + column] === 0) continue;
          unseen[row * width + column] = 0;
          queue[size++] = row * width + column;
        }
      }
    }
    if (size > best.size) best = { size, index };
  }
  return best;
}
