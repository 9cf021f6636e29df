import { AssertionError } from 'node:assert';
import { rm } from 'node:fs/promises';
import { basename, dirname, extname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { InputError } from '../../core/errors.js';
import { isRecord } from '../../core/frame/option-kinds.js';
import { writeAtomically } from '../../core/io/files.js';
import type { Tolerance } from '../compare/tolerance.js';
import type { Picture } from '../compare/types.js';
import { checkGolden, type GoldenCheck, UPDATE_MODES, type UpdateMode } from './golden.js';
import { decodePicture, writePicture } from './image-file.js';

/** A frame, any RGBA image, a canvas's ImageData, or the bytes of an image file. */
export type ImageInput =
  | Picture
  | { readonly width: number; readonly height: number; readonly data: Uint8Array | Uint8ClampedArray }
  | Uint8Array;

export interface GoldenOptions {
  /** The default is `exact`. */
  readonly tolerance?: Tolerance;
}

export interface AssertGoldenOptions extends GoldenOptions {
  /** By default `all` if GOLDRASTER_UPDATE is set, `none` if CI is set, and otherwise `new`. */
  readonly update?: UpdateMode | boolean;
}

/** How a test runner differs from another. */
interface Runner {
  readonly update: UpdateMode;
  readonly howToAccept: string;
  readonly replay?: string;
}

async function pictureOf(image: ImageInput): Promise<Picture> {
  if (ArrayBuffer.isView(image)) return decodePicture(image, 'the received image');
  if (image instanceof Promise) throw new InputError('The received image is a promise. Await it first.');
  return isRecord(image) && 'data' in image
    ? ({ width: image.width, height: image.height, pixels: image.data } as Picture)
    : image;
}

/** Checks an image for a test, and returns the message if it fails. The evidence goes in a folder by the golden. */
export async function matchGolden(
  input: ImageInput,
  path: string,
  { tolerance }: GoldenOptions,
  { update, howToAccept, replay }: Runner,
): Promise<{ readonly check: GoldenCheck; readonly failure?: string }> {
  const actual = await pictureOf(input);
  const check = await checkGolden(path, actual, { tolerance, update });
  const folder = join(dirname(path), '__failures__');
  const name = basename(path);
  const [actualPath, reportPath] = [join(folder, name), join(folder, `${name}.html`)];
  if (check.message === undefined) {
    for (const warning of check.warnings.slice(-1)) console.warn(`${path}: ${warning}`);
    await Promise.all([actualPath, reportPath].map((stale) => rm(stale, { force: true })));
    return { check };
  }

  const { writeReport, reportSection } = await import('../report/report.js');
  const section = await reportSection({ ...check, name: basename(path, extname(path)), tolerance, replay });
  await Promise.all([
    writeReport(reportPath, name, [section]),
    writePicture(actualPath, actual),
    writeAtomically(join(folder, '.gitignore'), '*\n'),
  ]);
  const lines = [check.message, `Golden: ${path}`, `Actual: ${actualPath}`, `Report: ${reportPath}`];
  return { check, failure: [...lines, `If the image is right, ${howToAccept}.`].join('\n') };
}

const isSet = (variable?: string): boolean => !['', '0', 'false'].includes(variable?.toLowerCase() ?? '');

function updateModeOf(update: UpdateMode | boolean = isSet(process.env.GOLDRASTER_UPDATE)): UpdateMode {
  if (update === true) return 'all';
  if (update === false) return isSet(process.env.CI) ? 'none' : 'new';
  if (UPDATE_MODES.includes(update)) return update;
  throw new InputError(
    `update must be true, false or one of ${UPDATE_MODES.join(', ')}, not ${JSON.stringify(update)}`,
  );
}

/** Throws an AssertionError unless the image matches the PNG or EXR file. It suits any test runner. */
export async function assertGolden(
  image: ImageInput,
  file: string | URL,
  options: AssertGoldenOptions = {},
): Promise<GoldenCheck> {
  const path = typeof file === 'string' ? resolve(file) : fileURLToPath(file);
  const runner = { update: updateModeOf(options.update), howToAccept: 'run again with GOLDRASTER_UPDATE=1' };
  const { check, failure } = await matchGolden(image, path, options, runner);
  if (failure) throw new AssertionError({ message: failure, stackStartFn: assertGolden });
  return check;
}
