import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { NodeIO } from '@gltf-transform/core';
import { ALL_EXTENSIONS } from '@gltf-transform/extensions';
import { afterAll, describe, expect, it } from 'vitest';
import { mat4d, vec3d } from 'wgpu-matrix';
import { checker, paint } from '../../core/builtin/parts.js';
import { chooseCamera } from '../../core/frame/camera.js';
import { createScene } from '../../core/scene/create.js';
import { loadScene } from '../../core/scene/load.js';
import { TEXTURE_SLOTS } from '../../core/scene/material.js';
import { poseScene } from '../../core/scene/pose.js';
import { compare } from '../../golden/compare/compare.js';
import { createRenderer } from '../../golden/renderer.js';
import { exportedCamera } from '../../golden/stages/camera.js';
import { encodeGlb } from '../../golden/stages/glb.js';
import { diffStages, exportScene } from '../../golden/stages/index.js';
import { readPicture, writePicture } from '../../golden/store/image-file.js';
import { scratch } from '../support/folder.js';
import { cli } from '../support/process.js';
import { sky, testScene } from './engine.js';

const renderer = await createRenderer({ threads: 1 });
afterAll(() => renderer.dispose());

const SIZE = { width: 48, height: 40, samples: 1 };

async function exported(scene, options = {}) {
  const folder = scratch();
  await exportScene(scene, folder, { ...SIZE, ...options });
  return { folder, manifest: JSON.parse(readFileSync(join(folder, 'export.json'), 'utf8')) };
}

const rounded = (value) =>
  JSON.parse(
    JSON.stringify(value, (_, part) =>
      typeof part === 'number' ? Number(part.toFixed(9)) : part instanceof Map ? [...part] : part,
    ),
  );

describe('the exported GLB', () => {
  it('keeps every material value, map, sampler and light, and loads in glTF-Transform', async () => {
    const samplers = [
      { wrapS: 'clamp', mipFilter: 'none' },
      { wrapT: 'mirror', minFilter: 'nearest' },
      { magFilter: 'nearest', mipFilter: 'nearest' },
    ];
    const textures = Object.fromEntries(
      Object.keys(TEXTURE_SLOTS).map((slot, index) => [
        slot,
        {
          image: paint(2, 1, () => [index / 20, 0.5, 1]),
          sampler: samplers[index % 3],
          uvSet: index % 2,
          rotation: index / 3,
          scale: [(index % 3) - 1, -2],
          offset: [index, 1],
        },
      ]),
    );
    const layered = {
      name: 'layered',
      textures,
      emissive: [4, 2, 0],
      ior: 1.3,
      normalScale: 2,
      occlusionStrength: 0.5,
      alphaMode: 'mask',
      alphaCutoff: 0.25,
      doubleSided: true,
      specular: { factor: 0.5, color: [1, 0.5, 0] },
      clearcoat: { factor: 0.7, roughness: 0.2, normalScale: 3 },
      sheen: { color: [0.1, 0.2, 0.3], roughness: 0.4 },
      transmission: { factor: 0.6 },
      volume: { thickness: 2, attenuationColor: [0.5, 1, 1] },
      dispersion: { factor: 4 },
      iridescence: { factor: 0.8, ior: 1.4, thicknessMin: 50, thicknessMax: 300 },
      anisotropy: { strength: 0.3, rotation: 1 },
    };
    const uvs = [0, 0, 1, 0, 0, 1];
    const mesh = {
      positions: [0, 0, 0, 1, 0, 0, 0, 1, 0],
      uvs,
      uvs1: uvs.toReversed(),
      colors: [1, 0, 0, 0, 1, 0, 0, 0, 1],
    };
    const glossy = {
      name: 'glossy',
      textures,
      specularGlossiness: { specular: [0.2, 0.3, 0.4], glossiness: 0.6 },
      baseColor: [1, 1, 0, 0.5],
    };
    const lights = [
      { type: 'directional', direction: [0, -1, 0], color: [1, 0.5, 0], intensity: 3 },
      { type: 'spot', position: [1, 2, 3], direction: [1, -2, 2], range: 7, innerConeAngle: 0.1, outerConeAngle: 0.4 },
    ];
    const nodes = [
      { mesh, material: layered },
      { mesh, material: glossy },
      { mesh: { ...mesh, topology: 'points' }, material: { name: 'dots', unlit: true } },
    ];
    const posed = await poseScene(await createScene({ nodes, lights, environment: 'none' }));
    const glb = await encodeGlb('test', posed, exportedCamera(chooseCamera(posed, SIZE, 'test'), 4, 3));

    const again = await poseScene(await loadScene(glb, { environment: 'none' }));
    const contents = ({ draws, lights: all }) =>
      rounded({ lights: all, draws: draws.map((draw) => ({ ...draw, name: '' })) });
    expect(contents(again)).toEqual(contents(posed));
    const root = (await new NodeIO().registerExtensions(ALL_EXTENSIONS).readBinary(new Uint8Array(glb))).getRoot();
    expect(root.listMaterials()[0].getExtension('KHR_materials_clearcoat').getClearcoatNormalScale()).toBe(3);
    expect([root.listMeshes().length, root.listCameras().length]).toEqual([3, 1]);
  });
});

