/** Explains one pixel. The rasterizer loads on first use. */
import type { Vector2 } from '../../core/math/types.js';
import type { Scene } from '../../core/scene/load.js';
import type { Inspection, InspectOptions } from './types.js';

export { describeInspection } from './describe.js';
export type { Inspection, InspectOptions } from './types.js';

/** Renders the frame on the CPU, and gives everything that went into one pixel. 0,0 is the top left. */
export async function inspectPixel(scene: Scene, pixel: Vector2, options: InspectOptions = {}): Promise<Inspection> {
  return (await import('./inspect.js')).inspect(scene, pixel, options);
}
