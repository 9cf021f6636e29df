/** The functions that read a baked environment, and the split sum that combines what they read. */
import { specularLevel } from '../../../core/ibl/roughness.js';
import { add, div, max, mix, mul, saturate, sub, type Vec3, vec3 } from '../../../core/kernel/index.js';
import type { Vector2, Vector3 } from '../../../core/math/types.js';
import { schlickWeight } from '../../../core/optics/microfacet.js';
import type { Context } from '../../../raster/shading/context.js';
import { indirectLight } from '../../../raster/shading/environment.js';
import { mixReflectance, reflectanceOf, specularAlbedo } from '../../../raster/shading/reflectance.js';
import { coreSurface } from '../../../raster/shading/surface.js';
import { choice, crowded, linear } from '../domain.js';
import { COSINE_AXES, type Point, pointByCosines } from '../point.js';
import { type Convention, defineTerm, fitted, type Knobs, type Mistake, mistake } from '../term.js';
import { diffuseColorAt, f0At, METALLIC_MISTAKES, type SurfaceKnobs } from './brdf.js';
import { tinted } from './lights.js';
import { F0_MISTAKES } from './lobe-mistakes.js';
import { METALLIC } from './microfacet.js';

const ANY_ROUGHNESS = linear(0, 1, 0.5, 0, 1);

interface Mipped extends Point {
  readonly levelCount: number;
}

interface LevelKnobs extends Knobs {
  /** From 0 to 1. */
  readonly curve?: (roughness: number) => number;
  readonly input?: (roughness: number) => number;
  readonly lastLevel?: (levelCount: number) => number;
}

const wrongLevel = (knobs: Partial<LevelKnobs>, detail: string): Mistake<LevelKnobs> =>
  mistake<LevelKnobs>('wrong-mip-scale', knobs, detail);

export const level = defineTerm<Mipped, LevelKnobs>({
  summary: 'The mip of the prefiltered cube for a roughness',
  result: 'number',
  reads: ['roughness', 'levelCount'],
  axes: { ...COSINE_AXES, roughness: ANY_ROUGHNESS, levelCount: choice(6, 5, 8, 10) },
  scatteredCount: 256,
  plot: ['roughness'],
  pointAt: (settings) => ({ ...pointByCosines(settings), levelCount: settings.levelCount }),
  expected({ roughness, levelCount }, { curve, input, lastLevel }) {
    const r = input?.(roughness) ?? roughness;
    return [(curve?.(r) ?? (specularLevel(r, 2) as number)) * (lastLevel?.(levelCount) ?? levelCount - 1)];
  },
  conventions: [
    [
      {
        note: 'Levels are linear in roughness, which is right only for a cube that is baked so.',
        knobs: { curve: (r) => r },
      },
      {
        note: "Levels follow Filament's r (2 - r), which is right only for a cube that is baked so.",
        knobs: { curve: (r) => r * (2 - r) },
      },
    ],
  ],
  hypotheses: [
    wrongLevel({ lastLevel: (count) => count }, 'It scales by levelCount, not levelCount - 1.'),
    wrongLevel({ input: (r) => r * r }, 'It takes alpha, not roughness.'),
    wrongLevel({ input: Math.sqrt }, 'It takes the square root of roughness.'),
    mistake<LevelKnobs>('roughness-inverted', { input: (r) => 1 - r }),
    fitted(0.5, 20, (last) =>
      wrongLevel({ lastLevel: () => last }, `The last level is ${last}, whatever the cube has.`),
    ),
  ],
});

interface PlaceKnobs extends Knobs {
  readonly cosine?: 'nDotL' | 'nDotH' | 'vDotH';
  readonly warp?: (cosine: number) => number;
  readonly row?: (roughness: number) => number;
  readonly swaps?: boolean;
}

const wrongPlace = mistake<PlaceKnobs>;

export const tablePlace = defineTerm<Point, PlaceKnobs>({
  summary: 'Where the BRDF table is read: (N.V, roughness)',
  result: 'vec2',
  reads: ['nDotV', 'roughness'],
  axes: { ...COSINE_AXES, roughness: ANY_ROUGHNESS, nDotV: linear(0.001, 1, 0.8, 1) },
  scatteredCount: 256,
  plot: ['nDotV'],
  pointAt: pointByCosines,
  expected(point, { cosine, warp, row, swaps }) {
    const across = point[cosine ?? 'nDotV'];
    const place = [warp?.(across) ?? across, row?.(point.roughness) ?? point.roughness];
    return swaps ? place.reverse() : place;
  },
  // Half a texel of a table of 32, for ports that keep to the texels' centres.
  slack: () => 1 / 64,
  conventions: [
    [
      {
        note: 'U is sqrt(N.V), which is right only for a table that is baked so.',
        knobs: { warp: Math.sqrt },
        isEquivalent: true,
      },
    ],
  ],
  hypotheses: [
    wrongPlace('table-indexed-by-n-dot-l', { cosine: 'nDotL' }),
    wrongPlace('table-axes-swapped', { swaps: true }),
    wrongPlace('table-flipped', { row: (r) => 1 - r }),
    wrongPlace('wrong-cosine', { cosine: 'vDotH' }, 'The table is read at V.H, not N.V.'),
    wrongPlace('wrong-cosine', { cosine: 'nDotH' }, 'The table is read at N.H, not N.V.'),
    wrongPlace('roughness-squared-twice', { row: (r) => r * r }, 'The table is read at alpha, not roughness.'),
  ],
});

interface Surrounded extends Point {
  readonly radiance: Vector3;
  readonly irradiance: Vector3;
  readonly table: Vector2;
  readonly occlusion: number;
}

