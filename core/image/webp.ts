import type { WebPModule as Decoder } from '@jsquash/webp/codec/dec/webp_dec.js';
import type { WebPModule as Encoder } from '@jsquash/webp/codec/enc/webp_enc.js';
import { InputError } from '../errors.js';
import { EmscriptenCodec } from './emscripten.js';
import type { ByteImage } from './types.js';

const decoder = new EmscriptenCodec<Decoder>(() => import.meta.resolve('@jsquash/webp/codec/dec/webp_dec.js'));
const encoder = new EmscriptenCodec<Encoder>(() => import.meta.resolve('@jsquash/webp/codec/enc/webp_enc_simd.js'));

const MAX_SIDE = 16383;

export function decodeWebp(bytes: Uint8Array, pixelCount: number): Promise<ByteImage> {
  return decoder.run(pixelCount, (codec) => {
    const image = codec.decode(bytes as BufferSource);
    if (!image) throw new Error('its data is damaged');
    return { width: image.width, height: image.height, pixels: new Uint8Array(image.data.buffer) };
  });
}

/** Quality 100 is lossless. Alpha always is. */
export async function encodeWebp({ width, height, pixels }: ByteImage, quality: number): Promise<Uint8Array> {
  if (Math.max(width, height) > MAX_SIDE) throw new InputError(`WebP cannot be larger than ${MAX_SIDE} pixels a side`);
  const { defaultOptions } = await import('@jsquash/webp/meta.js');
  // In lossless mode, libwebp takes `quality` as effort.
  const settings = quality === 100 ? { lossless: 1, exact: 1, quality: 25, method: 1 } : { quality, method: 2 };
  return encoder.run(width * height, (codec) => {
    const bytes = codec.encode(pixels as BufferSource, width, height, { ...defaultOptions, ...settings });
    if (!bytes) throw new Error('the encoder ran out of memory');
    return bytes;
  });
}
