/** The passes of one frame. */
import type { Session } from '../core/engine/engine.js';
import type { Backdrop, Frame, FramePlan } from '../core/frame/types.js';
import { fixed } from '../core/kernel/index.js';
import { allocatePlane, buildPyramid, type Pyramid } from '../core/texture/pyramid.js';
import { supportOf } from '../core/texture/window.js';
import { FrameReader, frameOutput, planeOutput } from './output.js';
import { type Pass, rasterize } from './pass.js';
import { type EarlierPasses, lightingParameters } from './shading/parameters.js';
import { bindShading } from './surface/kernels.js';
import { fillColor, fillSky } from './tile/background.js';
import { type Resolver, resolveTo } from './tile/resolve.js';

interface ColorOptions extends Pick<Pass, 'scissor'> {
  readonly reader?: FrameReader;
  readonly bind?: typeof bindShading;
}

async function colorPass(
  session: Session,
  plan: FramePlan,
  earlier: EarlierPasses,
  resolver: Resolver,
  { reader, scissor, bind = bindShading }: ColorOptions,
): Promise<void> {
  const { view, background } = plan;
  const samples = fixed(plan.samples);
  const lighting = session.store(await lightingParameters(session, plan, earlier));
  const color = background.type === 'color' ? background.color : undefined;
  // The caller's arrays start as zeros, so transparent tiles need neither drawing nor copying.
  const skipsBlanks = reader && !plan.display.matte && color?.every((value) => value === 0);
  await rasterize(session, {
    ...plan,
    scissor,
    bindShading: (material, layout, blends) => bind(session, material, layout, blends, plan, lighting),
    background: color
      ? session.bind(fillColor, { color })
      : session.bind(fillSky, { lighting, samples, pixelSize: [2 / view.width, 2 / view.height] }),
    resolve: resolver(),
    blank: skipsBlanks ? 'skip' : color && resolver(color),
    onFinished: reader && ((region) => reader.read(region)),
  });
}

async function backdropPass(session: Session, plan: Backdrop, earlier: EarlierPasses): Promise<Pyramid> {
  const plane = allocatePlane(session, plan.view.width, plan.view.height);
  const scissor = supportOf(plan.window, plan.view);
  await colorPass(session, plan, earlier, resolveTo(session, planeOutput(plane), plan.samples), { scissor });
  return buildPyramid(session, plane, plan.window);
}

/** `bind` gives the shaders of the last pass, for a caller that wants to watch them. */
export async function renderFrame(session: Session, plan: FramePlan, bind = bindShading): Promise<Frame> {
  const visibility =
    plan.visibility && (await (await import('./visibility/passes.js')).visibilityPasses(session, plan));
  const backdrop = plan.backdrop && (await backdropPass(session, plan.backdrop, { visibility }));
  if (plan.post) {
    const drawScene = (resolver: Resolver): Promise<void> =>
      colorPass(session, plan, { visibility, backdrop }, resolver, { bind });
    return (await import('./post/passes.js')).postPasses(session, plan, plan.post, drawScene);
  }
  const output = frameOutput(session, plan.view.width, plan.view.height, plan.display, plan.linear);
  const reader = new FrameReader(session, output);
  await colorPass(session, plan, { visibility, backdrop }, resolveTo(session, output, plan.samples), { reader, bind });
  return reader.frame;
}
