import { type Resident, Residents } from '../core/residents.js';

/** What a resource is made from. Objects count by identity. */
export type Key = readonly (object | string | number | boolean | undefined)[];

interface Made<T> {
  readonly value: T;
  readonly bytes?: number;
  /** Destroyed with it. A callback would keep alive all that its maker could see, such as the scene. */
  readonly owns?: { destroy(): void };
}

/** What a bind group or view is assumed to weigh, so that their number is bounded too. */
const NOMINAL_BYTES = 16 << 10;

/** GPU objects kept between frames, by key. What is asked for while one is made stays for as long as it is used. */
export class ResourceCache extends Residents {
  private readonly ids = new WeakMap<object, number>();
  private nextId = 0;
  private needs?: Resident[];

  get<T>(key: Key, make: () => Made<T>): T {
    const name = key.map((part) => (typeof part === 'object' ? `#${this.idOf(part)}` : part)).join('|');
    const resident = this.find(this, name) ?? this.create(name, make);
    this.needs?.push(resident);
    return resident.value as T;
  }

  private create(name: string, make: () => Made<unknown>): Resident {
    const [outer, needs] = [this.needs, []];
    this.needs = needs;
    try {
      const { value, bytes = 0, owns } = make();
      const release = owns?.destroy.bind(owns);
      return this.add(this, name, { value, bytes: Math.max(Math.ceil(bytes), NOMINAL_BYTES), needs, release });
    } finally {
      this.needs = outer;
    }
  }

  private idOf(object: object): number {
    return this.ids.getOrInsertComputed(object, () => this.nextId++);
  }
}
