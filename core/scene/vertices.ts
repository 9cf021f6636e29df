import { InputError } from '../errors.js';
import type { Bounds } from '../math/types.js';
import type { Geometry, MorphTarget, Primitive } from './graph.js';
import { writeUnit } from './transform.js';

export const CORNERS = { triangles: 3, lines: 2, points: 1 } as const;

export function elementCount({ indices, topology }: Geometry): number {
  return indices.length / CORNERS[topology];
}

export function sequence(count: number): Uint32Array {
  const indices = new Uint32Array(count);
  for (let i = 0; i < count; i++) indices[i] = i;
  return indices;
}

export function checkFinite(values: Float32Array, place: string): Float32Array {
  for (let i = 0; i < values.length; i++) {
    if (!Number.isFinite(values[i])) throw new InputError(`${place}: value ${i} is ${values[i]}, not a finite number`);
  }
  return values;
}

export function checkIndices(indices: ArrayLike<number>, count: number, place: string): void {
  for (let i = 0; i < indices.length; i++) {
    if (indices[i] >= count) {
      throw new InputError(`${place}: index ${indices[i]} at position ${i} is out of range; the count is ${count}`);
    }
  }
}

/** Gives three-component values a fourth. */
export function widen(values: Float32Array, fourth: number): Float32Array {
  const wide = new Float32Array((values.length / 3) * 4);
  for (let from = 0, to = 0; from < values.length; from += 3, to += 4) {
    wide[to] = values[from];
    wide[to + 1] = values[from + 1];
    wide[to + 2] = values[from + 2];
    wide[to + 3] = fourth;
  }
  return wide;
}

export function attributeArrays({ positions, normals, tangents, colors, uvSets }: MorphTarget): Float32Array[] {
  return [positions, normals, tangents, colors, ...(uvSets?.values() ?? [])].filter((values) => values !== undefined);
}

function gather(values: Float32Array, size: number, sources: Uint32Array): Float32Array {
  const result = new Float32Array(sources.length * size);
  for (let i = 0, to = 0; i < sources.length; i++) {
    for (let from = sources[i] * size, end = from + size; from < end; from++) result[to++] = values[from];
  }
  return result;
}

/** The same attributes for a new list of vertices, each a copy of the one that `sources` names. */
function gatherAttributes<Attributes extends MorphTarget>(from: Attributes, sources: Uint32Array): Attributes {
  return {
    ...from,
    positions: from.positions && gather(from.positions, 3, sources),
    normals: from.normals && gather(from.normals, 3, sources),
    tangents: from.tangents && gather(from.tangents, 4, sources),
    colors: from.colors && gather(from.colors, 4, sources),
    uvSets: new Map([...(from.uvSets ?? [])].map(([set, uvs]) => [set, gather(uvs, 2, sources)])),
  };
}

/** Primitives often index small parts of one large buffer. Without this, each would pose and frame all of it. */
export function dropUnusedVertices(primitive: Primitive, reserve: (bytes: number) => void): Primitive {
  const { geometry, targets = [], influences = [] } = primitive;
  const { indices } = geometry;
  const vertexCount = geometry.positions.length / 3;
  let [lowest, highest] = [vertexCount, 0];
  for (let i = 0; i < indices.length; i++) {
    lowest = Math.min(lowest, indices[i]);
    highest = Math.max(highest, indices[i]);
  }
  const renumbered = new Uint32Array(Math.max(0, highest - lowest + 1));
  const used = new Uint32Array(Math.min(indices.length, vertexCount));
  let count = 0;
  for (let i = 0; i < indices.length; i++) {
    if (renumbered[indices[i] - lowest] !== 0) continue;
    used[count] = indices[i];
    renumbered[indices[i] - lowest] = ++count;
  }
  if (count === vertexCount) return primitive;
  const arrays = [...[geometry, ...targets].flatMap(attributeArrays), ...influences.flatMap(Object.values)];
  reserve(indices.byteLength + count * arrays.reduce((sum, values) => sum + values.byteLength / vertexCount, 0));
  const sources = used.subarray(0, count);
  return {
    ...primitive,
    geometry: {
      ...gatherAttributes(geometry, sources),
      indices: indices.map((index) => renumbered[index - lowest] - 1),
    },
    targets: primitive.targets?.map((target) => gatherAttributes(target, sources)),
    influences: primitive.influences?.map(({ joints, weights }) => ({
      joints: gather(joints, 4, sources),
      weights: gather(weights, 4, sources),
    })),
  };
}

