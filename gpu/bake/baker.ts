import { type Disposal, disposal } from '../../core/disposal.js';
import {
  type Environment,
  type EnvironmentOptions,
  type EnvironmentSource,
  loadEnvironmentWith,
} from '../../core/ibl/environment.js';

/** Bakes with WebGPU compute shaders, for environments that keep changing. The result works on either back end. */
export interface GpuBaker extends Disposal {
  /** The adapter. */
  readonly description: string;
  /** As the function of that name, except that nothing is remembered or cached. */
  loadEnvironment(source: EnvironmentSource, options?: EnvironmentOptions): Promise<Environment | undefined>;
}

/** Rejects with a `BackendError` when there is no adapter. */
export async function createGpuBaker(): Promise<GpuBaker> {
  const [{ openGpu }, { bakerOn }] = await Promise.all([import('../device.js'), import('./passes.js')]);
  const gpu = await openGpu();
  const baker = await bakerOn(gpu);
  return {
    description: gpu.description,
    loadEnvironment: (source, options) => loadEnvironmentWith(baker, source, options),
    ...disposal(() => gpu.dispose()),
  };
}
