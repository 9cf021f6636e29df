import { InputError } from '../../core/errors.js';
import { samePixel } from './picture.js';
import type { PixelMask } from './tolerance.js';
import type { Picture } from './types.js';

function maskBytes(mask: PixelMask, width: number, height: number): Uint8Array {
  if (ArrayBuffer.isView(mask) && mask.length === width * height) return mask;
  if (!Array.isArray(mask)) {
    throw new InputError(`A mask is a list of rectangles, or ${width * height} bytes for ${width}x${height} pixels.`);
  }
  const bytes = new Uint8Array(width * height);
  for (const box of mask) {
    if (![box?.x, box?.y, box?.width, box?.height].every((value) => Number.isInteger(value) && value >= 0)) {
      throw new InputError(`The mask ${JSON.stringify(box)} needs whole, non-negative x, y, width and height.`);
    }
    for (let y = box.y; y < Math.min(box.y + box.height, height); y++) {
      bytes.fill(1, y * width + box.x, y * width + Math.min(box.x + box.width, width));
    }
  }
  return bytes;
}

export interface MaskedPair {
  readonly expected: Picture;
  readonly actual: Picture;
  /** The masked pixels that differed. */
  readonly hidden: readonly number[];
}

/** Copies of both images with the masked pixels made transparent. */
export function applyMask(expected: Picture, actual: Picture, mask?: PixelMask): MaskedPair {
  const hidden: number[] = [];
  if (!mask) return { expected, actual, hidden };
  const { width, height } = expected;
  const masked = maskBytes(mask, width, height);
  if (!masked.includes(0)) throw new InputError('The mask covers the whole image, so nothing would be compared.');
  const [a, b] = [expected, actual].map(({ pixels, linear }) => ({
    width,
    height,
    pixels: pixels && new Uint8Array(pixels),
    linear: linear?.slice(),
  }));
  for (const plane of ['pixels', 'linear'] as const) {
    const [first, second] = [a[plane], b[plane]];
    if (!first || !second) continue;
    for (let index = 0, i = 0; index < masked.length; index++, i += 4) {
      if (masked[index] === 0) continue;
      if (!samePixel(first, i, second, i)) hidden.push(index);
      // A product keeps a NaN or an infinity from hiding.
      first[i + 3] *= 0;
      second[i + 3] *= 0;
    }
  }
  return { expected: a, actual: b, hidden };
}
