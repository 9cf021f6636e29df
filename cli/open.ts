/** Opens the scene and the renderer that the flags ask for. */
import { InputError } from '../core/errors.js';
import type { EnvironmentSource } from '../core/ibl/environment.js';
import { Budget, type Limits } from '../core/scene/limits.js';
import { loadScene, type Scene } from '../core/scene/load.js';
import { createRenderer, type Renderer, type RendererOptions } from '../golden/renderer.js';
import type { SharedFlags } from './flags.js';
import { warn } from './output.js';

export function environmentFrom({ env, envBlend, envBlendAmount }: SharedFlags): EnvironmentSource | undefined {
  if (envBlend !== undefined) return { blend: [env ?? 'studio', envBlend], amount: envBlendAmount ?? 0.5 };
  if (envBlendAmount !== undefined) throw new InputError('--env-blend-amount needs --env-blend');
  return env;
}

async function readStandardInput(limits?: Partial<Limits>): Promise<Uint8Array> {
  const chunks: Buffer[] = [];
  const budget = new Budget(limits);
  for await (const chunk of process.stdin) {
    budget.spend('fileBytes', chunk.length, 'standard input');
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** Loads a file, a built-in scene or, for `-`, standard input, and prints its warnings. */
export async function loadSceneFrom(input: string, flags: SharedFlags): Promise<Scene> {
  const { root, scene, threads, limit: limits } = flags;
  const options = {
    environment: environmentFrom(flags),
    environmentCache: flags.envCache,
    root,
    scene,
    threads,
    limits,
  };
  const loaded = await (input === '-'
    ? loadScene(await readStandardInput(limits), { ...options, name: 'standard input' })
    : loadScene(input, options));
  for (const warning of loaded.warnings) warn(warning);
  return loaded;
}

/** Runs `use` with the renderer that the flags ask for, and disposes of it. */
export async function withRenderer<T>(flags: RendererOptions, use: (renderer: Renderer) => Promise<T>): Promise<T> {
  await using renderer = await createRenderer({ backend: flags.backend, threads: flags.threads });
  if (renderer.fallbackReason) warn(`using the CPU, because ${renderer.fallbackReason}`);
  return await use(renderer);
}
