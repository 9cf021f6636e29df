/**
 * A zlib stream (RFC 1950 and 1951) that shortens only stretches of one repeated word, such as an even alpha or an
 * empty background. The low bits of rendered floats are noise, on which zlib itself spends much time and gains little.
 */
import { deflateSync } from 'node:zlib';

const BlockType = { stored: 0, fixedCodes: 1 } as const;
const MAX_STORED_BYTES = 65535;
/** The format allows 258, which is not whole words. */
const MAX_MATCH_BYTES = 256;
/** The code for a match that starts four bytes back. */
const PREVIOUS_WORD = 3;
/** Only every so many words are looked at, until one repeats. */
const PROBE_WORDS = 8;
/** A shorter stretch would hardly pay for the two block headers that it needs. */
const MIN_STRETCH_WORDS = 4;

class DeflateWriter {
  length = 0;
  private pending = 0;
  private pendingCount = 0;

  constructor(readonly bytes: Buffer) {}

  bits(value: number, count: number): void {
    this.pending |= value << this.pendingCount;
    for (this.pendingCount += count; this.pendingCount >= 8; this.pendingCount -= 8) {
      this.bytes[this.length++] = this.pending;
      this.pending >>>= 8;
    }
  }

  /** Huffman codes alone start from their highest bit. */
  private code(value: number, count: number): void {
    let reversed = 0;
    for (let bit = 0; bit < count; bit++) reversed = (reversed << 1) | ((value >> bit) & 1);
    this.bits(reversed, count);
  }

  /** Of the symbols from 256, which ends a block, to 284. */
  private symbol(symbol: number): void {
    if (symbol < 280) this.code(symbol - 256, 7);
    else this.code(symbol - 280 + 0b11000000, 8);
  }

  store(data: Uint8Array, isLast: boolean): void {
    const [now, later] = [data.subarray(0, MAX_STORED_BYTES), data.subarray(MAX_STORED_BYTES)];
    this.bits((BlockType.stored << 1) | Number(isLast && later.length === 0), 3);
    this.bits(0, -this.pendingCount & 7);
    this.bits(now.length, 16);
    this.bits(now.length ^ 0xffff, 16);
    this.bytes.set(now, this.length);
    this.length += now.length;
    if (later.length > 0) this.store(later, isLast);
  }

  repeatWord(count: number): void {
    this.bits(BlockType.fixedCodes << 1, 3);
    for (let left = 4 * count; left > 0; left -= MAX_MATCH_BYTES) {
      const beyondShortest = Math.min(left, MAX_MATCH_BYTES) - 3;
      const extraBits = Math.max(29 - Math.clz32(beyondShortest), 0);
      this.symbol(257 + 4 * extraBits + (beyondShortest >> extraBits));
      this.bits(beyondShortest & ((1 << extraBits) - 1), extraBits);
      this.code(PREVIOUS_WORD, 5);
    }
    this.symbol(256);
  }
}

/** `data` starts on a word boundary. */
export function deflateRepeats(data: Uint8Array): Buffer {
  // With nothing compressed, zlib gives the header, the checksum and room for the longest result.
  const stream = deflateSync(data, { level: 0, chunkSize: data.length + (data.length >> 8) + 64 });
  const checksum = stream.readUInt32BE(stream.length - 4);
  const writer = new DeflateWriter(stream.subarray(2));
  const words = new Int32Array(data.buffer, data.byteOffset, data.length >> 2);
  let written = 0;
  for (let at = 1; at < words.length; at += PROBE_WORDS) {
    const word = words[at];
    if (word !== words[at - 1]) continue;
    let start = at;
    while (start > written + 1 && words[start - 2] === word) start--;
    while (at < words.length && words[at] === word) at++;
    if (at - start < MIN_STRETCH_WORDS) continue;
    writer.store(data.subarray(4 * written, 4 * start), false);
    writer.repeatWord(at - start);
    written = at;
  }
  writer.store(data.subarray(4 * written), true);
  return stream.subarray(0, stream.writeUInt32BE(checksum, 2 + writer.length));
}
