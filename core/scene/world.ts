import { mat4d } from 'wgpu-matrix';
import { InputError } from '../errors.js';
import type { Matrix4, Vector3 } from '../math/types.js';
import { difference, length } from '../math/vector.js';
import type { AnimatedProperties } from './animation.js';
import { movePoints } from './deform.js';
import type { Geometry, SceneNode, Skin } from './graph.js';
import { areCoordinates, IDENTITY, MAX_COORDINATE, matrixOf, matrixSupply } from './transform.js';
import { boundsOf } from './vertices.js';

/** Where every node is at one moment, measured from `origin`. */
export class World {
  private readonly matrices = new Map<SceneNode, Matrix4>();
  private readonly palettes = new Map<Skin, Matrix4[]>();

  /** Nodes that `animated` does not move stay where they are in `rest`. */
  constructor(
    private readonly place: string,
    private readonly nodes: readonly SceneNode[],
    readonly origin: Vector3 = [0, 0, 0],
    private readonly animated: ReadonlyMap<SceneNode, AnimatedProperties> = new Map(),
    private readonly rest?: World,
  ) {
    const root = mat4d.translation(origin.map((value) => 0 - value));
    const [scratch, nextMatrix] = [mat4d.identity(), matrixSupply(nodes.length)];
    for (const node of nodes) {
      const changes = animated.get(node);
      if (rest && !changes && !(node.parent && this.matrices.has(node.parent))) continue;
      const { matrix, translation, rotation, scale } = node;
      const local = matrixOf({ matrix, translation, rotation, scale, ...changes }, scratch);
      const placed = mat4d.multiply(node.parent ? this.matrixOf(node.parent) : root, local, nextMatrix());
      if (!areCoordinates(placed)) {
        throw new InputError(
          `${place}: ${node.name}: its world transform has a value beyond ${MAX_COORDINATE.toExponential()}`,
        );
      }
      this.matrices.set(node, placed);
    }
  }

  moved(animated: ReadonlyMap<SceneNode, AnimatedProperties>): World {
    return new World(this.place, this.nodes, this.origin, animated, this);
  }

  matrixOf(node: SceneNode): Matrix4 {
    return this.matrices.get(node) ?? this.rest?.matrixOf(node) ?? IDENTITY;
  }

  weightsOf(node: SceneNode): readonly number[] {
    return this.animated.get(node)?.weights ?? node.weights ?? [];
  }

  paletteOf(skin: Skin): Matrix4[] {
    return this.palettes.getOrInsertComputed(skin, () => {
      const nextMatrix = matrixSupply(skin.joints.length);
      return skin.joints.map((joint, index) =>
        mat4d.multiply(this.matrixOf(joint), skin.inverseBindMatrices[index], nextMatrix()),
      );
    });
  }

  /** One matrix for each time that the node's primitives are drawn. */
  instancesOf(node: SceneNode): Matrix4[] {
    const matrix = this.matrixOf(node);
    if (!node.instances) return [matrix];
    const nextMatrix = matrixSupply(node.instances.length);
    return node.instances.map((instance) => mat4d.multiply(matrix, instance, nextMatrix()));
  }
}

/** A model this many times its own size from the origin has lost six bits of its float32 positions. */
const FAR_AWAY = 64;

/** The middle of a model that is far from the world's origin, and otherwise zero. A rough middle is enough. */
function chooseOrigin(nodes: readonly SceneNode[], world: World): Vector3 {
  const localEnds = new Map<Geometry, Float32Array>();
  const moved = new Float64Array(6);
  const corners: number[] = [];
  for (const node of nodes) {
    if (!node.primitives) continue;
    const placements = node.skin ? [world.paletteOf(node.skin)[0]] : world.instancesOf(node);
    for (const { geometry } of node.primitives) {
      const ends = localEnds.getOrInsertComputed(geometry, () => {
        const { min, max } = boundsOf(geometry.positions);
        return Float32Array.of(...min, ...max);
      });
      for (const matrix of placements) {
        movePoints(ends, moved, matrix);
        for (const value of moved) corners.push(value);
      }
    }
  }
  const { min, max } = boundsOf(corners);
  const [x, y, z] = min.map((low, axis) => (low + max[axis]) / 2);
  const size = length(difference(max, min));
  return size > 0 && length([x, y, z]) > FAR_AWAY * size ? [x, y, z] : [0, 0, 0];
}

/** The world with no animation, about an origin that keeps the model's precision. */
export function restingWorld(place: string, nodes: readonly SceneNode[]): World {
  const world = new World(place, nodes);
  const origin = chooseOrigin(nodes, world);
  return origin.some(Boolean) ? new World(place, nodes, origin) : world;
}
