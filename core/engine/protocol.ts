/** What the main thread and the workers share. Workers load only this file, so that they start quickly. */

export const MAX_THREADS = 256;

/** Word indices in the control block. `nextJob` has a cache line to itself. */
export const CONTROL = {
  /** Changes whenever there is something new for the workers. */
  wake: 0,
  /** Threads with a lower index may take jobs. Zero between dispatches. */
  admitted: 1,
  slot: 2,
  parameters: 3,
  jobCount: 4,
  failed: 5,
  nextJob: 16,
  /** For each thread, the job that it is running plus one; -1 between jobs, and 0 when it has left the dispatch. */
  running: 32,
  size: 32 + 16 * MAX_THREADS,
} as const;

export function runningWord(thread: number): number {
  return CONTROL.running + 16 * thread;
}

export interface ThreadSetup {
  readonly index: number;
  readonly memory: WebAssembly.Memory;
  readonly control: Int32Array;
  readonly scratch: number;
  readonly spill: number;
}

export type Request =
  | { readonly type: 'kernel'; readonly slot: number; readonly module: WebAssembly.Module }
  | { readonly type: 'task'; readonly module: string; readonly input: unknown };

export type TaskReply =
  { readonly output: unknown } | { readonly error: { readonly name: string; readonly message: string } };

export type CompiledKernel = (parameters?: number, job?: number) => void;

export function instantiate(
  module: WebAssembly.Module,
  kernels: WebAssembly.Table,
  { memory, scratch, spill }: Pick<ThreadSetup, 'memory' | 'scratch' | 'spill'>,
): CompiledKernel {
  const env = { memory, kernels, scratch: scratch | 0, spill: spill | 0 };
  return new WebAssembly.Instance(module, { env }).exports.run as CompiledKernel;
}

/** One thread's instances of the kernels. */
export class Thread {
  private readonly kernels = new WebAssembly.Table({ element: 'anyfunc', initial: 0 });

  constructor(private readonly setup: ThreadSetup) {}

  install(slot: number, module: WebAssembly.Module): void {
    if (slot >= this.kernels.length) this.kernels.grow(slot + 1 - this.kernels.length);
    this.kernels.set(slot, instantiate(module, this.kernels, this.setup));
  }

  /** Takes and runs one job of the open dispatch. Returns false when there is none left. */
  runJob(): boolean {
    const { control, index } = this.setup;
    const job = Atomics.add(control, CONTROL.nextJob, 1);
    if (job >= control[CONTROL.jobCount]) return false;
    Atomics.store(control, runningWord(index), job + 1);
    (this.kernels.get(control[CONTROL.slot]) as CompiledKernel)(control[CONTROL.parameters], job);
    Atomics.store(control, runningWord(index), -1);
    return true;
  }
}

/** The buffers of a message's own typed arrays, which move to another thread without a copy. */
export function movableBuffers(message: unknown): ArrayBuffer[] {
  const views = [message, ...(ArrayBuffer.isView(message) ? [] : Object.values(message ?? {}))].filter(
    ArrayBuffer.isView,
  );
  // A small Buffer may lie in Node's shared pool, which cannot move.
  const large = views.filter((view) => view.byteLength > 65536 && view.buffer instanceof ArrayBuffer);
  return [...new Set(large.map((view) => view.buffer as ArrayBuffer))];
}

/** Runs the default export of a module. An error comes back by name, because its class cannot cross threads. */
export async function performTask(module: string, input: unknown): Promise<TaskReply> {
  try {
    const task: { default(input: unknown): unknown } = await import(module);
    return { output: await task.default(input) };
  } catch (error) {
    const { name, message } = error instanceof Error ? error : new Error(String(error));
    return { error: { name, message } };
  }
}
