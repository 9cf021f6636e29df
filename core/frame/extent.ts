import type { Bounds, Vector3 } from '../math/types.js';
import { combine, length } from '../math/vector.js';
import type { Draw } from '../scene/posed.js';

export interface Sphere {
  readonly center: Vector3;
  readonly radius: number;
}

export function sphereAround({ min, max }: Bounds): Sphere {
  return { center: combine([0.5, min], [0.5, max]), radius: length(combine([0.5, max], [-0.5, min])) };
}

/** The largest dot product of the direction with a point of the box. */
export function reachOfBox({ min, max }: Bounds, direction: ArrayLike<number>): number {
  const x = direction[0];
  const y = direction[1];
  const z = direction[2];
  return x * (x > 0 ? max : min)[0] + y * (y > 0 ? max : min)[1] + z * (z > 0 ? max : min)[2];
}

const drawnFlags = new WeakMap<Uint32Array, Uint8Array>();

/** Primitives may share one vertex buffer, so a draw can hold vertices that it does not show. */
function drawnVertices({ indices, positions }: Draw): Uint8Array {
  return drawnFlags.getOrInsertComputed(indices, () => {
    const flags = new Uint8Array(positions.length / 3);
    for (let i = 0; i < indices.length; i++) flags[indices[i]] = 1;
    return flags;
  });
}

function reachOfVertices(positions: Float32Array, drawn: Uint8Array, x: number, y: number, z: number): number {
  let reach = -Infinity;
  for (let vertex = 0, at = 0; vertex < drawn.length; vertex++, at += 3) {
    const distance = x * positions[at] + y * positions[at + 1] + z * positions[at + 2];
    if (distance > reach && drawn[vertex]) reach = distance;
  }
  return reach;
}

/** The largest dot product of the direction with a drawn vertex. Boxes spare most draws from being read. */
export function reachOfDraws(draws: readonly Draw[], direction: Vector3): number {
  const exactReach = (draw: Draw): number => reachOfVertices(draw.positions, drawnVertices(draw), ...direction);
  const limits = draws.map((draw) => reachOfBox(draw.bounds, direction));
  const likeliest = limits.reduce((best, limit, index) => (limit > limits[best] ? index : best), 0);
  let reach = exactReach(draws[likeliest]);
  draws.forEach((draw, index) => {
    if (index !== likeliest && limits[index] > reach) reach = Math.max(reach, exactReach(draw));
  });
  return reach;
}
