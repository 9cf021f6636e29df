/** Reads queued (pixel, triangle) pairs in gangs, and presents each as a `Fragment` to shade. */
import {
  add,
  anyInGang,
  either,
  type Fixed,
  type Float,
  forRange,
  GANG_VECTORS,
  gang,
  type Int,
  loadInt,
  loadInts,
  min,
  notEqual,
  splat,
  storeInts,
  sub,
  type Traced,
  type Vec2,
  type Vec3,
  type Vec4,
} from '../../core/kernel/index.js';
import type { TextureSlot } from '../../core/scene/material.js';
import type { Samples } from '../geometry/grid.js';
import type { VertexLayout } from '../geometry/vertices.js';
import type { Fragment } from '../shading/fragment.js';
import { scratchAt, TILE, tileOrigin, unpackPlace } from '../tile/memory.js';
import { rangeToShade } from '../tile/queue.js';
import { interpolate, type Varyings } from './interpolate.js';
import type { Placement } from './maps.js';
import { type Footprint, samplePlacement } from './sampler.js';

export interface Surface {
  readonly layout: Fixed<VertexLayout>;
  readonly samples: Fixed<Samples>;
  readonly placements: Placement[];
  readonly doubleSided: boolean;
  /** Absent for plain trilinear filtering. */
  readonly anisotropy?: number;
}

/** Interpolates with the cheaper code when the whole gang is on one triangle. Both ways give the same bits. */
function varyingsOf(triangles: Int, firstTriangle: Int, x: Int, y: Int, layout: VertexLayout): Varyings {
  const flatFor = (triangle: Int): Float[] => {
    const { values, perX, perY, facing, id } = interpolate(triangle, x, y, layout);
    return [facing, id, ...[values, perX, perY].flatMap((list) => list.slice(0, layout.floats))];
  };
  const [facing, id, ...rest] = either(
    anyInGang(notEqual(triangles, firstTriangle)),
    () => flatFor(triangles),
    () => flatFor(firstTriangle),
  );
  const [values, perX, perY] = [0, 1, 2].map((part) => rest.slice(part * layout.floats, (part + 1) * layout.floats));
  return { values, perX, perY, facing, id };
}

export function footprintOf({ values, perX, perY }: Varyings, layout: VertexLayout, uvSet: number): Footprint {
  const start = layout.uvSets[uvSet];
  const pair = (list: readonly Float[]): Vec2 => [list[start], list[start + 1]];
  return { uv: pair(values), perX: pair(perX), perY: pair(perY) };
}

function fragmentOf(varyings: Varyings, surface: Traced<Surface>): Fragment {
  const { values, facing, id } = varyings;
  const { layout, placements } = surface;
  const slice = <V>(list: readonly Float[], start: number, size: number): V => list.slice(start, start + size) as V;
  const optional = <V>(start: number | undefined, size: number): V | undefined =>
    start === undefined ? undefined : slice(values, start, size);
  const texels = new Map<TextureSlot, Vec4>();
  for (const placement of placements) {
    const sampled = samplePlacement(placement, footprintOf(varyings, layout, placement.uvSet), surface.anisotropy);
    for (const [index, { slots }] of placement.maps.entries())
      for (const slot of slots) texels.set(slot, sampled[index]);
  }
  return {
    position: slice<Vec3>(values, 0, 3),
    normal: optional<Vec3>(layout.normal, 3),
    tangent: optional<Vec4>(layout.tangent, 4),
    color: optional<Vec4>(layout.color, 4),
    facing: surface.doubleSided ? facing : 1,
    id,
    uv: optional<Vec2>(layout.uvSets[placements[0]?.uvSet], 2) ?? [0, 0],
    sample: (slot) => texels.get(slot),
  };
}

/** Four fragments, one to a lane. */
export interface Vector {
  readonly fragment: Fragment;
  readonly varyings: Varyings;
  readonly places: Int;
  /** In bytes, from the start of the gang. */
  readonly offset: Int;
}

/**
 * For each gang, `compute` gets four fragments at a time. Then `commit` gets each fragment in order, with its offset in
 * the gang and its address in the queue.
 */
export function forEachFragment(
  surface: Traced<Surface>,
  compute: (vector: Vector) => void,
  commit?: (offset: Int, entry: Int) => void,
): void {
  const [from, to] = rangeToShade();
  const [originX, originY] = tileOrigin();
  // The last vector is filled up with copies of the last fragment, over entries that are put back afterwards.
  const columns = [TILE.queuedTriangles, TILE.queuedPlaces];
  const displaced = columns.map((column) => loadInts(scratchAt(to), column));
  for (const column of columns) storeInts(scratchAt(to), splat(loadInt(scratchAt(to), column - 4)), column);

  forRange(from, to, 16 * GANG_VECTORS, (start) => {
    const bytes = min(sub(to, start), 16 * GANG_VECTORS);
    const first = scratchAt(start);
    gang(bytes, (offset) => {
      const [triangles, places] = columns.map((column) => loadInts(add(first, offset), column));
      const { x, y } = unpackPlace(places);
      const varyings = varyingsOf(
        triangles,
        loadInt(first, TILE.queuedTriangles),
        add(x, originX),
        add(y, originY),
        surface.layout,
      );
      compute({ fragment: fragmentOf(varyings, surface), varyings, places, offset });
    });
    if (commit) forRange(0, bytes, 4, (offset) => commit(offset, add(first, offset)));
  });
  for (const [index, column] of columns.entries()) storeInts(scratchAt(to), displaced[index], column);
}
