import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { InputError } from '../errors.js';
import { MAX_THREADS } from './protocol.js';

/** How many cores' worth of time a container may use under cgroup version 1. Node reliably finds only version 2's. */
export function cpuQuota(cgroup = '/sys/fs/cgroup/cpu'): number {
  const read = (file: string): number => Number(readFileSync(join(cgroup, file), 'utf8'));
  try {
    const cores = read('cpu.cfs_quota_us') / read('cpu.cfs_period_us');
    return cores > 0 ? Math.ceil(cores) : Infinity;
  } catch {
    return Infinity;
  }
}

let available: number | undefined;

/** The number of threads to use, the main one included. */
export function threadCount(requested?: number): number {
  available ??= Math.min(availableParallelism(), cpuQuota(), MAX_THREADS);
  if (requested === undefined) return available;
  if (Number.isInteger(requested) && requested >= 1 && requested <= MAX_THREADS) return requested;
  throw new InputError(`threads: expected a whole number from 1 to ${MAX_THREADS}, got ${requested}`);
}
