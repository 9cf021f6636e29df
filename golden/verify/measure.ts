/** Compares a trial with the bands that something expects of it. */
import { line } from './domain.js';
import { inputsAt } from './subject.js';
import { type Band, component, excess, excesses, tolerancesFor } from './tolerance.js';
import { isFiniteRow, observe, type Row, type Trial } from './trial.js';
import type { CheckResult, Slice } from './types.js';

/** The reference, or a port's original. */
export type Oracle = (rows: readonly Row[]) => Promise<Band[]> | Band[];

export type Measurement = Pick<CheckResult, 'count' | 'failures' | 'nonFinite' | 'worst' | 'slice'>;

const SLICE_STEPS = 64;

function indexOfLargest(values: readonly number[]): number {
  return values.reduce((best, value, index) => (value > values[best] ? index : best), 0);
}

async function sliceThrough(
  { term, subject, scope }: Trial,
  worst: Row,
  channel: number,
  oracle: Oracle,
): Promise<Slice> {
  const [plotted, label] = term.plot;
  // A curve of one channel is flat along another.
  const axis = term.reads.includes('color') ? ['red', 'green', 'blue'][channel] : plotted;
  const rows = await observe(term, subject, scope, line(term.axes, worst.settings, axis, SLICE_STEPS));
  const bands = await oracle(rows);
  return {
    axis: label ?? axis,
    positions: rows.map(({ point, settings }) => (label ? (inputsAt(point)[label] as number) : settings[axis])),
    expected: bands.map(({ expected }) => component(expected, channel)),
    actual: rows.map(({ actual }) => actual[channel]),
  };
}

/** The same failure with round numbers and N along Z, if that is nearly as bad. */
async function tidied({ term, subject, scope }: Trial, worst: Row, band: Band, oracle: Oracle): Promise<[Row, Band]> {
  const error = excess(band, worst.actual);
  const rounded = Object.entries(worst.settings).map(([name, value]) => [name, Number(value.toPrecision(2))]);
  const rows = await observe(term, subject, scope, [{ ...Object.fromEntries(rounded), tilt: 0, turn: 0 }]);
  const [near] = rows.length > 0 && error > 1 ? await oracle(rows) : [];
  return near && excess(near, rows[0].actual) >= Math.max(0.9 * error, 1.01) ? [rows[0], near] : [worst, band];
}

export async function measure(trial: Trial, bands: readonly Band[], oracle: Oracle): Promise<Measurement> {
  const { rows, term, subject } = trial;
  const errors = rows.map(({ actual }, index) => excess(bands[index], actual));
  const at = indexOfLargest(errors);
  const [worst, band] = await tidied(trial, rows[at], bands[at], oracle);
  const { point, actual } = worst;
  const tolerance = tolerancesFor(band, actual);
  const inputs = [...subject.inputs, ...term.reads].map((name) => [name, inputsAt(point)[name]]);
  const expected = actual.map((_, index) => component(band.expected, index));
  return {
    count: rows.length,
    failures: errors.filter((error) => error > 1).length,
    nonFinite: rows.filter((row, index) => errors[index] > 1 && !isFiniteRow(row)).length,
    worst: { inputs: Object.fromEntries(inputs), expected, actual, tolerance },
    slice: await sliceThrough(trial, worst, indexOfLargest(excesses(expected, actual, tolerance)), oracle),
  };
}
