/** A shader that writes down what the real one is given at one pixel, and then calls it. */
import {
  add,
  and,
  type Bound,
  defineKernel,
  type Float,
  forCount,
  GANG_VECTORS,
  greater,
  type Int,
  type Integer,
  type Kernel,
  less,
  loadInt,
  type Mask,
  mul,
  type Stored,
  storeFloats,
  storeInt,
  sub,
  type Traced,
  toFloat,
  when,
} from '../../core/kernel/index.js';
import { TEXTURE_SLOTS, type TextureSlot } from '../../core/scene/material.js';
import { tilePixels } from '../geometry/grid.js';
import { TRIANGLE } from '../geometry/setup.js';
import type { Lookups } from '../shading/context.js';
import type { Fragment } from '../shading/fragment.js';
import { vertexNormal } from '../shading/maps.js';
import type { LightingParameters } from '../shading/parameters.js';
import { fragmentValue } from '../shading/radiance.js';
import { contextOf } from '../shading/shade.js';
import { footprintOf, forEachFragment } from '../surface/fragments.js';
import type { Varyings } from '../surface/interpolate.js';
import type { Shaded } from '../surface/kernels.js';
import { lookupFor } from '../surface/sampler.js';
import { TILE, tileOrigin, unpackPlace } from '../tile/memory.js';

const SIZES = {
  position: 3,
  normal: 3,
  tangent: 4,
  color: 4,
  facing: 1,
  uv: 2,
  value: 4,
  /** Three lookups, for dispersion. */
  backdrop: 9,
  environmentVisibility: 4,
  groundIlluminance: 2,
  /** The texel, the UV, the level and the number of taps. */
  ...(Object.fromEntries(Object.keys(TEXTURE_SLOTS).map((slot) => [`${slot} map`, 8])) as Record<
    `${TextureSlot} map`,
    number
  >),
  /** One float for each light. */
  lightVisibility: 0,
};

export type Field = keyof typeof SIZES;

let used = 0;

/** Where each field starts among a record's floats. */
const STARTS = Object.fromEntries(
  Object.entries(SIZES).map(([field, size]) => {
    used += size;
    return [field, used - size];
  }),
) as Record<Field, number>;

export function fieldOf(floats: Float32Array, field: Field): number[] {
  return [...floats.subarray(STARTS[field], SIZES[field] ? STARTS[field] + SIZES[field] : undefined)];
}

export function floatsInRecord(lightCount: number): number {
  return STARTS.lightVisibility + lightCount;
}

/** A record is these words, then its floats. */
export const HEADER = ['id', 'x', 'y', 'lanes', 'tag'] as const;

/** One float of every fragment in a gang. */
export const COLUMN_BYTES = 16 * GANG_VECTORS;

export interface Log {
  /** The square of drawn pixels that is watched. */
  readonly x: Integer;
  readonly y: Integer;
  readonly side: Integer;
  readonly lightCount: Integer;
  /** A column for each float of a record. Only one thread may draw the tiles that the square is in. */
  readonly columns: Integer;
  /** The address of the number of records, which goes on counting past the capacity. */
  readonly count: Integer;
  readonly capacity: Integer;
  readonly records: Integer;
}

interface Recording {
  readonly shaded: Stored<Shaded>;
  readonly lighting: Stored<LightingParameters>;
  readonly log: Log;
  /** Tells this shader's records from others'. */
  readonly tag: Integer;
  readonly shade: Bound;
}

type Note = (field: Field, values: readonly Float[], skip?: Int) => void;

