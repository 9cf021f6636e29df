import { poseScene } from '#dist/core/scene/pose.js';
import { createRenderer, InputError, loadEnvironment, loadScene } from '#dist/index.js';
import { mutation } from './mutate.js';
import { makeSeeds } from './seeds.js';

const SIDE = 16;

/** What back ends take for granted of a draw. */
function isSound({ indices, positions, normals, tangents, colors, uvSets }) {
  const count = positions.length / 3;
  const arrays = [
    [positions, 3],
    [normals, 3],
    [tangents, 4],
    [colors, 4],
    ...[...uvSets.values()].map((uvs) => [uvs, 2]),
  ];
  const fits = ([values, size]) => !values || (values.length === size * count && values.every(Number.isFinite));
  return indices.every((index) => index < count) && arrays.every(fits);
}

async function draw(bytes, renderer, environment) {
  const scene = await loadScene(bytes, { environment, threads: 1 });
  const { draws, cameras } = await poseScene(scene, { time: 0.4 });
  if (!draws.every(isSound)) throw new Error('a draw has a bad index or value');
  const frame = await renderer.render(scene, {
    width: SIDE,
    height: SIDE,
    time: 0.4,
    camera: cameras[0]?.index,
    linear: true,
  });
  if (!frame.linear.every(Number.isFinite)) throw new Error('the picture has a value that is not finite');
}

/** Renders `count` mutations. Anything but a sound picture or a one-line InputError is a failure. */
export async function runTrials(first, count) {
  const seeds = await makeSeeds();
  const environment = await loadEnvironment({ color: [1, 1, 1] }, { threads: 1 });
  await using renderer = await createRenderer({ threads: 1 });
  const tally = { pictures: 0, refusals: 0, failures: [], slowest: { number: first, cpuMs: 0 } };
  for (let number = first; number < first + count; number++) {
    const before = process.cpuUsage();
    try {
      await draw(mutation(seeds, number), renderer, environment);
      tally.pictures++;
    } catch (error) {
      if (error instanceof InputError && /^.{10,600}$/.test(error.message)) tally.refusals++;
      else tally.failures.push(`mutation ${number}: ${error?.stack ?? error}`);
    }
    const { user, system } = process.cpuUsage(before);
    if ((user + system) / 1000 > tally.slowest.cpuMs) tally.slowest = { number, cpuMs: (user + system) / 1000 };
  }
  return tally;
}
