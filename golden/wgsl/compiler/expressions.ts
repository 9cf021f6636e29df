import * as wgsl from 'wgsl_reflect/wgsl_reflect.module.js';
import { currentTrace, isTracing } from '../../../core/kernel/graph.js';
import { and, type Mask, not, or } from '../../../core/kernel/index.js';
import { Access, Invocation, Literal, Name } from '../syntax/nodes.js';
import { located, ShaderFault } from '../syntax/source.js';
import { BUILTINS } from './builtins.js';
import { construct, inferType, reinterpret } from './constructors.js';
import { binaryOperation, unaryOperation } from './operators.js';
import { addressOf, dereference, element, load, member, type Operand } from './references.js';
import type { Scope } from './scope.js';
import { scalar } from './types.js';
import { derived, describeTypes, literal, type Value } from './values.js';

/** A WebAssembly function may have 50,000 locals. */
const MAX_OPERATIONS = 45_000;

const NEEDS_A_GPU_STAGE = /^(?:texture|dpd[xy]|fwidth|atomic|subgroup|quad|workgroup|storageBarrier|arrayLength)/;

/** What WGSL calls the functions that ports from GLSL and HLSL most often leave unchanged. */
const WGSL_NAMES = new Map([
  ['lerp', 'mix'],
  ['frac', 'fract'],
  ['rsqrt', 'inverseSqrt'],
  ['inversesqrt', 'inverseSqrt'],
  ['float', 'f32'],
  ['fmod', 'x % y'],
  ['mod', 'x - y * floor(x / y)'],
]);

export function condition(node: wgsl.Expression, scope: Scope): Mask {
  return scope.valueAs(node, scalar('bool')).parts[0] as Mask;
}

/** The right side can have effects, so it runs only in the lanes that need it. */
function shortCircuit({ operator, left, right }: wgsl.BinaryOperator, scope: Scope): Value {
  const type = scalar('bool');
  const first = scope.valueAs(left, type);
  const mask = first.parts[0] as Mask;
  let second = first;
  scope.machine.lanes.under(operator === '&&' ? mask : not(mask), () => {
    second = scope.valueAs(right, type);
  });
  return derived({ type, parts: [(operator === '&&' ? and : or)(mask, second.parts[0] as Mask)] }, [first, second]);
}

function callPredefined(callee: Name, args: readonly Value[], scope: Scope): Value {
  const { name, template } = callee;
  const type = scope.findType(callee);
  if (type) return construct(type, args);
  if (scope.machine.module.declarations.has(name)) throw new ShaderFault(`${name} is not a function`);
  if (name === 'bitcast' && template.length === 1) return reinterpret(scope.type(template[0]), args);
  const inferred = inferType(name, args);
  if (inferred) return construct(inferred, args);
  const builtin = BUILTINS.get(name);
  if (!builtin) {
    const hint = WGSL_NAMES.has(name) ? `; WGSL has ${WGSL_NAMES.get(name)}` : '';
    throw new ShaderFault(`there is no function ${name}${hint}`);
  }
  const result = builtin(args);
  if (!result) throw new ShaderFault(`${name} does not take ${describeTypes(args)}`);
  return result;
}

/** An input of the checked expression hides no function, so `alpha(alpha)` works. A local in the shader does. */
export function invoke(callee: Name, nodes: readonly wgsl.Expression[], scope: Scope): Value | undefined {
  const { module } = scope.machine;
  const declaration = module.declarations.get(callee.name);
  if (scope.source === module.source && scope.local(callee.name)) {
    throw new ShaderFault(`${callee.name} is a local value here, which hides the function of that name`);
  }
  if (!declaration && NEEDS_A_GPU_STAGE.test(callee.name)) {
    throw new ShaderFault(
      `${callee.name} is not supported, because the check has no bindings and no neighbouring pixels`,
    );
  }
  const args = nodes.map((node) => scope.value(node));
  if (declaration instanceof wgsl.Function) return scope.machine.call(declaration, args, scope);
  return derived(callPredefined(callee, args, scope), args);
}

function unary({ operator, right }: wgsl.UnaryOperator, scope: Scope): Operand {
  const operand = evaluate(right, scope);
  if (operator === '&') return addressOf(operand);
  if (operator === '*') return dereference(operand);
  const value = load(operand);
  return derived(unaryOperation(operator, value), [value]);
}

function dispatch(node: wgsl.Expression, scope: Scope): Operand {
  if (isTracing() && currentTrace().nodeCount > MAX_OPERATIONS) {
    throw new ShaderFault(`the code takes more than ${MAX_OPERATIONS} operations once its calls are expanded`);
  }
  if (node instanceof Literal) return literal(node.text);
  if (node instanceof Name) return scope.operand(node.name);
  if (node instanceof wgsl.UnaryOperator) return unary(node, scope);
  if (node instanceof Access) {
    const base = evaluate(node.base, scope);
    return typeof node.key === 'string' ? member(base, node.key) : element(base, scope.value(node.key));
  }
  if (node instanceof Invocation) {
    const result = invoke(node.callee, node.args, scope);
    if (!result) throw new ShaderFault(`${node.callee.name} returns nothing`);
    return result;
  }
  const binary = node as wgsl.BinaryOperator;
  if (binary.operator === '&&' || binary.operator === '||') return shortCircuit(binary, scope);
  const operands = [scope.value(binary.left), scope.value(binary.right)];
  return derived(binaryOperation(binary.operator, operands[0], operands[1]), operands);
}

export function evaluate(node: wgsl.Expression, scope: Scope): Operand {
  return located(scope.source, node.start, () => dispatch(node, scope));
}
