import type { Matrix4 } from '../math/types.js';
import type { Geometry, Influences, MorphTarget } from './graph.js';
import { determinant, IDENTITY, writeNormalMatrix, writeUnit } from './transform.js';
import { checkFinite, reverseWinding } from './vertices.js';

const reversedIndices = new WeakMap<Uint32Array, Uint32Array>();

function addScaled(sum: Float32Array, offsets: Float32Array, weight: number): void {
  for (let i = 0; i < sum.length; i++) sum[i] += weight * offsets[i];
}

/** glTF clamps colours after morphing, and nothing else. */
export function morph(
  geometry: Geometry,
  targets: readonly MorphTarget[],
  weights: readonly number[],
  place: string,
): Geometry {
  const blend = (base: Float32Array, pick: (target: MorphTarget) => Float32Array | undefined): Float32Array => {
    let sum = base;
    for (const [index, target] of targets.entries()) {
      const offsets = pick(target);
      if (!offsets || !weights[index]) continue;
      if (sum === base) sum = base.slice();
      addScaled(sum, offsets, weights[index]);
    }
    return sum === base ? base : checkFinite(sum, place);
  };
  const { positions, normals, tangents, colors, uvSets } = geometry;
  const tinted = colors && blend(colors, (target) => target.colors);
  return {
    ...geometry,
    positions: blend(positions, (target) => target.positions),
    normals: normals && blend(normals, (target) => target.normals),
    tangents: tangents && blend(tangents, (target) => target.tangents),
    colors: tinted === colors ? colors : tinted?.map((value) => Math.min(Math.max(value, 0), 1)),
    uvSets: new Map([...uvSets].map(([set, uvs]) => [set, blend(uvs, (target) => target.uvSets?.get(set))])),
  };
}

export function movePoints(
  from: Float32Array,
  to: Float32Array | Float64Array,
  m: Matrix4,
  first = 0,
  end = from.length / 3,
): void {
  for (let i = 3 * first; i < 3 * end; i += 3) {
    const x = from[i];
    const y = from[i + 1];
    const z = from[i + 2];
    to[i] = m[0] * x + m[4] * y + m[8] * z + m[12];
    to[i + 1] = m[1] * x + m[5] * y + m[9] * z + m[13];
    to[i + 2] = m[2] * x + m[6] * y + m[10] * z + m[14];
  }
}

const normalMatrix = new Float64Array(9);

function turnFrames(from: Geometry, to: Geometry, m: Matrix4, first: number, end: number): void {
  const n = normalMatrix;
  const handedness = writeNormalMatrix(m, n);
  const { normals, tangents } = from;
  for (let i = 3 * first; normals && to.normals && i < 3 * end; i += 3) {
    const x = normals[i];
    const y = normals[i + 1];
    const z = normals[i + 2];
    writeUnit(
      to.normals,
      i,
      n[0] * x + n[3] * y + n[6] * z,
      n[1] * x + n[4] * y + n[7] * z,
      n[2] * x + n[5] * y + n[8] * z,
    );
  }
  for (let i = 4 * first; tangents && to.tangents && i < 4 * end; i += 4) {
    const x = tangents[i];
    const y = tangents[i + 1];
    const z = tangents[i + 2];
    writeUnit(
      to.tangents,
      i,
      m[0] * x + m[4] * y + m[8] * z,
      m[1] * x + m[5] * y + m[9] * z,
      m[2] * x + m[6] * y + m[10] * z,
    );
    to.tangents[i + 3] = handedness * tangents[i + 3];
  }
}

/** Room for the moved vertices, with front faces still anticlockwise after `matrix`. */
function emptyLike(geometry: Geometry, matrix: Matrix4): Geometry {
  const { indices, positions, normals, tangents } = geometry;
  const mirrored = geometry.topology === 'triangles' && determinant(matrix) < 0;
  return {
    ...geometry,
    indices: mirrored ? reversedIndices.getOrInsertComputed(indices, () => reverseWinding(indices)) : indices,
    positions: new Float32Array(positions.length),
    normals: normals && new Float32Array(normals.length),
    tangents: tangents && new Float32Array(tangents.length),
  };
}

/** Arrays that the matrix leaves as they are stay shared. */
export function transformGeometry(geometry: Geometry, matrix: Matrix4): Geometry {
  const count = geometry.positions.length / 3;
  let turns = false;
  for (let i = 0; i < 12; i++) turns ||= matrix[i] !== IDENTITY[i];
  if (!turns && !matrix[12] && !matrix[13] && !matrix[14]) return geometry;
  const moved = turns ? emptyLike(geometry, matrix) : { ...geometry, positions: new Float32Array(3 * count) };
  movePoints(geometry.positions, moved.positions, matrix);
  if (turns) turnFrames(geometry, moved, matrix, 0, count);
  return moved;
}

/** The weighted mean of one vertex's joints. The sums stay in variables, which is twice as fast as an array. */
function blendJoints(
  influences: readonly Influences[],
  palette: readonly Matrix4[],
  vertex: number,
  out: Matrix4,
): void {
  let total = 0;
  for (let row = 0; row < 3; row++) {
    let x = 0;
    let y = 0;
    let z = 0;
    let w = 0;
    total = 0;
    for (let set = 0; set < influences.length; set++) {
      const { joints, weights } = influences[set];
      for (let i = 4 * vertex; i < 4 * vertex + 4; i++) {
        const weight = weights[i];
        if (!(weight > 0)) continue;
        const joint = palette[joints[i] | 0];
        x += weight * joint[row];
        y += weight * joint[row + 4];
        z += weight * joint[row + 8];
        w += weight * joint[row + 12];
        total += weight;
      }
    }
    out[row] = x / total;
    out[row + 4] = y / total;
    out[row + 8] = z / total;
    out[row + 12] = w / total;
  }
  if (total === 0) out.set(palette[0]);
}

/** Linear blend skinning. Weights are rescaled to sum to 1, and a vertex that has none follows the first joint. */
export function skin(geometry: Geometry, influences: readonly Influences[], palette: readonly Matrix4[]): Geometry {
  const moved = emptyLike(geometry, palette[0]);
  const blended = new Float64Array(16);
  for (let vertex = 0; vertex < geometry.positions.length / 3; vertex++) {
    blendJoints(influences, palette, vertex, blended);
    movePoints(geometry.positions, moved.positions, blended, vertex, vertex + 1);
    turnFrames(geometry, moved, blended, vertex, vertex + 1);
  }
  return moved;
}
