import * as fc from 'fast-check';
import { afterAll, afterEach, describe, expect, it, vi } from 'vitest';
import { planFrame } from '../../core/frame/plan.js';
import { openGpu } from '../../gpu/device.js';
import { clusterLights } from '../../gpu/passes/clusters.js';
import { Resources } from '../../gpu/resources.js';
import { compare, compareBackends, createRenderer, createScene, loadScene } from '../../index.js';
import { hasGpu } from '../support/gpu.js';
import { nodeScript } from '../support/process.js';
import { scatteredLights, WALL_VIEW, wallScene, worstWallError } from './lit-wall.js';

const PLASTER = { baseColor: [0.8, 0.6, 0.4], metallic: 0.25, roughness: 0.6 };
const SMALL = { width: 96, height: 64, samples: 1 };

const renderers = {
  cpu: await createRenderer({ threads: 1 }),
  gpu: hasGpu && (await createRenderer({ backend: 'gpu' })),
};
afterAll(() => Promise.all([renderers.cpu.dispose(), hasGpu && renderers.gpu.dispose()]));
afterEach(() => vi.restoreAllMocks());

const between = (min, max) => fc.integer({ min: 0, max: 1000 }).map((step) => min + ((max - min) * step) / 1000);
const point = (reach) => fc.tuple(between(-reach, reach), between(-reach, reach), between(-reach, reach));

describe.each(['cpu', 'gpu'])('light culling on the %s', (backend) => {
  const test = it.skipIf(!renderers[backend]);

  /** A driver compiles the two shaders apart, so it may round them differently. */
  async function expectSamePicture(scene, options) {
    const [all, culled] = await Promise.all(
      [false, true].map((lightCulling) => renderers[backend].render(scene, { ...options, lightCulling, linear: true })),
    );
    const tolerance = backend === 'cpu' ? 'exact' : { codes: 1, relative: 0.001, absolute: 1e-7 };
    expect(compare(all, culled, tolerance).failures).toEqual([]);
  }

  test.each([
    ['601 small lights', 601, 0.8],
    ['lights that all reach everywhere', 200, 30],
  ])('matches a sum in float64 over %s', async (_, count, range) => {
    const lights = scatteredLights(count, range);
    const frame = await renderers[backend].render(await wallScene(PLASTER, lights), { ...WALL_VIEW, samples: 1 });
    expect(worstWallError(frame, PLASTER, lights)).toBeLessThan(1e-3);
  });

  test('changes nothing for any camera, scale and mix of lights', async () => {
    const ranged = fc.record({
      type: fc.constantFrom('point', 'spot'),
      position: point(5),
      direction: fc.constant([0.3, -1, 0.2]),
      range: between(0.2, 4),
    });
    const endless = [
      { type: 'directional', direction: [0, -1, -1], intensity: 0.01 },
      { type: 'point', position: [0, 40, 0], intensity: 9 },
    ];
    const room = { mesh: { shape: 'box', size: [9, 9, 9] }, material: { ...PLASTER, doubleSided: true } };
    const ball = { mesh: { shape: 'sphere', radius: 1.5, segments: 12 }, material: room.material };
    const cases = fc.record({
      lights: fc.array(ranged, { minLength: 60, maxLength: 90 }),
      eye: point(4),
      lens: fc.oneof(fc.record({ fov: between(5, 150) }), fc.record({ height: between(1, 12) })),
      scale: fc.constantFrom(1e-3, 1, 1e4),
    });
    const property = fc.property(cases, async ({ lights, eye, lens, scale }) => {
      const scaled = (vector) => vector.map((part) => part * scale);
      const sized = lights.map(({ position, range, ...light }) => ({
        ...light,
        position: scaled(position),
        range: range * scale,
        intensity: scale * scale,
      }));
      const camera = { position: scaled(eye), target: scaled([0.1234, 0.2, 0.3]), near: 0.01 * scale, far: 20 * scale };
      const scene = await createScene({
        nodes: [{ scale, children: [room, ball] }],
        lights: [...sized.slice(0, 40), ...endless, ...sized.slice(40)],
        cameras: [{ ...camera, ...(lens.fov ? lens : { height: lens.height * scale }) }],
        environment: 'none',
      });
      await expectSamePicture(scene, { ...SMALL, camera: 0 });
    });
    await fc.assert(property, { seed: 6, numRuns: 25 });
  });

  test('changes nothing behind glass, on blended surfaces, in shadows or on the ground', async () => {
    await expectSamePicture(await layeredScene(), { ...SMALL, ground: true, orbit: [20, 65] });
  });
});

