import { parse } from 'node:path';
import type { Command } from 'commander';
import { InputError } from '../../core/errors.js';
import { oneOf } from '../../core/frame/option-kinds.js';
import { listShots, type SequenceOptions, type Shot } from '../../core/frame/sequence.js';
import { encodeImage, formatOf, type ImageFormat, isFloatFormat, OUTPUT_FORMATS } from '../../core/image/encode.js';
import { refuseToOverwrite, writeAtomically } from '../../core/io/files.js';
import { picturePaths } from '../../core/io/name-template.js';
import {
  addBackendFlags,
  addPictureFlags,
  addSceneFlags,
  flag,
  renderOptionsFrom,
  type SharedFlags,
} from '../flags.js';
import { loadSceneFrom, withRenderer } from '../open.js';
import { printResult, progressBar } from '../output.js';

interface Flags extends SharedFlags, SequenceOptions {
  readonly output: string;
  readonly format?: ImageFormat;
  readonly quality?: number;
}

const STANDARD_STREAM = '-';

const EXAMPLES = `
Examples:
  goldraster render sphere-grid -o spheres.png
  goldraster render chair.glb -o chair.jpg --size 800x600 --env sunset.hdr --background environment
  goldraster render chair.glb -o '{name}-{view}.png' --views front,right,top
  goldraster render chair.glb -o 'turn/{frame}.png' --turntable 36 --orbit 0,70
  cat chair.glb | goldraster render - -o - --format webp > chair.webp`;

function outputPaths(template: string, input: string, shots: readonly Shot[]): string[] {
  if (template === STANDARD_STREAM) return shots.map(() => template);
  return picturePaths(template, { name: input === STANDARD_STREAM ? 'stdin' : parse(input).name }, shots);
}

function checkStandardOutput(flags: Flags): void {
  if (flags.json) throw new InputError('--json and -o - cannot both have standard output');
  if (process.stdout.isTTY) throw new InputError('standard output is a terminal; redirect it, or name a file with -o');
}

/** Resolves to whether anyone is still reading. */
function pipe(bytes: Uint8Array): Promise<boolean> {
  return new Promise((resolve) => process.stdout.write(bytes, (error) => resolve(!error)));
}

async function render(input: string, flags: Flags): Promise<void> {
  const { output, quality, views, turntable, fps } = flags;
  const isPiped = output === STANDARD_STREAM;
  if (isPiped) checkStandardOutput(flags);
  const format = flags.format ?? (isPiped ? 'png' : formatOf(output));
  const options = { ...renderOptionsFrom(flags), linear: isFloatFormat(format) };

  const loading = loadSceneFrom(input, flags);
  // The back end starts while the scene loads; a failure to load is awaited below.
  loading.catch(() => {});
  await withRenderer(flags, async (renderer) => {
    const scene = await loading;
    const shots = await listShots(scene, options, { views, turntable, fps });
    const paths = outputPaths(output, input, shots);
    await refuseToOverwrite(
      [input, ...scene.files, ...[flags.env, flags.envBlend].flatMap((path) => path ?? [])],
      paths,
    );
    const progress = progressBar(shots.length);
    const outputs = [];
    try {
      for (const [index, shot] of shots.entries()) {
        const frame = await renderer.render(scene, shot.options);
        const bytes = await encodeImage(frame, format, { quality });
        if (!isPiped) await writeAtomically(paths[index], bytes);
        else if (!(await pipe(bytes))) break;
        outputs.push({
          path: paths[index],
          width: frame.width,
          height: frame.height,
          view: shot.view,
          frame: shot.frame,
        });
        progress.advance(paths[index]);
      }
    } finally {
      progress.clear();
    }
    const { backend, description, fallbackReason } = renderer;
    const result = { input, backend, description, fallbackReason, warnings: scene.warnings, outputs };
    printResult(flags, result, isPiped ? '' : paths.join('\n'));
  });
}

export function define(command: Command): void {
  command
    .argument('<input>', 'a glTF, GLB or scene file, a built-in scene, or - for standard input')
    .requiredOption('-o, --output <file>', '.png, .jpg, .webp, .exr, .hdr or -; may hold {name}, {view} and {frame}')
    .addOption(flag('--format', oneOf(OUTPUT_FORMATS), `${OUTPUT_FORMATS.join(', ')} (default: by extension, or png)`));
  addSceneFlags(command).option('--env-cache', 'keep the baked environment under XDG_CACHE_HOME for the next run');
  addPictureFlags(addBackendFlags(command)).addHelpText('after', EXAMPLES).action(render);
}
