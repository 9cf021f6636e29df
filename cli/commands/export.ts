import { join } from 'node:path';
import type { Command } from 'commander';
import { WRITE_OPTIONS } from '../../core/ibl/write.js';
import { refuseToOverwrite } from '../../core/io/files.js';
import { OTHER_OPTIONS } from '../../golden/port/options.js';
import { FILES } from '../../golden/stages/folder.js';
import { type ExportOptions, exportScene } from '../../golden/stages/index.js';
import { addRenderFlags, addSceneFlags, addThreadsFlag, flag, renderOptionsFrom, type SharedFlags } from '../flags.js';
import { loadSceneFrom } from '../open.js';
import { printResult } from '../output.js';

interface Flags extends SharedFlags, Pick<ExportOptions, 'format'> {
  readonly output: string;
}

async function exportFolder(input: string, flags: Flags): Promise<void> {
  const { output, format, threads } = flags;
  await refuseToOverwrite([input], [join(output, FILES.scene)]);
  const options = { ...renderOptionsFrom(flags), format, threads };
  const files = await exportScene(await loadSceneFrom(input, flags), output, options);
  const text = `Wrote ${files.length} files. ${files.at(-1)} has the camera, lights and conventions.`;
  printResult(flags, { version: 1, files }, text);
}

export function define(command: Command): void {
  command
    .argument('<input>', 'a glTF, GLB or scene file, a built-in scene, or - for standard input')
    .requiredOption('-o, --output <folder>', 'where to write the scene, its lighting and the reference pictures')
    .addOption(flag('--format', WRITE_OPTIONS.format, "the environment's files: ktx2 or exr (default: ktx2)"))
    .addHelpText(
      'after',
      '\nHere the default size is 512x512, with one sample. Check your pictures with: goldraster diff FOLDER YOURS',
    );
  addRenderFlags(addThreadsFlag(addSceneFlags(command)), OTHER_OPTIONS).action(exportFolder);
}
