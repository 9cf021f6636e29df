/** Cuts a draw into meshlets. They are runs of consecutive triangles, so drawing them keeps the order and the ids. */

import { sphereAround } from '../frame/extent.js';
import type { Vector3 } from '../math/types.js';
import { combine, cross, dot, length } from '../math/vector.js';
import type { Draw } from '../scene/posed.js';

export interface Meshlet {
  readonly first: number;
  readonly count: number;
  readonly center: Vector3;
  readonly radius: number;
  /** Every triangle's normal makes at least this cosine with the axis. */
  readonly axis: Vector3;
  readonly coneCosine: number;
  /** The least altitude of any triangle. */
  readonly thinnest: number;
}

interface Facet {
  readonly corners: readonly Vector3[];
  /** Absent when it has no area. */
  readonly normal?: Vector3;
  readonly altitude: number;
}

const TRIANGLES = { least: 16, most: 128 };
/** A meshlet ends early where the surface has turned this far from its first triangle. */
const TURN_COSINE = 0.8;

const minus = (a: Vector3, b: Vector3): Vector3 => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];

function facetOf({ indices, positions }: Draw, triangle: number): Facet {
  const corners = [0, 1, 2].map((corner): Vector3 => {
    const at = 3 * indices[3 * triangle + corner];
    return [positions[at], positions[at + 1], positions[at + 2]];
  });
  const edges = corners.map((corner, index) => minus(corners[(index + 1) % 3], corner));
  const lengths = edges.map(length);
  // With two corners in one place it has no area on any screen, so it limits nothing.
  if (lengths.includes(0)) return { corners, altitude: Infinity };
  const [x, y, z] = cross(edges[0], edges[1]);
  const size = length([x, y, z]);
  return {
    corners,
    normal: size > 0 ? [x / size, y / size, z / size] : undefined,
    altitude: size / Math.max(...lengths),
  };
}

function meshletOf(facets: readonly Facet[], first: number): Meshlet {
  const [min, max, sum] = [Infinity, -Infinity, 0].map((start): [number, number, number] => [start, start, start]);
  for (const { corners, normal } of facets) {
    for (let axis = 0; axis < 3; axis++) {
      min[axis] = Math.min(min[axis], corners[0][axis], corners[1][axis], corners[2][axis]);
      max[axis] = Math.max(max[axis], corners[0][axis], corners[1][axis], corners[2][axis]);
      sum[axis] += normal?.[axis] ?? 0;
    }
  }
  const axis = combine([1 / (length(sum) || 1), sum]);
  return {
    first,
    count: facets.length,
    ...sphereAround({ min, max }),
    axis,
    coneCosine: Math.min(1, ...facets.map(({ normal }) => (normal ? dot(normal, axis) : 1))),
    thinnest: Math.min(...facets.map(({ altitude }) => altitude)),
  };
}

function build(draw: Draw): Meshlet[] {
  const meshlets: Meshlet[] = [];
  const total = draw.indices.length / 3;
  let facets: Facet[] = [];
  let heading: Vector3 | undefined;
  for (let triangle = 0; triangle < total; triangle++) {
    const facet = facetOf(draw, triangle);
    const hasTurned = heading && facet.normal && dot(heading, facet.normal) < TURN_COSINE;
    if (facets.length >= (hasTurned ? TRIANGLES.least : TRIANGLES.most)) {
      meshlets.push(meshletOf(facets, triangle - facets.length));
      [facets, heading] = [[], undefined];
    }
    facets.push(facet);
    heading ??= facet.normal;
  }
  return facets.length > 0 ? [...meshlets, meshletOf(facets, total - facets.length)] : meshlets;
}

const built = new WeakMap<Draw, Meshlet[]>();

export function meshletsOf(draw: Draw): readonly Meshlet[] {
  return built.getOrInsertComputed(draw, () => build(draw));
}
