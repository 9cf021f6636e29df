import { InputError } from '../errors.js';
import { brdfTable } from '../ibl/environment.js';
import { srgbToLinear } from '../image/srgb.js';
import { keepRecent } from '../keep-recent.js';
import { exp2, pow, radians } from '../math/elementary.js';
import type { Vector4 } from '../math/types.js';
import type { Scene } from '../scene/load.js';
import { poseScene } from '../scene/pose.js';
import type { PosedScene } from '../scene/posed.js';
import { planBackdrop, transmissiveDraws } from './backdrop.js';
import { type CameraOptions, chooseCamera } from './camera.js';
import { parseCssColor } from './css-color.js';
import { type DrawOrder, orderDraws } from './draw-order.js';
import { type RenderOptions, type ResolvedOptions, resolveOptions } from './options.js';
import { type Background, type FramePlan, isDataAov, type View } from './types.js';
import { viewThrough } from './view.js';

const CLEAR: Background = { type: 'color', color: [0, 0, 0, 0] };

type Sight = DrawOrder & { readonly view: View };

/** Framing reads vertices, and back ends cache widened lines by identity, so each pose remembers its last few sights. */
const recentSights = new WeakMap<PosedScene, Map<string, Sight>>();
const SIGHTS_KEPT = 4;

function newSight(scene: PosedScene, options: CameraOptions, sceneName: string): Sight {
  const view = viewThrough(chooseCamera(scene, options, sceneName), options.width, options.height);
  if (!view.viewProjection.every((value) => Number.isFinite(Math.fround(value)))) {
    throw new InputError(`${sceneName}: the camera's position or projection is beyond the range of 32-bit floats`);
  }
  return { view, ...orderDraws(scene.draws, view) };
}

function sightOf(scene: PosedScene, options: CameraOptions, sceneName: string): Sight {
  const { width, height, camera, orbit } = options;
  const sights = recentSights.getOrInsertComputed(scene, () => new Map());
  const key = JSON.stringify([width, height, camera, orbit]);
  return keepRecent(sights, key, sights.get(key) ?? newSight(scene, options, sceneName), SIGHTS_KEPT);
}

/** The colour is read in the output's own encoding, so that its bytes come back unchanged. */
function matteOf({ background, encoding }: ResolvedOptions): Vector4 | undefined {
  const bytes = background === 'transparent' || background === 'environment' ? undefined : parseCssColor(background);
  if (!bytes) return undefined;
  const alpha = bytes[3] / 255;
  const decode = (signal: number): number => (encoding === 'srgb' ? srgbToLinear(signal) : pow(signal, 2.2));
  const [red, green, blue] = bytes.map((byte) => alpha * decode(byte / 255));
  return [red, green, blue, alpha];
}

async function skyOf({ environment }: Scene): Promise<Background | undefined> {
  return environment && { type: 'sky', cube: await environment.sky() };
}

function asMeasurement(plan: FramePlan): FramePlan {
  return {
    ...plan,
    samples: 1,
    solid: [...plan.solid, ...plan.blended],
    blended: [],
    exposure: 1,
    display: { toneMap: 'none', encoding: 'srgb' },
    linear: true,
  };
}

function needsPost({ supersample, bloom, lut, fxaa, aov }: ResolvedOptions): boolean {
  return !isDataAov(aov) && (supersample > 1 || bloom > 0 || lut !== undefined || fxaa);
}

async function withBackdrop(plan: FramePlan, scene: Scene): Promise<FramePlan> {
  if (transmissiveDraws(plan).length === 0) return plan;
  const { matte } = plan.display;
  const background = (await skyOf(scene)) ?? (matte ? { type: 'color', color: matte } : CLEAR);
  return { ...plan, backdrop: planBackdrop(plan, background) };
}

/** Checks the options and makes every decision that the back ends share. `finestGrid` is the back end's `subpixelBits`. */
export async function planFrame(scene: Scene, given: RenderOptions = {}, finestGrid = 8): Promise<FramePlan> {
  const options = resolveOptions(given, scene.defaults);
  const { time, animation, variant, subpixelBits = finestGrid, signal } = options;
  if (subpixelBits > finestGrid) {
    throw new InputError(`subpixelBits is ${subpixelBits}, but this back end rasterizes with at most ${finestGrid}`);
  }
  signal?.throwIfAborted();
  const [model, table] = await Promise.all([
    poseScene(scene, { time, animation, variant }),
    brdfTable(options.shadingModel),
  ]);
  const posed =
    options.ground && !isDataAov(options.aov) ? (await import('../visibility/ground.js')).withGround(model) : model;
  let plan: FramePlan = {
    scene: posed,
    ...sightOf(posed, options, scene.name),
    samples: options.samples,
    subpixelBits,
    lights: posed.lights,
    lightCulling: options.lightCulling,
    deferred: options.deferred,
    environment: scene.environment && {
      baked: scene.environment.baked,
      intensity: options.environmentIntensity,
      rotation: radians(options.environmentRotation % 360),
    },
    brdfTable: table,
    shadingModel: options.shadingModel,
    background: CLEAR,
    exposure: exp2(options.exposure),
    display: { toneMap: options.toneMap, encoding: options.encoding, matte: matteOf(options) },
    aov: options.aov,
    anisotropy: options.anisotropy,
    sampling: options.sampling,
    linear: options.linear,
    signal,
  };
  if (needsPost(options)) plan = await (await import('../post/plan.js')).withPost(plan, options);
  if (options.meshlets) plan = { ...plan, runs: (await import('../meshlets/cull.js')).cullMeshlets(plan) };
  if (isDataAov(plan.aov)) return asMeasurement(plan);
  if (options.shadows || options.ground || options.occlusion !== 'none') {
    const { planVisibility } = await import('../visibility/plan.js');
    plan = { ...plan, visibility: planVisibility(plan, model, options, scene.name) };
  }
  const sky = options.background === 'environment' ? await skyOf(scene) : undefined;
  return withBackdrop(sky ? { ...plan, background: sky } : plan, scene);
}
