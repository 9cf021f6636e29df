import type { Command } from 'commander';
import { z } from 'zod';
import { whole } from '../../core/frame/option-kinds.js';
import { encodeImage, formatOf, isFloatFormat } from '../../core/image/encode.js';
import { readInput, refuseToOverwrite, writeAtomically } from '../../core/io/files.js';
import { parseJson, validate } from '../../core/io/json.js';
import { FIDELITY_SCALE, scenarioOptions, scenarioSchema } from '../../golden/fidelity.js';
import { addBackendFlags, flag, type SharedFlags } from '../flags.js';
import { loadSceneFrom, withRenderer } from '../open.js';
import { printResult } from '../output.js';

const requestSchema = z.object({ scenario: scenarioSchema, outputFile: z.string() });

async function fidelity(json: string, flags: SharedFlags & { readonly scale?: number }): Promise<void> {
  const isInline = json.trimStart().startsWith('{');
  const name = isInline ? 'the request' : json;
  const { scenario, outputFile } = validate(
    requestSchema,
    parseJson(isInline ? json : await readInput(json), name),
    name,
  );
  const format = formatOf(outputFile);
  const options = { ...scenarioOptions(scenario, flags.scale), linear: isFloatFormat(format) };
  const scene = await loadSceneFrom(scenario.model, { ...flags, env: scenario.lighting });
  await refuseToOverwrite([scenario.model, scenario.lighting, ...scene.files], [outputFile]);
  const frame = await withRenderer(flags, (renderer) => renderer.render(scene, options));
  await writeAtomically(outputFile, await encodeImage(frame, format));
  printResult(flags, { outputFile, width: frame.width, height: frame.height, warnings: scene.warnings }, outputFile);
}

export function define(command: Command): void {
  addBackendFlags(command)
    .argument('<json>', '{"scenario": {"model", "lighting", ...}, "outputFile"}, or a file that holds it')
    .addOption(flag('--scale', whole(1, 8), `a multiple of the scenario's dimensions (default: ${FIDELITY_SCALE})`))
    .action(fidelity);
}
