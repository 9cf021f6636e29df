import { basename, dirname, extname, join } from 'node:path';
import type { Command } from 'commander';
import { InputError } from '../../core/errors.js';
import { refuseToOverwrite, writeAtomically } from '../../core/io/files.js';
import { RENDERER_REVISION } from '../../core/revision.js';
import { isFailure, STATUSES, tally, writeReport } from '../../golden/report/report.js';
import { shellCommand } from '../../golden/report/shell.js';
import { junitXml } from '../../golden/suite/junit.js';
import { type CaseResult, runCases } from '../../golden/suite/run.js';
import { obsoleteGoldens, type Selection, selectCases } from '../../golden/suite/select.js';
import { loadSuite } from '../../golden/suite/suite.js';
import { addThreadsFlag } from '../flags.js';
import { EXIT, type JsonFlag, printResult, progressBar, warn } from '../output.js';

interface TestFlags extends JsonFlag, Selection {
  readonly update?: boolean;
  readonly list?: boolean;
  readonly report?: string;
  readonly junit?: string;
  readonly threads?: number;
}

function parseShard(text: string): Selection['shard'] {
  const [index, count] = /^(\d+)\/(\d+)$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= count) return { index, count };
  throw new InputError(`--shard must be i/n with i from 1 to n, such as 2/4, not ${JSON.stringify(text)}`);
}

/** A plain pass prints nothing. */
function describeCase({ name, status, message, warnings }: CaseResult): string | undefined {
  const lines = message?.split('\n') ?? warnings.slice(-1);
  if (status === 'passed' && lines.length === 0) return undefined;
  return [`${status.padEnd(8)}${name}`, ...lines.map((line) => `        ${line}`)].join('\n');
}

function exitCodeOf(results: readonly CaseResult[]): number {
  if (results.some(({ error }) => error === 'backend')) return EXIT.backend;
  if (results.some(({ error }) => error === 'input')) return EXIT.badInput;
  return results.some(({ status }) => isFailure(status)) ? EXIT.different : EXIT.pass;
}

async function test(path: string, flags: TestFlags): Promise<void> {
  const start = performance.now();
  const suite = await loadSuite(path);
  const cases = selectCases(suite, flags);
  if (flags.list) {
    const names = cases.map(({ name }) => name);
    return printResult(flags, { version: 1, cases: names }, names.join('\n'));
  }

  await refuseToOverwrite(
    [path],
    [flags.report, flags.junit].flatMap((file) => file ?? []),
  );
  const progress = progressBar(cases.length);
  const { results, sections } = await runCases(cases, {
    update: flags.update,
    threads: flags.threads,
    replay: (name) => shellCommand(['npx', 'goldraster', 'test', path, '--case', name]),
    onWarning: warn,
    onResult(result) {
      const text = flags.json ? undefined : describeCase(result);
      if (text) {
        progress.clear();
        (result.error ? console.error : console.log)(text);
      }
      progress.advance(result.name);
    },
  });

  const obsolete = await obsoleteGoldens(suite);
  const notes = obsolete.map((file) => `Obsolete: no case uses ${file}`);
  const part = flags.shard ? `-${flags.shard.index}` : '';
  const report = flags.report ?? join(dirname(path), `${basename(path, extname(path))}.report${part}.html`);
  await writeReport(report, basename(path), sections, notes);
  const seconds = Math.round(performance.now() - start) / 1000;
  if (flags.junit) await writeAtomically(flags.junit, junitXml(basename(path), results, seconds));

  const exitCode = exitCodeOf(results);
  const counts = Object.fromEntries(
    STATUSES.map((wanted) => [wanted, results.filter(({ status }) => status === wanted).length]),
  );
  const acceptable =
    !flags.update &&
    results.some(({ status, backend }) => status === 'missing' || (status === 'failed' && backend === 'cpu'));
  const lines = [
    ...notes,
    `${tally(results) || 'No cases in this shard'} in ${seconds.toFixed(1)} s. Report: ${report}`,
  ];
  if (acceptable) lines.push('If the images are right, run again with --update.');
  const data = {
    version: 1,
    pass: exitCode === EXIT.pass,
    revision: RENDERER_REVISION,
    counts,
    seconds,
    report,
    obsolete,
    cases: results,
  };
  printResult(flags, data, lines.join('\n'));
  process.exitCode = exitCode;
}

export function define(command: Command): void {
  command
    .argument('[suite]', 'the suite file', 'goldraster.suite.json')
    .option('-u, --update', 'write the goldens that are missing or that differ')
    .option('--filter <text>', 'run the cases whose names contain this; * matches anything')
    .option('--case <name>', 'run the one case with this name')
    .option('--shard <i/n>', 'run part i of n', parseShard)
    .option('--list', 'print the names of the cases, and run nothing')
    .option('--report <file>', 'where the HTML report goes (default: beside the suite)')
    .option('--junit <file>', 'write JUnit XML');
  addThreadsFlag(command).action(test);
}
