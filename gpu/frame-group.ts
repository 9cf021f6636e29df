import type { FramePlan } from '../core/frame/types.js';
import { cos, sin } from '../core/math/elementary.js';
import type { Light } from '../core/scene/posed.js';
import { changingBuffer } from './bindings.js';
import { brdfTableBinding, cubeBinding } from './lighting-textures.js';
import type { BindGroup, Binding, Resources } from './resources.js';
import { packStructs, type StructValues } from './structs.js';
import { guardedSize } from './viewport.js';

/** What earlier passes made for the forward pass to read. */
export interface SceneInputs {
  readonly backdrop?: GPUTexture;
  readonly visibility?: readonly Binding[];
  readonly clusters?: readonly Binding[];
}

/** Several passes bind the lights, and packing hundreds of them takes as long as a pass on a GPU. */
const packedLights = new WeakMap<readonly Light[], ArrayBuffer>();

/** The first two bindings of frame.wgsl. */
export function viewAndLights(resources: Resources, plan: FramePlan): Binding[] {
  const uniforms = packStructs('Frame', [frameValues(plan)]);
  const lights = packedLights.getOrInsertComputed(plan.lights, () =>
    packStructs('Light', plan.lights.map(lightValues)),
  );
  return [
    changingBuffer(resources, 'frame', 'uniform', uniforms),
    changingBuffer(resources, 'lights', 'read-only-storage', lights),
  ];
}

/** Bind group 0, in the order of frame.wgsl. Its buffers hold this plan's values until the next call. */
export function frameGroup(resources: Resources, plan: FramePlan, inputs: SceneInputs): BindGroup {
  const { sampling, environment, background } = plan;
  const clampedTrilinear = resources.sampler({ magFilter: 'linear', minFilter: 'linear', mipmapFilter: 'linear' });
  return resources.bindGroup(GPUShaderStage.VERTEX | GPUShaderStage.FRAGMENT | GPUShaderStage.COMPUTE, [
    ...viewAndLights(resources, plan),
    { layout: { sampler: {} }, resource: clampedTrilinear },
    cubeBinding(resources, sampling, environment?.baked.specular),
    cubeBinding(resources, sampling, environment && [environment.baked.irradiance]),
    cubeBinding(resources, sampling, background.type === 'sky' ? [background.cube] : undefined),
    brdfTableBinding(resources, sampling, plan.brdfTable),
    backdropBinding(resources, plan, inputs.backdrop),
    ...(inputs.visibility ?? []),
    ...(inputs.clusters ?? []),
  ]);
}

function backdropBinding(resources: Resources, { sampling }: FramePlan, backdrop?: GPUTexture): Binding {
  const blank = { size: [1, 1], format: 'rgba16float', usage: GPUTextureUsage.TEXTURE_BINDING } as const;
  return {
    layout: { texture: { sampleType: sampling === 'strict' ? 'unfilterable-float' : 'float' } },
    resource: resources.view(backdrop ?? resources.texture(['blank'], blank)),
  };
}

function frameValues({ view, environment, exposure, lights, subpixelBits, backdrop }: FramePlan): StructValues {
  const { viewProjection, eye, forward, right, up, width, height } = view;
  return {
    viewProjection,
    eye,
    forward,
    right,
    up,
    size: [width, height],
    viewportSize: guardedSize(view),
    subpixels: 1 << subpixelBits,
    exposure,
    backdropWindow: backdrop && [...backdrop.window.first, ...backdrop.window.last],
    lightCount: lights.length,
    environmentIntensity: environment?.intensity,
    environmentScale: environment && environment.intensity * environment.baked.scale,
    environmentTurn: environment && [cos(environment.rotation), sin(environment.rotation)],
  };
}

function lightValues({
  type,
  intensity,
  position,
  direction,
  range,
  innerConeAngle,
  outerConeAngle,
}: Light): StructValues {
  const coneScale = 1 / Math.max(0.001, cos(innerConeAngle) - cos(outerConeAngle));
  return {
    intensity,
    position,
    direction,
    isDirectional: Number(type === 'directional'),
    inverseRangeSquared: 1 / (range * range),
    cone: type === 'spot' ? [coneScale, -cos(outerConeAngle) * coneScale] : [0, 1],
  };
}
