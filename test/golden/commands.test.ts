import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { readPicture, writePicture } from '../../golden/store/image-file.js';
import { floatImage } from '../image/support.js';
import { scratch } from '../support/folder.js';
import { hasGpu } from '../support/gpu.js';
import { cli } from '../support/process.js';
import { gradient, painted } from './support.js';

async function folderOfImages() {
  const folder = scratch();
  const files = {
    'a.png': gradient(20, 20),
    'b c.PNG': painted(gradient(20, 20), [[3, 4]], [25, 24, 100, 255]),
    'small.png': gradient(5, 5),
    'a.exr': floatImage(2, 1, (x) => [x, 50, 0, 1]),
    'b.exr': floatImage(2, 1, (x) => [x, 51, 0, 1]),
  };
  for (const [name, picture] of Object.entries(files)) await writePicture(join(folder, name), picture);
  return folder;
}

describe('goldraster diff', () => {
  it('is exact by default, and writes the heat map', async () => {
    const folder = await folderOfImages();
    const { status, stdout } = cli(['diff', 'a.png', 'b c.PNG', '--json', '-o', 'heat.png'], folder);
    expect(status).toBe(1);
    expect(JSON.parse(stdout)).toMatchObject({ pass: false, different: 1, bytes: { max: 2, maxAt: [3, 4] } });
    expect((await readPicture(join(folder, 'heat.png'))).pixels[4 * 83]).toBe(255);
  });

  it.each([
    [['a.png', 'a.png'], 0, 'PASS'],
    [['a.png', 'b c.PNG', '--codes', '2'], 0, '1 by colour'],
    [['a.png', 'b c.PNG', '--mask', '3,4,1,1'], 0, '1 by mask'],
    [['a.exr', 'b.exr'], 1, 'max 1 at 0,0'],
    [['a.png', 'small.png', '-o', 'heat.png', '--report', 'r.html'], 1, 'expected 20x20, got 5x5'],
    [['a.png', 'a.exr'], 2, 'a.exr holds floats'],
    [['a.png', 'gone.png'], 2, 'gone.png: cannot read'],
    [['a.png', 'small.png', '-o', './a.png'], 2, 'cannot be written over'],
  ])('%j exits with %d', async (args, status, text) => {
    expect(cli(['diff', ...args], await folderOfImages())).toMatchObject({
      status,
      text: expect.stringContaining(text),
    });
  });
});

const SMALL = ['punctual-lights', '--env', 'none', '--size', '96x96', '--threads', '1'];

function gpuSuite() {
  const folder = scratch();
  const suite = { version: 1, environment: 'none', options: { width: 64, height: 64 }, backends: ['cpu', 'gpu'] };
  writeFileSync(join(folder, 'goldraster.suite.json'), JSON.stringify({ ...suite, scenes: ['punctual-lights'] }));
  return folder;
}

describe.skipIf(!hasGpu)('with an adapter', () => {
  it('compare passes, and writes its pictures', () => {
    const folder = scratch();
    const { status, stdout } = cli(['compare', ...SMALL, '--backend', 'gpu', '--json', '--images', '.'], folder);
    expect({ status, ...JSON.parse(stdout) }).toMatchObject({ status: 0, tolerance: 'strict', warnings: [] });
    expect(readdirSync(folder)).toEqual(['cpu.png', 'gpu.png', 'heat-map.png', 'report.html']);
  });

  it('compare fails a 1% exposure error', () => {
    const { status, stdout } = cli(['compare', ...SMALL, '--inject-exposure', '1'], scratch());
    expect(status).toBe(1);
    expect(stdout).toMatch(/is (0\.9\d*|1(\.0\d*)?)% brighter/);
  });

  it('inspect gives the pixel of the GPU beside that of the CPU', () => {
    const { bytes, gpu } = JSON.parse(
      cli(['inspect', ...SMALL, '--backend', 'gpu', '--pixel', '48,48', '--json']).stdout,
    );
    expect(bytes[3]).toBe(255);
    for (const [channel, code] of bytes.entries()) expect(Math.abs(gpu.bytes[channel] - code)).toBeLessThanOrEqual(1);
  });

  it('a suite writes one golden for both back ends', () => {
    const folder = gpuSuite();
    expect(cli(['test', '-u'], folder)).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('1 written, 1 passed'),
    });
    expect(readdirSync(join(folder, 'goldens'))).toEqual(['punctual-lights.png']);
  });
});

describe.runIf(process.platform === 'linux')('without an adapter', () => {
  it.each([[['compare', ...SMALL]], [['test', '-u']]])('%j exits with 3', (args) => {
    const folder = gpuSuite();
    const none = join(folder, 'no-driver.json');
    expect(cli(args, folder, { VK_ICD_FILENAMES: none, VK_DRIVER_FILES: none }).status).toBe(3);
  });
});
