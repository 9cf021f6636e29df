import type { Primitive, SceneNode, Skin } from '../scene/graph.js';
import { IDENTITY } from '../scene/transform.js';
import type { Accessor } from './accessor.js';
import type { Field } from './field.js';

export function readSkin(field: Field, nodes: readonly SceneNode[], accessors: readonly Accessor[]): Skin {
  const joints = field
    .get('joints')
    .items()
    .map((joint) => joint.pick(nodes));
  if (joints.length === 0) field.get('joints').missing();
  const user = field.get('inverseBindMatrices');
  const values = user.pickIfPresent(accessors)?.floats(16, user);
  if (values && values.length < 16 * joints.length)
    user.fail(`has ${values.length / 16} matrices for ${joints.length} joints`);
  const inverseBindMatrices = joints.map((_, index) =>
    values ? new Float64Array(values.subarray(16 * index, 16 * index + 16)) : IDENTITY,
  );
  return { joints, inverseBindMatrices };
}

const highestJoints = new WeakMap<readonly Primitive[], number>();

/** A joint without weight may be anything. One that is not an index at all counts as infinite. */
function highestJoint(primitives: readonly Primitive[]): number {
  let highest = 0;
  for (const { joints, weights } of primitives.flatMap(({ influences = [] }) => influences)) {
    for (let i = 0; i < joints.length; i++) {
      if (weights[i] > 0) highest = Math.max(highest, joints[i] === joints[i] >>> 0 ? joints[i] : Infinity);
    }
  }
  return highest;
}

export function checkJoints(node: Field, primitives: readonly Primitive[], { joints }: Skin): void {
  const highest = highestJoints.getOrInsertComputed(primitives, () => highestJoint(primitives));
  if (highest >= joints.length)
    node.fail(`its mesh uses joint ${highest}, which is out of range; its skin has ${joints.length}`);
}
