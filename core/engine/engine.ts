/** The one memory and pool of threads that loading, baking and rendering share within a process. */
import type { Worker } from 'node:worker_threads';
import { BackendError, InputError } from '../errors.js';
import { Residents } from '../residents.js';
import { Heap } from './heap.js';
import { builtFile } from './locate.js';
import { Pool } from './pool.js';
import { Programs } from './programs.js';
import { MAX_THREADS, type TaskReply } from './protocol.js';
import { type Parts, Session } from './session.js';
import { threadCount } from './thread-count.js';

export type { Session };

export interface EngineOptions {
  /** The main thread counts as one. The default is every core that the process may use. */
  readonly threads?: number;
  readonly signal?: AbortSignal;
}

/** With no user for this long, the workers end and the memory is released. */
const LINGER_MILLISECONDS = 2000;
/** What earlier sessions may leave in memory, beyond what the latest one used. */
const SPARE_BYTES = 128 << 20;

let parts: Parts | undefined;
let users = 0;
let linger: NodeJS.Timeout | undefined;
let lastSession: Promise<unknown> = Promise.resolve();

function currentParts(): Parts {
  if (parts) return parts;
  const heap = new Heap();
  const pool = new Pool(heap);
  parts = { heap, pool, programs: new Programs(pool), residents: new Residents(SPARE_BYTES) };
  return parts;
}

function shutDown(): void {
  for (const worker of engineWorkers()) void worker.terminate();
  parts = undefined;
}

export function engineWorkers(): Worker[] {
  return parts?.pool.workers ?? [];
}

/** Keeps the engine, its compiled kernels and its uploads until the returned function is called. */
export function holdEngine(): () => void {
  users++;
  clearTimeout(linger);
  let held = true;
  return () => {
    if (held && --users === 0) linger = setTimeout(shutDown, LINGER_MILLISECONDS).unref();
    held = false;
  };
}

/** Starts the workers ahead of their first job, since each takes tens of milliseconds. */
export function startWorkers(threads?: number): void {
  currentParts().pool.start(threadCount(threads));
  holdEngine()();
}

/** Runs `body` once earlier sessions have ended. A body that waits for another session would wait for ever. */
export function withEngine<T>(
  { threads, signal }: EngineOptions,
  body: (session: Session) => Promise<T> | T,
): Promise<T> {
  const release = holdEngine();
  const result = lastSession.then(async () => {
    signal?.throwIfAborted();
    const engine = currentParts();
    const session = new Session(engine, threadCount(threads), signal);
    engine.programs.beginSession();
    try {
      return await session.temporarily(() => body(session));
    } finally {
      engine.residents.endRound();
    }
  });
  lastSession = result.then(release, release);
  return result;
}

const runningTasks = new Set<Promise<TaskReply>>();

async function replyFromWorker(
  module: string,
  input: unknown,
  workers: number,
  signal?: AbortSignal,
): Promise<TaskReply> {
  for (;;) {
    signal?.throwIfAborted();
    const reply = currentParts().pool.tryTask(module, input, workers);
    if (reply) {
      runningTasks.add(reply);
      return reply.finally(() => runningTasks.delete(reply));
    }
    await Promise.race(runningTasks);
  }
}

/**
 * Runs the default export of a built module, such as `tasks/decode.js`, on one of the first `workers` worker
 * threads. Large typed arrays among the input's and the output's own fields are moved, and the rest is copied.
 */
export async function runTask<Input, Output>(
  path: string,
  input: Input,
  workers: number,
  signal?: AbortSignal,
): Promise<Output> {
  const release = holdEngine();
  try {
    const reply = await replyFromWorker(builtFile(path).href, input, Math.min(workers, MAX_THREADS - 1), signal);
    if ('output' in reply) return reply.output as Output;
    const { name, message } = reply.error;
    throw name === 'InputError' ? new InputError(message) : new BackendError(message);
  } finally {
    release();
  }
}
