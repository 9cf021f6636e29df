import { setImmediate as nextTurn } from 'node:timers/promises';
import { MessageChannel, type MessagePort, Worker } from 'node:worker_threads';
import { BackendError } from '../errors.js';
import { SCRATCH_BYTES } from '../kernel/memory.js';
import type { Bound } from '../kernel/parameters.js';
import { SPILL_BYTES } from '../kernel/spill.js';
import type { Heap } from './heap.js';
import { builtFile } from './locate.js';
import {
  CONTROL,
  movableBuffers,
  type Request,
  runningWord,
  type TaskReply,
  Thread,
  type ThreadSetup,
} from './protocol.js';

/** How long the main thread works before it lets timers, I/O and abort signals through. */
const TURN_MILLISECONDS = 25;

/** A worker has its next task in hand, because the main thread may be too busy to pass it on in time. */
const TASKS_IN_HAND = 2;

interface Helper {
  readonly worker: Worker;
  readonly port: MessagePort;
  /** One for each task that it has been given, oldest first. */
  readonly waiting: ((reply: TaskReply) => void)[];
}

export interface DispatchOptions {
  readonly threads: number;
  readonly signal?: AbortSignal;
  /** Called on the main thread between its jobs, with a count such that all jobs below it are finished. */
  readonly onProgress?: (finished: number) => void;
}

/** The main thread, which is thread zero, and the workers that help it. */
export class Pool {
  private readonly control = new Int32Array(new SharedArrayBuffer(4 * CONTROL.size));
  private readonly setups: ThreadSetup[] = [];
  private readonly helpers = new Map<number, Helper>();
  private readonly modules: WebAssembly.Module[] = [];
  private readonly main: Thread;

  constructor(private readonly heap: Heap) {
    this.main = new Thread(this.setup(0));
  }

  install(slot: number, module: WebAssembly.Module): void {
    this.modules[slot] = module;
    this.main.install(slot, module);
    for (const { port } of this.helpers.values()) port.postMessage({ type: 'kernel', slot, module } satisfies Request);
  }

  /** Starts any missing workers. Nothing waits for them: they join in when they are ready. */
  start(threads: number): void {
    for (let index = 1; index < threads; index++) this.helper(index);
  }

  async dispatch(kernel: Bound, jobCount: number, { threads, signal, onProgress }: DispatchOptions): Promise<void> {
    const { control } = this;
    const admitted = Math.min(threads, jobCount);
    control.set([kernel.slot, kernel.address, jobCount, 0], CONTROL.slot);
    control[CONTROL.nextJob] = 0;
    if (admitted > 1) {
      this.start(admitted);
      Atomics.store(control, CONTROL.admitted, admitted);
      this.wake();
    }
    try {
      for (let turnStart = performance.now(); this.main.runJob();) {
        onProgress?.(this.finishedJobs(admitted, jobCount));
        if (performance.now() - turnStart < TURN_MILLISECONDS) continue;
        await nextTurn();
        signal?.throwIfAborted();
        turnStart = performance.now();
      }
    } finally {
      Atomics.store(control, CONTROL.nextJob, jobCount);
      Atomics.store(control, CONTROL.admitted, 0);
      for (let index = 1; index < admitted; index++) while (!this.hasLeft(index)) await nextTurn();
    }
    if (Atomics.load(control, CONTROL.failed)) throw new BackendError('A worker thread failed in the middle of a job');
    onProgress?.(jobCount);
  }

  /** Gives a task to the least busy of the first `workers`. Returns nothing if they all have their hands full. */
  tryTask(module: string, input: unknown, workers: number): Promise<TaskReply> | undefined {
    const tasksOf = (index: number): number => this.helpers.get(index)?.waiting.length ?? 0;
    let chosen = 1;
    for (let index = 2; index <= workers; index++) if (tasksOf(index) < tasksOf(chosen)) chosen = index;
    if (tasksOf(chosen) >= TASKS_IN_HAND) return undefined;
    const { port, worker, waiting } = this.helper(chosen);
    port.postMessage({ type: 'task', module, input } satisfies Request, movableBuffers(input));
    worker.ref();
    this.wake();
    return new Promise((resolve) => waiting.push(resolve));
  }

  get workers(): Worker[] {
    return [...this.helpers.values()].map(({ worker }) => worker);
  }

  private wake(): void {
    Atomics.add(this.control, CONTROL.wake, 1);
    Atomics.notify(this.control, CONTROL.wake);
  }

  private hasLeft(index: number): boolean {
    const deadline = performance.now() + TURN_MILLISECONDS;
    for (;;) {
      const running = Atomics.load(this.control, runningWord(index));
      if (running === 0) return true;
      if (Atomics.wait(this.control, runningWord(index), running, deadline - performance.now()) === 'timed-out')
        return false;
    }
  }

  private finishedJobs(threads: number, jobCount: number): number {
    let finished = Math.min(Atomics.load(this.control, CONTROL.nextJob), jobCount);
    for (let index = 1; index < threads; index++) {
      const running = Atomics.load(this.control, runningWord(index));
      // A thread between jobs may have taken one that it has not announced yet.
      if (running !== 0) finished = Math.min(finished, Math.max(running - 1, 0));
    }
    return finished;
  }

  private setup(index: number): ThreadSetup {
    const { heap, control } = this;
    this.setups[index] ??= {
      index,
      control,
      memory: heap.memory,
      scratch: heap.allocate(SCRATCH_BYTES),
      spill: heap.allocate(SPILL_BYTES),
    };
    return this.setups[index];
  }

  private helper(index: number): Helper {
    const existing = this.helpers.get(index);
    if (existing) return existing;
    const { port1: port, port2 } = new MessageChannel();
    const workerData = { setup: this.setup(index), port: port2 };
    // The parent's flags, such as a test runner's loaders or --input-type, must not reach the worker.
    const worker = new Worker(builtFile('core/engine/worker.js'), { workerData, transferList: [port2], execArgv: [] });
    const helper: Helper = { worker, port, waiting: [] };
    let cause = 'it was stopped';
    worker.on('message', (reply: TaskReply) => {
      helper.waiting.shift()?.(reply);
      if (helper.waiting.length === 0) worker.unref();
    });
    worker.on('error', (error: Error) => {
      cause = error.message;
    });
    worker.on('exit', () => {
      this.helpers.delete(index);
      port.close();
      if (Atomics.exchange(this.control, runningWord(index), 0) !== 0) Atomics.store(this.control, CONTROL.failed, 1);
      for (const settle of helper.waiting)
        settle({ error: { name: 'BackendError', message: `A worker thread ended: ${cause}` } });
    });
    worker.unref();
    for (const [slot, module] of this.modules.entries())
      port.postMessage({ type: 'kernel', slot, module } satisfies Request);
    this.helpers.set(index, helper);
    return helper;
  }
}
