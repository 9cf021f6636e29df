import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { thinFilmFresnel } from '../../raster/shading/extensions/iridescence.js';
import {
  aboveHorizon,
  between,
  explain,
  integrate,
  light,
  near,
  polar,
  SEEDED,
  shade,
  sunAt,
  UP,
  unit,
  WHITE_ROOM,
} from './support.js';

const BLACK = { baseColor: [0, 0, 0], roughness: 0.5 };
const GLASS = { roughness: 0, transmission: { factor: 1 } };
/** D Vis at roughness 0.5, head on. */
const PEAK = 4 / Math.PI;
const headOn = (material, fragment) => shade(material, { lights: [light()], fragment });

describe('a white surface in a white room is invisible', () => {
  it.each([
    {},
    { ior: 2.4 },
    { specular: { factor: 0.3 } },
    { clearcoat: { factor: 1, roughness: 0.2 } },
    { sheen: { color: [1, 1, 1], roughness: 0.5 } },
    { anisotropy: { strength: 1 } },
    { transmission: { factor: 0.6 }, volume: { thickness: 1 }, dispersion: { factor: 1 } },
  ])('with %j', async (layers) => {
    const property = fc.property(between(0, 1), between(0, 1), aboveHorizon, (metallic, roughness, view) => {
      expect(shade({ ...layers, metallic, roughness }, { view, lookups: WHITE_ROOM })).toEqual(near([1, 1, 1]));
    });
    await fc.assert(property, { ...SEEDED, numRuns: 30 });
  });
});

describe('reflectance', () => {
  it('follows the index of refraction, where 0 is infinity', () => {
    expect([1, 3, 1e9].map((ior) => headOn({ ...BLACK, ior })[0])).toEqual(near([0, PEAK / 4, PEAK], 7));
  });

  it('is tinted, clamped and then weighted by the specular extension', () => {
    const material = { ...BLACK, specular: { factor: 0.5, color: [1, 10, 100] } };
    const maps = { specular: [0, 0, 0, 0.5] };
    expect(headOn(material, { maps })).toEqual(near([0.01 * PEAK, 0.1 * PEAK, 0.25 * PEAK]));
  });

  it('comes straight from specular-glossiness', () => {
    const material = { baseColor: [1, 1, 1], specularGlossiness: { specular: [0.2, 0.4, 0], glossiness: 1 } };
    const expected = [0.2, 0.4, 0].map((f0) => f0 * PEAK + 0.6 / Math.PI);
    expect(headOn(material, { maps: { specularGlossiness: [1, 1, 1, 0.5] } })).toEqual(near(expected));
  });
});

describe('clearcoat', () => {
  it('adds 4% of a lobe, and takes 4% from all below', () => {
    const material = { roughness: 1, emissive: [1, 1, 1] };
    const coated = headOn({ ...material, clearcoat: { factor: 1, roughness: 0.5 } });
    expect(coated[0]).toBeCloseTo(0.96 * headOn(material)[0] + 0.04 * PEAK, 12);
  });

  it("ignores the base's normal map", () => {
    const { stages } = explain({ clearcoat: { factor: 1 } }, { fragment: { maps: { normal: [1, 0.5, 1, 1] } } });
    expect(stages.clearcoat.normal).toEqual(UP);
  });
});

describe('sheen', () => {
  it('is dark head on, has its own colour at a slant, and is reciprocal', () => {
    const material = { ...BLACK, ior: 1, specular: { factor: 0 }, sheen: { color: [1, 0.5, 0], roughness: 0.6 } };
    const brdf = (view, from) => shade(material, { view, lights: [sunAt(from)] }).map((part) => part / from[2]);
    const [red, green, blue] = brdf(polar(0.2), polar(0.6, 1));
    expect(brdf(UP, UP)).toEqual([0, 0, 0]);
    expect(red).toBeGreaterThan(0.1);
    expect([green, blue]).toEqual(near([red / 2, 0]));
    expect(brdf(polar(0.6, 1), polar(0.2))[0]).toBeCloseTo(red, 10);
  });
});

