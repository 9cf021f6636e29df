/** What the batch and worker commands share. */
import type { Command } from 'commander';
import { whole } from '../core/frame/option-kinds.js';
import type { JobResult } from '../golden/batch/job.js';
import { addBackendFlags, flag } from './flags.js';
import { warn } from './output.js';

export interface QueueFlags {
  readonly queue?: string;
  readonly queueName: string;
  readonly jobs: number;
}

export function addQueueFlags(command: Command, queueHelp: string): Command {
  return addBackendFlags(command)
    .addOption(flag('--jobs', whole(1, 64), 'models in hand at once').default(2))
    .option('--queue <url>', queueHelp)
    .option('--queue-name <name>', 'which queue on that server', 'goldraster');
}

export function printProblems(input: string, { warnings, error }: JobResult): void {
  for (const warning of warnings) warn(warning);
  if (error) console.error(`goldraster: ${error.startsWith(input) ? error : `${input}: ${error}`}`);
}
