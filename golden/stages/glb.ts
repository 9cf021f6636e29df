/** Writes a posed scene as a plain GLB: world-space vertices, PNG maps, its lights and one camera. */
import { InputError } from '../../core/errors.js';
import { encodeImage } from '../../core/image/encode.js';
import type { ByteImage } from '../../core/image/types.js';
import { combine } from '../../core/math/vector.js';
import type { Material, Sampler, TextureBinding } from '../../core/scene/material.js';
import type { Draw, Light, PosedScene } from '../../core/scene/posed.js';
import { rigidFrame } from '../../core/scene/transform.js';
import { boundsOf } from '../../core/scene/vertices.js';
import type { ExportedCamera } from './camera.js';
import { finiteOrAbsent, type Json, materialJson } from './glb-material.js';

const MODES = { points: 0, lines: 1, triangles: 4 };
const WRAP_MODES = { repeat: 10497, clamp: 33071, mirror: 33648 };
const FILTERS = { nearest: 9728, linear: 9729 };
const MIP_FILTERS = { nearest: { nearest: 9984, linear: 9985 }, linear: { nearest: 9986, linear: 9987 } };
const [UNSIGNED_INT, FLOAT, VERTEX_BUFFER, INDEX_BUFFER] = [5125, 5126, 34962, 34963];
const LIGHTS = 'KHR_lights_punctual';

/** Node reads no larger file. */
const MAX_BYTES = 2 * 1024 * 1024 * 1024 - 1;

function samplerJson({ wrapS, wrapT, magFilter, minFilter, mipFilter }: Sampler): Json {
  return {
    wrapS: WRAP_MODES[wrapS],
    wrapT: WRAP_MODES[wrapT],
    magFilter: FILTERS[magFilter],
    minFilter: (mipFilter === 'none' ? FILTERS : MIP_FILTERS[mipFilter])[minFilter],
  };
}

function lightJson({ type, intensity, range, innerConeAngle, outerConeAngle }: Light): Json {
  const peak = Math.max(...intensity);
  return {
    type,
    color: intensity.map((part) => (peak > 0 ? part / peak : 1)),
    intensity: peak,
    range: type === 'directional' ? undefined : finiteOrAbsent(range),
    spot: type === 'spot' ? { innerConeAngle, outerConeAngle } : undefined,
  };
}

function cameraJson({ type, near: znear, far: zfar, yFov, aspect, halfHeight }: ExportedCamera): Json {
  const shape =
    halfHeight === undefined ? { yfov: yFov, aspectRatio: aspect } : { xmag: halfHeight * aspect, ymag: halfHeight };
  return { type, [type]: { ...shape, znear, zfar } };
}

const padding = (length: number, byte: number): Uint8Array => Buffer.alloc(-length & 3, byte);
const words = (...values: number[]): Uint8Array => new Uint8Array(Uint32Array.from(values).buffer);

class GlbWriter {
  readonly extensionsUsed = new Set<string>();
  private readonly lists = new Map<string, Json[]>();
  private readonly indices = new Map<object, number>();
  private readonly images: ByteImage[] = [];
  private readonly chunks: Uint8Array[] = [];
  private byteLength = 0;

  constructor(private readonly name: string) {}

  add(list: string, json: Json): number {
    return this.lists.getOrInsert(list, []).push(json) - 1;
  }

  mesh({ name, material, topology, indices, positions, normals, tangents, uvSets, colors }: Draw): number {
    const attributes: Json = {
      POSITION: this.accessor(positions, 3, boundsOf(positions)),
      NORMAL: normals && this.accessor(normals, 3),
      TANGENT: tangents && this.accessor(tangents, 4),
      COLOR_0: colors && this.accessor(colors, 4),
    };
    // glTF allows no gap in the numbers, so an unused set repeats a used one.
    for (const [last, uvs] of uvSets)
      for (let set = 0; set <= last; set++) attributes[`TEXCOORD_${set}`] = this.accessor(uvSets.get(set) ?? uvs, 2);
    const primitive = {
      attributes,
      indices: this.accessor(indices, 1),
      mode: MODES[topology],
      material: this.material(material),
    };
    return this.add('meshes', { name, primitives: [primitive] });
  }

