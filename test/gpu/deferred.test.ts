import { afterAll, afterEach, describe, expect, it, vi } from 'vitest';
import { LIGHT_AOVS } from '../../core/frame/types.js';
import { createMaterial } from '../../core/scene/create-material.js';
import { openGpu } from '../../gpu/device.js';
import { fitsGBuffer } from '../../gpu/g-buffer.js';
import { Resources } from '../../gpu/resources.js';
import { wgsl } from '../../gpu/wgsl.js';
import { compareBackends, createRenderer, createScene, loadScene } from '../../index.js';
import { hasGpu } from '../support/gpu.js';
import { scatteredLights, WALL_VIEW, wallScene, worstWallError } from './lit-wall.js';

const DEFERRED = { width: 101, height: 75, samples: 1, deferred: true };

const cpu = await createRenderer({ threads: 1 });
const gpu = hasGpu && (await createRenderer({ backend: 'gpu' }));
afterAll(() => Promise.all([cpu.dispose(), hasGpu && gpu.dispose()]));
afterEach(() => vi.restoreAllMocks());

it('changes no bit on the CPU', async () => {
  const scene = await loadScene('punctual-lights');
  const render = (deferred) => cpu.render(scene, { ...DEFERRED, deferred, linear: true });
  expect(await render(true)).toEqual(await render(false));
});

it.each([
  [{ emissive: [9, 0, 0], alphaMode: 'mask', doubleSided: true }, true],
  [{ ior: 1.33 }, false],
  [{ unlit: true }, false],
  [{ specular: { factor: 0.5 } }, false],
  [{ clearcoat: { factor: 1 } }, false],
  [{ transmission: { factor: 1 } }, false],
])('knows whether %j fits the G-buffer', (material, fits) => {
  expect(fitsGBuffer(createMaterial(material))).toBe(fits);
});

describe.skipIf(!hasGpu)('deferred shading', () => {
  it.each([1, 4])('matches a sum in float64 over 300 lights at %i samples', async (samples) => {
    const material = { baseColor: [0.83, 0.4, 0.017], metallic: 0.35, roughness: 0.4321, emissive: [0, 0.02, 7] };
    const lights = scatteredLights(300, 1);
    const frame = await gpu.render(await wallScene(material, lights), { ...WALL_VIEW, samples, deferred: true });
    // A half float that is rounded towards zero loses up to 0.1%, once in the G-buffer and once in the target.
    expect(worstWallError(frame, material, lights)).toBeLessThan(0.0025);
  });

  it.each([-40, 40])('keeps emission that only an exposure of %i stops brings into range', async (exposure) => {
    const scene = await wallScene({ emissive: [0.5, 0.25, 2].map((value) => value * 2 ** -exposure) }, []);
    const { linear } = await gpu.render(scene, { ...WALL_VIEW, samples: 1, deferred: true, exposure });
    for (const [channel, value] of [0.5, 0.25, 2, 1].entries()) expect(linear[channel]).toBeCloseTo(value, 2);
  });

  it.each([1, 4])('gives a tie in depth to the later surface, of either kind, at %i samples', async (samples) => {
    const [stored, forward] = [{ emissive: [1, 0, 0] }, { unlit: true, baseColor: [0, 1, 0] }];
    for (const [materials, expected] of [
      [
        [stored, forward],
        [0, 1, 0, 1],
      ],
      [
        [forward, stored],
        [1, 0, 0, 1],
      ],
    ]) {
      const rotation = { axis: [1, 2, 0], degrees: 35 };
      const scene = await createScene({
        nodes: materials.map((material) => ({ mesh: { shape: 'plane', size: [3, 3] }, material, rotation })),
        cameras: [{ position: [0, 0, 4], fov: 10 }],
        environment: 'none',
      });
      const { linear } = await gpu.render(scene, { ...WALL_VIEW, samples, deferred: true });
      expect(linear.every((value, at) => value === expected[at % 4])).toBe(true);
    }
  });

  it.each([
    ['materials', { samples: 4, background: 'environment' }],
    ['normal-map', { sampling: 'hardware', background: 'teal' }],
    ['blend-layers', { supersample: 2 }],
    ['textured-quad', { shadingModel: 'schlick-ggx', exposure: -1.5 }],
    ['shadows', { samples: 4 }],
    ['shadows', { camera: { orthographic: true }, orbit: [30, 60] }],
    ['occlusion', { occlusion: 'ssao' }],
    ['occlusion', {}],
    ...LIGHT_AOVS.map((aov) => ['textured-quad', { aov }]),
    ['normal-map', { aov: 'normal' }],
  ])('agrees with the CPU on %s with %j', async (name, options) => {
    const { comparison } = await compareBackends({ cpu, gpu }, await loadScene(name), { ...DEFERRED, ...options });
    expect(comparison.covered).toBeGreaterThan(1000);
    expect(comparison.failures).toEqual([]);
  });

  it.each([true, false])('makes a G-buffer only when asked: %s', async (deferred) => {
    const made = vi.spyOn(Resources.prototype, 'texture');
    await gpu.render(await wallScene({}, []), { ...WALL_VIEW, deferred });
    expect(made.mock.calls.some(([[name]]) => name === 'G-buffer')).toBe(deferred);
  });

  it('stores any normal to within 0.004 degrees, the axes exactly, and none as the empty word', async () => {
    const axes = [0, 1, 2].flatMap((axis) => [1, -1].map((sign) => [0, 1, 2].map((at) => (at === axis ? sign : 0))));
    const spiral = Array.from({ length: 4090 }, (_, index) => {
      const z = 1 - (2 * index + 1) / 4090;
      return [Math.sqrt(1 - z * z) * Math.cos(2.39996 * index), Math.sqrt(1 - z * z) * Math.sin(2.39996 * index), z];
    });
    const normals = [...axes, ...spiral];
    const code = `${wgsl('g-buffer')
      .match(/^fn (foldOctahedron|packNormal|unpackNormal)\(.*?^}/gms)
      .join('\n')}
      fn unit(x: vec3f) -> vec3f { return normalize(x); }
      @group(0) @binding(0) var<storage, read_write> normals: array<vec4f>;
      @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
        let word = packNormal(normals[id.x].xyz);
        normals[id.x] = vec4f(unpackNormal(word), f32(word != 0));
      }`;
    const device = await openGpu();
    const values = Float32Array.from(normals.flatMap((normal) => [...normal, 0]));
    await device.run(async () => {
      const resources = new Resources(device.device);
      const buffer = resources.constantBuffer(
        ['normals'],
        GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC,
        () => values.buffer,
      );
      const bindings = [{ layout: { buffer: { type: 'storage' } }, resource: buffer }];
      await resources.forEachTexel({ width: normals.length, height: 1 }, ['round trip'], bindings, () => code);
      await device.read(buffer, values);
    });
    await device.dispose();
    const errors = normals.map((normal, at) => Math.hypot(...normal.map((part, axis) => part - values[4 * at + axis])));
    expect(Math.max(...errors.slice(0, axes.length))).toBeLessThan(1e-6);
    expect((Math.max(...errors) * 180) / Math.PI).toBeLessThan(0.004);
    expect(normals.every((_, at) => values[4 * at + 3] === 1)).toBe(true);
  });
});
