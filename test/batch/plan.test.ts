import { relative } from 'node:path';
import { expect, test } from 'vitest';
import { outputPaths } from '../../golden/batch/job.js';
import { planJobs } from '../../golden/batch/plan.js';
import { workspace } from './support.js';

const NOTHING = { load: {}, options: {}, sequence: {} };
const empty = (...names) => Object.fromEntries(names.map((name) => [name, '']));

async function outputs(files, sources, output, settings = {}) {
  const { path } = workspace(files);
  const jobs = await planJobs(sources.map(path), { ...NOTHING, output: output && path(output), ...settings });
  return jobs.map((job) => relative(path('.'), outputPaths(job, [{ view: 'front', frame: 0 }])[0]));
}

test('a folder gives its models in any case, and {dir} mirrors it', async () => {
  const files = empty('in/a.glb', 'in/x y/B.GLTF', 'in/x y/b.bin');
  expect(await outputs(files, ['in'], 'out/{dir}/{name}.png')).toEqual(['out/a.png', 'out/x y/B.png']);
});

test('overlapping sources give each model once, and odd names stay text', async () => {
  const files = empty('in/[a].glb', 'in/{view}.glb', 'in/a.glb');
  const paths = await outputs(files, ['in/[a].glb', 'in/*.glb'], 'out/{name}.png');
  expect(paths).toEqual(['out/[a].png', 'out/a.png', 'out/{view}.png']);
});

test('no model name leads out of the output folder', async () => {
  expect(await outputs(empty('in/...glb'), ['in/...glb'], 'out/{name}/a.png')).toEqual(['out/_/a.png']);
});

test.each([
  [['in/x/a.glb', 'in/y/a.glb'], '{name}.png', '{dir}/{name}.png'],
  [['in/a.glb', 'in/a.gltf'], '{name}.png', '{name}.{ext}.png'],
  [['in/a.glb', 'in/b.glb'], 'same.png', '{name}.png'],
])('%j may not share %s', async (names, clashing, distinct) => {
  await expect(outputs(empty(...names), ['in'], clashing)).rejects.toThrow(/would both write/);
  expect(new Set(await outputs(empty(...names), ['in'], distinct)).size).toBe(2);
});

const manifest = (...lines) => ({ 'jobs.jsonl': lines.map((line) => JSON.stringify(line)).join('\n') });

test.each([[{ turntable: 8 }], [{ fps: 30 }]])(
  'a picture may not be a frame of a sequence with %j',
  async (sequence) => {
    const files = manifest(
      { input: 'a.glb', output: 'a-0007.png' },
      { input: 'b.glb', output: 'a-{frame}.png', ...sequence },
    );
    await expect(outputs(files, ['jobs.jsonl'])).rejects.toThrow(/would both write .*a-0007.png/);
  },
);

test('a manifest line overrides the settings, and its paths start at the manifest', async () => {
  const line = { input: 'a.glb', output: 'a.jpg', environment: 'sky.hdr', options: { width: 8 } };
  const { path } = workspace({ 'x/JOBS.JSONL': `\ufeff${JSON.stringify(line)}\r\n\r\n` });
  const [job] = await planJobs([path('x/JOBS.JSONL')], { ...NOTHING, options: { width: 4, height: 5 } });
  expect(job).toMatchObject({
    input: path('x/a.glb'),
    folder: path('x'),
    load: { environment: path('x/sky.hdr') },
    options: { width: 8, height: 5 },
  });
});

test.each([
  ['{"input": "a.glb"}\n{"input" "b"}', /jobs.jsonl: line 2: not valid JSON/],
  ['{"output": "a.png"}', /line 1: "input" is missing/],
  ['{"input": "a.glb", "size": 4}', /line 1: unknown option "size"/],
  ['{"input": "a.glb", "options": {"width": 0}}', /line 1: options.width must be/],
  ['{"input": "a.glb", "version": 2}', /version must be 1/],
  ['{"input": "a.glb", "output": "a.gif"}', /must end in/],
  ['{"input": "a.glb", "output": "{nmae}.png"}', /\{nmae\} is not one of/],
  ['{"input": "a.glb"}', /has no output/],
  ['\n', /lists no models/],
])('the manifest %j is refused', async (text, cause) => {
  await expect(outputs({ 'jobs.jsonl': text }, ['jobs.jsonl'])).rejects.toThrow(cause);
});

test('a glob that matches nothing is an error', async () => {
  await expect(outputs({}, ['*.glb'], '{name}.png')).rejects.toThrow(/nothing matches/);
});
