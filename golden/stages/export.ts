/** Writes all that another engine needs to draw one frame, and what each stage of it should give. */
import { dirname, join } from 'node:path';
import { InputError } from '../../core/errors.js';
import { chooseCamera } from '../../core/frame/camera.js';
import { mergeOptions, type RenderOptions } from '../../core/frame/options.js';
import { type WriteEnvironmentOptions, writeEnvironment } from '../../core/ibl/write.js';
import { writeAtomically } from '../../core/io/files.js';
import { RENDERER_REVISION } from '../../core/revision.js';
import { loadScene, type Scene } from '../../core/scene/load.js';
import { poseScene } from '../../core/scene/pose.js';
import type { Light } from '../../core/scene/posed.js';
import { createCpuBackend } from '../../raster/backend.js';
import { type PlainOptions, plainOptions } from '../port/options.js';
import { writePicture } from '../store/image-file.js';
import { exportedCamera } from './camera.js';
import { FILES, referenceFile } from './folder.js';
import { encodeGlb } from './glb.js';
import { finiteOrAbsent } from './glb-material.js';
import { drawImage, planImage, STAGE_IMAGES } from './images.js';

export interface ExportOptions extends PlainOptions {
  readonly threads?: number;
  /** Of the environment's files. The default is `ktx2`. */
  readonly format?: WriteEnvironmentOptions['format'];
}

/** Engines resolve several samples in different ways, so one is the default. */
const DEFAULTS: RenderOptions = { width: 512, height: 512, samples: 1 };

const CONVENTIONS = {
  space: 'Right-handed with +Y up, as in glTF. Vertices are in world space, and front faces are anticlockwise.',
  origin: "Add it to a position for the original model's. It is zero unless the model is far from its origin.",
  matrices: 'Column by column: clip = projection * view * position. The camera looks along its -Z, and clip +Y is up.',
  pixels: 'The top row is first, and centres are at +0.5. Edges follow the top-left rule.',
  alpha:
    'Straight in a PNG and premultiplied in an EXR. An image with no alpha is compared where the reference is opaque.',
  data: 'Coverage, depth, normal and material have one sample, and show the nearest surface even if it is blended.',
  lights:
    'A direction is the one in which the light travels. Intensity is in lux if directional, and otherwise candela.',
  exposure: 'Radiance is multiplied by 2^exposure before it is tone-mapped.',
  environment:
    'With a = environmentRotation in degrees, direction (x, y, z) reads the cube at (x cos a - z sin a, y, x sin a + z cos a).',
};

function lightRow({ type, intensity, position, direction, range, innerConeAngle, outerConeAngle }: Light): object {
  return {
    type,
    intensity,
    ...(type !== 'directional' && { position, range: finiteOrAbsent(range) }),
    ...(type !== 'point' && { direction }),
    ...(type === 'spot' && { innerConeAngle, outerConeAngle }),
  };
}

export async function writeExport(scene: Scene, folder: string, given: ExportOptions): Promise<string[]> {
  const { threads, format, ...asked } = given;
  if (typeof folder !== 'string' || folder === '') throw new InputError('export needs the name of a folder');
  const resolved = plainOptions(asked, mergeOptions(DEFAULTS, scene?.defaults ?? {}));
  const { orbit: _, time, animation, variant, signal, ...kept } = resolved;
  const options: RenderOptions = { ...kept, camera: 0 };

  const posed = await poseScene(scene, { time, animation, variant });
  const camera = exportedCamera(chooseCamera(posed, resolved, scene.name), kept.width, kept.height);
  const glb = await encodeGlb(scene.name, posed, camera);
  // The pictures are drawn from the file, so that they show exactly what the other engine is given.
  const exported = await loadScene(glb, { name: FILES.scene, environment: scene.environment ?? 'none', threads });

  const written: string[] = [];
  const pathOf = (name: string): string => written[written.push(join(folder, name)) - 1];
  if (scene.environment) {
    const how = { format, shadingModel: kept.shadingModel, threads, signal };
    written.push(...(await writeEnvironment(scene.environment, join(folder, dirname(FILES.environment)), how)));
  }
  await writeAtomically(pathOf(FILES.scene), glb);
  await using backend = createCpuBackend({ threads });
  for (const image of STAGE_IMAGES) {
    const picture = await drawImage(backend, await planImage(exported, { ...options, signal }, image), image);
    for (const kind of image.formats) await writePicture(pathOf(referenceFile(image, kind)), picture);
  }
  const manifest = {
    version: 1,
    rendererRevision: RENDERER_REVISION,
    scene: FILES.scene,
    environment: scene.environment ? FILES.environment : null,
    options,
    origin: posed.origin,
    camera,
    lights: posed.lights.map(lightRow),
    conventions: CONVENTIONS,
    images: STAGE_IMAGES.map((image) => ({
      name: image.name,
      stage: image.stage,
      holds: image.holds,
      files: image.formats.map((kind) => referenceFile(image, kind)),
    })),
  };
  await writeAtomically(pathOf(FILES.manifest), `${JSON.stringify(manifest, null, 2)}\n`);
  return written;
}
