/** Statements and calls. Every call is expanded in place. */
import * as wgsl from 'wgsl_reflect/wgsl_reflect.module.js';
import { and, type Mask, not, or } from '../../../core/kernel/index.js';
import { Block, Name, typeName } from '../syntax/nodes.js';
import type { Module } from '../syntax/parser.js';
import { located, ShaderFault, type Source } from '../syntax/source.js';
import { condition, evaluate, invoke } from './expressions.js';
import { Cell, Lanes } from './lanes.js';
import { binaryOperation } from './operators.js';
import { allocate, load, type Reference, store } from './references.js';
import { equal } from './scalars.js';
import { type Machine, Scope } from './scope.js';
import { isInteger } from './types.js';
import { concrete, convert, describeTypes, literal, unify, type Value, zero } from './values.js';

/** Where a `break` or a `continue` goes. The cell collects the lanes that have gone there. */
type Target = Cell;

/** The function being expanded, and the targets of the statement being traced. */
interface Flow {
  readonly result?: Reference;
  readonly returns: { count: number };
  readonly breakTo?: Target;
  readonly continueTo?: Target;
}

function newTarget(lanes: Lanes): Target {
  return new Cell(lanes, 'mask', false);
}

function jump(lanes: Lanes, target: Target | undefined, when: Mask = true): void {
  if (!target) throw new ShaderFault('there is no loop to leave here');
  target.store(true, when);
  lanes.active = and(lanes.active, not(when));
}

function run(statements: readonly wgsl.Statement[], scope: Scope, flow: Flow): void {
  for (const node of statements) {
    if (scope.machine.lanes.active === false) return;
    located(scope.source, node.start, () => execute(node, scope, flow));
  }
}

function branch([first, ...others]: readonly wgsl.ElseIf[], last: wgsl.Statement[], scope: Scope, flow: Flow): void {
  if (!first) return void run(last, scope.child(), flow);
  const { lanes } = scope.machine;
  const test = condition(first.condition, scope);
  const arms = [
    { mask: test, body: () => run(first.body, scope.child(), flow) },
    { mask: not(test), body: () => branch(others, last, scope, flow) },
  ];
  const ends = arms.map(({ mask, body }) => lanes.under(mask, body));
  const allArrive = arms.every(({ mask }, index) => ends[index] === and(lanes.active, mask));
  if (!allArrive) lanes.active = or(...ends);
}

function switchOn(node: wgsl.Switch, scope: Scope, flow: Flow): void {
  const { lanes } = scope.machine;
  const subject = scope.value(node.condition);
  const matches = (selector: wgsl.Expression): Mask => {
    const label = scope.value(selector);
    const [a, b] = unify([subject, label]) ?? [];
    if (a?.type.kind !== 'scalar' || !isInteger(a.type.name) || !label.constant) {
      throw new ShaderFault(
        `a switch needs an integer and constants of its type, not ${describeTypes([subject, label])}`,
      );
    }
    return equal('int', a.parts[0], b.parts[0]);
  };
  const cases = node.cases.map((clause) => {
    const selectors = clause instanceof wgsl.Case ? clause.selectors : [new wgsl.DefaultSelector()];
    const labels = selectors.filter((selector) => !(selector instanceof wgsl.DefaultSelector));
    return { body: clause.body, chosen: or(...labels.map(matches)), isDefault: labels.length < selectors.length };
  });
  if (cases.filter((clause) => clause.isDefault).length !== 1) throw new ShaderFault('a switch needs one default');
  const unmatched = not(or(...cases.map((clause) => clause.chosen)));
  const breakTo = newTarget(lanes);
  const ends = cases.map(({ body, chosen, isDefault }) =>
    lanes.under(or(chosen, isDefault && unmatched), () => run(body, scope.child(), { ...flow, breakTo })),
  );
  lanes.active = or(...ends, breakTo.load() as Mask);
}

function loop(node: wgsl.Loop | wgsl.For | wgsl.While, outer: Scope, flow: Flow): void {
  const { lanes } = outer.machine;
  const header = outer.child();
  if (node instanceof wgsl.For && node.init) run([node.init], header, flow);
  const [entering, returns] = [lanes.active, flow.returns.count];
  const breakTo = newTarget(lanes);
  const statements = node.body.filter((statement) => !(statement instanceof wgsl.Continuing));
  lanes.loop(node.start + 1, () => {
    const [body, continueTo] = [header.child(), newTarget(lanes)];
    if ('condition' in node && node.condition) jump(lanes, breakTo, not(condition(node.condition, header)));
    run(statements, body, { ...flow, breakTo, continueTo });
    lanes.active = or(lanes.active, continueTo.load() as Mask);
    if (node instanceof wgsl.For && node.increment) run([node.increment], header, flow);
    if (node instanceof wgsl.Loop && node.continuing) run(node.continuing.body, body.child(), { ...flow, breakTo });
  });
  lanes.active = flow.returns.count === returns ? entering : (breakTo.load() as Mask);
}

