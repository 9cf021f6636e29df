import { createHash } from 'node:crypto';
import { discard } from '../discard.js';
import type { EngineOptions } from '../engine/engine.js';
import { kind, real } from '../frame/option-kinds.js';
import { readInput } from '../io/files.js';
import type { Vector3 } from '../math/types.js';
import { type Baker, bakeOnCpu, drawCube } from './bake.js';
import { FACE_NAMES } from './cube.js';
import { cubeRadiance } from './faces.js';
import { lazily } from './lazy.js';
import { panoramaRadiance } from './panorama.js';
import {
  checkPictures,
  contentsOfFolder,
  decodePictures,
  type Picture,
  type PictureSource,
  type Reader,
  readPicture,
} from './pictures.js';
import { BRIGHTEST_INPUT, type Radiance } from './radiance.js';
import { remembered } from './recent.js';
import { STUDIO } from './studio.js';
import type { BakedEnvironment, Environment } from './types.js';
import { bakeUniform, onlyColorOf } from './uniform.js';

export { brdfTable } from './brdf-table.js';
export type { Environment };

/** A string is `'studio'`, `'none'` or a path. docs/environments.md lists what a file or folder may hold. */
export type EnvironmentSource =
  | PictureSource
  | { readonly color: Vector3 }
  /** +X, -X, +Y, -Y, +Z, -Z. */
  | { readonly faces: readonly PictureSource[] }
  /** `amount` is the share of the second, 0.5 by default. */
  | { readonly blend: readonly [EnvironmentSource, EnvironmentSource]; readonly amount?: number }
  | Environment;

export interface EnvironmentOptions extends EngineOptions {
  /** Keeps bakes of files on disk: in the user's cache folder, or in the one named. */
  readonly cache?: boolean | string;
  /** Reads every path in the source, in place of the file system. */
  readonly read?: Reader;
}

interface Loading extends EnvironmentOptions {
  readonly baker: Baker;
}

const listOf = <T>(count: number, items: string, accepts: (item: unknown) => boolean = () => true) =>
  kind<T>(
    undefined,
    `${count} ${items}`,
    (list) => Array.isArray(list) && list.length === count && [...list].every(accepts),
  );

const isRadiance = (value: unknown): boolean => typeof value === 'number' && value >= 0 && value < BRIGHTEST_INPUT;
const COLOR = listOf<Vector3>(3, 'numbers from 0 to 1e30', isRadiance);
const SIX_FACES = listOf<PictureSource[]>(6, 'pictures');
const TWO_SOURCES = listOf<EnvironmentSource[]>(2, 'environments');

function uniform(color: Vector3): Environment {
  const baked = bakeUniform(color);
  return { baked, warnings: [], sky: async () => baked.specular[0] };
}

/** Decodes the pictures for as long as `use` runs. No pictures at all stand for the studio. */
async function withRadiance<T>(
  pictures: readonly Picture[],
  options: EngineOptions,
  use: (radiance: Radiance | { color: Vector3 }) => Promise<T>,
): Promise<T> {
  if (pictures.length === 0) return use(STUDIO);
  const images = await decodePictures(pictures, options);
  const radiance = images.length === 1 ? panoramaRadiance(images[0]) : cubeRadiance(images);
  const color = onlyColorOf(images);
  const result = await use(color ? { color } : radiance);
  // Pixels that were given in memory are the caller's.
  if (pictures.every((picture) => 'bytes' in picture)) for (const { linear } of images) discard(linear);
  return result;
}

/** It decodes the pictures again, which is better than holding their floats for a sky that few renders need. */
function withSky(
  baked: BakedEnvironment,
  pictures: readonly Picture[],
  threads?: number,
): Omit<Environment, 'warnings'> {
  const sky = lazily(() =>
    withRadiance(pictures, { threads }, async (radiance) => {
      if ('color' in radiance || radiance.skySize === radiance.mirrorSize) return baked.specular[0];
      return (await drawCube(radiance, radiance.skySize, { threads })).cube;
    }),
  );
  return { baked, sky };
}

/** Pixels in memory have no key, because their owner may change them for the next load. */
function contentKey(pictures: readonly Picture[]): string | undefined {
  const hash = createHash('sha256');
  for (const picture of pictures) {
    if (!('bytes' in picture)) return undefined;
    hash.update(`${picture.bytes.length}:`).update(picture.bytes);
  }
  return hash.digest('hex');
}

async function fromPictures(
  pictures: readonly Picture[],
  { baker, cache, threads, signal }: Loading,
): Promise<Environment> {
  const warnings = pictures.length > 0 ? checkPictures(pictures) : [];
  const bake = (): Promise<BakedEnvironment> =>
    withRadiance(pictures, { threads, signal }, async (radiance) =>
      'color' in radiance ? bakeUniform(radiance.color) : baker(radiance, { threads, signal }),
    );
  // Only the CPU's bake has the same bits every time.
  const key = baker === bakeOnCpu ? contentKey(pictures) : undefined;
  if (!key) return { ...withSky(await bake(), pictures, threads), warnings };
  const entry = await remembered(key, async () => {
    const baked = cache ? await (await import('./disk-cache.js')).cachedOnDisk(cache, key, bake) : await bake();
    return withSky(baked, pictures, threads);
  });
  return { ...entry, warnings };
}

async function load(source: EnvironmentSource, name: string, loading: Loading): Promise<Environment> {
  const { read = readInput, threads, signal } = loading;
  signal?.throwIfAborted();
  if (source === 'none') return uniform([0, 0, 0]);
  if (source === 'studio') return fromPictures([], loading);
  if (typeof source === 'string') {
    const contents = loading.read ? undefined : await contentsOfFolder(source);
    if (contents) return load(contents, name, loading);
    if (/\.json$/i.test(source)) return (await import('./manifest.js')).openManifest(source, read, { threads, signal });
  } else if (typeof source === 'object' && source !== null) {
    if ('baked' in source) return source;
    if ('color' in source) return uniform(COLOR.check(source.color, `${name}.color`));
    if ('faces' in source) {
      const faces = SIX_FACES.check(source.faces, `${name}.faces`);
      const pictures = faces.map((face, index) => readPicture(face, `${name}, face ${FACE_NAMES[index]}`, read));
      return fromPictures(await Promise.all(pictures), loading);
    }
    if ('blend' in source) {
      const amount = real('share', 0, 1).check(source.amount ?? 0.5, `${name}.amount`);
      const parts = TWO_SOURCES.check(source.blend, `${name}.blend`);
      const [first, second] = await Promise.all(parts.map((part, i) => load(part, `${name}.blend[${i}]`, loading)));
      return (await import('./blend.js')).blendEnvironments(first, second, amount, { threads, signal });
    }
  }
  return fromPictures([await readPicture(source as PictureSource, name, read)], loading);
}

/** `loadEnvironment` with another back end's bake. */
export async function loadEnvironmentWith(
  baker: Baker,
  source: EnvironmentSource,
  options: EnvironmentOptions = {},
): Promise<Environment | undefined> {
  return source === 'none' ? undefined : load(source, 'environment', { ...options, baker });
}

/** Reads and bakes an environment. `'none'` gives `undefined`. */
export function loadEnvironment(
  source: EnvironmentSource,
  options?: EnvironmentOptions,
): Promise<Environment | undefined> {
  return loadEnvironmentWith(bakeOnCpu, source, options);
}