describe('an export', () => {
  it.each([
    ['perspective', { orbit: [30, 70], far: 20 }],
    ['orthographic', { orbit: [-40, 100], orthographic: true }],
  ])("shows the scene's own frame, and its %s matrices give its depths", async (_, camera) => {
    const scene = await testScene();
    const options = { camera, exposure: 0.5, environmentRotation: 20 };
    const { folder, manifest } = await exported(scene, options);
    const frame = await renderer.render(scene, { ...SIZE, ...options });
    expect(compare(frame, await readPicture(join(folder, 'reference/display.png')), { codes: 1 }).pass).toBe(true);

    // The middle of the larger ball, whose radius is 1.
    const { view, projection, near, far } = manifest.camera;
    const inView = vec3d.transformMat4([-0.4, 0.25, 0], view);
    const [x, y] = vec3d.transformMat4([-0.4, 0.25, 0], mat4d.multiply(projection.zeroToOne, view));
    const { linear } = await readPicture(join(folder, 'reference/depth.exr'));
    const radius = linear[4 * (Math.floor((1 - y) * 20) * 48 + Math.floor((1 + x) * 24))] + inView[2];
    expect(radius).toBeCloseTo(-1, 1);
    const depths = (matrix) => [near, far].map((distance) => vec3d.transformMat4([0, 0, -distance], matrix)[2] + 0);
    expect(rounded(Object.values(projection).map(depths))).toEqual([
      [0, 1],
      [1, 0],
      [-1, 1],
    ]);
  });

  it('can be of an empty scene', async () => {
    const { folder } = await exported(await createScene({ environment: 'none' }));
    expect((await diffStages(folder, join(folder, 'reference'))).warnings).toContain(
      'The reference for coverage is all zero, so its pass says little.',
    );
  });
});

