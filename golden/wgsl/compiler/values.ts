/** WGSL values as flat lists of scalars, and the conversions that WGSL makes without being asked. */
import { ShaderFault } from '../syntax/source.js';
import { ABSTRACT_FLOAT, F32, type Floats } from './floats.js';
import { ABSTRACT_INT, I32, type Integers, U32 } from './integers.js';
import { type Arithmetic, cast, checkRange, type Scalar } from './scalars.js';
import {
  commonScalar,
  concreteScalar,
  converts,
  isFloat,
  type ScalarName,
  scalarCount,
  scalarOf,
  type Type,
  withScalar,
} from './types.js';

export interface Value {
  readonly type: Type;
  /** Matrices go column by column. */
  readonly parts: readonly Scalar[];
  /** Whether it is a const-expression. Other values can be known while tracing too. */
  readonly constant?: boolean;
}

/** Every scalar is a value of its own in the kernel, and a dynamic index tests every element. */
const MAX_SCALARS = 4096;

/** The type of each part of a value. */
export function partTypes(type: Type): ScalarName[] {
  if (scalarCount(type) > MAX_SCALARS) throw new ShaderFault(`${type.name} holds more than ${MAX_SCALARS} numbers`);
  if (type.kind === 'struct') return type.members.flatMap((member) => partTypes(member.type));
  if (type.kind === 'scalar' && type.name !== 'f16') return [type.name];
  if (!('element' in type) || type.count === 0) throw new ShaderFault(`${type.name} is not supported`);
  return Array(type.count).fill(partTypes(type.element)).flat();
}

export function zero(type: Type): Value {
  return { type, parts: partTypes(type).map((name) => (name === 'bool' ? false : 0)), constant: true };
}

/** An explicit conversion of each part. */
export function castTo(value: Value, to: ScalarName): Value {
  const from = scalarOf(value.type);
  if (!from || from === to) return value;
  return { ...value, type: withScalar(value.type, to), parts: value.parts.map((part) => cast(part, from, to)) };
}

export function convert(value: Value, type: Type): Value {
  if (value.type.name === type.name) return value;
  const [from, to] = [scalarOf(value.type), scalarOf(type)];
  if (from && to && converts(from, to) && withScalar(value.type, to).name === type.name) return castTo(value, to);
  throw new ShaderFault(`expected ${type.name}, found ${value.type.name}`);
}

export function concrete(value: Value): Value {
  const name = scalarOf(value.type);
  return name ? castTo(value, concreteScalar(name)) : value;
}

/** The values with one scalar type, if they convert to one. */
export function unify(values: readonly Value[]): Value[] | undefined {
  const name = commonScalar(values.map((value) => scalarOf(value.type)));
  return name && values.map((value) => castTo(value, name));
}

export function allConstant(values: readonly Value[]): boolean {
  return values.every((value) => value.constant);
}

/** Marks a result of constants as one. As in WGSL, it must be finite. */
export function derived(result: Value, operands: readonly Value[]): Value {
  if (!allConstant(operands)) return { ...result, constant: false };
  const name = scalarOf(result.type);
  if (name && isFloat(name)) for (const part of result.parts) checkRange(part as number, name);
  return { ...result, constant: true };
}

/** Applies a function to each component, repeating the scalar operands. */
export function mapParts(type: Type, operands: readonly Value[], apply: (...parts: Scalar[]) => Scalar): Value {
  const component = (_: unknown, index: number): Scalar =>
    apply(...operands.map(({ parts }) => parts[parts.length === 1 ? 0 : index]));
  return { type, parts: Array.from({ length: scalarCount(type) }, component) };
}

export function floatsOf(type: Type): Floats {
  return scalarOf(type) === 'f32' ? F32 : ABSTRACT_FLOAT;
}

export function integersOf(type: Type): Integers {
  const name = scalarOf(type);
  return name === 'i32' ? I32 : name === 'u32' ? U32 : ABSTRACT_INT;
}

export function arithmeticOf(type: Type): Arithmetic {
  return isFloat(scalarOf(type)) ? floatsOf(type) : integersOf(type);
}

export function describeTypes(values: readonly Value[]): string {
  return `(${values.map((value) => value.type.name).join(', ')})`;
}

function hexadecimalFloat(text: string): number {
  const [, whole, fraction, exponent = '0'] = /^0x([\da-f]*)\.?([\da-f]*)(?:p([+-]?\d+))?/i.exec(text) as string[];
  return Number(`0x${whole}${fraction}`) * (ABSTRACT_FLOAT.exp2(Number(exponent) - 4 * fraction.length) as number);
}

const SUFFIXES: Record<string, ScalarName> = { i: 'i32', u: 'u32', f: 'f32', h: 'f16' };

export function literal(text: string): Value {
  const of = (name: ScalarName, part: Scalar): Value => ({
    type: { kind: 'scalar', name },
    parts: [part],
    constant: true,
  });
  if (text === 'true' || text === 'false') return of('bool', text === 'true');
  const isHex = /^0x/i.test(text);
  const suffix = (isHex && !/p/i.test(text) ? /[iu]$/ : /[iufh]$/).exec(text)?.[0];
  const digits = suffix ? text.slice(0, -1) : text;
  const hasFraction = (isHex ? /[.p]/i : /[.e]/i).test(digits) || suffix === 'f';
  const name = hasFraction ? 'abstract-float' : 'abstract-int';
  const value = of(name, checkRange(isHex && hasFraction ? hexadecimalFloat(digits) : Number(digits), name));
  return suffix ? castTo(value, SUFFIXES[suffix]) : value;
}
