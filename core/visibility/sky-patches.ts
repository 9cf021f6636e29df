/** Splits an environment into patches that each stand for one distant light. Bright parts get smaller patches. */

import { FACES, pointOnFace, texelIndex } from '../ibl/cube.js';
import type { BakedEnvironment } from '../ibl/types.js';
import type { Vector3 } from '../math/types.js';
import { combine, dot, length, unit } from '../math/vector.js';
import { LUMINANCE } from '../optics/luminance.js';

export interface Patch {
  readonly direction: Vector3;
  readonly illuminance: Vector3;
}

interface Cell extends Patch {
  readonly solidAngle: number;
}

type Weighted = Cell & { readonly weight: number };

const CELLS_ACROSS = 32;

/** The sharpest level, averaged down to a grid on each face. */
function cellsOf({ specular: [{ size, texels }], scale }: BakedEnvironment): Cell[] {
  const cells: Cell[] = [];
  const step = Math.max(size / CELLS_ACROSS, 1);
  for (let index = 0; index < 6 * CELLS_ACROSS * CELLS_ACROSS; index++) {
    const [column, row, face] = [
      index % CELLS_ACROSS,
      Math.floor(index / CELLS_ACROSS) % CELLS_ACROSS,
      Math.floor(index / (CELLS_ACROSS * CELLS_ACROSS)),
    ];
    const [left, top] = [column, row].map((cell) => Math.floor((cell * size) / CELLS_ACROSS));
    const sum = [0, 0, 0];
    for (let y = top; y < top + step; y++) {
      for (let at = texelIndex(size, face, left, y), end = at + 4 * step; at < end; at += 4) {
        for (let channel = 0; channel < 3; channel++) sum[channel] += texels[at + channel];
      }
    }
    const point = pointOnFace(
      FACES[face],
      (2 * column + 1) / CELLS_ACROSS - 1,
      (2 * row + 1) / CELLS_ACROSS - 1,
    ) as Vector3;
    const solidAngle = 4 / (CELLS_ACROSS * CELLS_ACROSS * dot(point, point) * length(point));
    cells.push({
      direction: unit(point),
      illuminance: combine([(scale * solidAngle) / (step * step), sum]),
      solidAngle,
    });
  }
  return cells;
}

function sumOver(cells: readonly Weighted[], term: (cell: Weighted) => number): number {
  return cells.reduce((sum, cell) => sum + term(cell), 0);
}

function vectorSum(cells: readonly Weighted[], term: (cell: Weighted, axis: number) => number): Vector3 {
  return [
    sumOver(cells, (cell) => term(cell, 0)),
    sumOver(cells, (cell) => term(cell, 1)),
    sumOver(cells, (cell) => term(cell, 2)),
  ];
}

/** The cells on each side of their mean, along the axis on which they are most spread out. */
function halve(cells: readonly Weighted[]): { cells: readonly Weighted[]; halves: Weighted[][]; spread: number } {
  const mean = combine([
    1 / sumOver(cells, ({ weight }) => weight),
    vectorSum(cells, ({ weight, direction }, axis) => weight * direction[axis]),
  ]);
  const spreads = vectorSum(
    cells,
    ({ weight, direction }, axis) => weight * (direction[axis] - mean[axis]) * (direction[axis] - mean[axis]),
  );
  const axis = spreads.indexOf(Math.max(...spreads));
  const halves = [true, false].map((below) => cells.filter(({ direction }) => direction[axis] < mean[axis] === below));
  return { cells, halves, spread: halves.every((half) => half.length > 0) ? spreads[axis] : 0 };
}

export interface Patching {
  readonly count: number;
  /** How much light from a direction matters. */
  readonly importance: (direction: Vector3) => number;
  /** This share of the mean brightness is added everywhere when choosing patches, so that dim parts get some too. */
  readonly evenShare: number;
}

function split(cells: readonly Cell[], { count, importance, evenShare }: Patching): Patch[] {
  const mean = cells.reduce((sum, cell) => sum + dot(cell.illuminance, LUMINANCE), 0) / (4 * Math.PI);
  const weighted = cells
    .map((cell) => ({
      ...cell,
      weight: importance(cell.direction) * (dot(cell.illuminance, LUMINANCE) + evenShare * mean * cell.solidAngle),
    }))
    .filter(({ weight }) => weight > 0);
  const groups = weighted.length > 0 ? [halve(weighted)] : [];
  while (groups.length < count && groups[0]?.spread > 0) {
    groups.splice(0, 1, ...groups[0].halves.map(halve));
    groups.sort((a, b) => b.spread - a.spread);
  }
  return groups.map((group) => ({
    direction: unit(vectorSum(group.cells, ({ weight, direction }, axis) => weight * direction[axis])),
    illuminance: vectorSum(group.cells, ({ illuminance }, channel) => illuminance[channel]),
  }));
}

const known = new WeakMap<BakedEnvironment, Map<Patching, Patch[]>>();

export function skyPatches(baked: BakedEnvironment, patching: Patching): Patch[] {
  const byPatching = known.getOrInsertComputed(baked, () => new Map());
  return byPatching.getOrInsertComputed(patching, () => split(cellsOf(baked), patching));
}
