/** Judges a port by the float64 reference. */
import { MIN_ROUGHNESS } from '../../core/optics/microfacet.js';
import { percent } from '../text.js';
import type { Fit } from './diagnose.js';
import { defaultsOf } from './domain.js';
import { type Fault, faultNamed } from './faults.js';
import { HIGHEST_ACCEPTED_FLOOR } from './floor.js';
import { type Measurement, measure } from './measure.js';
import type { Point } from './point.js';
import type { Knobs } from './term.js';
import { type Band, bandFor, excesses, valueAt } from './tolerance.js';
import { explain, isFiniteRow, observe, type Row, type Trial } from './trial.js';
import type { Property } from './types.js';

export interface Judgement extends Measurement {
  readonly faults: readonly Fault[];
  /** Whether the faults account for every value, and not only for the NaNs. */
  readonly isExplained: boolean;
  readonly notes: readonly string[];
  readonly properties: readonly Property[];
}

/** Below this, a difference is given as a share of it and not of the value. */
const DARK = 0.01;

function largestChange({ term, rows }: Trial, from: Knobs, to: Knobs): number {
  const changes = rows
    .filter((_, index) => index % 4 === 0)
    .flatMap(({ point }) => {
      const before = valueAt(term, point, from);
      return excesses(
        before,
        valueAt(term, point, to),
        before.map((value) => Math.max(Math.abs(value), DARK)),
      );
    });
  return Math.max(...changes);
}

function acceptedNotes(trial: Trial, { knobs, conventions }: Fit, reference: Knobs): string[] {
  const notes = conventions.map((convention) => {
    const change = convention.isEquivalent ? 0 : largestChange(trial, reference, { ...reference, ...convention.knobs });
    return change > 0 ? `${convention.note} That is up to ${percent(change, 2)} from the reference.` : convention.note;
  });
  const hasOwnFloor = knobs.floor > MIN_ROUGHNESS && knobs.floor <= HIGHEST_ACCEPTED_FLOOR;
  const floor = `The port keeps roughness at ${knobs.floor} or more, and the reference at ${MIN_ROUGHNESS}.`;
  return hasOwnFloor ? [...notes, floor] : notes;
}

function guardNotes({ rows }: Trial, bands: readonly Band[]): string[] {
  const guarded = rows.filter(({ actual }, index) =>
    excesses(bands[index].expected, actual, bands[index].rounding).some((error) => error > 1),
  );
  return guarded.length > 0
    ? [`${guarded.length} inputs are further off than rounding explains, but no more than a small epsilon does.`]
    : [];
}

async function edgeNotes({ term, subject, scope, fragile }: Trial): Promise<string[]> {
  const notes =
    fragile > 0 ? ['Rounding can take a cosine just past 1, and the result is then undefined. Saturate it.'] : [];
  for (const [place, settings] of Object.entries(term.edges ?? {})) {
    const rows = await observe(term, subject, scope, [{ ...defaultsOf(term.axes), ...settings }]);
    if (!rows.every(isFiniteRow)) notes.push(`The result is not finite ${place}, so the caller must avoid that.`);
  }
  return notes;
}

export async function judgeByReference(trial: Trial, reference: Knobs, isStrict: boolean): Promise<Judgement> {
  const { subject, scope, rows } = trial;
  const { fit, faults } = await explain(trial, reference);
  // The port is compared with the reference in its own conventions, so that the worst input shows the fault.
  const isFloorAccepted = fit && fit.knobs.floor <= HIGHEST_ACCEPTED_FLOOR;
  const knobs = fit && !isStrict ? { ...fit.knobs, ...(isFloorAccepted ? {} : { floor: reference.floor }) } : reference;
  const term = isStrict ? { ...trial.term, guards: [] } : trial.term;
  const oracle = (some: readonly Row[]): Band[] => some.map(({ point, actual }) => bandFor(term, point, knobs, actual));
  const bands = oracle(rows);
  const measurement = await measure(trial, bands, oracle);

  const accepted = fit ? acceptedNotes(trial, fit, reference) : [];
  // Strict bands do not follow the port's conventions, so an epsilon shows only where there are none.
  if (fit && faults.length === 0 && !(isStrict && accepted.length > 0)) accepted.push(...guardNotes(trial, bands));
  const refused =
    isStrict && measurement.failures > 0 ? accepted.map((note) => faultNamed('other-convention', note)) : [];
  const probe = {
    settle: scope.settle,
    actual: subject.evaluate,
    raw: subject.raw,
    expected: (point: Point) => valueAt(term, point, knobs),
  };
  return {
    ...measurement,
    faults: [...faults, ...refused],
    isExplained: measurement.nonFinite === 0 || fit !== undefined,
    notes: [...(isStrict ? [] : accepted), ...(measurement.nonFinite > 0 ? [] : await edgeNotes(trial))],
    properties: measurement.nonFinite > 0 ? [] : ((await term.properties?.(probe)) ?? []),
  };
}
