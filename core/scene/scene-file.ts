import { z } from 'zod';
import { InputError, quote } from '../errors.js';
import { type RenderOptions, validateOptions } from '../frame/options.js';
import { readContainer } from '../gltf/container.js';
import type { EnvironmentSource } from '../ibl/environment.js';
import { imageSize, sniffImage } from '../image/header.js';
import { validate } from '../io/json.js';
import type { OpenScene, ReadContext } from './assemble.js';
import { buildNodes, transformOf } from './build.js';
import type { SceneGraph } from './graph.js';
import { graft, mergeGraphs } from './merge.js';
import { checkNesting, choose, has, placedSchema, radiance, sceneSchema } from './schema.js';

const VERSION = 1;
const FLOAT_TEXEL_BYTES = 16;

const path = z.string().min(1);
const model = placedSchema({
  path,
  scene: z.union([z.int().min(0), z.string()], 'expected the index or the name of a scene').optional(),
});

const uniform = z.strictObject({ color: radiance });
const cube = z.strictObject({ faces: z.tuple([path, path, path, path, path, path]) });
const single = choose<EnvironmentSource>((value) =>
  has(value, 'color') ? uniform : has(value, 'faces') ? cube : path,
);
const blend = z.strictObject({ blend: z.tuple([single, single]), amount: z.number().min(0).max(1).optional() });
const environment = choose<EnvironmentSource>((value) => (has(value, 'blend') ? blend : single));

type Model = z.output<typeof model>;

/** A model that is placed many times is read once. */
async function readModels(models: readonly Model[], context: ReadContext): Promise<SceneGraph[]> {
  const graphs = new Map<string, Promise<SceneGraph>>();
  const placed: SceneGraph[] = [];
  for (const [index, given] of models.entries()) {
    const label = `models[${index}]`;
    const graph = await graphs.getOrInsertComputed(JSON.stringify([given.path, given.scene]), async () => {
      const name = `${context.name}: ${label} ${quote(given.path)}`;
      const container = readContainer(await context.resources.readFile(given.path, `${context.name}: ${label}`), name);
      if (!has(container.json, 'asset')) throw new InputError(`${name}: a model must be glTF or GLB`);
      const { readGltf } = await import('../gltf/read.js');
      return readGltf(container, { ...context, name, resources: context.resources.beside(given.path) }, given.scene);
    });
    placed.push(graft(graph, { name: given.name ?? label, ...transformOf(given) }, context.name, context.budget));
  }
  return placed;
}

/** A table is read now, like the scene's other files, so that no path from the file reaches a render. */
async function readDefaults(given: unknown, { name, resources }: ReadContext): Promise<RenderOptions> {
  const defaults = validateOptions(given, `${name}: defaults`);
  if (typeof defaults.lut !== 'string') return defaults;
  const place = `${name}: defaults.lut`;
  const bytes = await resources.readFile(defaults.lut, place);
  const { parseCubeFile } = await import('../post/cube-file.js');
  return { ...defaults, lut: parseCubeFile(bytes, `${place}: ${quote(defaults.lut)}`) };
}

export async function openSceneFile(json: unknown, context: ReadContext): Promise<OpenScene> {
  const { name, resources, images, budget } = context;
  const { version } = json as { version?: unknown };
  if (version !== VERSION) {
    throw new InputError(`${name}: version: must be the number ${VERSION}, the only version of scene files`);
  }
  const named = new Map<string, ReturnType<typeof images.add>>();
  const image = path.transform((file) =>
    named.getOrInsertComputed(file, () => images.add(`${name}: ${quote(file)}`, () => resources.readFile(file, name))),
  );
  const schema = sceneSchema(image).extend({
    version: z.literal(VERSION),
    models: z.array(model).default([]),
    environment: environment.optional(),
  });
  checkNesting(json, name, budget);
  const file = validate(schema, json, name);
  return {
    environment: file.environment,
    async readEnvironment(source) {
      const bytes = await resources.readFile(source, `${name}: environment`);
      const place = `${name}: environment: ${quote(source)}`;
      if (sniffImage(bytes)) budget.spendOnImage(imageSize(bytes, place), place, FLOAT_TEXEL_BYTES);
      return bytes;
    },
    defaults: await readDefaults(file.defaults ?? {}, context),
    async read() {
      const own = { nodes: buildNodes({ ...file, defaults: undefined }, name, budget), animations: [], variants: [] };
      return mergeGraphs([own, ...(await readModels(file.models, context))]);
    },
  };
}
