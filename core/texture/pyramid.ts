/** A float RGBA picture with 2x2 box mips, for blurred lookups. */
import type { Session } from '../engine/engine.js';
import {
  add,
  anyInGang,
  clamp,
  defineKernel,
  type Float,
  floatBits,
  floor,
  forRange,
  greater,
  type Int,
  type Integer,
  int,
  type Kernel,
  loadFloats,
  loadVec4,
  min,
  mul,
  roundToInt,
  selectInt,
  shiftLeft,
  storeFloats,
  sub,
  type Traced,
  type Vec2,
  type Vec4,
  variable,
  when,
} from '../kernel/index.js';
import { levelSizes } from './levels.js';
import { type Tap, weightedTexels } from './weighted.js';
import { type PyramidWindow, type Region, supportOf } from './window.js';

/** Float RGBA pixels in the kernels' memory. */
export interface FloatPlane {
  readonly address: Integer;
  readonly width: Integer;
  readonly height: Integer;
  readonly rowBytes: Integer;
}

export interface Pyramid extends Pick<PyramidWindow, 'first' | 'last'> {
  readonly lastLevel: number;
  /** For each level: width and height as floats, then its address and row bytes. */
  readonly levels: Integer;
}

/** Rows hold a multiple of four pixels, so that kernels can write whole vectors. */
export function allocatePlane(session: Session, width: number, height: number): FloatPlane {
  const rowBytes = 64 * Math.ceil(width / 4);
  return {
    address: int(session.allocate(rowBytes * height)),
    width: int(width),
    height: int(height),
    rowBytes: int(rowBytes),
  };
}

export function pixelAddress(plane: Traced<FloatPlane>, x: Int, y: Int): Int {
  return add(plane.address, mul(y, plane.rowBytes), shiftLeft(x, 4));
}

interface Halving extends Record<keyof Region, Integer> {
  readonly source: FloatPlane;
  readonly target: FloatPlane;
  readonly rowsPerJob: Integer;
}

/** A level smaller than this is not worth waking other threads for. */
const TEXELS_PER_JOB = 8192;

const halveRows: Kernel<Halving> = defineKernel('halve', ({ source, target, rowsPerJob, ...region }, job) => {
  const firstRow = add(region.top, mul(job, rowsPerJob));
  const secondColumn = selectInt(greater(source.width, 1), 16, 0);
  forRange(firstRow, min(add(firstRow, rowsPerJob), region.bottom), 1, (y) => {
    const rows = [0, 1].map((step) => pixelAddress(source, 0, min(add(y, y, step), sub(source.height, 1))));
    forRange(region.left, region.right, 1, (x) => {
      const pairs = rows.map((row) => add(row, shiftLeft(x, 5)));
      const sums = pairs.map((pair) => add(loadFloats(pair), loadFloats(add(pair, secondColumn))));
      storeFloats(pixelAddress(target, x, y), mul(add(...sums), 0.25));
    });
  });
});

function halve(
  session: Session,
  source: FloatPlane,
  target: FloatPlane,
  { left, top, right, bottom }: Region,
): Promise<void> {
  const rowsPerJob = Math.ceil(TEXELS_PER_JOB / (right - left));
  const region = { left: int(left), top: int(top), right: int(right), bottom: int(bottom) };
  return session.run(
    halveRows,
    { source, target, rowsPerJob: int(rowsPerJob), ...region },
    Math.ceil((bottom - top) / rowsPerJob),
  );
}

/** `base` need hold only the window's support. */
export async function buildPyramid(session: Session, base: FloatPlane, window: PyramidWindow): Promise<Pyramid> {
  const size = { width: base.width.integer, height: base.height.integer };
  const { lastLevel, ...support } = supportOf(window, size);
  const planes = [base];
  for (const { width, height } of levelSizes(size.width, size.height).slice(1, lastLevel + 1)) {
    const level = planes.length;
    const target = allocatePlane(session, width, height);
    const end = (pixel: number, texels: number): number => Math.min(Math.ceil(pixel / (1 << level)), texels);
    await halve(session, planes[level - 1], target, {
      left: support.left >> level,
      top: support.top >> level,
      right: end(support.right, width),
      bottom: end(support.bottom, height),
    });
    planes.push(target);
  }
  const levels = session.store(
    planes.map((plane) => [plane.width.integer, plane.height.integer, plane.address, plane.rowBytes]),
  );
  return { first: window.first, last: window.last, lastLevel, levels: int(levels.address) };
}

function axisTaps(coordinate: Float, size: Float): { index: Int; weight: Float }[] {
  const position = clamp(sub(mul(coordinate, size), 0.5), 0, sub(size, 1));
  const first = floor(position);
  const fraction = sub(position, first);
  return [
    { index: roundToInt(first), weight: sub(1, fraction) },
    { index: roundToInt(min(add(first, 1), sub(size, 1))), weight: fraction },
  ];
}

function levelTaps(pyramid: Traced<Pyramid>, [u, v]: Vec2, level: Float, share: Float): Tap[] {
  const [width, height, address, rowBytes] = loadVec4(add(pyramid.levels, shiftLeft(roundToInt(level), 4)));
  return axisTaps(v, height).flatMap((row) =>
    axisTaps(u, width).map((column) => ({
      address: add(floatBits(address), mul(row.index, floatBits(rowBytes)), shiftLeft(column.index, 4)),
      weight: mul(share, row.weight, column.weight),
    })),
  );
}

/** Trilinear, clamped at the edges and to the window. (0, 0) is the top left corner. */
export function samplePyramid(pyramid: Traced<Pyramid>, uv: Vec2, level: Float): Vec4 {
  const inside = clamp(uv, pyramid.first, pyramid.last);
  const bounded = clamp(level, 0, pyramid.lastLevel);
  const finer = floor(bounded);
  const fraction = sub(bounded, finer);
  const coarser = min(add(finer, 1), pyramid.lastLevel);
  const sum = variable(weightedTexels(levelTaps(pyramid, inside, finer, sub(1, fraction))));
  when(anyInGang(greater(fraction, 0)), () =>
    sum.set(add(sum.get(), weightedTexels(levelTaps(pyramid, inside, coarser, fraction)))),
  );
  return sum.get();
}
