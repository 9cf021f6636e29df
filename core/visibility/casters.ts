/** What casts shadows, and views that hold all of it. */

import { reachOfBox } from '../frame/extent.js';
import { type Axes, viewThrough } from '../frame/view.js';
import type { Bounds, Vector3 } from '../math/types.js';
import { combine, cross, dot, unit } from '../math/vector.js';
import type { Draw } from '../scene/posed.js';
import type { MapProjection } from './types.js';

export interface Casters {
  readonly draws: readonly Draw[];
  readonly bounds: Bounds;
}

/** Texels left free around a map's contents, so that a filter at the clamped edge sees nothing. */
export const MARGIN_TEXELS = 4;

const cutOuts = new WeakMap<Draw, Draw>();

/** A blended surface casts a shadow where it is at least half opaque. */
function asCutOut(draw: Draw): Draw {
  return cutOuts.getOrInsertComputed(draw, () => ({
    ...draw,
    material: { ...draw.material, alphaMode: 'mask', alphaCutoff: 0.5 },
  }));
}

/** Points, lines and glass cast none. */
export function castersAmong(draws: readonly Draw[]): Draw[] {
  return draws
    .filter(({ topology, material }) => topology === 'triangles' && !material.transmission && !material.catchesShadows)
    .map((draw) => (draw.material.alphaMode === 'blend' ? asCutOut(draw) : draw));
}

export function axesFacing(forward: Vector3): Axes {
  const right = unit(cross(forward, Math.abs(forward[1]) < 0.9 ? [0, 1, 0] : [0, 0, 1]));
  return { right, up: cross(right, forward), forward };
}

/** A square parallel view of the whole box, along the direction in which light travels. */
export function parallelProjection(bounds: Bounds, forward: Vector3, size: number): MapProjection {
  const axes = axesFacing(forward);
  const center = combine([0.5, bounds.min], [0.5, bounds.max]);
  const [across, down, deep] = [axes.right, axes.up, forward].map(
    (axis) => reachOfBox(bounds, axis) - dot(center, axis),
  );
  const half = (Math.max(across, down, 1e-3 * deep) * size) / (size - 2 * MARGIN_TEXELS);
  const far = 2 * (deep + half);
  const projection = { type: 'orthographic', halfWidth: half, halfHeight: half, near: 0, far } as const;
  const { viewProjection } = viewThrough(
    { ...axes, eye: combine([1, center], [-far / 2, forward]), projection },
    size,
    size,
  );
  const texelSize = (2 * half) / size;
  return { viewProjection, texelSize, depthStep: texelSize / far };
}
