/** Traces a function of two integers and wraps it as a WebAssembly module. */
import { channel } from 'node:diagnostics_channel';
import { assemble } from './assemble.js';
import { createNode, trace } from './graph.js';
import { GLOBALS } from './memory.js';
import { CONTROL, HAS_RELAXED_SIMD, MODULE_HEADER, unsigned } from './opcodes.js';
import { allFeatures, type Kernel, readParameters } from './parameters.js';
import { PRECOMPILED } from './precompiled.js';
import { schedule } from './schedule.js';
import type { Int } from './types.js';

/** 4 GiB, which is all that 32-bit addresses reach. */
export const MAX_PAGES = 65536;

const sized = (bytes: number[]): number[] => unsigned(bytes.length).concat(bytes);
const list = (items: number[][]): number[] => unsigned(items.length).concat(...items);
const text = (name: string): number[] => sized([...Buffer.from(name)]);
const section = (id: number, bytes: number[]): number[] => [id].concat(sized(bytes));
const imported = (name: string, description: number[]): number[] => [...text('env'), ...text(name), ...description];

/** The module imports a shared memory, a table of kernels and `GLOBALS`, and exports `run`. */
export function moduleBytes(name: string, body: (parameters: Int, job: Int) => void): Uint8Array<ArrayBuffer> {
  const argument = (index: number): Int => createNode('int', false, 'constant', [...CONTROL.localGet, index]);
  const code = assemble(schedule(trace(() => body(argument(0), argument(1)))));
  const imports = [
    imported('memory', [0x02, 0x03, 0, ...unsigned(MAX_PAGES)]),
    imported('kernels', [0x01, 0x70, 0x00, 0]),
    ...Object.keys(GLOBALS).map((global) => imported(global, [0x03, 0x7f, 0x00])),
  ];
  const bytes = MODULE_HEADER.concat(
    section(1, list([[0x60, 2, 0x7f, 0x7f, 0]])),
    section(2, list(imports)),
    section(3, list([[0]])),
    section(6, list(code.globals)),
    section(7, list([[...text('run'), 0x00, 0]])),
    section(10, list([sized(code.body)])),
    // Profilers and stack traces show the name.
    section(0, [...text('name'), ...section(1, list([[0, ...text(name)]]))]),
  );
  return Uint8Array.from(bytes);
}

export function compileModule(name: string, body: (parameters: Int, job: Int) => void): WebAssembly.Module {
  return new WebAssembly.Module(moduleBytes(name, body));
}

/** The bundler listens here for kernels to precompile. */
const traced = channel('goldraster:kernel');

/** For any parameters that have the same features as `example`. */
export function compileKernel<P>(kernel: Kernel<P>, example: P): WebAssembly.Module {
  const key = `${kernel.name} ${allFeatures(example)}`;
  const ready = HAS_RELAXED_SIMD && PRECOMPILED[key];
  if (ready) return new WebAssembly.Module(Buffer.from(ready, 'base64'));
  const bytes = moduleBytes(kernel.name, (address, job) => kernel.body(readParameters(example, address), job));
  traced.publish({ kernel, key, bytes });
  return new WebAssembly.Module(bytes);
}
