import { messageOf } from '../errors.js';
import type { Budget } from '../scene/limits.js';
import type { Resources } from '../scene/resources.js';
import type { Field } from './field.js';
import { MESHOPT_EXTENSIONS } from './support.js';

export interface View {
  readonly bytes: Uint8Array;
  readonly stride?: number;
}

const MAX_STRIDE = 256;
const MESHOPT_MODES = { ATTRIBUTES: 'ATTRIBUTES', TRIANGLES: 'TRIANGLES', INDICES: 'INDICES' };

/** The strides that each meshopt filter works on. The decoder does not check them. */
const MESHOPT_FILTERS: Record<string, (stride: number) => boolean> = {
  NONE: () => true,
  OCTAHEDRAL: (stride) => stride === 4 || stride === 8,
  QUATERNION: (stride) => stride === 8,
  EXPONENTIAL: () => true,
  COLOR: (stride) => stride === 4 || stride === 8,
};

async function decompress(field: Field, compressed: Uint8Array, budget: Budget): Promise<Uint8Array> {
  const count = field.get('count').whole(1) ?? field.get('count').missing();
  const stride = field.get('byteStride').whole(1) ?? field.get('byteStride').missing();
  const mode = field.get('mode').lookUp(MESHOPT_MODES) ?? field.get('mode').missing();
  const suitsFilter = field.get('filter').lookUp(MESHOPT_FILTERS) ?? MESHOPT_FILTERS.NONE;
  const suitsMode = mode === 'ATTRIBUTES' ? stride % 4 === 0 && stride <= MAX_STRIDE : stride === 2 || stride === 4;
  if (!suitsMode || !suitsFilter(stride)) field.fail(`a stride of ${stride} does not suit its mode and filter`);
  if (mode === 'TRIANGLES' && count % 3 !== 0) field.fail(`${count} indices are not whole triangles`);
  budget.spend('geometryBytes', count * stride, field);
  // The codecs cannot pack more tightly than this, so a larger count is a lie.
  if (count * stride > 1024 * compressed.length) field.fail(`${compressed.length} bytes cannot hold ${count} elements`);
  const { MeshoptDecoder } = await import('meshoptimizer/decoder');
  await MeshoptDecoder.ready;
  const bytes = new Uint8Array(count * stride);
  try {
    MeshoptDecoder.decodeGltfBuffer(bytes, count, stride, compressed, mode, field.get('filter').text());
  } catch (error) {
    field.fail(`cannot decode: ${messageOf(error)}`);
  }
  return bytes;
}

/** Every buffer view's bytes, in bounds and decompressed. A buffer that no view needs is not read. */
export async function readViews(
  root: Field,
  binary: Uint8Array | undefined,
  resources: Resources,
  budget: Budget,
): Promise<View[]> {
  const buffers = root.get('buffers').items();
  const loaded = new Map<Field, Promise<Uint8Array>>();

  const load = async (buffer: Field): Promise<Uint8Array> => {
    const uri = buffer.get('uri').text();
    const own = buffer === buffers[0] ? binary : undefined;
    const bytes =
      uri === undefined
        ? (own ?? buffer.fail('has no uri and no binary chunk'))
        : await resources.readUri(uri, buffer.place);
    const length = buffer.get('byteLength').whole() ?? buffer.get('byteLength').missing();
    if (length > bytes.length)
      buffer.fail(`the data is cut short: byteLength is ${length}, and there are ${bytes.length} bytes`);
    return bytes;
  };

  const slice = async (range: Field): Promise<Uint8Array> => {
    const buffer = range.get('buffer').pick(buffers);
    const start = range.get('byteOffset').whole() ?? 0;
    const end = start + (range.get('byteLength').whole() ?? range.get('byteLength').missing());
    const bytes = await loaded.getOrInsertComputed(buffer, () => load(buffer));
    if (end > bytes.length) range.fail(`it ends at byte ${end} of a buffer that has ${bytes.length}`);
    return bytes.subarray(start, end);
  };

  const views: View[] = [];
  for (const view of root.get('bufferViews').items()) {
    const meshopt = MESHOPT_EXTENSIONS.map((name) => view.extension(name)).find(({ exists }) => exists);
    const bytes = meshopt ? await decompress(meshopt, await slice(meshopt), budget) : await slice(view);
    views.push({ bytes, stride: view.get('byteStride').whole() || undefined });
  }
  return views;
}
