import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { withEngine } from '../../core/engine/engine.js';
import { add, defineKernel, gang, int, loadFloats, mul, storeRecords } from '../../core/kernel/index.js';
import { ggxDistribution } from '../../core/optics/microfacet.js';
import { createMaterial } from '../../core/scene/create-material.js';
import { frameValues } from '../../raster/shading/frame.js';
import { packReaches } from '../../raster/shading/light-culling.js';
import { materialParameters } from '../../raster/shading/material.js';
import { fragmentValue } from '../../raster/shading/radiance.js';
import { aboveHorizon, between, fragmentOf, light, planOf, polar, shade, UP, unit, WHITE_ROOM } from './support.js';

const GANG = 64;

/** Shades points, each three numbers of position and three of normal, in gangs. */
function shadeInFloat32(points, description, setting, { cull = false, port } = {}) {
  const kernel = defineKernel('test', ({ columns, out, material, frame, reaches }, job) => {
    gang(4 * GANG, (offset) => {
      const at = add(mul(job, 4 * GANG), offset);
      const values = columns.map((column) => loadFloats(add(column, at)));
      const fragment = fragmentOf({ position: values.slice(0, 3), normal: values.slice(3) });
      storeRecords(
        add(out, mul(at, 4)),
        fragmentValue(fragment, material, { frame, reaches, port, lookups: WHITE_ROOM }),
      );
    });
  });
  return withEngine({ threads: 1 }, async (session) => {
    const frame = frameValues(planOf(setting));
    const reachesOf = (type) => int(session.upload(packReaches(frame.lights[type].rows)));
    const parameters = {
      columns: points[0].map((_, part) => int(session.upload(Float32Array.from(points, (point) => point[part])))),
      out: int(session.allocate(16 * points.length)),
      material: materialParameters(createMaterial(description)),
      frame,
      reaches: cull ? { point: reachesOf('point'), spot: reachesOf('spot') } : undefined,
    };
    await session.run(kernel, parameters, points.length / GANG);
    return session.floats(parameters.out.integer, 4 * points.length).slice();
  });
}

const normals = await fc.sample(aboveHorizon, { seed: 3, numRuns: 4 * GANG });
const POINTS = normals.map((normal, index) => [(index % 16) / 16, (index >> 4) / 16, 0, ...normal].map(Math.fround));
const LIGHTS = [
  light(),
  light({ type: 'point', position: [1, 0, 1], range: 3 }),
  light({ type: 'spot' }),
  light({ direction: UP }),
];

function worstError(actual, points, material, setting) {
  const errors = points.flatMap((point, row) => {
    const fragment = { position: point.slice(0, 3), normal: point.slice(3) };
    const expected = shade(material, { ...setting, fragment, lookups: WHITE_ROOM });
    return expected.map((exact, channel) => Math.abs(actual[4 * row + channel] / exact - 1));
  });
  return Math.max(...errors);
}

const LAYERS = {
  specular: { factor: 0.7, color: [1, 0.5, 2] },
  clearcoat: { factor: 0.8, roughness: 0.2 },
  sheen: { color: [0.9, 0.2, 0.4], roughness: 0.4 },
  iridescence: { factor: 0.9 },
  anisotropy: { strength: 0.7, rotation: 1 },
  transmission: { factor: 0.5 },
  volume: { thickness: 0.3, attenuationDistance: 1, attenuationColor: [0.5, 0.7, 0.9] },
  dispersion: { factor: 1 },
};
const PLAIN = { baseColor: [0.8, 0.4, 0.1], metallic: 0.4, roughness: 0.3 };

describe('the kernel', () => {
  it.each([
    ['gltf', PLAIN],
    ['schlick-ggx', PLAIN],
    ['gltf', { ...PLAIN, ...LAYERS }],
  ])('matches float64 in the %s model', async (shadingModel, material) => {
    const setting = { view: polar(0.9, 1), lights: LIGHTS, shadingModel };
    expect(worstError(await shadeInFloat32(POINTS, material, setting), POINTS, material, setting)).toBeLessThan(5e-5);
  });

  it('keeps its digits at the peak of the narrowest highlight', async () => {
    const axis = unit([1, 2, 3]);
    const points = POINTS.map(([x, y]) => [0, 0, 0, axis[0] + x / 200, axis[1] + y / 200, axis[2]].map(Math.fround));
    const material = { metallic: 1, roughness: 0 };
    const setting = { view: axis, lights: [light({ direction: axis.map((part) => -part) })], exposure: 1e-3 };
    expect(worstError(await shadeInFloat32(points, material, setting), points, material, setting)).toBeLessThan(5e-4);
  });

  it('stays finite, and keeps emission, where the geometry is degenerate', async () => {
    const odd = [[0, 0, 0], [0, 0, -1], [1, 0, 0], UP, [0, 1e-30, 0]];
    const points = POINTS.map((_, index) => [0, 0, index % 2, ...odd[index % odd.length]]);
    const material = { ...PLAIN, ...LAYERS, roughness: 0, clearcoat: { factor: 0.5 }, emissive: [1, 1, 1] };
    const values = await shadeInFloat32(points, material, { lights: LIGHTS });
    expect(values.filter((value) => !(value >= 0.49 && value <= 65504))).toHaveLength(0);
  });

  it('gives the same bits with lights culled', async () => {
    const small = fc.record({
      type: fc.constantFrom('point', 'spot'),
      position: fc.tuple(between(-0.5, 1.5), between(-0.5, 1.5), between(0, 0.3)),
      range: between(0.05, 0.5),
    });
    const lights = [...(await fc.sample(small, { seed: 5, numRuns: 201 })), { type: 'point' }].map(light);
    const all = await shadeInFloat32(POINTS, PLAIN, { lights, aov: 'direct' });
    expect(await shadeInFloat32(POINTS, PLAIN, { lights, aov: 'direct' }, { cull: true })).toEqual(all);
    expect(all).not.toEqual(await shadeInFloat32(POINTS, PLAIN, { lights: lights.slice(-1), aov: 'direct' }));
  });

  it("uses a port's terms in place of its own", async () => {
    const setting = { lights: [light()], aov: 'direct' };
    const flat = POINTS.map(() => [0, 0, 0, ...UP]);
    const red = async (port) => (await shadeInFloat32(flat, { metallic: 1, roughness: 0.5 }, setting, { port }))[0];
    expect(await red({ distribution: ({ nDotH, roughness }) => ggxDistribution(nDotH, 0, roughness) })).toBeCloseTo(
      1 / Math.PI,
      6,
    );
    expect(await red({ visibility: () => 1 })).toBeCloseTo(16 / Math.PI, 5);
    expect(await red({ fresnel: () => [0.5, 0, 0] })).toBeCloseTo(2 / Math.PI, 6);
    expect(await red({ brdf: ({ baseColor }) => mul(baseColor, 3) })).toBe(3);
  });
});
