import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { imageText } from '../../core/image/decode.js';
import { encodeImage } from '../../core/image/encode.js';
import { RENDERER_REVISION } from '../../core/revision.js';
import { assertGolden } from '../../golden/store/assert.js';
import { checkGolden, goldenPath } from '../../golden/store/golden.js';
import { writePicture } from '../../golden/store/image-file.js';
import { floatImage } from '../image/support.js';
import { scratch } from '../support/folder.js';
import { node, ROOT } from '../support/process.js';
import { frame, gradient, painted } from './support.js';

const original = gradient(20, 20);
const changed = painted(original, [[3, 4]], [0, 0, 0, 255]);
const statusOf = async (path, picture, update) => (await checkGolden(path, picture, { update })).status;

afterEach(() => vi.unstubAllEnvs());

describe('golden files', () => {
  it('are written only as far as the update mode allows, and carry their versions', async () => {
    const path = join(scratch(), 'a/b.png');
    const steps = [
      [original, 'none'],
      [original, 'new'],
      [changed, 'new'],
      [original, 'all'],
      [changed, 'all'],
      [changed, 'none'],
    ];
    const statuses = [];
    for (const [picture, update] of steps) statuses.push(await statusOf(path, picture, update));
    expect(statuses).toEqual(['missing', 'written', 'failed', 'passed', 'updated', 'passed']);
    const text = await imageText(readFileSync(path), path);
    expect(text).toEqual({ 'goldraster-format': '1', 'goldraster-revision': String(RENDERER_REVISION) });
  });

  it('hold translucent floats in EXR so that they match again exactly', async () => {
    const path = join(scratch(), 'a.EXR');
    const picture = (gain) => frame(30, 30, (x, y) => [(gain * x) / 7, y / 3, 1e-3, (x + 1) / 31]);
    expect(await statusOf(path, picture(1), 'new')).toBe('written');
    expect(await statusOf(path, picture(1), 'none')).toBe('passed');
    expect(await statusOf(path, picture(1.000001), 'none')).toBe('failed');
    await expect(statusOf(path, original, 'none')).rejects.toThrow('linear: true');
  });

  it('never take a NaN', async () => {
    const path = join(scratch(), 'a.exr');
    expect(
      await statusOf(
        path,
        floatImage(1, 1, () => [NaN, 0, 0, 0]),
        'all',
      ),
    ).toBe('failed');
    expect(existsSync(path)).toBe(false);
  });

  it('say when a failure comes with another renderer revision, or another size', async () => {
    const path = join(scratch(), 'a.png');
    await writePicture(path, original, { text: { 'goldraster-revision': '0' } });
    const messageFor = async (picture) => (await checkGolden(path, picture, { update: 'none' })).message;
    expect(await messageFor(original)).toBeUndefined();
    expect(await messageFor(changed)).toContain(`revision 0, and this is revision ${RENDERER_REVISION}`);
    expect(await messageFor(gradient(5, 6))).toContain('expected 20x20, got 5x6');
  });

  it.each([
    ['cut short', async () => (await encodeImage(original, 'png')).subarray(0, 90), /a\.png: cannot read this PNG/],
    ['empty', async () => '', /a\.png: the file is empty/],
    ['a pointer', async () => 'version https://git-lfs.github.com/spec/v1\n', /git lfs pull/],
    ['too new', () => encodeImage(original, 'png', { text: { 'goldraster-format': '2' } }), /has format 2/],
  ])('that are %s are errors until they are updated', async (_, content, message) => {
    const path = join(scratch(), 'a.png');
    writeFileSync(path, await content());
    await expect(statusOf(path, original, 'new')).rejects.toThrow(message);
    expect([await statusOf(path, original, 'all'), await statusOf(path, original, 'none')]).toEqual([
      'updated',
      'passed',
    ]);
  });

  it('are whole at every moment of parallel updates', async () => {
    const folder = scratch();
    const path = join(folder, 'a.png');
    await statusOf(path, original, 'new');
    const work = async (worker) => {
      for (let turn = 0; turn < 10; turn++)
        await statusOf(path, (worker + turn) % 2 ? original : changed, worker < 4 ? 'all' : 'none');
    };
    await Promise.all(Array.from({ length: 8 }, (_, worker) => work(worker)));
    expect(readdirSync(folder)).toEqual(['a.png']);
  });

  it('stay inside their folder whatever they are called', async () => {
    expect(goldenPath('g', 'a b/c:\\d')).toBe(join('g', 'a b', 'c%3a%5cd.png'));
    const name = fc
      .array(fc.constantFrom('.', '..', '/', '\\', 'a', '\0', 'C:'), { maxLength: 6 })
      .map((parts) => parts.join(''));
    const property = fc.property(name, (text) => {
      const isRefused = text.split('/').some((part) => ['', '.', '..'].includes(part));
      if (isRefused) expect(() => goldenPath('g', text)).toThrow('cannot name a golden');
      else expect(goldenPath('g', text)).toMatch(/^g[/\\][^\0:]+\.png$/);
    });
    await fc.assert(property, { seed: 3 });
  });
});

