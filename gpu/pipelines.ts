import { type FramePlan, MAX_RADIANCE } from '../core/frame/types.js';
import { type Material, TEXTURE_SLOTS, type TextureSlot } from '../core/scene/material.js';
import type { Key } from './cache.js';
import { fitsGBuffer, G_BUFFER_FORMAT, G_BUFFER_TARGETS } from './g-buffer.js';
import { type Attribute, type Geometry, vertexLayout } from './geometry.js';
import { type BoundMaterial, bindMaterial } from './material.js';
import { usesClusters } from './passes/clusters.js';
import { displayConstants, PIXEL_FORMAT } from './passes/display.js';
import { withPort } from './port.js';
import type { BindGroup, Resources } from './resources.js';
import { varyingsCode } from './varyings.js';
import { constants, enumerator, wgsl } from './wgsl.js';

export const DEPTH_FORMAT = 'depth32float';

const FRAME_FILES = ['uniforms', 'frame', 'color', 'display'];
const SURFACE_FILES = ['forward', 'surface', 'brdf', 'direct', 'environment'];
const EXTENSION_FILES = ['specular', 'iridescence', 'anisotropy', 'transmission', 'sheen', 'clearcoat'];
const OVER: GPUBlendComponent = { srcFactor: 'one', dstFactor: 'one-minus-src-alpha' };

/** What every pipeline of one forward pass shares. */
export interface PassState {
  readonly plan: FramePlan;
  readonly target: GPUTexture;
  readonly frame: BindGroup;
  /** Whether surfaces are drawn once for each sample, as sample-depth.wgsl explains. */
  readonly depthInShader: boolean;
  /** Draws back faces whatever the material says. */
  readonly doubleSided?: boolean;
}

/** The WGSL constants for the plan's options. */
function preludeOf({ plan, target }: PassState): string {
  const writesBytes = target.format === PIXEL_FORMAT;
  return (
    constants({
      MAX_RADIANCE,
      WRITES_BYTES: writesBytes,
      ORTHOGRAPHIC: plan.view.orthographic,
      HAS_LIGHTS: plan.lights.length > 0,
      HAS_CLUSTERS: usesClusters(plan),
      HAS_ENVIRONMENT: plan.environment !== undefined,
      HAS_VISIBILITY: plan.visibility !== undefined,
      HAS_SHADOWS: plan.visibility?.shadows !== undefined,
      HAS_SKY_OCCLUSION: plan.visibility?.sky !== undefined,
      HAS_SCREEN_OCCLUSION: plan.visibility?.screen !== undefined,
      HAS_GROUND_PATCHES: plan.visibility?.ground !== undefined,
      SCHLICK_GGX: plan.shadingModel === 'schlick-ggx',
      AOV: enumerator('AOV', plan.aov ?? 'none'),
    }) + displayConstants(writesBytes ? plan.display : { toneMap: 'none', encoding: 'srgb' })
  );
}

/** All of a pass's state that its pipelines depend on, besides `doubleSided`. */
export function keyOf(state: PassState): Key {
  const { plan, target, depthInShader } = state;
  return [preludeOf(state), plan.sampling, plan.port?.key, target.format, target.sampleCount, depthInShader];
}

export function frameCode(state: PassState): string {
  return preludeOf(state) + wgsl(...FRAME_FILES, `sampling-${state.plan.sampling}`);
}

export function colorFormatsOf({ format }: GPUTexture): GPUTextureFormat[] {
  if (format === DEPTH_FORMAT) return [];
  return Array(format === G_BUFFER_FORMAT ? G_BUFFER_TARGETS : 1).fill(format);
}

function targetStates(
  { target }: PassState,
  stage: GPUProgrammableStage | undefined,
  blended: boolean,
): Omit<GPURenderPipelineDescriptor, 'layout' | 'vertex'> {
  const blend = blended ? { color: OVER, alpha: OVER } : undefined;
  return {
    fragment: stage && { ...stage, targets: colorFormatsOf(target).map((format) => ({ format, blend })) },
    depthStencil: { format: DEPTH_FORMAT, depthCompare: 'greater-equal', depthWriteEnabled: !blended },
    multisample: { count: target.sampleCount },
  };
}

