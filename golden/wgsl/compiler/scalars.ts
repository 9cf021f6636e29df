/**
 * One component of a WGSL value. What is known while tracing stays a plain number or boolean, already rounded or wrapped
 * to its type. It becomes a constant node when it meets a traced value, because the kernel language would fold `x * 0`.
 */
import { asVector, type Kind, type Node, type Value } from '../../../core/kernel/graph.js';
import * as kernel from '../../../core/kernel/index.js';
import { ShaderFault } from '../syntax/source.js';
import { isFloat, type ScalarName } from './types.js';

export type Scalar = Value;
export type Unary = (x: Scalar) => Scalar;
export type Binary = (a: Scalar, b: Scalar) => Scalar;

export interface Arithmetic {
  readonly add: Binary;
  readonly sub: Binary;
  readonly mul: Binary;
  readonly div: Binary;
  readonly rem: Binary;
  readonly min: Binary;
  readonly max: Binary;
  readonly neg: Unary;
  readonly abs: Unary;
  less(a: Scalar, b: Scalar): kernel.Mask;
  lessEqual(a: Scalar, b: Scalar): kernel.Mask;
  choose(mask: kernel.Mask, yes: Scalar, no: Scalar): Scalar;
}

export function kindOf(name: ScalarName): Kind {
  return name === 'bool' ? 'mask' : isFloat(name) ? 'float' : 'int';
}

/** An operation that computes at once when all its operands are known, and is traced otherwise. */
export function operation<K extends Kind, R extends Scalar>(
  kind: K,
  known: (...operands: number[]) => R,
  traced: (...operands: Node<K>[]) => Scalar,
): (...operands: Scalar[]) => R | Node {
  return (...operands) =>
    operands.every((operand) => typeof operand === 'number')
      ? known(...operands)
      : (traced(...operands.map((operand) => asVector(kind, operand))) as Node);
}

export function choose(kind: Kind, mask: kernel.Mask, yes: Scalar, no: Scalar): Scalar {
  if (typeof mask === 'boolean' || Object.is(yes, no)) return mask ? yes : no;
  if (kind === 'mask') return kernel.or(kernel.and(mask, yes as kernel.Mask), kernel.andNot(no as kernel.Mask, mask));
  if (kind === 'int') return kernel.selectInt(mask, asVector(kind, yes), asVector(kind, no));
  return kernel.select(mask, asVector(kind, yes), asVector(kind, no));
}

export function equal(kind: Kind, a: Scalar, b: Scalar): kernel.Mask {
  if (typeof a !== 'object' && typeof b !== 'object') return a === b;
  if (kind === 'mask') return choose(kind, a as kernel.Mask, b, kernel.not(b as kernel.Mask)) as kernel.Mask;
  return kernel.equal(asVector(kind, a) as kernel.Float, asVector(kind, b) as kernel.Float);
}

/** The largest f32 that each integer type holds, which is where a conversion saturates. */
const LARGEST_FLOAT = { i32: 2147483520, u32: 4294967040 };
const RANGES = { i32: [-2147483648, 2147483647], u32: [0, 4294967295] };

export function checkRange(value: number, name: ScalarName): number {
  const fits = isFloat(name)
    ? Number.isFinite(name === 'f32' ? Math.fround(value) : value)
    : name === 'i32' || name === 'u32'
      ? value >= RANGES[name][0] && value <= RANGES[name][1]
      : Number.isSafeInteger(value);
  if (fits) return value;
  if (name === 'abstract-int') throw new ShaderFault('abstract integers beyond 2^53 are not supported');
  throw new ShaderFault(`the constant ${value} does not fit in ${name}`);
}

function toInteger(x: Scalar, from: ScalarName, to: 'i32' | 'u32'): Scalar {
  const wrap = (value: number): number => (to === 'i32' ? value | 0 : value >>> 0);
  if (!isFloat(from)) return typeof x === 'number' ? wrap(from === 'abstract-int' ? checkRange(x, to) : x) : x;
  const largest = from === 'f32' ? LARGEST_FLOAT[to] : RANGES[to][1];
  if (typeof x === 'number') return wrap(Math.min(Math.max(x, RANGES[to][0]), largest));
  return kernel.truncateToInt(kernel.min(largest, x as kernel.Float), to === 'i32' ? 'signed' : 'unsigned');
}

/** As `f32(x)`, `u32(x)` and the like. */
export function cast(x: Scalar, from: ScalarName, to: ScalarName): Scalar {
  if (from === to) return x;
  if (to === 'f16') throw new ShaderFault('f16 is not supported');
  if (from === 'bool') return choose(kindOf(to), x as kernel.Mask, 1, 0);
  if (to === 'bool') return kernel.not(equal(kindOf(from), x, 0));
  if (to === 'i32' || to === 'u32') return toInteger(x, from, to);
  if (typeof x === 'number') return to === 'f32' ? Math.fround(checkRange(x, to)) : x;
  return from === 'u32' ? kernel.unsignedToFloat(x as kernel.Int) : kernel.toFloat(x as kernel.Int);
}

const word = new DataView(new ArrayBuffer(4));

export function bitcast(x: Scalar, from: ScalarName, to: ScalarName): Scalar {
  if (typeof x !== 'number') {
    if (isFloat(from) === isFloat(to)) return x;
    return isFloat(to) ? kernel.floatFromBits(x as kernel.Int) : kernel.floatBits(x as kernel.Float);
  }
  if (isFloat(from)) word.setFloat32(0, x);
  else word.setUint32(0, x);
  return isFloat(to) ? word.getFloat32(0) : to === 'u32' ? word.getUint32(0) : word.getInt32(0);
}
