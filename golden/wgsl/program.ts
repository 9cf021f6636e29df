/** An expression bound to a shader and to the types of its inputs, checked once and then traced any number of times. */

import type { Expression } from 'wgsl_reflect';
import { InputError } from '../../core/errors.js';
import { asVector, trace } from '../../core/kernel/graph.js';
import { type Float, type Int, loadFloats, loadInts, type Mask, select } from '../../core/kernel/index.js';
import { Lanes, MAX_ITERATIONS } from './compiler/lanes.js';
import type { Scalar } from './compiler/scalars.js';
import { startEvaluation } from './compiler/statements.js';
import { isScalarOrVector, scalar, scalarCount, type Type, vector } from './compiler/types.js';
import { castTo } from './compiler/values.js';
import type { Reading, Shader } from './shader.js';
import { parseExpression } from './syntax/parser.js';
import { errorAt, located } from './syntax/source.js';
import { tokenize } from './syntax/tokens.js';

export type InputType = 'f32' | 'vec2f' | 'vec3f' | 'vec4f' | 'u32';
export type InputTypes = Readonly<Record<string, InputType>>;

interface TraceOptions {
  /** The lanes whose inputs mean something. Others do not keep a loop running. */
  readonly active?: Mask;
  /** The address of a word that starts as zero. Give its final value to `assertLoopsEnded`. */
  readonly status?: Int;
}

export interface Program extends Reading {
  readonly syntax: Expression;
  /** The inputs that the expression names. */
  readonly inputs: InputTypes;
  /** Of the result, from 1 to 4. */
  readonly components: number;
  readonly hasLoops: boolean;
}

export function floatType(components: number): InputType {
  if (components < 1 || components > 4) throw new InputError(`An input has 1 to 4 components, not ${components}.`);
  return components === 1 ? 'f32' : (`vec${components}f` as InputType);
}

function typeOf(name: InputType): Type {
  return name === 'f32' || name === 'u32' ? scalar(name) : vector(Number(name[3]), scalar('f32'));
}

export function componentsOf(name: InputType): number {
  return scalarCount(typeOf(name));
}

/** The result's components as floats. They are NaN where a loop did not end. */
export function traceProgram(
  { module, expression, syntax, inputs }: Omit<Program, 'components' | 'hasLoops'>,
  partsOf: (input: string) => readonly Scalar[],
  { active = true, status }: TraceOptions = {},
): { values: Float[]; hasLoops: boolean } {
  const lanes = new Lanes(active === false ? asVector('mask', active) : active, status);
  const scope = startEvaluation(module, expression, lanes);
  for (const [name, type] of Object.entries(inputs)) {
    const parts = partsOf(name).map((part) => asVector(type === 'u32' ? 'int' : 'float', part));
    scope.define(name, { type: typeOf(type), parts });
  }
  const result = scope.value(syntax);
  if (!isScalarOrVector(result.type)) {
    const example = result.type.kind === 'struct' ? `.${result.type.members[0].name}` : '[0]';
    throw errorAt(expression, 0, `the result is ${result.type.name}; choose a scalar or a vector, as with ${example}`);
  }
  const { parts } = located(expression, 0, () => castTo(result, 'f32'));
  const ranOut = lanes.finish();
  return { values: parts.map((part) => select(ranOut, NaN, asVector('float', part))), hasLoops: lanes.hasLoops };
}

function check(reading: Reading, available: InputTypes): Program {
  const words = new Set(tokenize(reading.expression).map((lexeme) => lexeme.text));
  const inputs = Object.fromEntries(Object.entries(available).filter(([name]) => words.has(name)));
  const draft = { ...reading, syntax: parseExpression(reading.expression), inputs };
  const unknowns = (name: string): Scalar[] =>
    Array.from({ length: componentsOf(inputs[name]) }, () => (inputs[name] === 'u32' ? loadInts(0) : loadFloats(0)));
  let traced = { values: [] as Float[], hasLoops: false };
  trace(() => {
    traced = traceProgram(draft, unknowns);
  });
  return { ...draft, components: traced.values.length, hasLoops: traced.hasLoops };
}

/** The first reading that is valid. There are several when the expression calls an overloaded GLSL or HLSL function. */
function firstValid(readings: readonly Reading[], types: InputTypes): Program {
  const errors: InputError[] = [];
  for (const reading of readings) {
    try {
      return check(reading, types);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      errors.push(error);
    }
  }
  // A fault inside the overload that fits says more than the others' not fitting.
  throw errors.find((error) => !error.message.includes(' takes (')) ?? errors[0];
}

const programs = new WeakMap<Shader, Map<string, Program>>();

/** Throws an InputError that gives the place of any fault in the expression, or in the code that it reaches. */
export function checkExpression(shader: Shader, expression: string, types: InputTypes): Program {
  const known = programs.getOrInsertComputed(shader, () => new Map());
  const key = JSON.stringify([expression, types]);
  return known.getOrInsertComputed(key, () => firstValid(shader.read(expression, Object.keys(types)), types));
}

export function assertLoopsEnded({ module }: Program, status: number): void {
  if (status !== 0)
    throw errorAt(module.source, status - 1, `this loop has not ended after ${MAX_ITERATIONS} iterations`);
}
