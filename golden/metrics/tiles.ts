import {
  add,
  type Float,
  forRange,
  gang,
  type Int,
  loadFloats,
  loadInts,
  mul,
  storeFloats,
  sub,
} from '../../core/kernel/index.js';
import { LocalKernel } from '../compare/local-kernel.js';

/** An opaque sRGB image, one word a pixel with red lowest. */
export interface OpaqueImage {
  readonly width: number;
  readonly height: number;
  readonly words: Int32Array;
}

/** One side of a filter, centre first. The other side is the same, or its negative if the filter is `odd`. */
export interface Filter {
  readonly taps: readonly number[];
  readonly odd?: boolean;
}

/** The sum of both sides of an even filter. */
export function totalOf(taps: readonly number[]): number {
  return 2 * taps.reduce((sum, tap) => sum + tap) - taps[0];
}

/** A filter that sums to 1, without the taps that are too small to matter. */
export function smoothing(taps: readonly number[]): Filter {
  const total = totalOf(taps);
  return { taps: taps.map((tap) => tap / total).filter((tap) => tap > 1e-7) };
}

const TILE = 96;

/** The address of one value for each pixel of a tile and its margin. */
export type Plane = number;

/** What a windowed metric is traced against. An offset names four neighbouring pixels in any plane. */
export class Tile {
  readonly margin: number;
  /** Pixels from one row of a plane to the next. */
  readonly pitch: number;
  readonly images: readonly [Plane, Plane];
  readonly output: Plane;
  readonly tables: [address: number, values: Float32Array][] = [];
  private readonly scratch: Plane[] = [];
  private planes = 0;

  constructor(radius: number) {
    this.margin = 4 * Math.ceil(radius / 4);
    this.pitch = TILE + 2 * this.margin;
    this.images = [this.plane(), this.plane()];
    this.output = this.plane();
  }

  plane(): Plane {
    return 4 * this.pitch * this.pitch * this.planes++;
  }

  /** The address of a small look-up table. */
  table(values: Float32Array): number {
    const address = this.plane();
    this.tables.push([address, values]);
    return address;
  }

  /** Fills a plane, margin included, from the pixels of one image. */
  convert(image: Plane, planes: readonly Plane[], values: (words: Int, offset: Int) => readonly Float[]): void {
    forRange(0, 4 * this.pitch * this.pitch, 16, (offset) =>
      storeAll(offset, planes, values(loadInts(offset, image), offset)),
    );
  }

  /** Visits the tile itself, and `extra` rows above and below it. */
  sweep(visit: (offset: Int) => void, extra = 0): void {
    const { margin, pitch } = this;
    forRange(4 * ((margin - extra) * pitch + margin), 4 * (margin + TILE + extra) * pitch, 4 * pitch, (row) =>
      forRange(row, add(row, 4 * TILE), 16, visit),
    );
  }

  /** As `sweep`, for long formulas: neighbouring vectors overlap in the processor. */
  compute(visit: (offset: Int) => void): void {
    const { margin, pitch } = this;
    forRange(4 * (margin * pitch + margin), 4 * (margin + TILE) * pitch, 4 * pitch, (row) =>
      forRange(row, add(row, 4 * TILE), 2 * TILE, (start) => gang(2 * TILE, (offset) => visit(add(start, offset)))),
    );
  }

  /** Separable filters of one plane. A target may be the source. Filters that are run together share their reads. */
  filter(source: Plane, ...filters: readonly (readonly [across: Filter, down: Filter, target: Plane])[]): void {
    const acrosses = [...new Set(filters.map(([across]) => across))];
    while (this.scratch.length < acrosses.length) this.scratch.push(this.plane());
    const reach = reachOf(filters.map(([, down]) => down));
    this.sweep((offset) => storeAll(offset, this.scratch, convolve(offset, source, acrosses, 4)), reach);
    for (const [index, shared] of acrosses.entries()) {
      const following = filters.filter(([across]) => across === shared);
      const [downs, targets] = [following.map(([, down]) => down), following.map(([, , target]) => target)];
      this.sweep((offset) => storeAll(offset, targets, convolve(offset, this.scratch[index], downs, 4 * this.pitch)));
    }
  }
}

export function storeAll(offset: Int, planes: readonly Plane[], values: readonly Float[]): void {
  for (const [index, value] of values.entries()) storeFloats(offset, value, planes[index]);
}

/** Several filters of the same line of a plane. */
function convolve(offset: Int, plane: Plane, filters: readonly Filter[], step: number): Float[] {
  const values = new Map<number, Float>();
  const at = (k: number): Float => values.getOrInsertComputed(k, () => loadFloats(offset, plane + k * step));
  const sums: Float[] = filters.map(() => 0);
  for (let k = 0; k <= reachOf(filters); k++) {
    for (const [index, { taps, odd }] of filters.entries()) {
      if (k < taps.length)
        sums[index] = add(sums[index], mul(taps[k], k === 0 ? at(0) : (odd ? sub : add)(at(k), at(-k))));
    }
  }
  return sums;
}

function reachOf(filters: readonly Filter[]): number {
  return Math.max(...filters.map(({ taps }) => taps.length - 1));
}

/**
 * An error for each pixel that depends on the pixels within `radius` of it. It works on tiles, so that its planes
 * stay in the cache, and skips the tiles in which nothing differs.
 */
export class WindowedMetric {
  private readonly tile: Tile;
  private readonly kernel: LocalKernel;

  constructor(name: string, radius: number, trace: (tile: Tile) => void) {
    this.tile = new Tile(radius);
    this.kernel = new LocalKernel(name, () => trace(this.tile));
    for (const [address, values] of this.tile.tables) this.kernel.floats.set(values, address / 4);
  }

  /** `visit` gets the errors of a row of a tile, and where it starts. The pixels that it does not get have no error. */
  forEachRow(a: OpaqueImage, b: OpaqueImage, visit: (errors: Float32Array, x: number, y: number) => void): void {
    const { width, height } = a;
    const { margin, pitch, images, output } = this.tile;
    const { bytes, floats } = this.kernel;
    const [first, second] = images.map((image) => bytes.subarray(image, image + 4 * pitch * pitch));
    for (let y = 0; y < height; y += TILE) {
      for (let x = 0; x < width; x += TILE) {
        this.gather(a, x - margin, y - margin, images[0]);
        this.gather(b, x - margin, y - margin, images[1]);
        if (first.equals(second)) continue;
        this.kernel.run();
        for (let row = 0; row < Math.min(TILE, height - y); row++) {
          const start = output / 4 + (row + margin) * pitch + margin;
          visit(floats.subarray(start, start + Math.min(TILE, width - x)), x, y + row);
        }
      }
    }
  }

  /** Past the edges of the image, the edge pixels repeat. */
  private gather({ width, height, words }: OpaqueImage, left: number, top: number, plane: Plane): void {
    const { pitch } = this.tile;
    const { ints } = this.kernel;
    const [from, to] = [Math.max(left, 0), Math.min(left + pitch, width)];
    for (let row = 0, at = plane / 4 - left; row < pitch; row++, at += pitch) {
      const start = Math.min(Math.max(top + row, 0), height - 1) * width;
      for (let x = left; x < from; x++) ints[at + x] = words[start];
      ints.set(words.subarray(start + from, start + to), at + from);
      for (let x = to; x < left + pitch; x++) ints[at + x] = words[start + width - 1];
    }
  }
}
