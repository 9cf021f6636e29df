/** LDR-FLIP: Andersson et al., "FLIP: A Difference Evaluator for Alternating Images", 2020. */
import { mat3d } from 'wgpu-matrix';
import { SRGB_BYTE_TO_LINEAR } from '../../core/image/srgb.js';
import {
  abs,
  add,
  div,
  dot,
  exp,
  type Float,
  greater,
  type Int,
  length,
  less,
  loadFloat,
  loadFloats,
  max,
  mix,
  mul,
  pow,
  saturate,
  select,
  shiftLeft,
  sqrt,
  square,
  storeFloats,
  sub,
  type Vec3,
} from '../../core/kernel/index.js';
import { channelOf } from '../compare/local-kernel.js';
import {
  type Filter,
  type OpaqueImage,
  type Plane,
  smoothing,
  storeAll,
  type Tile,
  totalOf,
  WindowedMetric,
} from './tiles.js';

/** Linear sRGB to XYZ, with each row scaled so that white is (1, 1, 1). */
const TO_XYZ = mat3d.create(
  ...[
    [10135552, 8788810, 4435075],
    [2613072, 8788810, 887015],
    [1425312, 8788810, 70074185],
  ].flatMap((row) => row.map((value) => value / (row[0] + row[1] + row[2]))),
);
const TO_RGB = mat3d.inverse(TO_XYZ);

function transform(rows: Float64Array, colour: Vec3): Vec3 {
  const component = (at: number): Float => dot<Vec3>([rows[at], rows[at + 1], rows[at + 2]], colour);
  return [component(0), component(4), component(8)];
}

/** L*a*b* with the Hunt effect: dark colours look less colourful. */
function huntLab(rgb: Vec3): Vec3 {
  const [x, y, z] = transform(TO_XYZ, rgb).map((t) =>
    select(greater(t, 216 / 24389), pow(t, 1 / 3), add(mul(t, 841 / 108), 4 / 29)),
  );
  const lightness = sub(mul(116, y), 16);
  return [lightness, mul(0.01 * 500, lightness, sub(x, y)), mul(0.01 * 200, lightness, sub(y, z))];
}

/** The HyAB distance, compressed. */
function colourDistance(first: readonly Float[], second: readonly Float[]): Float {
  const [lightness, a, b] = [0, 1, 2].map((axis) => sub(first[axis], second[axis]));
  return pow(add(abs(lightness), length([a, b])), 0.7);
}

/** Green against blue is the largest distance. The first 40% take 95% of the range: large differences look alike. */
function colourError(distance: Float): Float {
  const share = div(distance, colourDistance(huntLab([0, 1, 0]), huntLab([0, 0, 1])));
  return select(less(share, 0.4), mul(share, 0.95 / 0.4), add(0.95, mul(sub(share, 0.4), 0.05 / 0.6)));
}

interface Eye {
  readonly radius: number;
  readonly achromatic: Filter;
  readonly redGreen: Filter;
  /** The blue-yellow response is a sum of two Gaussians, each separable alone. */
  readonly wide: Filter;
  readonly narrow: Filter;
  readonly wideShare: number;
  readonly blur: Filter;
  readonly edge: Filter;
  readonly point: Filter;
}

/** The contrast sensitivity filters and the feature detectors at one viewing distance. */
function eyeAt(pixelsPerDegree: number): Eye {
  const radius = Math.ceil((3 * Math.sqrt(0.04 / 2) * pixelsPerDegree) / Math.PI);
  const sensitivity = (spread: number): number[] =>
    Array.from({ length: radius + 1 }, (_, x) => exp(-square((Math.PI * x) / pixelsPerDegree) / spread));
  const mass = (gain: number, spread: number): number =>
    (gain / Math.sqrt(spread)) * square(totalOf(sensitivity(spread)));

  const deviation = 0.5 * 0.082 * pixelsPerDegree;
  const gaussian = Array.from({ length: Math.ceil(3 * deviation) + 1 }, (_, x) => exp(-0.5 * square(x / deviation)));
  const slope = gaussian.map((g, x) => x * g);
  const curvature = gaussian.map((g, x) => (square(x / deviation) - 1) * g);
  const positive = totalOf(curvature.map((tap) => Math.max(tap, 0)));
  const negative = positive - totalOf(curvature);
  return {
    radius,
    achromatic: smoothing(sensitivity(0.0047)),
    redGreen: smoothing(sensitivity(0.0053)),
    wide: smoothing(sensitivity(0.04)),
    narrow: smoothing(sensitivity(0.025)),
    wideShare: mass(34.1, 0.04) / (mass(34.1, 0.04) + mass(13.5, 0.025)),
    blur: smoothing(gaussian),
    edge: { taps: slope.map((tap) => (2 * tap) / totalOf(slope)), odd: true },
    point: { taps: curvature.map((tap) => tap / (tap > 0 ? positive : negative)) },
  };
}

