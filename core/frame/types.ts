import type { Disposal } from '../disposal.js';
import type { BakedEnvironment, BrdfTable, CubeLevel } from '../ibl/types.js';
import { LARGEST_HALF } from '../image/half.js';
import type { ByteImage } from '../image/types.js';
import type { Matrix4, Vector3, Vector4 } from '../math/types.js';
import type { ShadingPort } from '../optics/port.js';
import type { Post } from '../post/types.js';
import type { Draw, Light, PosedScene } from '../scene/posed.js';
import type { PyramidWindow } from '../texture/window.js';
import type { Visibility } from '../visibility/types.js';

export const TONE_MAPS = ['none', 'reinhard', 'aces', 'neutral', 'filmic', 'agx'] as const;
export type ToneMap = (typeof TONE_MAPS)[number];

export const SHADING_MODELS = ['gltf', 'schlick-ggx'] as const;
export type ShadingModel = (typeof SHADING_MODELS)[number];

/** Outputs that are measurements: one sample, the nearest surface whatever its alpha, no exposure and no clamp. */
export const DATA_AOVS = ['depth', 'triangle-id', 'normal', 'uv', 'albedo', 'roughness', 'metallic'] as const;
export type DataAov = (typeof DATA_AOVS)[number];

/** Outputs that are one part of the light, and are otherwise treated like the whole. */
export const LIGHT_AOVS = ['direct', 'ibl-diffuse', 'ibl-specular'] as const;
export type Aov = DataAov | (typeof LIGHT_AOVS)[number];

export function isDataAov(aov: Aov | undefined): aov is DataAov {
  return DATA_AOVS.includes(aov as DataAov);
}

/** Exposed radiance is clamped to this, because multisampled GPU targets hold half floats. */
export const MAX_RADIANCE = LARGEST_HALF;

/** A camera for one image size, in the posed scene's space. */
export interface View {
  readonly width: number;
  readonly height: number;
  /** To clip space, Y up. Depth is reversed for precision: z / w is 1 at the near plane and 0 at the far plane. */
  readonly viewProjection: Matrix4;
  readonly orthographic: boolean;
  readonly eye: Vector3;
  /** The unit direction of sight. */
  readonly forward: Vector3;
  /**
   * The ray through normalized device coordinates (x, y) runs from the eye along forward + x right + y up. In an
   * orthographic view it runs from eye + x right + y up along forward.
   */
  readonly right: Vector3;
  readonly up: Vector3;
}

/** Consecutive triangles of a draw. */
export interface TriangleRun {
  readonly first: number;
  readonly count: number;
}

export function runsOf({ runs }: Pick<FramePlan, 'runs'>, draw: Draw): readonly TriangleRun[] {
  return runs?.get(draw) ?? [{ first: 0, count: draw.indices.length / 3 }];
}

export interface EnvironmentLight {
  readonly baked: BakedEnvironment;
  readonly intensity: number;
  /** About +Y, in radians. Direction d reads the cube at (cos d.x - sin d.z, d.y, sin d.x + cos d.z). */
  readonly rotation: number;
}

export type Background =
  /** What the target is cleared to: linear and premultiplied. Exposure does not change it. */
  | { readonly type: 'color'; readonly color: Vector4 }
  /** Scaled and rotated like the plan's environment. */
  | { readonly type: 'sky'; readonly cube: CubeLevel };

/** How linear light becomes bytes. */
export interface Display {
  readonly toneMap: ToneMap;
  readonly encoding: 'srgb' | 'gamma22';
  /**
   * A linear, premultiplied colour that lies under the tone-mapped picture, so that empty pixels show exactly the colour
   * asked for. With a resolved pixel's straight colour c and alpha a, the bytes hold alpha = a + (1 - a) matte.a and
   * encode((a toneMap(c) + (1 - a) matte.rgb) / alpha). Back ends leave it out of `linear`.
   */
  readonly matte?: Vector4;
}

/**
 * All that a back end needs for one frame. Every decision that both back ends must make alike is already made.
 * Draws are triangles only, in the order in which they are submitted. On equal depth the later triangle wins.
 */
export interface FramePlan {
  readonly scene: PosedScene;
  readonly view: View;
  readonly samples: 1 | 4;
  /** Vertices snap to 2^-subpixelBits of a pixel. */
  readonly subpixelBits: number;
  /** Depth-tested and depth-written: opaque draws, then masked ones. Transmissive draws are among them. */
  readonly solid: readonly Draw[];
  /** Back to front. Depth-tested, not depth-written. */
  readonly blended: readonly Draw[];
  /** With meshlets, the parts of each draw that may be seen. Read it through `runsOf`. */
  readonly runs?: ReadonlyMap<Draw, readonly TriangleRun[]>;
  readonly lights: readonly Light[];
  /** Whether a back end may skip a light where it adds nothing. */
  readonly lightCulling: boolean;
  /** Whether the GPU lights solid surfaces from a G-buffer. The CPU ignores it. */
  readonly deferred: boolean;
  readonly environment?: EnvironmentLight;
  /** Present when shadows, occlusion or the ground are on. A backdrop uses the depth maps of its frame. */
  readonly visibility?: Visibility;
  readonly brdfTable: BrdfTable;
  readonly shadingModel: ShadingModel;
  readonly port?: ShadingPort;
  readonly background: Background;
  /** A factor, applied to each fragment and to the sky. */
  readonly exposure: number;
  readonly display: Display;
  /** Present with supersampling, bloom, grading or FXAA. It has the frame's size, and `view` the size that is drawn. */
  readonly post?: Post;
  /**
   * For a data AOV a back end fills only `linear`, with coverage in alpha: distance along `view.forward` or the id in
   * R, G and B, the world normal, the UV of the first map, or the material's value. `finishFrame` makes the bytes.
   */
  readonly aov?: Aov;
  /**
   * What transmissive surfaces see through themselves: this frame without them, at one sample, over the environment.
   * Present exactly when a transmissive draw is, except for a data AOV. Its view may have fewer pixels.
   */
  readonly backdrop?: Backdrop;
  /** The most texture taps along a pixel's footprint. */
  readonly anisotropy: number;
  readonly sampling: 'strict' | 'hardware';
  /** Whether the floats are wanted as well as the bytes. */
  readonly linear: boolean;
  readonly signal?: AbortSignal;
}

export interface Backdrop extends FramePlan {
  /** All that the frame's surfaces can look up. Lookups are clamped to it, so the rest need not be drawn. */
  readonly window: PyramidWindow;
}

/** `pixels` is sRGB. `linear` is the same picture after exposure and before tone mapping. Alpha is straight in both. */
export interface Frame extends ByteImage {
  readonly linear?: Float32Array;
}

/** What `raster` and `gpu` each provide. Calls may overlap. */
export interface Backend extends Disposal {
  readonly name: 'cpu' | 'gpu';
  /** The adapter, or the thread count. */
  readonly description: string;
  /** The finest vertex grid that it can rasterize. */
  readonly subpixelBits: number;
  render(plan: FramePlan): Promise<Frame>;
}
