/** References and pointers, and taking members, swizzles and elements of them and of values. */
import { and, type Mask } from '../../../core/kernel/index.js';
import { ShaderFault } from '../syntax/source.js';
import { U32 } from './integers.js';
import { Cell, type Lanes } from './lanes.js';
import { choose, equal, kindOf } from './scalars.js';
import { isInteger, opaque, scalarCount, type Type, vector } from './types.js';
import { concrete, convert, partTypes, type Value } from './values.js';

/** A variable or a part of one. After a dynamic index, each lane refers to one of several places. */
export interface Reference {
  readonly type: Type;
  readonly space: string;
  readonly places: readonly { readonly when: Mask; readonly cells: readonly Cell[] }[];
}

export interface Pointer extends Value {
  readonly target: Reference;
}

export type Operand = Value | Reference;

export function isReference(operand: Operand): operand is Reference {
  return 'places' in operand;
}

export function addressOf(operand: Operand): Pointer {
  if (!isReference(operand)) throw new ShaderFault('only a var has an address');
  return { type: opaque('ptr', [operand.space, operand.type.name]), parts: [], target: operand };
}

export function dereference(operand: Operand): Reference {
  if (!('target' in operand)) throw new ShaderFault(`expected a pointer, found ${operand.type.name}`);
  return (operand as Pointer).target;
}

/** A private variable outlives every branch and loop. */
export function allocate(lanes: Lanes, { type, parts }: Value, space: 'function' | 'private'): Reference {
  const cells = partTypes(type).map((name, index) =>
    space === 'private'
      ? new Cell(lanes, kindOf(name), parts[index], true, 0)
      : new Cell(lanes, kindOf(name), parts[index]),
  );
  return { type, space, places: [{ when: true, cells }] };
}

export function load(operand: Operand): Value {
  if (!isReference(operand)) return operand;
  const [first, ...others] = operand.places;
  const parts = first.cells.map((cell, index) =>
    others.reduce((rest, { when, cells }) => choose(cell.kind, when, cells[index].load(), rest), cell.load()),
  );
  return { type: operand.type, parts };
}

export function store(target: Operand, value: Value): void {
  if (!isReference(target))
    throw new ShaderFault('only a var can be assigned to; a let, a const or a parameter cannot');
  const { parts } = convert(value, target.type);
  for (const { when, cells } of target.places)
    for (const [index, cell] of cells.entries()) cell.store(parts[index], when);
}

function pick(operand: Operand, type: Type, take: <T>(all: readonly T[]) => T[]): Operand {
  if (!isReference(operand)) return { type, parts: take(operand.parts), constant: operand.constant };
  return { ...operand, type, places: operand.places.map(({ when, cells }) => ({ when, cells: take(cells) })) };
}

function slice(operand: Operand, type: Type, start: number): Operand {
  return pick(operand, type, (all) => all.slice(start, start + scalarCount(type)));
}

/** `p.x` and `p[i]` mean `(*p).x` and `(*p)[i]`. */
function throughPointer(operand: Operand): Operand {
  return 'target' in operand ? dereference(operand) : operand;
}

export function member(base: Operand, name: string): Operand {
  const operand = throughPointer(base);
  const { type } = operand;
  if (type.kind === 'struct') {
    let start = 0;
    for (const candidate of type.members) {
      if (candidate.name === name) return slice(operand, candidate.type, start);
      start += scalarCount(candidate.type);
    }
  } else if (type.kind === 'vector' && /^(?:[xyzw]{1,4}|[rgba]{1,4})$/.test(name)) {
    const indices = [...name].map((letter) => 'xyzwrgba'.indexOf(letter) % 4);
    const result = indices.length === 1 ? type.element : vector(indices.length, type.element);
    const whole = new Set(indices).size === indices.length ? operand : load(operand);
    if (indices.every((index) => index < type.count)) return pick(whole, result, (all) => indices.map((i) => all[i]));
  }
  throw new ShaderFault(`${type.name} has no member ${name}`);
}

/** An index out of bounds gives the last element, as in Dawn. */
export function element(base: Operand, index: Value): Operand {
  const direct = throughPointer(base);
  const operand = index.constant || isReference(direct) ? direct : { ...concrete(direct), constant: false };
  const { type } = operand;
  if (!('element' in type)) throw new ShaderFault(`${type.name} has no elements`);
  if (index.type.kind !== 'scalar' || !isInteger(index.type.name)) {
    throw new ShaderFault(`an index must be i32 or u32, not ${index.type.name}`);
  }
  const at = (position: number): Operand => slice(operand, type.element, position * scalarCount(type.element));
  const position = U32.min(U32.or(index.parts[0], 0), type.count - 1);
  if (index.constant && position !== index.parts[0])
    throw new ShaderFault(`${type.name} has no element ${index.parts[0]}`);
  if (typeof position === 'number') return at(position);

  const options = Array.from({ length: type.count }, (_, i) => ({ chosen: equal('int', position, i), item: at(i) }));
  if (isReference(operand)) {
    const places = options.flatMap(({ chosen, item }) =>
      (item as Reference).places.map(({ when, cells }) => ({ when: and(when, chosen), cells })),
    );
    return { ...operand, type: type.element, places };
  }
  const parts = partTypes(type.element).map((name, part) =>
    options.reduce(
      (rest, { chosen, item }) => choose(kindOf(name), chosen, (item as Value).parts[part], rest),
      (options[0].item as Value).parts[part],
    ),
  );
  return { type: type.element, parts };
}
