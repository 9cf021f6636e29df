import { InputError } from '../errors.js';
import type { Vector3 } from '../math/types.js';
import type { LightDescription } from './description.js';
import type { SceneNode } from './graph.js';

/** With the defaults of KHR_lights_punctual. */
export function createLight(light: LightDescription, place: string): SceneNode['light'] {
  const {
    type,
    color = [1, 1, 1],
    intensity = 1,
    range = Infinity,
    innerConeAngle = 0,
    outerConeAngle = Math.PI / 4,
  } = light;
  if (innerConeAngle > outerConeAngle) throw new InputError(`${place}: the inner cone is wider than the outer cone`);
  const tinted: Vector3 = [color[0] * intensity, color[1] * intensity, color[2] * intensity];
  return { type, intensity: tinted, range: type === 'directional' ? Infinity : range, innerConeAngle, outerConeAngle };
}
