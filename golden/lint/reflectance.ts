import { linearToSrgbByte } from '../../core/image/srgb.js';
import { dot } from '../../core/math/vector.js';
import { LUMINANCE } from '../../core/optics/luminance.js';
import { percent } from '../text.js';
import type { Finding } from './finding.js';
import { baseColorAt, mapAt, metallicAt, type Surface, type SurfacePoint, shareOf } from './surface.js';

/** 8-bit sRGB codes: about charcoal, fresh snow and the dullest clean metals. */
const DARKEST_DIELECTRIC = 30;
const BRIGHTEST_DIELECTRIC = 243;
const DARKEST_METAL = 170;
const ALBEDO_SHARE = 0.1;

/** Within this of 0 or 1, metallic counts as one or the other. */
const METALLIC_SLACK = 0.1;
/** Dust, rust and the edges between materials are rightly in between, but they do not cover most of a surface. */
const METALLIC_SHARE = 0.5;

const isDielectric = (point: SurfacePoint): boolean => metallicAt(point) <= METALLIC_SLACK;
const isMetal = (point: SurfacePoint): boolean => metallicAt(point) >= 1 - METALLIC_SLACK;

/** A saturated colour is judged too dark only by its brightest channel, and too bright only by its luminance. */
function brightest(point: SurfacePoint): number {
  return linearToSrgbByte(Math.max(...baseColorAt(point).slice(0, 3)));
}

function luminance(point: SurfacePoint): number {
  const [red, green, blue] = baseColorAt(point);
  return linearToSrgbByte(dot([red, green, blue], LUMINANCE));
}

/** Glass is rightly white, and lamps and velvet are rightly black. */
function showsAlbedo(point: SurfacePoint): boolean {
  const { transmission, sheen, emissive } = point.draw.material;
  const glow = mapAt(point, 'emissive');
  const seenThrough = (transmission?.factor ?? 0) * mapAt(point, 'transmission')[0];
  return !sheen && seenThrough < 0.5 && emissive.every((value, k) => value * glow[k] < 0.05);
}

const ALBEDO_FAULTS: readonly (readonly [string, (point: SurfacePoint) => boolean])[] = [
  [
    `a non-metal darker than charcoal (below sRGB ${DARKEST_DIELECTRIC})`,
    (point) => isDielectric(point) && brightest(point) < DARKEST_DIELECTRIC,
  ],
  [
    `a non-metal brighter than snow (above sRGB ${BRIGHTEST_DIELECTRIC})`,
    (point) => isDielectric(point) && luminance(point) > BRIGHTEST_DIELECTRIC,
  ],
  [
    `a metal darker than any real one (below sRGB ${DARKEST_METAL})`,
    (point) => isMetal(point) && brightest(point) < DARKEST_METAL,
  ],
];

export function checkAlbedo(surface: Surface): Finding[] {
  const { name, textures, specularGlossiness } = surface.material;
  if (specularGlossiness) return [];
  return ALBEDO_FAULTS.flatMap(([fault, holds]): Finding[] => {
    const share = shareOf(surface, (point) => holds(point) && showsAlbedo(point));
    if (share <= ALBEDO_SHARE) return [];
    const message = `${percent(share, 2)} of the surface is ${fault}`;
    return [{ rule: 'albedo-range', material: name, slot: textures.baseColor && 'baseColor', share, message }];
  });
}

export function checkMetallic(surface: Surface): Finding[] {
  const { name, textures, specularGlossiness } = surface.material;
  const share = specularGlossiness ? 0 : shareOf(surface, (point) => !isDielectric(point) && !isMetal(point));
  if (share <= METALLIC_SHARE) return [];
  const message = `${percent(share, 2)} of the surface is neither metal nor non-metal (metallic between ${METALLIC_SLACK} and ${1 - METALLIC_SLACK})`;
  return [
    {
      rule: 'metallic-not-binary',
      material: name,
      slot: textures.metallicRoughness && 'metallicRoughness',
      share,
      message,
    },
  ];
}
