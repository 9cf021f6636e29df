import { type Command, Option } from 'commander';
import { InputError } from '../core/errors.js';
import { type Kind, nameOrIndex, numberOrText, oneOf, real, whole } from '../core/frame/option-kinds.js';
import { type OptionRow, RENDER_OPTIONS, type RenderOptions, validateOptions } from '../core/frame/options.js';
import { SEQUENCE_OPTIONS } from '../core/frame/sequence.js';
import { DEFAULT_LIMITS, type Limits } from '../core/scene/limits.js';
import { RENDERER_OPTIONS, type RendererOptions } from '../golden/renderer.js';
import type { JsonFlag } from './output.js';

/** What the flags in this file parse to. */
export interface SharedFlags extends JsonFlag, RenderOptions, RendererOptions {
  readonly size?: { readonly width: number; readonly height: number };
  readonly env?: string;
  readonly envBlend?: string;
  readonly envBlendAmount?: number;
  readonly envCache?: boolean;
  readonly limit?: Partial<Limits>;
  readonly root?: string;
  readonly scene?: string | number;
}

/** A flag whose value is checked as it is read. It has no default, so that a scene's own defaults show through. */
export function flag(name: string, kind: Kind<unknown>, help: string): Option {
  if (!kind.placeholder) return new Option(name, help);
  return new Option(`${name} <${kind.placeholder}>`, help).argParser((text) => kind.check(kind.parse(text), name));
}

function parseSize(text: string): SharedFlags['size'] {
  const [, width, height = width] = /^(\d+)(?:x(\d+))?$/i.exec(text) ?? [];
  if (!width) throw new InputError(`--size must be WIDTHxHEIGHT, such as 1920x1080, not ${JSON.stringify(text)}`);
  return {
    width: RENDER_OPTIONS.width.kind.check(Number(width), '--size: the width'),
    height: RENDER_OPTIONS.height.kind.check(Number(height), '--size: the height'),
  };
}

/** Adds `--size` and a flag for each render option, apart from those named. */
export function addRenderFlags(command: Command, except: readonly (keyof RenderOptions)[] = []): Command {
  command.optionsGroup('Picture:');
  command.addOption(
    new Option('--size <WxH>', 'image size; one number makes a square')
      .argParser(parseSize)
      .conflicts(['width', 'height']),
  );
  for (const [name, row] of Object.entries<OptionRow>(RENDER_OPTIONS)) {
    if (!row.help || except.includes(name as keyof RenderOptions)) continue;
    const choices = row.kind.choices ? `: ${row.kind.expected}` : '';
    const fallback = row.default === undefined || typeof row.default === 'boolean' ? '' : ` (default: ${row.default})`;
    const kebab = name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    command.addOption(flag(`--${kebab}`, row.kind, row.help + choices + fallback).hideHelp(row.default === true));
    // A scene's own defaults can turn on any toggle, so each has both forms. Help shows the one that is usually needed.
    if (typeof row.default === 'boolean') {
      command.addOption(new Option(`--no-${kebab}`, `do not ${row.help}`).hideHelp(!row.default));
    }
  }
  return command.optionsGroup('Options:');
}

/** For the commands that write one or more pictures of a model. */
export function addPictureFlags(command: Command): Command {
  const { views, turntable, fps } = SEQUENCE_OPTIONS;
  command.addOption(flag('--quality', whole(1, 100), 'for JPEG and WebP; WebP is lossless at 100 (default: 90)'));
  return addRenderFlags(command)
    .optionsGroup('Several pictures of a model:')
    .addOption(flag('--views', views, views.expected).conflicts('orbit'))
    .addOption(flag('--turntable', turntable, 'this many frames of one turn about +Y'))
    .addOption(flag('--fps', fps, 'the animation, at this many frames a second'));
}

/** Only the options that were given. */
export function renderOptionsFrom(flags: SharedFlags): RenderOptions {
  const given = Object.entries(flags).filter(([name]) => Object.hasOwn(RENDER_OPTIONS, name));
  return validateOptions({ ...Object.fromEntries(given), ...flags.size });
}

function parseLimit(text: string, earlier: Partial<Limits> = {}): Partial<Limits> {
  const [name, value = ''] = text.split('=');
  oneOf(Object.keys(DEFAULT_LIMITS)).check(name, '--limit');
  return { ...earlier, [name]: real('n', 0, Infinity).check(numberOrText(value), `--limit ${name}`) };
}

export function addBlendFlags(command: Command): Command {
  return command
    .option('--env-blend <file>', 'a second environment to mix in')
    .addOption(flag('--env-blend-amount', real('share', 0, 1), 'how much of the second (default: 0.5)'));
}

export function addSceneFlags(command: Command): Command {
  command.option(
    '--env <file|studio|none>',
    'the environment: an .hdr or .exr file, or no light at all (default: studio)',
  );
  return addBlendFlags(command)
    .option('--root <folder>', 'a folder that the model may read files from, besides its own')
    .option('--limit <name=n>', 'change a limit on the model, such as triangles=5e6; may be repeated', parseLimit)
    .addOption(flag('--scene', nameOrIndex, "one of the file's scenes (default: the one it names)"));
}

export function addThreadsFlag(command: Command): Command {
  return command.addOption(flag('--threads', RENDERER_OPTIONS.threads, 'CPU threads (default: all that may be used)'));
}

export function addBackendFlags(command: Command): Command {
  const { backend } = RENDERER_OPTIONS;
  return addThreadsFlag(command.addOption(flag('--backend', backend, `${backend.expected} (default: cpu)`)));
}
