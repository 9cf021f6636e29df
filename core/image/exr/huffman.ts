/** The Huffman coding of 16-bit values that PIZ and DWA share. */

import { ByteReader } from '../bytes.js';

const MAX_CODE_LENGTH = 58;
/** In the table of code lengths, greater values stand for runs of unused symbols. */
const LONG_GAP = 63;
const LOOKUP_BITS = 12;
const DAMAGED = 'its Huffman data is damaged';

/** Most significant bit first. Past the end it reads zeros. */
class BitReader {
  position = 0;

  constructor(private readonly bytes: Uint8Array) {}

  /** Up to 16 bits. */
  peek(count: number): number {
    const at = this.position >>> 3;
    const window = (this.bytes[at] << 24) | (this.bytes[at + 1] << 16) | (this.bytes[at + 2] << 8);
    return (window << (this.position & 7)) >>> (32 - count);
  }

  read(count: number): number {
    const value = this.peek(count);
    this.position += count;
    return value;
  }
}

/** A canonical code in which longer codes have lower values. */
class Code {
  private readonly firstCode: number[] = [];
  /** Symbol * 64 + length, by the next bits of the stream. Zero where the code is longer. */
  private readonly lookup = new Int32Array(1 << LOOKUP_BITS);

  constructor(private readonly symbolsByLength: readonly number[][]) {
    for (let length = MAX_CODE_LENGTH, first = 0; length > 0; length--) {
      const symbols = symbolsByLength[length];
      this.firstCode[length] = first;
      const spare = LOOKUP_BITS - length;
      for (let i = 0; spare >= 0 && i < symbols.length; i++) {
        this.lookup.fill(symbols[i] * 64 + length, (first + i) << spare, (first + i + 1) << spare);
      }
      first = (first + symbols.length) >> 1;
    }
  }

  read(bits: BitReader): number {
    const entry = this.lookup[bits.peek(LOOKUP_BITS)];
    if (entry !== 0) {
      bits.position += entry & 63;
      return entry >> 6;
    }
    for (let length = LOOKUP_BITS + 1, code = bits.read(LOOKUP_BITS); length <= MAX_CODE_LENGTH; length++) {
      code = code * 2 + bits.read(1);
      const rank = code - this.firstCode[length];
      if (rank >= 0 && rank < this.symbolsByLength[length].length) return this.symbolsByLength[length][rank];
    }
    throw new Error(DAMAGED);
  }
}

function readCode(bits: BitReader, firstSymbol: number, lastSymbol: number): Code {
  const symbolsByLength = Array.from({ length: MAX_CODE_LENGTH + 1 }, (): number[] => []);
  for (let symbol = firstSymbol; symbol <= lastSymbol;) {
    const length = bits.read(6);
    if (length === LONG_GAP) symbol += bits.read(8) + 6;
    else if (length > MAX_CODE_LENGTH) symbol += length - MAX_CODE_LENGTH + 1;
    else symbolsByLength[length].push(symbol++);
  }
  return new Code(symbolsByLength);
}

export function decodeHuffman(packed: Uint8Array, count: number): Uint16Array {
  const reader = new ByteReader(packed);
  // The last symbol is no value: it repeats the one before.
  const [firstSymbol, repeat, , bitCount] = Array.from({ length: 5 }, () => reader.uint32());
  if (repeat > 0x10000) throw new Error(DAMAGED);
  const bits = new BitReader(reader.take(reader.remaining));
  const code = readCode(bits, firstSymbol, repeat);
  bits.position = (bits.position + 7) & ~7;
  const end = bits.position + bitCount;
  if (end > packed.length * 8) throw new Error(DAMAGED);
  const values = new Uint16Array(count);
  let filled = 0;
  while (bits.position < end && filled < count) {
    const symbol = code.read(bits);
    if (symbol !== repeat) values[filled++] = symbol;
    else for (let run = bits.read(8); run > 0; run--, filled++) values[filled] = values[filled - 1];
  }
  if (filled !== count || bits.position !== end) throw new Error(DAMAGED);
  return values;
}
