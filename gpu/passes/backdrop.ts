import type { Backdrop } from '../../core/frame/types.js';
import { supportOf } from '../../core/texture/window.js';
import { reading, writing } from '../bindings.js';
import type { SceneInputs } from '../frame-group.js';
import type { Resources } from '../resources.js';
import { wgsl } from '../wgsl.js';
import { drawScene, radianceFormat } from './scene.js';

/** Draws what transmissive surfaces see through themselves, with a mip chain for the rough ones. */
export async function drawBackdrop(resources: Resources, plan: Backdrop, inputs: SceneInputs): Promise<GPUTexture> {
  const { width, height } = plan.view;
  const format = radianceFormat(resources, plan);
  const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.STORAGE_BINDING;
  const { lastLevel, ...scissor } = supportOf(plan.window, plan.view);
  const mipLevelCount = lastLevel + 1;
  const backdrop = resources.texture(['backdrop'], { size: [width, height], format, mipLevelCount, usage });
  await drawScene(resources, plan, backdrop, { ...inputs, scissor });
  const halvings = Array.from({ length: lastLevel }, (_, finer) => ({
    extent: { width: Math.max(width >> (finer + 1), 1), height: Math.max(height >> (finer + 1), 1) },
    bindings: [reading(resources, backdrop, finer), writing(resources, backdrop, finer + 1)],
  }));
  const code = (): string => `alias Level = texture_storage_2d<${format}, write>;\n${wgsl('halve')}`;
  await resources.forEachTexelInTurn(halvings, ['halve'], code);
  return backdrop;
}
