import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PACKAGE_ROOT } from './vulkan.js';

const sources = new Map<string, string>();

/** The named files of gpu/wgsl, joined. WGSL has no imports, and its declarations may come in any order. */
export function wgsl(...names: readonly string[]): string {
  return names.map(sourceOf).join('\n');
}

function sourceOf(name: string): string {
  return sources.getOrInsertComputed(name, () => readFileSync(join(PACKAGE_ROOT, 'gpu/wgsl', `${name}.wgsl`), 'utf8'));
}

/** Declares the constants that specialise a shader. The driver removes the branches that they rule out. */
export function constants(values: Readonly<Record<string, boolean | number | string>>): string {
  return Object.entries(values)
    .map(([name, value]) => `const ${name} = ${value};\n`)
    .join('');
}

/** The WGSL constant for one of an option's values: `AOV_TRIANGLE_ID` for `('AOV', 'triangle-id')`. */
export function enumerator(prefix: string, value: string): string {
  return `${prefix}_${value.toUpperCase().replaceAll('-', '_')}`;
}
