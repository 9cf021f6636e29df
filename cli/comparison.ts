/** What `compare` and `diff` share: the flags for a tolerance, and the output. */
import { type Command, Option } from 'commander';
import { InputError } from '../core/errors.js';
import { oneOf, real, whole } from '../core/frame/option-kinds.js';
import { formatOf, isFloatFormat } from '../core/image/encode.js';
import { refuseToOverwrite } from '../core/io/files.js';
import { describeComparison } from '../golden/compare/describe.js';
import { heatMap } from '../golden/compare/heat-map.js';
import { sizeMismatch } from '../golden/compare/picture.js';
import {
  TOLERANCE_NAMES,
  type Tolerance,
  type ToleranceLimits,
  type ToleranceName,
} from '../golden/compare/tolerance.js';
import type { Comparison, Picture, Rectangle } from '../golden/compare/types.js';
import { measureMetrics, metricRows } from '../golden/metrics/metrics.js';
import { shellCommand } from '../golden/report/shell.js';
import { writePicture } from '../golden/store/image-file.js';
import { flag } from './flags.js';
import { EXIT, type JsonFlag, printResult } from './output.js';

export interface ComparisonFlags extends JsonFlag, Partial<ToleranceLimits> {
  readonly tolerance?: ToleranceName;
  readonly mask?: Rectangle[];
  readonly output?: string;
  readonly report?: string;
}

const share = real('share', 0, 1);
const LIMIT_FLAGS = {
  codes: [whole(0, 255), 'colour: 8-bit codes that a channel may differ by'],
  relative: [share, 'colour: the share that a float may differ by'],
  absolute: [real('n', 0, 1e9), 'colour: the amount that a float may differ by as well'],
  shift: [whole(0, 8), 'placement: pixels that an edge may move by'],
  shifted: [share, 'placement: the share of pixels that --shift may excuse'],
  outliers: [share, 'the share of pixels that may be beyond both'],
  patch: [whole(0, 1e9), 'the side of the largest solid square of outliers'],
  cluster: [whole(0, 1e9), 'the most outliers that may touch'],
  bias: [share, 'the share by which a channel may be brighter or darker on average'],
} as const satisfies Record<keyof ToleranceLimits, unknown>;

function addRectangle(text: string, earlier: Rectangle[] = []): Rectangle[] {
  if (!/^\d+(,\d+){3}$/.test(text))
    throw new InputError(`--mask must be X,Y,WIDTH,HEIGHT, not ${JSON.stringify(text)}`);
  const [x, y, width, height] = text.split(',').map(Number);
  return [...earlier, { x, y, width, height }];
}

function heatMapPath(path: string): string {
  if (isFloatFormat(formatOf(path)))
    throw new InputError(`${path}: a heat map has 8-bit pixels, so end the name in .png`);
  return path;
}

export function addComparisonFlags(command: Command, defaultTolerance: string): Command {
  const presets = oneOf(TOLERANCE_NAMES);
  command
    .option('-o, --output <file>', 'write a heat map of the differences', heatMapPath)
    .option('--report <file>', 'write an HTML report')
    .optionsGroup('Tolerance:')
    .addOption(flag('--tolerance', presets, `${presets.expected} (default: ${defaultTolerance})`))
    .addOption(new Option('--mask <x,y,w,h>', 'leave out a rectangle; may be repeated').argParser(addRectangle));
  for (const [name, [kind, help]] of Object.entries(LIMIT_FLAGS)) command.addOption(flag(`--${name}`, kind, help));
  return command.optionsGroup('Options:');
}

export function toleranceFrom(flags: ComparisonFlags): Tolerance {
  const limits = Object.entries(flags).filter(([name]) => Object.hasOwn(LIMIT_FLAGS, name));
  return { ...Object.fromEntries(limits), preset: flags.tolerance, mask: flags.mask };
}

export function protectInputs(inputs: readonly string[], { output, report }: ComparisonFlags): Promise<void> {
  return refuseToOverwrite(
    inputs,
    [output, report].flatMap((path) => path ?? []),
  );
}

export interface Compared {
  readonly name: string;
  readonly labels: readonly [string, string];
  readonly expected: Picture;
  readonly actual: Picture;
  readonly tolerance: Tolerance;
  readonly comparison: Comparison;
  /** More to print, such as the adapter and the files that were written. */
  readonly details?: Record<string, string>;
}

/** Writes the files that the flags ask for. The heat map is of the first pair that fails, or else of the last. */
export async function writeEvidence(
  title: string,
  pairs: readonly Compared[],
  { output, report }: ComparisonFlags,
  notes: readonly string[] = [],
): Promise<{ heatMap?: string; report?: string }> {
  const { expected, actual, tolerance } = pairs.find(({ comparison }) => !comparison.pass) ?? pairs[pairs.length - 1];
  const heatMapFile = sizeMismatch(expected, actual) ? undefined : output;
  if (heatMapFile) await writePicture(heatMapFile, heatMap(expected, actual, tolerance));
  if (report) {
    const { reportSection, writeReport } = await import('../golden/report/report.js');
    const replay = shellCommand(['npx', 'goldraster', ...process.argv.slice(2)]);
    const sections = pairs.map((pair) =>
      reportSection({ ...pair, status: pair.comparison.pass ? 'passed' : 'failed', replay }),
    );
    await writeReport(report, title, await Promise.all(sections), notes);
  }
  return { ...(heatMapFile && { heatMap: heatMapFile }), ...(report && { report }) };
}

/** Writes the evidence, prints the result and sets the exit code. */
export async function concludeComparison(compared: Compared, flags: ComparisonFlags): Promise<void> {
  const { name, expected, actual, comparison } = compared;
  const details = { ...compared.details, ...(await writeEvidence(name, [compared], flags)) };
  const sameSize = !sizeMismatch(expected, actual);
  const metrics = sameSize ? measureMetrics(expected, actual) : undefined;
  const rows = metrics && comparison.different > 0 ? metricRows(metrics) : [];
  for (const [label, value] of Object.entries(details)) rows.push([label.replace('heatMap', 'heat map'), value]);
  printResult(flags, { version: 1, ...comparison, metrics, ...details }, describeComparison(comparison, rows));
  process.exitCode = comparison.pass ? EXIT.pass : EXIT.different;
}
