import {
  add,
  clamp,
  defineKernel,
  floatBits,
  floatFromBits,
  floor,
  forRange,
  type Integer,
  int,
  type Kernel,
  lane,
  less,
  loadRecords,
  max,
  mul,
  pickBytes,
  roundToInt,
  selectInt,
  shiftLeft,
  shiftRight,
  storeInt,
  sub,
} from '../../kernel/index.js';
import { powerOfTwo } from '../../math/elementary.js';
import { dataViewOf } from '../bytes.js';
import { LOW_BYTES } from '../packed-bytes.js';
import type { FloatImage } from '../types.js';
import { BENCH_START, benchBytes, putOnBench, runOnBench } from '../workbench.js';
import { EXPONENT_BIAS, MAX_RUN, MIN_CODED_WIDTH } from './header.js';

const LARGEST = 255 * powerOfTwo(255 - EXPONENT_BIAS);
/** The factor that brings a smaller value to 8 bits would not fit a float32. */
const SMALLEST = powerOfTwo(-120);
const FLOAT_BIAS = 127;
const MAX_LITERALS = 128;

/** One row of floats to four planes of bytes: red, green and blue mantissas, and exponents. */
const toPlanes: Kernel<{ source: Integer; target: Integer; planeBytes: Integer }> = defineKernel(
  'rgbe',
  ({ source, target, planeBytes }) => {
    forRange(0, planeBytes, 4, (x) => {
      const [red, green, blue, alpha] = loadRecords(add(source, shiftLeft(x, 4)));
      const color = clamp(mul([red, green, blue] as const, alpha), 0, LARGEST);
      const peak = max(...color);
      // The peak's own exponent once it is rounded to 8 bits, of which 7 follow the point.
      const power = sub(shiftRight(add(floatBits(peak), 1 << 15), 23), FLOAT_BIAS + 7);
      const scale = floatFromBits(shiftLeft(sub(FLOAT_BIAS, power), 23));
      const mantissas = color.map((value) => roundToInt(floor(add(mul(value, scale), 0.5))));
      for (const [plane, value] of [...mantissas, add(power, EXPONENT_BIAS)].entries()) {
        const bytes = pickBytes(selectInt(less(peak, SMALLEST), 0, value), LOW_BYTES);
        storeInt(add(target, mul(planeBytes, plane), x), lane(bytes, 0));
      }
    });
  },
);

/** Run-length codes `width` bytes, four at a time: a run is one or more words of a single byte. Returns the new end. */
function writeRuns(words: Int32Array, width: number, coded: DataView, start: number): number {
  let at = start;
  const isRun = (word: number): boolean => word === ((word << 8) | (word >>> 24));
  for (let i = 0; i < words.length;) {
    const first = i;
    const word = words[i];
    if (isRun(word)) {
      while (i < words.length && words[i] === word && 4 * (i + 1 - first) <= MAX_RUN) i++;
      coded.setUint8(at, 128 + Math.min(4 * i, width) - 4 * first);
      coded.setUint8(at + 1, word);
      at += 2;
    } else {
      for (; i < words.length && !isRun(words[i]) && 4 * (i - first) < MAX_LITERALS; i++) {
        coded.setInt32(at + 1 + 4 * (i - first), words[i], true);
      }
      const count = Math.min(4 * i, width) - 4 * first;
      coded.setUint8(at, count);
      at += 1 + count;
    }
  }
  return at;
}

/** The format has no alpha and no sign: the picture is put over black, and negatives and NaN become 0. */
export function encodeHdr({ width, height, linear }: FloatImage): Uint8Array {
  const header = `#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y ${height} +X ${width}\n`;
  const planeBytes = 4 * Math.ceil(width / 4);
  const target = BENCH_START + 16 * planeBytes;
  const row = { source: int(BENCH_START), target: int(target), planeBytes: int(planeBytes) };
  const planes = [0, 1, 2, 3].map((plane) => benchBytes(target + plane * planeBytes, planeBytes));
  const planeWords = planes.map(({ buffer, byteOffset }) => new Int32Array(buffer, byteOffset, planeBytes / 4));
  // At worst, each word of a plane takes five bytes.
  const file = Buffer.allocUnsafe(header.length + height * (4 + 5 * planeBytes));
  const coded = dataViewOf(file);
  let at = file.write(header);
  for (let y = 0; y < height; y++) {
    // What lies past the row ends up in its last words, and must not make the file differ from run to run.
    benchBytes(BENCH_START + 16 * width, 16 * (planeBytes - width)).fill(0);
    putOnBench(BENCH_START, linear.subarray(4 * width * y, 4 * width * (y + 1)));
    runOnBench(toPlanes, row);
    if (width < MIN_CODED_WIDTH) {
      for (let x = 0; x < width; x++) for (const plane of planes) file[at++] = plane[x];
      continue;
    }
    at = file.writeUInt32BE(0x02020000 | width, at);
    for (const words of planeWords) at = writeRuns(words, width, coded, at);
  }
  return Buffer.from(file.subarray(0, at));
}
