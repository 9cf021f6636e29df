import { discard } from '../../discard.js';
import { unpackExactly } from '../bytes.js';
import type { ByteImage } from '../types.js';
import { readChunks } from './chunks.js';
import { unfilter } from './filters.js';

const PALETTE = 3;

const COLOR_TYPES: Record<number, { channels: number; depths: number[] } | undefined> = {
  0: { channels: 1, depths: [1, 2, 4, 8, 16] },
  2: { channels: 3, depths: [8, 16] },
  [PALETTE]: { channels: 1, depths: [1, 2, 4, 8] },
  4: { channels: 2, depths: [8, 16] },
  6: { channels: 4, depths: [8, 16] },
};

/** First column, first row, column step and row step of each pass. */
const ADAM7 = [
  [0, 0, 8, 8],
  [4, 0, 8, 8],
  [0, 4, 4, 8],
  [2, 0, 4, 4],
  [0, 2, 2, 4],
  [1, 0, 2, 2],
  [0, 1, 1, 2],
];

interface Png {
  readonly width: number;
  readonly height: number;
  readonly depth: number;
  readonly channels: number;
  readonly interlaced: boolean;
  readonly palette?: Buffer;
  readonly transparency?: Buffer;
  readonly packed: Buffer;
}

/** Gamma and colour-profile chunks are ignored, as glTF says. 16-bit samples are rounded to 8 bits. */
export function decodePng(bytes: Uint8Array): ByteImage {
  const png = parse(bytes);
  const common = png.depth === 8 && !png.interlaced && !png.palette && !png.transparency;
  const pixels = common ? decodeInPlace(png) : decodeAnyFormat(png);
  // A single chunk is a part of the file, and is left alone.
  discard(png.packed);
  return { width: png.width, height: png.height, pixels };
}

function parse(bytes: Uint8Array): Png {
  const chunks = readChunks(bytes, ['IHDR', 'PLTE', 'tRNS', 'IDAT']);
  const all = (type: string): Buffer[] => chunks.filter((chunk) => chunk.type === type).map(({ data }) => data);
  const header = chunks[0].data;
  const [depth, colorType, compression, filtering, interlace] = header.subarray(8);
  const layout = COLOR_TYPES[colorType];
  if (!layout?.depths.includes(depth)) throw new Error(`colour type ${colorType} at ${depth} bits is not valid`);
  if (compression !== 0 || filtering !== 0 || !(interlace <= 1)) throw new Error('its header is damaged');
  const palette = colorType === PALETTE ? all('PLTE')[0] : undefined;
  if (colorType === PALETTE && !palette) throw new Error('its palette is missing');
  const parts = all('IDAT');
  return {
    width: header.readUInt32BE(0),
    height: header.readUInt32BE(4),
    depth,
    channels: layout.channels,
    interlaced: interlace === 1,
    palette,
    transparency: all('tRNS')[0],
    packed: parts.length === 1 ? parts[0] : Buffer.concat(parts),
  };
}

/** Some encoders write rows past the last, which browsers ignore. A bound on them keeps a small file from taking long. */
function inflateRows(packed: Buffer, length: number, capacity = length): Buffer {
  return unpackExactly(packed, length, { capacity, surplus: Math.max(length, 65536) });
}

/** Nearly every texture. One allocation serves twice: the filtered rows move to its end, and pixels fill it from the start. */
function decodeInPlace({ width, height, channels, packed }: Png): Uint8Array {
  const stride = 1 + width * channels;
  const capacity = Math.max(width * height * 4, stride * height + 1);
  const filtered = inflateRows(packed, stride * height, capacity);
  // A small result is a slice of a pool that other Buffers share.
  const ours = filtered.byteOffset === 0 && filtered.buffer.byteLength === capacity;
  const memory = ours ? new Uint8Array(filtered.buffer) : new Uint8Array(capacity);
  const start = channels < 4 ? capacity - filtered.length : 0;
  if (start > 0 || !ours) memory.set(filtered, start);
  const bytes = memory.subarray(start, start + filtered.length);
  unfilter({ bytes, rowBytes: width * channels, step: channels }, memory, 'rgba');
  return memory.subarray(0, width * height * 4);
}

