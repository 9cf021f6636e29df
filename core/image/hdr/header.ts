import { bufferOf } from '../bytes.js';

/** In Radiance RGBE, three mantissas share an exponent e, and each stands for mantissa * 2^(e - this). */
export const EXPONENT_BIAS = 136;
export const MAX_RUN = 127;
/** Narrower rows are never run-length coded. */
export const MIN_CODED_WIDTH = 8;

export interface HdrHeader {
  readonly width: number;
  readonly height: number;
  readonly bottomUp: boolean;
  readonly rightToLeft: boolean;
  /** Where the first row starts. */
  readonly end: number;
}

const MAX_HEADER_BYTES = 65536;

export function readHdrHeader(bytes: Uint8Array): HdrHeader {
  const text = bufferOf(bytes).toString('latin1', 0, MAX_HEADER_BYTES);
  const size = /\n\r?\n([-+])([XY]) +(\d+) +([-+])[XY] +(\d+) *\r?\n/.exec(text);
  if (!size) throw new Error('its header has no size line');
  const format = /^FORMAT=\s*([!-~]+)/m.exec(text.slice(0, size.index))?.[1];
  if (format && format !== '32-bit_rle_rgbe') throw new Error(`the format ${format} is not supported`);
  const [line, rowSign, rowAxis, height, columnSign, width] = size;
  if (rowAxis !== 'Y') throw new Error('pictures stored column by column are not supported');
  return {
    width: Number(width),
    height: Number(height),
    bottomUp: rowSign === '+',
    rightToLeft: columnSign === '-',
    end: size.index + line.length,
  };
}
