/** Turns a tile's visibility buffer into fragments, grouped by shader so that vectors stay full. */
import {
  add,
  bitAnd,
  bitXor,
  broadcast,
  equal,
  forCount,
  forRange,
  type Int,
  intVariable,
  laneBits,
  loadInt,
  loadInts,
  type Mask,
  notEqual,
  repeat,
  selectInt,
  shiftLeft,
  shiftRight,
  storeInt,
  trailingZeros,
  when,
} from '../../core/kernel/index.js';
import { type Samples, TILE_CELLS } from '../geometry/grid.js';
import { shaderOf } from '../geometry/setup.js';
import { cellOffset, SORTED, scratchAt, TILE } from './memory.js';
import type { Queue } from './queue.js';

function queueEachTriangle(queue: Queue, x: Int, y: Int, address: Int, triangles: Int, covered: Int): void {
  when(
    equal(laneBits(equal(triangles, broadcast(triangles, 0))), 15),
    () => queue.add(x, y, loadInt(address, TILE.triangles), covered),
    () => {
      const left = intVariable(covered);
      repeat((exitWhen) => {
        const triangle = loadInt(add(address, shiftLeft(trailingZeros(left.get()), 2)), TILE.triangles);
        const lanes = laneBits(equal(triangles, triangle));
        queue.add(x, y, triangle, lanes);
        left.set(bitXor(left.get(), lanes));
        exitWhen(equal(left.get(), 0));
      });
    },
  );
}

/** Cells are queued column by column in bands, so that a gang is a compact block, on few triangles and few texels. */
const BAND_SHIFT = 2;
const BAND_CELLS = 1 << BAND_SHIFT;

/** Queues every visible (pixel, triangle) pair. Returns whether any sample is left uncovered. */
export function queueVisible(queue: Queue, samples: Samples): Mask {
  const everywhere = intVariable(15);
  forRange(0, TILE_CELLS, BAND_CELLS, (top) =>
    forCount(BAND_CELLS * TILE_CELLS, (index) => {
      const [x, y] = [shiftRight(index, BAND_SHIFT), add(top, bitAnd(index, BAND_CELLS - 1))];
      const address = scratchAt(cellOffset(x, y));
      const triangles = loadInts(address, TILE.triangles);
      const covered = bitXor(laneBits(equal(triangles, 0)), 15);
      everywhere.set(bitAnd(everywhere.get(), covered));
      if (samples === 1) queue.add(x, y, triangles, covered);
      else queueEachTriangle(queue, x, y, address, triangles, covered);
    }),
  );
  return notEqual(everywhere.get(), 15);
}

const counterOf = (shader: Int): Int => scratchAt(shiftLeft(shader, 2));

/** Every shader that may be in the queue must pass through here before `forEachShader`. */
export function resetShaderCount(shader: Int): void {
  storeInt(counterOf(shader), 0, TILE.shaderCounts);
}

/** Adds to a shader's counter, and returns what it held. */
function advance(shader: Int, bytes: Int): Int {
  const before = loadInt(counterOf(shader), TILE.shaderCounts);
  storeInt(counterOf(shader), add(before, bytes), TILE.shaderCounts);
  return before;
}

/** A counting sort of the queue, followed by a visit to each shader's range. */
export function forEachShader(end: Int, visit: (shader: Int, from: Int, to: Int) => void): void {
  const usedBytes = intVariable(0);
  forRange(0, end, 4, (offset) => {
    const shader = shaderOf(loadInt(scratchAt(offset), TILE.queuedTriangles));
    storeInt(scratchAt(usedBytes.get()), shader, TILE.usedShaders);
    usedBytes.set(add(usedBytes.get(), selectInt(equal(advance(shader, 4), 0), 4, 0)));
  });
  const forEachUsed = (body: (shader: Int, counted: Int, start: Int) => Int): void => {
    const start = intVariable(SORTED);
    forRange(0, usedBytes.get(), 4, (offset) => {
      const shader = loadInt(scratchAt(offset), TILE.usedShaders);
      start.set(body(shader, loadInt(counterOf(shader), TILE.shaderCounts), start.get()));
    });
  };
  forEachUsed((shader, bytes, start) => {
    storeInt(counterOf(shader), start, TILE.shaderCounts);
    return add(start, bytes);
  });
  forRange(0, end, 4, (offset) => {
    const triangle = loadInt(scratchAt(offset), TILE.queuedTriangles);
    const target = scratchAt(advance(shaderOf(triangle), 4));
    storeInt(target, triangle, TILE.queuedTriangles);
    storeInt(target, loadInt(scratchAt(offset), TILE.queuedPlaces), TILE.queuedPlaces);
  });
  forEachUsed((shader, finish, start) => {
    visit(shader, start, finish);
    return finish;
  });
}
