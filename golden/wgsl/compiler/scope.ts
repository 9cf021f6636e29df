/** What names mean: locals, then the module's declarations, then WGSL's own types. */
import * as wgsl from 'wgsl_reflect/wgsl_reflect.module.js';
import { Name, typeName } from '../syntax/nodes.js';
import type { Declaration, Module } from '../syntax/parser.js';
import { located, ShaderFault, type Source } from '../syntax/source.js';
import type { Lanes } from './lanes.js';
import { allocate, load, type Operand } from './references.js';
import { array, isInteger, matrix, opaque, type ScalarName, scalar, type Type, vector } from './types.js';
import { concrete, convert, type Value, zero } from './values.js';

/** The state of one evaluation. */
export interface Machine {
  readonly module: Module;
  readonly lanes: Lanes;
  /** The module's types, constants and private variables that have been reached. */
  readonly globals: Map<Declaration, Operand | Type>;
  /** The declarations being worked on, to catch one that needs itself. */
  readonly open: Set<Declaration>;
  evaluate(node: wgsl.Expression, scope: Scope): Operand;
  call(callee: wgsl.Function, args: readonly Value[], scope: Scope): Value | undefined;
}

const SHORT_SCALARS: Record<string, ScalarName> = { f: 'f32', h: 'f16', i: 'i32', u: 'u32' };
const SHAPED = /^(?:vec([234])([fhiu])?|mat([234])x([234])([fh])?)$/;

export class Scope {
  private readonly names = new Map<string, Operand>();

  constructor(
    readonly machine: Machine,
    readonly source: Source = machine.module.source,
    private readonly parent?: Scope,
  ) {}

  child(): Scope {
    return new Scope(this.machine, this.source, this);
  }

  define(name: string, operand: Operand): void {
    if (this.names.has(name)) throw new ShaderFault(`${name} is declared twice`);
    this.names.set(name, operand);
  }

  local(name: string): Operand | undefined {
    return this.names.get(name) ?? this.parent?.local(name);
  }

  value(node: wgsl.Expression): Value {
    return load(this.machine.evaluate(node, this));
  }

  valueAs(node: wgsl.Expression, type: Type): Value {
    return located(this.source, node.start, () => convert(this.value(node), type));
  }

  /** An array's size or an attribute's argument. */
  integer(node: wgsl.Expression): number {
    const { type, parts } = this.value(node);
    if (type.kind === 'scalar' && isInteger(type.name) && typeof parts[0] === 'number') return parts[0];
    throw new ShaderFault('expected a constant integer');
  }

  /** Runs `work` in the module's own scope, and refuses a cycle. */
  within<T>(declaration: Declaration, work: (top: Scope) => T): T {
    const { open, module } = this.machine;
    if (open.has(declaration)) throw new ShaderFault(`${declaration.name} refers to itself, which WGSL does not allow`);
    open.add(declaration);
    const result = located(module.source, declaration.start, () => work(new Scope(this.machine)));
    open.delete(declaration);
    return result;
  }

  private global<T extends Operand | Type>(declaration: Declaration, make: (top: Scope) => T): T {
    const { globals } = this.machine;
    if (!globals.has(declaration)) globals.set(declaration, this.within(declaration, make));
    return globals.get(declaration) as T;
  }

  /** What a `const`, `let`, `override` or `var` declaration makes. */
  initialize(node: wgsl.Const | wgsl.Let | wgsl.Override | wgsl.Var, space: 'function' | 'private'): Operand {
    const type = node.type ? this.type(typeName(node.type)) : undefined;
    if (!node.value && node instanceof wgsl.Override) throw new ShaderFault(`the override ${node.name} has no default`);
    if (!node.value && !type) throw new ShaderFault(`${node.name} needs a type or a value`);
    const value = !node.value ? zero(type as Type) : type ? this.valueAs(node.value, type) : this.value(node.value);
    if (node instanceof wgsl.Var) return allocate(this.machine.lanes, concrete(value), space);
    if (!(node instanceof wgsl.Const)) return { ...concrete(value), constant: false };
    if (!value.constant) throw new ShaderFault(`the value of the const ${node.name} is not constant; use let`);
    return value;
  }

  operand(name: string): Operand {
    const local = this.local(name);
    if (local) return local;
    const node = this.machine.module.declarations.get(name);
    if (node instanceof wgsl.Var && node.storage !== 'private') {
      throw new ShaderFault(
        `${name} is a ${node.storage || 'texture or sampler'} variable, which has no value here; pass what is needed as a parameter`,
      );
    }
    if (node instanceof wgsl.Var || node instanceof wgsl.Const || node instanceof wgsl.Override) {
      return this.global(node, (top) => top.initialize(node, 'private'));
    }
    throw new ShaderFault(node ? `${name} is not a value` : `${name} is not declared`);
  }

  type(node: wgsl.Expression): Type {
    return located(this.source, node.start, () => {
      const type = node instanceof Name ? this.findType(node) : undefined;
      if (!type)
        throw new ShaderFault(node instanceof Name ? `${node.name} is not a complete type` : 'expected a type');
      return type;
    });
  }

  findType(node: Name): Type | undefined {
    const declaration = this.machine.module.declarations.get(node.name);
    if (declaration instanceof wgsl.Alias)
      return this.global(declaration, (top) => top.type(typeName(declaration.type)));
    if (declaration instanceof wgsl.Struct) {
      return this.global<Type>(declaration, (top) => ({
        kind: 'struct',
        name: declaration.name,
        members: declaration.members.map((syntax) => ({
          name: syntax.name,
          type: top.type(typeName(syntax.type as wgsl.Type)),
          syntax,
        })),
      }));
    }
    return declaration ? undefined : this.predeclaredType(node);
  }

  private predeclaredType({ name, template }: Name): Type | undefined {
    if (/^(?:bool|[fiu]32|f16)$/.test(name)) return scalar(name as ScalarName);
    const [shaped, size, vectorSuffix, columns, rows, matrixSuffix] = SHAPED.exec(name) ?? [];
    const suffix = vectorSuffix ?? matrixSuffix;
    if (shaped && template.length === (suffix ? 0 : 1)) {
      const element = suffix ? scalar(SHORT_SCALARS[suffix]) : this.type(template[0]);
      if (element.kind !== 'scalar') throw new ShaderFault(`${name} cannot hold ${element.name}`);
      return size ? vector(Number(size), element) : matrix(Number(columns), Number(rows), element);
    }
    if (name === 'array' && template.length > 0) {
      const count = template[1] && this.integer(template[1]);
      if (count <= 0) throw new ShaderFault('an array needs at least one element');
      return array(this.type(template[0]), count ?? 0);
    }
    if (!/^(?:ptr|atomic|sampler(?:_comparison)?|texture_\w+)$/.test(name)) return undefined;
    // The others' parameters are types, or words such as `function` and `rgba8unorm`.
    const describe = (part: wgsl.Expression): string =>
      part instanceof Name ? (this.findType(part)?.name ?? part.name) : this.type(part).name;
    return opaque(name, template.map(describe));
  }
}
