/**
 * Passes plain objects to kernels. Numbers become floats that are read at run time. Strings, booleans and absent fields
 * are features: the kernel sees them as they are, and is compiled once for each combination of them.
 */
import { add, mul } from './arithmetic.js';
import { asScalar, createNode } from './graph.js';
import { loadFloat, loadInt } from './memory.js';
import { CONTROL } from './opcodes.js';
import type { Float, Int } from './types.js';

export class Integer {
  constructor(readonly integer: number) {}
}

/** Passes an integer, such as a count or an address. */
export function int(value: number): Integer {
  return new Integer(value);
}

export class Fixed<T> {
  constructor(readonly feature: T) {}
}

/** Passes a number, or anything else that JSON can hold, as a feature. */
export function fixed<T>(value: T): Fixed<T> {
  return new Fixed(value);
}

/** Rows with the same features, whose number is known only at run time. */
export class Table<T> {
  readonly count: number;

  constructor(readonly rows: readonly T[]) {
    this.count = rows.length;
  }

  /** Lets code that is written for a traced table run on plain numbers. */
  at(index: Int): T {
    return this.rows[index as number];
  }
}

export interface TracedTable<T> {
  /** A plain 0 for an empty table, so that a loop over it vanishes. */
  readonly count: Int;
  /** The index is a scalar. */
  at(index: Int): T;
}

/** Parameters that are already in the kernels' memory, for sharing and keeping. */
export class Stored<T> {
  constructor(
    readonly address: number,
    /** Equal for parameters with the same features. */
    readonly shape: number,
    readonly value: T,
  ) {}
}

/** A compiled kernel with its parameters. Another kernel that is given one can call it. */
export class Bound {
  constructor(
    readonly slot: number,
    readonly address: number,
  ) {}
}

/** How a kernel sees its parameters. */
export type Traced<T> = T extends number
  ? Float
  : T extends string | boolean | undefined
    ? T
    : T extends Integer
      ? Int
      : T extends Fixed<infer Feature>
        ? Feature
        : T extends Table<infer Row>
          ? TracedTable<Traced<Row>>
          : T extends Stored<infer Value>
            ? Traced<Value>
            : T extends Bound
              ? (job: Int) => void
              : T extends Float32Array | Float64Array
                ? readonly Float[]
                : { readonly [K in keyof T]: Traced<T[K]> };

const isList = (value: object): value is unknown[] => Array.isArray(value) || ArrayBuffer.isView(value);

const conversion = new DataView(new ArrayBuffer(4));

class Packer {
  readonly words: number[] = [];
  /** The rows of tables, which follow everything else. */
  readonly tables: [at: number, rows: number[]][] = [];

  constructor(private readonly describe: (stored: Stored<unknown>) => string | number) {}

  /** Appends a value's words, and returns its features. */
  write(value: unknown): string {
    if (typeof value === 'number') {
      conversion.setFloat32(0, value);
      return this.put('f', conversion.getInt32(0));
    }
    if (typeof value !== 'object' || value === null) return `${JSON.stringify(value)}`;
    if (value instanceof Fixed) return `=${JSON.stringify(value.feature)}`;
    if (value instanceof Integer) return this.put('i', value.integer);
    if (value instanceof Stored) return this.put(`@${this.describe(value)}`, value.address);
    if (value instanceof Bound) return this.put('k', value.slot, value.address);
    if (value instanceof Table) return this.writeTable(value);
    let features = '';
    if (isList(value)) for (const item of value) features += this.write(item);
    else for (const [key, item] of Object.entries(value)) features += `${key}:${this.write(item)},`;
    return `(${features})`;
  }

  private put(features: string, ...words: number[]): string {
    this.words.push(...words);
    return features;
  }

  private writeTable(table: Table<unknown>): string {
    const rows = new Packer(this.describe);
    const features = new Set(table.rows.map((row) => rows.write(row)));
    if (features.size > 1) throw new Error(`The rows of a table differ: ${[...features].join(' and ')}`);
    if (rows.tables.length > 0) throw new Error('A table inside a table must be stored first');
    this.tables.push([this.words.length, rows.words]);
    return this.put(`[${[...features]}]`, 0, table.count);
  }
}

/** A stored object appears among the features by its shape, a number that holds only in this process. */
export function packParameters(value: unknown): { words: number[]; features: string } {
  const packer = new Packer(({ shape }) => shape);
  const features = packer.write(value);
  let { words } = packer;
  for (const [at, rows] of packer.tables) {
    words[at] = 4 * words.length;
    words = words.concat(rows);
  }
  return { words, features };
}

/** The features with those of stored objects written out, which holds in any process. */
export function allFeatures(value: unknown): string {
  return new Packer((stored) => allFeatures(stored.value)).write(value);
}

/** Traces the loads of parameters that have the same features as `example`. */
export function readParameters<T>(example: T, address: Int): Traced<T> {
  let size = 0;
  const nextOffset = (): number => 4 * size++;
  const read = (value: unknown): unknown => {
    if (typeof value === 'number') return loadFloat(address, nextOffset());
    if (typeof value !== 'object' || value === null) return value;
    if (value instanceof Fixed) return value.feature;
    if (value instanceof Integer) return loadInt(address, nextOffset());
    if (value instanceof Stored) return readParameters(value.value, loadInt(address, nextOffset()));
    if (value instanceof Bound) return readCall(loadInt(address, nextOffset()), loadInt(address, nextOffset()));
    if (value instanceof Table) {
      return readTable(value, add(address, loadInt(address, nextOffset())), loadInt(address, nextOffset()));
    }
    if (isList(value)) return Array.from(value, read);
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, read(item)]));
  };
  return read(example) as Traced<T>;
}

function readCall(slot: Int, parameters: Int): (job: Int) => void {
  return (job) => void createNode('int', false, 'write', CONTROL.callIndirect, [parameters, job, slot].map(asScalar));
}

function readTable<T>({ rows: [example], count }: Table<T>, first: Int, tracedCount: Int): TracedTable<Traced<T>> {
  const stride = 4 * packParameters(example).words.length;
  return {
    count: count === 0 ? 0 : tracedCount,
    at: (index) => readParameters(example, add(first, mul(index, stride))),
  };
}

/** TypeScript that is traced into WebAssembly on first use. Jobs run in any order, on any thread. */
export interface Kernel<P> {
  readonly name: string;
  readonly body: (parameters: Traced<P>, job: Int) => void;
}

export function defineKernel<P>(name: string, body: (parameters: Traced<P>, job: Int) => void): Kernel<P> {
  return { name, body };
}
