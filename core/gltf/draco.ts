/** KHR_draco_mesh_compression, in memory proportional to what the accessors declare: a stream's own counts are not trusted. */
import type { Budget } from '../scene/limits.js';
import type { Shape, Stored } from './accessor.js';
import { createDracoModule, type DracoModule } from './draco-module.js';
import type { Field } from './field.js';
import { DRACO } from './support.js';
import type { View } from './views.js';

const WORKING_BYTES = 32 * 1024 * 1024;
/** The decoder's connectivity tables take about ten times the size of the mesh. */
const WORKING_FACTOR = 32;
/** Exporters' counts are sometimes a little low, because encoding splits vertices. */
const OUTPUT_FACTOR = 4;

const DAMAGED = 'the Draco data is damaged, or holds more than its accessors declare';

/** One compressed mesh, which several primitives may share. */
interface Stream {
  readonly field: Field;
  /** The id of the Draco attribute that fills each accessor. */
  readonly outputs: Map<Shape, number | 'indices'>;
}

function streamsOf(primitives: readonly Field[], views: readonly View[], shapes: readonly Shape[]): Map<View, Stream> {
  const streams = new Map<View, Stream>();
  for (const primitive of primitives) {
    const field = primitive.extension(DRACO);
    const { outputs } = streams.getOrInsertComputed(field.get('bufferView').pick(views), () => ({
      field,
      outputs: new Map(),
    }));
    const ids = field.get('attributes');
    for (const name of ids.keys()) {
      const shape = primitive.get('attributes').get(name).pickIfPresent(shapes);
      if (shape) outputs.set(shape, ids.get(name).whole() ?? ids.get(name).missing());
    }
    const indices = primitive.get('indices').pickIfPresent(shapes);
    if (indices) outputs.set(indices, 'indices');
  }
  return streams;
}

/** `reserve` is told the size of each array before it is made. */
function decodeStream(
  draco: DracoModule,
  bytes: Uint8Array,
  { outputs }: Stream,
  reserve: (bytes: number) => void,
): [Shape, Stored][] {
  const [decoder, mesh] = [new draco.Decoder(), new draco.Mesh()];
  if (!decoder.DecodeArrayToMesh(bytes, bytes.length, mesh).ok()) throw new Error(DAMAGED);
  const copyOut = (length: number, write: (length: number, address: number) => boolean): ArrayBuffer => {
    reserve(length);
    const address = draco._malloc(length);
    if (!address || !write(length, address)) throw new Error(DAMAGED);
    const copy = draco.HEAPU8.buffer.slice(address, address + length);
    draco._free(address);
    return copy;
  };
  const read = ({ component, size }: Shape, id: number | 'indices'): Stored => {
    if (id === 'indices') {
      return new Uint32Array(copyOut(12 * mesh.num_faces(), (...to) => decoder.GetTrianglesUInt32Array(mesh, ...to)));
    }
    const attribute = decoder.GetAttributeByUniqueId(mesh, id);
    if (!attribute.ptr || attribute.num_components() !== size) throw new Error(DAMAGED);
    const type = draco[`DT_${component.array.name.replace('Array', '').toUpperCase()}`];
    const length = mesh.num_points() * size * component.bytes;
    return new component.array(
      copyOut(length, (...to) => decoder.GetAttributeDataArrayForAllPoints(mesh, attribute, type, ...to)),
    );
  };
  const arrays = [...outputs].map(([shape, id]): [Shape, Stored] => [shape, read(shape, id)]);
  draco.destroy(mesh);
  draco.destroy(decoder);
  return arrays;
}

/** The values of every accessor that these primitives keep in Draco streams. */
export async function decodeDraco(
  primitives: readonly Field[],
  views: readonly View[],
  shapes: readonly Shape[],
  budget: Budget,
): Promise<Map<Shape, Stored>> {
  const streams = streamsOf(primitives, views, shapes);
  let declaredBytes = 0;
  for (const { field, outputs } of streams.values()) {
    for (const { size, count } of outputs.keys()) declaredBytes += 4 * size * count;
    budget.check('geometryBytes', declaredBytes, field);
  }
  const draco = await createDracoModule(WORKING_BYTES + WORKING_FACTOR * declaredBytes);
  let room = OUTPUT_FACTOR * declaredBytes;
  const reserve = (bytes: number): void => {
    room -= bytes;
    if (room < 0) throw new Error(DAMAGED);
  };
  return new Map(
    [...streams].flatMap(([view, stream]) => {
      try {
        return decodeStream(draco, view.bytes, stream, reserve);
      } catch {
        // The decoder also traps or aborts on damage, with messages that mean nothing to a user.
        return stream.field.fail(DAMAGED);
      }
    }),
  );
}
