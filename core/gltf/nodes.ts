import type { SceneNode, Skin, Transform } from '../scene/graph.js';
import type { Budget } from '../scene/limits.js';
import { IDENTITY, sameNumbers } from '../scene/transform.js';
import type { Accessor } from './accessor.js';
import { readInstances, readLight, readProjection } from './attachments.js';
import type { Field } from './field.js';
import type { Placed } from './hierarchy.js';
import type { MeshReader } from './meshes.js';
import { checkJoints, readSkin } from './skins.js';

/** A matrix is kept whole: taking it apart would lose shear and zero scales. */
function readTransform(node: Field): Transform {
  const matrix = node.get('matrix').vector(16);
  if (matrix && !sameNumbers(matrix, IDENTITY))
    return { matrix: new Float64Array(matrix).map((value, i) => (i % 4 === 3 ? IDENTITY[i] : value)) };
  return {
    translation: node.get('translation').vector(3),
    rotation: node.get('rotation').vector(4),
    scale: node.get('scale').vector(3),
  };
}

/** The nodes, by their index in the file. */
export function readNodes(
  root: Field,
  placed: readonly Placed[],
  accessors: readonly Accessor[],
  meshReader: MeshReader,
  budget: Budget,
): SceneNode[] {
  const [meshes, cameras, skinFields] = ['meshes', 'cameras', 'skins'].map((key) => root.get(key).items());
  const lights = root.extension('KHR_lights_punctual').get('lights').items();
  const weightLists = new Map<Field, number[]>();
  const weightsOf = (owner: Field): number[] =>
    weightLists.getOrInsertComputed(owner, () =>
      owner
        .get('weights')
        .items()
        .map((weight) => weight.number() ?? weight.missing()),
    );

  const nodes = new Array<SceneNode & { skin?: Skin }>(placed.length);
  for (const { node, parent, inScene, visible } of placed) {
    const shown = inScene && visible;
    const mesh = node.get('mesh').pickIfPresent(meshes);
    const light = node.extension('KHR_lights_punctual').get('light').pickIfPresent(lights);
    const camera = node.get('camera').pickIfPresent(cameras);
    const instancing = node.extension('EXT_mesh_gpu_instancing').get('attributes');
    nodes[Number(node.key)] = {
      name: node.label,
      parent: parent && nodes[Number(parent.node.key)],
      ...readTransform(node),
      primitives: shown && mesh ? meshReader.primitivesOf(mesh) : undefined,
      weights: mesh && weightsOf(node.get('weights').exists ? node : mesh),
      instances: shown && mesh ? readInstances(instancing, accessors, budget) : undefined,
      light: shown && light ? readLight(light) : undefined,
      camera: inScene && camera ? { index: Number(camera.key), projection: readProjection(camera) } : undefined,
    };
  }

  // Joints may come after the node that they deform, so skins are attached once every node exists.
  const skins = new Map<Field, Skin>();
  for (const { node: field } of placed) {
    const node = nodes[Number(field.key)];
    const skin = field.get('skin').pickIfPresent(skinFields);
    if (!skin || !node.primitives) continue;
    node.skin = skins.getOrInsertComputed(skin, () => readSkin(skin, nodes, accessors));
    checkJoints(field, node.primitives, node.skin);
  }
  return nodes;
}
