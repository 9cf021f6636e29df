/** Mistakes in reading maps, and in the tangent frame. */
import type { FramePlan } from '../../../core/frame/types.js';
import { linearToSrgb, srgbToLinear } from '../../../core/image/srgb.js';
import type { ByteImage } from '../../../core/image/types.js';
import { dot, eachLane, mul, normalize, sub, type Vec3, type Vec4, xyz } from '../../../core/kernel/index.js';
import { pow } from '../../../core/math/elementary.js';
import { dot as dotNumbers, unit } from '../../../core/math/vector.js';
import type { TextureSlot } from '../../../core/scene/material.js';
import type { Fragment } from '../../../raster/shading/fragment.js';
import { fromTangentSpace } from '../../../raster/shading/maps.js';
import type { Picture } from '../../compare/types.js';
import { changeMaterials, materialsOf } from '../../port/plans.js';
import type { ImageName } from '../images.js';
import { type Hypothesis, type Shading, shadingWith, varied } from './hypothesis.js';

const SHOWN_BY: Partial<Record<TextureSlot, readonly ImageName[]>> = {
  baseColor: ['albedo'],
  emissive: ['radiance', 'display'],
  normal: ['normal'],
  metallicRoughness: ['roughness', 'metallic'],
  occlusion: ['ibl-diffuse', 'ibl-specular'],
};

function withTexel(fragment: Fragment, slot: TextureSlot, change: (texel: Vec4) => Vec4 | undefined): Fragment {
  const texel = fragment.sample(slot);
  return { ...fragment, sample: (asked) => (asked === slot ? texel && change(texel) : fragment.sample(asked)) };
}

function transposedFrame({ fragment, material: { normalScale } }: Shading): Partial<Shading> {
  const texel = fragment.sample('normal');
  if (!texel) return {};
  const mapped = mul(sub(xyz(texel), 0.5), [normalScale, normalScale, 1] as const);
  const along = (axis: Vec3) => dot(fromTangentSpace(fragment, axis), mapped);
  const normal = normalize([along([1, 0, 0]), along([0, 1, 0]), along([0, 0, 1])] as const);
  return { fragment: { ...withTexel(fragment, 'normal', () => undefined), normal } };
}

function normalMapHypotheses(): Hypothesis[] {
  const flipped = ({ fragment }: Shading): Partial<Shading> => ({
    fragment: withTexel(fragment, 'normal', ([x, y, z, w]) => [x, sub(1, y), z, w]),
  });
  const rightHanded = ({ fragment }: Shading): Partial<Shading> => ({
    fragment: { ...fragment, tangent: fragment.tangent && [...xyz(fragment.tangent), 1] },
  });
  return [
    varied('normal-y-flipped', undefined, ['normal'], shadingWith(flipped)),
    varied('handedness-ignored', undefined, ['normal'], shadingWith(rightHanded)),
    varied('transposed-tbn', undefined, ['normal'], shadingWith(transposedFrame)),
  ];
}

/** For each, where red, green, blue and alpha are taken from. */
const SWIZZLES = [
  ['metallicRoughness', 'Roughness is read from red.', 'rrba'],
  ['metallicRoughness', 'Roughness is read from blue.', 'rbba'],
  ['metallicRoughness', 'Roughness is read from alpha.', 'raba'],
  ['metallicRoughness', 'Metallic is read from red.', 'rgra'],
  ['metallicRoughness', 'Metallic is read from green.', 'rgga'],
  ['metallicRoughness', 'Roughness and metallic are swapped.', 'rbga'],
  ['metallicRoughness', 'Roughness is read from red, and metallic from green.', 'rrga'],
  ['metallicRoughness', 'Both are read from red.', 'rrra'],
  ['occlusion', 'Occlusion is read from green.', 'ggba'],
  ['occlusion', 'Occlusion is read from blue.', 'bgba'],
  ['baseColor', 'Red and blue of the base colour map are swapped.', 'bgra'],
] as const;

function swizzled([slot, detail, order]: (typeof SWIZZLES)[number]): Hypothesis {
  const reorder = (texel: Vec4): Vec4 => eachLane((index) => texel['rgba'.indexOf(order[index])]);
  const variation = shadingWith(({ fragment }) => ({ fragment: withTexel(fragment, slot, reorder) }));
  return varied('wrong-channel', detail, SHOWN_BY[slot] ?? [], variation);
}

