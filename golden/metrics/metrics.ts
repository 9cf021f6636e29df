import { InputError } from '../../core/errors.js';
import { log } from '../../core/math/elementary.js';
import { checkPair, displayed, wordsOf } from '../compare/picture.js';
import type { Picture } from '../compare/types.js';
import { type FlipSummary, flip } from './flip.js';
import { ssim } from './ssim.js';
import type { OpaqueImage } from './tiles.js';

export interface Metrics {
  /** Over R, G and B of every pixel, in 8-bit codes. */
  readonly rmse: number;
  /** In decibels. Infinity for equal images, which JSON writes as null. */
  readonly psnr: number;
  readonly ssim: number;
  readonly flip: FlipSummary;
}

export interface MetricOptions {
  /** For FLIP. The default, 67, is a 0.7 m wide 4K monitor seen from 0.7 m. */
  readonly pixelsPerDegree?: number;
}

/** Images are measured over mid grey, so that a change in coverage shows for black and white objects alike. */
const BACKDROP = 128;

/** An opaque image is not copied. */
function overBackdrop(picture: Picture): OpaqueImage {
  const given = wordsOf(displayed(picture).pixels);
  let words = given;
  for (let i = 0; i < given.length; i++) {
    const alpha = given[i] >>> 24;
    if (alpha === 255) continue;
    if (words === given) words = given.slice();
    let word = 255 << 24;
    for (let shift = 0; shift < 24; shift += 8) {
      word |= ((((given[i] >> shift) & 255) * alpha + BACKDROP * (255 - alpha) + 127) / 255) << shift;
    }
    words[i] = word;
  }
  return { width: picture.width, height: picture.height, words };
}

function rootMeanSquareError(a: Int32Array, b: Int32Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) {
    if (a[i] === b[i]) continue;
    for (let shift = 0; shift < 24; shift += 8) {
      const difference = ((a[i] >> shift) & 255) - ((b[i] >> shift) & 255);
      sum += difference * difference;
    }
  }
  return Math.sqrt(sum / (3 * a.length));
}

/** Whole-image scores. They describe a difference; `compare` decides whether it passes. */
export function measureMetrics(expected: Picture, actual: Picture, options: MetricOptions = {}): Metrics {
  checkPair(expected, actual);
  const { pixelsPerDegree = 67 } = options;
  if (!(pixelsPerDegree >= 10 && pixelsPerDegree <= 500)) {
    throw new InputError(`pixelsPerDegree must be from 10 to 500, not ${pixelsPerDegree}.`);
  }
  const [a, b] = [overBackdrop(expected), overBackdrop(actual)];
  const rmse = rootMeanSquareError(a.words, b.words);
  const psnr = (20 * log(255 / rmse)) / Math.LN10;
  return { rmse, psnr, ssim: ssim(a, b), flip: flip(a, b, pixelsPerDegree) };
}

export function metricRows({ rmse, psnr, ssim, flip }: Metrics): [string, string][] {
  return [
    ['RMSE', `${rmse.toFixed(4)} codes (PSNR ${psnr.toFixed(2)} dB)`],
    ['SSIM', ssim.toFixed(6)],
    ['FLIP', `mean ${flip.mean.toFixed(6)}, max ${flip.max.toFixed(4)}`],
  ];
}
