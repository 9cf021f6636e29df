import { copyBytes } from '../../engine/copy.js';
import { InputError } from '../../errors.js';
import { bufferOf } from '../bytes.js';
import type { FloatImage } from '../types.js';
import { arrangeBlock, CHANNELS } from './arrange.js';
import { deflateRepeats } from './deflate-repeats.js';
import { SampleType } from './header.js';

const MAGIC = 20000630;
const VERSION = 2;
const LONG_NAMES = 0x400;
const MAX_SHORT_NAME = 31;
const ZIP = 3;
const ZIP_ROWS = 16;

const ints = (...values: number[]): Buffer => bufferOf(Int32Array.from(values));
const floats = (...values: number[]): Buffer => bufferOf(Float32Array.from(values));

/** Float32 RGBA, premultiplied, in ZIP-compressed scan lines. */
export function encodeExr(image: FloatImage, text: Readonly<Record<string, string>>): Uint8Array {
  const { width, height, linear } = image;
  const header = writeHeader(image, text);
  const blockCount = Math.ceil(height / ZIP_ROWS);
  // No block is longer than its samples. Pages that stay untouched cost nothing.
  const file = Buffer.allocUnsafe(header.length + 16 * blockCount + linear.byteLength);
  let at = header.copy(file) + 8 * blockCount;
  for (let block = 0, top = 0; top < height; block++, top += ZIP_ROWS) {
    const rows = Math.min(ZIP_ROWS, height - top);
    const { samples, differences } = arrangeBlock(linear.subarray(4 * width * top, 4 * width * (top + rows)), rows);
    const packed = deflateRepeats(differences);
    const stored = packed.length < samples.length ? packed : samples;
    file.writeBigUInt64LE(BigInt(at), header.length + 8 * block);
    at += ints(top, stored.length).copy(file, at);
    copyBytes(file, at, stored);
    at += stored.length;
  }
  return file.subarray(0, at);
}

function writeHeader({ width, height }: FloatImage, text: Readonly<Record<string, string>>): Buffer {
  const window = ints(0, 0, width - 1, height - 1);
  const channels = CHANNELS.flatMap((name) => [Buffer.from(`${name}\0`), ints(SampleType.float, 0, 1, 1)]);
  const attributes: [name: string, type: string, value: Buffer][] = [
    ['channels', 'chlist', Buffer.concat([...channels, Buffer.of(0)])],
    ['compression', 'compression', Buffer.of(ZIP)],
    ['dataWindow', 'box2i', window],
    ['displayWindow', 'box2i', window],
    ['lineOrder', 'lineOrder', Buffer.of(0)],
    ['pixelAspectRatio', 'float', floats(1)],
    ['screenWindowCenter', 'v2f', floats(0, 0)],
    ['screenWindowWidth', 'float', floats(1)],
  ];
  for (const [key, value] of Object.entries(text)) {
    if (attributes.some(([name]) => name === key)) throw new InputError(`EXR reserves the attribute name "${key}"`);
    attributes.push([key, 'string', Buffer.from(value)]);
  }
  const flags = attributes.some(([name]) => name.length > MAX_SHORT_NAME) ? LONG_NAMES : 0;
  return Buffer.concat([
    ints(MAGIC, VERSION | flags),
    ...attributes.flatMap(([name, type, value]) => [Buffer.from(`${name}\0${type}\0`), ints(value.length), value]),
    Buffer.of(0),
  ]);
}
