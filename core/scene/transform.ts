import { mat4d, quatd } from 'wgpu-matrix';
import type { Matrix4, Vector3 } from '../math/types.js';
import { cross, length } from '../math/vector.js';
import type { Transform } from './graph.js';

export const IDENTITY: Matrix4 = mat4d.identity();

/** Squares of coordinates up to this still fit a float32. */
export const MAX_COORDINATE = 1e18;

/** `scratch` receives the result, unless the transform is a matrix already. */
export function matrixOf({ matrix, translation, rotation, scale }: Transform, scratch?: Matrix4): Matrix4 {
  if (matrix) return matrix;
  const result = rotation ? mat4d.fromQuat(quatd.normalize([...rotation]), scratch) : mat4d.identity(scratch);
  if (scale) mat4d.scale(result, [...scale], result);
  if (translation) result.set(translation, 12);
  return result;
}

/** Gives out `count` matrices from one buffer, since making a buffer costs more than a multiplication. */
export function matrixSupply(count: number): () => Matrix4 {
  const { buffer } = new Float64Array(16 * count);
  let given = 0;
  return () => new Float64Array(buffer, 128 * given++, 16);
}

export function areCoordinates(values: ArrayLike<number>): boolean {
  for (let i = 0; i < values.length; i++) if (!(Math.abs(values[i]) <= MAX_COORDINATE)) return false;
  return true;
}

export function columnOf(matrix: Matrix4, index: number): Vector3 {
  return [matrix[4 * index], matrix[4 * index + 1], matrix[4 * index + 2]];
}

export function meanScale(matrix: Matrix4): number {
  return [0, 1, 2].reduce((sum, axis) => sum + length(columnOf(matrix, axis)), 0) / 3;
}

export function determinant(m: Matrix4): number {
  return m[0] * (m[5] * m[10] - m[6] * m[9]) + m[1] * (m[6] * m[8] - m[4] * m[10]) + m[2] * (m[4] * m[9] - m[5] * m[8]);
}

/** The cross product of the columns that start at `a` and `b`, times `sign`. */
function writeCross(out: Float64Array, at: number, sign: number, m: Matrix4, a: number, b: number): void {
  out[at] = sign * (m[a + 1] * m[b + 2] - m[a + 2] * m[b + 1]);
  out[at + 1] = sign * (m[a + 2] * m[b] - m[a] * m[b + 2]);
  out[at + 2] = sign * (m[a] * m[b + 1] - m[a + 1] * m[b]);
}

/**
 * Writes the 3x3 matrix that carries normals, column by column, and returns the transform's handedness.
 * Cofactors need no division, so a surface that is scaled flat keeps its normal.
 */
export function writeNormalMatrix(m: Matrix4, out: Float64Array): number {
  const sign = determinant(m) < 0 ? -1 : 1;
  writeCross(out, 0, sign, m, 4, 8);
  writeCross(out, 3, sign, m, 8, 0);
  writeCross(out, 6, sign, m, 0, 4);
  return sign;
}

/** Writes a direction at unit length. One that has no length becomes +Z. */
export function writeUnit(out: Float32Array | Float64Array, at: number, x: number, y: number, z: number): void {
  const size = Math.sqrt(x * x + y * y + z * z);
  const usable = size > 0 && size < Infinity;
  const scale = 1 / size;
  out[at] = usable ? x * scale : 0;
  out[at + 1] = usable ? y * scale : 0;
  out[at + 2] = usable ? z * scale : 1;
}

/** A frame without scale at `position`, with +Z along `back` and +Y as near to `up` as it can be. */
export function rigidFrame(position: Vector3, back: Vector3, up: Vector3): Matrix4 {
  const frame = mat4d.identity();
  const [x, y, z] = [0, 4, 8].map((at) => frame.subarray(at, at + 3));
  writeUnit(z, 0, ...back);
  const hints = [up, [0, 0, -z[1]], [0, 1, 0]];
  const right = hints.map((hint) => cross(hint, z)).find((axis) => length(axis) > 0) ?? [1, 0, 0];
  writeUnit(x, 0, right[0], right[1], right[2]);
  y.set(cross(z, x));
  frame.set(position, 12);
  return frame;
}

export function sameNumbers(a: ArrayLike<number>, b: ArrayLike<number>): boolean {
  if (a === b) return true;
  if (a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}
