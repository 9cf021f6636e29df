import type { ByteImage } from '../../core/image/types.js';
import { cross, difference, dot, length } from '../../core/math/vector.js';
import type { TextureBinding } from '../../core/scene/material.js';
import { percent } from '../text.js';
import type { Finding } from './finding.js';
import { interpolate, type Surface, type SurfacePoint, shareOf, texelAt, uvAt } from './surface.js';

const SLOTS = ['normal', 'clearcoatNormal'] as const;

/** Rounding to bytes moves the length by under 0.01, and lossy compression by a few times that. */
const LENGTH_SLACK = 0.1;
const LENGTH_SHARE = 0.1;

/** A twist of less than two codes is rounding noise. */
const FAINTEST_TWIST = 2 * (2 / 255);
const FEWEST_TEXELS = 48;
/** How far the votes must lean, from 0 for a tie to 1 for all of them. */
const LEAN = 0.25;
/** They must also lean this many standard deviations farther than tosses of a coin. */
const SIGNIFICANCE = 3;

function normalAt({ width, pixels }: ByteImage, column: number, row: number): number[] {
  const at = 4 * (row * width + column);
  return Array.from(pixels.subarray(at, at + 3), (byte) => byte / 127.5 - 1);
}

function isUnit(normal: number[]): boolean {
  return Math.abs(length(normal) - 1) <= LENGTH_SLACK && normal[2] > -LENGTH_SLACK;
}

/**
 * The slopes of a real surface have no curl: d(slope x)/dy equals d(slope y)/dx. Inverting green makes them opposite.
 * Gives 1 where the texels say that green points up the image, -1 where they say down, and 0 where they do not say.
 */
function greenDirection(point: SurfacePoint, binding: TextureBinding): number {
  const { image } = binding;
  const [column, row] = texelAt(point, binding);
  if (column < 1 || row < 1 || column > image.width - 2 || row > image.height - 2) return 0;
  const around = [
    [0, -1],
    [0, 1],
    [1, 0],
    [-1, 0],
  ].map(([right, down]) => normalAt(image, column + right, row + down));
  const [above, below, right, left] = around.map(([x, y]) => {
    const z = Math.sqrt(Math.max(1 - x * x - y * y, 0.01));
    return [x / z, y / z];
  });
  const twists = [above[0] - below[0], right[1] - left[1]];
  return twists.every((twist) => Math.abs(twist) > FAINTEST_TWIST) ? Math.sign(twists[0] * twists[1]) : 0;
}

/** 1 where the mesh's tangent frame has its bitangent up the image, as glTF asks, and -1 where it is mirrored. */
function frameDirection(point: SurfacePoint, binding: TextureBinding): number {
  const { positions, normals, tangents } = point.draw;
  if (!normals || !tangents) return 0;
  const corners = [
    [1, 0, 0],
    [0, 1, 0],
    [0, 0, 1],
  ].map((weights) => ({ ...point, weights }));
  const [a, b, c] = corners.map((corner) => uvAt(corner, binding));
  const [p, q, r] = corners.map((corner) => interpolate(corner, positions, 3));
  const anticlockwiseInImage = (b[1] - a[1]) * (c[0] - a[0]) - (b[0] - a[0]) * (c[1] - a[1]);
  const facing = dot(cross(difference(q, p), difference(r, p)), interpolate(point, normals, 3));
  return Math.sign(anticlockwiseInImage * facing * interpolate(point, tangents, 4)[3]);
}

function flipMessage({ points }: Surface, binding: TextureBinding): string | undefined {
  const votes = points
    .map((point) => ({ point, green: greenDirection(point, binding) }))
    .filter(({ green }) => green !== 0)
    .map(({ point, green }) => ({ green, agrees: green * frameDirection(point, binding) }));
  const mean = (key: 'green' | 'agrees'): number => votes.reduce((sum, vote) => sum + vote[key], 0) / votes.length;
  // A map that is read at few places gives the same few votes over and over, which is no evidence.
  const places = new Set(points.map((point) => String(texelAt(point, binding)))).size;
  const needed = Math.max(LEAN, SIGNIFICANCE / Math.sqrt(votes.length));
  if (votes.length === 0 || places < FEWEST_TEXELS || -mean('agrees') < needed) return undefined;
  return mean('green') < 0
    ? 'green probably points down, as in DirectX, and glTF needs it to point up: invert the green channel'
    : "the map looks right, and the mesh's tangents mirror it: check their handedness and the texture transform";
}

export function checkNormalMaps(surface: Surface): Finding[] {
  const { name: material, textures } = surface.material;
  return SLOTS.flatMap((slot): Finding[] => {
    const binding = textures[slot];
    if (!binding) return [];
    const share = shareOf(surface, (point) => !isUnit(normalAt(binding.image, ...texelAt(point, binding))));
    if (share > LENGTH_SHARE) {
      const message = `${percent(share, 2)} of its normals are not unit length or point into the surface: it may be a height map, a two-channel or object-space map, or gamma-encoded`;
      return [{ rule: 'normal-not-unit', material, slot, share, message }];
    }
    const message = flipMessage(surface, binding);
    return message ? [{ rule: 'normal-flipped', material, slot, message }] : [];
  });
}
