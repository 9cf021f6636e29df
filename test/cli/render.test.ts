import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { createRenderer, decodeFloatImage, decodeImage, encodeImage, loadScene } from '../../index.js';
import { sharedScratch } from '../support/folder.js';
import { CLI } from '../support/process.js';

const folder = sharedScratch();

function goldraster(args, { input, env } = {}) {
  const options = { cwd: folder, input, env: { ...process.env, XDG_CACHE_HOME: folder, ...env } };
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], options);
  return { status, stdout, stderr: String(stderr) };
}
const read = (name) => readFileSync(join(folder, name));

/** One unlit triangle of linear 0.5 grey, with its right angle at the origin. */
const TRIANGLE = JSON.stringify({
  asset: { version: '2.0' },
  extensionsUsed: ['KHR_materials_unlit', 'ACME_sparkle'],
  scenes: [{ nodes: [0] }],
  nodes: [{ mesh: 0 }],
  meshes: [{ primitives: [{ attributes: { POSITION: 0 }, material: 0 }] }],
  materials: [
    { pbrMetallicRoughness: { baseColorFactor: [0.5, 0.5, 0.5, 1] }, extensions: { KHR_materials_unlit: {} } },
  ],
  accessors: [{ bufferView: 0, componentType: 5126, count: 3, type: 'VEC3', min: [0, 0, 0], max: [1, 1, 0] }],
  bufferViews: [{ buffer: 0, byteLength: 36 }],
  buffers: [
    {
      byteLength: 36,
      uri: `data:application/octet-stream;base64,${Buffer.from(Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0).buffer).toString('base64')}`,
    },
  ],
});
writeFileSync(join(folder, 'my {model}.gltf'), TRIANGLE);
const RENDER = ['render', 'my {model}.gltf', '--size', '16x12', '--env', 'none', '--threads', '1'];

describe('goldraster render', () => {
  it('writes what the API renders, and warns on standard error', async () => {
    const { status, stdout, stderr } = goldraster([
      ...RENDER,
      '-o',
      'a b.PNG',
      '--exposure',
      '-1',
      '--orbit',
      '-20,80',
      '--json',
    ]);
    expect([status, stderr]).toEqual([0, expect.stringMatching(/^goldraster: warning: .*ACME_sparkle.*\n$/)]);
    expect(JSON.parse(stdout)).toMatchObject({ backend: 'cpu', outputs: [{ path: 'a b.PNG', width: 16, height: 12 }] });
    const renderer = await createRenderer({ threads: 1 });
    const scene = await loadScene(Buffer.from(TRIANGLE), { environment: 'none' });
    const { pixels } = await renderer.render(scene, { width: 16, height: 12, exposure: -1, orbit: [-20, 80] });
    await renderer.dispose();
    expect([...(await decodeImage(read('a b.PNG'), 'output')).pixels]).toEqual([...pixels]);
  });

  it('writes floats to EXR', async () => {
    expect(goldraster([...RENDER, '-o', 'a.exr', '--exposure', '3']).status).toBe(0);
    expect(Math.max(...(await decodeFloatImage(read('a.exr'), 'output')).linear)).toBe(4);
  });

  it.each(['png', 'jpeg', 'webp'])('pipes a model in and %s out', async (format) => {
    const args = ['render', '-', ...RENDER.slice(2), '-o', '-', '--format', format];
    const { status, stdout } = goldraster(args, { input: TRIANGLE });
    expect([status, stdout.subarray(0, 12).toString('latin1')]).toEqual([
      0,
      expect.stringContaining({ png: 'PNG', jpeg: 'JFIF', webp: 'WEBP' }[format]),
    ]);
    expect(await decodeImage(stdout, 'output')).toMatchObject({ width: 16, height: 12 });
  });

  it('names several pictures by a template', () => {
    const args = [...RENDER, '-o', 'many/{name}-{view}-{frame}.png', '--views', 'front,top', '--turntable', '2'];
    expect(goldraster(args).status).toBe(0);
    expect(readdirSync(join(folder, 'many')).sort()).toEqual(
      ['front-0000', 'front-0001', 'top-0000', 'top-0001'].map((end) => `my {model}-${end}.png`),
    );
  });

  it.each([
    [['--size', '0x4'], '--size: the width must be'],
    [['--samples', '3'], '--samples must be 1 or 4, not 3'],
    [['--exposure', 'bright'], 'not "bright"'],
    [['--camera', '0'], 'there is no camera 0'],
    [['--camera', '{"fov":0}'], '--camera.fov must be'],
    [['--limit', 'lights=9', '--limit', 'triangles=5'], 'triangles limit of 5'],
    [['--turntable', '2'], 'need different names'],
    [['-o', '{nmae}.png'], '{nmae} is not one of'],
    [['-o', 'kept.gif'], 'must end in'],
    [['-o', '-', '--json'], 'cannot both'],
    [['--env', 'missing.hdr'], 'missing.hdr'],
    [['--sample', '1'], "unknown option '--sample'"],
  ])('answers %j with exit 2 and one line, and keeps the output', (args, message) => {
    writeFileSync(join(folder, 'kept.png'), 'earlier');
    const { status, stderr } = goldraster(['render', 'grey-ball', ...RENDER.slice(2), '-o', 'kept.png', ...args]);
    expect([status, stderr, String(read('kept.png'))]).toEqual([2, expect.stringContaining(message), 'earlier']);
    expect(stderr).toMatch(/^goldraster: .*\n$/);
  });

  it('reports an error as JSON too', () => {
    const { status, stdout } = goldraster(['render', 'missing.glb', '-o', 'x.png', '--json']);
    expect([status, JSON.parse(stdout)]).toEqual([2, { error: expect.stringContaining('missing.glb'), exitCode: 2 }]);
  });

  it.runIf(process.platform === 'linux')('without an adapter, fails on gpu and says why auto uses the CPU', () => {
    const manifest = join(folder, 'no-driver.json');
    const env = { VK_DRIVER_FILES: manifest, VK_ICD_FILENAMES: manifest };
    expect(goldraster([...RENDER, '-o', 'x.png', '--backend', 'gpu'], { env }).status).toBe(3);
    const { status, stdout, stderr } = goldraster([...RENDER, '-o', 'x.png', '--backend', 'auto', '--json'], { env });
    expect([status, JSON.parse(stdout).backend]).toEqual([0, 'cpu']);
    expect(stderr).toMatch(/using the CPU.*adapter/);
  });
});

