import type { Draw } from '../core/scene/posed.js';
import type { Resources } from './resources.js';

export interface Attribute {
  readonly name: string;
  readonly components: number;
}

/** A draw in one buffer: interleaved float vertices, then indices. */
export interface Geometry {
  readonly buffer: GPUBuffer;
  readonly attributes: readonly Attribute[];
  /** The same for all draws with the same attributes. */
  readonly format: string;
  readonly indexOffset: number;
}

interface Stream extends Attribute {
  readonly values: Float32Array;
}

/** With `unshared`, triangle t has vertices 3t to 3t + 2 to itself, so a vertex shader knows which triangle it is in. */
export function geometryOf({ cache, device }: Resources, draw: Draw, unshared: boolean): Geometry {
  return cache.get(['geometry', draw, unshared], () => {
    const streams = streamsOf(draw);
    const { indices } = draw;
    const vertexCount = unshared ? indices.length : draw.positions.length / 3;
    const indexOffset = vertexCount * strideOf(streams) * 4;
    const size = indexOffset + indices.byteLength;
    const usage = GPUBufferUsage.VERTEX | GPUBufferUsage.INDEX;
    const buffer = device.createBuffer({ size, usage, mappedAtCreation: true });
    const contents = buffer.getMappedRange();
    interleave(new Float32Array(contents), streams, vertexCount, unshared ? indices : undefined);
    new Uint32Array(contents, indexOffset).set(unshared ? indices.map((_, corner) => corner) : indices);
    buffer.unmap();
    const attributes = streams.map(({ name, components }) => ({ name, components }));
    const value = { buffer, attributes, format: attributes.map(({ name }) => name).join(), indexOffset };
    return { value, bytes: size, owns: buffer };
  });
}

/** Shader locations follow the order of the attributes. */
export function vertexLayout(attributes: readonly Attribute[]): GPUVertexBufferLayout {
  return {
    arrayStride: strideOf(attributes) * 4,
    attributes: attributes.map(({ components }, shaderLocation) => ({
      shaderLocation,
      format: `float32x${components}` as GPUVertexFormat,
      offset: strideOf(attributes.slice(0, shaderLocation)) * 4,
    })),
  };
}

function streamsOf(draw: Draw): Stream[] {
  return [
    { name: 'position', components: 3, values: draw.positions },
    { name: 'normal', components: 3, values: draw.normals },
    { name: 'tangent', components: 4, values: draw.tangents },
    { name: 'color', components: 4, values: draw.colors },
    ...[...draw.uvSets].sort(([a], [b]) => a - b).map(([set, values]) => ({ name: `uv${set}`, components: 2, values })),
  ].filter((stream): stream is Stream => stream.values !== undefined);
}

function strideOf(attributes: readonly Attribute[]): number {
  return attributes.reduce((sum, { components }) => sum + components, 0);
}

function interleave(target: Float32Array, streams: readonly Stream[], count: number, order?: Uint32Array): void {
  const stride = strideOf(streams);
  let offset = 0;
  for (const { components, values } of streams) {
    for (let vertex = 0; vertex < count; vertex++) {
      const from = (order ? order[vertex] : vertex) * components;
      const to = vertex * stride + offset;
      for (let component = 0; component < components; component++) target[to + component] = values[from + component];
    }
    offset += components;
  }
}
