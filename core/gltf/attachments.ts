import type { Matrix4, Vector3, Vector4 } from '../math/types.js';
import { createLight } from '../scene/create-light.js';
import type { SceneNode } from '../scene/graph.js';
import type { Budget } from '../scene/limits.js';
import type { Projection } from '../scene/posed.js';
import { matrixOf } from '../scene/transform.js';
import type { Accessor } from './accessor.js';
import type { Field } from './field.js';

const LIGHT_TYPES = { directional: 'directional', point: 'point', spot: 'spot' } as const;
const CAMERA_TYPES = { perspective: 'perspective', orthographic: 'orthographic' } as const;

export function readLight(field: Field): SceneNode['light'] {
  const spot = field.get('spot');
  const outerConeAngle = spot.get('outerConeAngle').clamped(0, Math.PI / 2) ?? Math.PI / 4;
  const light = {
    type: field.get('type').lookUp(LIGHT_TYPES) ?? field.get('type').missing(),
    color: field.get('color').vector(3, 0),
    intensity: field.get('intensity').clamped(0),
    range: field.get('range').reach(),
    innerConeAngle: spot.get('innerConeAngle').clamped(0, outerConeAngle),
    outerConeAngle,
  };
  return createLight(light, field.place);
}

export function readProjection(camera: Field): Projection {
  const type = camera.get('type').lookUp(CAMERA_TYPES) ?? camera.get('type').missing();
  const field = camera.get(type);
  const positive = (key: string): number => field.get(key).positive() ?? field.get(key).missing();
  const near =
    type === 'perspective' ? positive('znear') : (field.get('znear').number() ?? field.get('znear').missing());
  const far = type === 'perspective' ? field.get('zfar').reach() : positive('zfar');
  if (far <= near) field.fail('zfar must be beyond znear');
  if (type === 'orthographic') {
    const half = (key: string): number =>
      Math.abs(field.get(key).number() ?? 0) || field.get(key).fail('must be a number other than 0');
    return { type, halfWidth: half('xmag'), halfHeight: half('ymag'), near, far };
  }
  const yFov = positive('yfov');
  if (yFov >= Math.PI) field.get('yfov').fail(`must be in radians and below pi, not ${yFov}`);
  return { type, yFov, near, far };
}

/** The matrices of EXT_mesh_gpu_instancing, from its `attributes`. */
export function readInstances(
  attributes: Field,
  accessors: readonly Accessor[],
  budget: Budget,
): Matrix4[] | undefined {
  const counts = attributes.keys().map((name) => attributes.get(name).pick(accessors).count);
  if (counts.length === 0) return undefined;
  if (counts.some((count) => count !== counts[0])) attributes.fail('their counts differ');
  budget.check('draws', counts[0], attributes);
  budget.spend('nodes', counts[0], attributes);
  const reader = (name: string, size: number): ((index: number) => readonly number[] | undefined) => {
    const values = attributes.get(name).pickIfPresent(accessors)?.floats(size, attributes.get(name));
    return (index) => values && Array.from(values.subarray(size * index, size * (index + 1)));
  };
  const [translation, rotation, scale] = [reader('TRANSLATION', 3), reader('ROTATION', 4), reader('SCALE', 3)];
  return Array.from({ length: counts[0] }, (_, index) =>
    matrixOf({
      translation: translation(index) as Vector3 | undefined,
      rotation: rotation(index) as Vector4 | undefined,
      scale: scale(index) as Vector3 | undefined,
    }),
  );
}
