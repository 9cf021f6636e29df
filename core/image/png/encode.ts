import { buffer } from 'node:stream/consumers';
import { constants, createDeflate } from 'node:zlib';
import {
  add,
  defineKernel,
  forRange,
  type Integer,
  int,
  type Kernel,
  loadInts,
  mul,
  storeByte,
  storeInts,
  sub,
} from '../../kernel/index.js';
import { subtractBytes } from '../packed-bytes.js';
import type { ByteImage } from '../types.js';
import { BENCH_START, putOnBench, runOnBench, takeFromBench } from '../workbench.js';
import { SIGNATURE, writeChunk } from './chunks.js';
import { writeTextChunk } from './text.js';

const BAND_BYTES = 1 << 19;
const ZLIB_HEADER = Buffer.of(0x78, 0x01);
/** The empty block with which a flush reaches a byte boundary. */
const FLUSH_MARK = Buffer.of(0x00, 0x00, 0xff, 0xff);
const EMPTY_LAST_BLOCK = Buffer.of(0x03, 0x00);
const ADLER_MODULUS = 65521;

interface Band {
  /** Deflate blocks that end on a byte boundary, none of them marked as the last. */
  readonly blocks: Buffer;
  readonly adler: number;
  readonly length: number;
}

/** 8-bit RGBA. Bands of rows are deflated side by side and joined into one zlib stream. */
export async function encodePng(image: ByteImage, text: Readonly<Record<string, string>>): Promise<Uint8Array> {
  const header = Buffer.of(0, 0, 0, 0, 0, 0, 0, 0, 8, 6, 0, 0, 0);
  header.writeUInt32BE(image.width, 0);
  header.writeUInt32BE(image.height, 4);
  const bandHeight = Math.ceil(BAND_BYTES / (image.width * 4));
  const bands = await mapBands(image.height, bandHeight, (top, rows) => deflateBand(filterRows(image, top, rows)));
  return Buffer.concat([
    SIGNATURE,
    writeChunk('IHDR', header),
    ...Object.entries(text).map(([key, value]) => writeTextChunk(key, value)),
    writeChunk('IDAT', ZLIB_HEADER, ...bands.map(({ blocks }) => blocks), EMPTY_LAST_BLOCK, joinChecksums(bands)),
    writeChunk('IEND'),
  ]);
}

/** Node runs zlib calls on four threads of its own. */
const ZLIB_THREADS = 4;

/** Compresses the bands of an image side by side. Only the bands in flight are held uncompressed. */
async function mapBands(
  height: number,
  bandHeight: number,
  compress: (top: number, rows: number) => Promise<Band>,
): Promise<Band[]> {
  const results: Band[] = [];
  let next = 0;
  const work = async (): Promise<void> => {
    while (next * bandHeight < height) {
      const top = next++ * bandHeight;
      results[top / bandHeight] = await compress(top, Math.min(bandHeight, height - top));
    }
  };
  await Promise.all(Array.from({ length: ZLIB_THREADS }, work));
  return results;
}

const FILTER_UP = 2;

/** The row above the first lies before `source`. */
const filterRow: Kernel<{ source: Integer; target: Integer; rowBytes: Integer }> = defineKernel(
  'filter',
  ({ source, target, rowBytes }, y) => {
    const row = add(source, mul(y, rowBytes));
    const filtered = add(target, mul(y, rowBytes), y);
    storeByte(filtered, FILTER_UP);
    forRange(0, rowBytes, 16, (x) => {
      const from = add(row, x);
      storeInts(add(filtered, x), subtractBytes(loadInts(from), loadInts(sub(from, rowBytes))), 1);
    });
  },
);

function filterRows({ width, pixels }: ByteImage, top: number, rows: number): Uint8Array {
  const rowBytes = width * 4;
  const source = BENCH_START + rowBytes;
  const target = source + rows * rowBytes;
  putOnBench(BENCH_START, top > 0 ? pixels.subarray((top - 1) * rowBytes, top * rowBytes) : new Uint8Array(rowBytes));
  putOnBench(source, pixels.subarray(top * rowBytes, (top + rows) * rowBytes));
  runOnBench(filterRow, { source: int(source), target: int(target), rowBytes: int(rowBytes) }, rows);
  return takeFromBench(target, rows * (1 + rowBytes));
}

async function deflateBand(filtered: Uint8Array): Promise<Band> {
  // On filtered renders, looking only for runs is both faster and smaller than zlib's quickest search.
  const deflate = createDeflate({ strategy: constants.Z_RLE, chunkSize: BAND_BYTES / 4 });
  deflate.write(filtered);
  deflate.flush(constants.Z_SYNC_FLUSH, () => deflate.end());
  const stream = await buffer(deflate);
  const end = stream.subarray(0, -4).lastIndexOf(FLUSH_MARK) + FLUSH_MARK.length;
  const adler = stream.readUInt32BE(stream.length - 4);
  return { blocks: stream.subarray(ZLIB_HEADER.length, end), adler, length: filtered.length };
}

/** The Adler-32 of the bands in sequence, from the Adler-32 of each. */
function joinChecksums(bands: readonly Band[]): Buffer {
  let [sum, sumOfSums] = [1, 0];
  for (const { adler, length } of bands) {
    const bytesBefore = sum + ADLER_MODULUS - 1;
    sumOfSums = (sumOfSums + (adler >>> 16) + length * bytesBefore) % ADLER_MODULUS;
    sum = (bytesBefore + (adler & 0xffff)) % ADLER_MODULUS;
  }
  return Buffer.of(sumOfSums >> 8, sumOfSums, sum >> 8, sum);
}
