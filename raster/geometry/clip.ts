/** Finds the few triangles that cross the near plane or the guard band, and replaces each with its clipped pieces. */
import type { Session } from '../../core/engine/engine.js';
import { reachOfBox } from '../../core/frame/extent.js';
import {
  add,
  and,
  anyLane,
  bitAnd,
  bitOr,
  defineKernel,
  equal,
  type Integer,
  int,
  intVariable,
  type Kernel,
  LANES,
  lane,
  laneBits,
  mul,
  notEqual,
  selectInt,
  shiftRight,
  storeInt,
  when,
} from '../../core/kernel/index.js';
import type { Bounds, Vector4 } from '../../core/math/types.js';
import { length } from '../../core/math/vector.js';
import { clipTriangle } from './polygon.js';
import { planeDistances, SCREEN_VERTEX_SHIFT, type Viewport } from './project.js';
import { forEachSpan, type SpanJobs, splitSpans } from './spans.js';
import { forEachFour, partOf, type TriangleSpan, vertexBias } from './triangles.js';
import { type Mesh, uploadIndices } from './vertices.js';

/** A mesh's triangles before clipping. */
export interface Unclipped {
  readonly span: TriangleSpan;
  readonly mesh: Mesh;
  readonly bounds: Bounds;
}

/** Gives a test for whether a box comes near any clipping plane. Its margin covers the vertex stage's float32 rounding. */
function nearClipping({ viewProjection, guard }: Viewport): (bounds: Bounds) => boolean {
  const columns = [0, 4, 8, 12].map((start) => [...viewProjection.subarray(start, start + 4)] as unknown as Vector4);
  const byColumn = columns.map((column) => planeDistances(column, guard) as number[]);
  const outward = byColumn[0].map((_, plane) => byColumn.map((distances) => -distances[plane]));
  const lengths = outward.map(length);
  return (bounds) => {
    const { min, max } = bounds;
    const size = Math.max(max[0], max[1], max[2], -min[0], -min[1], -min[2]);
    return outward.some((plane, index) => {
      const rounding = 1e-5 * (size * lengths[index] + Math.abs(plane[3]));
      return !(reachOfBox(bounds, plane) + plane[3] < -rounding);
    });
  };
}

const FIELDS = ['indices', 'screen', 'source'] as const;

/** Each job writes its count, then a (source, triangle) pair for each triangle that is partly outside. */
const findCrossing: Kernel<{ jobs: SpanJobs<(typeof FIELDS)[number]>; found: Integer; jobBytes: Integer }> =
  defineKernel('find clipped', ({ jobs, found, jobBytes }, job) => {
    const list = add(found, mul(job, jobBytes));
    const count = intVariable(0);
    forEachSpan(jobs, job, (span, from, to) =>
      forEachFour(span, from, to, ({ number, exists, corners }) => {
        const planes = corners.map(({ x, inverseWBits }) => selectInt(equal(inverseWBits, 0), x, 0));
        const crossing = and(exists, notEqual(bitOr(...planes), 0), equal(bitAnd(...planes), 0));
        when(anyLane(crossing), () => {
          for (const index of LANES) {
            const entry = add(list, mul(count.get(), 8));
            storeInt(entry, span.source, 4);
            storeInt(entry, lane(number, index), 8);
            count.set(add(count.get(), bitAnd(shiftRight(laneBits(crossing), index), 1)));
          }
        });
      }),
    );
    storeInt(list, count.get());
  });

/** For each source that has any, the triangles to clip, in order. */
async function crossingTriangles(
  session: Session,
  sources: readonly Unclipped[],
  viewport: Viewport,
): Promise<Map<number, number[]>> {
  const mayNeedClipping = nearClipping(viewport);
  const candidates = sources.flatMap(({ span, bounds }, source) =>
    mayNeedClipping(bounds) ? [{ ...span, source }] : [],
  );
  const crossing = new Map<number, number[]>();
  if (candidates.length === 0) return crossing;
  const { jobs, jobCount } = splitSpans(session, FIELDS, candidates);
  const jobBytes = 8 * jobs.itemsPerJob.integer + 16;
  const found = session.allocate(jobCount * jobBytes);
  await session.run(findCrossing, { jobs, found: int(found), jobBytes: int(jobBytes) }, jobCount);
  for (let job = 0; job < jobCount; job++) {
    const list = session.ints(found + job * jobBytes, jobBytes / 4);
    for (let at = 1; at < 2 * list[0]; at += 2) crossing.getOrInsert(list[at], []).push(list[at + 1]);
  }
  return crossing;
}

/** Five planes can add five corners to a triangle. Its pieces are a fan. */
const MOST_CORNERS = 8;
const FAN = Array.from({ length: MOST_CORNERS - 2 }, (_, piece) => [0, piece + 1, piece + 2]).flat();

/** The pieces take the place of their triangle, so the order of submission holds. */
function splitAround(
  session: Session,
  { span, mesh }: Unclipped,
  triangles: readonly number[],
  viewport: Viewport,
): TriangleSpan[] {
  const { floats } = mesh.layout;
  const fan = uploadIndices(session, FAN);
  const vertices = session.allocate(4 * floats * MOST_CORNERS * triangles.length);
  const screen = session.allocate(16 * MOST_CORNERS * triangles.length) >>> SCREEN_VERTEX_SHIFT;
  const bias = vertexBias(vertices, screen, floats);
  let [next, used] = [0, 0];
  const spans = triangles.flatMap((triangle) => {
    const corners = [...session.ints(span.indices + 12 * triangle, 3)].map((index) => ({
      attributes: [...session.floats(mesh.vertices + 4 * floats * index, floats)],
      screen: session.ints(16 * (span.screen + index), 4),
    }));
    const polygon = clipTriangle(corners, viewport).slice(0, MOST_CORNERS);
    const pieces = {
      ...span,
      count: polygon.length - 2,
      indices: fan,
      screen: screen + used,
      vertexBias: bias,
      firstId: span.firstId + triangle,
      idStep: 0,
    };
    for (const corner of polygon) {
      session.floats(vertices + 4 * floats * used, floats).set(corner.attributes);
      session.ints(16 * (screen + used++), 4).set(corner.screen);
    }
    const before = partOf(span, next, triangle - next);
    next = triangle + 1;
    return [before, pieces];
  });
  return [...spans, partOf(span, next, span.count - next)].filter(({ count }) => count > 0);
}

export async function clipSpans(
  session: Session,
  sources: readonly Unclipped[],
  viewport: Viewport,
): Promise<TriangleSpan[]> {
  const crossing = await crossingTriangles(session, sources, viewport);
  return sources.flatMap((source, index) => {
    const triangles = crossing.get(index);
    return triangles ? splitAround(session, source, triangles, viewport) : source.span;
  });
}
