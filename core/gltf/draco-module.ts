import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';

export interface DracoAttribute {
  readonly ptr: number;
  num_components(): number;
}

export interface DracoMesh {
  num_points(): number;
  num_faces(): number;
}

/** The part of draco3dgltf's decoder that is used. The package has no types. */
export interface DracoModule {
  readonly HEAPU8: Uint8Array<ArrayBuffer>;
  readonly Mesh: new () => DracoMesh;
  readonly Decoder: new () => {
    DecodeArrayToMesh(bytes: Uint8Array, length: number, mesh: DracoMesh): { ok(): boolean };
    GetAttributeByUniqueId(mesh: DracoMesh, id: number): DracoAttribute;
    GetAttributeDataArrayForAllPoints(
      mesh: DracoMesh,
      attribute: DracoAttribute,
      dataType: number,
      length: number,
      address: number,
    ): boolean;
    GetTrianglesUInt32Array(mesh: DracoMesh, length: number, address: number): boolean;
  };
  readonly [dataType: `DT_${string}`]: number;
  _malloc(length: number): number;
  _free(address: number): void;
  destroy(object: object): void;
}

const require = createRequire(import.meta.url);
let compiled: Promise<WebAssembly.Module> | undefined;

function capGrowth(memory: WebAssembly.Memory, maxBytes: number): void {
  const grow = memory.grow.bind(memory);
  memory.grow = (pages) => {
    if (memory.buffer.byteLength + 65536 * pages > maxBytes) throw new RangeError('out of memory');
    return grow(pages);
  };
}

/** Each model gets a new one, so that a damaged stream spoils no later model and the memory is given back. */
export async function createDracoModule(maxBytes: number): Promise<DracoModule> {
  compiled ??= readFile(require.resolve('draco3dgltf/draco_decoder_gltf.wasm')).then((bytes) =>
    WebAssembly.compile(new Uint8Array(bytes)),
  );
  const module = await compiled;
  return require('draco3dgltf/draco_decoder_gltf_nodejs.js')({
    printErr: () => {},
    instantiateWasm(imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void) {
      const instance = new WebAssembly.Instance(module, imports);
      for (const memory of Object.values(instance.exports)) {
        if (memory instanceof WebAssembly.Memory) capGrowth(memory, maxBytes);
      }
      done(instance);
      return instance.exports;
    },
  });
}
