import type { Command } from 'commander';
import { BackendError } from '../../core/errors.js';
import { type EnvironmentSource, loadEnvironment } from '../../core/ibl/environment.js';
import { WRITE_OPTIONS, type WriteEnvironmentOptions, writeEnvironment } from '../../core/ibl/write.js';
import { createGpuBaker, type GpuBaker } from '../../gpu/bake/baker.js';
import { addBackendFlags, addBlendFlags, flag, type SharedFlags } from '../flags.js';
import { environmentFrom } from '../open.js';
import { printResult, warn } from '../output.js';

interface Flags extends SharedFlags, WriteEnvironmentOptions {
  readonly output: string;
}

const EXAMPLES = `
Examples:
  goldraster bake sunset.hdr -o sunset
  goldraster bake sunset.hdr -o dusk --env-blend night.exr --env-blend-amount 0.3 --format exr
  goldraster render chair.glb -o chair.png --env sunset/environment.json`;

async function gpuBakerFor({ backend = 'cpu' }: Flags): Promise<GpuBaker | undefined> {
  if (backend === 'cpu') return undefined;
  return createGpuBaker().catch((error) => {
    if (backend === 'gpu' || !(error instanceof BackendError)) throw error;
    warn(`using the CPU, because ${error.message}`);
    return undefined;
  });
}

async function bake(input: string, flags: Flags): Promise<void> {
  const { output, format, shadingModel, threads } = flags;
  const source = environmentFrom({ ...flags, env: input }) as EnvironmentSource;
  await using gpu = await gpuBakerFor(flags);
  const environment = await (gpu?.loadEnvironment ?? loadEnvironment)(source, { threads });
  const warnings = environment?.warnings ?? [];
  for (const warning of warnings) warn(warning);
  const files = await writeEnvironment(environment, output, { format, shadingModel, threads });
  printResult(
    flags,
    { input, backend: gpu ? 'gpu' : 'cpu', warnings, manifest: files.at(-1), files },
    files.join('\n'),
  );
}

export function define(command: Command): void {
  const { format, shadingModel } = WRITE_OPTIONS;
  command
    .argument('<environment>', 'a panorama, a cube map, a folder of six faces, or studio')
    .requiredOption('-o, --output <folder>', 'where the files and environment.json go')
    .addOption(flag('--format', format, `${format.expected} (default: ktx2)`))
    .addOption(flag('--shading-model', shadingModel, `for the BRDF table: ${shadingModel.expected} (default: gltf)`));
  addBackendFlags(addBlendFlags(command)).addHelpText('after', EXAMPLES).action(bake);
}
