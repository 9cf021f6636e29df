/** The usual ways to fill a slot of a bind group. */
import type { Binding, Resources } from './resources.js';

/** For `textureLoad`. */
export function reading(resources: Resources, texture: GPUTexture, level = 0): Binding {
  return {
    layout: { texture: { sampleType: 'unfilterable-float', multisampled: texture.sampleCount > 1 } },
    resource: resources.levelView(texture, level),
  };
}

/** The WGSL type of what `reading` binds. */
export function readingType({ sampleCount }: GPUTexture, component: 'f32' | 'u32' = 'f32'): string {
  return `${sampleCount > 1 ? 'texture_multisampled_2d' : 'texture_2d'}<${component}>`;
}

/** For `textureStore`. */
export function writing(resources: Resources, texture: GPUTexture, level = 0): Binding {
  return { layout: { storageTexture: { format: texture.format } }, resource: resources.levelView(texture, level) };
}

export function bufferAs(type: GPUBufferBindingType, resource: GPUBuffer): Binding {
  return { layout: { buffer: { type } }, resource };
}

/** The named buffer, which holds `contents` for the commands that are submitted next. */
export function changingBuffer(
  resources: Resources,
  name: string,
  type: GPUBufferBindingType,
  contents: ArrayBuffer | readonly number[],
): Binding {
  const bytes = 'byteLength' in contents ? contents : Float32Array.from(contents).buffer;
  const usage = type === 'uniform' ? GPUBufferUsage.UNIFORM : GPUBufferUsage.STORAGE;
  const buffer = resources.buffer([name], bytes.byteLength, usage | GPUBufferUsage.COPY_DST);
  resources.device.queue.writeBuffer(buffer, 0, bytes);
  return bufferAs(type, buffer);
}
