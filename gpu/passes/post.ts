import type { FramePlan } from '../../core/frame/types.js';
import type { ColorTable } from '../../core/post/color-table.js';
import type { Bloom, BloomStep, Post, Size } from '../../core/post/types.js';
import { bufferAs, changingBuffer, reading, readingType, writing } from '../bindings.js';
import type { Resources } from '../resources.js';
import { constants, enumerator, wgsl } from '../wgsl.js';
import { displayRadiance, type Grade, PIXEL_FORMAT, type Picture } from './display.js';

/** The passes that follow the scene, in order. */
export async function postProcess(
  resources: Resources,
  plan: FramePlan,
  post: Post,
  radiance: GPUTexture,
): Promise<Picture> {
  const { width, height, supersample, bloom, lut, fxaa } = post;
  let picture = radiance;
  if (supersample > 1 || (bloom && radiance.sampleCount > 1)) picture = await average(resources, radiance, post);
  if (bloom) picture = await addBloom(resources, picture, bloom);
  const finished = { ...plan, view: { ...plan.view, width, height } };
  const frame = await displayRadiance(resources, finished, picture, lut && gradeWith(resources, lut));
  return fxaa ? { ...frame, pixels: await smoothEdges(resources, frame.pixels) } : frame;
}

function storageTexture(
  resources: Resources,
  name: string,
  { width, height }: Size,
  format: GPUTextureFormat = 'rgba32float',
): GPUTexture {
  const usage = GPUTextureUsage.STORAGE_BINDING | GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_SRC;
  return resources.texture([name], { size: [width, height], format, usage });
}

async function average(resources: Resources, radiance: GPUTexture, post: Post): Promise<GPUTexture> {
  const picture = storageTexture(resources, 'averaged', post);
  const prelude =
    `alias Radiance = ${readingType(radiance)};\n` +
    constants({ SAMPLES: radiance.sampleCount, FACTOR: post.supersample });
  const bindings = [reading(resources, radiance), writing(resources, picture)];
  await resources.forEachTexel(picture, ['average', prelude], bindings, () => prelude + wgsl('post-supersample'));
  return picture;
}

/** A shader cannot write a texture that it reads, so each step makes a new one for its level. */
async function addBloom(resources: Resources, picture: GPUTexture, { levels, steps }: Bloom): Promise<GPUTexture> {
  const textures = [picture];
  for (const [index, { source, target, reach, join, share }] of steps.entries()) {
    const base = textures[target] ?? textures[source];
    const step = changingBuffer(resources, 'bloom step', 'uniform', [reach, share]);
    const resample = (from: GPUTexture, to: GPUTexture, axis: number, how: BloomStep['join']): Promise<void> => {
      const prelude = constants({ AXIS: axis, JOIN: enumerator('JOIN', how) });
      const bindings = [reading(resources, from), reading(resources, base), writing(resources, to), step];
      return resources.forEachTexel(to, ['bloom', prelude], bindings, () => prelude + wgsl('post-bloom', 'color'));
    };
    const halfway = storageTexture(resources, 'bloom rows', {
      width: levels[target].width,
      height: levels[source].height,
    });
    await resample(textures[source], halfway, 0, 'replace');
    textures[target] = storageTexture(resources, `bloom ${index}`, levels[target]);
    await resample(halfway, textures[target], 1, join);
  }
  return textures[0];
}

function gradeWith(resources: Resources, table: ColorTable): Grade {
  const entries = resources.constantBuffer(['colour table', table], GPUBufferUsage.STORAGE, () => table.entries.buffer);
  return {
    code: constants({ IS_CUBE: table.dimensions === 3 }) + wgsl('post-grade'),
    bindings: [
      changingBuffer(resources, 'colour domain', 'uniform', [...table.domainMin, table.size, ...table.domainMax, 0]),
      bufferAs('read-only-storage', entries),
    ],
  };
}

async function smoothEdges(resources: Resources, pixels: GPUTexture): Promise<GPUTexture> {
  const smoothed = storageTexture(resources, 'smoothed', pixels, PIXEL_FORMAT);
  const bindings = [reading(resources, pixels), writing(resources, smoothed)];
  await resources.forEachTexel(smoothed, ['fxaa'], bindings, () => wgsl('post-fxaa'));
  return smoothed;
}
