/** A port's functions in whole frames. The compiler and the rasterizer load on first use. */
import type { Scene } from '../../core/scene/load.js';
import type { PortChecks } from '../verify/index.js';
import type { ShaderInput } from '../wgsl/load.js';
import type { PortFrameOptions, PortFrames } from './frames.js';

export type { PortFrameOptions, PortFrames };

/** Draws the scene once for each check. A frame in which the term could be zero unnoticed is an InputError, never a pass. */
export async function verifyPortInScene(
  port: ShaderInput,
  checks: PortChecks,
  scene: Scene,
  options: PortFrameOptions = {},
): Promise<PortFrames> {
  return (await import('./frames.js')).checkInFrames(port, checks, scene, options);
}