/** How many copies of a vertex are searched for an equal one. It keeps the hub of a large fan from taking quadratic time. */
const COPIES_SEARCHED = 8;

/** Adds an attribute that has one value for each corner, copying a vertex wherever its corners disagree. */
export function withCornerValues(geometry: Geometry, name: 'normals' | 'tangents', values: Float32Array): Geometry {
  const size = name === 'normals' ? 3 : 4;
  const cornerCount = geometry.indices.length;
  const indices = new Uint32Array(cornerCount);
  const firstCorners = new Uint32Array(cornerCount);
  const olderCopy = new Int32Array(cornerCount);
  const newestCopy = new Int32Array(geometry.positions.length / 3).fill(-1);
  const agree = (a: number, b: number): boolean => {
    for (let k = 0; k < size; k++) if (values[a * size + k] !== values[b * size + k]) return false;
    return true;
  };
  let count = 0;
  for (let corner = 0; corner < cornerCount; corner++) {
    const vertex = geometry.indices[corner];
    let copy = newestCopy[vertex];
    for (let tries = 1; copy >= 0 && !agree(firstCorners[copy], corner); tries++) {
      copy = tries < COPIES_SEARCHED ? olderCopy[copy] : -1;
    }
    if (copy < 0) {
      copy = count++;
      firstCorners[copy] = corner;
      olderCopy[copy] = newestCopy[vertex];
      newestCopy[vertex] = copy;
    }
    indices[corner] = copy;
  }
  const corners = firstCorners.subarray(0, count);
  const sources = corners.map((corner) => geometry.indices[corner]);
  return { ...gatherAttributes(geometry, sources), indices, [name]: gather(values, size, corners) };
}

/** One normal for each corner: that of its triangle. */
export function faceNormals({ indices, positions: p }: Geometry): Float32Array {
  const normals = new Float32Array(indices.length * 3);
  for (let i = 0; i < indices.length; i += 3) {
    const a = 3 * indices[i];
    const b = 3 * indices[i + 1];
    const c = 3 * indices[i + 2];
    const ux = p[b] - p[a];
    const uy = p[b + 1] - p[a + 1];
    const uz = p[b + 2] - p[a + 2];
    const vx = p[c] - p[a];
    const vy = p[c + 1] - p[a + 1];
    const vz = p[c + 2] - p[a + 2];
    writeUnit(normals, 3 * i, uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx);
    for (let k = 3 * i; k < 3 * i + 6; k++) normals[k + 3] = normals[k];
  }
  return normals;
}

export function reverseWinding(indices: Uint32Array): Uint32Array {
  const reversed = indices.slice();
  for (let i = 0; i < indices.length; i += 3) {
    reversed[i + 1] = indices[i + 2];
    reversed[i + 2] = indices[i + 1];
  }
  return reversed;
}

/** A NaN anywhere makes the bounds NaN. */
export function boundsOf(positions: ArrayLike<number>): Bounds {
  let minX = Infinity;
  let minY = Infinity;
  let minZ = Infinity;
  let maxX = -Infinity;
  let maxY = -Infinity;
  let maxZ = -Infinity;
  for (let i = 0; i < positions.length; i += 3) {
    minX = Math.min(minX, positions[i]);
    maxX = Math.max(maxX, positions[i]);
    minY = Math.min(minY, positions[i + 1]);
    maxY = Math.max(maxY, positions[i + 1]);
    minZ = Math.min(minZ, positions[i + 2]);
    maxZ = Math.max(maxZ, positions[i + 2]);
  }
  return { min: [minX, minY, minZ], max: [maxX, maxY, maxZ] };
}