export function skyPipeline(resources: Resources, state: PassState): GPURenderPipeline {
  return resources.renderPipeline(
    ['sky', ...keyOf(state)],
    [state.frame],
    () => frameCode(state) + wgsl('sky'),
    (module) => ({ vertex: { module }, ...targetStates(state, { module }, false) }),
  );
}

/** All that it takes to shade one kind of draw. */
export function surfaceCode(
  pass: PassState,
  material: Material,
  bound: BoundMaterial,
  attributes: readonly Attribute[],
  blended: boolean,
): string {
  const { port, visibility } = pass.plan;
  return [
    constants({ BLENDED: blended }),
    bound.code,
    varyingsCode(attributes, firstUvSet(material)),
    frameCode(pass),
    withPort(wgsl(...SURFACE_FILES), port),
    wgsl(...EXTENSION_FILES, visibility ? 'visibility' : 'visibility-off'),
    wgsl(usesClusters(pass.plan) ? 'clusters' : 'clusters-off'),
  ].join('\n');
}

export interface SurfaceState {
  readonly pipeline: GPURenderPipeline;
  readonly material: BoundMaterial;
}

/** The pipeline and bind group for each kind of draw in one list, looked up once however many draws share them. */
export class SurfaceStates {
  private readonly known = new Map<Material, Map<string, SurfaceState>>();
  private readonly passKey: Key;

  constructor(
    private readonly resources: Resources,
    private readonly pass: PassState,
    private readonly blended: boolean,
  ) {
    this.passKey = keyOf(pass);
  }

  of(material: Material, geometry: Geometry): SurfaceState {
    const byFormat = this.known.getOrInsertComputed(material, () => new Map());
    return byFormat.getOrInsertComputed(geometry.format, () => this.lookUp(material, geometry));
  }

  private lookUp(material: Material, { attributes, format }: Geometry): SurfaceState {
    const { resources, pass, blended } = this;
    const bound = bindMaterial(resources, material, pass.plan);
    const doubleSided = pass.doubleSided || material.doubleSided;
    const entryPoint = fragmentEntryPoint(pass, material);
    const stores = pass.target.format === G_BUFFER_FORMAT;
    const fits = stores && fitsGBuffer(material);
    const pipeline = resources.renderPipeline(
      ['surface', ...this.passKey, bound.code, format, blended, doubleSided, fits],
      [pass.frame, bound],
      () =>
        [
          surfaceCode(pass, material, bound, attributes, blended),
          pass.depthInShader || stores ? wgsl('sample-depth') : '',
          stores ? constants({ FITS_G_BUFFER: fits }) + wgsl('g-buffer', 'deferred-geometry') : '',
        ].join('\n'),
      (module) => ({
        vertex: { module, buffers: [vertexLayout(attributes)] },
        primitive: { cullMode: doubleSided ? 'none' : 'back' },
        ...targetStates(pass, entryPoint ? { module, entryPoint } : undefined, blended),
      }),
    );
    return { pipeline, material: bound };
  }
}

function fragmentEntryPoint({ target, depthInShader }: PassState, { alphaMode }: Material): string | undefined {
  if (target.format === DEPTH_FORMAT) return alphaMode === 'mask' ? 'testMask' : undefined;
  if (target.format === G_BUFFER_FORMAT) return depthInShader ? 'storeOneSample' : 'storeFragment';
  return depthInShader ? 'shadeOneSample' : 'shadeFragment';
}

function firstUvSet({ textures }: Material): number | undefined {
  return Object.keys(TEXTURE_SLOTS)
    .map((slot) => textures[slot as TextureSlot])
    .find(Boolean)?.uvSet;
}
