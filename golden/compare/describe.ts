import type { Comparison } from './types.js';

const signed = (value: number, digits: number): string => `${value < 0 ? '' : '+'}${value.toFixed(digits)}`;
const biasText = (bias: readonly number[]): string => bias.map((share) => `${signed(share * 100, 3)}%`).join(' ');
const place = (max: number, at: readonly number[]): string => (max > 0 ? ` at ${at.join(',')}` : '');

/** The figures of a comparison as labels and values. */
export function comparisonRows(comparison: Comparison): [string, string][] {
  const { width, height, covered, different, failed, outliers, excused, bytes, linear } = comparison;
  if (!bytes && !linear) return [];
  const rows: [string, string][] = [
    ['pixels', `${width}x${height}, ${covered} covered, ${different} different, ${failed} failed`],
  ];
  if (bytes) {
    // Rounded down, so that one bad pixel never prints as 100%.
    const within = (Math.floor(bytes.withinOneCode * 1e5) / 1e3).toFixed(3);
    rows.push(['8-bit', `${within}% within one code, max ${bytes.max}${place(bytes.max, bytes.maxAt)}`]);
  }
  if (linear) {
    const [max, mean] = [linear.max, linear.mean].map((value) => Number(value.toPrecision(3)));
    rows.push(['linear', `mean ${mean}, max ${max}${place(max, linear.maxAt)}`]);
  }
  if (different === 0) return rows;
  if (bytes) {
    const codes = bytes.meanBias.slice(0, 3).map((mean) => signed(mean, 3));
    rows.push(['8-bit bias', `RGB ${codes.join(' ')} codes (${biasText(bytes.bias)})`]);
  }
  if (linear) rows.push(['linear bias', `RGB ${biasText(linear.bias)}`]);
  rows.push(
    ['outliers', `${outliers.coverage} in coverage, ${outliers.shading} in shading`],
    [
      'excused',
      `${excused.colour} by colour, ${excused.shifted} by placement, ${excused.outliers} as outliers, ${excused.masked} by mask`,
    ],
  );
  return rows;
}

/** A comparison as text: the verdict, its reasons, then the figures. */
export function describeComparison(comparison: Comparison, extraRows: [string, string][] = []): string {
  return [
    `${comparison.pass ? 'PASS' : 'FAIL'} at tolerance ${comparison.tolerance}`,
    ...comparison.failures.map(({ message }) => `  ${message}`),
    ...comparison.warnings.map((warning) => `  Warning: ${warning}`),
    ...[...comparisonRows(comparison), ...extraRows].map(([label, value]) => `  ${label.padEnd(12)} ${value}`),
  ].join('\n');
}
