/** What transmissive surfaces see through themselves, and how much of it they can see. */
import { transformPoint } from '../kernel/index.js';
import { log2 } from '../math/elementary.js';
import type { Vector2 } from '../math/types.js';
import type { Draw } from '../scene/posed.js';
import type { PyramidWindow } from '../texture/window.js';
import type { Backdrop, Background, FramePlan, View } from './types.js';

/** The width of the blur at a roughness of 1, as a share of the image's height. */
export const BLUR_WIDTH = 0.25;

/** A backdrop takes 21 bytes a pixel with its mips, so that of a very large image is drawn smaller. */
const MAX_BACKDROP_PIXELS = 6000 * 6000;

/** A pixel's centre can lie outside the triangle that covers its samples, and lines and points have a width. */
const MARGIN_PIXELS = 8;

const WHOLE_IMAGE: Vector2[] = [
  [0, 0],
  [1, 1],
];

function isTransmissive(draw: Draw): boolean {
  return draw.material.transmission !== undefined;
}

export function transmissiveDraws({ solid, blended }: FramePlan): Draw[] {
  return [...solid.filter(isTransmissive), ...blended.filter(isTransmissive)];
}

function backdropView(view: View): View {
  const { width, height } = view;
  if (width * height <= MAX_BACKDROP_PIXELS) return view;
  return backdropView({ ...view, width: Math.ceil(width / 2), height: Math.ceil(height / 2) });
}

/** The corners, in UV, of a box that holds every point where a refracted ray leaves the draw. */
function exitCorners({ bounds, material }: Draw, { viewProjection }: View): Vector2[] {
  const thickness = material.volume?.thickness ?? 0;
  return [0, 1, 2, 3, 4, 5, 6, 7].flatMap((corner): Vector2[] => {
    const side = (axis: number): number =>
      (corner >> axis) & 1 ? bounds.max[axis] + thickness : bounds.min[axis] - thickness;
    const [x, y, , w] = transformPoint(viewProjection, [side(0), side(1), side(2)]) as readonly number[];
    // A box that reaches behind the eye has no bounds on the screen.
    return w > 0 ? [[0.5 + (0.5 * x) / w, 0.5 - (0.5 * y) / w]] : WHOLE_IMAGE;
  });
}

function windowOf(draws: readonly Draw[], view: View): PyramidWindow {
  const corners = draws.flatMap((draw) => exitCorners(draw, view));
  const margins = [MARGIN_PIXELS / view.width, MARGIN_PIXELS / view.height];
  const extreme = (sign: 1 | -1, axis: 0 | 1): number => {
    const reach = corners.reduce((most, uv) => Math.max(most, sign * uv[axis]), -Infinity);
    return Math.min(Math.max(sign * (reach + margins[axis]), 0), 1);
  };
  const roughness = draws.reduce(
    (most, { material }) => Math.max(most, material.specularGlossiness ? 1 : material.roughness),
    0,
  );
  return {
    first: [extreme(-1, 0), extreme(-1, 1)],
    last: [extreme(1, 0), extreme(1, 1)],
    deepestLevel: Math.ceil(log2(Math.max(roughness * roughness * view.height * BLUR_WIDTH, 1))),
  };
}

export function planBackdrop(plan: FramePlan, background: Background): Backdrop {
  const view = backdropView(plan.view);
  return {
    ...plan,
    view,
    window: windowOf(transmissiveDraws(plan), view),
    // Meshlets are culled for one size of pixel.
    runs: view === plan.view ? plan.runs : undefined,
    samples: 1,
    solid: plan.solid.filter((draw) => !isTransmissive(draw)),
    blended: plan.blended.filter((draw) => !isTransmissive(draw)),
    background,
    aov: undefined,
    post: undefined,
    linear: true,
  };
}
