import type { Vector2 } from '../core/math/types.js';
import type { Extent } from './resources.js';

/** Every adapter allows a viewport this wide, and float32 still places a vertex in it to 1/1000 of a pixel. */
const GUARDED_SIDE = 8192;

/**
 * The size of a viewport with the same centre as the image and a guard band around it. Software drivers clip triangles
 * at the viewport's edge and snap the new corners, which moves edges and depths that a GPU leaves where they are.
 */
export function guardedSize({ width, height }: Extent): Vector2 {
  const guarded = (side: number): number => Math.max(side, GUARDED_SIDE - (side % 2));
  return [guarded(width), guarded(height)];
}

export function setGuardedViewport(pass: GPURenderPassEncoder, target: GPUTexture): void {
  const [width, height] = guardedSize(target);
  pass.setViewport((target.width - width) / 2, (target.height - height) / 2, width, height, 0, 1);
}
