/** KHR_materials_transmission, KHR_materials_volume and KHR_materials_dispersion. */
import { BLUR_WIDTH } from '../../../core/frame/backdrop.js';
import type { ShadingModel } from '../../../core/frame/types.js';
import {
  add,
  div,
  dot,
  exp2,
  type Float,
  log2,
  max,
  mul,
  reflect,
  saturate,
  sqrt,
  square,
  sub,
  transformPoint,
  type Vec3,
} from '../../../core/kernel/index.js';
import { anglesOf } from '../angles.js';
import { ggxLobe } from '../brdf.js';
import type { Context } from '../context.js';
import { GREEN, mappedValue, RED } from '../maps.js';
import { fresnelOf, remainderOf } from '../reflectance.js';
import type { Extension, Surface } from '../surface.js';

export interface Transmission {
  /** The tint of what passes, after absorption in the volume. */
  readonly color: Vec3;
  /** It vanishes as the index of refraction nears that of air. */
  readonly roughness: Float;
  readonly thickness: Float;
  /** One index of refraction, or with dispersion one for each channel. */
  readonly iors: readonly Float[];
}

/** Keeps the projection of an exit point behind the eye finite. */
const MIN_CLIP_W = 1e-9;

/** The dispersion is 20 over the Abbe number. */
function dispersedIors(ior: Float, dispersion: Float): Float[] {
  const halfSpread = mul(sub(ior, 1), dispersion, 0.025);
  return [max(sub(ior, halfSpread), 1), ior, add(ior, halfSpread)];
}

export const withTransmission: Extension = (surface, fragment, { transmission, volume, dispersion, ior }) => {
  if (!transmission) return surface;
  const factor = mappedValue(fragment, transmission.factor, 'transmission', RED);
  const thickness = volume ? mappedValue(fragment, volume.thickness, 'thickness', GREEN) : 0;
  return {
    ...surface,
    diffuseColor: mul(surface.diffuseColor, sub(1, factor)),
    transmission: {
      color: mul(surface.diffuseColor, factor, volume ? exp2(mul(volume.extinction, thickness)) : 1),
      roughness: mul(surface.roughness, saturate(mul(sub(ior, 1), 2))),
      thickness,
      iors: volume && dispersion ? dispersedIors(ior, dispersion.factor) : [ior],
    },
  };
};

/** The thin-walled BTDF times |N.L|: a light behind the surface shines as its mirror image in front would reflect. */
export function transmittedLight(
  { normal, view, dielectric }: Surface,
  { color, roughness }: Transmission,
  light: Vec3,
  model: ShadingModel,
): Vec3 {
  const angles = anglesOf(normal, view, reflect(light, normal));
  const { distribution, visibility } = ggxLobe(model, angles, roughness);
  return mul(color, mul(distribution, visibility, angles.nDotL, remainderOf(fresnelOf(dielectric, angles.vDotH))));
}

/** Snell's law, for a ray from the eye. */
function refractedRay({ normal, view }: Surface, ior: Float): Vec3 {
  const [ratio, cosine] = [div(1, ior), dot(normal, view)];
  const cosineInside = sqrt(max(sub(1, mul(square(ratio), sub(1, square(cosine)))), 0));
  return sub(mul(normal, sub(mul(ratio, cosine), cosineInside)), mul(view, ratio));
}

/** The tinted radiance of the backdrop where the refracted ray leaves the volume. */
export function refractedLight(
  position: Vec3,
  surface: Surface,
  { color, roughness, thickness, iors }: Transmission,
  { frame, lookups: { backdrop } }: Context,
): Vec3 | undefined {
  if (!backdrop) return undefined;
  const level = log2(max(mul(square(roughness), mul(frame.height, BLUR_WIDTH)), 1));
  const [red, green = red, blue = red] = iors.map((ior) => {
    const [x, y, , w] = transformPoint(frame.viewProjection, add(position, mul(refractedRay(surface, ior), thickness)));
    const scale = div(0.5, max(w, MIN_CLIP_W));
    return backdrop(saturate([add(0.5, mul(x, scale)), sub(0.5, mul(y, scale))] as const), level);
  });
  return mul([red[0], green[1], blue[2]] as const, color, div(1, frame.exposure));
}
