import type { Command } from 'commander';
import { InputError } from '../../core/errors.js';
import { real } from '../../core/frame/option-kinds.js';
import type { SequenceOptions } from '../../core/frame/sequence.js';
import { planJobs } from '../../golden/batch/plan.js';
import { type Executor, localExecutor, type Outcome, runBatch } from '../../golden/batch/run.js';
import { addPictureFlags, addSceneFlags, flag, renderOptionsFrom, type SharedFlags } from '../flags.js';
import { addQueueFlags, printProblems, type QueueFlags } from '../jobs.js';
import { environmentFrom, withRenderer } from '../open.js';
import { EXIT, printResult, progressBar, warn } from '../output.js';

interface Flags extends SharedFlags, SequenceOptions, QueueFlags {
  readonly output?: string;
  readonly quality?: number;
  readonly timeout?: number;
  readonly force?: boolean;
}

const EXAMPLES = `
Examples:
  goldraster batch 'models/*.glb' -o 'out/{name}.png' --size 256
  goldraster batch models -o 'out/{dir}/{name}-{view}.webp' --views front,corner
  goldraster batch jobs.jsonl --queue redis://queue.example:6379`;

async function executorFor(flags: Flags): Promise<Executor> {
  const { queue: url, queueName: name, force = false, threads } = flags;
  if (url === undefined) {
    return (...work) => withRenderer(flags, (renderer) => localExecutor({ renderer, threads }, flags.jobs)(...work));
  }
  if (flags.backend || threads) throw new InputError('with --queue, give --backend and --threads to each worker');
  return (await import('../../golden/batch/queue.js')).queueExecutor({ url, name }, force, warn);
}

async function batch(sources: string[], flags: Flags): Promise<void> {
  const { output, quality, timeout, force, root, scene, views, turntable, fps, backend = 'cpu' } = flags;
  const execute = await executorFor(flags);
  const jobs = await planJobs(sources, {
    output,
    quality,
    timeout,
    load: { environment: environmentFrom(flags), root, scene, limits: flags.limit },
    options: renderOptionsFrom(flags),
    sequence: { views, turntable, fps },
  });
  const progress = progressBar(jobs.length);
  const onOutcome = (outcome: Outcome): void => {
    progress.clear();
    if (outcome.status !== 'skipped') printProblems(outcome.input, outcome);
    progress.advance(outcome.input);
  };
  const outcomes = await runBatch(jobs, execute, { backend, force, onOutcome, warn }).finally(progress.clear);

  const [rendered, skipped, failed] = ['rendered', 'skipped', 'failed'].map(
    (wanted) => outcomes.filter(({ status }) => status === wanted).length,
  );
  const results = outcomes.map(({ input, status, outputs, warnings, error }) => {
    return { input, status, outputs: outputs.map(({ path }) => path), warnings, error };
  });
  printResult(
    flags,
    { rendered, skipped, failed, results },
    `${rendered} rendered, ${skipped} already done, ${failed} failed`,
  );
  if (failed > 0) process.exitCode = outcomes.some(({ transient }) => transient) ? EXIT.backend : EXIT.badInput;
}

export function define(command: Command): void {
  command
    .argument('<inputs...>', 'models, folders, quoted globs or .jsonl manifests')
    .option('-o, --output <template>', 'an image name with {name}, {dir}, {ext}, {view} or {frame} in it')
    .addOption(flag('--timeout', real('seconds', 0.001, 1e6), 'give up on a model after this long'))
    .option('--force', 'render again what an earlier run finished');
  addQueueFlags(addSceneFlags(command), 'leave the rendering to workers on this Redis server');
  addPictureFlags(command).addHelpText('after', EXAMPLES).action(batch);
}