function decodeAnyFormat(png: Png): Uint8Array {
  const { width, height, depth, channels } = png;
  const passes = (png.interlaced ? ADAM7 : [[0, 0, 1, 1]])
    .map(([left, top, stepX, stepY]) => {
      const columns = Math.ceil((width - left) / stepX);
      const rows = Math.ceil((height - top) / stepY);
      return { left, top, stepX, stepY, columns, rows, rowBytes: Math.ceil((columns * channels * depth) / 8) };
    })
    .filter(({ columns, rows }) => columns > 0 && rows > 0);
  const filtered = inflateRows(
    png.packed,
    passes.reduce((sum, { rows, rowBytes }) => sum + rows * (1 + rowBytes), 0),
  );
  const pixels = new Int32Array(width * height);
  const colorAt = colorReader(png);
  let at = 0;
  for (const { left, top, stepX, stepY, columns, rows, rowBytes } of passes) {
    const bytes = filtered.subarray(at, at + rows * (1 + rowBytes));
    at += bytes.length;
    unfilter({ bytes, rowBytes, step: Math.ceil((channels * depth) / 8) }, bytes, 'stored');
    for (let y = 0; y < rows; y++) {
      const samples = unpackSamples(bytes.subarray(y * rowBytes, (y + 1) * rowBytes), depth);
      const first = (top + y * stepY) * width + left;
      for (let x = 0; x < columns; x++) pixels[first + x * stepX] = colorAt(samples, x * channels);
    }
  }
  return new Uint8Array(pixels.buffer);
}

type Samples = Uint8Array | Uint16Array;

function unpackSamples(row: Uint8Array, depth: number): Samples {
  if (depth === 8) return row;
  const samples = new Uint16Array((row.length * 8) / depth);
  const mask = (1 << depth) - 1;
  for (let i = 0, bit = 0; i < samples.length; i++, bit += depth) {
    samples[i] = depth === 16 ? (row[2 * i] << 8) | row[2 * i + 1] : (row[bit >> 3] >> (8 - depth - (bit & 7))) & mask;
  }
  return samples;
}

function rgba(red: number, green: number, blue: number, alpha: number): number {
  return red | (green << 8) | (blue << 16) | (alpha << 24);
}

/** A function from the samples of one pixel to its RGBA word. */
function colorReader({ depth, channels, palette, transparency }: Png): (samples: Samples, at: number) => number {
  if (palette) {
    const colors = Int32Array.from({ length: palette.length / 3 }, (_, i) =>
      rgba(palette[3 * i], palette[3 * i + 1], palette[3 * i + 2], transparency?.[i] ?? 255),
    );
    return (samples, at) => {
      if (samples[at] >= colors.length) throw new Error('a pixel is outside its palette');
      return colors[samples[at]];
    };
  }
  const largest = (1 << depth) - 1;
  const byte = Uint8Array.from({ length: largest + 1 }, (_, sample) => Math.round((sample * 255) / largest));
  const [green, blue] = channels >= 3 ? [1, 2] : [0, 0];
  if (channels % 2 === 0) {
    return (s, at) => rgba(byte[s[at]], byte[s[at + green]], byte[s[at + blue]], byte[s[at + channels - 1]]);
  }
  const key = transparency?.length === 2 * channels ? unpackSamples(transparency, 16) : undefined;
  return (s, at) => {
    const clear = key && s[at] === key[0] && s[at + green] === key[green] && s[at + blue] === key[blue];
    return rgba(byte[s[at]], byte[s[at + green]], byte[s[at + blue]], clear ? 0 : 255);
  };
}