function assign(node: wgsl.Assign, scope: Scope): void {
  if (node.variable instanceof Name && node.variable.name === '_') return void scope.value(node.value);
  const target = evaluate(node.variable, scope);
  const operator = node.operator.slice(0, -1);
  store(target, operator ? binaryOperation(operator, load(target), scope.value(node.value)) : scope.value(node.value));
}

function increment(node: wgsl.Increment, scope: Scope): void {
  const target = evaluate(node.variable, scope);
  const { type } = target;
  if (type.kind !== 'scalar' || !isInteger(type.name))
    throw new ShaderFault(`${node.operator} does not take ${type.name}`);
  store(target, binaryOperation(node.operator[0], load(target), literal('1')));
}

function leave({ value }: wgsl.Return, scope: Scope, { result, returns }: Flow): void {
  if (!value !== !result) throw new ShaderFault(value ? 'this function has no return type' : 'return needs a value');
  if (result) store(result, scope.valueAs(value, result.type));
  returns.count++;
  scope.machine.lanes.active = false;
}

function execute(node: wgsl.Statement, scope: Scope, flow: Flow): void {
  const { lanes } = scope.machine;
  if (node instanceof wgsl.Let || node instanceof wgsl.Const || node instanceof wgsl.Var) {
    scope.define(node.name, scope.initialize(node, 'function'));
  } else if (node instanceof wgsl.Assign) assign(node, scope);
  else if (node instanceof wgsl.Increment) increment(node, scope);
  else if (node instanceof wgsl.Return) leave(node, scope, flow);
  else if (node instanceof wgsl.Call) invoke(new Name(node.name, []), node.args, scope);
  else if (node instanceof Block) run(node.body, scope.child(), flow);
  else if (node instanceof wgsl.If) branch([node, ...(node.elseif ?? [])], node.else ?? [], scope, flow);
  else if (node instanceof wgsl.Switch) switchOn(node, scope, flow);
  else if (node instanceof wgsl.Loop || node instanceof wgsl.For || node instanceof wgsl.While) loop(node, scope, flow);
  else if (node instanceof wgsl.Break)
    jump(lanes, flow.breakTo, node.condition ? condition(node.condition, scope) : true);
  else if (node instanceof wgsl.Continue) jump(lanes, flow.continueTo);
  else if (node instanceof wgsl.StaticAssert) {
    if (condition(node.expression, scope) !== true) throw new ShaderFault('this const_assert does not hold');
  } else
    throw new ShaderFault(node instanceof wgsl.Discard ? 'discard is not supported' : 'this statement is out of place');
}

/** Calls of constants add no operations, so the limit on those does not stop them multiplying. */
const MAX_CALLS = 20_000;

function call(callee: wgsl.Function, given: readonly Value[], caller: Scope): Value | undefined {
  const { lanes } = caller.machine;
  const types = caller.within(callee, (top) => callee.args.map((parameter) => top.type(typeName(parameter.type))));
  let args: Value[];
  try {
    if (given.length !== types.length) throw new ShaderFault();
    args = given.map((arg, index) => ({ ...concrete(convert(arg, types[index])), constant: false }));
  } catch (error) {
    if (!(error instanceof ShaderFault)) throw error;
    const parameters = callee.args.map(({ name }, index) => `${name}: ${types[index].name}`);
    throw new ShaderFault(`${callee.name} takes (${parameters.join(', ')}), not ${describeTypes(given)}`);
  }
  return caller.within(callee, (scope) => {
    for (const [index, { name }] of callee.args.entries()) scope.define(name, args[index]);
    const result = callee.returnType
      ? allocate(lanes, zero(scope.type(typeName(callee.returnType))), 'function')
      : undefined;
    const fallsOff = lanes.under(true, () => run(callee.body, scope, { result, returns: { count: 0 } }));
    if (result && fallsOff !== false) throw new ShaderFault(`${callee.name} can end without returning a value`);
    return result && load(result);
  });
}

/** The outermost scope of one evaluation, for code whose text is in `source`. */
export function startEvaluation(module: Module, source: Source = module.source, lanes: Lanes = new Lanes(true)): Scope {
  let calls = 0;
  const countedCall: Machine['call'] = (callee, args, caller) => {
    if (++calls > MAX_CALLS) throw new ShaderFault(`the code makes more than ${MAX_CALLS} calls`);
    return call(callee, args, caller);
  };
  return new Scope({ module, lanes, globals: new Map(), open: new Set(), evaluate, call: countedCall }, source);
}
