/** A material's textures as kernel parameters. */

import type { Session } from '../../core/engine/engine.js';
import type { ByteImage, ColorSpace } from '../../core/image/types.js';
import { type Fixed, fixed, type Integer, int } from '../../core/kernel/index.js';
import type { Vector2 } from '../../core/math/types.js';
import {
  type Material,
  type Sampler,
  TEXTURE_SLOTS,
  type TextureBinding,
  type TextureSlot,
  type UvTransform,
} from '../../core/scene/material.js';
import type { TexelFormat } from '../../core/texture/format.js';
import { buildLevels, fillBorders } from '../../core/texture/levels.js';

export interface TextureMap {
  readonly texels: Integer;
  readonly format: TexelFormat;
  /** The slots that this one lookup serves, such as occlusion and metallic-roughness in one image. */
  readonly slots: TextureSlot[];
}

/** Maps of one size that are addressed alike. They share their level, texel positions and filter weights. */
export interface Placement {
  readonly uvSet: Fixed<number>;
  readonly transform?: UvTransform;
  readonly sampler: Sampler;
  readonly size: Vector2;
  readonly lastLevel: number;
  /** For each level: its width and height as floats, its first texel, and that of the next level. */
  readonly levels: Integer;
  readonly maps: TextureMap[];
}

interface Uploaded extends Pick<Placement, 'levels' | 'lastLevel'> {
  readonly texels: Integer;
}

function uploadTexture(
  session: Session,
  image: ByteImage,
  format: TexelFormat,
  { wrapS, wrapT }: Sampler,
): Promise<Uploaded> {
  const repeats = [wrapS === 'repeat', wrapT === 'repeat'] as const;
  return session.resident(image, `${Object.values(format)} ${repeats}`, async () => {
    const texture = await buildLevels(session, image, format);
    await fillBorders(session, texture, repeats);
    const lastLevel = texture.levels.length - 1;
    const rows = texture.levels.map(({ width, height, first }, index, all) => [
      width,
      height,
      int(first),
      int(all[Math.min(index + 1, lastLevel)].first),
    ]);
    return { texels: int(texture.address), levels: int(session.store(rows).address), lastLevel };
  });
}

const SLOTS_WITH_ALPHA: readonly TextureSlot[] = ['specular', 'sheenRoughness', 'specularGlossiness'];

function placementKey({ image, sampler, uvSet, transform }: TextureBinding): string {
  return [image.width, image.height, uvSet, transform, ...Object.values(sampler)].join();
}

export async function placeMaps(
  session: Session,
  { textures, alphaMode }: Pick<Material, 'textures' | 'alphaMode'>,
): Promise<Placement[]> {
  const placements = new Map<string, Placement>();
  for (const [slot, colorSpace] of Object.entries(TEXTURE_SLOTS) as [TextureSlot, ColorSpace][]) {
    const binding = textures[slot];
    if (!binding) continue;
    const { image, sampler, uvSet, transform } = binding;
    const format = {
      colorSpace,
      hasAlpha: slot === 'baseColor' ? alphaMode !== 'opaque' : SLOTS_WITH_ALPHA.includes(slot),
    };
    const { texels, ...levels } = await uploadTexture(session, image, format, sampler);
    const placement = placements.getOrInsertComputed(
      placementKey(binding),
      (): Placement => ({
        uvSet: fixed(uvSet),
        transform,
        sampler,
        size: [image.width, image.height],
        ...levels,
        maps: [],
      }),
    );
    const shared = placement.maps.find((map) => map.texels === texels);
    if (shared) shared.slots.push(slot);
    else placement.maps.push({ texels, format, slots: [slot] });
  }
  return [...placements.values()];
}
