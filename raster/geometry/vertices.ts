/** A draw's vertices and indices in the kernels' memory. */

import type { Session } from '../../core/engine/engine.js';
import type { Draw } from '../../core/scene/posed.js';

/** Where each attribute starts in a vertex, counted in floats. The position comes first. */
export interface VertexLayout {
  /** Equal for equal layouts. */
  readonly key: string;
  readonly floats: number;
  readonly normal?: number;
  readonly uvSets: Readonly<Record<number, number>>;
  readonly tangent?: number;
  readonly color?: number;
}

export interface Mesh {
  readonly layout: VertexLayout;
  readonly vertices: number;
  readonly vertexCount: number;
  readonly indices: number;
  readonly triangleCount: number;
}

const layouts = new Map<string, VertexLayout>();

/** Equal layouts are one object, so that shaders can be looked up by it. */
function shared(layout: Omit<VertexLayout, 'key'>): VertexLayout {
  const key = JSON.stringify(layout);
  return layouts.getOrInsertComputed(key, () => ({ ...layout, key }));
}

function interleave(session: Session, draw: Draw): Omit<Mesh, 'indices' | 'triangleCount'> {
  const vertexCount = draw.positions.length / 3;
  const columns: { data: Float32Array; size: number; start: number }[] = [];
  let floats = 0;
  const place = (data: Float32Array, size: number): number => {
    columns.push({ data, size, start: floats });
    floats += size;
    return floats - size;
  };
  place(draw.positions, 3);
  const normal = draw.normals && place(draw.normals, 3);
  const uvSets = Object.fromEntries([...draw.uvSets].map(([set, data]) => [set, place(data, 2)]));
  const tangent = draw.tangents && place(draw.tangents, 4);
  const color = draw.colors && place(draw.colors, 4);
  // Vertices are projected four at a time, and an attribute is read as a whole vector.
  const target = session.floats(session.allocate(4 * floats * (vertexCount + 4)), floats * (vertexCount + 4));
  target.fill(0, floats * vertexCount);
  for (const { data, size, start } of columns) {
    for (let from = 0, to = start; from < size * vertexCount; from += size, to += floats) {
      for (let part = 0; part < size; part++) target[to + part] = data[from + part];
    }
  }
  return { layout: shared({ floats, normal, uvSets, tangent, color }), vertices: target.byteOffset, vertexCount };
}

/** Triangles are read four at a time, so three more follow the last. */
export function uploadIndices(session: Session, indices: ArrayLike<number>): number {
  const target = session.ints(session.allocate(4 * (indices.length + 9)), indices.length + 9);
  target.set(indices);
  return target.fill(0, indices.length).byteOffset;
}

export function uploadMesh(session: Session, draw: Draw): Promise<Mesh> {
  return session.resident(draw, 'mesh', async () => {
    const { layout, vertices, vertexCount } = interleave(session, draw);
    // Instances share their indices.
    const indices = await session.resident(draw.indices, 'indices', () => uploadIndices(session, draw.indices));
    return { layout, vertices, vertexCount, indices, triangleCount: draw.indices.length / 3 };
  });
}
