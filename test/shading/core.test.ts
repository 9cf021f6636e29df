import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { div } from '../../core/kernel/index.js';
import { reflectedLight } from '../../raster/shading/brdf.js';
import { coreSurface } from '../../raster/shading/surface.js';
import {
  aboveHorizon,
  between,
  colors,
  dot,
  explain,
  integrate,
  light,
  near,
  polar,
  SEEDED,
  scaled,
  shade,
  sunAt,
  UP,
  unit,
  WHITE_ROOM,
} from './support.js';

const GREY = { baseColor: [0.5, 0.5, 0.5], metallic: 0, roughness: 0.5 };
const HEAD_ON = (0.96 * 0.5 + 0.04 * 4) / Math.PI;
const materials = fc.record({ baseColor: colors, metallic: between(0, 1), roughness: between(0.045, 1) });

function textbookBrdf(model, { baseColor, metallic, roughness }, v, l) {
  const h = unit(v.map((part, axis) => part + l[axis]));
  const [a2, k] = [roughness ** 4, (roughness + 1) ** 2 / 8];
  const d = a2 / (Math.PI * (h[2] ** 2 * (a2 - 1) + 1) ** 2);
  const fresnel = (f0) => f0 + (1 - f0) * (1 - dot(v, h)) ** 5;
  const root = (cosine) => Math.sqrt(a2 + (1 - a2) * cosine ** 2);
  const g1 = (cosine) => cosine / (cosine * (1 - k) + k);
  return baseColor.map((color) => {
    if (model === 'gltf') {
      const specular = d / (2 * (v[2] * root(l[2]) + l[2] * root(v[2])));
      const dielectric = ((1 - fresnel(0.04)) * color) / Math.PI + fresnel(0.04) * specular;
      return (1 - metallic) * dielectric + metallic * fresnel(color) * specular;
    }
    const f = fresnel(0.04 + (color - 0.04) * metallic);
    return ((1 - f) * (1 - metallic) * color) / Math.PI + (d * g1(v[2]) * g1(l[2]) * f) / (4 * v[2] * l[2]);
  });
}

describe.each(['gltf', 'schlick-ggx'])('the %s model', (model) => {
  const brdf = (material, view, from) =>
    div(reflectedLight(coreSurface({ ...material, normal: UP, view }), from, { model }), dot(UP, from));

  it('gives 0.2037 for grey plastic, head on, at 1 lux', () => {
    expect(HEAD_ON).toBeCloseTo(0.2037, 4);
    expect(shade(GREY, { lights: [light()], shadingModel: model })).toEqual(near([HEAD_ON, HEAD_ON, HEAD_ON]));
  });

  it('is its published formula, and reciprocal', async () => {
    const property = fc.property(materials, aboveHorizon, aboveHorizon, (material, v, l) => {
      const expected = textbookBrdf(model, material, v, l);
      for (const actual of [brdf(material, v, l), brdf(material, l, v)]) {
        for (const channel of [0, 1, 2]) expect(actual[channel] / expected[channel]).toBeCloseTo(1, 7);
      }
    });
    await fc.assert(property, SEEDED);
  });

  it.each([0.4, 1])('reflects no more than arrives on a white metal of roughness %f', (roughness) => {
    for (const cosine of [0.3, 1]) {
      const metal = { baseColor: [1, 1, 1], metallic: 1, roughness };
      const albedo = integrate((l) => brdf(metal, polar(cosine), l)[0] * l[2], 40, 120);
      expect(albedo).toBeLessThan(1);
      expect(albedo).toBeGreaterThan(0.3);
    }
  });
});

