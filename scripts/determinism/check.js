// Checks that every thread count, JavaScript engine and processor gives the same pixels and floats.
// Usage, after a build: node scripts/determinism/check.js [--runtimes FOLDER] [LEG...]
// Exits with 1 if a leg differs or crashes, and with 3 if all that ran agree but something could not be run.
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { changedIn } from './hashes.js';
import { bun, emulatedArmNode, run } from './runtimes.js';

const ROOT = join(import.meta.dirname, '../..');
const ASSETS = resolve(process.env.GOLDRASTER_ASSETS ?? join(ROOT, '../shared/assets'));

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { runtimes: { type: 'string', default: join(ROOT, '.drivers/runtimes') } },
});

/** The first is the reference. */
const LEGS = {
  'threads-1': { threads: 1, command: () => [process.execPath] },
  'threads-2': { threads: 2, command: () => [process.execPath] },
  'threads-7': { threads: 7, command: () => [process.execPath] },
  bun: { threads: 2, command: bun },
  arm64: { threads: 2, command: emulatedArmNode },
};

const hasModels = existsSync(join(ASSETS, 'models'));
let reference;

function runLeg({ threads, command }) {
  let runtime;
  try {
    runtime = command(resolve(flags.runtimes));
  } catch (error) {
    return ['NOT RUN', error.message];
  }
  try {
    const leg = JSON.parse(
      run([...runtime, join(import.meta.dirname, 'leg.js'), threads, ...(hasModels ? [ASSETS] : [])]),
    );
    reference ??= leg.hashes;
    const changed = changedIn(leg.hashes, reference);
    if (changed.length > 0) return ['DIFFERS', `${leg.runtime}: ${changed.join(', ')}`];
    return ['same', `${leg.runtime}, ${Object.keys(leg.hashes).length} renders, threads: ${threads}`];
  } catch (error) {
    return ['CRASHED', error.message];
  }
}

const unknown = positionals.find((name) => !Object.hasOwn(LEGS, name));
if (unknown) {
  console.error(`Unknown leg "${unknown}". Choose from ${Object.keys(LEGS).join(', ')}.`);
  process.exit(2);
}
const outcomes = new Set();
function print(name, outcome, detail) {
  outcomes.add(outcome);
  console.log(`${name.padEnd(12)} ${outcome.padEnd(8)} ${detail}`);
}

if (!hasModels) print('models', 'NOT RUN', `There is no ${join(ASSETS, 'models')}. Set GOLDRASTER_ASSETS.`);
for (const name of new Set(['threads-1', ...(positionals.length > 0 ? positionals : Object.keys(LEGS))])) {
  print(name, ...runLeg(LEGS[name]));
}
process.exitCode = outcomes.has('DIFFERS') || outcomes.has('CRASHED') ? 1 : outcomes.has('NOT RUN') ? 3 : 0;
