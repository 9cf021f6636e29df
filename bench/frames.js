// Warm 1080p frames on the CPU, beside our own WGSL with hardware sampling on the current WebGPU adapter.
// Both give 8-bit RGBA in a new array, and may use every core.
// Usage: node bench/frames.js [--samples 1,4] [--seconds 1] [--features | --threads 1,16] [NAME...]
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { createRenderer, loadScene } from '#dist/index.js';
import { ASSETS, bestTime, geometricMean, PANORAMA, printHeader, printRow } from './support.js';

const model = (name, packaging = 'glTF') => ({
  name,
  input: join(ASSETS, 'models', name, packaging, `${name}.${packaging === 'glTF' ? 'gltf' : 'glb'}`),
});
const builtin = (name, options, input = name) => ({ name, input, options });

const CORE_SCENES = [
  builtin('textured-quad'),
  model('WaterBottle'),
  model('Suzanne'),
  model('MetalRoughSpheresNoTextures', 'glTF-Binary'),
  model('NormalTangentMirrorTest'),
  model('AlphaBlendModeTest', 'glTF-Binary'),
];
const SCENES = [
  ...CORE_SCENES,
  model('ToyCar'),
  model('SheenChair'),
  model('GlassVaseFlowers', 'glTF-Binary'),
  model('TransmissionTest', 'glTF-Binary'),
  model('LightsPunctualLamp'),
  model('CesiumMan'),
  builtin('sphere-grid'),
  builtin('blend-layers'),
];
const FEATURES = [
  builtin('shadows'),
  builtin('ssao', { occlusion: 'ssao', ground: false }, 'occlusion'),
  builtin('accumulated occlusion', { ground: false }, 'occlusion'),
  builtin('ground', { occlusion: 'none' }, 'occlusion'),
  builtin('supersample 2', { supersample: 2 }, 'sphere-grid'),
  builtin('bloom', {}, 'neon'),
  builtin('grading', {}, 'graded'),
  builtin('fxaa', { fxaa: true }, 'sphere-grid'),
  builtin('anisotropy 16', {}, 'runway'),
  builtin('many-lights'),
  builtin('deferred'),
  builtin('meshlets'),
  builtin('without meshlets', { meshlets: false }, 'meshlets'),
];

const { values: flags, positionals: names } = parseArgs({
  allowPositionals: true,
  options: {
    samples: { type: 'string', default: '1,4' },
    seconds: { type: 'string', default: '1' },
    features: { type: 'boolean' },
    threads: { type: 'string' },
  },
});
const sampleCounts = flags.samples.split(',').map(Number);

async function contenders() {
  if (!flags.threads) return Promise.all([createRenderer(), createRenderer({ backend: 'gpu' })]);
  return Promise.all(
    flags.threads
      .split(',')
      .toReversed()
      .map((count) => createRenderer({ threads: Number(count) })),
  );
}

const ROUNDS = 3;

/** The renderers take turns, so that a busy moment on the machine falls on both alike. */
async function frameTimes(renderers, scene, options) {
  const renders = renderers.map(
    (renderer) => () => renderer.render(scene, { width: 1920, height: 1080, sampling: 'hardware', ...options }),
  );
  // The first frames compile kernels and pipelines.
  for (const render of [...renders, ...renders]) await render();
  const best = renders.map(() => Infinity);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, render] of renders.entries()) {
      const time = await bestTime(render, { seconds: Number(flags.seconds) / ROUNDS, samples: 2 });
      best[index] = Math.min(best[index], time);
    }
  }
  return best;
}

const [ours, peer] = await contenders();
console.log(`Milliseconds for a frame. Ours: ${ours.description}. Peer: ${peer.description}.`);
printHeader('Scene', ...sampleCounts.flatMap((samples) => [`Ours, ${samples}x`, 'Peer', 'Ratio']));
const ratios = new Map();
for (const entry of flags.features ? FEATURES : SCENES) {
  const { name, input, options } = entry;
  if (names.length > 0 && !names.includes(name)) continue;
  if (input.startsWith(ASSETS) && !existsSync(input)) {
    printRow(name, 'skipped: GOLDRASTER_ASSETS does not hold it');
    continue;
  }
  const scene = await loadScene(input, flags.features || !existsSync(PANORAMA) ? {} : { environment: PANORAMA });
  const times = [];
  for (const samples of sampleCounts) times.push(await frameTimes([ours, peer], scene, { ...options, samples }));
  ratios.set(
    entry,
    times.map(([our, their]) => their / our),
  );
  printRow(name, ...times.flatMap(([our, their]) => [our, their, their / our]));
}

function printMean(label, entries) {
  const rows = entries.filter((entry) => ratios.has(entry)).map((entry) => ratios.get(entry));
  const means = sampleCounts.map((_, column) => geometricMean(rows.map((row) => row[column])));
  if (rows.length > 1)
    printRow(`**Geometric mean of ${label} ${rows.length}**`, ...means.flatMap((mean) => ['', '', mean]));
}
printMean('the first', CORE_SCENES);
printMean('all', SCENES);
await Promise.all([ours.dispose(), peer.dispose()]);
