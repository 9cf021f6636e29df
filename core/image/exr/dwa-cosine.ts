/** The lossy part of DWA: 8x8 cosine transforms, as in JPEG, of halves on a perceptual curve. */

import { cos, exp, pow } from '../../math/elementary.js';
import { fromHalf, toHalf } from '../half.js';

const END_OF_BLOCK = 0xff00;

/** Entry 8 frequency + position. */
const BASIS = Float64Array.from({ length: 64 }, (_, i) =>
  i < 8 ? Math.sqrt(1 / 8) : cos(((2 * (i & 7) + 1) * (i >> 3) * Math.PI) / 16) / 2,
);

const diagonalOf = (place: number): number => (place >> 3) + (place & 7);

/** The place of each stored coefficient: diagonal by diagonal, turning at each end. */
const ZIGZAG = Uint8Array.from({ length: 64 }, (_, i) => i).sort(
  (a, b) => diagonalOf(a) - diagonalOf(b) || (diagonalOf(a) % 2 === 1 ? a - b : b - a),
);

/** Filled as values are met, because an image uses few of them. */
const linearHalves = new Int32Array(0x10000).fill(-1);

/** Undoes the curve: a gamma of 2.2 up to 1, and a logarithm above. */
function toLinear(half: number): number {
  if (linearHalves[half] < 0) {
    const value = fromHalf(half & 0x7fff);
    const linear = value <= 1 ? pow(value, 2.2) : exp(2.2 * Math.min(value - 1, 10));
    linearHalves[half] = Number.isFinite(value) && value > 0 ? (half & 0x8000) | toHalf(linear) : 0;
  }
  return linearHalves[half];
}

export class CosineDecoder {
  private nextDc = 0;
  private nextAc = 0;
  private readonly rows = new Float64Array(64);

  constructor(
    private readonly dc: Uint16Array,
    private readonly ac: Uint16Array,
    private readonly width: number,
    private readonly height: number,
  ) {}

  /** The next channel, or the next RGB triple, as halves. */
  decode(channelCount: number, curved: boolean): Uint16Array[] {
    const { width, height } = this;
    const planes = Array.from({ length: channelCount }, () => new Uint16Array(width * height));
    const blocks = planes.map(() => new Float64Array(64));
    const blockCount = Math.ceil(width / 8) * Math.ceil(height / 8);
    for (let top = 0; top < height; top += 8) {
      for (let left = 0; left < width; left += 8, this.nextDc++) {
        for (let c = 0; c < channelCount; c++) this.readBlock(this.dc[this.nextDc + c * blockCount], blocks[c]);
        if (channelCount === 3) toRgb(blocks);
        for (let c = 0; c < channelCount; c++) this.storeBlock(blocks[c], planes[c], left, top, curved);
      }
    }
    this.nextDc += (channelCount - 1) * blockCount;
    return planes;
  }

  /** Most coefficients are zero, so the inverse transform sums the waves of those that are not. */
  private readBlock(dc: number, block: Float64Array): void {
    const rows = this.rows.fill(0);
    let usedRows = 0;
    for (let i = 1; i < 64;) {
      if (this.nextAc >= this.ac.length) throw new Error('its DWA coefficients are cut short');
      const code = this.ac[this.nextAc++];
      if (code === END_OF_BLOCK) break;
      if (code > END_OF_BLOCK) {
        i += code & 0xff;
        continue;
      }
      const [place, value] = [ZIGZAG[i++], fromHalf(code)];
      usedRows |= 1 << (place >> 3);
      for (let x = 0; x < 8; x++) rows[(place & 56) + x] += value * BASIS[(place & 7) * 8 + x];
    }
    block.fill(fromHalf(dc) / 8);
    for (let v = 0; v < 8; v++) {
      if (usedRows & (1 << v)) for (let i = 0; i < 64; i++) block[i] += rows[8 * v + (i & 7)] * BASIS[8 * v + (i >> 3)];
    }
  }

  private storeBlock(block: Float64Array, plane: Uint16Array, left: number, top: number, curved: boolean): void {
    const columns = Math.min(8, this.width - left);
    for (let y = 0; y < 8 && top + y < this.height; y++) {
      for (let x = 0; x < columns; x++) {
        const half = toHalf(block[8 * y + x]);
        plane[(top + y) * this.width + left + x] = curved ? toLinear(half) : half;
      }
    }
  }
}

/** From Rec. 709 Y'CbCr, in place. */
function toRgb([first, second, third]: readonly Float64Array[]): void {
  for (let i = 0; i < 64; i++) {
    const luma = first[i];
    const blue = second[i];
    const red = third[i];
    first[i] = luma + 1.5747 * red;
    second[i] = luma - 0.1873 * blue - 0.4682 * red;
    third[i] = luma + 1.8556 * blue;
  }
}
