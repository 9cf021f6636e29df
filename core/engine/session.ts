import { Bound, type Kernel, packParameters, Stored } from '../kernel/parameters.js';
import type { Contents, Resident, Residents } from '../residents.js';
import { copyBytes } from './copy.js';
import type { Heap } from './heap.js';
import type { DispatchOptions, Pool } from './pool.js';
import type { Programs } from './programs.js';

export interface Parts {
  readonly heap: Heap;
  readonly pool: Pool;
  readonly programs: Programs;
  readonly residents: Residents;
}

/** What the JavaScript side of a resident is taken to weigh, so that their number is bounded too. */
const NOMINAL_BYTES = 1024;

/** Apart from `Session`, so that `release` does not close over the resident's owner. */
function holding(heap: Heap, blocks: readonly number[]): Pick<Contents, 'bytes' | 'release'> {
  return {
    bytes: blocks.reduce((sum, block) => sum + heap.sizeOf(block), NOMINAL_BYTES),
    release() {
      for (const block of blocks) heap.free(block);
    },
  };
}

/** Sole use of the kernels' memory and threads. What it allocates is freed when it ends. */
export class Session {
  private blocks: number[] = [];
  /** While a resident is being made, the others that it has asked for. */
  private needs?: Resident[];

  constructor(
    private readonly parts: Parts,
    readonly threads: number,
    private readonly signal?: AbortSignal,
  ) {}

  /** The block is not cleared. Reading or writing one vector past its end is harmless. */
  allocate(bytes: number): number {
    const address = this.parts.heap.allocate(bytes);
    this.blocks.push(address);
    return address;
  }

  /** Copies an array into a new block. */
  upload(data: ArrayBufferView): number {
    const address = this.allocate(data.byteLength);
    this.write(address, new Uint8Array(data.buffer, data.byteOffset, data.byteLength));
    return address;
  }

  write(address: number, bytes: Uint8Array): void {
    copyBytes(this.bytes(address, bytes.length), 0, bytes);
  }

  /** Views are of the shared memory itself: `slice()` one to keep its contents. */
  bytes(address: number, count: number): Uint8Array {
    return new Uint8Array(this.parts.heap.memory.buffer, address, count);
  }

  floats(address: number, count: number): Float32Array {
    return new Float32Array(this.parts.heap.memory.buffer, address, count);
  }

  ints(address: number, count: number): Int32Array {
    return new Int32Array(this.parts.heap.memory.buffer, address, count);
  }

  store<P>(value: P): Stored<P> {
    const { words, features } = packParameters(value);
    const address = this.allocate(4 * words.length);
    this.ints(address, words.length).set(words);
    return new Stored(address, this.parts.programs.shapeOf(features), value);
  }

  /** Compiles a kernel if need be, so that another kernel can call it. */
  bind<P>(kernel: Kernel<P>, parameters: P): Bound {
    const stored = this.store(parameters);
    return new Bound(this.parts.programs.slotOf(kernel, stored), stored.address);
  }

  /** Runs jobs 0 to `jobCount` - 1 on all threads. Await each run before the next. */
  run<P>(
    kernel: Kernel<P>,
    parameters: P,
    jobCount: number,
    onProgress?: DispatchOptions['onProgress'],
  ): Promise<void> {
    const { threads, signal } = this;
    signal?.throwIfAborted();
    return this.parts.pool.dispatch(this.bind(kernel, parameters), jobCount, { threads, signal, onProgress });
  }

  /** Frees what `body` allocates as soon as it ends. */
  async temporarily<T>(body: () => Promise<T> | T): Promise<T> {
    const outer = this.blocks;
    this.blocks = [];
    try {
      return await body();
    } finally {
      for (const block of this.blocks.reverse()) this.parts.heap.free(block);
      this.blocks = outer;
    }
  }

  /** Keeps what `create` allocates for later sessions, while there is room. The value must not hold `owner`. */
  async resident<T>(owner: object, tag: string, create: () => Promise<T> | T): Promise<T> {
    const resident = this.parts.residents.find(owner, tag) ?? (await this.settle(owner, tag, create));
    this.needs?.push(resident);
    return resident.value as T;
  }

  private settle(owner: object, tag: string, create: () => unknown): Promise<Resident> {
    return this.temporarily(async () => {
      const [outer, needs] = [this.needs, []];
      this.needs = needs;
      try {
        const value = await create();
        return this.parts.residents.add(owner, tag, {
          value,
          needs,
          ...holding(this.parts.heap, this.blocks.splice(0)),
        });
      } finally {
        this.needs = outer;
      }
    });
  }
}