/** What the published forms of the split sum are made of. They all have one mixed f0. */
interface Parts {
  readonly radiance: Vec3;
  readonly irradiance: Vec3;
  readonly diffuse: Vec3;
  readonly f0: Vec3;
  readonly table: Vector2;
  /** Schlick's curve at N.V, with less of a rim the rougher the surface. */
  readonly rim: Vec3;
  /** The specular albedo of the first bounce. */
  readonly single: Vec3;
}

interface SumKnobs extends SurfaceKnobs {
  readonly form?: (parts: Parts) => Vec3;
  readonly scalesRim?: boolean;
  readonly alterLight?: (light: Vector3) => Vec3;
  readonly swapsTable?: boolean;
}

function splitSum(point: Surrounded, knobs: SumKnobs): Vector3 {
  const { n: normal, v: view, baseColor, metallic, roughness } = point;
  const surface = {
    ...coreSurface({ normal, view, baseColor, metallic, roughness }),
    diffuseColor: diffuseColorAt(point, knobs),
    dielectric: reflectanceOf(f0At(point, knobs, 0)),
    metal: reflectanceOf(f0At(point, knobs, 1)),
  };
  const [radiance, irradiance] = [point.radiance, point.irradiance].map((light) =>
    mul(knobs.alterLight?.(light) ?? light, point.occlusion),
  );
  const table: Vector2 = knobs.swapsTable ? [point.table[1], point.table[0]] : point.table;
  if (!knobs.form) {
    const context = { lookups: { brdfTable: () => [...table, 0] } } as unknown as Context;
    const { diffuse, specular } = indirectLight(
      vec3(0),
      surface,
      [],
      { radiance: () => radiance, irradiance: () => irradiance },
      context,
    );
    return add(diffuse, specular) as Vector3;
  }
  const { f0 } = mixReflectance(surface.dielectric, surface.metal, metallic);
  const rim = mix(f0, max(f0, 1 - roughness), schlickWeight(point.nDotV));
  const single = add(mul(knobs.scalesRim ? rim : f0, table[0]), table[1]);
  return knobs.form({
    radiance,
    irradiance,
    diffuse: mul(irradiance, surface.diffuseColor),
    f0,
    table,
    rim,
    single,
  }) as Vector3;
}

const FORMS: Record<string, (parts: Parts) => Vec3> = {
  'one bounce, and an undimmed diffuse lobe (Karis)': ({ radiance, single, diffuse }) =>
    add(mul(radiance, single), diffuse),
  'one bounce, and kD = 1 - F at N.V (LearnOpenGL)': ({ radiance, single, diffuse, rim }) =>
    add(mul(radiance, single), mul(diffuse, sub(1, rim))),
  'one bounce, and the rest for the diffuse lobe': ({ radiance, single, diffuse }) => mix(diffuse, radiance, single),
  "Filament's energy compensation": ({ radiance, single, diffuse, f0, table: [scale, bias] }) =>
    add(mul(radiance, single, mix(1, 1 / (scale + bias), f0)), mul(diffuse, sub(1, single))),
  'further bounces lit by the irradiance (Fdez-Aguera)': ({ radiance, irradiance, single, diffuse, f0, table }) => {
    const total = mul(single, div(specularAlbedo(reflectanceOf(f0), table), add(mul(f0, table[0]), table[1])));
    return add(mul(radiance, single), mul(irradiance, sub(total, single)), mul(diffuse, sub(1, total)));
  },
};

const FORM_CONVENTIONS = [false, true].flatMap((scalesRim) =>
  Object.entries(FORMS).map(
    ([name, form]): Convention<SumKnobs> => ({
      note: `The split sum has ${name}${scalesRim ? ', with the table scaling F at N.V and not f0' : ''}.`,
      knobs: { form, scalesRim },
    }),
  ),
);

const wrongSum = mistake<SumKnobs>;

export const ibl = defineTerm<Surrounded, SumKnobs>({
  summary: 'The split sum, from what the cubes and the table give. The irradiance is divided by pi',
  result: 'color',
  reads: ['radiance', 'irradiance', 'table', 'baseColor', 'metallic'],
  axes: {
    ...COSINE_AXES,
    metallic: METALLIC,
    radiance: crowded(3, 0, 32, 1, 8),
    irradiance: crowded(2, 0, 4, 1, 0),
    albedo: linear(0.3, 1, 0.8),
    biasShare: crowded(3, 0.001, 0.9, 0.05),
    occlusion: linear(0, 1, 1),
    hue: linear(0, 1, 0),
  },
  scatteredCount: 512,
  plot: ['metallic'],
  optional: { occlusion: { settings: { occlusion: 1 }, note: 'The expression has no occlusion, so it is 1.' } },
  pointAt: (settings) => ({
    ...pointByCosines(settings),
    radiance: tinted(settings.radiance, settings.hue),
    irradiance: tinted(settings.irradiance, -settings.hue),
    table: [settings.albedo * (1 - settings.biasShare), settings.albedo * settings.biasShare],
    occlusion: settings.occlusion,
  }),
  expected: splitSum,
  conventions: [FORM_CONVENTIONS],
  hypotheses: [
    wrongSum('extra-pi', { diffuseGain: 1 / Math.PI }, 'The diffuse lobe divides the irradiance by pi again.'),
    wrongSum('missing-pi', { diffuseGain: Math.PI }, 'The diffuse lobe is pi times too bright.'),
    wrongSum('table-channels-swapped', { swapsTable: true }),
    wrongSum('environment-clamped', { alterLight: (light) => saturate(light) }),
    ...METALLIC_MISTAKES,
    ...F0_MISTAKES,
  ],
});
