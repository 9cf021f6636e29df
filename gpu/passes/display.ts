import type { FramePlan } from '../../core/frame/types.js';
import { changingBuffer, reading, readingType, writing } from '../bindings.js';
import type { Binding, Resources } from '../resources.js';
import { constants, enumerator, wgsl } from '../wgsl.js';

export const PIXEL_FORMAT = 'rgba8unorm';

/** A `Frame` before it is read back. */
export interface Picture {
  readonly pixels: GPUTexture;
  readonly linear?: GPUTexture;
}

export function pixelTarget(resources: Resources, { view }: FramePlan): GPUTexture {
  const usage =
    GPUTextureUsage.RENDER_ATTACHMENT |
    GPUTextureUsage.STORAGE_BINDING |
    GPUTextureUsage.TEXTURE_BINDING |
    GPUTextureUsage.COPY_SRC;
  return resources.texture(['pixels'], { size: [view.width, view.height], format: PIXEL_FORMAT, usage });
}

/** The constants that display.wgsl needs. */
export function displayConstants({ toneMap, encoding }: FramePlan['display']): string {
  return constants({ TONE_MAP: enumerator('TONE_MAP', toneMap), GAMMA_22: encoding === 'gamma22' });
}

/** WGSL that declares `grade`, which changes tone-mapped light, and the bindings that it adds to resolve.wgsl's. */
export interface Grade {
  readonly code: string;
  readonly bindings: readonly Binding[];
}

const UNGRADED: Grade = { code: 'fn grade(color: vec3f) -> vec3f { return color; }\n', bindings: [] };

/**
 * Resolves the samples and turns light into bytes, and into straight-alpha floats when they are wanted. One compute pass
 * for all of it is faster on software drivers than their own resolve alone.
 */
export async function displayRadiance(
  resources: Resources,
  plan: FramePlan,
  radiance: GPUTexture,
  grade = UNGRADED,
): Promise<Picture> {
  const pixels = pixelTarget(resources, plan);
  const usage = GPUTextureUsage.STORAGE_BINDING | GPUTextureUsage.COPY_SRC;
  const size = plan.linear ? ([radiance.width, radiance.height] as const) : ([1, 1] as const);
  const linear = resources.texture(['linear'], { size, format: 'rgba32float', usage });
  const bindings = [
    reading(resources, radiance),
    writing(resources, pixels),
    writing(resources, linear),
    changingBuffer(resources, 'matte', 'uniform', plan.display.matte ?? [0, 0, 0, 0]),
    ...grade.bindings,
  ];
  const prelude = [
    `alias Radiance = ${readingType(radiance)};\n`,
    constants({ SAMPLES: radiance.sampleCount, KEEPS_LINEAR: plan.linear }),
    displayConstants(plan.display),
    grade.code,
  ].join('');
  await resources.forEachTexel(
    radiance,
    ['resolve', prelude],
    bindings,
    () => prelude + wgsl('resolve', 'display', 'color'),
  );
  return { pixels, linear: plan.linear ? linear : undefined };
}