describe('diffStages', () => {
  const floor = (image) =>
    createScene({
      nodes: [
        {
          mesh: { shape: 'plane' },
          material: { textures: { baseColor: image } },
          rotation: { axis: [1, 0, 0], degrees: -50 },
        },
      ],
      environment: { color: [1, 1, 1] },
    });

  it('takes pictures without alpha, and lists what it did not check', async () => {
    const { folder } = await exported(await floor(paint(8, 2, checker)));
    const theirs = scratch();
    const albedo = await readPicture(join(folder, 'reference/albedo.png'));
    await writePicture(join(theirs, 'Albedo.PNG'), {
      ...albedo,
      pixels: albedo.pixels.map((code, at) => (albedo.pixels[at | 3] ? code : 255)),
    });
    const depth = await readPicture(join(folder, 'reference/depth.exr'));
    await writePicture(join(theirs, 'depth.exr'), {
      ...depth,
      linear: depth.linear.map((value, at) => [value || 1e9, 0, 0, 1][at & 3]),
    });
    copyFileSync(join(theirs, 'Albedo.PNG'), join(theirs, 'normals.png'));
    const { pass, stages, warnings } = await diffStages(folder, theirs);
    expect(pass).toBe(true);
    expect(stages.map(({ status }) => status)).toEqual([
      'not checked',
      'passed',
      'not checked',
      'partly checked',
      'not checked',
      'not checked',
      'not checked',
    ]);
    expect(warnings).toEqual([expect.stringContaining('"normals.png" is not')]);
  });

  it('names a mistake in an edited asset', async () => {
    const { folder } = await exported(await floor(paint(8, 2, (x) => (x > 0 ? [0.9, 0.5, 0.1] : [0.2, 0.3, 0.6]))));
    const theirs = await exported(await floor(paint(8, 2, (x) => (x > 0 ? [0.1, 0.5, 0.9] : [0.6, 0.3, 0.2]))));
    const { firstDeparture, diagnosis } = await diffStages(folder, join(theirs.folder, 'reference'));
    expect([firstDeparture, diagnosis.fit, diagnosis.fault.detail]).toEqual([
      'material',
      'full',
      'Red and blue of the base colour map are swapped.',
    ]);
  });

  const clampedSky = { ...sky(), linear: sky().linear.map((value) => Math.min(value, 1)) };
  const closeUp = (near) => ({ camera: { position: [0, 0, 2], target: [0, 0, 0], fov: 90, near } });
  it.each([
    ['exposure-ignored', 'direct.exr', { exposure: 1 }, {}, {}],
    // Clipping at depth 0 of -1..1 is a near plane twice as far away.
    ['depth-range', 'coverage.png', closeUp(0.6), closeUp(1.2), {}],
    ['environment-clamped', 'ibl-diffuse.exr', {}, {}, { environment: clampedSky }],
  ])('names %s in a frame with other settings', async (fault, file, ours, options, changes) => {
    const { folder } = await exported(await testScene(), ours);
    const [other, theirs] = [await exported(await testScene(changes), options), scratch()];
    copyFileSync(join(other.folder, 'reference', file), join(theirs, file));
    expect((await diffStages(folder, theirs)).diagnosis).toMatchObject({ fit: 'full', fault: { name: fault } });
  });

  it('fails a NaN and a wrong size without naming a mistake', async () => {
    const { folder } = await exported(await floor(paint(8, 2, checker)));
    const theirs = scratch();
    const normal = await readPicture(join(folder, 'reference/normal.exr'));
    await writePicture(join(theirs, 'normal.exr'), { ...normal, linear: normal.linear.with(4 * (20 * 48 + 24), NaN) });
    expect(await diffStages(folder, theirs)).toMatchObject({ firstDeparture: 'normal', diagnosis: { fit: 'none' } });
    await writePicture(join(theirs, 'coverage.png'), paint(4, 1, checker));
    expect(await diffStages(folder, theirs)).toMatchObject({ firstDeparture: 'coverage', diagnosis: undefined });
  });
});

describe('goldraster export and diff', () => {
  it('find an upside-down picture, and refuse bad folders', async () => {
    const [cwd, theirs] = [scratch(), scratch()];
    expect(cli(['export', 'punctual-lights', '--size', '40x30', '-o', 'my export'], cwd).status).toBe(0);
    const diff = (...args) => cli(['diff', 'my export', theirs, ...args], cwd);
    expect(diff()).toMatchObject({ status: 2, stderr: expect.stringContaining('it has none of coverage.exr') });

    const { width, height, pixels } = await readPicture(join(cwd, 'my export/reference/coverage.png'));
    const rows = Array.from({ length: height }, (_, y) => pixels.subarray(4 * width * y, 4 * width * (y + 1)));
    await writePicture(join(theirs, 'coverage.png'), { width, height, pixels: Buffer.concat(rows.reverse()) });
    const { status, stdout } = diff('--json', '--report', 'report.html', '-o', 'heat.png');
    expect([status, JSON.parse(stdout).diagnosis.fault]).toEqual([
      1,
      expect.objectContaining({ name: 'image-flipped', detail: 'It is upside down.' }),
    ]);
    expect(readFileSync(join(cwd, 'report.html'), 'utf8')).toContain('Not checked: depth, normal, albedo,');

    writeFileSync(join(cwd, 'my export/export.json'), '{"version": 2}');
    expect(diff()).toMatchObject({ status: 2, stderr: expect.stringContaining('export.json: version') });
  });
});
