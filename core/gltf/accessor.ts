import { checkFinite, widen } from '../scene/vertices.js';
import type { Field } from './field.js';

export type Stored = Int8Array | Uint8Array | Int16Array | Uint16Array | Uint32Array | Float32Array;

/** `one` is the stored value that means 1 when the accessor is normalized. */
export const COMPONENT_TYPES = {
  5120: { array: Int8Array, bytes: 1, one: 127 },
  5121: { array: Uint8Array, bytes: 1, one: 255 },
  5122: { array: Int16Array, bytes: 2, one: 32767 },
  5123: { array: Uint16Array, bytes: 2, one: 65535 },
  5125: { array: Uint32Array, bytes: 4, one: 4294967295 },
  5126: { array: Float32Array, bytes: 4, one: 1 },
} as const;

type ComponentType = (typeof COMPONENT_TYPES)[keyof typeof COMPONENT_TYPES];

export const ELEMENT_SIZES = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT2: 4, MAT3: 9, MAT4: 16 } as const;

/** What an accessor declares: `count` elements of `size` components. */
export interface Shape {
  readonly component: ComponentType;
  readonly size: number;
  readonly count: number;
}

/** Decoded values. Each conversion is made once, so primitives that share an accessor share its arrays. */
export class Accessor {
  readonly count: number;
  private asFloats?: Float32Array;
  private readonly asWide: Float32Array[] = [];
  private asIndices?: Uint32Array;

  constructor(
    readonly field: Field,
    private readonly stored: Stored,
    readonly size: number,
    private readonly one: number,
  ) {
    this.count = stored.length / size;
  }

  /** Finite values, `size` to an element. `user` is the field that names this accessor. */
  floats(size: number, user: Field): Float32Array {
    if (size !== this.size)
      user.fail(`needs ${size} components to an element, and ${this.field.path} has ${this.size}`);
    this.asFloats ??= this.convert();
    return this.asFloats;
  }

  /** Four values to an element, from three or four. */
  widened(fourth: 0 | 1, user: Field): Float32Array {
    if (this.size !== 3) return this.floats(4, user);
    this.asWide[fourth] ??= widen(this.floats(3, user), fourth);
    return this.asWide[fourth];
  }

  indices(user: Field): Uint32Array {
    const { stored } = this;
    const unsigned = stored instanceof Uint8Array || stored instanceof Uint16Array || stored instanceof Uint32Array;
    if (!unsigned || this.size !== 1)
      user.fail(`needs unsigned integer scalars, which ${this.field.path} does not hold`);
    this.asIndices ??= stored instanceof Uint32Array ? stored : new Uint32Array(stored);
    return this.asIndices;
  }

  private convert(): Float32Array {
    const { stored, one } = this;
    if (stored instanceof Float32Array) return checkFinite(stored, this.field.place);
    const values = new Float32Array(stored);
    if (this.field.get('normalized').flag())
      for (let i = 0; i < values.length; i++) values[i] = Math.max(stored[i] / one, -1);
    return values;
  }
}
