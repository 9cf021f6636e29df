import { InputError, quote } from '../errors.js';
import type { Budget } from '../scene/limits.js';
import type { Field } from './field.js';

export interface Placed {
  readonly node: Field;
  readonly parent?: Placed;
  readonly depth: number;
  /** Nodes outside the scene are kept, because they may be joints. */
  readonly inScene: boolean;
  readonly visible: boolean;
}

function chooseScene(root: Field, wanted: number | string | undefined): Field | undefined {
  const scenes = root.get('scenes').items();
  if (wanted === undefined) return root.get('scene').pickIfPresent(scenes) ?? scenes[0];
  const byIndex = /^\d+$/.test(String(wanted)) ? scenes[Number(wanted)] : undefined;
  const found = scenes.find((scene) => scene.get('name').text() === wanted) ?? byIndex;
  if (found) return found;
  const known = scenes.map((scene) => scene.label).join(', ') || 'none';
  throw new InputError(`${root.place}: there is no scene ${quote(String(wanted))}. It has ${known}`);
}

/** All nodes, depth first, starting with the scene's. Anything but a forest is refused. */
export function walkNodes(
  root: Field,
  nodes: readonly Field[],
  wanted: number | string | undefined,
  budget: Budget,
): Placed[] {
  const parents = new Map<Field, Field>();
  for (const node of nodes) {
    for (const reference of node.get('children').items()) {
      const child = reference.pick(nodes);
      const other = parents.get(child);
      if (other)
        reference.fail(`${child.path} is already a child of ${other.path}: nodes must form a tree, with no cycles`);
      parents.set(child, node);
    }
  }
  const scene = chooseScene(root, wanted);
  const tops = nodes.filter((node) => !parents.has(node));
  if (!scene && tops.length > 0) root.warn('it has no scenes, so all of its nodes are drawn');
  const members = new Set(
    scene
      ?.get('nodes')
      .items()
      .map((reference) => reference.pick(nodes)) ?? tops,
  );

  const placed: Placed[] = [];
  const ordered = new Set([...members, ...tops].filter((node) => !parents.has(node)));
  const stack: { node: Field; parent?: Placed }[] = [...ordered].reverse().map((node) => ({ node }));
  for (let next = stack.pop(); next; next = stack.pop()) {
    const { node, parent } = next;
    const depth = (parent?.depth ?? 0) + 1;
    budget.check('nodeDepth', depth, node);
    const visible = parent?.visible !== false && node.extension('KHR_node_visibility').get('visible').flag() !== false;
    const entry = { node, parent, depth, visible, inScene: members.has(node) || parent?.inScene === true };
    placed.push(entry);
    for (const child of node.get('children').items().toReversed())
      stack.push({ node: child.pick(nodes), parent: entry });
  }
  if (placed.length < nodes.length) {
    const reached = new Set(placed.map(({ node }) => node));
    nodes.find((node) => !reached.has(node))?.fail('its ancestors form a cycle');
  }
  return placed;
}
