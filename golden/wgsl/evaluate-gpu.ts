/** Runs an expression in a compute shader, with one invocation for each row. */
import { type Gpu, openGpu } from '../../gpu/device.js';
import { componentsOf, type Program } from './program.js';
import { errorAt } from './syntax/source.js';
import { wrapProgram } from './wrapper.js';

const WORKGROUP_SIZE = 64;
/** Rows in one dispatch, which keeps it within WebGPU's default limits. */
const BATCH_ROWS = 1 << 18;

let shared: Promise<Gpu> | undefined;
const pipelines = new WeakMap<Program, Promise<GPUComputePipeline>>();

/** Both buffers hold whole columns, one after another. */
function computeShader(program: Program): string {
  let column = 0;
  const word = (): string => `inputs[${column++}u * rows + id.x]`;
  const args = Object.values(program.inputs).map((type) =>
    type === 'u32' ? word() : `${type}(${Array.from({ length: componentsOf(type) }, () => `bitcast<f32>(${word()})`)})`,
  );
  const { code, components } = wrapProgram(program, program.inputs, 'checked');
  const component = (index: number): string => (components === 1 ? 'result' : `result[${index}]`);
  return `${code}
@group(0) @binding(0) var<storage> inputs: array<u32>;
@group(0) @binding(1) var<storage, read_write> outputs: array<f32>;

@compute @workgroup_size(${WORKGROUP_SIZE})
fn main(@builtin(global_invocation_id) id: vec3u) {
  _ = &inputs;
  let rows = arrayLength(&outputs) / ${components}u;
  if (id.x >= rows) { return; }
  let result = checked(${args.join(', ')});
  ${Array.from({ length: components }, (_, index) => `outputs[${index}u * rows + id.x] = ${component(index)};`).join('\n  ')}
}`;
}

/** Dawn checks more than the CPU's compiler does. Its complaint is about the user's code, not about the device. */
async function compile({ device }: Gpu, program: Program): Promise<GPUComputePipeline> {
  const code = computeShader(program);
  device.pushErrorScope('validation');
  const module = device.createShaderModule({ code });
  await device.popErrorScope();
  const fault = (await module.getCompilationInfo()).messages.find(({ type }) => type === 'error');
  if (fault) {
    const original = (text: string): string => text.replace(/checked_(?:user|input)_/g, '');
    const line = original(code.split('\n')[fault.lineNum - 1] ?? '').trim();
    const { source } = program.module;
    const offset = source.text.indexOf(line);
    const message = `Dawn refuses \`${line}\`: ${original(fault.message).split('\n')[0]}`;
    throw offset < 0 ? errorAt(program.expression, 0, message) : errorAt(source, offset, message);
  }
  return device.createComputePipeline({ layout: 'auto', compute: { module, entryPoint: 'main' } });
}

async function dispatch(
  gpu: Gpu,
  pipeline: GPUComputePipeline,
  inputs: Uint32Array,
  outputs: Float32Array,
  rows: number,
): Promise<void> {
  const { device } = gpu;
  const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST | GPUBufferUsage.COPY_SRC;
  const buffers = [inputs, outputs].map(({ byteLength }) =>
    device.createBuffer({ size: Math.max(byteLength, 4), usage }),
  );
  try {
    device.queue.writeBuffer(buffers[0], 0, inputs as Uint32Array<ArrayBuffer>);
    const entries = buffers.map((buffer, binding) => ({ binding, resource: { buffer } }));
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
    pass.dispatchWorkgroups(Math.ceil(rows / WORKGROUP_SIZE));
    pass.end();
    device.queue.submit([encoder.finish()]);
    await gpu.read(buffers[1], outputs);
  } finally {
    for (const buffer of buffers) buffer.destroy();
  }
}

export async function evaluateOnGpu(
  program: Program,
  columns: readonly (Float32Array | Uint32Array)[],
  length: number,
): Promise<Float32Array[]> {
  shared ??= openGpu();
  const gpu = await shared;
  return gpu.run(async () => {
    const pipeline = await pipelines.getOrInsertComputed(program, () => compile(gpu, program));
    const results = Array.from({ length: program.components }, () => new Float32Array(length));
    for (let start = 0; start < length; start += BATCH_ROWS) {
      const rows = Math.min(BATCH_ROWS, length - start);
      const [inputs, outputs] = [new Uint32Array(columns.length * rows), new Float32Array(results.length * rows)];
      for (const [index, { buffer, byteOffset }] of columns.entries()) {
        inputs.set(new Uint32Array(buffer, byteOffset + 4 * start, rows), index * rows);
      }
      await dispatch(gpu, pipeline, inputs, outputs, rows);
      for (const [index, result] of results.entries())
        result.set(outputs.subarray(index * rows, (index + 1) * rows), start);
    }
    return results;
  });
}
