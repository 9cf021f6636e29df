import { InputError } from '../../core/errors.js';
import { toByteImage } from '../../core/image/srgb.js';
import type { ByteImage } from '../../core/image/types.js';
import type { Picture } from './types.js';

export function checkPicture(picture: Picture, role: string): void {
  const { width, height, pixels, linear } = picture ?? {};
  if (!(Number.isInteger(width) && Number.isInteger(height) && width > 0 && height > 0) || !(pixels || linear)) {
    throw new InputError(`The ${role} image needs a width, a height, and RGBA "pixels" or "linear" floats.`);
  }
  if (pixels && !(ArrayBuffer.isView(pixels) && pixels.BYTES_PER_ELEMENT === 1)) {
    throw new InputError(`The ${role} image's "pixels" must be a Uint8Array.`);
  }
  if (linear && !(ArrayBuffer.isView(linear) && linear[Symbol.toStringTag] === 'Float32Array')) {
    throw new InputError(`The ${role} image's "linear" must be a Float32Array.`);
  }
  for (const values of [pixels, linear]) {
    if (values && values.length !== width * height * 4) {
      throw new InputError(
        `The ${role} image has ${values.length} values, but ${width}x${height} RGBA needs ${width * height * 4}.`,
      );
    }
  }
}

/** For work that means nothing on images of different sizes. */
export function checkPair(expected: Picture, actual: Picture): void {
  checkPicture(expected, 'expected');
  checkPicture(actual, 'actual');
  const mismatch = sizeMismatch(expected, actual);
  if (mismatch) throw new InputError(mismatch);
}

export function sizeMismatch(expected: Picture, actual: Picture): string | undefined {
  if (expected.width === actual.width && expected.height === actual.height) return undefined;
  return `The sizes differ: expected ${expected.width}x${expected.height}, got ${actual.width}x${actual.height}.`;
}

/** An image's own bytes, or else its floats clamped and sRGB-encoded. */
export function displayed({ width, height, pixels, linear = new Float32Array() }: Picture): ByteImage {
  if (pixels) return { width, height, pixels: new Uint8Array(pixels.buffer, pixels.byteOffset, pixels.length) };
  return toByteImage({ width, height, linear });
}

/** One word a pixel, red lowest. */
export function wordsOf(pixels: Uint8Array | Uint8ClampedArray): Int32Array {
  const aligned = pixels.byteOffset % 4 === 0 ? pixels : new Uint8Array(pixels);
  return new Int32Array(aligned.buffer, aligned.byteOffset, aligned.length / 4);
}

/** Whether two pixels look alike. Colour under zero alpha means nothing. */
export function samePixel(a: ArrayLike<number>, i: number, b: ArrayLike<number>, j: number): boolean {
  if (a[i + 3] !== b[j + 3]) return false;
  return a[i + 3] === 0 || (a[i] === b[j] && a[i + 1] === b[j + 1] && a[i + 2] === b[j + 2]);
}

/** How an image shows nothing, or undefined if it shows something. */
export function blankness(picture: Picture): string | undefined {
  const values = picture.pixels ?? (picture.linear as Float32Array);
  // Most pictures have something in the middle, so the search starts there.
  const middle = Math.floor(values.length / 8) * 4;
  for (let i = middle; i < values.length; i += 4) if (!samePixel(values, i, values, 0)) return undefined;
  for (let i = 0; i < middle; i += 4) if (!samePixel(values, i, values, 0)) return undefined;
  return values[3] === 0 ? 'every pixel is transparent' : `every pixel is (${values.subarray(0, 4).join(', ')})`;
}

/** The pixels that hold a NaN or an infinity. */
export function findNonFinite({ linear }: Picture): number[] {
  const found: number[] = [];
  if (!linear) return found;
  for (let i = 0; i < linear.length; i += 4) {
    if (!Number.isFinite(linear[i] + linear[i + 1] + linear[i + 2] + linear[i + 3])) found.push(i / 4);
  }
  return found;
}
