import type { RenderOptions } from '../../core/frame/options.js';
import type { Aov } from '../../core/frame/types.js';
import type { Vector2, Vector3, Vector4 } from '../../core/math/types.js';
import type { Material, Sampler, TextureSlot } from '../../core/scene/material.js';
import type { Explanation } from '../../raster/shading/reference.js';
import type { RendererOptions } from '../renderer.js';

/** The terms always come from the CPU. A `backend` that gets the GPU adds its pixel. */
export type InspectOptions = RenderOptions & RendererOptions;

export interface TextureSample {
  readonly size: Vector2;
  readonly sampler: Sampler;
  readonly uvSet: number;
  /** After the texture transform, and before wrapping. */
  readonly uv: Vector2;
  /** The mip level that the footprint asks for, from -128 up. Below zero, the map is magnified. */
  readonly level: number;
  /** More than one with anisotropic filtering. */
  readonly taps: number;
  /** Filtered and linear. */
  readonly value: Vector4;
}

/** Interpolated at the pixel's centre, and not normalised. */
export interface Attributes {
  /** In world space. */
  readonly position: Vector3;
  readonly normal?: Vector3;
  readonly tangent?: Vector4;
  readonly color?: Vector4;
  /** -1 on the back of a double-sided material, and otherwise 1. */
  readonly facing: number;
}

export interface InspectedSurface {
  readonly triangle: {
    /** As in the `triangle-id` output. */
    readonly id: number;
    /** The node, mesh and primitive. */
    readonly name: string;
    /** Among the primitive's triangles, lines or points. */
    readonly index: number;
  };
  readonly samples: readonly number[];
  readonly blended: boolean;
  /** The factor by which `value` counts in the pixel: its share of the samples, less what later layers hide. */
  readonly weight: number;
  readonly material: Omit<Material, 'textures'>;
  readonly attributes: Attributes;
  readonly textures: Readonly<Partial<Record<TextureSlot, TextureSample>>>;
  /** In float64, by stage and name. */
  readonly terms: Explanation['stages'];
  /** What the kernel gave in float32: exposed and premultiplied. */
  readonly value: Vector4;
  /** What the terms come to in float64. */
  readonly reference: Vector4;
}

/** Plain data, so it survives JSON. */
export interface Inspection {
  readonly version: 1;
  readonly pixel: Vector2;
  readonly size: Vector2;
  /** With supersampling, those of all the pixel's points. */
  readonly samples: number;
  readonly aov?: Aov;
  /** Solid surfaces, then blended ones from back to front. An empty pixel has none. */
  readonly surfaces: readonly InspectedSurface[];
  /** The sky or nothing. A background colour is laid under the finished pixel instead. */
  readonly background: { readonly weight: number; readonly value: Vector4 };
  /** What changes the pixel after its surfaces are summed. */
  readonly effects: readonly ('bloom' | 'lut' | 'fxaa')[];
  /** The frame's own floats and bytes at this pixel. */
  readonly linear: Vector4;
  readonly bytes: Vector4;
  readonly gpu?: { readonly adapter: string; readonly linear: Vector4; readonly bytes: Vector4 };
}