describe('assertGolden', () => {
  it('fails a missing golden under CI, and writes it elsewhere', async () => {
    const path = join(scratch(), 'a.png');
    vi.stubEnv('CI', 'true');
    await expect(assertGolden(original, path)).rejects.toThrow('There is no golden');
    expect(existsSync(path)).toBe(false);
    vi.stubEnv('CI', '');
    expect((await assertGolden(original, path)).status).toBe('written');
  });

  it('refuses a misspelt update mode', async () => {
    await expect(assertGolden(original, join(scratch(), 'a.png'), { update: 'al' })).rejects.toThrow('update must be');
  });

  it('takes ImageData and PNG bytes, leaves evidence of a failure, and clears it on update', async () => {
    const folder = scratch();
    const path = join(folder, 'a.png');
    await assertGolden({ width: 20, height: 20, data: new Uint8ClampedArray(original.pixels) }, path, { update: true });
    expect((await assertGolden(await encodeImage(original, 'png'), path)).status).toBe('passed');
    await expect(assertGolden(changed, path)).rejects.toMatchObject({ code: 'ERR_ASSERTION' });
    expect(readdirSync(join(folder, '__failures__'))).toEqual(['.gitignore', 'a.png', 'a.png.html']);
    vi.stubEnv('GOLDRASTER_UPDATE', '1');
    expect((await assertGolden(changed, path)).status).toBe('updated');
    expect(readdirSync(join(folder, '__failures__'))).toEqual(['.gitignore']);
  });
});

it('toMatchGolden follows CI and -u in a project of its own', () => {
  const project = scratch();
  mkdirSync(join(project, 'node_modules'));
  symlinkSync(ROOT, join(project, 'node_modules/goldraster'), 'junction');
  symlinkSync(join(ROOT, 'node_modules/vitest'), join(project, 'node_modules/vitest'), 'junction');
  writeFileSync(
    join(project, 'a.test.mjs'),
    `import { InputError } from 'goldraster';
     import 'goldraster/vitest';
     import { expect, test } from 'vitest';
     const pixels = Uint8Array.of(process.env.RED, 0, 0, 255, 1, 2, 3, 255);
     test('pair', () => expect({ width: 2, height: 1, pixels }).toMatchGolden('pair'));
     test('both entries share their modules', () => expect(expect({}).toMatchGolden('none')).rejects.toThrow(InputError));`,
  );
  const vitest = (env, ...args) =>
    node([join(ROOT, 'node_modules/vitest/vitest.mjs'), 'run', ...args], project, { CI: '1', ...env });
  const golden = join(project, '__goldens__/a.test.mjs/pair.png');

  expect(vitest({ RED: '1' })).toMatchObject({ status: 1, text: expect.stringContaining('There is no golden') });
  expect(existsSync(golden)).toBe(false);
  expect(vitest({ RED: '1' }, '-u').status).toBe(0);
  expect(vitest({ RED: '2' })).toMatchObject({ status: 1, text: expect.stringContaining('pair.png.html') });
  expect(vitest({ RED: '1' }).status).toBe(0);
});
