import { stat } from 'node:fs/promises';
import { BUILTIN_SCENES } from '../builtin/registry.js';
import { InputError } from '../errors.js';
import { readContainer } from '../gltf/container.js';
import { readInput } from '../io/files.js';
import { assembleScene, type OpenScene, type ReadContext, type SceneOptions } from './assemble.js';
import type { Scene } from './scene.js';

export type { Scene };

export interface LoadOptions extends SceneOptions {
  /** What messages call the input. */
  readonly name?: string;
  /** A folder that the model may read from, besides its own. The names in a model given as bytes start here. */
  readonly root?: string;
  /** The index or name of a glTF scene. By default it is the one that the file names, or the first. */
  readonly scene?: number | string;
}

async function readModel(input: string | Uint8Array, { name, budget }: ReadContext): Promise<Uint8Array> {
  const status = typeof input === 'string' ? await stat(input).catch(() => undefined) : { size: input.length };
  if (!status && /^[\w-]+$/.test(String(input))) {
    throw new InputError(
      `${name}: no such file or built-in scene. The built-in scenes are ${Object.keys(BUILTIN_SCENES).join(', ')}`,
    );
  }
  budget.spend('fileBytes', status?.size ?? 0, name);
  return typeof input === 'string' ? readInput(input) : input;
}

async function open(input: string | Uint8Array, scene: LoadOptions['scene'], context: ReadContext): Promise<OpenScene> {
  const { name } = context;
  const refuseSceneChoice = (): void => {
    if (scene !== undefined) throw new InputError(`${name}: only glTF has several scenes to choose from`);
  };
  if (typeof input === 'string' && Object.hasOwn(BUILTIN_SCENES, input)) {
    refuseSceneChoice();
    const [{ openDescription }, { describe }] = await Promise.all([import('./build.js'), BUILTIN_SCENES[input]()]);
    return openDescription(describe(), context);
  }
  const bytes = await readModel(input, context);
  const container = readContainer(bytes, name);
  const keys = Object.keys(container.json ?? {});
  if (keys.includes('asset')) {
    return {
      read: async () => (await import('../gltf/read.js')).readGltf(container, context, scene),
      ownBytes: typeof input === 'string' ? bytes : undefined,
    };
  }
  if (!keys.includes('version'))
    throw new InputError(`${name}: it has neither the "asset" of glTF nor the "version" of a scene file`);
  refuseSceneChoice();
  return (await import('./scene-file.js')).openSceneFile(container.json, context);
}

/** Loads glTF, GLB or a scene file from a path or from bytes, or a built-in scene by name. */
export async function loadScene(input: string | Uint8Array | ArrayBuffer, options: LoadOptions = {}): Promise<Scene> {
  const source = input instanceof ArrayBuffer ? new Uint8Array(input) : input;
  if (typeof source !== 'string' && !(source instanceof Uint8Array)) {
    throw new InputError("loadScene takes a path, bytes or a built-in scene's name. For objects, use createScene");
  }
  const path = typeof source === 'string' ? source : undefined;
  const origin = { name: options.name ?? path ?? 'model', path, root: options.root };
  return assembleScene(origin, options, (context) => open(source, options.scene, context));
}
