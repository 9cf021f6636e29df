import { constants, inflateSync, zstdDecompressSync } from 'node:zlib';

export const CUT_SHORT = 'the file is cut short';

/** A Buffer over the same memory, for its typed reads. */
export function bufferOf(view: ArrayBufferView): Buffer {
  return Buffer.from(view.buffer, view.byteOffset, view.byteLength);
}

export function dataViewOf(view: ArrayBufferView): DataView {
  return new DataView(view.buffer, view.byteOffset, view.byteLength);
}

/** Little-endian fields in sequence. Reading past the end throws. */
export class ByteReader {
  private readonly bytes: Buffer;

  constructor(
    bytes: Uint8Array,
    public position = 0,
  ) {
    this.bytes = bufferOf(bytes);
  }

  get remaining(): number {
    return this.bytes.length - this.position;
  }

  take(length: number): Buffer {
    if (length < 0 || length > this.remaining) throw new Error(CUT_SHORT);
    this.position += length;
    return this.bytes.subarray(this.position - length, this.position);
  }

  uint8(): number {
    return this.take(1)[0];
  }

  uint16(): number {
    return this.take(2).readUInt16LE();
  }

  uint32(): number {
    return this.take(4).readUInt32LE();
  }

  int32(): number {
    return this.take(4).readInt32LE();
  }

  uint64(): number {
    return Number(this.take(8).readBigUInt64LE());
  }

  /** UTF-8 up to a zero byte. */
  name(): string {
    const length = this.bytes.indexOf(0, this.position) - this.position;
    const text = this.take(length).toString();
    this.position++;
    return text;
  }
}

/** Neither can shrink anything by more than its ratio. A Zstandard block holds at most 128 KiB in at least 4 bytes. */
const CODECS = {
  zlib: { unpack: inflateSync, maxRatio: 1032 },
  zstd: { unpack: zstdDecompressSync, maxRatio: 32768 },
};

/**
 * Unpacks a stream that must hold `length` bytes, at the start of one allocation of `capacity` bytes. Up to
 * `surplus` more are dropped.
 */
export function unpackExactly(
  packed: Uint8Array,
  length: number,
  { codec = 'zlib' as keyof typeof CODECS, capacity = length, surplus = 0 } = {},
): Buffer {
  const { unpack, maxRatio } = CODECS[codec];
  if (length > packed.length * maxRatio) throw new Error('there is too little data for the stated size');
  // zlib starts a second allocation as soon as the first is full.
  const chunkSize = Math.max(capacity, length + 1, constants.Z_MIN_CHUNK);
  let unpacked: Buffer;
  try {
    unpacked = unpack(packed, { chunkSize, maxOutputLength: length + surplus + 1 });
  } catch (error) {
    const tooLong = (error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE';
    throw new Error(`the compressed data is damaged (${tooLong ? 'too long' : (error as Error).message})`);
  }
  if (unpacked.length < length || unpacked.length > length + surplus) {
    throw new Error('the compressed data does not match the stated size');
  }
  return unpacked.subarray(0, length);
}
