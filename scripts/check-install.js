// Installs the last commit into empty projects, from a packed tarball and from a git URL, and uses it there.
// The tarball goes in with no optional packages and no install scripts, as in a slim container.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempDisposableSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

const ROOT = join(import.meta.dirname, '..');
using temporary = mkdtempDisposableSync(join(tmpdir(), 'goldraster install '));
const scratch = temporary.path;

/** Valid both as JavaScript and as TypeScript. */
const PROGRAM = `
import { compare, createRenderer, decodeImage, encodeImage, loadScene } from 'goldraster';
const scene = await loadScene('sphere-grid');
await using renderer = await createRenderer({ threads: 2 });
const frame = await renderer.render(scene, { width: 256, height: 256, background: 'white', linear: true });
const files = [await encodeImage(frame, 'png'), await encodeImage(frame, 'jpeg'), await encodeImage(frame, 'webp')];
const images = await Promise.all(files.map((bytes) => decodeImage(bytes, 'picture')));
console.log(compare(frame, images[0]).pass, images.map(({ width }) => width).join(), frame.linear.length);
// @ts-expect-error: the types know which values an option takes.
await renderer.render(scene, { samples: 3 }).catch(() => {});
`;

const TEST = `
import { createRenderer, loadScene } from 'goldraster';
import 'goldraster/vitest';
import { expect, test } from 'vitest';
test('ball', { timeout: 60_000 }, async () => {
  await using renderer = await createRenderer({ threads: 2 });
  const scene = await loadScene('grey-ball');
  const frame = await renderer.render(scene, { width: 64, height: 64 });
  await expect(frame).toMatchGolden('ball');
  // @ts-expect-error: the types know the matcher's arguments.
  await expect(expect(frame).toMatchGolden(1)).rejects.toThrow();
});
`;

const TYPE_CHECK = [join(ROOT, 'node_modules/.bin/tsc'), '--noEmit', '--strict', '--module', 'nodenext'];

function run(cwd, command, ...args) {
  return execFileSync(command, args, { cwd, encoding: 'utf8', env: { ...process.env, XDG_CACHE_HOME: scratch } });
}

/** Returns what `--backend auto` chose, and the project's folder. */
function installAndUse(name, ...installArgs) {
  const project = join(scratch, name);
  mkdirSync(project);
  writeFileSync(join(project, 'package.json'), '{"private": true, "type": "module"}');
  run(project, 'npm', 'install', '--no-audit', '--no-fund', ...installArgs);

  for (const file of ['use.js', 'use.ts']) writeFileSync(join(project, file), PROGRAM);
  assert.equal(run(project, process.execPath, 'use.js'), 'true 256,256,256 262144\n');
  run(project, ...TYPE_CHECK, 'use.ts');

  const render = ['render', 'grey-ball', '-o', 'ball.png', '--size', '64', '--backend', 'auto', '--json'];
  const result = JSON.parse(run(project, join(project, 'node_modules/.bin/goldraster'), ...render));
  assert.equal(readFileSync(join(project, 'ball.png')).toString('latin1', 1, 4), 'PNG');
  console.log(`${name}: the API, types and command work; auto chose ${result.backend} (${result.description})`);
  return { ...result, project };
}

function useMatcher(project) {
  run(project, 'npm', 'install', '--no-audit', '--no-fund', '--ignore-scripts', 'vitest');
  writeFileSync(join(project, 'ball.test.ts'), TEST);
  run(project, ...TYPE_CHECK, 'ball.test.ts');
  for (const flags of [['--update'], []]) run(project, join(project, 'node_modules/.bin/vitest'), 'run', ...flags);
  assert.deepEqual(readdirSync(join(project, '__goldens__/ball.test.ts')), ['ball.png']);
  console.log('vitest: the matcher and its types work');
}

const clone = join(scratch, 'clone');
run(ROOT, 'git', 'clone', '--quiet', '.', clone);
run(clone, 'npm', 'install', '--include=dev', '--no-audit', '--no-fund');
const tarball = join(clone, run(clone, 'npm', 'pack', '--silent').trim().split('\n').at(-1));

const slim = installAndUse('tarball', '--omit=optional', '--ignore-scripts', tarball);
assert.match(slim.fallbackReason, /webgpu/);
assert.deepEqual(
  readdirSync(slim.project, { recursive: true }).filter((path) => path.endsWith('.node')),
  [],
);
useMatcher(slim.project);
installAndUse('git', `git+${pathToFileURL(clone)}`);
