/** Where the members of a struct lie, by WGSL's rules or by those of the code that it was ported from. */
import type { Member } from 'wgsl_reflect';
import type { Scope } from '../wgsl/compiler/scope.js';
import type { StructType, Type } from '../wgsl/compiler/types.js';
import { annotation, typeName } from '../wgsl/syntax/nodes.js';
import { located, ShaderFault } from '../wgsl/syntax/source.js';

/** `hlsl` is a constant buffer. `packed` has no padding, like a C struct of floats or an HLSL structured buffer. */
export const PACKINGS = ['wgsl', 'hlsl', 'packed'] as const;
export type Packing = (typeof PACKINGS)[number];

/** All in bytes. A runtime-sized array has a `count` of 0 and the size of one element. */
export interface TypeLayout {
  readonly type: string;
  readonly size: number;
  readonly align: number;
  readonly members?: readonly MemberLayout[];
  /** An array's elements or a matrix's columns. */
  readonly elements?: { readonly count: number; readonly stride: number; readonly layout: TypeLayout };
}

export interface MemberLayout extends TypeLayout {
  readonly name: string;
  /** From the start of its own struct. */
  readonly offset: number;
  /** Where its type is in the shader's text. */
  readonly position: number;
}

/** An HLSL constant buffer is a row of registers, and no vector lies across two. */
const REGISTER_BYTES = 16;

function roundUp(value: number, step: number): number {
  return Math.ceil(value / step) * step;
}

function structLayout({ name, members }: StructType, packing: Packing, scope: Scope): TypeLayout {
  let [end, widest] = [0, packing === 'hlsl' ? REGISTER_BYTES : 1];
  const place = (member: StructType['members'][number], { attributes }: Member, position: number): MemberLayout => {
    const natural = layoutOf(member.type, packing, scope);
    const given = (attribute: string): number | undefined => {
      const [argument] = (packing === 'wgsl' && annotation(attributes, attribute)?.args) || [];
      return argument && scope.integer(argument);
    };
    const [align, room] = [given('align') ?? natural.align, given('size') ?? natural.size];
    if (align < natural.align || (align & (align - 1)) !== 0) {
      throw new ShaderFault(`@align must be a power of two and at least ${natural.align}`);
    }
    if (room < natural.size) throw new ShaderFault(`@size must be at least ${natural.size}`);
    const straddles = packing === 'hlsl' && (roundUp(end, align) % REGISTER_BYTES) + room > REGISTER_BYTES;
    const offset = roundUp(end, straddles ? REGISTER_BYTES : align);
    [end, widest] = [offset + room, Math.max(widest, align)];
    return { name: member.name, offset, ...natural, align, position };
  };
  const placed = members.map((member) => {
    const syntax = member.syntax as Member;
    const { start } = typeName(syntax.type as NonNullable<Member['type']>);
    return located(scope.source, start, () => place(member, syntax, start));
  });
  return { type: name, size: packing === 'hlsl' ? end : roundUp(end, widest), align: widest, members: placed };
}

export function layoutOf(type: Type, packing: Packing, scope: Scope): TypeLayout {
  if (type.kind === 'struct') return structLayout(type, packing, scope);
  if (!('element' in type)) {
    if (!/^(?:[fiu]32|f16|atomic<.*>)$/.test(type.name)) throw new ShaderFault(`a buffer cannot hold ${type.name}`);
    const size = type.name === 'f16' ? 2 : 4;
    return { type: type.name, size, align: size };
  }
  const { count, name } = type;
  const layout = layoutOf(type.element, packing, scope);
  if (type.kind === 'vector') {
    return { type: name, size: count * layout.size, align: layout.size * (packing === 'wgsl' ? roundUp(count, 2) : 1) };
  }
  const align = packing === 'hlsl' ? REGISTER_BYTES : layout.align;
  const stride = roundUp(layout.size, align);
  // In a constant buffer, the next member can share the last element's register.
  const size = (Math.max(count, 1) - 1) * stride + (packing === 'hlsl' ? layout.size : stride);
  return { type: name, size, align, elements: { count, stride, layout } };
}

/** Every member in order, then the members inside it, with paths such as `lights[0].color` and offsets from the top. */
export function flatten(layout: TypeLayout, path = '', base = 0): MemberLayout[] {
  if (layout.elements) return flatten(layout.elements.layout, `${path}[0]`, base);
  return (layout.members ?? []).flatMap((member) => {
    const [name, offset] = [path ? `${path}.${member.name}` : member.name, base + member.offset];
    return [{ ...member, name, offset }, ...flatten(member, name, offset)];
  });
}