const COLOR_MAPS = ['baseColor', 'emissive'] as const;

/** Each curve gives the stored value that we read as the engine reads the original. It acts before filtering. */
const RECODINGS: readonly (readonly [
  Hypothesis['fault'],
  string,
  readonly TextureSlot[],
  (stored: number) => number,
])[] = [
  ['srgb-missing', 'Colour maps are not decoded.', COLOR_MAPS, linearToSrgb],
  ['srgb-doubled', 'Colour maps are decoded twice.', COLOR_MAPS, srgbToLinear],
  [
    'srgb-as-gamma',
    'Colour maps are decoded with a power of 2.2.',
    COLOR_MAPS,
    (stored) => linearToSrgb(pow(stored, 2.2)),
  ],
  ['srgb-on-data', 'It is the normal map.', ['normal'], srgbToLinear],
  ['srgb-on-data', 'It is the metallic-roughness map.', ['metallicRoughness'], srgbToLinear],
  ['srgb-on-data', 'It is the occlusion map.', ['occlusion'], srgbToLinear],
  [
    'srgb-on-data',
    'It is the metallic-roughness and occlusion maps.',
    ['metallicRoughness', 'occlusion'],
    srgbToLinear,
  ],
  ['srgb-on-data', 'It is all of them.', ['normal', 'metallicRoughness', 'occlusion'], srgbToLinear],
];

function withCodes(image: ByteImage, codes: Uint8ClampedArray): ByteImage {
  const pixels = new Uint8Array(image.pixels);
  for (let at = 0; at < pixels.length; at += 4) for (let to = at; to < at + 3; to++) pixels[to] = codes[pixels[to]];
  return { ...image, pixels };
}

function recoded([fault, detail, slots, curve]: (typeof RECODINGS)[number]): Hypothesis {
  const codes = Uint8ClampedArray.from({ length: 256 }, (_, code) => 255 * curve(code / 255));
  const plan: Hypothesis['plan'] = (frame) => {
    const images = new Map<ByteImage, ByteImage>();
    const recode = (image: ByteImage): ByteImage => images.getOrInsertComputed(image, () => withCodes(image, codes));
    return changeMaterials(frame, (material) => {
      const textures = { ...material.textures };
      for (const slot of slots) textures[slot] &&= { ...textures[slot], image: recode(textures[slot].image) };
      return { ...material, textures };
    });
  };
  return { fault, detail, shows: slots.flatMap((slot) => SHOWN_BY[slot] ?? []), plan };
}

function normalsInViewSpace({ width, height, linear = new Float32Array() }: Picture, { view }: FramePlan): Picture {
  const axes = [unit(view.right), unit(view.up), view.forward.map((part) => -part)];
  const turned = linear.map((value, at) =>
    (at & 3) === 3 ? value : dotNumbers(axes[at & 3], linear.subarray(at & ~3, at | 3)),
  );
  return { width, height, linear: turned, pixels: Uint8ClampedArray.from(packed(turned), (value) => 255 * value) };
}

function packed(normals: Float32Array): Float32Array {
  return normals.map((value, at) => ((at & 3) === 3 ? value : 0.5 + 0.5 * value));
}

const NORMAL_ENCODINGS: readonly Hypothesis[] = [
  { fault: 'normal-encoding', detail: 'They are in view space.', only: ['normal'], picture: normalsInViewSpace },
  {
    fault: 'normal-encoding',
    detail: 'The floats hold 0.5 + 0.5 N.',
    only: ['normal'],
    picture: (picture) => ({ ...picture, linear: picture.linear && packed(picture.linear) }),
  },
];

export function surfaceHypotheses(plan: FramePlan): Hypothesis[] {
  const materials = materialsOf(plan);
  const has = (slot: TextureSlot): boolean => materials.some(({ textures }) => textures[slot]);
  return [
    ...(has('normal') ? normalMapHypotheses() : []),
    ...SWIZZLES.filter(([slot]) => has(slot)).map(swizzled),
    ...RECODINGS.filter(([, , slots]) => slots.some(has)).map(recoded),
    ...NORMAL_ENCODINGS,
  ];
}
