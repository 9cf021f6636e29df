/** Runs an expression over columns of inputs. */

import { withEngine } from '../../core/engine/engine.js';
import { InputError } from '../../core/errors.js';
import * as kernel from '../../core/kernel/index.js';
import { assertLoopsEnded, checkExpression, floatType, type InputType, type Program, traceProgram } from './program.js';
import type { Shader } from './shader.js';

type Column = Float32Array | Uint32Array;

/** An f32, a u32, or a vector with a column for each component. */
export type InputColumn = Column | readonly Float32Array[];

export interface EvaluateOptions {
  readonly backend?: 'cpu' | 'gpu';
}

interface Job {
  readonly inputs: Record<string, kernel.Integer[]>;
  readonly outputs: kernel.Integer[];
  readonly bytes: kernel.Integer;
  readonly status: kernel.Integer;
}

const JOB_BYTES = 4096;
const kernels = new WeakMap<Program, kernel.Kernel<Job>>();

function defineEvaluation(program: Program): kernel.Kernel<Job> {
  const { add, mul, min } = kernel;
  return kernel.defineKernel('expression', ({ inputs, outputs, bytes, status }, job) => {
    const start = mul(job, JOB_BYTES);
    kernel.forRange(start, min(add(start, JOB_BYTES), bytes), 16, (offset) => {
      const partsOf = (name: string): (kernel.Float | kernel.Int)[] =>
        inputs[name].map((column) =>
          (program.inputs[name] === 'u32' ? kernel.loadInts : kernel.loadFloats)(add(column, offset)),
        );
      const active = !program.hasLoops || kernel.less(add(offset, kernel.intLanes(0, 4, 8, 12)), bytes);
      const { values } = traceProgram(program, partsOf, { active, status });
      for (const [index, column] of outputs.entries()) kernel.storeFloats(add(column, offset), values[index]);
    });
  });
}

function evaluateOnCpu(program: Program, columns: Record<string, Column[]>, length: number): Promise<Float32Array[]> {
  const evaluation = kernels.getOrInsertComputed(program, () => defineEvaluation(program));
  return withEngine({ threads: 1 }, async (session) => {
    const upload = (column: Column): kernel.Integer => kernel.int(session.upload(column));
    const inputs = Object.fromEntries(Object.entries(columns).map(([name, parts]) => [name, parts.map(upload)]));
    const outputs = Array.from({ length: program.components }, () => kernel.int(session.allocate(4 * length)));
    const status = upload(new Uint32Array(1));
    const job = { inputs, outputs, status, bytes: kernel.int(4 * length) };
    await session.run(evaluation, job, Math.ceil((4 * length) / JOB_BYTES));
    assertLoopsEnded(program, session.ints(status.integer, 1)[0]);
    return outputs.map(({ integer }) => session.floats(integer, length).slice());
  });
}

function typeOf(input: InputColumn): InputType {
  return input instanceof Uint32Array ? 'u32' : floatType(Array.isArray(input) ? input.length : 1);
}

/** One column for each component of the result. The expression is compiled once for each set of input types. */
export async function evaluateExpression(
  shader: Shader,
  expression: string,
  inputs: Readonly<Record<string, InputColumn>>,
  options: EvaluateOptions = {},
): Promise<Float32Array[]> {
  const lengths = new Set(
    Object.values(inputs)
      .flat()
      .map((column) => column.length),
  );
  if (lengths.size > 1) throw new InputError(`The input columns differ in length: ${[...lengths].join(', ')}.`);
  const [length = 1] = lengths;
  const types = Object.fromEntries(Object.entries(inputs).map(([name, input]) => [name, typeOf(input)]));
  const program = checkExpression(shader, expression, types);
  if (length === 0) return Array.from({ length: program.components }, () => new Float32Array());
  const columns = Object.fromEntries(Object.keys(program.inputs).map((name) => [name, [inputs[name]].flat()]));
  if (options.backend !== 'gpu') return evaluateOnCpu(program, columns, length);
  // An endless loop hangs a GPU, or is cut short in silence, so the CPU shows first that the loops end.
  if (program.hasLoops) await evaluateOnCpu(program, columns, length);
  const { evaluateOnGpu } = await import('./evaluate-gpu.js');
  return evaluateOnGpu(program, Object.values(columns).flat(), length);
}
