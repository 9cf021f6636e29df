import type { Vector2 } from '../math/types.js';
import { levelSizes } from './levels.js';

/** From the first pixel up to, and not including, the last. */
export interface Region {
  readonly left: number;
  readonly top: number;
  readonly right: number;
  readonly bottom: number;
}

/** The lookups that a pyramid must serve: the least and greatest UV, and the most blurred level. */
export interface PyramidWindow {
  readonly first: Vector2;
  readonly last: Vector2;
  readonly deepestLevel: number;
}

/** The pixels of the first level on which those lookups depend, in whole texels of the last level that they need. */
export function supportOf(
  { first, last, deepestLevel }: PyramidWindow,
  { width, height }: { readonly width: number; readonly height: number },
): Region & { readonly lastLevel: number } {
  const lastLevel = Math.min(deepestLevel, levelSizes(width, height).length - 1);
  const texel = 1 << lastLevel;
  // The filter reaches one texel further, and a level whose size was rounded down moves by up to another.
  const start = (uv: number, size: number): number => Math.max(Math.floor((uv * size) / texel) - 2, 0) * texel;
  const end = (uv: number, size: number): number => Math.min((Math.ceil((uv * size) / texel) + 2) * texel, size);
  return {
    left: start(first[0], width),
    top: start(first[1], height),
    right: end(last[0], width),
    bottom: end(last[1], height),
    lastLevel,
  };
}
