/** One expression run over one term's domain, and what its values can be explained as. */
import { InputError } from '../../core/errors.js';
import { loadShader } from '../wgsl/index.js';
import { Diagnoser, type Fit, type Observation } from './diagnose.js';
import { type Settings, sweep } from './domain.js';
import { type Fault, faultNamed } from './faults.js';
import { HIGHEST_ACCEPTED_FLOOR, measureFloor } from './floor.js';
import { isRepairable, type RepairName, repairsFor } from './repairs.js';
import { inputTypesOf, type Scope, type Subject, subjectOf } from './subject.js';
import type { Knobs, Term } from './term.js';

export interface Row extends Observation {
  readonly settings: Settings;
}

export interface Trial {
  readonly term: Term;
  readonly subject: Subject;
  readonly scope: Scope;
  readonly rows: readonly Row[];
  /** NaNs that rounding alone causes. They are reported, and are not among the rows. */
  readonly fragile: number;
}

export const isFiniteRow = ({ actual }: Observation): boolean => actual.every(Number.isFinite);

type Place = Omit<Row, 'actual'>;

/** Leaves out the settings that are outside the domain. */
function placesOf(term: Term, scope: Scope, all: readonly Settings[]): Place[] {
  return all.map(scope.settle).flatMap((settings) => {
    const point = term.pointAt(settings);
    return point ? [{ settings, point }] : [];
  });
}

async function rowsAt(subject: Subject, places: readonly Place[]): Promise<Row[]> {
  const results = await subject.evaluate(places.map(({ point }) => point));
  return places.map(({ settings, point }, index) => ({ settings, point, actual: results[index] }));
}

export function observe(term: Term, subject: Subject, scope: Scope, all: readonly Settings[]): Promise<Row[]> {
  return rowsAt(subject, placesOf(term, scope, all));
}

/** Each repair of a port is tried at the same places. */
const sweeps = new WeakMap<Scope, Place[]>();

export async function runTrial(term: Term, subject: Subject, scope: Scope): Promise<Trial> {
  const places = sweeps.getOrInsertComputed(scope, () => placesOf(term, scope, sweep(term.axes, term.scatteredCount)));
  const all = await rowsAt(subject, places);
  const rows = all.filter(({ point, actual }) => !(actual.some(Number.isNaN) && term.isFragile?.(point)));
  // NaN that also comes elsewhere is not rounding's doing.
  return rows.every(isFiniteRow)
    ? { term, subject, scope, rows, fragile: all.length - rows.length }
    : { term, subject, scope, rows: all, fragile: 0 };
}

async function diagnoserFor({ term, subject, scope, rows }: Trial, reference: Knobs): Promise<Diagnoser> {
  const floor = await measureFloor(term, subject, scope);
  return new Diagnoser(term, rows, floor ? [{ ...reference, floor }, reference] : [reference]);
}

function faultsOf({ knobs: { floor }, mistakes }: Fit): Fault[] {
  // Given alpha for roughness, a function's sound floor shows as its square root.
  const own = mistakes.some(({ fault }) => fault === 'roughness-squared-twice') ? floor * floor : floor;
  const floors = own > HIGHEST_ACCEPTED_FLOOR ? [faultNamed('roughness-floor', `The floor is ${floor}.`)] : [];
  return [...mistakes.map(({ fault, detail }) => faultNamed(fault, detail)), ...floors];
}

type Judge = (trial: Trial) => Promise<boolean> | boolean;

async function findRepair(
  { term, subject, scope }: Trial,
  name: RepairName,
  isRight: Judge,
): Promise<Fault | undefined> {
  const { shader } = subject;
  for (const { code, expression = subject.expression, detail } of repairsFor(
    name,
    shader,
    subject.expression,
    inputTypesOf(term),
  )) {
    try {
      const repaired = subjectOf(
        term,
        code ? await loadShader({ code }, { language: shader.language }) : shader,
        expression,
      );
      if (await isRight(await runTrial(term, repaired, scope))) return faultNamed(name, detail);
    } catch (error) {
      // An edit can make the code invalid, as `floor` of an integer does.
      if (!(error instanceof InputError)) throw error;
    }
  }
  return undefined;
}

/** The one small edit that makes the port right, or that at least removes its NaNs. */
export async function repairedFault(trial: Trial, isRight: Judge): Promise<Fault | undefined> {
  const matrix =
    trial.term.reads.includes('tangent') || trial.term.reads.includes('xi')
      ? 'transposed-tbn'
      : 'transposed-color-matrix';
  for (const name of ['select-swapped', 'mix-swapped', 'remainder-for-mod', matrix, 'arguments-swapped'] as const) {
    const fault = await findRepair(trial, name, isRight);
    if (fault) return fault;
  }
  const hasNaN = ({ rows }: Trial): boolean => rows.some(({ actual }) => actual.some(Number.isNaN));
  return hasNaN(trial) ? findRepair(trial, 'pow-of-negative', (repaired) => !hasNaN(repaired)) : undefined;
}

export interface Explanation {
  /** Absent when no variant of the reference has the port's values. */
  readonly fit?: Fit;
  readonly faults: readonly Fault[];
}

/** Tries the simplest explanations first. */
export async function explain(trial: Trial, reference: Knobs): Promise<Explanation> {
  const diagnoser = await diagnoserFor(trial, reference);
  const isRight: Judge = async (repaired) => (await diagnoserFor(repaired, reference)).withoutMistakes() !== undefined;
  const fit = diagnoser.withoutMistakes() ?? diagnoser.withOneMistake();
  if (fit) {
    const faults = faultsOf(fit);
    const [only] = faults;
    const placed = faults.length === 1 && isRepairable(only.name) && (await findRepair(trial, only.name, isRight));
    return { fit, faults: placed ? [placed] : faults };
  }
  const repaired = await repairedFault(trial, isRight);
  if (repaired) return { faults: [repaired] };
  const pair = diagnoser.withTwoMistakes();
  return { fit: pair, faults: pair ? faultsOf(pair) : [] };
}
