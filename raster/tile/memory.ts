/** The layout of a thread's scratch memory while it draws a tile. The tile's kernels talk to each other through it. */
import {
  add,
  bitAnd,
  bitOr,
  type Int,
  loadInt,
  SCRATCH_BYTES,
  shiftLeft,
  shiftRight,
  threadScratch,
} from '../../core/kernel/index.js';
import { CELL_SHAPES, type Samples, TILE_CELLS, TILE_SHIFT } from '../geometry/grid.js';

/** One vector for each cell. */
export const PLANE_BYTES = 16 * TILE_CELLS * TILE_CELLS;

/** A queue that is this long is shaded before the next triangle, which can add one fragment for each sample. */
export const QUEUE_FLUSH_BYTES = 4 * 512;
const COLUMN_BYTES = QUEUE_FLUSH_BYTES + PLANE_BYTES + 64;

let used = 0;

/** Parts are staggered, because addresses 4 KiB apart compete for the same cache sets. */
function reserve(bytes: number): number {
  used += bytes + 320;
  return used - bytes - 320;
}

/** Byte offsets from `threadScratch()`. */
export const TILE = {
  /** The tile's first pixel: x and y. */
  origin: reserve(64),
  /** The byte range of the queue that a shader is called for. */
  range: reserve(64),
  depths: reserve(PLANE_BYTES),
  /** The address of each sample's triangle, or zero. */
  triangles: reserve(PLANE_BYTES),
  /** Premultiplied RGBA for each sample, pixel by pixel, row by row. */
  colors: reserve(4 * PLANE_BYTES),
  /** Fragments: a column of triangles and a column of places. Sorted copies follow at `SORTED`. */
  queuedTriangles: reserve(2 * COLUMN_BYTES),
  queuedPlaces: reserve(2 * COLUMN_BYTES),
  /** For masked fragments, which write their depths once they pass: a float for each sample of the pixel. */
  queuedDepths: reserve(4 * COLUMN_BYTES),
  /** What a gang hands to the loop that commits its fragments. */
  results: reserve(4096),
  spare: reserve(64),
  usedShaders: reserve(PLANE_BYTES),
  /** A word for each shader. */
  shaderCounts: reserve(0),
} as const;

export const SORTED = COLUMN_BYTES;

export const MAX_SHADERS = (SCRATCH_BYTES - used) / 4;

export function scratchAt(offset: Int): Int {
  return add(threadScratch(), offset);
}

export function tileOrigin(): [Int, Int] {
  return [loadInt(threadScratch(), TILE.origin), loadInt(threadScratch(), TILE.origin + 4)];
}

/** A fragment's place: its pixel in the tile, and which lanes of that pixel's cell it covers. */
export function packPlace(x: Int, y: Int, lanes: Int): Int {
  return bitOr(x, shiftLeft(y, 8), shiftLeft(lanes, 16));
}

export function unpackPlace(place: Int): { x: Int; y: Int; lanes: Int } {
  return { x: bitAnd(place, 255), y: bitAnd(shiftRight(place, 8), 255), lanes: shiftRight(place, 16) };
}

export function cellOffset(cellX: Int, cellY: Int): Int {
  return shiftLeft(add(shiftLeft(cellY, TILE_SHIFT), cellX), 4);
}

export function cellOffsetOfPixel(x: Int, y: Int, samples: Samples): Int {
  const { pixelShift } = CELL_SHAPES[samples];
  return cellOffset(shiftRight(x, pixelShift), shiftRight(y, pixelShift));
}

export function colorOffset(x: Int, y: Int, samples: Samples): Int {
  const { pixelShift } = CELL_SHAPES[samples];
  // A cell's four colours take 64 bytes.
  return shiftLeft(add(shiftLeft(y, TILE_SHIFT + pixelShift), x), 6 - 2 * pixelShift);
}
