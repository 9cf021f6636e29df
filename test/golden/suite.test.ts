import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { junitXml } from '../../golden/suite/junit.js';
import { selectCases } from '../../golden/suite/select.js';
import { loadSuite } from '../../golden/suite/suite.js';
import { scratch } from '../support/folder.js';
import { cli } from '../support/process.js';

const SUITE = {
  version: 1,
  environment: 'none',
  options: { width: 24, height: 24 },
  scenes: ['punctual-lights'],
  views: { front: {}, side: { orbit: [60, 80] } },
};

function saved(changes, folder = scratch()) {
  const path = join(folder, 'goldraster.suite.json');
  writeFileSync(path, `\uFEFF${JSON.stringify({ ...SUITE, ...changes }, null, 2).replaceAll('\n', '\r\n')}`);
  return path;
}

describe('a suite file', () => {
  it('multiplies out, with later options over earlier ones and paths relative to itself', async () => {
    const folder = scratch();
    const scenes = [{ source: 'models/A b.GLB', options: { width: 8, exposure: 1 }, environment: 'sky.hdr' }];
    const optionSets = { plain: {}, dim: { exposure: -1 } };
    const { cases } = await loadSuite(saved({ scenes, optionSets, backends: ['cpu', 'gpu'] }, folder));
    expect(cases).toHaveLength(8);
    expect(cases[7]).toMatchObject({
      name: 'A b/side/dim (gpu)',
      scene: { source: join(folder, 'models/A b.GLB'), load: { environment: join(folder, 'sky.hdr') } },
      options: { width: 8, height: 24, exposure: -1, orbit: [60, 80] },
      golden: join(folder, 'goldens/A b/side/dim.png'),
    });
    expect(cases[6].golden).toBe(cases[7].golden);
  });

  it.each([
    [{ version: 2 }, /version: must be 1/],
    [{ scenes: [] }, /scenes: Too small/],
    [{ veiws: {} }, /"veiws"/],
    [{ views: {} }, /views: must not be empty/],
    [{ views: { a: { samples: 3 } } }, /views\.a\.samples must be 1 or 4/],
    [{ scenes: [{ source: 'a', tolerance: { codes: -1 } }] }, /scenes\[0\]\.tolerance: .*"codes"/],
    [{ scenes: ['a/x.glb', 'b/X.glb'] }, /scenes\[1\]: two cases would share/],
    [{ scenes: [{ source: 'a', name: '../up' }] }, /scenes\[0\]: .*cannot name a golden/],
  ])('is refused with the place and the cause: %j', async (changes, message) => {
    await expect(loadSuite(saved(changes))).rejects.toThrow(message);
  });
});

describe('selection', () => {
  const suiteOf = (names) => ({ path: 's', cases: names.map((name) => ({ name })) });

  it('shards every case exactly once', async () => {
    const size = fc.integer({ min: 1, max: 40 });
    const property = fc.property(size, size, (length, count) => {
      const suite = suiteOf(Array.from({ length }, (_, i) => `${i}`));
      const shards = Array.from({ length: count }, (_, i) => selectCases(suite, { shard: { index: i + 1, count } }));
      expect(shards.flat()).toEqual(suite.cases);
      expect(Math.max(...shards.map((shard) => shard.length))).toBe(Math.ceil(length / count));
    });
    await fc.assert(property, { seed: 4 });
  });

  it('filters by text or by whole name, and refuses to run nothing', () => {
    const suite = suiteOf(['a/front', 'a/front (gpu)', 'b/side']);
    expect(selectCases(suite, { filter: 'a/*(gpu' })).toEqual([suite.cases[1]]);
    expect(selectCases(suite, { case: 'a/front' })).toEqual([suite.cases[0]]);
    expect(() => selectCases(suite, { filter: 'c' })).toThrow('no case matches "c"');
  });
});

it('keeps names as text in JUnit', () => {
  const xml = junitXml(
    's',
    [{ name: '"<a>&\0', status: 'error', message: ']]>', warnings: [], seconds: 1, replay: '' }],
    1,
  );
  expect(xml).toContain('name="&#34;&#60;a&#62;&#38;\uFFFD" time="1"><error type="error" message="]]&#62;">');
  expect(xml).toContain('tests="1" failures="0" errors="1"');
});

describe('goldraster test', () => {
  it('goes through missing, write, pass, break and update', () => {
    const folder = scratch();
    const run = (...args) => {
      const { status, stdout } = cli(['test', '--json', '--threads', '1', ...args], folder);
      return { status, ...JSON.parse(stdout) };
    };
    saved({}, folder);
    expect(run()).toMatchObject({ status: 1, counts: { missing: 2 } });
    expect(existsSync(join(folder, 'goldens'))).toBe(false);
    expect(run('--update')).toMatchObject({ status: 0, counts: { written: 2 } });

    saved({ views: { front: {}, side: { orbit: [61, 80] } } }, folder);
    const broken = run('--junit', 'junit.xml');
    expect(broken).toMatchObject({ status: 1, pass: false, counts: { passed: 1, failed: 1 } });
    expect(broken.cases[1].replay).toBe('npx goldraster test goldraster.suite.json --case punctual-lights/side');
    expect(readFileSync(join(folder, 'junit.xml'), 'utf8')).toContain('tests="2" failures="1"');
    expect(readFileSync(join(folder, broken.report), 'utf8')).toContain('data:image/png');
    expect(run('-u', '--shard', '2/2')).toMatchObject({ status: 0, counts: { updated: 1, passed: 0 }, obsolete: [] });

    saved({ views: { side: { orbit: [61, 80] } }, scenes: ['punctual-lights', 'gone.glb'] }, folder);
    const obsolete = [join('goldens/punctual-lights/front.png')];
    expect(run()).toMatchObject({ status: 2, counts: { passed: 1, error: 1 }, obsolete });
  });

  it('names the field of a mask that is wrong', () => {
    const folder = scratch({ 'a.json': { version: 1, scenes: ['grey-ball'], tolerance: { mask: [{ x: 1 }] } } });
    expect(cli(['test', 'a.json'], folder).stderr).toContain('a.json: tolerance.mask[0].y: ');
  });

  it('does not write a report over the suite', () => {
    const folder = scratch({ 'a.json': { version: 1, scenes: ['grey-ball'] } });
    expect(cli(['test', 'a.json', '--junit', 'a.json'], folder).stderr).toContain('a.json: this is an input');
  });

  it.each([
    [['--shard', '0/2'], '--shard must be'],
    [[], 'goldraster.suite.json: cannot read'],
  ])('refuses %j', (args, message) => {
    expect(cli(['test', ...args], scratch())).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  });
});