/** What is seen in one image, as five planes: L, a, b, edge strength and point strength. */
function perceive(tile: Tile, image: Plane, eye: Eye): Plane[] {
  const planes = Array.from({ length: 8 }, () => tile.plane());
  const [luminance, redGreen, wide, narrow, edgeX, edgeY, pointX, pointY] = planes;
  const toLinear = tile.table(SRGB_BYTE_TO_LINEAR);
  const light = (words: Int, channel: number): Float => loadFloat(shiftLeft(channelOf(words, channel), 2), toLinear);
  // YCxCz, without the scales and the offset that would cancel on the way back.
  tile.convert(image, [luminance, redGreen, wide], (words) => {
    const [x, y, z] = transform(TO_XYZ, [light(words, 0), light(words, 1), light(words, 2)]);
    return [y, sub(x, y), sub(y, z)];
  });
  const { edge, point, blur, achromatic } = eye;
  tile.filter(
    luminance,
    [edge, blur, edgeX],
    [blur, edge, edgeY],
    [point, blur, pointX],
    [blur, point, pointY],
    [achromatic, achromatic, luminance],
  );
  tile.filter(redGreen, [eye.redGreen, eye.redGreen, redGreen]);
  tile.filter(wide, [eye.narrow, eye.narrow, narrow], [eye.wide, eye.wide, wide]);
  tile.compute((offset) => {
    const at = (plane: Plane): Float => loadFloats(offset, plane);
    const y = at(luminance);
    const rgb = transform(TO_RGB, [add(y, at(redGreen)), y, sub(y, mix(at(narrow), at(wide), eye.wideShare))]);
    const seen = [...huntLab(saturate(rgb)), length([at(edgeX), at(edgeY)]), length([at(pointX), at(pointY)])];
    storeAll(offset, planes, seen);
  });
  return planes.slice(0, 5);
}

function traceErrors(tile: Tile, eye: Eye): void {
  const percepts = tile.images.map((image) => perceive(tile, image, eye));
  tile.compute((offset) => {
    const [first, second] = percepts.map((planes) => planes.map((plane) => loadFloats(offset, plane)));
    const feature = sqrt(mul(Math.SQRT1_2, max(abs(sub(first[3], second[3])), abs(sub(first[4], second[4])))));
    storeFloats(offset, pow(colourError(colourDistance(first, second)), sub(1, feature)), tile.output);
  });
}

export interface FlipSummary {
  readonly mean: number;
  readonly min: number;
  readonly max: number;
  /** The errors below which a quarter, a half and three quarters of the summed error lie. */
  readonly weightedQuartiles: readonly number[];
}

/** Quartiles are read from this many bins, which spares keeping and sorting the errors. */
const BINS = 65536;

let last: { readonly pixelsPerDegree: number; readonly metric: WindowedMetric } | undefined;

/** How noticeable the difference at each pixel is when the images alternate, from 0 to 1. */
export function flip(a: OpaqueImage, b: OpaqueImage, pixelsPerDegree: number): FlipSummary {
  if (last?.pixelsPerDegree !== pixelsPerDegree) {
    const eye = eyeAt(pixelsPerDegree);
    last = { pixelsPerDegree, metric: new WindowedMetric('flip', eye.radius, (tile) => traceErrors(tile, eye)) };
  }
  const sums = new Float64Array(BINS + 1);
  const seen = { count: 0, min: Infinity, max: 0 };
  last.metric.forEachRow(a, b, (errors) => {
    let { min, max } = seen;
    for (let i = 0; i < errors.length; i++) {
      const error = errors[i];
      sums[Math.min((error * BINS + 0.5) | 0, BINS)] += error;
      if (error < min) min = error;
      if (error > max) max = error;
    }
    Object.assign(seen, { count: seen.count + errors.length, min, max });
  });
  for (let bin = 1; bin <= BINS; bin++) sums[bin] += sums[bin - 1];
  const [total, count] = [sums[BINS], a.width * a.height];
  const weightedQuartiles = [0.25, 0.5, 0.75].map((share) => sums.findIndex((sum) => sum >= share * total) / BINS);
  return { mean: total / count, min: seen.count < count ? 0 : seen.min, max: seen.max, weightedQuartiles };
}
