/** Checks of structs and bindings against the host's code. The parser and the schemas load on first use. */
import { loadShader, type ShaderInput } from '../wgsl/load.js';
import type { LayoutCheck } from './check.js';
import type { HostLayout } from './host.js';
import type { Packing, TypeLayout } from './packing.js';
import type { ShaderBinding } from './reflect.js';

export type { HostLayout, LayoutCheck };

export interface ShaderLayout {
  readonly structs: Readonly<Record<string, TypeLayout>>;
  readonly bindings: readonly ShaderBinding[];
}

export interface LayoutOptions {
  /** By default, those that buffers hold. */
  readonly structs?: readonly string[];
  readonly packing?: Packing;
}

/** The offsets and sizes in a WGSL shader's structs, and its bindings. */
export async function readLayout(input: ShaderInput, options: LayoutOptions = {}): Promise<ShaderLayout> {
  const [shader, { bufferStructs, listBindings, structLayout }] = await Promise.all([
    loadShader(input),
    import('./reflect.js'),
  ]);
  const { structs = bufferStructs(shader), packing } = options;
  const layouts = structs.map((name) => [name, structLayout(shader, name, packing)]);
  return { structs: Object.fromEntries(layouts), bindings: listBindings(shader) };
}

/** Compares a WGSL shader's structs and bindings with the host's. `name` is what messages call `host`. */
export async function checkLayout(input: ShaderInput, host: HostLayout, name = 'host'): Promise<LayoutCheck> {
  const [shader, { compareLayouts }] = await Promise.all([loadShader(input), import('./check.js')]);
  return compareLayouts(shader, host, name);
}
