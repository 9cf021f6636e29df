import { LocalMemory } from '../../core/engine/local-memory.js';
import type { CompiledKernel } from '../../core/engine/protocol.js';
import { bitAnd, type Int, LANES, lane, pickBytes, shiftRightUnsigned, splat } from '../../core/kernel/index.js';
import { compileModule } from '../../core/kernel/module.js';

const MEMORY_BYTES = 9 << 20;

/** One kernel in a memory of its own. */
export class LocalKernel extends LocalMemory {
  readonly run: CompiledKernel;

  constructor(name: string, body: (first: Int, second: Int) => void) {
    super(MEMORY_BYTES);
    this.run = this.load(compileModule(name, body));
  }
}

/** One byte of each of four RGBA pixels. */
export function channelOf(words: Int, channel: number): Int {
  return bitAnd(shiftRightUnsigned(words, 8 * channel), 255);
}

/** The low byte of each lane, as one scalar. */
export function packBytes(value: Int): Int {
  return lane(
    pickBytes(
      value,
      LANES.flatMap(() => [0, 4, 8, 12]),
    ),
    0,
  );
}

/** Each byte of a scalar in a lane of its own. */
export function unpackBytes(word: Int): Int {
  return pickBytes(
    splat(word),
    LANES.flatMap((index) => [index, -1, -1, -1]),
  );
}