  async finish(root: Json): Promise<Uint8Array> {
    for (const image of this.images)
      this.add('images', { mimeType: 'image/png', bufferView: this.view(await encodeImage(image, 'png')) });
    if (this.byteLength > 0) this.add('buffers', { byteLength: this.byteLength });
    const extensionsUsed = this.extensionsUsed.size > 0 ? [...this.extensionsUsed] : undefined;
    const asset = { version: '2.0', generator: 'goldraster' };
    const text = Buffer.from(JSON.stringify({ asset, extensionsUsed, ...root, ...Object.fromEntries(this.lists) }));
    const json = Buffer.concat([text, padding(text.length, 0x20)]);
    const binary = this.byteLength > 0 ? [words(this.byteLength), Buffer.from('BIN\0'), ...this.chunks] : [];
    const body = [words(json.length), Buffer.from('JSON'), json, ...binary];
    const length = body.reduce((sum, part) => sum + part.length, 12);
    if (length > MAX_BYTES)
      throw new InputError(`${this.name}: with every instance written out, it is larger than 2 GiB`);
    return Buffer.concat([Buffer.from('glTF'), words(2, length), ...body]);
  }

  private view({ buffer, byteOffset, byteLength }: ArrayBufferView, target?: number): number {
    const index = this.add('bufferViews', { buffer: 0, byteOffset: this.byteLength, byteLength, target });
    this.chunks.push(new Uint8Array(buffer, byteOffset, byteLength), padding(byteLength, 0));
    this.byteLength += byteLength + (-byteLength & 3);
    return index;
  }

  private accessor(values: Float32Array | Uint32Array, size: number, more?: object): number {
    return this.indices.getOrInsertComputed(values, () =>
      this.add('accessors', {
        bufferView: this.view(values, size === 1 ? INDEX_BUFFER : VERTEX_BUFFER),
        componentType: size === 1 ? UNSIGNED_INT : FLOAT,
        type: size === 1 ? 'SCALAR' : `VEC${size}`,
        count: values.length / size,
        ...more,
      }),
    );
  }

  private material(material: Material): number {
    const json = (): Json => materialJson(material, (binding) => this.texture(binding), this.extensionsUsed);
    return this.indices.getOrInsertComputed(material, () => this.add('materials', json()));
  }

  private texture(binding: TextureBinding): number {
    const source = this.indices.getOrInsertComputed(binding.image, () => this.images.push(binding.image) - 1);
    return this.indices.getOrInsertComputed(binding, () =>
      this.add('textures', { source, sampler: this.add('samplers', samplerJson(binding.sampler)) }),
    );
  }
}

export function encodeGlb(name: string, { draws, lights }: PosedScene, camera: ExportedCamera): Promise<Uint8Array> {
  const glb = new GlbWriter(name);
  const nodes: Json[] = [
    ...draws.filter(({ indices }) => indices.length > 0).map((draw) => ({ name: draw.name, mesh: glb.mesh(draw) })),
    ...lights.map(({ position, direction }, light) => ({
      matrix: [...rigidFrame(position, combine([-1, direction]), [0, 1, 0])],
      extensions: { [LIGHTS]: { light } },
    })),
    { name: 'camera', matrix: camera.world, camera: glb.add('cameras', cameraJson(camera)) },
  ];
  if (lights.length > 0) glb.extensionsUsed.add(LIGHTS);
  return glb.finish({
    extensions: lights.length > 0 ? { [LIGHTS]: { lights: lights.map(lightJson) } } : undefined,
    scene: glb.add('scenes', { nodes: nodes.map((node) => glb.add('nodes', node)) }),
  });
}
