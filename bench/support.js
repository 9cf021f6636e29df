import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

export const ROOT = join(import.meta.dirname, '..');
export const CLI = join(ROOT, 'dist/cli/main.js');

/** The public test data, which is not part of the project. */
export const ASSETS = resolve(process.env.GOLDRASTER_ASSETS ?? join(ROOT, '../shared/assets'));
export const PANORAMA = join(ASSETS, 'environments/venice_sunset_1k.hdr');

let scratch;

/** A new empty folder, which is removed when the process exits. */
export function temporaryFolder() {
  if (!scratch) {
    scratch = mkdtempSync(join(tmpdir(), 'goldraster-bench-'));
    process.on('exit', () => rmSync(scratch, { recursive: true, force: true, maxRetries: 3 }));
  }
  return mkdtempSync(join(scratch, 'run-'));
}

/** Arguments that make Node write its peak memory, in kilobytes, to descriptor 3. */
export const REPORT_MEMORY = [
  '--import',
  `data:text/javascript,import { writeSync } from 'node:fs';
  process.on('exit', () => writeSync(3, String(process.resourceUsage().maxRSS)));`,
];

/** Runs Node with `cache` as its cache folder. `megabytes` is known when the arguments start with `REPORT_MEMORY`. */
export function runNode(args, cache) {
  const options = { cwd: ROOT, env: { ...process.env, XDG_CACHE_HOME: cache }, stdio: Array(4).fill('pipe') };
  const start = performance.now();
  const { status, stderr, output } = spawnSync(process.execPath, args, options);
  if (status !== 0) throw new Error(`node ${args.join(' ')} failed: ${stderr}`);
  return { milliseconds: performance.now() - start, megabytes: Number(output[3]) / 1024 };
}

/** The best time of an async function, in milliseconds. The best is the least disturbed by the rest of the machine. */
export async function bestTime(run, { seconds = 1, samples = 5 } = {}) {
  const { default: Benchmark } = await import('benchmark');
  let best = Infinity;
  return new Promise((resolve, reject) => {
    const fn = (deferred) => {
      const start = performance.now();
      run().then(() => {
        best = Math.min(best, performance.now() - start);
        deferred.resolve();
      }, reject);
    };
    const options = { defer: true, fn, maxTime: seconds, minSamples: samples, onComplete: () => resolve(best) };
    new Benchmark(options).run({ async: true });
  });
}

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export function geometricMean(values) {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

/** One row of a Markdown table. Numbers get three significant digits. */
export function printRow(...cells) {
  const show = (cell) => (typeof cell === 'number' ? Number(cell.toPrecision(3)) : cell);
  console.log(`| ${cells.map(show).join(' | ')} |`);
}

export function printHeader(...names) {
  console.log();
  printRow(...names);
  console.log(`|---|${'---:|'.repeat(names.length - 1)}`);
}
