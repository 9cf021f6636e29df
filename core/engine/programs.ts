import { compileKernel } from '../kernel/module.js';
import type { Kernel, Stored } from '../kernel/parameters.js';
import type { Pool } from './pool.js';

/** Past this many compiled kernels, the next session starts afresh, so that one-off kernels do not pile up. */
const MAX_KEPT = 1024;

/** Compiles each kernel once for each shape of its parameters. */
export class Programs {
  private readonly shapes = new Map<string, number>();
  private slots = new WeakMap<object, Map<number, number>>();
  private count = 0;

  constructor(private readonly pool: Pool) {}

  beginSession(): void {
    if (this.count <= MAX_KEPT) return;
    this.slots = new WeakMap();
    this.count = 0;
  }

  shapeOf(features: string): number {
    return this.shapes.getOrInsertComputed(features, () => this.shapes.size);
  }

  slotOf<P>(kernel: Kernel<P>, { shape, value }: Stored<P>): number {
    const byShape = this.slots.getOrInsertComputed(kernel, () => new Map());
    return byShape.getOrInsertComputed(shape, () => {
      this.pool.install(this.count, compileKernel(kernel, value));
      return this.count++;
    });
  }
}
