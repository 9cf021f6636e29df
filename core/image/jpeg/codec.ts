import type { MozJPEGModule as Decoder } from '@jsquash/jpeg/codec/dec/mozjpeg_dec.js';
import type { MozJPEGModule as Encoder } from '@jsquash/jpeg/codec/enc/mozjpeg_enc.js';
import { bufferOf } from '../bytes.js';
import { EmscriptenCodec } from '../emscripten.js';
import type { ByteImage } from '../types.js';
import { checkJpegScans } from './markers.js';

const decoder = new EmscriptenCodec<Decoder>(() => import.meta.resolve('@jsquash/jpeg/codec/dec/mozjpeg_dec.js'));
const encoder = new EmscriptenCodec<Encoder>(() => import.meta.resolve('@jsquash/jpeg/codec/enc/mozjpeg_enc.js'));

/** libjpeg's warnings about sloppy headers. After any other, it has made up part of the picture. */
const HARMLESS = /JFIF revision|Adobe color transform|Invalid SOS parameters|extraneous bytes before marker 0x(?!d\d)/;

/** EXIF orientation and colour profiles are ignored, as glTF says. */
export function decodeJpeg(bytes: Uint8Array, pixelCount: number): Promise<ByteImage> {
  const zeroPadded = bytes[checkJpegScans(bufferOf(bytes)) - 1] === 0;
  const harmless = (warning: string): boolean => HARMLESS.test(warning) || (zeroPadded && warning.endsWith('0xd9'));
  return decoder.run(pixelCount, (codec, warnings) => {
    const image = codec.decode(bytes as BufferSource, false);
    if (!image || !warnings.every(harmless)) throw new Error('its data is damaged');
    return { width: image.width, height: image.height, pixels: new Uint8Array(image.data.buffer) };
  });
}

export async function encodeJpeg({ width, height, pixels }: ByteImage, quality: number): Promise<Uint8Array> {
  const { defaultOptions } = await import('@jsquash/jpeg/meta.js');
  const options = { ...defaultOptions, quality, progressive: false, baseline: true };
  return encoder.run(width * height, (codec) => codec.encode(overWhite(pixels), width, height, options));
}

/** Blends the encoded values, as a browser does. */
function overWhite(pixels: Uint8Array): Uint8Array<ArrayBuffer> {
  const blended = new Uint8Array(pixels);
  for (let i = 0; i < pixels.length; i += 4) {
    const alpha = pixels[i + 3];
    if (alpha < 255) for (let c = i; c < i + 3; c++) blended[c] = 255.5 - ((255 - pixels[c]) * alpha) / 255;
  }
  return blended;
}
