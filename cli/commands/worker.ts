import type { Command } from 'commander';
import { InputError } from '../../core/errors.js';
import { real } from '../../core/frame/option-kinds.js';
import type { Job, JobResult } from '../../golden/batch/job.js';
import { serveQueue } from '../../golden/batch/queue.js';
import type { RendererOptions } from '../../golden/renderer.js';
import { flag } from '../flags.js';
import { addQueueFlags, printProblems, type QueueFlags } from '../jobs.js';
import { withRenderer } from '../open.js';
import { type JsonFlag, warn } from '../output.js';

interface Flags extends JsonFlag, RendererOptions, QueueFlags {
  readonly lease: number;
}

const STOP_SIGNALS = ['SIGINT', 'SIGTERM'] as const;

/** A second signal finds no handler, and ends the process at once. */
function firstStopSignal(): Promise<void> {
  return new Promise((resolve) => {
    const stop = (): void => {
      for (const signal of STOP_SIGNALS) process.off(signal, stop);
      resolve();
    };
    for (const signal of STOP_SIGNALS) process.on(signal, stop);
  });
}

async function work(flags: Flags): Promise<void> {
  const { queue: url, queueName: name, threads, jobs: concurrency, lease: leaseSeconds } = flags;
  if (url === undefined) throw new InputError('a worker needs --queue redis://host:6379');
  const onResult = (job: Job, result: JobResult): void => {
    const outputs = result.outputs.map(({ path }) => path);
    printProblems(job?.input, result);
    if (flags.json)
      console.log(JSON.stringify({ input: job?.input, outputs, warnings: result.warnings, error: result.error }));
    else for (const path of outputs) console.log(path);
  };
  await withRenderer(flags, (renderer) => {
    const onReady = (): void => console.error(`goldraster: waiting for jobs on "${name}" (${renderer.description})`);
    const options = { concurrency, leaseSeconds, stop: firstStopSignal(), onReady, onResult, warn };
    return serveQueue({ url, name }, { renderer, threads }, options);
  });
}

export function define(command: Command): void {
  addQueueFlags(command, 'the Redis server, as redis://host:6379')
    .addOption(flag('--lease', real('seconds', 1, 3600), "when a silent worker's job goes to another").default(30))
    .action(work);
}
