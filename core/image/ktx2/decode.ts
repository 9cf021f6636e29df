import { ByteReader, dataViewOf, unpackExactly } from '../bytes.js';
import { fromHalf } from '../half.js';
import type { ByteImage, FloatImage } from '../types.js';
import { type Ktx2Header, readKtx2Header } from './header.js';

const Supercompression = { none: 0, zstd: 2, zlib: 3 } as const;
const KEY_VALUE_INDEX = 56;
const LEVEL_INDEX = 80;

/** The finest level. Mips are always made anew, so that every texture gets the same filter. */
export async function decodeKtx2(bytes: Uint8Array): Promise<ByteImage | FloatImage> {
  const header = readKtx2Header(bytes);
  if (header.faces !== 1) throw new Error('it is a cube map, and a 2D image is needed');
  return (await decodeLevel(bytes, header, 0))[0];
}

/** One image for each face. */
export async function decodeLevel(
  bytes: Uint8Array,
  header: Ktx2Header,
  level: number,
): Promise<(ByteImage | FloatImage)[]> {
  const { format, faces } = header;
  const [width, height] = [header.width >> level || 1, header.height >> level || 1];
  const index = new ByteReader(bytes, LEVEL_INDEX + 24 * level);
  const stored = new ByteReader(bytes, index.uint64()).take(index.uint64());
  if (format.kind === 'basis') return [await (await import('./basis.js')).transcodeBasis(bytes, width, height)];
  const faceBytes =
    format.kind === 'plain'
      ? width * height * format.channels * format.sampleBytes
      : Math.ceil(width / 4) * Math.ceil(height / 4) * format.blockBytes;
  const data = unpack(stored, header.supercompression, faceBytes * faces);
  if (data.length !== faceBytes * faces) throw new Error(`level ${level} is damaged or has the wrong size`);
  const parts = Array.from({ length: faces }, (_, face) => data.subarray(face * faceBytes, (face + 1) * faceBytes));
  if (format.kind === 'plain') return parts.map((part) => expandTexels(part, width, height, format));
  const { decodeBlocks } = await import('./blocks.js');
  return parts.map((part) => decodeBlocks(part, width, height, format));
}

function unpack(stored: Uint8Array, scheme: number, length: number): Uint8Array {
  if (scheme === Supercompression.none) return stored;
  if (scheme === Supercompression.zlib) return unpackExactly(stored, length);
  if (scheme !== Supercompression.zstd) throw new Error(`supercompression scheme ${scheme} is not supported`);
  return unpackExactly(stored, length, { codec: 'zstd' });
}

/** Missing channels are what a GPU samples: 0 for green and blue, and 1 for alpha. */
function expandTexels(
  data: Uint8Array,
  width: number,
  height: number,
  { channels, sampleBytes }: { channels: number; sampleBytes: number },
): ByteImage | FloatImage {
  if (channels === 4 && sampleBytes === 1) return { width, height, pixels: new Uint8Array(data) };
  const source = dataViewOf(data);
  const texels = sampleBytes === 1 ? new Uint8Array(width * height * 4) : new Float32Array(width * height * 4);
  for (let i = 0, at = 0; i < texels.length; i += 4) {
    texels[i + 3] = sampleBytes === 1 ? 255 : 1;
    for (let c = i; c < i + channels; c++, at += sampleBytes) {
      if (sampleBytes === 1) texels[c] = data[at];
      else texels[c] = sampleBytes === 2 ? fromHalf(source.getUint16(at, true)) : source.getFloat32(at, true);
    }
  }
  return texels instanceof Uint8Array ? { width, height, pixels: texels } : { width, height, linear: texels };
}

export function readKtx2Text(bytes: Uint8Array): Record<string, string> {
  const index = new ByteReader(bytes, KEY_VALUE_INDEX);
  const reader = new ByteReader(new ByteReader(bytes, index.uint32()).take(index.uint32()));
  const entries: [string, string][] = [];
  while (reader.remaining > 0) {
    const entry = new ByteReader(reader.take(reader.uint32()));
    entries.push([entry.name(), entry.take(entry.remaining).toString().replace(/\0$/, '')]);
    reader.position = (reader.position + 3) & ~3;
  }
  return Object.fromEntries(entries);
}
