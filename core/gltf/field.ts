import { InputError, quote } from '../errors.js';
import type { Vector2, Vector3, Vector4 } from '../math/types.js';
import { MAX_COORDINATE } from '../scene/transform.js';

/** The file that a field is in. */
export interface Source {
  readonly name: string;
  warn(message: string): void;
}

interface Vectors {
  2: Vector2;
  3: Vector3;
  4: Vector4;
  16: readonly number[];
}

const NOTHING = {};

function show(value: unknown): string {
  if (typeof value === 'string') return quote(value);
  if (value === undefined) return 'null';
  if (Array.isArray(value)) return `a list of ${value.length}`;
  return typeof value === 'object' ? 'an object' : String(value);
}

/**
 * A place in untrusted JSON. Each reader checks the value's type, and throws an InputError that names the place.
 * Readers of optional values give `undefined` for an absent one, and `?? field.missing()` makes them required.
 */
export class Field {
  private readonly value: unknown;
  private cachedItems?: Field[];

  constructor(
    value: unknown,
    readonly source: Source,
    private readonly parent?: Field,
    readonly key: string | number = '',
  ) {
    // Some exporters write null for what they leave out.
    this.value = value ?? undefined;
  }

  get exists(): boolean {
    return this.value !== undefined;
  }

  /** Such as `meshes[2].primitives[0]`. */
  get path(): string {
    const before = this.parent?.path ?? '';
    if (typeof this.key === 'number') return `${before}[${this.key}]`;
    if (!/^\w{0,100}$/.test(this.key)) return `${before}[${quote(this.key)}]`;
    return before ? `${before}.${this.key}` : this.key;
  }

  get place(): string {
    return this.parent ? `${this.source.name}: ${this.path}` : this.source.name;
  }

  /** The path, and the name if there is one. */
  get label(): string {
    const name = this.get('name').value;
    return typeof name === 'string' && name ? `${this.path} ${quote(name)}` : this.path;
  }

  fail(cause: string): never {
    throw new InputError(`${this.place}: ${cause}`);
  }

  warn(cause: string): void {
    this.source.warn(`${this.place}: ${cause}`);
  }

  missing(): never {
    this.fail('is missing');
  }

  private mustBe(expected: string): never {
    this.fail(`must be ${expected}, not ${show(this.value)}`);
  }

  private object(): Readonly<Record<string, unknown>> {
    if (this.value === undefined) return NOTHING;
    if (typeof this.value !== 'object' || Array.isArray(this.value)) this.mustBe('an object');
    return this.value as Record<string, unknown>;
  }

  get(key: string): Field {
    const object = this.object();
    return new Field(Object.hasOwn(object, key) ? object[key] : undefined, this.source, this, key);
  }

  extension(name: string): Field {
    return this.get('extensions').get(name);
  }

  keys(): string[] {
    return Object.keys(this.object());
  }

  get length(): number {
    if (this.value === undefined) return 0;
    return Array.isArray(this.value) ? this.value.length : this.mustBe('a list');
  }

  items(): readonly Field[] {
    this.cachedItems ??=
      this.length === 0
        ? []
        : (this.value as unknown[]).map((item, index) => new Field(item, this.source, this, index));
    return this.cachedItems;
  }

  text(): string | undefined {
    return this.value === undefined || typeof this.value === 'string' ? this.value : this.mustBe('text');
  }

  flag(): boolean | undefined {
    return this.value === undefined || typeof this.value === 'boolean' ? this.value : this.mustBe('true or false');
  }

  number(): number | undefined {
    const { value } = this;
    if (value === undefined || (typeof value === 'number' && Math.abs(value) <= MAX_COORDINATE)) return value;
    this.mustBe(`a number within ±${MAX_COORDINATE.toExponential()}`);
  }

  positive(): number | undefined {
    const value = this.number();
    return value === undefined || value > 0 ? value : this.mustBe('above 0');
  }

  /** A distance that may be unlimited, which exporters write as nothing, as 0 or as float32's largest value. */
  reach(): number {
    const { value = 0 } = this;
    if (typeof value !== 'number' || value < 0) this.mustBe('a number above 0');
    return value === 0 || value > MAX_COORDINATE ? Infinity : value;
  }

  /** Factors a little out of range are common in real files, so they are clamped instead of refused. */
  clamped(min: number, max = MAX_COORDINATE): number | undefined {
    const value = this.number();
    if (value === undefined || (value >= min && value <= max)) return value;
    const nearest = value < min ? min : max;
    if (Math.abs(value - nearest) > 1e-6) this.warn(`${value} is out of range, and is taken as ${nearest}`);
    return nearest;
  }

  whole(min = 0): number | undefined {
    const { value } = this;
    if (value === undefined) return undefined;
    return Number.isSafeInteger(value) && (value as number) >= min
      ? (value as number)
      : this.mustBe(`a whole number, ${min} or more`);
  }

  vector<Size extends keyof Vectors>(
    size: Size,
    min = -MAX_COORDINATE,
    max = MAX_COORDINATE,
  ): Vectors[Size] | undefined {
    if (this.value === undefined) return undefined;
    if (this.length !== size) this.mustBe(`a list of ${size} numbers`);
    const values: readonly number[] = (this.value as unknown[]).map((value, index) => {
      if (typeof value === 'number' && value >= min && value <= max) return value;
      const item = this.items()[index];
      return item.clamped(min, max) ?? item.mustBe('a number');
    });
    return values as Vectors[Size];
  }

  /** The entry of `table` that this value is the key of. */
  lookUp<Entry>(table: Readonly<Record<string | number, Entry>>): Entry | undefined {
    const { value } = this;
    if (value === undefined) return undefined;
    if ((typeof value === 'string' || typeof value === 'number') && Object.hasOwn(table, value)) return table[value];
    this.mustBe(`one of ${Object.keys(table).join(', ')}`);
  }

  /** The item of `list` that this value is the index of. */
  pick<Item>(list: readonly Item[]): Item {
    const index = this.whole() ?? this.missing();
    return index < list.length ? list[index] : this.fail(`index ${index} is out of range; the count is ${list.length}`);
  }

  pickIfPresent<Item>(list: readonly Item[]): Item | undefined {
    return this.exists ? this.pick(list) : undefined;
  }
}