describe('anisotropy', () => {
  const METAL = { metallic: 1, roughness: 0.5 };
  const lit = (anisotropy, from, maps) =>
    shade({ ...METAL, anisotropy }, { lights: [sunAt(from)], fragment: { maps } })[0];

  it('is plain GGX at no strength', () => {
    expect(lit({ strength: 1e-9 }, polar(0.7, 1))).toBeCloseTo(lit(undefined, polar(0.7, 1)), 10);
  });

  it('covers unit projected area', () => {
    const distribution = (h) =>
      explain({ ...METAL, anisotropy: { strength: 0.6 } }, { view: h, lights: [sunAt(h)] }).stages['light 0']
        .distribution;
    expect(integrate((h) => distribution(h) * h[2], 60, 16)).toBeCloseTo(1, 2);
  });

  it('stretches along the tangent, turned anticlockwise by the factor and the map', () => {
    const along = lit({ strength: 0.8 }, polar(0.6));
    expect(along).toBeGreaterThan(5 * lit({ strength: 0.8 }, polar(0.6, Math.PI / 2)));
    expect(lit({ strength: 0.8, rotation: 0.5 }, polar(0.6, 0.5))).toBeCloseTo(along, 10);
    const maps = { anisotropy: [1, 1, 0.8, 1] };
    expect(lit({ strength: 1, rotation: 0.5 }, polar(0.6, 0.5 + Math.PI / 4), maps)).toBeCloseTo(along, 8);
  });
});

describe('iridescence', () => {
  it('vanishes with the film', () => {
    expect(headOn({ ...BLACK, iridescence: { factor: 1, thicknessMax: 0 } })).toEqual(near(headOn(BLACK)));
  });

  it('is the incoherent sum of two boundaries when the film is thick', () => {
    const [top, bottom] = [(1 / 3) ** 2, (0.5 / 3.5) ** 2];
    const sum = top + ((1 - top) ** 2 * bottom) / (1 - top * bottom);
    expect(thinFilmFresnel([0.04, 0.04, 0.04], 2, 5000, 1)).toEqual(near([sum, sum, sum], 6));
  });

  it('cancels green in a quarter-wave coating, and restores it at half a wave', () => {
    const ior = Math.sqrt(1.5);
    const green = (waves) => thinFilmFresnel([0.04, 0.04, 0.04], ior, (waves * 550) / ior, 1)[1];
    expect(green(0.25)).toBeLessThan(0.002);
    expect(green(0.5)).toBeCloseTo(0.04, 2);
  });
});

describe('transmission', () => {
  const through = (material, view, backdrop) =>
    explain(material, { view, lookups: { ...WHITE_ROOM, backdrop } }).stages.environment.refracted;

  it('absorbs by the Beer-Lambert law', () => {
    const volume = { thickness: 3, attenuationDistance: 1.5, attenuationColor: [0.5, 1, 0] };
    expect(through({ ...GLASS, volume }, UP, WHITE_ROOM.backdrop)).toEqual(near([0.25, 1, 0]));
  });

  it("bends by Snell's law, blue more than red", () => {
    const material = { ...GLASS, volume: { thickness: 1 }, dispersion: { factor: 2 } };
    const expected = [1.475, 1.5, 1.525].map((ior) => 0.5 - (0.5 * 0.6) / ior);
    expect(through(material, polar(0.8), ([u]) => [u, u, u])).toEqual(near(expected));
  });

  it('does not bend in a thin wall, and lets no light through a metal', () => {
    expect(through(GLASS, unit([1, 1, 1]), ([u, v], level) => [u, v, level])).toEqual([0.5, 0.5, 0]);
    expect(through({ ...GLASS, metallic: 1 }, UP, WHITE_ROOM.backdrop)).toEqual([0, 0, 0]);
  });

  it('shows a light behind rough glass', () => {
    expect(shade({ ...GLASS, roughness: 0.5 }, { lights: [sunAt([0, 0, -1])] })[0]).toBeCloseTo(0.96 * PEAK, 12);
  });
});
