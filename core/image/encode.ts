import { extname } from 'node:path';
import { InputError } from '../errors.js';
import { MAX_IMAGE_SIDE } from './limits.js';
import type { ByteImage, FloatImage } from './types.js';

export const OUTPUT_FORMATS = ['png', 'jpeg', 'webp', 'exr', 'hdr'] as const;
export type ImageFormat = (typeof OUTPUT_FORMATS)[number];

export interface EncodeOptions {
  /** Metadata that `imageText` reads back. PNG and EXR store it. */
  readonly text?: Readonly<Record<string, string>>;
  /** 1 to 100, for JPEG and WebP. The default is 90, and WebP is lossless at 100. */
  readonly quality?: number;
}

/** The output format that a file name asks for. */
export function formatOf(path: string): ImageFormat {
  const extension = extname(path).slice(1).toLowerCase();
  const format = OUTPUT_FORMATS.find((known) => known === (extension === 'jpg' ? 'jpeg' : extension));
  if (!format) throw new InputError(`${path}: the name must end in .png, .jpg, .webp, .exr or .hdr`);
  return format;
}

/** Whether the format stores `linear` rather than `pixels`. */
export function isFloatFormat(format: ImageFormat): boolean {
  return format === 'exr' || format === 'hdr';
}

/** PNG's rule for keywords, less Latin-1. It suits EXR too. */
const TEXT_KEY = /^(?=.{1,79}$)[!-~]+( [!-~]+)*$/;

/** PNG, JPEG and WebP store `pixels`. EXR and HDR store `linear`. */
export async function encodeImage(
  image: ByteImage | FloatImage,
  format: ImageFormat,
  { text = {}, quality = 90 }: EncodeOptions = {},
): Promise<Uint8Array> {
  if (!OUTPUT_FORMATS.includes(format)) {
    throw new InputError(`format: expected one of ${OUTPUT_FORMATS.join(', ')}, got ${format}`);
  }
  if (!(Number.isInteger(quality) && quality >= 1 && quality <= 100)) {
    throw new InputError(`quality: expected a whole number from 1 to 100, got ${quality}`);
  }
  const badKey = Object.keys(text).find((key) => !TEXT_KEY.test(key));
  if (badKey !== undefined) {
    throw new InputError(`text: the key ${JSON.stringify(badKey)} is not 1 to 79 printable ASCII characters`);
  }
  checkSamples(image, format);
  const [bytes, floats] = [image as ByteImage, image as FloatImage];
  switch (format) {
    case 'png':
      return (await import('./png/encode.js')).encodePng(bytes, text);
    case 'jpeg':
      return (await import('./jpeg/codec.js')).encodeJpeg(bytes, quality);
    case 'webp':
      return (await import('./webp.js')).encodeWebp(bytes, quality);
    case 'exr':
      return (await import('./exr/encode.js')).encodeExr(floats, text);
    case 'hdr':
      return (await import('./hdr/encode.js')).encodeHdr(floats);
  }
}

function checkSamples(image: Partial<ByteImage & FloatImage>, format: ImageFormat): void {
  const { width = 0, height = 0 } = image;
  const samples = isFloatFormat(format) ? image.linear : image.pixels;
  if (!samples) {
    const needed = isFloatFormat(format) ? 'floats: render with `linear: true`' : '8-bit `pixels`';
    throw new InputError(`${format.toUpperCase()} needs ${needed}`);
  }
  if (![width, height].every((side) => Number.isInteger(side) && side > 0) || samples.length !== width * height * 4) {
    throw new InputError(`an image of ${width}x${height} cannot have ${samples.length} RGBA values`);
  }
  if (Math.max(width, height) > MAX_IMAGE_SIDE) {
    throw new InputError(`an image of ${width}x${height} is past the limit of ${MAX_IMAGE_SIDE} a side`);
  }
}
