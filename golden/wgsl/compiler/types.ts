/** WGSL's types. Two are the same when their names are. */
import type { Member } from 'wgsl_reflect';

export type ScalarName = 'bool' | 'i32' | 'u32' | 'f32' | 'f16' | 'abstract-int' | 'abstract-float';

export interface ScalarType {
  readonly kind: 'scalar';
  readonly name: ScalarName;
}

/** A matrix is a sequence of column vectors. A runtime-sized array has a count of 0. */
export interface Sequence {
  readonly kind: 'vector' | 'matrix' | 'array';
  readonly name: string;
  readonly element: Type;
  readonly count: number;
}

export interface StructType {
  readonly kind: 'struct';
  readonly name: string;
  readonly members: readonly { readonly name: string; readonly type: Type; readonly syntax?: Member }[];
}

/** A pointer, an atomic, a texture or a sampler. */
export interface OpaqueType {
  readonly kind: 'opaque';
  readonly name: string;
}

export type Type = ScalarType | Sequence | StructType | OpaqueType;

export function scalar(name: ScalarName): ScalarType {
  return { kind: 'scalar', name };
}

export function vector(count: number, element: Type): Sequence {
  return { kind: 'vector', name: `vec${count}<${element.name}>`, element, count };
}

export function matrix(columns: number, rows: number, element: Type): Sequence {
  const name = `mat${columns}x${rows}<${element.name}>`;
  return { kind: 'matrix', name, element: vector(rows, element), count: columns };
}

export function array(element: Type, count: number): Sequence {
  return { kind: 'array', name: `array<${element.name}${count ? `, ${count}` : ''}>`, element, count };
}

export function opaque(family: string, parameters: readonly string[]): OpaqueType {
  return { kind: 'opaque', name: parameters.length ? `${family}<${parameters.join(', ')}>` : family };
}

export function rowsOf({ element }: Sequence): number {
  return (element as Sequence).count;
}

/** The scalar type that a scalar, vector, matrix or array is made of. */
export function scalarOf(type: Type): ScalarName | undefined {
  return type.kind === 'scalar' ? type.name : 'element' in type ? scalarOf(type.element) : undefined;
}

/** The same shape, made of another scalar type. */
export function withScalar(type: Type, name: ScalarName): Type {
  if (type.kind === 'vector') return vector(type.count, scalar(name));
  if (type.kind === 'matrix') return matrix(type.count, rowsOf(type), scalar(name));
  if (type.kind === 'array') return array(withScalar(type.element, name), type.count);
  return type.kind === 'scalar' ? scalar(name) : type;
}

export function isScalarOrVector(type: Type): boolean {
  return type.kind === 'scalar' || type.kind === 'vector';
}

export function isFloat(name: ScalarName | undefined): boolean {
  return name === 'f32' || name === 'abstract-float';
}

export function isInteger(name: ScalarName | undefined): boolean {
  return name === 'i32' || name === 'u32' || name === 'abstract-int';
}

/** How many scalars a value of the type holds. */
export function scalarCount(type: Type): number {
  if (type.kind === 'struct') return type.members.reduce((sum, member) => sum + scalarCount(member.type), 0);
  return 'element' in type ? type.count * scalarCount(type.element) : 1;
}

/** Whether WGSL converts one to the other without being asked. */
export function converts(from: ScalarName, to: ScalarName): boolean {
  return from === to || (from === 'abstract-int' && to !== 'bool') || (from === 'abstract-float' && to === 'f32');
}

/** The one of the names that all the others convert to. */
export function commonScalar(names: readonly (ScalarName | undefined)[]): ScalarName | undefined {
  return names.find((to) => to && names.every((from) => from && converts(from, to)));
}

export function concreteScalar(name: ScalarName): ScalarName {
  return name === 'abstract-int' ? 'i32' : name === 'abstract-float' ? 'f32' : name;
}