describe('goldraster fidelity', () => {
  it("follows the suite's camera, size and tone curve", async () => {
    const grey = { width: 4, height: 2, linear: new Float32Array(32).fill(0.25) };
    writeFileSync(join(folder, 'grey.hdr'), await encodeImage(grey, 'hdr'));
    const scenario = {
      name: 'triangle',
      model: 'my {model}.gltf',
      lighting: 'grey.hdr',
      dimensions: { width: 16, height: 8 },
      orbit: { radius: 1 },
      verticalFoV: 90,
    };
    expect(goldraster(['fidelity', JSON.stringify({ scenario, outputFile: 'f.png' })]).status).toBe(0);
    const { width, height, pixels } = await decodeImage(read('f.png'), 'output');
    const v = 0.5 / 0.6;
    const code = Math.round(
      255 * ((v * (v + 0.0245786) - 0.000090537) / (v * (0.983729 * v + 0.432951) + 0.238081)) ** (1 / 2.2),
    );
    const at = (x, y) => [...pixels.subarray(4 * (y * width + x)).subarray(0, 4)];
    expect([width, height, at(16, 7), at(15, 7)[3], at(16, 8)[3]]).toEqual([32, 16, [code, code, code, 255], 0, 0]);
    expect(goldraster(['fidelity', JSON.stringify({ scenario, outputFile: 'grey.hdr' })]).stderr).toContain(
      'is an input',
    );
  });

  it('names the field that is wrong', () => {
    const { status, stderr } = goldraster([
      'fidelity',
      '{"scenario": {"model": 1, "lighting": "a"}, "outputFile": "f.png"}',
    ]);
    expect([status, stderr]).toEqual([2, expect.stringContaining('scenario.model')]);
  });
});

it('goldraster prints its version, and help with exit 0 only when asked', () => {
  expect(String(goldraster(['--version']).stdout)).toMatch(/^\d+\.\d+\.\d+/);
  expect([goldraster([]).status, goldraster(['--help']).status, goldraster(['paint']).status]).toEqual([2, 0, 2]);
  expect(String(goldraster(['help', 'render']).stdout)).toContain('--tone-map');
});