function layeredScene() {
  const materials = [{ ...PLASTER, baseColor: [1, 1, 1, 0.6] }, { ...PLASTER, transmission: { factor: 1 } }, PLASTER];
  const nodes = materials.map((material, index) => ({
    mesh: { shape: 'sphere', radius: 0.5, segments: 12 },
    material,
    translation: [0.5 * index - 0.5, 0, 0.7 - 0.7 * index],
  }));
  const lights = Array.from({ length: 9 }, (_, index) => ({
    type: 'spot',
    position: [(index % 3) - 1, 1.1, Math.floor(index / 3) - 1],
    direction: [0, -1, 0],
    outerConeAngle: 0.9,
    range: 1.9,
  }));
  return createScene({ nodes, lights, environment: 'none' });
}

describe.skipIf(!hasGpu)('clusters', () => {
  /** Where each cluster's list starts, and its length. */
  async function listsFor(lights) {
    const plan = await planFrame(await wallScene(PLASTER, lights), { ...WALL_VIEW, width: 256, height: 256 });
    const count = 16 * 16 * 32;
    const gpu = await openGpu();
    const words = await gpu.run(async () => {
      const resources = new Resources(gpu.device);
      const [, lists] = await clusterLights(resources, plan);
      const copy = resources.buffer(['copy'], 8 * count, GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC);
      const code = `@group(0) @binding(0) var<storage> lists: array<vec2u>;
        @group(0) @binding(1) var<storage, read_write> copy: array<vec2u>;
        @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) { copy[id.x] = lists[id.x]; }`;
      const bindings = [lists, { layout: { buffer: { type: 'storage' } }, resource: copy }];
      await resources.forEachTexel({ width: count, height: 1 }, ['copy'], bindings, () => code);
      return gpu.read(copy, new Uint32Array(2 * count));
    });
    await gpu.dispose();
    return Array.from({ length: count }, (_, at) => ({ start: words[2 * at], length: words[2 * at + 1] }));
  }

  it('lists no more lights than lie within range of a cell', async () => {
    const lengths = (await listsFor(scatteredLights(512, 0.5))).map(({ length }) => length);
    // Eight lights a unit of area, over a cell half a unit wide and the range on each side, make 18.
    expect(Math.max(...lengths)).toBeGreaterThan(12);
    expect(Math.max(...lengths)).toBeLessThan(27);
  });

  it('leaves clusters unlisted when the pool is full, and never cuts a list short', async () => {
    const lists = await listsFor(scatteredLights(200, 30));
    expect(lists.filter(({ start }) => start === 0).length).toBeGreaterThan(lists.length / 2);
    expect(lists.filter(({ length }) => length === 200).length).toBeGreaterThan(0.9 * lists.length);
  });

  it.each([
    [7, true, false],
    [8, true, true],
    [8, false, false],
  ])('with %i lights and lightCulling %s, runs: %s', async (count, lightCulling, runs) => {
    const made = vi.spyOn(Resources.prototype, 'computePipeline');
    await renderers.gpu.render(await wallScene(PLASTER, scatteredLights(count, 1)), { ...WALL_VIEW, lightCulling });
    expect(made.mock.calls.some(([[name]]) => name === 'cluster lists')).toBe(runs);
  });

  it('agree with the CPU behind glass, in shadows and on the ground', async () => {
    const options = { ...SMALL, ground: true, orbit: [20, 65] };
    expect((await compareBackends(renderers, await layeredScene(), options)).comparison.failures).toEqual([]);
  });

  it('agree with the CPU in an orthographic view', async () => {
    const options = { ...SMALL, camera: { orthographic: true }, orbit: [30, 50] };
    expect((await compareBackends(renderers, await loadScene('many-lights'), options)).comparison.failures).toEqual([]);
  });
});

it('is turned off by --no-light-culling, and otherwise left to the scene', () => {
  const program = `
    import { Command } from 'commander';
    import { addRenderFlags, renderOptionsFrom } from './dist/cli/flags.js';
    const parse = (words) => renderOptionsFrom(addRenderFlags(new Command()).parse(words, { from: 'user' }).opts());
    console.log(JSON.stringify([[], ['--no-light-culling'], ['--light-culling']].map(parse)));`;
  const { stdout } = nodeScript(program);
  expect(JSON.parse(stdout)).toEqual([{}, { lightCulling: false }, { lightCulling: true }]);
});
