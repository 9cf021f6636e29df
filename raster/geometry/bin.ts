/** Sorts triangles into tiles by counting, which keeps the order of submission and wastes no memory. */
import type { Session } from '../../core/engine/engine.js';
import {
  abs,
  add,
  defineKernel,
  equal,
  forCount,
  forRange,
  type Int,
  type Integer,
  int,
  intVariable,
  type Kernel,
  loadInt,
  loadInts,
  max,
  min,
  mul,
  or,
  shiftLeft,
  shiftRight,
  splat,
  storeInt,
  storeInts,
  sub,
  type Traced,
  toFloat,
  when,
} from '../../core/kernel/index.js';
import { loadEdges, rowNarrower } from './edges.js';
import { TILE_SHIFT, tilePixels } from './grid.js';
import { SUBPIXEL_BITS } from './project.js';
import { loadCell, type Screen, setUpFour, TRIANGLE } from './setup.js';
import { forEachSpan, type SpanJobs, splitSpans } from './spans.js';
import { forEachFour, TRIANGLE_FIELDS, type TriangleField, type TriangleSpan } from './triangles.js';

interface Binning {
  readonly jobs: SpanJobs<TriangleField>;
  readonly screen: Screen;
  readonly records: Integer;
  /** For each job: `counterBytes` with a word for each tile, then the size of the job's records. */
  readonly counters: Integer;
  /** Whole vectors. */
  readonly counterBytes: Integer;
  readonly starts: Integer;
}

/** A long diagonal triangle visits the tiles along it, not all those in its box. */
function forEachTile(triangle: Int, { samples, tilesAcross }: Traced<Screen>, visit: (tile: Int) => void): void {
  const [left, top] = loadCell(triangle, TRIANGLE.firstCell).map((cell) => shiftRight(cell, TILE_SHIFT));
  const [right, bottom] = loadCell(triangle, TRIANGLE.lastCell).map((cell) => shiftRight(cell, TILE_SHIFT));
  const across = add(sub(right, left), 1);
  const visitRows = (rangeOf: (row: Int) => [Int, Int]): void =>
    forRange(top, add(bottom, 1), 1, (row) => {
      const [from, to] = rangeOf(row);
      const first = add(mul(row, tilesAcross), left);
      forRange(add(first, from), add(first, to), 1, visit);
    });
  when(
    or(equal(left, right), equal(top, bottom)),
    () => visitRows(() => [0, across]),
    () => {
      const size = tilePixels(samples) << SUBPIXEL_BITS;
      const edges = loadEdges(triangle);
      const [a, b] = [toFloat(edges.a), toFloat(edges.b)];
      // The best corner of a tile, and two more subpixels against rounding.
      const reach = add(mul(add(max(a, 0), max(b, 0)), size), mul(add(abs(a), abs(b)), 2));
      const atLeft = add(mul(a, toFloat(sub(mul(left, size), edges.x))), reach);
      const narrow = rowNarrower(mul(a, size), across);
      visitRows((row) => narrow(add(atLeft, mul(b, toFloat(sub(mul(row, size), edges.y))))));
    },
  );
}

/** Passes each of the job's triangles to `visit`, with the offset of the counter of each tile that it touches. */
function forEachEntry(binning: Traced<Binning>, job: Int, visit: (triangle: Int, counter: Int) => void): void {
  forRange(0, loadInt(add(countersOf(binning, job), binning.counterBytes)), TRIANGLE.bytes, (offset) => {
    const triangle = add(recordsOf(binning, job), offset);
    forEachTile(triangle, binning.screen, (tile) => visit(triangle, shiftLeft(tile, 2)));
  });
}

function countersOf({ counters, counterBytes }: Traced<Binning>, job: Int): Int {
  return add(counters, mul(job, add(counterBytes, 16)));
}

function recordsOf({ records, jobs }: Traced<Binning>, job: Int): Int {
  return add(records, mul(job, add(jobs.itemsPerJob, 1), TRIANGLE.bytes));
}

