import { withEngine } from '../../core/engine/engine.js';
import { InputError } from '../../core/errors.js';
import { finishFrame } from '../../core/frame/finish.js';
import { type RenderOptions, resolveOptions } from '../../core/frame/options.js';
import { planFrame } from '../../core/frame/plan.js';
import type { Frame } from '../../core/frame/types.js';
import { add, mul } from '../../core/kernel/index.js';
import type { Vector2, Vector4 } from '../../core/math/types.js';
import type { Scene } from '../../core/scene/load.js';
import { renderFrame } from '../../raster/frame.js';
import { type ProbedFragment, probePixel } from '../../raster/inspect/probe.js';
import { createRenderer } from '../renderer.js';
import { explainSurface } from './surface.js';
import type { Inspection, InspectOptions } from './types.js';

const EFFECTS = ['bloom', 'lut', 'fxaa'] as const;

function checkPixel(pixel: Vector2, width: number, height: number): void {
  if (!Array.isArray(pixel) || pixel.length !== 2 || !pixel.every(Number.isInteger)) {
    throw new InputError('the pixel must be two whole numbers, x and y');
  }
  const [x, y] = pixel;
  if (x < 0 || y < 0 || x >= width || y >= height) {
    throw new InputError(`pixel ${x},${y} is outside the image, which runs from 0,0 to ${width - 1},${height - 1}`);
  }
}

/** Walks from the front. What stays `open` of each sample at the end sees the background. */
function weigh(fragments: readonly ProbedFragment[], sampleCount: number): { weights: number[]; open: number[] } {
  const open: number[] = new Array(sampleCount).fill(1 / sampleCount);
  const weights = fragments.toReversed().map(({ samples, blends, read }) => {
    const weight = samples.reduce((sum, sample) => sum + open[sample], 0);
    for (const sample of samples) open[sample] *= blends ? 1 - read('value')[3] : 0;
    return weight;
  });
  return { weights: weights.reverse(), open };
}

function pixelOf(values: ArrayLike<number> | undefined, width: number, [x, y]: Vector2): Vector4 {
  const [red, green, blue, alpha] = [0, 1, 2, 3].map((channel) => values?.[4 * (y * width + x) + channel] ?? 0);
  return [red, green, blue, alpha];
}

function backgroundOf(
  sky: Frame | undefined,
  open: readonly number[],
  [x, y]: Vector2,
  side: number,
): Inspection['background'] {
  const weight = open.reduce((sum, share) => sum + share);
  const parts = open.map((share, sample) => {
    const point = Math.floor((sample * side * side) / open.length);
    const seen = pixelOf(sky?.linear, sky?.width ?? 0, [
      side * x + (point % side),
      side * y + Math.floor(point / side),
    ]);
    return mul(seen, weight > 0 ? share / weight : 1 / open.length);
  });
  return { weight, value: add(...parts) as Vector4 };
}

async function inspectOnCpu(
  scene: Scene,
  pixel: Vector2,
  options: RenderOptions,
  threads?: number,
): Promise<Inspection> {
  const resolved = resolveOptions(options, scene?.defaults);
  const { width, height } = resolved;
  checkPixel(pixel, width, height);
  const plan = await planFrame(scene, { ...options, linear: true });
  const side = plan.view.width / width;
  const empty = { ...plan, solid: [], blended: [], visibility: undefined, backdrop: undefined, post: undefined };
  const engine = { threads: side === 3 ? 1 : threads, signal: plan.signal };
  const { frame, fragments, sky } = await withEngine(engine, async (session) => ({
    ...(await session.temporarily(() => probePixel(session, plan, pixel, side))),
    sky: plan.background.type === 'sky' ? await renderFrame(session, empty) : undefined,
  }));

  const { linear, pixels } = finishFrame(plan, frame);
  const samples = plan.samples * side * side;
  const { weights, open } = weigh(fragments, samples);
  return {
    version: 1,
    pixel,
    size: [width, height],
    samples,
    aov: plan.aov,
    surfaces: fragments.map((fragment, index) => explainSurface(plan, fragment, weights[index])),
    background: backgroundOf(sky, open, pixel, side),
    effects: plan.post ? EFFECTS.filter((name) => resolved[name]) : [],
    linear: pixelOf(linear, width, pixel),
    bytes: pixelOf(pixels, width, pixel),
  };
}

export async function inspect(scene: Scene, pixel: Vector2, given: InspectOptions): Promise<Inspection> {
  const { backend, threads, ...asked } = given;
  await using renderer = await createRenderer({ backend, threads });
  if (renderer.backend === 'cpu') return await inspectOnCpu(scene, pixel, asked, threads);
  const { subpixelBits = renderer.subpixelBits } = resolveOptions(asked, scene?.defaults);
  const options = { ...asked, subpixelBits, linear: true } as const;
  const inspection = await inspectOnCpu(scene, pixel, options, threads);
  const frame = await renderer.render(scene, options);
  const [linear, bytes] = [frame.linear, frame.pixels].map((values) => pixelOf(values, frame.width, pixel));
  return { ...inspection, gpu: { adapter: renderer.description, linear, bytes } };
}
