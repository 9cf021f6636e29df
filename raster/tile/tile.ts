/** Draws one tile: visibility of solid triangles, their shading, blended triangles in order, then the resolve. */
import {
  add,
  and,
  type Bound,
  defineKernel,
  equal,
  forRange,
  greater,
  greaterEqual,
  type Int,
  type Integer,
  intVariable,
  type Kernel,
  laneBits,
  loadInt,
  loadInts,
  mul,
  notEqual,
  or,
  quotient,
  remainder,
  repeat,
  select,
  selectInt,
  shiftLeft,
  storeFloats,
  storeInt,
  storeInts,
  type Table,
  type Traced,
  type Variable,
  when,
} from '../../core/kernel/index.js';
import type { Bins } from '../geometry/bin.js';
import { loadEdges } from '../geometry/edges.js';
import { TILE_SHIFT, tilePixels } from '../geometry/grid.js';
import { type Screen, shaderOf } from '../geometry/setup.js';
import { type Cell, forEachCell } from './coverage.js';
import { PLANE_BYTES, QUEUE_FLUSH_BYTES, scratchAt, TILE } from './memory.js';
import { Queue, shadeRange } from './queue.js';
import { forEachShader, queueVisible, resetShaderCount } from './visible.js';

export const SHADER_MODES = { opaque: 0, mask: 1, blend: 2 } as const;

export interface Shader {
  readonly mode: Integer;
  /** For a masked surface: writes the depth and triangle of the queued fragments that pass. */
  readonly test: Bound;
  /** Writes or blends the colours of the queued fragments. */
  readonly shade: Bound;
}

export interface TilePass {
  readonly screen: Screen;
  /** Jobs fill a rectangle of tiles, row by row. */
  readonly firstTile: readonly [Integer, Integer];
  readonly columns: Integer;
  readonly bins: Bins;
  readonly shaders: Table<Shader>;
  readonly hasMasks: boolean;
  readonly hasBlending: boolean;
  /** Fills the tile's colours. Absent in a pass that wants only depth. */
  readonly background?: Bound;
  /** Writes the finished tile out. */
  readonly resolve: Bound;
  /** Does all of the work for a tile without triangles. With `'skip'`, such a tile is not written at all. */
  readonly blank?: Bound | 'skip';
}

/** The state of one tile's work. Its methods trace; they do not run. */
class TileDrawing {
  private readonly queue: Queue;
  private readonly cursor: Variable<Int>;
  /** The shader of the latest triangle, and so of all that is queued. */
  private readonly shader = intVariable(-1);
  private readonly shaderChanges = intVariable(0);

  constructor(
    private readonly pass: Traced<TilePass>,
    private readonly firstCell: readonly Int[],
    start: Int,
    private readonly end: Int,
  ) {
    this.queue = new Queue(pass.screen.samples);
    this.cursor = intVariable(start);
  }

  /** Reads each triangle and its corners once in a tight loop, so that their cache misses overlap. */
  fetchTriangles(): void {
    forRange(this.cursor.get(), this.end, 4, (entry) =>
      storeInts(scratchAt(0), loadEdges(loadInt(add(this.pass.bins.entries, entry))).x, TILE.spare),
    );
  }

  findVisibility(): void {
    forRange(0, PLANE_BYTES, 64, (offset) => {
      for (const step of [0, 16, 32, 48])
        for (const plane of [TILE.depths, TILE.triangles]) storeInts(scratchAt(offset), 0, plane + step);
    });
    const { hasMasks } = this.pass;
    this.forEachTriangle(hasMasks ? 'test' : undefined, SHADER_MODES.blend, (triangle, mode) =>
      when(
        and(hasMasks, equal(mode, SHADER_MODES.mask)),
        () =>
          this.walk(triangle, ({ x, y, visible, depth }) => this.queue.add(x, y, triangle, laneBits(visible), depth)),
        () => this.walk(triangle, (cell) => writeVisibility(cell, triangle)),
      ),
    );
  }

  shadeVisible(background: (job: Int) => void): void {
    when(queueVisible(this.queue, this.pass.screen.samples), () => background(0));
    when(
      greater(this.shaderChanges.get(), 1),
      () =>
        forEachShader(this.queue.end.get(), (shader, from, to) =>
          shadeRange(this.pass.shaders.at(shader).shade, from, to),
        ),
      () => this.flush('shade'),
    );
    this.queue.end.set(0);
  }

  blend(): void {
    this.forEachTriangle('shade', undefined, (triangle) =>
      this.walk(triangle, ({ x, y, visible }) => this.queue.add(x, y, triangle, laneBits(visible))),
    );
  }

  private walk(triangle: Int, visit: (cell: Cell) => void): void {
    forEachCell(triangle, this.firstCell, this.pass.screen.samples, visit);
  }

  private flush(stage: 'test' | 'shade'): void {
    const end = this.queue.end.get();
    when(greater(end, 0), () => shadeRange(this.pass.shaders.at(this.shader.get())[stage], 0, end));
    this.queue.end.set(0);
  }

  /** Goes on through the bin until a triangle of `stopMode`. What `draw` queues is passed to the shader's `stage`. */
  private forEachTriangle(
    stage: 'test' | 'shade' | undefined,
    stopMode: number | undefined,
    draw: (triangle: Int, mode: Int) => void,
  ): void {
    repeat((exitWhen) => {
      const cursor = this.cursor.get();
      exitWhen(equal(cursor, this.end));
      const triangle = loadInt(add(this.pass.bins.entries, cursor));
      const shader = shaderOf(triangle);
      const { mode } = this.pass.shaders.at(shader);
      if (stopMode !== undefined) exitWhen(equal(mode, stopMode));
      const changes = notEqual(shader, this.shader.get());
      if (stage) when(or(changes, greaterEqual(this.queue.end.get(), QUEUE_FLUSH_BYTES)), () => this.flush(stage));
      when(changes, () => {
        resetShaderCount(shader);
        this.shader.set(shader);
        this.shaderChanges.set(add(this.shaderChanges.get(), 1));
      });
      draw(triangle, mode);
      this.cursor.set(add(cursor, 4));
    });
    if (stage) this.flush(stage);
  }
}

export function writeVisibility({ address, visible, depth, oldDepth }: Omit<Cell, 'x' | 'y'>, triangle: Int): void {
  storeFloats(address, select(visible, depth, oldDepth), TILE.depths);
  storeInts(address, selectInt(visible, triangle, loadInts(address, TILE.triangles)), TILE.triangles);
}

export const drawTile: Kernel<TilePass> = defineKernel('tile', (pass, job) => {
  const { screen, firstTile, columns, bins, background, blank } = pass;
  const position = [add(firstTile[0], remainder(job, columns)), add(firstTile[1], quotient(job, columns))];
  const tile = add(mul(position[1], screen.tilesAcross), position[0]);
  for (const axis of [0, 1])
    storeInt(scratchAt(0), mul(position[axis], tilePixels(screen.samples)), TILE.origin + 4 * axis);
  const [start, end] = [0, 4].map((offset) => loadInt(add(bins.starts, shiftLeft(tile, 2)), offset));
  when(
    and(blank !== undefined, equal(start, end)),
    () => blank !== 'skip' && blank?.(0),
    () => {
      const drawing = new TileDrawing(
        pass,
        position.map((index) => shiftLeft(index, TILE_SHIFT)),
        start,
        end,
      );
      drawing.fetchTriangles();
      drawing.findVisibility();
      if (background) drawing.shadeVisible(background);
      if (background && pass.hasBlending) drawing.blend();
      pass.resolve(0);
    },
  );
});
