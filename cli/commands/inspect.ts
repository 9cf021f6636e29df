import type { Command } from 'commander';
import { InputError } from '../../core/errors.js';
import type { Vector2 } from '../../core/math/types.js';
import { describeInspection, inspectPixel } from '../../golden/inspect/index.js';
import { addBackendFlags, addRenderFlags, addSceneFlags, renderOptionsFrom, type SharedFlags } from '../flags.js';
import { loadSceneFrom } from '../open.js';
import { printResult } from '../output.js';

function parsePixel(text: string): Vector2 {
  const [, x, y] = /^\s*(-?\d+)\s*,\s*(-?\d+)\s*$/.exec(text) ?? [];
  if (!x) throw new InputError(`--pixel must be X,Y in whole numbers, such as 320,200, not ${JSON.stringify(text)}`);
  return [Number(x), Number(y)];
}

async function inspect(input: string, flags: SharedFlags & { readonly pixel: Vector2 }): Promise<void> {
  const options = { ...renderOptionsFrom(flags), backend: flags.backend, threads: flags.threads };
  const inspection = await inspectPixel(await loadSceneFrom(input, flags), flags.pixel, options);
  printResult(flags, inspection, describeInspection(inspection));
}

export function define(command: Command): void {
  command
    .argument('<input>', 'a glTF, GLB or scene file, a built-in scene, or - for standard input')
    .requiredOption('--pixel <x,y>', 'counted from 0,0 at the top left', parsePixel);
  addRenderFlags(addBackendFlags(addSceneFlags(command))).action(inspect);
}
