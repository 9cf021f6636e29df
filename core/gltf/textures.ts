import { quote } from '../errors.js';
import type { ByteImage } from '../image/types.js';
import type { Sampler } from '../scene/material.js';
import type { PendingImages } from '../scene/pending-images.js';
import type { Resources } from '../scene/resources.js';
import type { Field } from './field.js';
import type { ReadTexture } from './material-extensions.js';
import { IMAGE_EXTENSIONS } from './support.js';
import type { View } from './views.js';

const WRAP_MODES = { 10497: 'repeat', 33071: 'clamp', 33648: 'mirror' } as const;
const MAG_FILTERS = { 9728: 'nearest', 9729: 'linear' } as const;
const MIN_FILTERS = {
  9728: { minFilter: 'nearest', mipFilter: 'none' },
  9729: { minFilter: 'linear', mipFilter: 'none' },
  9984: { minFilter: 'nearest', mipFilter: 'nearest' },
  9985: { minFilter: 'linear', mipFilter: 'nearest' },
  9986: { minFilter: 'nearest', mipFilter: 'linear' },
  9987: { minFilter: 'linear', mipFilter: 'linear' },
} as const;

function readSampler(field: Field): Partial<Sampler> {
  return {
    wrapS: field.get('wrapS').lookUp(WRAP_MODES),
    wrapT: field.get('wrapT').lookUp(WRAP_MODES),
    magFilter: field.get('magFilter').lookUp(MAG_FILTERS),
    ...field.get('minFilter').lookUp(MIN_FILTERS),
  };
}

export function textureReader(
  root: Field,
  views: readonly View[],
  resources: Resources,
  pending: PendingImages,
): ReadTexture {
  const [textures, samplers, images] = ['textures', 'samplers', 'images'].map((key) => root.get(key).items());
  const bySource = new Map<string | View, ByteImage>();

  const imageOf = (image: Field): ByteImage => {
    const source = image.get('uri').text() ?? image.get('bufferView').pick(views);
    return bySource.getOrInsertComputed(source, () => {
      if (typeof source !== 'string') return pending.add(`${root.place}: ${image.label}`, async () => source.bytes);
      const name = /^data:/i.test(source) ? image.label : `${image.path} ${quote(source)}`;
      return pending.add(`${root.place}: ${name}`, () => resources.readUri(source, image.place));
    });
  };

  return (info) => {
    if (!info.exists) return undefined;
    const texture = info.get('index').pick(textures);
    const holders = [...IMAGE_EXTENSIONS.map((name) => texture.extension(name)), texture];
    const source = holders.map((holder) => holder.get('source')).find(({ exists }) => exists);
    if (!source) {
      texture.warn('has no image in a supported format, and is ignored');
      return undefined;
    }
    const sampler = texture.get('sampler').pickIfPresent(samplers);
    const transform = info.extension('KHR_texture_transform');
    return {
      image: imageOf(source.pick(images)),
      sampler: sampler && readSampler(sampler),
      uvSet: transform.get('texCoord').whole() ?? info.get('texCoord').whole(),
      offset: transform.get('offset').vector(2),
      rotation: transform.get('rotation').number(),
      scale: transform.get('scale').vector(2),
    };
  };
}
