/** The last few environments that were loaded in this process, so that many scenes share one bake and one upload. */
import { keepRecent } from '../keep-recent.js';
import type { Environment } from './types.js';

type Entry = Omit<Environment, 'warnings'>;

const KEPT = 4;

/** Oldest use first. */
const recent = new Map<string, Promise<Entry>>();

export async function remembered(key: string, create: () => Promise<Entry>): Promise<Entry> {
  const known = recent.get(key);
  const entry = keepRecent(recent, key, known ?? create(), KEPT);
  try {
    return await entry;
  } catch (error) {
    if (recent.get(key) === entry) recent.delete(key);
    // Another caller's failure may be its own abort, and names its own file.
    if (known) return remembered(key, create);
    throw error;
  }
}
