import { InputError } from '../errors.js';
import type { Bounds, Matrix4 } from '../math/types.js';
import { animate, durationOf, playedAnimations } from './animation.js';
import { completeGeometry, needsOf } from './complete.js';
import { morph, skin, transformGeometry } from './deform.js';
import type { Geometry, SceneGraph, SceneNode } from './graph.js';
import type { Material } from './material.js';
import { isMorphed, nameOf, type Placement, placementsOf, samePlacement } from './placement.js';
import type { Draw, Light, PosedCamera, PosedScene } from './posed.js';
import { GRAPH, type Scene } from './scene.js';
import { areCoordinates, columnOf, MAX_COORDINATE, meanScale, rigidFrame, sameNumbers } from './transform.js';
import { boundsOf, elementCount } from './vertices.js';
import { restingWorld, type World } from './world.js';

export interface PoseOptions {
  /** In seconds. Without this or `animation`, the scene is in its rest pose. */
  readonly time?: number;
  /** The name or index of the one animation to play. */
  readonly animation?: string | number;
  /** The name of a material variant. */
  readonly variant?: string;
}

/** `draw` is absent when a zero scale hides it. */
interface Slot {
  readonly placement: Placement;
  readonly draw?: Draw;
}

function boundsOfDraws(draws: readonly Draw[]): Bounds {
  const corners = new Float32Array(6 * draws.length);
  for (let index = 0; index < draws.length; index++) {
    corners.set(draws[index].bounds.min, 6 * index);
    corners.set(draws[index].bounds.max, 6 * index + 3);
  }
  return boundsOf(corners);
}

function inWorldUnits(material: Material, matrix: Matrix4): Material {
  const { volume } = material;
  const scale = volume ? meanScale(matrix) : 1;
  return volume && scale !== 1 ? { ...material, volume: { ...volume, thickness: volume.thickness * scale } } : material;
}

function frameOf(matrix: Matrix4): Matrix4 {
  return rigidFrame(columnOf(matrix, 3), columnOf(matrix, 2), columnOf(matrix, 1));
}

function lightsOf(nodes: readonly SceneNode[], world: World): Light[] {
  return nodes.flatMap((node) => {
    if (!node.light) return [];
    const frame = frameOf(world.matrixOf(node));
    const [x, y, z] = columnOf(frame, 2);
    return { ...node.light, position: columnOf(frame, 3), direction: [0 - x, 0 - y, 0 - z] as const };
  });
}

function camerasOf(nodes: readonly SceneNode[], world: World): PosedCamera[] {
  return nodes
    .flatMap((node) => (node.camera ? { ...node.camera, transform: frameOf(world.matrixOf(node)) } : []))
    .sort((a, b) => a.index - b.index);
}

/** Poses one graph, and keeps the last pose so that whatever has not moved keeps its `Draw`. */
class Poser {
  private readonly rest: World;
  private readonly completed = new Map<Geometry, Map<string, Geometry>>();
  private slots: readonly Slot[] = [];
  private last?: { readonly key: string; readonly posed: Promise<PosedScene> };

  constructor(
    private readonly name: string,
    private readonly graph: SceneGraph,
  ) {
    this.rest = restingWorld(name, graph.nodes);
  }

  pose({ time, animation, variant }: PoseOptions): Promise<PosedScene> {
    const { animations, variants } = this.graph;
    if (time !== undefined && !Number.isFinite(time)) throw new InputError(`time must be a finite number, not ${time}`);
    if (variant !== undefined && !variants.includes(variant)) {
      const known = variants.map((name) => JSON.stringify(name)).join(', ') || 'none';
      throw new InputError(`${this.name}: there is no variant ${JSON.stringify(variant)}. It has ${known}`);
    }
    const key = JSON.stringify([animations.length > 0 ? time : undefined, animation, variant]);
    if (this.last?.key !== key) this.last = { key, posed: this.flatten(this.worldAt(time, animation), variant) };
    return this.last.posed;
  }

  private worldAt(time: number | undefined, animation: string | number | undefined): World {
    if (time === undefined && animation === undefined) return this.rest;
    return this.rest.moved(animate(playedAnimations(this.graph.animations, animation, this.name), time ?? 0));
  }

