/** `vec3f(...)`, `f32(...)`, `array(...)`, a struct's name, and `bitcast`. */
import { ShaderFault } from '../syntax/source.js';
import { bitcast } from './scalars.js';
import {
  array,
  commonScalar,
  isScalarOrVector,
  matrix,
  type ScalarName,
  scalar,
  scalarCount,
  scalarOf,
  type Type,
  vector,
  withScalar,
} from './types.js';
import { castTo, concrete, convert, describeTypes, mapParts, unify, type Value, zero } from './values.js';

/** The type that each argument must have, where the constructor takes that many. */
function argumentTypes(type: Type, args: readonly Value[]): Type[] | undefined {
  if (type.kind === 'struct') return type.members.map((member) => member.type);
  if (!('element' in type)) return undefined;
  const name = scalarOf(type) as ScalarName;
  if (type.kind === 'vector') {
    return args.map((arg) => (arg.type.kind === 'vector' ? withScalar(arg.type, name) : type.element));
  }
  const byScalars = type.kind === 'matrix' && args[0].type.kind === 'scalar';
  return args.map(() => (byScalars ? scalar(name) : type.element));
}

export function construct(type: Type, args: readonly Value[]): Value {
  const { length } = zero(type).parts;
  if (args.length === 0) return zero(type);
  const name = scalarOf(type);
  if (args.length === 1 && name && type.kind !== 'array' && withScalar(args[0].type, name).name === type.name) {
    return castTo(args[0], name);
  }
  const types = argumentTypes(type, args);
  const parts = types?.length === args.length ? args.flatMap((arg, index) => convert(arg, types[index]).parts) : [];
  if (type.kind === 'vector' && parts.length === 1) return { type, parts: Array(length).fill(parts[0]) };
  if (parts.length !== length) throw new ShaderFault(`${type.name} cannot be made from ${describeTypes(args)}`);
  return { type, parts };
}

/** The type of `vec3(...)`, `mat2x2(...)` or `array(...)`, which the arguments decide. */
export function inferType(name: string, args: readonly Value[]): Type | undefined {
  const [, size, columns, rows] = /^(?:vec([234])|mat([234])x([234])|array)$/.exec(name) ?? [undefined];
  if (name === 'array' && args.length > 0) return array((unify(args) ?? args)[0].type, args.length);
  if (!size && !columns) return undefined;
  const names = args.map((arg) => scalarOf(arg.type));
  const element = commonScalar([
    ...names,
    ...(columns ? ['abstract-float' as const] : args.length ? [] : ['abstract-int' as const]),
  ]);
  if (!element) throw new ShaderFault(`${name} cannot be made from ${describeTypes(args)}`);
  return size ? vector(Number(size), scalar(element)) : matrix(Number(columns), Number(rows), scalar(element));
}

export function reinterpret(type: Type, args: readonly Value[]): Value {
  const to = scalarOf(type) as ScalarName;
  const holdsBits = (t: Type): boolean => isScalarOrVector(t) && scalarOf(t) !== 'bool' && scalarOf(t) !== 'f16';
  if (args.length !== 1 || ![type, args[0].type].every(holdsBits) || scalarCount(type) !== args[0].parts.length) {
    throw new ShaderFault(`bitcast<${type.name}> does not take ${describeTypes(args)}`);
  }
  const value = scalarOf(args[0].type) === 'abstract-int' ? args[0] : concrete(args[0]);
  return mapParts(type, [value], (part) => bitcast(part, scalarOf(value.type) as ScalarName, to));
}
