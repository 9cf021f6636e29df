import { type FramePlan, isDataAov } from '../../core/frame/types.js';
import { readingType } from '../bindings.js';
import { frameGroup } from '../frame-group.js';
import { fitsGBuffer, G_BUFFER_FORMAT, G_BUFFER_TARGETS, STORED_MATERIAL } from '../g-buffer.js';
import { bindMaterial } from '../material.js';
import { DEPTH_FORMAT, frameCode, keyOf, type PassState, surfaceCode } from '../pipelines.js';
import type { Binding, Resources } from '../resources.js';
import { setGuardedViewport } from '../viewport.js';
import { constants, wgsl } from '../wgsl.js';
import { depthAttachment } from './attachments.js';
import type { SceneOptions } from './scene.js';
import { drawSurfaces } from './surfaces.js';

/** As in deferred-lighting.wgsl. */
const WORKGROUP_SIDE = 8;

/** Measurements have no lighting to defer, and packing would round them. */
export function isDeferred({ deferred, aov }: FramePlan): boolean {
  return deferred && !isDataAov(aov);
}

/**
 * Fills the G-buffer, and the depth buffer of `radiance`. Every solid surface is drawn, also those that leave only their
 * depth, so that a tie in depth still goes to the later one and nothing hidden is lit.
 */
export async function drawGBuffer(
  resources: Resources,
  plan: FramePlan,
  radiance: GPUTexture,
  { depthInShader = false, ...inputs }: SceneOptions,
): Promise<GPUTexture[]> {
  const { width, height, sampleCount } = radiance;
  const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.TEXTURE_BINDING;
  const gBuffer = Array.from({ length: G_BUFFER_TARGETS }, (_, index) =>
    resources.texture(['G-buffer', index], { size: [width, height], format: G_BUFFER_FORMAT, sampleCount, usage }),
  );
  await resources.submit((encoder) => {
    const state = { plan, target: gBuffer[0], frame: frameGroup(resources, plan, inputs), depthInShader };
    const pass = encoder.beginRenderPass({
      colorAttachments: gBuffer.map((target) => ({ view: resources.view(target), loadOp: 'clear', storeOp: 'store' })),
      depthStencilAttachment: depthAttachment(resources, radiance, 'clear', 'store'),
    });
    setGuardedViewport(pass, radiance);
    drawSurfaces(resources, pass, state, plan.solid, false);
    pass.end();
  });
  return gBuffer;
}

/** The compute pass. Returns a layer of light for each sample, transparent where the G-buffer is empty. */
export async function lightGBuffer(
  resources: Resources,
  plan: FramePlan,
  radiance: GPUTexture,
  gBuffer: readonly GPUTexture[],
  inputs: SceneOptions,
): Promise<GPUTextureView> {
  const { width, height, sampleCount, format } = radiance;
  const usage = GPUTextureUsage.STORAGE_BINDING | GPUTextureUsage.TEXTURE_BINDING;
  const layers = resources.texture(['lit samples'], { size: [width, height, sampleCount], format, usage });
  const lit = resources.view(layers, { dimension: '2d-array' });
  const multisampled = sampleCount > 1;
  const bindings: Binding[] = [
    ...gBuffer.map((texture) => ({
      layout: { texture: { sampleType: 'uint', multisampled } as const },
      resource: resources.view(texture),
    })),
    { layout: { storageTexture: { format, viewDimension: '2d-array' } }, resource: lit },
  ];
  await resources.submit((encoder) => {
    const state = { plan, target: radiance, frame: frameGroup(resources, plan, inputs), depthInShader: false };
    const material = bindMaterial(resources, STORED_MATERIAL, plan);
    const groups = [state.frame, material, resources.bindGroup(GPUShaderStage.COMPUTE, bindings)];
    const pipeline = resources.computePipeline(['deferred lighting', ...keyOf(state)], groups, () =>
      [
        `alias GBufferTexture = ${readingType(gBuffer[0], 'u32')};`,
        `alias LitLayers = texture_storage_2d_array<${format}, write>;`,
        constants({ SAMPLES: sampleCount }),
        surfaceCode(state, STORED_MATERIAL, material, [{ name: 'position', components: 3 }], false),
        wgsl('g-buffer', 'deferred-lighting'),
      ].join('\n'),
    );
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    for (const [index, { group }] of groups.entries()) pass.setBindGroup(index, group);
    pass.dispatchWorkgroups(Math.ceil(width / WORKGROUP_SIDE), Math.ceil(height / WORKGROUP_SIDE));
    pass.end();
  });
  return lit;
}

/** What the forward pass draws in place of the solid surfaces: those that do not fit, and over them the lit samples. */
export function finishSolids(resources: Resources, lit: GPUTextureView): SceneOptions['finishSolids'] {
  return (pass, state) => {
    const unfit = state.plan.solid.filter(({ material }) => !fitsGBuffer(material));
    drawSurfaces(resources, pass, state, unfit, false);
    copyLitSamples(resources, pass, state, lit);
  };
}

function copyLitSamples(resources: Resources, pass: GPURenderPassEncoder, state: PassState, lit: GPUTextureView): void {
  const { format, sampleCount } = state.target;
  const source = resources.bindGroup(GPUShaderStage.FRAGMENT, [
    { layout: { texture: { sampleType: 'unfilterable-float', viewDimension: '2d-array' } }, resource: lit },
  ]);
  const pipeline = resources.renderPipeline(
    ['deferred merge', format, sampleCount],
    [state.frame, source],
    () => frameCode(state) + wgsl('sky', 'deferred-merge'),
    (module) => ({
      vertex: { module },
      fragment: { module, entryPoint: 'copyLitSample', targets: [{ format }] },
      depthStencil: { format: DEPTH_FORMAT, depthCompare: 'always', depthWriteEnabled: false },
      multisample: { count: sampleCount },
    }),
  );
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, state.frame.group);
  pass.setBindGroup(1, source.group);
  pass.draw(3);
}
