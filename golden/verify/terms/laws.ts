/** Reciprocity and energy, measured on a port's own values. */
import { neg, reflect } from '../../../core/kernel/index.js';
import type { Vector3 } from '../../../core/math/types.js';
import { ggxDistribution, sampleGgx } from '../../../core/optics/microfacet.js';
import { percent } from '../../text.js';
import { defaultsOf, scattered } from '../domain.js';
import { number } from '../format.js';
import { COSINE_AXES, directionAt, LEAST_COSINE, type Point, pointBetween, pointByCosines } from '../point.js';
import type { Probe, Values } from '../term.js';
import type { Property } from '../types.js';

const WHITE = { ...defaultsOf(COSINE_AXES), red: 1, green: 1, blue: 1 };

/** A Fibonacci lattice in the unit square. */
export const LATTICE = Array.from({ length: 144 }, (_, index) => [
  (((index * 89) % 144) + 0.5) / 144,
  (index + 0.5) / 144,
]);

export const lobeDensity = ({ nDotH, sinSquared, alpha }: Point): number =>
  ggxDistribution(nDotH, sinSquared, alpha) as number;

export async function reciprocity({ settle, actual }: Probe<Point>): Promise<Property> {
  const points = scattered(COSINE_AXES, 128).map((settings) => pointByCosines(settle(settings)));
  const swapped = points.map((point) => ({ ...point, v: point.l, l: point.v, nDotV: point.nDotL, nDotL: point.nDotV }));
  const values = await actual([...points, ...swapped]);
  const changes = points.flatMap((_, row) =>
    values[row].map((there, index) => {
      const back = values[points.length + row][index];
      return Math.abs(there - back) / Math.max(Math.abs(there), Math.abs(back)) || 0;
    }),
  );
  const value = Math.max(...changes);
  const text =
    value < 1e-3
      ? 'Reciprocity holds.'
      : `Reciprocity: swapping l and v changes the value by up to ${percent(value, 2)}.`;
  return { name: 'reciprocity', value, expected: 0, text };
}

interface Quadrature {
  /** Completes "at ...". */
  readonly place: string;
  readonly points: readonly Point[];
  readonly weights: readonly number[];
}

/** The port's integral where it is furthest from `ideal`, and the reference's at the same place. */
async function extreme(
  probe: Probe<Point>,
  all: readonly Quadrature[],
  ideal: number,
): Promise<[string, number, number]> {
  const sum = (values: readonly Values[], { weights }: Quadrature): number =>
    values.reduce((total, [value], index) => total + (Number.isNaN(value) ? 0 : value) * weights[index], 0);
  const totals = await Promise.all(all.map(async (each) => sum(await probe.actual(each.points), each)));
  const at = totals.reduce(
    (best, total, index) => (Math.abs(total - ideal) > Math.abs(totals[best] - ideal) ? index : best),
    0,
  );
  return [all[at].place, totals[at], sum(all[at].points.map(probe.expected), all[at])];
}

/** Half of the light directions follow the GGX lobe, and half the cosine. */
function hemisphere(roughness: number, nDotV: number, metallic: number, toBrdf: (point: Point) => number): Quadrature {
  const view = directionAt(nDotV, 0);
  const lights = LATTICE.flatMap(([turn, height]) => [
    reflect(neg(view), sampleGgx(turn, height, roughness * roughness)) as Vector3,
    directionAt(Math.sqrt(height), 360 * turn),
  ]);
  const points = lights
    .filter((light) => light[2] >= LEAST_COSINE)
    .map((light) => pointBetween(view, light, { ...WHITE, roughness, metallic }));
  const density = (point: Point): number =>
    (lobeDensity(point) * point.nDotH) / (4 * point.vDotH) + point.nDotL / Math.PI;
  const weights = points.map((point) => (toBrdf(point) * point.nDotL) / (density(point) * LATTICE.length));
  return { place: `roughness ${roughness}, N.V ${nDotV} and metallic ${metallic}`, points, weights };
}

/** `toBrdf` is the factor that makes the term a white surface's BRDF. */
export async function energy(
  probe: Probe<Point>,
  metallics: readonly number[],
  toBrdf: (point: Point) => number,
): Promise<Property> {
  const all = metallics.flatMap((metallic) =>
    [0.3, 1].flatMap((roughness) => [1, 0.3].map((nDotV) => hemisphere(roughness, nDotV, metallic, toBrdf))),
  );
  const [place, value, expected] = await extreme(probe, all, 0);
  const text = `Energy: a white surface reflects up to ${number(value, 3)} of the light, at ${place}. The reference reflects ${number(expected, 3)}.`;
  return { name: 'energy', value, expected, text };
}

/** The facets' projected area, which is the integral of D N.H. */
export async function projectedArea(probe: Probe<Point>): Promise<Property> {
  const all = [0.1, 0.3, 0.6].map((roughness): Quadrature => {
    const halves = LATTICE.map(([turn, height]) => sampleGgx(turn, height, roughness * roughness) as Vector3);
    const points = halves.map((half) => pointBetween(half, half, { ...WHITE, roughness }));
    return {
      place: `roughness ${roughness}`,
      points,
      weights: points.map((point) => 1 / (lobeDensity(point) * LATTICE.length)),
    };
  });
  const [place, value, expected] = await extreme(probe, all, 1);
  return {
    name: 'energy',
    value,
    expected,
    text: `Energy: D N.H integrates to ${number(value, 3)} at ${place}, and should to 1.`,
  };
}
