/** A WGSL shader's structs and bindings. */
import * as wgsl from 'wgsl_reflect/wgsl_reflect.module.js';
import { InputError } from '../../core/errors.js';
import { oneOf } from '../../core/frame/option-kinds.js';
import type { Scope } from '../wgsl/compiler/scope.js';
import { startEvaluation } from '../wgsl/compiler/statements.js';
import type { Type } from '../wgsl/compiler/types.js';
import type { Shader } from '../wgsl/shader.js';
import { annotation, Name, typeName } from '../wgsl/syntax/nodes.js';
import { reachedDeclarations } from '../wgsl/syntax/reach.js';
import { located, ShaderFault } from '../wgsl/syntax/source.js';
import { layoutOf, PACKINGS, type Packing, type TypeLayout } from './packing.js';

/** With the values of `GPUShaderStage`. */
export const STAGES = { vertex: 1, fragment: 2, compute: 4 } as const;
export type Stage = keyof typeof STAGES;

export interface ShaderBinding {
  readonly name: string;
  readonly group: number;
  readonly binding: number;
  readonly type: string;
  /** Such as `uniform`, `storage, read` or `storage, read_write`. It is empty for textures and samplers. */
  readonly space: string;
  /** Of a buffer's contents. */
  readonly layout?: TypeLayout;
  /** The stages that use it. It is absent when the file has no entry point to tell by. */
  readonly stages?: readonly Stage[];
  readonly position: number;
}

function scopeOf(shader: Shader): Scope {
  if (shader.language !== 'wgsl')
    throw new InputError(`${shader.name}: layouts are read from WGSL, not from ${shader.language}`);
  return startEvaluation(shader.read('', [])[0].module);
}

/** The layout of a struct, or of any other type that the shader names. */
export function structLayout(shader: Shader, name: string, packing: Packing = 'wgsl'): TypeLayout {
  oneOf(PACKINGS).check(packing, 'packing');
  const scope = scopeOf(shader);
  const { declarations } = scope.machine.module;
  const declaration = declarations.get(name);
  if (!(declaration instanceof wgsl.Struct || declaration instanceof wgsl.Alias)) {
    const structs = [...declarations.values()].filter((node) => node instanceof wgsl.Struct).map((node) => node.name);
    throw new InputError(`${shader.name}: there is no struct ${name}; it has ${structs.join(', ') || 'none'}`);
  }
  return located(scope.source, declaration.start, () => layoutOf(scope.type(new Name(name, [])), packing, scope));
}

/** The structs that buffers hold, or else all that a buffer could hold. */
export function bufferStructs(shader: Shader): string[] {
  const innermost = (layout: TypeLayout): TypeLayout => (layout.elements ? innermost(layout.elements.layout) : layout);
  const held = listBindings(shader).flatMap(({ layout }) =>
    layout && innermost(layout).members ? [innermost(layout).type] : [],
  );
  if (held.length > 0) return [...new Set(held)];
  const scope = scopeOf(shader);
  const isPlain = (type: Type): boolean =>
    type.kind === 'struct'
      ? type.members.every(
          (member) =>
            isPlain(member.type) && !member.syntax?.attributes?.some(({ name }) => /^(?:location|builtin)$/.test(name)),
        )
      : !type.name.includes('bool');
  return [...scope.machine.module.declarations.values()]
    .filter((node) => node instanceof wgsl.Struct && isPlain(scope.type(new Name(node.name, []))))
    .map(({ name }) => name);
}

/** In the order of their groups and indices. `entryPoints` are the functions that count as using them: by default, all. */
export function listBindings(shader: Shader, entryPoints?: readonly string[]): ShaderBinding[] {
  const scope = scopeOf(shader);
  const { module } = scope.machine;
  const declarations = [...module.declarations.values()];
  const entries = declarations.flatMap((node) => {
    const stage =
      node instanceof wgsl.Function && Object.keys(STAGES).find((name) => annotation(node.attributes, name));
    return stage ? [{ name: node.name, stage: stage as Stage }] : [];
  });
  const unknown = entryPoints?.find((name) => !entries.some((entry) => entry.name === name));
  if (unknown !== undefined) throw new InputError(`${shader.name}: there is no entry point ${unknown}`);
  const uses = entries
    .filter(({ name }) => entryPoints?.includes(name) ?? true)
    .map(({ name, stage }) => ({ stage, reached: reachedDeclarations(module, [name]) }));

  const describe = (node: wgsl.Var): ShaderBinding => {
    const [group, binding] = ['group', 'binding'].map((name) => {
      const [argument] = annotation(node.attributes, name)?.args ?? [];
      if (!argument || !node.type) throw new ShaderFault(`${node.name} needs @group, @binding and a type`);
      return scope.integer(argument);
    });
    const type = scope.type(typeName(node.type as wgsl.Type));
    const stages = new Set(uses.filter(({ reached }) => reached.has(node)).map(({ stage }) => stage));
    return {
      name: node.name,
      group,
      binding,
      type: type.name,
      space: node.storage === 'storage' ? `storage, ${node.access || 'read'}` : (node.storage ?? ''),
      layout: node.storage ? layoutOf(type, 'wgsl', scope) : undefined,
      stages: entries.length > 0 ? [...stages] : undefined,
      position: node.start,
    };
  };
  return declarations
    .filter((node): node is wgsl.Var => node instanceof wgsl.Var && /^(?:uniform|storage|)$/.test(node.storage ?? ''))
    .map((node) => located(scope.source, node.start, () => describe(node)))
    .sort((a, b) => a.group - b.group || a.binding - b.binding);
}