/** Counts one more entry, and returns the count before. Counts are in bytes. */
function advance(counter: Int): Int {
  const before = loadInt(counter);
  storeInt(counter, add(before, 4));
  return before;
}

const setUpAndCount: Kernel<Binning> = defineKernel('set up', (binning, job) => {
  const counters = countersOf(binning, job);
  forRange(0, binning.counterBytes, 16, (offset) => storeInts(add(counters, offset), 0));
  const cursor = intVariable(recordsOf(binning, job));
  forEachSpan(binning.jobs, job, (span, from, to) =>
    forEachFour(span, from, to, (four) => setUpFour(four, span, binning.screen, cursor)),
  );
  storeInt(add(counters, binning.counterBytes), sub(cursor.get(), recordsOf(binning, job)));
  forEachEntry(binning, job, (_, counter) => advance(add(counters, counter)));
});

/** Turns each job's count into its place within the tile, and leaves the tile's total in `starts`. */
const sumCounts: Kernel<{ binning: Binning; jobCount: Integer; bytesPerJob: Integer }> = defineKernel(
  'sum counts',
  ({ binning, jobCount, bytesPerJob }, part) => {
    const first = mul(part, bytesPerJob);
    forRange(first, min(add(first, bytesPerJob), binning.counterBytes), 16, (offset) => {
      const total = intVariable(splat(0));
      forCount(jobCount, (job) => {
        const counter = add(countersOf(binning, job), offset);
        const count = loadInts(counter);
        storeInts(counter, total.get());
        total.set(add(total.get(), count));
      });
      storeInts(add(binning.starts, offset), total.get());
    });
  },
);

/** Fewer vectors of counts than this are not worth waking other threads for. */
const SUMS_PER_JOB = 2048;

const scatter: Kernel<{ binning: Binning; entries: Integer }> = defineKernel('bin', ({ binning, entries }, job) => {
  const counters = countersOf(binning, job);
  forEachEntry(binning, job, (triangle, counter) =>
    storeInt(add(entries, loadInt(add(binning.starts, counter)), advance(add(counters, counter))), triangle),
  );
});

export interface Bins {
  /** Tile t holds the addresses of triangle records from byte starts[t] to byte starts[t + 1] of `entries`. */
  readonly starts: Integer;
  readonly entries: Integer;
}

/** Turns each tile's total into where it starts. The word after the last tile gets the sum of all. */
function accumulate(starts: Int32Array): number {
  let total = 0;
  for (let tile = 0; tile < starts.length; tile++) {
    const bytes = starts[tile];
    starts[tile] = total;
    total += bytes;
  }
  return starts[starts.length - 1];
}

export async function binTriangles(
  session: Session,
  spans: readonly TriangleSpan[],
  screen: Screen,
  tileCount: number,
): Promise<Bins> {
  const { jobs, jobCount } = splitSpans(session, TRIANGLE_FIELDS, spans);
  const records = session.allocate(jobCount * (jobs.itemsPerJob.integer + 1) * TRIANGLE.bytes);
  const counterBytes = 16 * Math.ceil(tileCount / 4);
  const counters = int(session.allocate(jobCount * (counterBytes + 16)));
  const starts = int(session.allocate(counterBytes + 4));
  const binning = { jobs, screen, records: int(records), counters, counterBytes: int(counterBytes), starts };
  await session.run(setUpAndCount, binning, jobCount);
  const bytesPerJob = 64 * Math.ceil(SUMS_PER_JOB / 4 / Math.max(jobCount, 1));
  const sums = { binning, jobCount: int(jobCount), bytesPerJob: int(bytesPerJob) };
  await session.run(sumCounts, sums, Math.ceil(counterBytes / bytesPerJob));
  const entries = int(session.allocate(accumulate(session.ints(starts.integer, tileCount + 1))));
  await session.run(scatter, { binning, entries }, jobCount);
  return { starts, entries };
}