/** Notes the lookups whose images exist only in the kernels' memory. */
function watched(lookups: Lookups, note: Note): Lookups {
  const { backdrop, environmentVisibility, groundIlluminance } = lookups;
  let backdropReads = 0;
  return {
    ...lookups,
    backdrop:
      backdrop &&
      ((uv, level) => {
        const radiance = backdrop(uv, level);
        note('backdrop', radiance, 3 * backdropReads++);
        return radiance;
      }),
    environmentVisibility:
      environmentVisibility &&
      ((receiver) => {
        const open = environmentVisibility(receiver);
        note('environmentVisibility', [...open.diffuse, open.specular]);
        return open;
      }),
    groundIlluminance:
      groundIlluminance &&
      ((position) => {
        const illuminance = groundIlluminance(position);
        note('groundIlluminance', illuminance);
        return illuminance;
      }),
  };
}

function noteFragment(recording: Traced<Recording>, fragment: Fragment, varyings: Varyings, offset: Int): void {
  const {
    shaded: { surface, material },
    lighting,
    log,
  } = recording;
  const note: Note = (field, values, skip = 0) => {
    const address = add(log.columns, mul(add(skip, STARTS[field]), COLUMN_BYTES), offset);
    for (const [index, value] of values.entries()) storeFloats(address, value, index * COLUMN_BYTES);
  };
  for (const field of ['position', 'normal', 'tangent', 'color', 'uv'] as const) note(field, fragment[field] ?? []);
  note('facing', [fragment.facing]);
  for (const placement of surface.placements) {
    const footprint = footprintOf(varyings, surface.layout, placement.uvSet);
    const { uv, level, along } = lookupFor(placement, footprint, surface.anisotropy);
    for (const slot of placement.maps.flatMap(({ slots }) => slots))
      note(`${slot} map`, [...(fragment.sample(slot) ?? []), ...uv, level, along?.taps ?? 1]);
  }
  const context = contextOf(lighting);
  note('value', fragmentValue(fragment, material, { ...context, lookups: watched(context.lookups, note) }));
  const { lightVisibility } = context.lookups;
  if (!lightVisibility) return;
  forCount(log.lightCount, (index) =>
    note('lightVisibility', [lightVisibility(toFloat(index), fragment.position, vertexNormal(fragment))], index),
  );
}

function appendRecord(
  { log, tag }: Traced<Recording>,
  offset: Int,
  triangle: Int,
  place: Record<'x' | 'y' | 'lanes', Int>,
): void {
  const count = loadInt(log.count);
  storeInt(log.count, add(count, 1));
  when(less(count, log.capacity), () => {
    const floats = add(log.lightCount, floatsInRecord(0));
    const address = add(log.records, mul(count, add(floats, HEADER.length), 4));
    const header = { id: loadInt(triangle, TRIANGLE.id), ...place, tag };
    for (const [index, name] of HEADER.entries()) storeInt(address, header[name], 4 * index);
    forCount(floats, (index) =>
      storeInt(
        add(address, mul(index, 4)),
        loadInt(add(log.columns, mul(index, COLUMN_BYTES), offset)),
        4 * HEADER.length,
      ),
    );
  });
}

export const recordAndShade: Kernel<Recording> = defineKernel('record', (recording) => {
  const { log } = recording;
  const { surface } = recording.shaded;
  const [left, top] = tileOrigin();
  const [tileX, tileY] = [sub(left, log.x), sub(top, log.y)];
  const meets = (start: Int, size: Int): Mask => and(greater(add(start, size), 0), less(start, log.side));
  const tileSize = tilePixels(surface.samples);
  when(and(meets(tileX, tileSize), meets(tileY, tileSize)), () =>
    forEachFragment(
      surface,
      ({ fragment, offset, varyings }) => noteFragment(recording, fragment, varyings, offset),
      (offset, entry) => {
        const inTile = unpackPlace(loadInt(entry, TILE.queuedPlaces));
        const place = { x: add(tileX, inTile.x), y: add(tileY, inTile.y), lanes: inTile.lanes };
        when(and(meets(place.x, 1), meets(place.y, 1)), () =>
          appendRecord(recording, offset, loadInt(entry, TILE.queuedTriangles), place),
        );
      },
    ),
  );
  recording.shade(0);
});
