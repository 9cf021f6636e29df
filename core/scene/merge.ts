import type { Channel, SceneGraph, SceneNode, Skin } from './graph.js';
import type { Budget } from './limits.js';

/** A copy of a model under `root`, sharing its meshes. Its cameras are left behind, as their numbers would clash. */
export function graft(graph: SceneGraph, root: SceneNode, place: string, budget: Budget): SceneGraph {
  const channelCount = graph.animations.reduce((sum, { channels }) => sum + 1 + channels.length, 0);
  budget.spend('nodes', graph.nodes.length + channelCount + graph.variants.length, place);
  const copies = new Map<SceneNode | undefined, SceneNode & { skin?: Skin }>();
  const copyOf = (node: SceneNode | undefined): SceneNode => copies.get(node) ?? root;
  for (const node of graph.nodes) {
    copies.set(node, { ...node, name: `${root.name}, ${node.name}`, parent: copyOf(node.parent), camera: undefined });
  }
  const skins = new Map<Skin, Skin>();
  for (const copy of copies.values()) {
    const { skin } = copy;
    if (!skin) continue;
    budget.spend('deformations', skin.joints.length, place);
    copy.skin = skins.getOrInsertComputed(skin, () => ({ ...skin, joints: skin.joints.map(copyOf) }));
  }
  return {
    nodes: [root, ...copies.values()],
    animations: graph.animations.map(({ name, channels }) => ({
      name,
      channels: channels.map((channel) => ({ ...channel, node: copyOf(channel.node) })),
    })),
    variants: graph.variants,
  };
}

/** Animations of the same name become one, so that choosing it plays it in every model. */
export function mergeGraphs(graphs: readonly SceneGraph[]): SceneGraph {
  const animations = new Map<string | number, { name: string; channels: Channel[] }>();
  for (const graph of graphs) {
    for (const [index, { name, channels }] of graph.animations.entries()) {
      const merged = animations.getOrInsertComputed(name || index, () => ({ name, channels: [] }));
      for (const channel of channels) merged.channels.push(channel);
    }
  }
  return {
    nodes: graphs.flatMap(({ nodes }) => nodes),
    animations: [...animations.values()],
    variants: [...new Set(graphs.flatMap(({ variants }) => variants))],
  };
}
