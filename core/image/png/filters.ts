/** Undoes PNG's row filters. */
import { copyBytes } from '../../engine/copy.js';
import {
  add,
  bitAnd,
  bitOr,
  defineKernel,
  equal,
  type Fixed,
  fixed,
  forRange,
  type Int,
  type Integer,
  int,
  intVariable,
  type Kernel,
  lane,
  less,
  loadByte,
  loadInts,
  max,
  min,
  mul,
  pickBytes,
  selectInt,
  shiftRight,
  splat,
  storeInt,
  sub,
  when,
} from '../../kernel/index.js';
import { LOW_BYTES } from '../packed-bytes.js';
import { BENCH_START, benchBytes, putOnBench, runOnBench } from '../workbench.js';

/** The neighbour nearest to left + up - corner, in a form that leaves little to do once `left` is known. */
function paeth(left: Int, up: Int, corner: Int): Int {
  const threshold = sub(sub(add(corner, corner, corner), up), left);
  const [low, high] = [min(left, up), max(left, up)];
  return selectInt(less(low, threshold), selectInt(less(threshold, high), corner, low), high);
}

type Predictor = (left: Int, up: Int, corner: Int) => Int;

/** By the number that starts a row: none, sub, up, average and Paeth. */
const PREDICTORS: readonly Predictor[] = [
  () => 0,
  (left) => left,
  (_, up) => up,
  (left, up) => shiftRight(add(left, up), 1),
  paeth,
];

interface Band {
  readonly source: Integer;
  readonly sourceStep: Integer;
  readonly sourceRowBytes: Integer;
  /** The row above the first lies before it. */
  readonly target: Integer;
  readonly targetStep: Integer;
  readonly targetRowBytes: Integer;
  /** The bytes of a filtered pixel that make each four of an unfiltered one. -1 stands for an opaque alpha. */
  readonly words: Fixed<number[][]>;
}

/** For `pickBytes`: the given bytes, one to a lane. */
const spread = (bytes: readonly number[]): number[] => bytes.flatMap((byte) => [byte, -1, -1, -1]);
const FIRST_WORD = [0, 1, 2, 3];

const unfilterRow: Kernel<Band> = defineKernel('unfilter', (band, y) => {
  const filtered = add(band.source, mul(y, band.sourceRowBytes));
  const row = add(band.target, mul(y, band.targetRowBytes));
  const above = sub(row, band.targetRowBytes);
  const undo = (predict: Predictor, word: number): void => {
    const bytes = band.words[word];
    const [left, corner, from] = [intVariable(splat(0)), intVariable(splat(0)), intVariable(filtered)];
    forRange(4 * word, band.targetRowBytes, band.targetStep, (x) => {
      const up = pickBytes(loadInts(add(above, x)), spread(FIRST_WORD));
      const difference = pickBytes(loadInts(from.get(), 1), spread(bytes));
      const value = bitAnd(add(difference, predict(left.get(), up, corner.get())), 255);
      storeInt(add(row, x), bitOr(lane(pickBytes(value, LOW_BYTES), 0), bytes[3] < 0 ? 255 << 24 : 0));
      left.set(value);
      corner.set(up);
      from.set(add(from.get(), band.sourceStep));
    });
  };
  const filter = loadByte(filtered);
  for (const [number, predict] of PREDICTORS.entries()) {
    when(equal(filter, number), () => {
      // A store may run into the next pixel, so the start of each pixel is written last.
      for (let word = band.words.length - 1; word >= 0; word--) undo(predict, word);
    });
  }
});

/** By the number of 8-bit channels. */
const TO_RGBA: Record<number, number[]> = { 1: [0, 0, 0, -1], 2: [0, 0, 0, 1], 3: [0, 1, 2, -1], 4: FIRST_WORD };

/** Small enough to stay in the cache. */
const BAND_BYTES = 1 << 17;

export interface FilteredRows {
  /** Each row is the number of its filter and then `rowBytes` bytes. */
  readonly bytes: Uint8Array;
  readonly rowBytes: number;
  /** The bytes of a pixel, rounded up. */
  readonly step: number;
}

/**
 * Writes the rows to `target` as they are stored, or with their 8-bit channels widened to RGBA. The two may share
 * memory, as long as writing never overtakes reading.
 */
export function unfilter({ bytes, rowBytes, step }: FilteredRows, target: Uint8Array, as: 'stored' | 'rgba'): void {
  const sourceRowBytes = 1 + rowBytes;
  for (let at = 0; at < bytes.length; at += sourceRowBytes) {
    if (bytes[at] >= PREDICTORS.length) throw new Error(`a row has the unknown filter ${bytes[at]}`);
  }
  const targetStep = as === 'rgba' ? 4 : step;
  const targetRowBytes = (rowBytes / step) * targetStep;
  const bandHeight = Math.ceil(BAND_BYTES / targetRowBytes);
  const firstRow = BENCH_START + targetRowBytes;
  const source = firstRow + bandHeight * targetRowBytes + 4;
  const band: Band = {
    source: int(source),
    sourceStep: int(step),
    sourceRowBytes: int(sourceRowBytes),
    target: int(firstRow),
    targetStep: int(targetStep),
    targetRowBytes: int(targetRowBytes),
    words: fixed(as === 'rgba' ? [TO_RGBA[step]] : step > 4 ? [FIRST_WORD, [4, 5, 6, 7]] : [FIRST_WORD]),
  };
  benchBytes(BENCH_START, targetRowBytes).fill(0);
  for (let top = 0, height = bytes.length / sourceRowBytes; top < height; top += bandHeight) {
    const rows = Math.min(bandHeight, height - top);
    putOnBench(source, bytes.subarray(top * sourceRowBytes, (top + rows) * sourceRowBytes));
    runOnBench(unfilterRow, band, rows);
    copyBytes(target, top * targetRowBytes, benchBytes(firstRow, rows * targetRowBytes));
    putOnBench(BENCH_START, benchBytes(firstRow + (rows - 1) * targetRowBytes, targetRowBytes));
  }
}
