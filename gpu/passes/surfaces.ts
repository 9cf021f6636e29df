import { runsOf } from '../../core/frame/types.js';
import type { Draw } from '../../core/scene/posed.js';
import { geometryOf } from '../geometry.js';
import { colorFormatsOf, DEPTH_FORMAT, keyOf, type PassState, type SurfaceState, SurfaceStates } from '../pipelines.js';
import type { Resources } from '../resources.js';

/** A rough weight for the commands of one draw. */
const RECORDED_DRAW_BYTES = 256;

/**
 * Every call into Dawn is slow and the GPU waits for them, so a list of draws is recorded once and replayed.
 * The pass may be left with no bind groups.
 */
export function drawSurfaces(
  resources: Resources,
  pass: GPURenderPassEncoder,
  state: PassState,
  draws: readonly Draw[],
  blended: boolean,
): void {
  if (draws.length === 0) return;
  const { frame, doubleSided, plan } = state;
  // Culled meshlets are planned anew for each frame.
  if (plan.runs) {
    recordDraws(resources, pass, state, draws, blended);
    return;
  }
  const key = ['draws', ...keyOf(state), frame.group, doubleSided, plan.anisotropy, blended, ...draws];
  const bundle = resources.cache.get(key, () => {
    const encoder = resources.device.createRenderBundleEncoder({
      colorFormats: colorFormatsOf(state.target),
      depthStencilFormat: DEPTH_FORMAT,
      sampleCount: state.target.sampleCount,
    });
    recordDraws(resources, encoder, state, draws, blended);
    return { value: encoder.finish(), bytes: draws.length * RECORDED_DRAW_BYTES };
  });
  pass.executeBundles([bundle]);
}

function recordDraws(
  resources: Resources,
  encoder: GPURenderPassEncoder | GPURenderBundleEncoder,
  state: PassState,
  draws: readonly Draw[],
  blended: boolean,
): void {
  const surfaces = new SurfaceStates(resources, state, blended);
  const numbersTriangles = state.plan.aov === 'triangle-id';
  const instances = state.depthInShader ? state.plan.samples : 1;
  let bound: SurfaceState | undefined;
  encoder.setBindGroup(0, state.frame.group);
  for (const draw of draws) {
    if (draw.indices.length === 0) continue;
    const geometry = geometryOf(resources, draw, numbersTriangles);
    const surface = surfaces.of(draw.material, geometry);
    if (surface.pipeline !== bound?.pipeline) encoder.setPipeline(surface.pipeline);
    if (surface.material !== bound?.material) encoder.setBindGroup(1, surface.material.group);
    bound = surface;
    encoder.setVertexBuffer(0, geometry.buffer);
    encoder.setIndexBuffer(geometry.buffer, 'uint32', geometry.indexOffset);
    // The first instance carries the first triangle's id to the vertex shader.
    const firstInstance = numbersTriangles ? draw.firstId : 0;
    for (const { first, count } of runsOf(state.plan, draw)) {
      encoder.drawIndexed(3 * count, instances, 3 * first, 0, firstInstance);
    }
  }
}
