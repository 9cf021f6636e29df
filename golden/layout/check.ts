import { InputError } from '../../core/errors.js';
import { oneOf } from '../../core/frame/option-kinds.js';
import { validate } from '../../core/io/json.js';
import type { Shader } from '../wgsl/shader.js';
import { compareBindings } from './bindings.js';
import { type HostLayout, hostSchema, type LayoutDifference, structSchema } from './host.js';
import { listBindings, structLayout } from './reflect.js';
import { compareStruct, hostOf } from './structs.js';

export interface LayoutCheck {
  readonly pass: boolean;
  /** Each struct's in the order of its members, then the bindings' in the order of their indices. */
  readonly differences: readonly LayoutDifference[];
}

const PLACES = { hlsl: 'in an HLSL constant buffer', packed: 'without padding' };

/** Compares a shader's structs and bindings with the host's. `name` is what messages call the host's description. */
export function compareLayouts(shader: Shader, host: HostLayout, name: string): LayoutCheck {
  const { structs = {}, groups, entryPoints } = validate(hostSchema, host, name);
  if (!groups && Object.keys(structs).length === 0)
    throw new InputError(`${name}: there are no structs and no groups to compare`);
  const members = Object.entries(structs).flatMap(([struct, given]) => {
    const layout = structLayout(shader, struct);
    const place = `${name}: structs.${struct}`;
    if (typeof given !== 'string') return compareStruct(layout, validate(structSchema, given, place), 'on the host');
    const packing = oneOf(['hlsl', 'packed']).check(given, place);
    return compareStruct(layout, hostOf(structLayout(shader, struct, packing)), PLACES[packing]);
  });
  const bindings = groups ? compareBindings(listBindings(shader, entryPoints), groups) : [];
  const differences = [...members, ...bindings].map(({ position, ...finding }) => ({
    ...finding,
    message: shader.source.report(position, finding.message),
  }));
  return { pass: differences.length === 0, differences };
}
