import { discard } from '../discard.js';
import { startWorkers } from '../engine/engine.js';
import type { RenderOptions } from '../frame/options.js';
import type { EnvironmentSource } from '../ibl/environment.js';
import { durationOf } from './animation.js';
import { spendOnPosing } from './cost.js';
import type { SceneGraph } from './graph.js';
import { Budget, type Limits } from './limits.js';
import { PendingImages } from './pending-images.js';
import { Resources } from './resources.js';
import { GRAPH, type Scene } from './scene.js';

export interface SceneOptions {
  /** By default the scene's own, and otherwise `'studio'`. */
  readonly environment?: EnvironmentSource;
  /** Keeps baked environments on disk: in the user's cache folder, or in the one named. */
  readonly environmentCache?: boolean | string;
  readonly limits?: Partial<Limits>;
  /** How many threads decode textures and bake the environment. */
  readonly threads?: number;
  readonly signal?: AbortSignal;
}

/** What the readers of one scene share. */
export interface ReadContext {
  /** Of the file that is being read, for messages. */
  readonly name: string;
  readonly resources: Resources;
  readonly images: PendingImages;
  readonly budget: Budget;
  warn(message: string): void;
}

/** An input that is open far enough to know its environment. */
export interface OpenScene {
  readonly environment?: EnvironmentSource;
  /** Reads the files that `environment` names, when that comes from an untrusted file. */
  readEnvironment?(path: string): Promise<Uint8Array>;
  readonly defaults?: RenderOptions;
  /** A file that was read for this load alone. The scene refers to none of it. */
  readonly ownBytes?: Uint8Array;
  read(): Promise<SceneGraph>;
}

export interface Origin {
  readonly name: string;
  readonly path?: string;
  readonly root?: string;
}

const MAX_WARNINGS = 100;

async function environmentOf(open: OpenScene, options: SceneOptions): Promise<Scene['environment']> {
  const { threads, signal, environmentCache: cache } = options;
  const source = options.environment ?? open.environment ?? 'studio';
  if (source === 'none') return undefined;
  const read = options.environment === undefined ? open.readEnvironment : undefined;
  const { loadEnvironment } = await import('../ibl/environment.js');
  return loadEnvironment(source, { threads, signal, cache, read });
}

/** The steps that every kind of input goes through. */
export async function assembleScene(
  { name, path, root }: Origin,
  options: SceneOptions,
  openInput: (context: ReadContext) => Promise<OpenScene>,
): Promise<Scene> {
  options.signal?.throwIfAborted();
  startWorkers(options.threads);
  const budget = new Budget(options.limits);
  const images = new PendingImages();
  const warnings = new Set<string>();
  const warn = (message: string): void => {
    warnings.add(warnings.size < MAX_WARNINGS ? message : `${name}: further warnings are left out`);
  };
  const resources = new Resources(path, root, budget);
  const open = await openInput({ name, budget, images, warn, resources });

  const graph = await open.read();
  spendOnPosing(graph, name, budget);
  const decodeImages = await images.readUsed(graph, budget);

  // When one half fails, the other is stopped, so that the error does not wait for it.
  const failure = new AbortController();
  const shared = {
    ...options,
    signal: options.signal ? AbortSignal.any([options.signal, failure.signal]) : failure.signal,
  };
  // Workers decode the textures while this thread bakes, so the decoding starts first.
  const [, environment] = await Promise.all([decodeImages(shared), environmentOf(open, shared)]).catch((error) => {
    failure.abort(error);
    throw error;
  });
  if (open.ownBytes) discard(open.ownBytes);
  options.signal?.throwIfAborted();
  if (!graph.nodes.some(({ primitives }) => primitives?.length)) warn(`${name}: the scene has nothing to draw`);
  return {
    name,
    warnings: [...warnings, ...(environment?.warnings ?? [])],
    files: resources.paths,
    environment,
    defaults: open.defaults ?? {},
    animations: graph.animations.map((animation) => ({ name: animation.name, duration: durationOf(animation) })),
    variants: graph.variants,
    [GRAPH]: graph,
  };
}
