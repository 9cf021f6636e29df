import { join } from 'node:path';
import type { Command } from 'commander';
import { real } from '../../core/frame/option-kinds.js';
import { resolveOptions } from '../../core/frame/options.js';
import { log2 } from '../../core/math/elementary.js';
import { compareBackends } from '../../golden/compare/backends.js';
import { RENDERER_OPTIONS } from '../../golden/renderer.js';
import { writePicture } from '../../golden/store/image-file.js';
import {
  addComparisonFlags,
  type ComparisonFlags,
  concludeComparison,
  protectInputs,
  toleranceFrom,
} from '../comparison.js';
import { addRenderFlags, addSceneFlags, addThreadsFlag, flag, renderOptionsFrom, type SharedFlags } from '../flags.js';
import { loadSceneFrom, withRenderer } from '../open.js';

interface CompareFlags extends SharedFlags, ComparisonFlags {
  readonly images?: string;
  readonly injectExposure?: number;
}

async function compareScene(input: string, flags: CompareFlags): Promise<void> {
  const options = renderOptionsFrom(flags);
  const scene = await loadSceneFrom(input, flags);
  await protectInputs([input, ...scene.files], flags);
  const exposure = resolveOptions(options, scene.defaults).exposure + log2(1 + (flags.injectExposure ?? 0) / 100);
  const settings = { tolerance: toleranceFrom(flags), gpuOptions: { exposure } };
  const details: Record<string, string> = {};
  const { cpu, gpu, ...result } = await withRenderer({ backend: 'gpu' }, (gpu) => {
    details.adapter = gpu.description;
    return withRenderer({ threads: flags.threads }, (cpu) => compareBackends({ cpu, gpu }, scene, options, settings));
  });

  const { images } = flags;
  if (images !== undefined) {
    details.cpu = join(images, 'cpu.png');
    details.gpu = join(images, 'gpu.png');
    await Promise.all([writePicture(details.cpu, cpu), writePicture(details.gpu, gpu)]);
  }
  const files =
    images === undefined ? {} : { output: join(images, 'heat-map.png'), report: join(images, 'report.html') };
  await concludeComparison(
    { ...result, name: scene.name, labels: ['CPU', 'GPU'], expected: cpu, actual: gpu, details },
    { ...files, ...flags },
  );
}

export function define(command: Command): void {
  command
    .argument('<input>', 'a glTF, GLB or scene file, or the name of a built-in scene')
    .option('--images <folder>', 'write cpu.png, gpu.png, heat-map.png and report.html there')
    .addOption(flag('--backend', RENDERER_OPTIONS.backend, 'accepted as by render; both are always used'))
    .addOption(
      flag('--inject-exposure', real('percent', -99, 1000), "add an error to the GPU's exposure, to see it caught"),
    );
  addRenderFlags(addThreadsFlag(addSceneFlags(addComparisonFlags(command, 'the one named like --sampling, or fxaa'))));
  command.action(compareScene);
}