  private async flatten(world: World, variant: string | undefined): Promise<PosedScene> {
    const { nodes } = this.graph;
    const previous = this.slots;
    const slots: Slot[] = [];
    const draws: Draw[] = [];
    let firstId = 0;
    for (const placement of placementsOf(nodes, world, variant)) {
      const old = previous[slots.length];
      let draw = old?.draw;
      if (!old || !samePlacement(old.placement, placement)) {
        const geometry = this.movedGeometry(placement) ?? (await this.completedGeometry(placement));
        draw = this.draw(placement, geometry, firstId);
      } else if (draw && draw.firstId !== firstId) draw = { ...draw, firstId };
      slots.push({ placement, draw });
      if (!draw) continue;
      draws.push(draw);
      firstId += elementCount(draw) * (draw.topology === 'triangles' ? 1 : 2);
    }
    this.slots = slots;
    return {
      origin: world.origin,
      draws,
      lights: lightsOf(nodes, world),
      cameras: camerasOf(nodes, world),
      bounds: draws.length > 0 ? boundsOfDraws(draws) : undefined,
    };
  }

  private draw(placement: Placement, geometry: Geometry, firstId: number): Draw | undefined {
    const name = nameOf(placement);
    const bounds = boundsOf(geometry.positions);
    if (!areCoordinates(bounds.min) || !areCoordinates(bounds.max)) {
      throw new InputError(`${this.name}: ${name}: a vertex is beyond ${MAX_COORDINATE.toExponential()}`);
    }
    // Scaling to zero is how files hide things, and what is hidden must not widen the framing.
    if (geometry.topology !== 'points' && sameNumbers(bounds.min, bounds.max)) return undefined;
    const { topology, indices, positions, normals, tangents, uvSets, colors } = geometry;
    const material = inWorldUnits(placement.material, placement.matrices[0]);
    return { name, material, topology, indices, positions, normals, tangents, uvSets, colors, bounds, firstId };
  }

  /** The quick way, for a primitive that is not deformed and whose attributes have been completed before. */
  private movedGeometry(placement: Placement): Geometry | undefined {
    const { primitive, material, matrices, skinned } = placement;
    if (skinned || isMorphed(placement)) return undefined;
    const complete = this.completed.get(primitive.geometry)?.get(needsOf(material));
    return complete && transformGeometry(complete, matrices[0]);
  }

  /** Normals and tangents that the file lacks are made after deforming, so that they fit the deformed surface. */
  private async completedGeometry(placement: Placement): Promise<Geometry> {
    const { primitive, material, weights, matrices, skinned } = placement;
    const { geometry: given, targets = [], influences = [] } = primitive;
    const geometry = isMorphed(placement)
      ? morph(given, targets, weights, `${this.name}: ${nameOf(placement)}, morphed`)
      : given;
    if (skinned) return completeGeometry(skin(geometry, influences, matrices), material);
    const complete = await completeGeometry(geometry, material);
    if (geometry === given) this.completed.getOrInsertComputed(given, () => new Map()).set(needsOf(material), complete);
    return transformGeometry(complete, matrices[0]);
  }
}

const posers = new WeakMap<SceneGraph, Poser>();

function graphOf(scene: Scene): SceneGraph {
  const graph = scene?.[GRAPH];
  if (!graph) throw new InputError('the scene must be what loadScene or createScene resolves to');
  return graph;
}

/** The scene at one moment, flattened. A repeated call gives the same object. */
export async function poseScene(scene: Scene, options: PoseOptions = {}): Promise<PosedScene> {
  const graph = graphOf(scene);
  return posers.getOrInsertComputed(graph, () => new Poser(scene.name, graph)).pose(options);
}

/** The time after which the pose no longer changes. */
export function endTime(scene: Scene, { animation }: PoseOptions): number {
  const playing = playedAnimations(graphOf(scene).animations, animation, scene.name);
  return playing.reduce((latest, played) => Math.max(latest, durationOf(played)), 0);
}
