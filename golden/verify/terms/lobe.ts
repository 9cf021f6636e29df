/** D, the visibility term and Fresnel, each with the knobs that turn it into a port's variant. */
import { LARGEST_HALF } from '../../../core/image/half.js';
import type { Vec3 } from '../../../core/kernel/index.js';
import { exp2, pow } from '../../../core/math/elementary.js';
import type { Vector3 } from '../../../core/math/types.js';
import {
  ggxDistribution,
  schlickGgxDirectK,
  schlickGgxVisibility,
  schlickWeight,
  smithVisibility,
} from '../../../core/optics/microfacet.js';
import { eachOf, type Point } from '../point.js';
import type { Convention, Knobs } from '../term.js';
import { ROUNDING } from '../tolerance.js';

type OfRoughness = (roughness: number) => number;
type Alteration = (value: number, point: Point, alpha: number) => number;

export interface LobeKnobs extends Knobs {
  readonly floorsOnlyD?: boolean;
  readonly alphaInD?: OfRoughness;
  readonly alphaInV?: OfRoughness;
  readonly alterD?: Alteration;
  readonly guardD?: Alteration;
  /** Makes the visibility term Schlick-GGX with this k. */
  readonly k?: OfRoughness;
  readonly alterV?: Alteration;
  readonly guardV?: Alteration;
  readonly fresnelCosine?: (point: Point) => number;
  readonly fresnelWeight?: (cosine: number) => number;
  readonly f90?: (f0: Vector3) => number;
  readonly alterF?: (f0: Vector3, weight: number, point: Point) => Vec3;
}

/** Below this, the peak of D is narrower than float32 can place H. */
const LEAST_RESOLVED = 5 * ROUNDING;

export function distributionOf(point: Point, knobs: LobeKnobs): number {
  const roughness = Math.max(point.roughness, knobs.floor);
  const alpha = knobs.alphaInD?.(roughness) ?? roughness * roughness;
  if (alpha * alpha + point.sinSquared < LEAST_RESOLVED) return NaN;
  const value = ggxDistribution(point.nDotH, point.sinSquared, alpha) as number;
  const altered = knobs.alterD?.(value, point, alpha) ?? value;
  return knobs.guardD?.(altered, point, alpha) ?? altered;
}

export function visibilityOf(point: Point, knobs: LobeKnobs): number {
  const { nDotL, nDotV } = point;
  const roughness = knobs.floorsOnlyD ? point.roughness : Math.max(point.roughness, knobs.floor);
  const alpha = knobs.alphaInV?.(roughness) ?? roughness * roughness;
  const k = knobs.k ?? (knobs.model === 'schlick-ggx' ? schlickGgxDirectK : undefined);
  const value = (k ? schlickGgxVisibility(nDotL, nDotV, k(roughness)) : smithVisibility(nDotL, nDotV, alpha)) as number;
  const altered = knobs.alterV?.(value, point, alpha) ?? value;
  return knobs.guardV?.(altered, point, alpha) ?? altered;
}

export function fresnelAt(f0: Vector3, point: Point, knobs: LobeKnobs): Vector3 {
  const cosine = Math.min(knobs.fresnelCosine?.(point) ?? point.vDotH, 1);
  const f90 = knobs.f90?.(f0) ?? 1;
  const weight = knobs.fresnelWeight?.(cosine) ?? (schlickWeight(cosine) as number);
  return (knobs.alterF?.(f0, weight, point) as Vector3) ?? eachOf(f0, (part) => part + (f90 - part) * weight);
}

/** Every change raises the lobe for one sign, so none hides another. H is least certain when V and L nearly cancel. */
export function jitterAngles<P extends Point>(point: P, sign: number): P {
  const [step, swing] = [sign * ROUNDING, (sign * ROUNDING) / point.vDotH];
  return {
    ...point,
    nDotL: point.nDotL - step,
    nDotV: point.nDotV - step,
    vDotH: point.vDotH - swing,
    nDotH: point.nDotH + step,
    sinSquared: point.sinSquared - 2 * step - Math.sqrt(point.sinSquared) * swing,
  };
}

export function hasCosineOfOne({ nDotL, nDotV, nDotH, vDotH }: Point): boolean {
  return Math.max(nDotL, nDotV, nDotH, vDotH) > 1 - ROUNDING;
}

export function isOffPeakAndHigh({ nDotL, nDotV, vDotH, sinSquared }: Point): boolean {
  return Math.min(nDotL, nDotV, vDotH) > 0.25 && sinSquared > 1e-3;
}

/** The largest epsilon that published shaders add to a cosine, or to 4 N.L N.V. */
const EPSILON = 1e-3;
/** In the denominator of D. It dims the peak by 3% at roughness 0.1, which is where accepted floors end too. */
const PEAK_EPSILON = 1e-9;

const shrinkage = (value: number): number => value / (value + EPSILON);

export const CAPPED: Partial<LobeKnobs> = {
  guardD: (value, _, alpha) => Math.min(1 / (1 / value + PEAK_EPSILON / (alpha * alpha)), LARGEST_HALF),
};

export const DARKENED: Partial<LobeKnobs> = {
  ...CAPPED,
  guardV: (value, { nDotL, nDotV }) => value * shrinkage(nDotL) * shrinkage(nDotV) * shrinkage(4 * nDotL * nDotV),
};

/** A geometry term grows with the cosines. */
export const BRIGHTENED: Partial<LobeKnobs> = {
  guardV: (value, { nDotL, nDotV }) => value / (shrinkage(nDotL) * shrinkage(nDotV)),
};

export const FRESNEL_CONVENTIONS: readonly Convention<LobeKnobs>[] = [
  {
    note: "Fresnel is the exp2 fit to Schlick's curve, as in Unreal and three.js.",
    knobs: { fresnelWeight: (cosine) => exp2((-5.55473 * cosine - 6.98316) * cosine) },
  },
  {
    note: 'The grazing reflectance fades when f0 is below 0.02, as in Filament.',
    knobs: { f90: ([red, green, blue]) => Math.min(50 * 0.33 * (red + green + blue), 1) },
  },
  {
    note: 'The grazing reflectance fades when the green of f0 is below 0.02, as in Unreal.',
    knobs: { f90: ([, green]) => Math.min(50 * green, 1) },
  },
];

/** Zero for a base that is not positive. */
export function power(base: number, exponent: number): number {
  return base > 0 ? pow(base, exponent) : 0;
}
