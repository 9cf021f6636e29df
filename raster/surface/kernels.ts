/** The kernels that a tile calls for one material: the alpha test, and shading. */
import type { Session } from '../../core/engine/engine.js';
import {
  add,
  and,
  type Bound,
  bitAnd,
  broadcast,
  defineKernel,
  equal,
  fixed,
  greaterEqual,
  type Int,
  intLanes,
  type Kernel,
  LANES,
  lane,
  loadFloat,
  loadFloats,
  loadInt,
  maskBits,
  mul,
  notEqual,
  type Stored,
  selectInt,
  shiftLeft,
  storeFloats,
  storeInts,
  storeRecords,
  sub,
  threadScratch,
  transpose,
  type Vec4,
  when,
} from '../../core/kernel/index.js';
import type { Material } from '../../core/scene/material.js';
import type { Samples } from '../geometry/grid.js';
import type { VertexLayout } from '../geometry/vertices.js';
import type { Fragment } from '../shading/fragment.js';
import { type LightingParameters, type MaterialParameters, materialParameters } from '../shading/parameters.js';
import { passesMask, shadeFragment } from '../shading/shade.js';
import { cellOffsetOfPixel, colorOffset, scratchAt, TILE, unpackPlace } from '../tile/memory.js';
import { writeVisibility } from '../tile/tile.js';
import { forEachFragment, type Surface } from './fragments.js';
import { placeMaps } from './maps.js';

export interface Shaded {
  readonly surface: Surface;
  readonly material: MaterialParameters;
}

const testMask: Kernel<Stored<Shaded>> = defineKernel('mask', ({ surface, material }) =>
  forEachFragment(
    surface,
    ({ fragment, offset }) => storeInts(scratchAt(offset), maskBits(passesMask(fragment, material)), TILE.results),
    (offset, entry) => {
      const { x, y, lanes } = unpackPlace(loadInt(entry, TILE.queuedPlaces));
      const kept = bitAnd(lanes, loadInt(scratchAt(offset), TILE.results));
      const address = scratchAt(cellOffsetOfPixel(x, y, surface.samples));
      const depth =
        surface.samples === 1
          ? loadFloat(entry, TILE.queuedDepths)
          : loadFloats(scratchAt(shiftLeft(sub(entry, threadScratch()), 2)), TILE.queuedDepths);
      const oldDepth = loadFloats(address, TILE.depths);
      // An earlier fragment of the same queue may have come nearer since this one was tested.
      const visible = and(notEqual(bitAnd(intLanes(1, 2, 4, 8), kept), 0), greaterEqual(depth, oldDepth));
      writeVisibility({ address, visible, depth, oldDepth }, loadInt(entry, TILE.queuedTriangles));
    },
  ),
);

function commitColor(result: Int, place: Int, samples: Samples, blends: boolean): void {
  const { x, y, lanes } = unpackPlace(place);
  const color = loadFloats(result, TILE.results);
  const pixel = scratchAt(add(colorOffset(x, y, samples), TILE.colors));
  const write = (address: Int, offset: number): void =>
    storeFloats(
      address,
      blends ? add(color, mul(loadFloats(address, offset), sub(1, broadcast(color, 3)))) : color,
      offset,
    );
  when(
    samples === 1 || equal(lanes, 15),
    () => LANES.slice(0, samples).forEach((sample) => void write(pixel, 16 * sample)),
    // Samples that are not covered are written to a spare place, which is cheaper than a branch.
    () =>
      LANES.forEach(
        (sample) =>
          void write(selectInt(equal(bitAnd(lanes, 1 << sample), 0), scratchAt(TILE.spare), pixel), 16 * sample),
      ),
  );
}

/** Opaque fragments at one sample have a pixel each, so the gang can write them itself, in any order. */
function scatterColors(places: Int, colors: Vec4): void {
  const { x, y } = unpackPlace(places);
  const pixels = scratchAt(colorOffset(x, y, 1));
  for (const [index, color] of transpose(colors).entries()) storeFloats(lane(pixels, index), color, TILE.colors);
}

const shade: Kernel<{ shaded: Stored<Shaded>; lighting: Stored<LightingParameters>; blends: boolean }> = defineKernel(
  'shade',
  ({ shaded: { surface, material }, lighting, blends }) => {
    const colorOf = (fragment: Fragment): Vec4 => shadeFragment(fragment, material, lighting);
    const result = (offset: Int): Int => scratchAt(shiftLeft(offset, 2));
    if (surface.samples === 1 && !blends)
      forEachFragment(surface, ({ fragment, places }) => scatterColors(places, colorOf(fragment)));
    else
      forEachFragment(
        surface,
        ({ fragment, offset }) => storeRecords(result(offset), colorOf(fragment), TILE.results),
        (offset, entry) => commitColor(result(offset), loadInt(entry, TILE.queuedPlaces), surface.samples, blends),
      );
  },
);

export interface Sampling {
  readonly samples: Samples;
  readonly anisotropy: number;
}

/** A material with its maps, or only with the one that the alpha test reads. */
export function uploadSurface(
  session: Session,
  material: Material,
  maps: 'all' | 'alpha',
  layout: VertexLayout,
  { samples, anisotropy }: Sampling,
): Promise<Stored<Shaded>> {
  return session.resident(material, `${maps} ${layout.key} ${samples} ${anisotropy}`, async () => {
    const { textures, alphaMode, doubleSided } = material;
    const placements = await placeMaps(session, {
      alphaMode,
      textures: maps === 'all' ? textures : { baseColor: textures.baseColor },
    });
    return session.store({
      surface: {
        layout: fixed(layout),
        samples: fixed(samples),
        placements,
        doubleSided,
        anisotropy: anisotropy > 1 ? anisotropy : undefined,
      },
      material: materialParameters(material),
    });
  });
}

export async function bindMaskTest(
  session: Session,
  material: Material,
  layout: VertexLayout,
  sampling: Sampling,
): Promise<Bound> {
  return session.bind(testMask, await uploadSurface(session, material, 'alpha', layout, sampling));
}

export async function bindShading(
  session: Session,
  material: Material,
  layout: VertexLayout,
  blends: boolean,
  sampling: Sampling,
  lighting: Stored<LightingParameters>,
): Promise<Bound> {
  return session.bind(shade, {
    shaded: await uploadSurface(session, material, 'all', layout, sampling),
    lighting,
    blends,
  });
}
