import { setTimeout as sleep } from 'node:timers/promises';
import type { Queue, Job as QueuedJob } from 'bullmq';
import { type Job, type JobResult, type Runner, runJob } from './job.js';
import { isIntact } from './journal.js';
import { type QueueAddress, withRedis } from './redis.js';
import type { Executor, KeyedJob } from './run.js';

const TRIES = 3;
/** Results outlive the command that asked for them by a day, so that it can be killed and started again. */
const RETENTION = { age: 24 * 3600 };
const JOB_OPTIONS = {
  attempts: TRIES,
  backoff: { type: 'fixed', delay: 1000 },
  removeOnComplete: RETENTION,
  removeOnFail: RETENTION,
};
/** How many jobs one round trip adds or asks after. Workers take them in order, so the oldest are enough to watch. */
const WINDOW = 256;
const POLL_MILLISECONDS = 200;

type Warn = (message: string) => void;

/** A lost connection is reported once, where it is made. BullMQ would print each attempt. */
function ignore(): void {}

function resultOf({ finishedOn, returnvalue, failedReason }: QueuedJob<Job, JobResult>): JobResult | undefined {
  if (!finishedOn) return undefined;
  return returnvalue ?? { outputs: [], warnings: [], error: failedReason, transient: true };
}

/** A job's key is its id, so one that is already waiting or running is not added twice. */
async function submit(queue: Queue<Job, JobResult>, jobs: readonly KeyedJob[], force: boolean): Promise<void> {
  const forgetStale = async ({ key }: KeyedJob): Promise<void> => {
    const earlier = await queue.getJob(key);
    const result = earlier && resultOf(earlier);
    if (result && (force || !(await isIntact(result)))) await queue.remove(key);
  };
  await Promise.all(jobs.map(forgetStale));
  await queue.addBulk(
    jobs.map(({ key, job }) => ({ name: 'render', data: job, opts: { ...JOB_OPTIONS, jobId: key } })),
  );
}

/** It polls, because events that are sent while the connection is down can be lost. */
export function queueExecutor(address: QueueAddress, force: boolean, warn: Warn): Executor {
  return (jobs, finish) =>
    withRedis(address, warn, async ({ bullmq, redis }) => {
      const queue = new bullmq.Queue<Job, JobResult>(address.name, { connection: redis }).on('error', ignore);
      for (let i = 0; i < jobs.length; i += WINDOW) await submit(queue, jobs.slice(i, i + WINDOW), force);
      const workers = await queue.getWorkersCount().catch(() => undefined);
      if (workers === 0) warn('no worker is connected yet; start `goldraster worker` with the same --queue');
      let watched: KeyedJob[] = [];
      for (let next = 0; next < jobs.length || watched.length > 0;) {
        while (next < jobs.length && watched.length < WINDOW) watched.push(jobs[next++]);
        const states = await Promise.all(watched.map(({ key }) => queue.getJob(key)));
        const results = states.map((state) => state && resultOf(state));
        for (const [i, result] of results.entries()) if (result) await finish(watched[i], result);
        // Redis forgets its jobs if it restarts without persistence.
        const forgotten = watched.filter((_, i) => !states[i]);
        if (forgotten.length > 0) await submit(queue, forgotten, false);
        watched = watched.filter((_, i) => !results[i]);
        if (!results.some(Boolean)) await sleep(POLL_MILLISECONDS);
      }
      await queue.close();
    });
}

export interface WorkerOptions {
  readonly concurrency: number;
  /** A job goes to another worker once this one has been silent for so long. */
  readonly leaseSeconds: number;
  /** Once this settles, the jobs in hand are finished and no more are taken. */
  readonly stop: Promise<unknown>;
  onReady(): void;
  onResult(job: Job, result: JobResult): void;
  warn: Warn;
}

export function serveQueue(address: QueueAddress, runner: Runner, options: WorkerOptions): Promise<void> {
  return withRedis(address, options.warn, async ({ bullmq, redis }) => {
    const run = async ({ data }: QueuedJob<Job>): Promise<JobResult> => {
      const result = await runJob(data, runner);
      options.onResult(data, result);
      // Throwing asks for another try, perhaps on another machine.
      if (result.transient) throw new Error(result.error);
      return result;
    };
    const lease = Math.ceil(options.leaseSeconds * 1000);
    const worker = new bullmq.Worker<Job, JobResult>(address.name, run, {
      connection: redis,
      concurrency: options.concurrency,
      lockDuration: lease,
      stalledInterval: lease,
      maxStalledCount: TRIES - 1,
    });
    worker.on('error', (error) => {
      if (redis.status === 'ready') options.warn(error.message);
    });
    await worker.waitUntilReady();
    options.onReady();
    await options.stop;
    await worker.close(redis.status !== 'ready');
  });
}
