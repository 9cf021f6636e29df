import { InputError } from '../errors.js';
import { dataViewOf } from '../image/bytes.js';
import { parseJson } from '../io/json.js';

const GLB_MAGIC = 0x46546c67;
const JSON_CHUNK = 0x4e4f534a;
const BINARY_CHUNK = 0x004e4942;
const HEADER_BYTES = 12;
const CHUNK_HEADER_BYTES = 8;

export interface Container {
  readonly json: unknown;
  readonly binary?: Uint8Array;
}

function readGlb(bytes: Uint8Array, view: DataView, name: string): Container {
  const fail = (cause: string): never => {
    throw new InputError(`${name}: ${cause}`);
  };
  if (bytes.length < HEADER_BYTES) fail('the file is cut short, inside the GLB header');
  const [version, length] = [view.getUint32(4, true), view.getUint32(8, true)];
  if (version !== 2) fail(`GLB version ${version} is not supported, only version 2`);
  if (length > bytes.length) fail(`the file is cut short: its header says ${length} bytes, and it has ${bytes.length}`);
  const chunks = new Map<number, Uint8Array>();
  for (let at = HEADER_BYTES; at + CHUNK_HEADER_BYTES <= length && chunks.size < 2;) {
    const [size, type] = [view.getUint32(at, true), view.getUint32(at + 4, true)];
    const start = at + CHUNK_HEADER_BYTES;
    if (start + size > length) fail(`the chunk at byte ${at} says ${size} bytes, and only ${length - start} remain`);
    if (type === JSON_CHUNK || type === BINARY_CHUNK) chunks.set(type, bytes.subarray(start, start + size));
    at = start + size;
  }
  const json = chunks.get(JSON_CHUNK) ?? fail('the GLB has no JSON chunk');
  return { json: parseJson(json, name), binary: chunks.get(BINARY_CHUNK) };
}

/** The JSON of a model or scene file, with the binary chunk of a GLB. The content decides which it is, never the name. */
export function readContainer(bytes: Uint8Array, name: string): Container {
  if (bytes.length === 0) throw new InputError(`${name}: the file is empty`);
  const view = dataViewOf(bytes);
  if (bytes.length >= 4 && view.getUint32(0, true) === GLB_MAGIC) return readGlb(bytes, view, name);
  if (!/^\s*(\{|$)/.test(new TextDecoder().decode(bytes.subarray(0, 64)))) {
    throw new InputError(`${name}: not a GLB, nor glTF or a scene file in UTF-8 JSON`);
  }
  return { json: parseJson(bytes, name) };
}
