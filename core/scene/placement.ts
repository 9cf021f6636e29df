import type { Matrix4 } from '../math/types.js';
import { materialFor } from './complete.js';
import type { Primitive, SceneNode } from './graph.js';
import type { Material } from './material.js';
import { sameNumbers } from './transform.js';
import type { World } from './world.js';

/** All that one draw depends on. */
export interface Placement {
  readonly node: SceneNode;
  readonly primitive: Primitive;
  readonly material: Material;
  readonly weights: readonly number[];
  /** The instance's matrix, or those of its joints. */
  readonly matrices: readonly Matrix4[];
  readonly skinned: boolean;
}

/** Every moment of a graph gives the same primitives in the same order. */
export function placementsOf(nodes: readonly SceneNode[], world: World, variant: string | undefined): Placement[] {
  const placements: Placement[] = [];
  for (const node of nodes) {
    if (!node.primitives) continue;
    const weights = world.weightsOf(node);
    for (const matrix of world.instancesOf(node)) {
      for (const primitive of node.primitives) {
        const chosen = variant === undefined ? undefined : primitive.variants?.get(variant);
        const material = materialFor(primitive.geometry, chosen ?? primitive.material);
        // Joints alone place a skinned mesh: glTF ignores the transform of its node.
        const palette = node.skin && primitive.influences?.length ? world.paletteOf(node.skin) : undefined;
        placements.push({ node, primitive, material, weights, matrices: palette ?? [matrix], skinned: !!palette });
      }
    }
  }
  return placements;
}

/** Of one primitive at two moments. */
export function samePlacement(a: Placement, b: Placement): boolean {
  return (
    a.material === b.material &&
    sameNumbers(a.weights, b.weights) &&
    a.matrices.every((matrix, index) => sameNumbers(matrix, b.matrices[index]))
  );
}

export function isMorphed({ primitive, weights }: Placement): boolean {
  return Boolean(primitive.targets?.length) && weights.some(Boolean);
}

export function nameOf({ node, primitive }: Placement): string {
  return `${node.name}, ${primitive.name}`;
}
