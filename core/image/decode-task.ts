import { type ImageSize, type InputFormat, unreadable } from './header.js';
import type { ByteImage, FloatImage } from './types.js';

export interface DecodeJob {
  readonly bytes: Uint8Array;
  readonly name: string;
  readonly size: ImageSize;
  readonly asFloats: boolean;
}

type Image = ByteImage | FloatImage;
type Decoder = (bytes: Uint8Array, pixelCount: number) => Image | Promise<Image>;

const DECODERS: Record<InputFormat, () => Promise<Decoder>> = {
  png: async () => (await import('./png/decode.js')).decodePng,
  jpeg: async () => (await import('./jpeg/codec.js')).decodeJpeg,
  webp: async () => (await import('./webp.js')).decodeWebp,
  ktx2: async () => (await import('./ktx2/decode.js')).decodeKtx2,
  hdr: async () => (await import('./hdr/decode.js')).decodeHdr,
  exr: async () => (await import('./exr/decode.js')).decodeExr,
};

/** Runs on the main thread, or on a worker as the bundle `tasks/decode.js`. */
export default async function decode({ bytes, name, size, asFloats }: DecodeJob): Promise<Image> {
  const decoder = await DECODERS[size.format]();
  let image: Image;
  try {
    image = await decoder(bytes, size.width * size.height);
  } catch (error) {
    throw unreadable(name, size.format, error);
  }
  if (asFloats === size.float) return image;
  const { toByteImage, toFloatImage } = await import('./srgb.js');
  return 'pixels' in image ? toFloatImage(image) : toByteImage(image);
}
