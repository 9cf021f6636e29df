// Renders a seeded mix of scenes, sizes and options in one process, and fails unless memory is flat after warm-up.
// Usage: node bench/soak.js [--renders N] [--backend cpu|gpu]
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { BUILTIN_SCENES } from '#dist/core/builtin/registry.js';
import { createRenderer, encodeImage, InputError, loadEnvironment, loadScene } from '#dist/index.js';
import { ASSETS } from './support.js';

const MODELS = ['Duck', 'Fox', 'BoxAnimated', 'CesiumMan', 'AnimatedMorphCube', 'TextureSettingsTest'];
const CHECKPOINTS = 10;
/** How far the last three checkpoints may lie above the three before them. */
const ALLOWED_GROWTH = 1.05;

const { values: flags } = parseArgs({
  options: { renders: { type: 'string', default: '2000' }, backend: { type: 'string', default: 'cpu' } },
});
setFlagsFromString('--expose-gc');
const collect = runInNewContext('gc');

let seed = 1;
function pick(choices) {
  seed = (seed * 48271) % 2147483647;
  return choices[seed % choices.length];
}
const below = (count) => pick([...Array(count).keys()]);

const models = MODELS.map((name) => join(ASSETS, 'models', name, 'glTF', `${name}.gltf`)).filter(existsSync);
if (models.length === 0) console.log('The public models are absent, so only built-in scenes are in the mix.');
const inputs = [...Object.keys(BUILTIN_SCENES), ...models];
const environment = await loadEnvironment('studio');
const renderer = await createRenderer({ backend: flags.backend });

function renderOnce(scene) {
  return renderer.render(scene, {
    width: 32 + below(225),
    height: 32 + below(225),
    samples: pick([1, 4]),
    orbit: [below(360), 30 + below(90)],
    time: below(20) / 10,
    toneMap: pick(['neutral', 'aces']),
    background: pick(['transparent', 'environment', 'white']),
  });
}

/** As in a service: a fresh load, four views at once, an encode, and now and then a request that fails. */
async function job() {
  const scene = await loadScene(pick(inputs), { environment: below(25) ? environment : { color: [1, 1, below(9)] } });
  const frames = await Promise.all(Array.from({ length: 4 }, () => renderOnce(scene)));
  await encodeImage(frames[0], pick(['png', 'png', 'jpeg', 'webp']));
  if (below(10) > 0) return frames.length;
  await renderer.render(scene, { camera: 99 }).catch((error) => {
    if (!(error instanceof InputError)) throw error;
  });
  return frames.length;
}

const rows = [];
for (let renders = 0; rows.length < CHECKPOINTS;) {
  while (renders < (Number(flags.renders) * (rows.length + 1)) / CHECKPOINTS) renders += await job();
  collect();
  await sleep(50);
  collect();
  const [resident, heap] = [process.memoryUsage.rss(), process.memoryUsage().heapUsed].map((bytes) =>
    Math.round(bytes / 2 ** 20),
  );
  rows.push({ renders, resident, heap });
  console.log(`${String(renders).padStart(6)} renders: ${resident} MB resident, ${heap} MB of JavaScript heap`);
}
await renderer.dispose();

const total = (some) => some.reduce((sum, { resident }) => sum + resident, 0);
const growth = total(rows.slice(-3)) / total(rows.slice(-6, -3));
console.log(`After warm-up, resident memory changed by a factor of ${growth.toFixed(3)}.`);
if (growth > ALLOWED_GROWTH) process.exitCode = 1;
