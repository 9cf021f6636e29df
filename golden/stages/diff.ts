/** Compares an engine's pictures with an exported folder, stage by stage. */
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError } from '../../core/errors.js';
import { fileError } from '../../core/io/files.js';
import { RENDERER_REVISION } from '../../core/revision.js';
import type { Tolerance } from '../compare/tolerance.js';
import type { Picture } from '../compare/types.js';
import { readPicture } from '../store/image-file.js';
import type { Diagnosis } from './diagnose.js';
import { type Exported, openExport, referenceFile } from './folder.js';
import { type ImageName, STAGE_IMAGES, STAGES, type Stage, type StageImage } from './images.js';
import { type Judgement, judge, normalised, pairOf } from './judge.js';

export interface StageDiffOptions {
  /** The default preset is `hardware`. */
  readonly tolerance?: Tolerance;
  readonly threads?: number;
}

export interface CheckedImage extends Judgement {
  readonly name: ImageName;
  readonly file: string;
}

export interface StageResult {
  readonly stage: Stage;
  /** A stage has passed only if all of its pictures were given. */
  readonly status: 'passed' | 'failed' | 'partly checked' | 'not checked';
  readonly images: readonly CheckedImage[];
  readonly missing: readonly ImageName[];
}

export interface StageDiff {
  /** Whether every picture that was given passed. */
  readonly pass: boolean;
  readonly firstDeparture?: Stage;
  readonly stages: readonly StageResult[];
  /** Of the first departure, unless the sizes differ. */
  readonly diagnosis?: Diagnosis;
  readonly warnings: readonly string[];
}

const CHECKED = STAGE_IMAGES.filter(({ stage }) => stage);

const fileNames = ({ name, formats }: StageImage): string[] => formats.map((format) => `${name}.${format}`);

interface Given {
  readonly image: StageImage;
  readonly theirs: Picture;
  readonly checked: CheckedImage;
}

async function check(exportFolder: string, file: string, image: StageImage, tolerance?: Tolerance): Promise<Given> {
  const theirs = normalised(await readPicture(file), image);
  const format = theirs.linear ? 'exr' : 'png';
  if (!image.formats.includes(format))
    throw new InputError(`${file}: ${image.name} must be ${image.formats[0].toUpperCase()}, and this is not`);
  const path = join(exportFolder, referenceFile(image, format));
  const reference = await readPicture(path);
  if (!reference.linear !== !theirs.linear)
    throw new InputError(`${path}: it is not ${format.toUpperCase()}; export the scene again`);
  return { image, theirs, checked: { name: image.name, file, ...judge(image, pairOf(reference, theirs), tolerance) } };
}

function resultOf(stage: Stage, given: readonly Given[]): StageResult {
  const images = given.filter(({ image }) => image.stage === stage).map(({ checked }) => checked);
  const missing = CHECKED.filter(
    (image) => image.stage === stage && !images.some(({ name }) => name === image.name),
  ).map(({ name }) => name);
  const unfailed = missing.length === 0 ? 'passed' : images.length > 0 ? 'partly checked' : 'not checked';
  return { stage, status: images.every(({ comparison }) => comparison.pass) ? unfailed : 'failed', images, missing };
}

async function diagnoseStage(
  exported: Exported,
  stage: Stage,
  given: readonly Given[],
  { tolerance, threads }: StageDiffOptions,
): Promise<Diagnosis | undefined> {
  const failed = given.filter(({ image, checked }) => image.stage === stage && !checked.comparison.pass);
  if (failed.some(({ checked }) => checked.comparison.failures[0].rule === 'size')) return undefined;
  const passed = new Set(given.filter(({ checked }) => checked.comparison.pass).map(({ image }) => image.name));
  const [{ diagnose }, { createCpuBackend }] = await Promise.all([
    import('./diagnose.js'),
    import('../../raster/backend.js'),
  ]);
  const scene = await exported.loadScene(threads);
  await using backend = createCpuBackend({ threads });
  return await diagnose(backend, { scene, options: exported.options, tolerance, failed, passed });
}

function warningsOf({ rendererRevision }: Exported, files: readonly string[], given: readonly Given[]): string[] {
  const known = STAGE_IMAGES.flatMap(fileNames);
  const strays = files.filter((file) => /\.(exr|png)$/i.test(file) && !known.includes(file.toLowerCase()));
  const isDark = ({ linear, pixels }: Picture): boolean =>
    (linear ?? pixels ?? []).every((value, at) => (at & 3) === 3 || value === 0);
  const dark = given.filter(({ checked }) => checked.comparison.pass && isDark(checked.expected));
  return [
    ...strays.map((file) => `${JSON.stringify(file)} is not a stage's picture, and is ignored.`),
    ...dark.map(({ image }) => `The reference for ${image.name} is all zero, so its pass says little.`),
    ...(rendererRevision === RENDERER_REVISION
      ? []
      : [`The export is from renderer revision ${rendererRevision}, and diagnosis uses ${RENDERER_REVISION}.`]),
  ];
}

export async function compareStages(
  exportFolder: string,
  imageFolder: string,
  options: StageDiffOptions,
): Promise<StageDiff> {
  const exported = await openExport(exportFolder);
  const files = await readdir(imageFolder).catch((error) => {
    throw fileError(imageFolder, 'list', error);
  });
  const given: Given[] = [];
  for (const image of CHECKED) {
    const [file] = fileNames(image).flatMap((wanted) => files.filter((name) => name.toLowerCase() === wanted).sort());
    if (file) given.push(await check(exportFolder, join(imageFolder, file), image, options.tolerance));
  }
  if (given.length === 0)
    throw new InputError(`${imageFolder}: it has none of ${CHECKED.flatMap(fileNames).join(', ')}`);

  const stages = STAGES.map((stage) => resultOf(stage, given));
  const firstDeparture = stages.find(({ status }) => status === 'failed')?.stage;
  const diagnosis = firstDeparture && (await diagnoseStage(exported, firstDeparture, given, options));
  return { pass: !firstDeparture, firstDeparture, stages, diagnosis, warnings: warningsOf(exported, files, given) };
}
