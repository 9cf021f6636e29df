import { powerOfTwo } from '../../math/elementary.js';
import { CUT_SHORT } from '../bytes.js';
import type { FloatImage } from '../types.js';
import { EXPONENT_BIAS, MAX_RUN, MIN_CODED_WIDTH, readHdrHeader } from './header.js';

const SCALES = Float64Array.from({ length: 256 }, (_, exponent) =>
  exponent > 0 ? powerOfTwo(exponent - EXPONENT_BIAS) : 0,
);

export function decodeHdr(bytes: Uint8Array): FloatImage {
  const { width, height, bottomUp, rightToLeft, end } = readHdrHeader(bytes);
  const shortestRow = Math.min(4 * width, 4 + 8 * Math.ceil(width / MAX_RUN));
  if (end + shortestRow * height > bytes.length) throw new Error(CUT_SHORT);
  const linear = new Float32Array(width * height * 4);
  const planes = new Uint8Array(width * 4);
  for (let y = 0, at = end; y < height; y++) {
    const coded = width >= MIN_CODED_WIDTH && bytes[at] === 2 && bytes[at + 1] === 2 && bytes[at + 2] < 128;
    at = coded ? readCodedRow(bytes, at, planes) : readFlatRow(bytes, at, planes);
    if (at > bytes.length) throw new Error(CUT_SHORT);
    if (rightToLeft) for (let c = 0; c < 4; c++) planes.subarray(c * width, (c + 1) * width).reverse();
    expandRow(planes, linear, (bottomUp ? height - 1 - y : y) * width * 4);
  }
  return { width, height, linear };
}

function readCodedRow(bytes: Uint8Array, start: number, planes: Uint8Array): number {
  if (((bytes[start + 2] << 8) | bytes[start + 3]) * 4 !== planes.length) throw new Error('a row has the wrong width');
  let at = start + 4;
  for (let i = 0; i < planes.length;) {
    if (at >= bytes.length) throw new Error(CUT_SHORT);
    const code = bytes[at++];
    const end = i + (code > 128 ? code - 128 : code);
    if (code === 0 || end > planes.length) throw new Error(`the run at byte ${at - 1} is damaged`);
    if (code > 128) for (const value = bytes[at++]; i < end; i++) planes[i] = value;
    else while (i < end) planes[i++] = bytes[at++];
  }
  return at;
}

function readFlatRow(bytes: Uint8Array, start: number, planes: Uint8Array): number {
  const width = planes.length / 4;
  for (let i = 0; i < planes.length; i++) planes[(i & 3) * width + (i >> 2)] = bytes[start + i];
  return start + planes.length;
}

function expandRow(planes: Uint8Array, linear: Float32Array, start: number): void {
  const width = planes.length >> 2;
  for (let x = 0, at = start; x < width; x++, at += 4) {
    const scale = SCALES[planes[3 * width + x]];
    linear[at] = planes[x] * scale;
    linear[at + 1] = planes[width + x] * scale;
    linear[at + 2] = planes[2 * width + x] * scale;
    linear[at + 3] = 1;
  }
}
