import { counted, percent } from '../text.js';
import { netOver } from './bias.js';
import { CLOSE, COVERAGE, MASKED, NON_FINITE, SHADING, SHIFTED } from './kinds.js';
import { type Measurement, measure } from './measure.js';
import { blankness, checkPicture, sizeMismatch } from './picture.js';
import { largestCluster, largestSquare } from './shapes.js';
import { resolveTolerance, type Tolerance, type ToleranceLimits } from './tolerance.js';
import type { Comparison, Failure, Picture } from './types.js';

/** A net change of this many codes or fewer, over a whole channel, is too little to call a bias. */
const NOISE_CODES = 16;

/** Compares two images pixel by pixel. Signed figures are `actual` minus `expected`. */
export function compare(expected: Picture, actual: Picture, tolerance: Tolerance = 'exact'): Comparison {
  checkPicture(expected, 'expected');
  checkPicture(actual, 'actual');
  const limits = resolveTolerance(tolerance);
  const { width, height } = expected;
  const common = { warnings: blankWarnings({ expected, actual }), tolerance: limits.name, width, height };
  const message = sizeMismatch(expected, actual);
  if (message) {
    const all = width * height;
    return {
      pass: false,
      failures: [{ rule: 'size', message }],
      ...common,
      covered: all,
      different: all,
      failed: all,
      outliers: { coverage: 0, shading: 0 },
      excused: { masked: 0, colour: 0, shifted: 0, outliers: 0 },
      nonFinite: 0,
    };
  }

  const measured = measure(expected, actual, limits);
  const { counts } = measured.kinds;
  const outliers = counts[SHADING] + counts[COVERAGE];
  const ofOutliers = judgeOutliers(measured, limits);
  const ofShifted = judgeShifted(measured, limits);
  const failures = [judgeNonFinite(measured), ofOutliers, ofShifted, judgeBias(measured, limits, !ofOutliers)].filter(
    (failure) => failure !== undefined,
  );
  return {
    pass: failures.length === 0,
    failures,
    ...common,
    covered: measured.covered,
    different: counts[CLOSE] + outliers + counts[NON_FINITE] + counts[SHIFTED] + counts[MASKED],
    failed: counts[NON_FINITE] + (ofOutliers ? outliers : 0) + (ofShifted ? counts[SHIFTED] : 0),
    outliers: { coverage: counts[COVERAGE], shading: counts[SHADING] },
    excused: {
      masked: counts[MASKED],
      colour: counts[CLOSE],
      shifted: ofShifted ? 0 : counts[SHIFTED],
      outliers: ofOutliers ? 0 : outliers,
    },
    nonFinite: counts[NON_FINITE],
    bytes: measured.bytes,
    linear: measured.linear,
  };
}

function blankWarnings(pictures: Record<string, Picture>): string[] {
  return Object.entries(pictures).flatMap(([role, picture]) => {
    const blank = blankness(picture);
    return blank ? [`The ${role} image is blank: ${blank}.`] : [];
  });
}

function judgeNonFinite({ kinds }: Measurement): Failure | undefined {
  const count = kinds.counts[NON_FINITE];
  if (count === 0) return undefined;
  const first = kinds.position(kinds.map.indexOf(NON_FINITE));
  return { rule: 'non-finite', message: `NaN or infinity in ${counted(count, 'pixel')}, first at ${first}.` };
}

function overShare(count: number, covered: number, limit: number): string | undefined {
  if (count === 0 || count / covered <= limit) return undefined;
  const allowed = limit === 0 ? 'none' : percent(limit);
  return `${counted(count, 'pixel')} (${percent(count / covered)} of those covered; ${allowed} allowed)`;
}

function judgeOutliers({ kinds, covered }: Measurement, limits: ToleranceLimits): Failure | undefined {
  const count = kinds.counts[SHADING] + kinds.counts[COVERAGE];
  const excess = overShare(count, covered, limits.outliers);
  if (excess) return { rule: 'outliers', message: `Beyond the tolerance in ${excess}.` };
  if (count <= Math.min(limits.patch, limits.cluster)) return undefined;

  // Rounding scatters its outliers. A defect puts them side by side.
  const outliers = kinds.find(SHADING, COVERAGE);
  const square = largestSquare(outliers, kinds);
  if (square.size > limits.patch) {
    const message = `A solid ${square.size}x${square.size} patch at ${kinds.position(square.index)} is wrong.`;
    return { rule: 'patch', message };
  }
  const cluster = largestCluster(outliers, kinds);
  if (cluster.size <= limits.cluster) return undefined;
  return {
    rule: 'cluster',
    message: `${cluster.size} touching pixels from ${kinds.position(cluster.index)} are wrong.`,
  };
}

function judgeShifted({ kinds, covered }: Measurement, limits: ToleranceLimits): Failure | undefined {
  const excess = overShare(kinds.counts[SHIFTED], covered, limits.shifted);
  return excess ? { rule: 'shifted', message: `Edges have moved in ${excess}.` } : undefined;
}

/** Floats decide where there are any: in bytes, a flat colour that rounds the other way looks like a 1% change. */
function judgeBias(measured: Measurement, limits: ToleranceLimits, outliersExcused: boolean): Failure | undefined {
  if (limits.bias === Infinity) return undefined;
  const bias = measured.linear?.bias ?? byteBias(measured, outliersExcused);
  const worst = bias.reduce((a, b) => (Math.abs(b) > Math.abs(a) ? b : a));
  if (Math.abs(worst) <= limits.bias) return undefined;
  const change = `${percent(Math.abs(worst))} ${worst > 0 ? 'brighter' : 'darker'}`;
  const channel = ['red', 'green', 'blue'][bias.indexOf(worst)];
  return {
    rule: 'bias',
    message: `The actual image is ${change} on average in ${channel} (${percent(limits.bias)} allowed).`,
  };
}

function byteBias({ expected, actual, kinds, bytes, response }: Measurement, outliersExcused: boolean): number[] {
  const excused = outliersExcused ? kinds.find(SHADING, COVERAGE) : new Int32Array();
  const excusedNet = netOver(expected.pixels ?? [], actual.pixels ?? [], excused);
  return response.map((codes, channel) => {
    const net = (bytes?.bias[channel] ?? 0) * codes - excusedNet[channel];
    return Math.abs(net) > NOISE_CODES ? net / codes : 0;
  });
}
