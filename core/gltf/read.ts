import type { ReadContext } from '../scene/assemble.js';
import type { SceneGraph } from '../scene/graph.js';
import { readAnimations } from './animations.js';
import type { Container } from './container.js';
import { decodeAccessors } from './decode-accessors.js';
import { Field } from './field.js';
import { walkNodes } from './hierarchy.js';
import { MeshReader } from './meshes.js';
import { readNodes } from './nodes.js';
import { checkSupport } from './support.js';
import { textureReader } from './textures.js';
import { readViews } from './views.js';

/** One scene of a glTF document. Its images are left pending in `context.images`. */
export async function readGltf(
  { json, binary }: Container,
  context: ReadContext,
  scene?: number | string,
): Promise<SceneGraph> {
  const { resources, images, budget } = context;
  const root = new Field(json, context);
  checkSupport(root);
  const nodeList = root.get('nodes');
  budget.spend('nodes', nodeList.length, nodeList);
  for (const list of ['accessors', 'bufferViews']) budget.check('accessors', root.get(list).length, root.get(list));
  const placed = walkNodes(root, nodeList.items(), scene, budget);
  const views = await readViews(root, binary, resources, budget);
  const accessors = await decodeAccessors(root, views, budget);
  const meshes = new MeshReader(root, accessors, textureReader(root, views, resources, images), budget);
  const nodes = readNodes(root, placed, accessors, meshes, budget);
  return {
    nodes: placed.map(({ node }) => nodes[Number(node.key)]),
    animations: readAnimations(root, nodes, accessors, budget),
    variants: meshes.variants,
  };
}
