import { validateOptions } from '../frame/options.js';
import type { EnvironmentSource } from '../ibl/environment.js';
import type { ByteImage } from '../image/types.js';
import { validate } from '../io/json.js';
import { assembleScene, type SceneOptions } from './assemble.js';
import { openDescription } from './build.js';
import type { SceneDescription } from './description.js';
import type { Scene } from './scene.js';

function isImage(value: unknown): boolean {
  const { width = 0, height = 0, pixels } = (value ?? {}) as Partial<ByteImage>;
  const sized = [width, height].every((side) => Number.isInteger(side) && side > 0);
  return sized && pixels instanceof Uint8Array && pixels.length === 4 * width * height;
}

/** A scene from arrays and plain objects. Vertex arrays are copied. Images are not, and must not change afterwards. */
export async function createScene(description: SceneDescription, options: SceneOptions = {}): Promise<Scene> {
  const name = typeof description?.name === 'string' ? description.name : 'scene';
  const [{ z }, { checkNesting, sceneSchema }] = await Promise.all([import('zod'), import('./schema.js')]);
  const images = new Set<ByteImage>();
  const image = z
    .custom<ByteImage>(isImage, 'must be { width, height, pixels }, with four bytes a pixel in a Uint8Array')
    .transform((given) => {
      images.add(given);
      return given;
    });
  const schema = sceneSchema(image).extend({ environment: z.custom<EnvironmentSource>().optional() });
  return assembleScene({ name }, options, async (context) => {
    checkNesting(description, name, context.budget);
    const valid = validate(schema, description, name);
    for (const size of images) context.budget.spendOnImage(size, name);
    return openDescription({ ...valid, defaults: validateOptions(valid.defaults ?? {}, `${name}: defaults`) }, context);
  });
}
