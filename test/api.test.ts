import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { compare, describeResult, inspectPixel, loadScene, verifyPort } from '../index.js';
import { nodeScript, ROOT } from './support/process.js';

const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const rows = read('docs/api.md')
  .split('## Exports')[1]
  .split('\n')
  .filter((line) => line.startsWith('|'));
const documented = (column) => rows.flatMap((row) => row.split('|')[column].match(/(?<=`)\w+(?=`)/g) ?? []).sort();

it('docs/api.md lists exactly the values that the built package exports', () => {
  const { stdout } = nodeScript("console.log(JSON.stringify(Object.keys(await import('goldraster'))))");
  expect(JSON.parse(stdout).sort()).toEqual(documented(2));
});

it('docs/api.md lists exactly the types that index.ts exports', () => {
  const source = read('index.ts');
  const names = [...source.matchAll(/\{([^}]*)\}/g)].flatMap(([, list]) => list.replaceAll('type ', '').match(/\w+/g));
  expect(source).not.toContain('*');
  expect(names.sort()).toEqual([...documented(2), ...documented(3)].sort());
});

it('describes each kind of result', async () => {
  const image = { width: 1, height: 1, pixels: Uint8Array.of(1, 2, 3, 255) };
  const scene = await loadScene('grey-ball', { environment: 'none' });
  expect(describeResult(compare(image, image))).toMatch(/^PASS at tolerance exact/);
  expect(describeResult(await verifyPort({ code: '' }, 'f0=f0'))).toMatch(/^PASS f0 = f0/);
  expect(describeResult(await inspectPixel(scene, [0, 0], { width: 8, height: 8 }))).toMatch(/^Pixel 0,0 of 8x8/);
  expect(describeResult({ stages: [], warnings: [] })).toBe('PASS at every stage');
  expect(() => describeResult(image)).toThrow('describeResult takes');
});
