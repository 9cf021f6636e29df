import {
  add,
  div,
  type Float,
  type Int,
  loadFloats,
  loadInts,
  mul,
  square,
  storeFloats,
  sub,
  toFloat,
} from '../../core/kernel/index.js';
import { exp } from '../../core/math/elementary.js';
import { channelOf } from '../compare/local-kernel.js';
import { type OpaqueImage, smoothing, type Tile, WindowedMetric } from './tiles.js';

// Wang, Bovik, Sheikh and Simoncelli 2004: an 11x11 Gaussian window of deviation 1.5, K1 = 0.01 and K2 = 0.03.
const RADIUS = 5;
const WINDOW = smoothing(Array.from({ length: RADIUS + 1 }, (_, x) => exp((-x * x) / (2 * 1.5 * 1.5))));
const C1 = square(0.01 * 255);
const C2 = square(0.03 * 255);

/** Values are measured from here, so that their squares keep more of float32's precision. */
const MIDDLE = 128;

function centredLuma(words: Int): Float {
  return add(
    -MIDDLE,
    ...[0.299, 0.587, 0.114].map((weight, channel) => mul(weight, toFloat(channelOf(words, channel)))),
  );
}

/** 1 - SSIM, written in terms of the difference of the images, so that it is exactly 0 where they are equal. */
function traceLoss(tile: Tile): void {
  const planes = Array.from({ length: 4 }, () => tile.plane());
  tile.convert(tile.images[0], planes, (words, offset) => {
    const [x, y] = [centredLuma(words), centredLuma(loadInts(offset, tile.images[1]))];
    return [x, sub(y, x), add(square(x), square(y)), square(sub(y, x))];
  });
  for (const plane of planes) tile.filter(plane, [WINDOW, WINDOW, plane]);
  tile.sweep((offset) => {
    const [x, change, squares, squaredChange] = planes.map((plane) => loadFloats(offset, plane));
    const y = add(x, change);
    const luminance = sub(1, div(square(change), add(square(add(x, MIDDLE)), square(add(y, MIDDLE)), C1)));
    const structure = sub(1, div(sub(squaredChange, square(change)), add(sub(squares, square(x), square(y)), C2)));
    storeFloats(offset, sub(1, mul(luminance, structure)), tile.output);
  });
}

function sumOf(values: Float32Array): number {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += values[i];
  return sum;
}

let metric: WindowedMetric | undefined;

/** The mean structural similarity of the luma, over the windows that lie inside the image. */
export function ssim(a: OpaqueImage, b: OpaqueImage): number {
  metric ??= new WindowedMetric('ssim', RADIUS, traceLoss);
  const { width, height } = a;
  // An image smaller than the window has no such windows, so all are used.
  const border = Math.min(width, height) > 2 * RADIUS ? RADIUS : 0;
  let loss = 0;
  metric.forEachRow(a, b, (losses, x, y) => {
    if (y >= border && y < height - border)
      loss += sumOf(losses.subarray(Math.max(border - x, 0), Math.max(width - border - x, 0)));
  });
  return 1 - loss / ((width - 2 * border) * (height - 2 * border));
}
