/** `verify --scene`: the checked functions in whole frames. */
import { join } from 'node:path';
import type { Command } from 'commander';
import { InputError } from '../core/errors.js';
import { describeComparison } from '../golden/compare/describe.js';
import { heatMap } from '../golden/compare/heat-map.js';
import { verifyPortInScene } from '../golden/port/index.js';
import { OTHER_OPTIONS } from '../golden/port/options.js';
import { writePicture } from '../golden/store/image-file.js';
import type { Check, VerifyOptions } from '../golden/verify/index.js';
import { addComparisonFlags, type ComparisonFlags, protectInputs, toleranceFrom, writeEvidence } from './comparison.js';
import { addRenderFlags, renderOptionsFrom, type SharedFlags } from './flags.js';
import { loadSceneFrom } from './open.js';

export interface FrameFlags extends SharedFlags, ComparisonFlags, Pick<VerifyOptions, 'model' | 'language'> {
  readonly backend?: 'cpu' | 'gpu';
  readonly scene?: string;
  readonly images?: string;
}

/** Each of the flags is refused without `--scene`, as it would do nothing. */
export function addFrameFlags(command: Command): Command {
  const first = command.options.length;
  command
    .optionsGroup('Whole frames:')
    .option('--scene <input>', 'also draw this model or built-in scene with each function in place of ours')
    .option('--env <file|studio|none>', 'its environment (default: studio)')
    .option('--images <folder>', 'write both frames and a heat map for each function, and report.html');
  addRenderFlags(addComparisonFlags(command, 'strict'), [...OTHER_OPTIONS, 'shadingModel', 'background']);
  const added = command.options.slice(first);
  return command.hook('preAction', () => {
    const given = added.find((option) => command.getOptionValue(option.attributeName()) !== undefined);
    if (given && command.opts().scene === undefined) throw new InputError(`${given.long} needs --scene`);
  });
}

export async function checkFrames(
  port: string | URL,
  checks: readonly Check[],
  input: string,
  flags: FrameFlags,
): Promise<{ pass: boolean; data: object; text: string }> {
  const { images, model, language, backend, threads } = flags;
  await protectInputs([`${port}`, input], flags);
  const scene = await loadSceneFrom(input, { ...flags, scene: undefined });
  const { pass, frames, notes } = await verifyPortInScene(port, checks, scene, {
    ...renderOptionsFrom(flags),
    shadingModel: model,
    language,
    backend,
    tolerance: toleranceFrom(flags),
    threads,
  });
  for (const [index, { term, expected, actual, tolerance }] of frames.entries()) {
    if (images === undefined) break;
    const pictures = { reference: expected, port: actual, 'heat-map': heatMap(expected, actual, tolerance) };
    for (const [role, picture] of Object.entries(pictures))
      await writePicture(join(images, `${index + 1}-${term}-${role}.png`), picture);
  }
  const pairs = frames.map((frame) => ({
    ...frame,
    name: `${frame.term}=${frame.expression}`,
    labels: ['Reference', 'Port'] as const,
  }));
  const report = flags.report ?? (images === undefined ? undefined : join(images, 'report.html'));
  const written = await writeEvidence(`${port} in ${scene.name}`, pairs, { ...flags, report }, notes);
  const results = frames.map(({ term, expression, comparison }) => ({ term, expression, comparison }));
  const text = [
    ...frames.map(({ term, comparison }) => `${term} in ${scene.name}: ${describeComparison(comparison)}`),
    ...notes,
    ...Object.values(written).map((path) => `Wrote ${path}`),
  ].join('\n');
  return { pass, data: { name: scene.name, pass, frames: results, notes, ...written }, text };
}
