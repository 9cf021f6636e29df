import { crc32 } from 'node:zlib';
import { bufferOf, CUT_SHORT } from '../bytes.js';

export const SIGNATURE = Buffer.from('\x89PNG\r\n\x1a\n', 'latin1');

export interface Chunk {
  readonly type: string;
  readonly data: Buffer;
}

/** The chunks of the wanted types, with their checksums verified. Bytes after IEND are ignored. */
export function readChunks(file: Uint8Array, wanted: readonly string[]): Chunk[] {
  const bytes = bufferOf(file);
  const chunks: Chunk[] = [];
  for (let start = SIGNATURE.length; ;) {
    const end = start + 8 + bytes.readUInt32BE(start);
    if (end + 4 > bytes.length) throw new Error(CUT_SHORT);
    const type = bytes.toString('latin1', start + 4, start + 8);
    if (type === 'IEND') return chunks;
    if (wanted.includes(type)) {
      if (crc32(bytes.subarray(start + 4, end)) !== bytes.readUInt32BE(end)) {
        throw new Error(`the ${type} chunk at byte ${start} fails its checksum`);
      }
      chunks.push({ type, data: bytes.subarray(start + 8, end) });
    } else if (!/^(IHDR|PLTE|IDAT|[a-z][a-zA-Z]{3})$/.test(type)) {
      throw new Error(`the chunk at byte ${start} is of an unknown required type`);
    }
    start = end + 4;
  }
}

export function writeChunk(type: string, ...parts: Uint8Array[]): Buffer {
  const chunk = Buffer.concat([Buffer.from(`size${type}`), ...parts, Buffer.alloc(4)]);
  chunk.writeUInt32BE(chunk.length - 12);
  chunk.writeUInt32BE(crc32(chunk.subarray(4, -4)), chunk.length - 4);
  return chunk;
}
