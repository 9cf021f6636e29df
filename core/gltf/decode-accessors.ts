import type { Budget } from '../scene/limits.js';
import { Accessor, COMPONENT_TYPES, ELEMENT_SIZES, type Shape, type Stored } from './accessor.js';
import type { Field } from './field.js';
import { DRACO } from './support.js';
import type { View } from './views.js';

const INDEX_TYPES = { 5121: COMPONENT_TYPES[5121], 5123: COMPONENT_TYPES[5123], 5125: COMPONENT_TYPES[5125] };

function readShape(field: Field): Shape {
  return {
    component: field.get('componentType').lookUp(COMPONENT_TYPES) ?? field.get('componentType').missing(),
    size: field.get('type').lookUp(ELEMENT_SIZES) ?? field.get('type').missing(),
    count: field.get('count').whole() ?? field.get('count').missing(),
  };
}

/** Checks that the elements lie inside the view that `field` names. The returned function copies them out. */
function locate(field: Field, views: readonly View[], { component, size, count }: Shape): () => Stored {
  const elementBytes = size * component.bytes;
  const { bytes, stride = elementBytes } = field.get('bufferView').pick(views);
  const start = field.get('byteOffset').whole() ?? 0;
  if (stride < elementBytes) field.fail(`its elements take ${elementBytes} bytes, and the stride is only ${stride}`);
  const end = count > 0 ? start + (count - 1) * stride + elementBytes : start;
  if (count > 0 && end > bytes.length)
    field.fail(`${count} elements end at byte ${end} of a buffer view that has ${bytes.length}`);
  return () => new component.array(withoutGaps(bytes.subarray(start, end), count, elementBytes, stride));
}

function withoutGaps(source: Uint8Array, count: number, elementBytes: number, stride: number): ArrayBuffer {
  if (stride === elementBytes) return new Uint8Array(source).buffer;
  const packed = new ArrayBuffer(count * elementBytes);
  const unit = (source.byteOffset | elementBytes | stride) % 4 === 0 ? 4 : 1;
  const from = unit === 4 ? new Int32Array(source.buffer, source.byteOffset, source.length / 4) : source;
  const to = unit === 4 ? new Int32Array(packed) : new Uint8Array(packed);
  const [length, step] = [elementBytes / unit, stride / unit];
  for (let first = 0, at = 0; at < to.length; first += step) {
    for (let i = first; i < first + length; i++) to[at++] = from[i];
  }
  return packed;
}

function applySparse(sparse: Field, views: readonly View[], shape: Shape, stored: Stored): void {
  const { size } = shape;
  const count = sparse.get('count').whole() ?? sparse.get('count').missing();
  if (count > shape.count) sparse.fail(`it replaces ${count} elements of only ${shape.count}`);
  const field = sparse.get('indices');
  const component = field.get('componentType').lookUp(INDEX_TYPES) ?? field.get('componentType').missing();
  const indices = locate(field, views, { component, size: 1, count })();
  const values = locate(sparse.get('values'), views, { ...shape, count })();
  for (let i = 0; i < count; i++) {
    if (indices[i] >= shape.count) field.fail(`index ${indices[i]} is out of range; the count is ${shape.count}`);
    for (let k = 0; k < size; k++) stored[indices[i] * size + k] = values[i * size + k];
  }
}

export async function decodeAccessors(root: Field, views: readonly View[], budget: Budget): Promise<Accessor[]> {
  const fields = root.get('accessors').items();
  const shapes = fields.map(readShape);
  // Every accessor is checked and paid for before any takes memory.
  const copies = fields.map((field, index) => {
    const { component, size, count } = shapes[index];
    const zeros = (): Stored => new component.array(size * count);
    const copy = field.get('bufferView').exists ? locate(field, views, shapes[index]) : zeros;
    budget.spend('geometryBytes', 4 * size * count, field);
    return copy;
  });
  const compressed = root
    .get('meshes')
    .items()
    .flatMap((mesh) => mesh.get('primitives').items())
    .filter((primitive) => primitive.extension(DRACO).exists);
  const decompressed =
    compressed.length > 0
      ? await (await import('./draco.js')).decodeDraco(compressed, views, shapes, budget)
      : undefined;
  return fields.map((field, index) => {
    const shape = shapes[index];
    const stored = decompressed?.get(shape) ?? copies[index]();
    if (field.get('sparse').exists) applySparse(field.get('sparse'), views, shape, stored);
    return new Accessor(field, stored, shape.size, shape.component.one);
  });
}
