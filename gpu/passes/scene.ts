import { type FramePlan, isDataAov } from '../../core/frame/types.js';
import type { Region } from '../../core/texture/window.js';
import { frameGroup, type SceneInputs } from '../frame-group.js';
import { type PassState, skyPipeline } from '../pipelines.js';
import type { Resources } from '../resources.js';
import { setGuardedViewport } from '../viewport.js';
import { colorAttachment, depthAttachment } from './attachments.js';
import { drawSurfaces } from './surfaces.js';

/** Where nothing is resolved, blended or kept as floats, fragments can write their final bytes and save a pass. */
export function canDisplayDirectly({ samples, blended, linear, background, display, deferred }: FramePlan): boolean {
  const clearsToZero = background.type === 'sky' || (!display.matte && background.color.every((value) => value === 0));
  return samples === 1 && blended.length === 0 && !linear && !deferred && clearsToZero;
}

/** Half floats are all that can be multisampled or filtered everywhere. Measurements and strict frames get full ones. */
export function radianceFormat({ device }: Resources, plan: FramePlan): GPUTextureFormat {
  const precise = plan.sampling === 'strict' || isDataAov(plan.aov);
  const possible = plan.samples === 1 && (plan.blended.length === 0 || device.features.has('float32-blendable'));
  return precise && possible ? 'rgba32float' : 'rgba16float';
}

/** For premultiplied linear light, after exposure. */
export function radianceTarget(resources: Resources, plan: FramePlan): GPUTexture {
  return resources.texture(['radiance'], {
    size: [plan.view.width, plan.view.height],
    format: radianceFormat(resources, plan),
    sampleCount: plan.samples,
    usage: GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.TEXTURE_BINDING,
  });
}

export interface SceneOptions extends SceneInputs {
  readonly depthInShader?: boolean;
  readonly scissor?: Region;
  /** Draws in place of the solid surfaces, when an earlier pass has left their depth. */
  readonly finishSolids?: (pass: GPURenderPassEncoder, state: PassState) => void;
}

/** The forward pass: solid surfaces, the sky where none is, then blended surfaces. */
export function drawScene(
  resources: Resources,
  plan: FramePlan,
  target: GPUTexture,
  { depthInShader = false, scissor, finishSolids, ...inputs }: SceneOptions = {},
): Promise<void> {
  return resources.submit((encoder) => {
    const state = { plan, target, frame: frameGroup(resources, plan, inputs), depthInShader };
    const pass = encoder.beginRenderPass({
      colorAttachments: [colorAttachment(resources, plan, target)],
      depthStencilAttachment: depthAttachment(resources, target, finishSolids ? 'load' : 'clear', 'discard'),
    });
    setGuardedViewport(pass, target);
    if (scissor)
      pass.setScissorRect(scissor.left, scissor.top, scissor.right - scissor.left, scissor.bottom - scissor.top);
    if (finishSolids) finishSolids(pass, state);
    else drawSurfaces(resources, pass, state, plan.solid, false);
    if (plan.background.type === 'sky') {
      pass.setPipeline(skyPipeline(resources, state));
      pass.setBindGroup(0, state.frame.group);
      pass.draw(3);
    }
    drawSurfaces(resources, pass, state, plan.blended, true);
    pass.end();
  });
}
