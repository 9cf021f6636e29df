// Times compare() beside pixelmatch, the metrics, and a suite beside separate render commands.
// Usage: node bench/golden.js [compare] [metrics] [suite] [--renders N]. With N under 200, their time is scaled up.

import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import Benchmark from 'benchmark';
import pixelmatch from 'pixelmatch';
import { BUILTIN_SCENES } from '#dist/core/builtin/registry.js';
import { compare, createRenderer, loadScene, measureMetrics } from '#dist/index.js';
import { CLI, median, printHeader, printRow, temporaryFolder } from './support.js';

const CASES = 200;

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { renders: { type: 'string', default: String(CASES) } },
});

/** The median, in milliseconds. */
function timeOf(work) {
  const { error, stats } = new Benchmark(work, { maxTime: 1, minSamples: 7 }).run();
  if (error) throw error;
  return 1000 * median(stats.sample);
}

/** One 1080p frame, and frames that differ from it a little. */
async function slightlyDifferent(linear = false) {
  const renderer = await createRenderer();
  const scene = await loadScene('sphere-grid');
  const render = (options) =>
    renderer.render(scene, { width: 1920, height: 1080, background: 'environment', linear, ...options });
  const base = await render({});
  const speckled = { ...base, pixels: base.pixels.slice() };
  for (let i = 0; i < speckled.pixels.length; i += 4 * 997) speckled.pixels[i] ^= 1;
  const others = {
    'scattered pixels': speckled,
    'exposure +0.05%': await render({ exposure: Math.log2(1.0005) }),
    'exposure +1%': await render({ exposure: Math.log2(1.01) }),
    'environment turned 0.1 degree': await render({ environmentRotation: 0.1 }),
  };
  await renderer.dispose();
  return Object.entries(others).map(([name, other]) => [name, base, other]);
}

async function timeCompare() {
  printHeader(
    '1080p difference',
    'Pixels',
    'exact, ms',
    'strict, ms',
    'pixelmatch, ms',
    'at threshold 0, ms',
    'Least speed-up',
  );
  for (const [name, a, b] of await slightlyDifferent()) {
    const ours = ['exact', 'strict'].map((tolerance) => timeOf(() => compare(a, b, tolerance)));
    const theirs = [{}, { threshold: 0 }].map((options) =>
      timeOf(() => pixelmatch(a.pixels, b.pixels, undefined, a.width, a.height, options)),
    );
    const share = `${((100 * compare(a, b).different) / (a.width * a.height)).toFixed(1)}%`;
    printRow(
      name,
      share,
      ...[...ours, ...theirs].map((ms) => ms.toFixed(1)),
      `${(Math.min(...theirs) / Math.max(...ours)).toFixed(1)}x`,
    );
  }
}

async function timeMetrics() {
  const [name, a, b] = (await slightlyDifferent(true)).at(-1);
  printHeader('1080p difference', 'strict, with floats, ms', 'FLIP, SSIM and RMSE together, ms');
  printRow(name, ...[() => compare(a, b, 'strict'), () => measureMetrics(a, b)].map(timeOf));
}

function secondsOf(folder, ...args) {
  const start = performance.now();
  execFileSync(process.execPath, [CLI, ...args], { cwd: folder, stdio: ['ignore', 'ignore', 'inherit'] });
  return (performance.now() - start) / 1000;
}

function timeSuite() {
  const names = Object.keys(BUILTIN_SCENES);
  const scenes = Array.from({ length: CASES }, (_, index) => ({
    name: `case-${index}`,
    source: names[index % names.length],
    options: { width: 256, height: 256, orbit: [index / 2 - 50, 75] },
  }));
  const folder = temporaryFolder();
  writeFileSync(join(folder, 'goldraster.suite.json'), JSON.stringify({ version: 1, scenes }));
  const sample = scenes.slice(0, Number(flags.renders));
  const each = sample.map(({ source, options }) =>
    secondsOf(folder, 'render', source, '--size', '256x256', `--orbit=${options.orbit}`, '-o', 'out.png'),
  );
  const separate = (each.reduce((sum, seconds) => sum + seconds) * CASES) / sample.length;
  printHeader(`${CASES} built-in cases at 256x256`, 'Seconds', 'Share');
  printRow(`separate render commands (${sample.length} timed)`, separate.toFixed(1), '100%');
  for (const args of [['test', '--update'], ['test']]) {
    const seconds = secondsOf(folder, ...args);
    printRow(args.join(' '), seconds.toFixed(2), `${((100 * seconds) / separate).toFixed(1)}%`);
  }
}

for (const [name, part] of Object.entries({ compare: timeCompare, metrics: timeMetrics, suite: timeSuite })) {
  if (positionals.length === 0 || positionals.includes(name)) await part();
}
