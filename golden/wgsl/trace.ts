import type { Float, Int, Vec } from '../../core/kernel/index.js';
import { isInt } from '../../core/kernel/operands.js';
import { checkExpression, floatType, type InputType, traceProgram } from './program.js';
import type { Shader } from './shader.js';

/** A traced `Int` is a u32. A plain number is an f32. */
export type TracedInput = Float | Int | Vec;

function typeOf(input: TracedInput): InputType {
  return isInt(input) ? 'u32' : floatType(Array.isArray(input) ? input.length : 1);
}

/**
 * Traces a WGSL expression over the shader's declarations into the current kernel, in or out of a gang. It gives the
 * result's one to four components as floats. Unlike the rest of a kernel, they can be NaN.
 */
export function traceExpression(
  shader: Shader,
  expression: string,
  inputs: Readonly<Record<string, TracedInput>>,
): Float[] {
  const types = Object.fromEntries(Object.entries(inputs).map(([name, input]) => [name, typeOf(input)]));
  return traceProgram(checkExpression(shader, expression, types), (name) => [inputs[name]].flat()).values;
}
