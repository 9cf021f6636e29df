import { decodeImage } from '../image/decode.js';
import { imageSize } from '../image/header.js';
import type { ByteImage } from '../image/types.js';
import type { SceneOptions } from './assemble.js';
import type { SceneGraph } from './graph.js';
import type { Budget } from './limits.js';
import type { Material } from './material.js';

interface Pending {
  readonly name: string;
  read(): Promise<Uint8Array>;
}

/** Each image that a material uses, and whether it is only ever a normal map. */
function imagesOf({ nodes }: SceneGraph): Map<ByteImage, boolean> {
  const materials = new Set<Material>();
  for (const primitives of new Set(nodes.map((node) => node.primitives))) {
    for (const { material, variants } of primitives ?? []) {
      materials.add(material);
      for (const variant of variants?.values() ?? []) materials.add(variant);
    }
  }
  const images = new Map<ByteImage, boolean>();
  for (const [slot, { image }] of [...materials].flatMap(({ textures }) => Object.entries(textures))) {
    images.set(image, images.get(image) !== false && (slot === 'normal' || slot === 'clearcoatNormal'));
  }
  return images;
}

/** BC5 and RG8 store only X and Y, and decode with no blue at all. */
function restoreNormalZ({ pixels }: ByteImage): void {
  for (let i = 2; i < pixels.length; i += 4) if (pixels[i] !== 0) return;
  for (let i = 0; i < pixels.length; i += 4) {
    const x = pixels[i] / 127.5 - 1;
    const y = pixels[i + 1] / 127.5 - 1;
    pixels[i + 2] = Math.round(127.5 * (1 + Math.sqrt(Math.max(1 - x * x - y * y, 0))));
  }
}

/** Lets materials be built before their images, so that only images that can reach a pixel are read and decoded. */
export class PendingImages {
  private readonly pending = new Map<ByteImage, Pending>();

  /** An empty image, which is filled in when it is decoded. */
  add(name: string, read: Pending['read']): ByteImage {
    const image = { width: 0, height: 0, pixels: new Uint8Array() };
    this.pending.set(image, { name, read });
    return image;
  }

  /** Checks every header against the limits. The returned function decodes the images. */
  async readUsed(graph: SceneGraph, budget: Budget): Promise<(options: SceneOptions) => Promise<unknown>> {
    const files: { image: ByteImage; name: string; bytes: Uint8Array; mayLackZ: boolean }[] = [];
    for (const [image, holdsNormals] of imagesOf(graph)) {
      const source = this.pending.get(image);
      if (!source) continue;
      const bytes = await source.read();
      const header = imageSize(bytes, source.name);
      budget.spendOnImage(header, source.name);
      files.push({ image, name: source.name, bytes, mayLackZ: holdsNormals && header.format === 'ktx2' });
    }
    // Largest first, so that no thread is left with a long job at the end.
    files.sort((a, b) => b.bytes.length - a.bytes.length);
    return ({ threads, signal }) =>
      Promise.all(
        files.map(async ({ image, name, bytes, mayLackZ }) => {
          Object.assign(image, await decodeImage(bytes, name, { threads, signal }));
          if (mayLackZ) restoreNormalZ(image);
        }),
      );
  }
}