describe('lights', () => {
  const red = (fields) => shade(GREY, { lights: [light(fields)] })[0] / HEAD_ON;

  it('fall off with the square of the distance, and end at their range', () => {
    expect(red({ type: 'point', position: [0, 0, 2] })).toBeCloseTo(1 / 4, 12);
    expect(red({ type: 'point', position: [0, 0, 2], range: 4 })).toBeCloseTo(15 / 16 / 4, 12);
    expect(red({ type: 'point', position: [0, 0, 2], range: 2 })).toBe(0);
  });

  it('fade between the cones of a spot', () => {
    const tilted = (cosine) =>
      red({
        type: 'spot',
        direction: scaled(polar(cosine), -1),
        innerConeAngle: Math.acos(0.9),
        outerConeAngle: Math.acos(0.7),
      });
    expect([0.95, 0.8, 0.6].map(tilted)).toEqual(near([1, 0.25, 0]));
  });

  it('do not shine through, and are summed', () => {
    expect(red({ direction: UP })).toBe(0);
    const lights = ['directional', 'point', 'spot'].map((type) => light({ type }));
    expect(shade(GREY, { lights })[0]).toBeCloseTo(3 * HEAD_ON, 12);
  });
});

describe('maps', () => {
  const normalOf = (fragment, material = {}) => shade(material, { aov: 'normal', fragment });
  const maps = { normal: [0.75, 1, 1, 1] };

  it('turn normals by the tangent frame, its handedness, the scale and the face', () => {
    expect(normalOf({ maps })).toEqual(near(unit([0.5, 1, 1])));
    expect(normalOf({ maps, tangent: [-1, 0, 0, -1] })).toEqual(near(unit([-0.5, 1, 1])));
    expect(normalOf({ maps }, { normalScale: 2 })).toEqual(near(unit([1, 2, 1])));
    expect(normalOf({ maps, facing: -1 })).toEqual(near(unit([-0.5, -1, -1])));
  });

  it('take roughness from green and metallic from blue', () => {
    const fragment = { maps: { metallicRoughness: [0.1, 0.2, 0.3, 0.4] } };
    expect(explain({ metallic: 1, roughness: 0.5 }, { fragment }).stages.surface).toMatchObject({
      metallic: 0.3,
      roughness: 0.1,
    });
  });

  it('occlude the environment alone', () => {
    const material = { ...GREY, emissive: [1, 2, 3], occlusionStrength: 0.5 };
    const totals = (occlusion) =>
      explain(material, { lights: [light()], lookups: WHITE_ROOM, fragment: { maps: { occlusion } } }).stages.total;
    const [open, shut] = [totals(undefined), totals([0, 1, 1, 1])];
    expect([shut.direct, shut.emission]).toEqual([open.direct, [1, 2, 3]]);
    expect(shut.iblDiffuse).toEqual(near(scaled(open.iblDiffuse, 0.5)));
    expect(shut.iblSpecular).toEqual(near(scaled(open.iblSpecular, 0.5)));
  });
});

describe('the result', () => {
  it('is exposed, clamped and then premultiplied', () => {
    const material = { unlit: true, baseColor: [1, 0.5, 0, 0.5] };
    const setting = { exposure: 1e5, fragment: { color: [1, 0.5, 1, 0.5] } };
    expect(explain(material, setting).value).toEqual([65504 / 4, 25000 / 4, 0, 0.25]);
    expect(explain({ ...material, alphaMode: 'opaque' }, setting).value).toEqual([65504, 25000, 0, 1]);
  });

  it('is the sum of the three light outputs', () => {
    const material = { ...GREY, clearcoat: { factor: 1, roughness: 0.3 }, transmission: { factor: 0.5 } };
    const setting = { lights: [sunAt(polar(0.8))], lookups: WHITE_ROOM };
    const parts = ['direct', 'ibl-diffuse', 'ibl-specular'].map((aov) => shade(material, { ...setting, aov })[0]);
    expect(parts[0] + parts[1] + parts[2]).toBeCloseTo(shade(material, setting)[0], 12);
  });

  it('reads a turned environment where the plan says', () => {
    const lookups = {
      ...WHITE_ROOM,
      environment: { specular: (direction) => direction, irradiance: (normal) => normal },
    };
    const { environment } = explain(GREY, { lookups, environment: { intensity: 2, rotation: Math.PI / 2 } }).stages;
    expect([environment.radiance, environment.irradiance]).toEqual([near([-2, 0, 0]), near([-2, 0, 0])]);
  });
});
