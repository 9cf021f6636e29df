import { mkdirSync, readFileSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { decodeImage, InputError, loadColorTable, loadScene } from '../../index.js';
import { renderer, renderFlat } from '../raster/support.js';
import { scratch } from '../support/folder.js';
import { cli } from '../support/process.js';
import { cubeText, square, worstDifference } from './support.js';

const table = (text) => loadColorTable(new TextEncoder().encode(text));
const decodeSrgb = (x) => (x <= 0.04045 ? x / 12.92 : ((x + 0.055) / 1.055) ** 2.4);
const clamp = (x) => Math.min(Math.max(x, 0), 1);
const INVERT = 'LUT_1D_SIZE 2\n1 1 1\n0 0 0\n';

/** Ties between channels, the ends of the range, and random colours. */
const SIGNALS = [
  ...Array.from({ length: 27 }, (_, index) => [1, 3, 9].map((step) => [0, 0.3, 1][Math.floor(index / step) % 3])),
  ...(await fc.sample(fc.array(fc.nat(1000), { minLength: 3, maxLength: 3 }), {
    seed: 3,
    numRuns: 37,
    plugins: [fc.unbiased()],
  })),
].map((color, index) => (index < 27 ? color : color.map((value) => value / 1000)));

async function expectGrade(text, map, encoding = 'srgb') {
  const decode = encoding === 'srgb' ? decodeSrgb : (x) => x ** 2.2;
  const nodes = SIGNALS.map((signal, index) => square(index % 8, index >> 3, 1, signal.map(decode)));
  const { pixels } = await renderFlat(nodes, 8, { lut: await table(text), encoding });
  const expected = SIGNALS.flatMap((signal) => [...map(signal).map((value) => 255 * clamp(value)), 255]);
  expect(worstDifference(expected, pixels)).toBeLessThan(0.52);
}

describe('grading', () => {
  it.each(['srgb', 'gamma22'])('reproduces an affine map of the %s signal, and clamps it', async (encoding) => {
    const affine = ([r, g, b]) => [0.2 + 0.7 * b, 1.3 * r - 0.2 * g, 1 - 0.5 * g - 0.25 * r];
    await expectGrade(cubeText(5, affine), affine, encoding);
  });

  // These are linear in each tetrahedron. Trilinear interpolation would give products instead.
  it('interpolates in tetrahedra', async () => {
    const extremes = ([r, g, b]) => [Math.min(r, g, b), Math.max(r, g), Math.min(g, b)];
    await expectGrade(cubeText(2, extremes), extremes);
    await expectGrade(cubeText(4, extremes), extremes);
  });

  it('gives each channel its own curve in a 1D table', async () => {
    const curves = ([r, g, b]) => [1 - Math.abs(2 * r - 1), 1 - g, Math.max(b - 0.5, 0)];
    await expectGrade('LUT_1D_SIZE 3\n0 1 0\n1 0.5 0\n0 0 0.5', curves);
  });

  it('stretches a table over its domain, and holds the ends outside it', async () => {
    const domain = 'DOMAIN_MIN 0.25 0 -1\nDOMAIN_MAX 0.75 2 1\n';
    const position = ([r, g, b]) => [clamp(2 * r - 0.5), g / 2, (b + 1) / 2];
    const halved = (color) => color.map((value) => value / 2);
    await expectGrade(cubeText(3, Array.from, domain), position);
    await expectGrade(`${domain}LUT_1D_SIZE 2\n0 0 0\n1 1 1`, position);
    await expectGrade(cubeText(3, Array.from, 'LUT_3D_INPUT_RANGE 0 2\n'), halved);
  });

  it('leaves the background colour and the floats alone', async () => {
    const nodes = [square(0, 0, 1, [1, 0, 0])];
    const graded = await renderFlat(nodes, 2, { lut: await table(INVERT), background: '#336699' });
    expect([...graded.pixels.subarray(0, 8)]).toEqual([0, 255, 255, 255, 0x33, 0x66, 0x99, 255]);
    expect(graded.linear).toEqual((await renderFlat(nodes, 2, { background: '#336699' })).linear);
  });
});

describe('a .cube file', () => {
  it.each([
    ['a byte order mark and CRLF', `\ufeff${INVERT.replaceAll('\n', '\r\n')}`],
    ['carriage returns alone', INVERT.replaceAll('\n', '\r')],
    ['comments and a title', '# a\n\nTITLE "No. #1, é"\n lut_1d_size\t2 # b\n1. +1.0 10E-1\n#c\n 0  .0\t0 '],
  ])('may have %s', async (_, text) => expect(await table(text)).toEqual(await table(INVERT)));

  it.each([
    ['', 'it has no LUT_3D_SIZE or LUT_1D_SIZE'],
    ['0 0 0', 'line 1: LUT_3D_SIZE or LUT_1D_SIZE must come before the entries'],
    ['LUT_3D_SIZE 130', 'line 1: LUT_3D_SIZE must be a whole number from 2 to 129, not 130'],
    ['LUT_1D_SIZE 1', 'line 1: LUT_1D_SIZE must be a whole number from 2 to 65536, not 1'],
    ['LUT_1D_SIZE 2\nLUT_3D_SIZE 2', 'line 2: this is a second size'],
    ['LUT_3D_SIZE 2', 'line 1: the table ends after 0 entries, and size 2 needs 8'],
    ['LUT_3D_SIZE 2\n0 0 0\n\n', 'line 2: the table ends after 1 entries, and size 2 needs 8'],
    [`${INVERT}0 0 0`, 'line 4: a table of size 2 has only 2 entries'],
    ['LUT_1D_SIZE 2\r\n\r\n0 0', 'line 3: an entry takes 3 numbers, and there are 2'],
    ['LUT_1D_SIZE 2\n0 0 0 0', 'line 2: an entry takes 3 numbers, and there are more'],
    ['LUT_1D_SIZE 2\n0,5 0 0', 'line 2: "0,5" is not a number'],
    ['LUT_1D_SIZE 2\nNaN 0 0', 'line 2: "NaN" is not a number'],
    ['LUT_1D_SIZE 2\n0 0x10 0', 'line 2: "0x10" is not a number'],
    ['LUT_1D_SIZE 2\n0 1e39 0', 'line 2: "1e39" is beyond'],
    [`${INVERT}DOMAIN_MAX 2 2 2`, 'line 4: "DOMAIN_MAX" is not a number, and keywords must come before'],
    [`\nDOMAIN_MIN 0 1 0\n${INVERT}`, "line 2: the domain's maximum must be above its minimum"],
    ['DOMAIN_MIN 0 0 0\nDOMAIN_MIN 0 0 0', 'line 2: the domain is given twice'],
    ['GAMMA 2.2', 'line 1: "GAMMA" is not a keyword'],
    ['L\0U\0T\0', 'not UTF-8 text'],
  ])('is refused for %j', async (text, message) => {
    await expect(table(text)).rejects.toThrow(`colour table: ${message}`);
  });

  it('gives finite entries or an InputError, however it is damaged', async () => {
    const text = cubeText(2, Array.from, 'DOMAIN_MAX 1 1 1\n');
    const junk = fc.string({ unit: fc.constantFrom(...'019e-.# \nN_'), maxLength: 4 });
    await fc.assert(
      fc.property(fc.nat(text.length), fc.nat(3), junk, async (at, cut, added) => {
        const result = await table(text.slice(0, at) + added + text.slice(at + cut)).catch((error) => error);
        expect(result instanceof InputError || result.entries.every(Number.isFinite)).toBe(true);
      }),
      { seed: 4, numRuns: 300 },
    );
  });

  it('is read again when it changes, and refused when it is too large', async () => {
    const path = join(scratch(), 'a.cube');
    writeFileSync(path, INVERT);
    expect(await loadColorTable(path)).toBe(await loadColorTable(path));
    writeFileSync(path, cubeText(2, Array.from));
    expect((await loadColorTable(path)).dimensions).toBe(3);
    truncateSync(path, 129 << 20);
    await expect(loadColorTable(path)).rejects.toThrow('over the limit of 128 MiB');
  });
});

describe("a table's path", () => {
  const RED = { mesh: { shape: 'plane' }, material: { baseColor: [1, 0, 0], unlit: true } };
  const SMALL = { width: 8, height: 8, toneMap: 'none' };
  const run = (...args) => cli(args);
  const middleOf = ({ pixels }) => [...pixels.subarray(4 * 36, 4 * 36 + 3)];
  const middleOfFile = async (path) => middleOf(await decodeImage(readFileSync(path), path));

  function project(defaults = {}) {
    const folder = join(scratch(), 'my project');
    mkdirSync(folder);
    writeFileSync(join(folder, 'My Look.CUBE'), INVERT);
    const scene = { version: 1, nodes: [RED], environment: 'none', defaults: { ...SMALL, ...defaults } };
    writeFileSync(join(folder, 'red.json'), JSON.stringify(scene));
    return (name) => join(folder, name);
  }

  it('starts from the scene file', async () => {
    const scene = await loadScene(project({ lut: 'My Look.CUBE' })('red.json'));
    expect(middleOf(await renderer.render(scene))).toEqual([0, 255, 255]);
  });

  it.each(['../outside.cube', 'link.cube'])('may not lead out of the folder of a scene file by %s', async (lut) => {
    const file = project({ lut });
    writeFileSync(file('../outside.cube'), INVERT);
    symlinkSync('../outside.cube', file('link.cube'));
    await expect(loadScene(file('red.json'))).rejects.toThrow(/defaults\.lut: .* is outside the model's folder/);
    expect((await loadScene(file('red.json'), { root: file('..') })).defaults.lut.size).toBe(2);
  });

  it('starts from the suite', async () => {
    const file = project();
    const suite = { version: 1, options: { lut: 'My Look.CUBE' }, scenes: ['red.json'] };
    writeFileSync(file('suite.json'), JSON.stringify(suite));
    expect(run('test', file('suite.json'), '--update').status).toBe(0);
    expect(await middleOfFile(file('goldens/red.png'))).toEqual([0, 255, 255]);
  });

  it('starts from the manifest, and a batch renders again when the table changes', async () => {
    const file = project();
    const line = { input: 'red.json', output: 'red.png', options: { lut: 'My Look.CUBE' } };
    writeFileSync(file('jobs.jsonl'), JSON.stringify(line));
    expect(run('batch', file('jobs.jsonl')).status).toBe(0);
    expect(await middleOfFile(file('red.png'))).toEqual([0, 255, 255]);
    writeFileSync(file('My Look.CUBE'), 'LUT_1D_SIZE 2\n0 0 1\n0 0 1');
    expect(run('batch', file('jobs.jsonl')).status).toBe(0);
    expect(await middleOfFile(file('red.png'))).toEqual([0, 0, 255]);
  });

  it('is named, with the line, when the command line gets a bad table', () => {
    const file = project();
    writeFileSync(file('bad.cube'), 'LUT_1D_SIZE 2\n0 0 x\n');
    const { status, stderr } = run('render', file('red.json'), '--lut', file('bad.cube'), '-o', file('red.png'));
    expect([status, stderr]).toEqual([2, `goldraster: ${file('bad.cube')}: line 2: "x" is not a number\n`]);
  });
});
