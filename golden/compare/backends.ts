import { BackendError } from '../../core/errors.js';
import { type RenderOptions, resolveOptions } from '../../core/frame/options.js';
import type { Frame } from '../../core/frame/types.js';
import type { Scene } from '../../core/scene/load.js';
import type { Renderer } from '../renderer.js';
import { compare } from './compare.js';
import { type Tolerance, withDefaultPreset } from './tolerance.js';
import type { Comparison } from './types.js';

export interface BackendPair {
  readonly cpu: Renderer;
  readonly gpu: Renderer;
}

export interface BackendComparison {
  readonly cpu: Required<Frame>;
  readonly gpu: Required<Frame>;
  readonly tolerance: Tolerance;
  /** The CPU's frame is the expected one. */
  readonly comparison: Comparison;
}

export interface BackendComparisonOptions {
  /**
   * By default the preset that is named like the sampling, or `fxaa` for a strict frame with FXAA.
   * Limits without a preset change that one.
   */
  readonly tolerance?: Tolerance;
  /** Options for the GPU alone, as when checking that a fault would be caught. */
  readonly gpuOptions?: RenderOptions;
}

/** Renders one frame on both back ends, on the vertex grid that both can use, and compares the two. */
export async function compareBackends(
  renderers: BackendPair,
  scene: Scene,
  options: RenderOptions = {},
  { tolerance: given = {}, gpuOptions }: BackendComparisonOptions = {},
): Promise<BackendComparison> {
  if (renderers.gpu.backend !== 'gpu') {
    throw new BackendError(
      `there is no GPU to compare with: ${renderers.gpu.fallbackReason ?? 'it is a CPU renderer'}`,
    );
  }
  const { sampling, fxaa, subpixelBits = renderers.gpu.subpixelBits } = resolveOptions(options, scene.defaults);
  const shared = { ...options, subpixelBits, linear: true } as const;
  const [gpu, cpu] = await Promise.all([
    renderers.gpu.render(scene, { ...shared, ...gpuOptions, linear: true }),
    renderers.cpu.render(scene, shared),
  ]);
  const usual = fxaa && sampling === 'strict' ? 'fxaa' : sampling;
  const tolerance = withDefaultPreset(given, usual);
  return { cpu, gpu, tolerance, comparison: compare(cpu, gpu, tolerance) };
}
