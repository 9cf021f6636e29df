/** Writes a finished tile out. */
import type { Session } from '../../core/engine/engine.js';
import {
  add,
  anyInGang,
  type Bound,
  bitAnd,
  bitOr,
  defineKernel,
  eachLane,
  type Fixed,
  type Float,
  fixed,
  floatBits,
  forCount,
  forRange,
  gang,
  type Int,
  type Kernel,
  loadFloats,
  min,
  mul,
  notEqual,
  shiftRight,
  sub,
  transpose,
  type Vec4,
  when,
} from '../../core/kernel/index.js';
import type { Vector4 } from '../../core/math/types.js';
import { type Samples, tilePixels } from '../geometry/grid.js';
import { fetchRow, type Output, writePixels } from '../output.js';
import { colorOffset, scratchAt, TILE, tileOrigin } from './memory.js';

/** Summed in pairs, so that four equal samples give exactly their own value. */
export function averageSamples(pixel: Int, offset: number, samples: Samples): Float {
  const sample = (index: number): Float => loadFloats(pixel, offset + 16 * index);
  return samples === 1 ? sample(0) : mul(add(add(sample(0), sample(1)), add(sample(2), sample(3))), 0.25);
}

interface Resolve {
  readonly output: Output;
  readonly samples: Fixed<Samples>;
  /** Stands for the colours of a tile that has no triangles. */
  readonly blank?: Vector4;
}

/** A gang takes a compact block, which is more often empty than a row is. */
const BLOCK = { width: 16, height: 4, rowShift: 6 };

const resolveColor: Kernel<Resolve> = defineKernel('resolve', ({ output, samples, blank }) => {
  const [left, top] = tileOrigin();
  const [width, height] = [sub(output.width, left), sub(output.height, top)].map((rest) =>
    min(rest, tilePixels(samples)),
  );
  const resolveVector = (x: Int, y: Int): void => {
    const write = (color: Vec4): void => writePixels(output, add(left, x), add(top, y), color);
    const first = scratchAt(colorOffset(x, y, samples));
    const pixels = eachLane((index) => averageSamples(first, TILE.colors + 16 * samples * index, samples));
    when(
      !blank && anyInGang(notEqual(bitOr(...pixels.map(floatBits)), 0)),
      () => write(transpose(pixels)),
      () => write(blank ?? [0, 0, 0, 0]),
    );
  };
  forCount(height, (y) => fetchRow(output, left, add(top, y), width));
  forRange(0, height, BLOCK.height, (blockY) =>
    forRange(0, width, BLOCK.width, (blockX) =>
      gang(4 * BLOCK.width * BLOCK.height, (offset) => {
        const x = add(blockX, bitAnd(shiftRight(offset, 2), BLOCK.width - 1));
        const y = add(blockY, shiftRight(offset, BLOCK.rowShift));
        // What hangs over the image's edge repeats the last vector.
        resolveVector(min(x, bitAnd(sub(width, 1), -4)), min(y, sub(height, 1)));
      }),
    ),
  );
});

/** Binds the kernel that writes a finished tile out or, given a colour, a tile that has no triangles. */
export type Resolver = (blank?: Vector4) => Bound;

export function resolveTo(session: Session, output: Output, samples: Samples): Resolver {
  return (blank) => session.bind(resolveColor, { output, samples: fixed(samples), blank });
}
