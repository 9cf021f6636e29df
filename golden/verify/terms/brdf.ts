/** The whole material under one light. */
import { SHADING_MODELS } from '../../../core/frame/types.js';
import type { Vector3 } from '../../../core/math/types.js';
import { DIELECTRIC_F0, eachOf, type Point } from '../point.js';
import { defineTerm, type Hypothesis, mistake } from '../term.js';
import { energy, reciprocity } from './laws.js';
import { DARKENED, distributionOf, FRESNEL_CONVENTIONS, fresnelAt, type LobeKnobs, visibilityOf } from './lobe.js';
import {
  DISTRIBUTION_MISTAKES,
  F0_MISTAKES,
  type F0Knobs,
  FRESNEL_MISTAKES,
  HALF_VECTOR_MISTAKES,
  K_MISTAKES,
  SMITH_MISTAKES,
  VISIBILITY_MISTAKES,
  wrongWidths,
} from './lobe-mistakes.js';
import { AROUND_THE_PEAK, HALF_VECTOR_AXES, METALLIC } from './microfacet.js';

export interface SurfaceKnobs extends F0Knobs {
  /** Takes the place of 1 - metallic in the diffuse colour. */
  readonly dielectricShare?: (metallic: number) => number;
  readonly diffuseGain?: number;
  /** Makes the diffuse colour smaller by a dielectric's f0. */
  readonly subtractsF0?: boolean;
}

interface BrdfKnobs extends LobeKnobs, SurfaceKnobs {
  /** kD is 1 - F, for the mixed f0. */
  readonly mixesF0?: boolean;
  /** Takes the place of kD. */
  readonly diffuseShare?: (fresnel: Vector3) => Vector3;
  readonly hasCosine?: boolean;
}

export function diffuseColorAt({ baseColor, metallic }: Point, knobs: SurfaceKnobs): Vector3 {
  const gain = (knobs.diffuseGain ?? 1) * (knobs.subtractsF0 ? 1 - DIELECTRIC_F0 : 1);
  const share = gain * (knobs.dielectricShare?.(metallic) ?? 1 - metallic);
  return eachOf(baseColor, (part) => part * share);
}

/** A wrong f0 is that of the metal and of the dielectric alike. */
export function f0At(point: Point, { f0 }: SurfaceKnobs, metallic: 0 | 1): Vector3 {
  return f0?.({ ...point, metallic }) ?? (metallic ? point.baseColor : [DIELECTRIC_F0, DIELECTRIC_F0, DIELECTRIC_F0]);
}

/** What the reflection leaves for the diffuse lobe. In glTF only the dielectric's own reflection counts. */
function diffuseShareAt(point: Point, knobs: BrdfKnobs, fresnel: Vector3): Vector3 {
  if (knobs.diffuseShare) return knobs.diffuseShare(fresnel);
  if (knobs.mixesF0 || knobs.model !== 'gltf') return eachOf(fresnel, (part) => 1 - part);
  const share = 1 - Math.max(...fresnelAt(f0At(point, knobs, 0), point, knobs));
  return [share, share, share];
}

/** With no knob turned, a test holds it equal to the renderer's `reflectedLight`, which is too slow for a search. */
function brdfAt(point: Point, knobs: BrdfKnobs): Vector3 {
  const lobe = distributionOf(point, knobs) * visibilityOf(point, knobs);
  const fresnel = fresnelAt(knobs.f0?.(point) ?? point.f0, point, knobs);
  const [color, share] = [diffuseColorAt(point, knobs), diffuseShareAt(point, knobs, fresnel)];
  const cosine = knobs.hasCosine ? point.nDotL : 1;
  return eachOf(fresnel, (part, channel) => (part * lobe + (color[channel] * share[channel]) / Math.PI) * cosine);
}

export const METALLIC_MISTAKES: readonly Hypothesis<SurfaceKnobs>[] = [
  mistake<SurfaceKnobs>('metallic-twice', { dielectricShare: (metallic) => (1 - metallic) * (1 - metallic) }),
  mistake<SurfaceKnobs>('metallic-ignored', { dielectricShare: () => 1 }),
  mistake<SurfaceKnobs>(
    'mix-swapped',
    { dielectricShare: (metallic) => metallic },
    'Metals have the diffuse lobe, and dielectrics have none.',
  ),
];

const wrong = mistake<BrdfKnobs>;

export const brdf = defineTerm<Point, BrdfKnobs>({
  ...AROUND_THE_PEAK,
  summary: 'Diffuse and specular together, without the factor N.L',
  result: 'color',
  reads: ['nDotL', 'nDotV', 'nDotH', 'baseColor', 'metallic', 'roughness'],
  axes: { ...HALF_VECTOR_AXES, metallic: METALLIC },
  scatteredCount: 768,
  expected: brdfAt,
  guards: [DARKENED],
  conventions: [
    [
      {
        note: "The port has glTF's shorter form, with one mixed f0 and kD = 1 - F, which differs only for partly metallic surfaces.",
        knobs: { mixesF0: true },
      },
      {
        note: "The port has glTF's earlier form, with kD = 1 - F and a diffuse colour of baseColor * 0.96.",
        knobs: { mixesF0: true, subtractsF0: true },
      },
    ],
    FRESNEL_CONVENTIONS,
    [{ note: 'The floor on roughness applies to D alone.', knobs: { floorsOnlyD: true } }],
  ],
  hypotheses: [
    ...SHADING_MODELS.map((model) => wrong('other-model', { model }, `It matches --model ${model}.`)),
    ...wrongWidths<BrdfKnobs>((alpha) => ({ alphaInD: alpha, alphaInV: alpha })),
    ...wrongWidths<BrdfKnobs>((alphaInD) => ({ alphaInD }), 'It is so in D.'),
    ...wrongWidths<BrdfKnobs>((alphaInV) => ({ alphaInV }), 'It is so in the visibility term.'),
    wrong('missing-pi', { diffuseGain: Math.PI }, 'It is missing from the diffuse lobe.'),
    wrong('missing-pi', { gain: Math.PI }, 'Both lobes are pi times too bright.'),
    wrong('extra-pi', { diffuseGain: 1 / Math.PI }, 'The diffuse lobe is divided by pi twice.'),
    wrong('extra-pi', { gain: 1 / Math.PI }, 'Both lobes are pi times too dark.'),
    wrong('cosine-included', { hasCosine: true }),
    wrong('diffuse-not-dimmed', { diffuseShare: () => [1, 1, 1] }),
    wrong('mix-swapped', { diffuseShare: (fresnel) => fresnel }, 'The diffuse lobe is multiplied by F, not by 1 - F.'),
    wrong('constant-factor', { alterV: (value) => 4 * value }, 'The specular lobe lacks the 4 of 4 N.L N.V.'),
    ...METALLIC_MISTAKES,
    ...F0_MISTAKES,
    ...DISTRIBUTION_MISTAKES,
    ...FRESNEL_MISTAKES,
    ...HALF_VECTOR_MISTAKES,
    ...SMITH_MISTAKES,
    ...VISIBILITY_MISTAKES,
    wrong('other-model', K_MISTAKES[0].knobs, "The visibility term is that of schlick-ggx, but kD is glTF's."),
    ...K_MISTAKES.slice(1).map(({ knobs, detail }) =>
      wrong('wrong-k', knobs, `${detail} Any k needs --model schlick-ggx.`),
    ),
  ],
  properties: async (probe) => [await reciprocity(probe), await energy(probe, [0, 1], () => 1)],
});
