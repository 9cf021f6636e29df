import { type FramePlan, isDataAov } from '../../core/frame/types.js';
import { difference, dot } from '../../core/math/vector.js';
import type { Light } from '../../core/scene/posed.js';
import { bufferAs, changingBuffer } from '../bindings.js';
import { viewAndLights } from '../frame-group.js';
import type { Binding, Resources } from '../resources.js';
import { packStructs } from '../structs.js';
import { constants, wgsl } from '../wgsl.js';

/** With fewer lights that have a range, finding a point's list costs about what it saves. */
const LEAST_CLUSTERED_LIGHTS = 8;
const LEAST_TILE_PIXELS = 16;
const MOST_TILES_A_SIDE = 64;
const SLICES = 32;
/** Lists share one pool, with room for this many lights a cluster on average. */
const MEAN_LIST_LENGTH = 64;
/** The share of lights at each end that the slices need not span, so that a stray one does not stretch them all. */
const STRAY_SHARE = 0.02;

function hasRange({ type, range }: Light): boolean {
  return type !== 'directional' && range < Infinity;
}

export function usesClusters({ lightCulling, lights, aov }: FramePlan): boolean {
  return lightCulling && !isDataAov(aov) && lights.filter(hasRange).length >= LEAST_CLUSTERED_LIGHTS;
}

/** Where the slices are cut changes only the speed, because the first and the last have no end. */
function sliceDepths({ lights, view }: FramePlan): { nearest: number; span: number } {
  const reaches = lights
    .filter(hasRange)
    .flatMap(({ position, range }) => {
      const depth = dot(difference(position, view.eye), view.forward);
      return depth + range > 0 ? [Math.max(depth - range, 0), depth + range] : [];
    })
    .sort((a, b) => a - b);
  const strays = Math.floor(STRAY_SHARE * reaches.length);
  const [nearest = 0, farthest = 0] = [reaches[strays], reaches.at(-1 - strays)];
  return { nearest: Math.min(nearest, 1e30), span: Math.min(Math.max(farthest - nearest, 1e-30), 1e30) };
}

/** Lists the lights that can reach each cell of the view. Returns the bindings of clusters.wgsl. */
export async function clusterLights(resources: Resources, plan: FramePlan): Promise<Binding[]> {
  const { view, lights } = plan;
  const tile = Math.max(LEAST_TILE_PIXELS, Math.max(view.width, view.height) / MOST_TILES_A_SIDE);
  const [columns, rows] = [Math.ceil(view.width / tile), Math.ceil(view.height / tile)];
  const slabCount = columns + rows + SLICES;
  const maskWords = Math.ceil(lights.length / 32);
  const listWords = columns * rows * SLICES * (2 + Math.min(lights.length, MEAN_LIST_LENGTH));

  const values = packStructs('ClusterGrid', [{ counts: [columns, rows, SLICES], maskWords, ...sliceDepths(plan) }]);
  const grid = changingBuffer(resources, 'cluster grid', 'uniform', values);
  const masks = resources.buffer(['slab masks'], 4 * slabCount * maskWords, GPUBufferUsage.STORAGE);
  const lists = resources.buffer(['cluster lists'], 4 * listWords, GPUBufferUsage.STORAGE);
  const poolUsed = changingBuffer(resources, 'cluster pool used', 'storage', [0]);

  const frame = viewAndLights(resources, plan);
  await resources.forEachTexel(
    { width: slabCount, height: maskWords },
    ['cluster slabs', view.orthographic],
    [...frame, grid, bufferAs('storage', masks)],
    () => constants({ ORTHOGRAPHIC: view.orthographic }) + wgsl('uniforms', 'cluster-slabs'),
  );
  await resources.forEachTexel(
    { width: columns, height: rows * SLICES },
    ['cluster lists'],
    [grid, bufferAs('read-only-storage', masks), bufferAs('storage', lists), poolUsed],
    () => wgsl('uniforms', 'cluster-lists'),
  );
  return [grid, bufferAs('read-only-storage', lists)];
}
