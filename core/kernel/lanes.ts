/** Moving values between the lanes of a vector. */
import { asScalar, asVector, createNode, isVector, type Kind, lanesOf, Node, vectorOp } from './graph.js';
import { I32X4, V128 } from './opcodes.js';
import type { Float, Int } from './types.js';

export const LANES = [0, 1, 2, 3] as const;

export type Four<T> = [T, T, T, T];

export function eachLane<T>(make: (lane: number) => T): Four<T> {
  return [make(0), make(1), make(2), make(3)];
}

export function floatLanes(...values: Four<number>): Float {
  return lanesOf('float', values);
}

/** A scalar in all four lanes. */
export function splat(value: Int): Int {
  return asVector('int', value);
}

/** Whether the lanes may differ. */
export function hasLanes(value: Int): boolean {
  return isVector(value);
}

/** Four scalars or plain numbers as one vector. */
export function intLanes(...values: Four<Int>): Int {
  if (values.every((value) => typeof value === 'number')) return lanesOf('int', values);
  const replace = (vector: Int, value: Int, lane: number): Int =>
    vectorOp('int', [...I32X4.replaceLane, lane], asVector('int', vector), asScalar(value));
  return values.reduce(replace);
}

/** One lane as a scalar, for use as an address, a count or a condition. */
export function lane(value: Int, index: number): Int {
  if (!isVector(value)) return value;
  return createNode('int', false, 'pure', [...I32X4.extractLane, index], [value], { lane: index });
}

function kindOf(...values: (Float | Int)[]): Kind {
  return values.find((value) => value instanceof Node)?.kind ?? 'float';
}

function partBytes(size: number, parts: readonly number[]): number[] {
  const bytes: number[] = [];
  for (const part of parts) for (let byte = 0; byte < size; byte++) bytes.push(part * size + byte);
  return bytes;
}

function shuffleCode(size: number, parts: readonly number[]): number[] {
  return V128.shuffle.concat(partBytes(size, parts));
}

/** Rearranges the bytes of one vector. An index of -1 gives zero. */
export function pickBytes(value: Int, bytes: readonly number[]): Int {
  if (bytes.some((byte) => byte < -1 || byte > 15)) throw new Error('A byte index must be from -1 to 15');
  const pattern = lanesOf('int', [...new Int32Array(Int8Array.from(bytes).buffer)]);
  return vectorOp('int', V128.swizzle, asVector('int', value), pattern);
}

/** Picks parts of `size` bytes. Those of `b` are numbered after those of `a`. */
export function shuffleParts<T extends Float | Int>(size: 1 | 2 | 4, a: T, b: T, parts: readonly number[]): T {
  const kind = kindOf(a, b);
  return vectorOp(kind, shuffleCode(size, parts), asVector(kind, a), asVector(kind, b)) as T;
}

/** Lanes 0 to 3 are of `a`, and 4 to 7 of `b`. */
export function shuffle<T extends Float | Int>(a: T, b: T, ...lanes: Four<number>): T {
  return shuffleParts(4, a, b, lanes);
}

export function swizzle<T extends Float | Int>(value: T, ...lanes: Four<number>): T {
  return shuffle(value, value, ...lanes);
}

/** One lane in all four. */
export function broadcast<T extends Float | Int>(value: T, index: number): T {
  if (!isVector(value)) return value;
  return createNode(value.kind, true, 'pure', shuffleCode(4, [index, index, index, index]), [value, value], {
    lane: index,
  }) as T;
}

/** Turns four records of four values into four values of four records, and back. */
export function transpose<T extends Float | Int>([a, b, c, d]: readonly [T, T, T, T]): Four<T> {
  const [abLow, cdLow] = [shuffle(a, b, 0, 4, 1, 5), shuffle(c, d, 0, 4, 1, 5)];
  const [abHigh, cdHigh] = [shuffle(a, b, 2, 6, 3, 7), shuffle(c, d, 2, 6, 3, 7)];
  return [
    shuffle(abLow, cdLow, 0, 1, 4, 5),
    shuffle(abLow, cdLow, 2, 3, 6, 7),
    shuffle(abHigh, cdHigh, 0, 1, 4, 5),
    shuffle(abHigh, cdHigh, 2, 3, 6, 7),
  ];
}

/** Combines the four lanes as (0, 1), (2, 3), and leaves the result in all of them. */
export function acrossLanes<T extends Float | Int>(value: T, combine: (a: T, b: T) => T): T {
  const pairs = combine(value, swizzle(value, 1, 0, 3, 2));
  return combine(pairs, swizzle(pairs, 2, 3, 0, 1));
}

/** Each lane holds two signed 16-bit numbers. The result is a.low * b.low + a.high * b.high. */
export function dotShorts(a: Int, b: Int): Int {
  return vectorOp('int', V128.dotShorts, asVector('int', a), asVector('int', b));
}
