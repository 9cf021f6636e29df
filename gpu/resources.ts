import { BackendError } from '../core/errors.js';
import { type Key, ResourceCache } from './cache.js';

/** One numbered slot of a bind group: its kind and what fills it. */
export interface Binding {
  readonly layout: Omit<GPUBindGroupLayoutEntry, 'binding' | 'visibility'>;
  readonly resource: GPUBuffer | GPUTextureView | GPUSampler;
}

export interface BindGroup {
  readonly layout: GPUBindGroupLayout;
  readonly group: GPUBindGroup;
}

export interface TextureShape extends Omit<GPUTextureDescriptor, 'size'> {
  readonly size: readonly [width: number, height: number, layers?: number];
}

export interface Extent {
  readonly width: number;
  readonly height: number;
}

interface TexelStep {
  readonly extent: Extent;
  readonly bindings: readonly Binding[];
}

/** Memory kept for scenes and image sizes other than the latest frame's. */
const SPARE_BYTES = 256 << 20;
/** A rough weight for the machine code that a driver keeps for one pipeline. */
const PIPELINE_BYTES = 1 << 20;
const WORKGROUP_WIDTH = 64;
const TEXEL_BYTES: Partial<Record<GPUTextureFormat, number>> = { rgba16float: 8, rgba16uint: 8, rgba32float: 16 };

export function texelBytes(format: GPUTextureFormat): number {
  return TEXEL_BYTES[format] ?? 4;
}

/** The length of a mip chain that goes down to one texel. */
export function levelCount({ width, height }: Extent): number {
  return 32 - Math.clz32(Math.max(width, height));
}

/** A device's objects by what they are made from: asking twice for the same thing makes it once. */
export class Resources {
  readonly cache = new ResourceCache(SPARE_BYTES);
  private readonly uploads: Promise<void>[] = [];

  constructor(readonly device: GPUDevice) {}

  /** `fill` uploads the contents, and runs only when the texture is new. */
  texture(key: Key, shape: TextureShape, fill?: (texture: GPUTexture) => void | Promise<void>): GPUTexture {
    const { size, format, mipLevelCount = 1, sampleCount = 1 } = shape;
    return this.cache.get(['texture', ...key, ...size, format, mipLevelCount, sampleCount], () => {
      const [width, height, layers = 1] = size;
      const limit = this.device.limits.maxTextureDimension2D;
      if (Math.max(width, height) > limit) {
        throw new BackendError(`A ${width}x${height} image is past this adapter's limit of ${limit} pixels a side.`);
      }
      const texture = this.device.createTexture({ ...shape, size: [width, height, layers] });
      const upload = fill?.(texture);
      if (upload) this.uploads.push(upload);
      const bytes = width * height * layers * sampleCount * texelBytes(format) * (mipLevelCount > 1 ? 4 / 3 : 1);
      return { value: texture, bytes, owns: texture };
    });
  }

  view(texture: GPUTexture, descriptor: GPUTextureViewDescriptor = {}): GPUTextureView {
    return this.cache.get(['view', texture, JSON.stringify(descriptor)], () => ({
      value: texture.createView(descriptor),
    }));
  }

  levelView(texture: GPUTexture, level: number): GPUTextureView {
    return this.view(texture, { baseMipLevel: level, mipLevelCount: 1 });
  }

  buffer(key: Key, size: number, usage: number): GPUBuffer {
    return this.cache.get(['buffer', ...key, size], () => {
      const buffer = this.device.createBuffer({ size, usage });
      return { value: buffer, bytes: size, owns: buffer };
    });
  }

  /** `contents` runs only when the buffer is new. */
  constantBuffer(key: Key, usage: number, contents: () => ArrayBuffer): GPUBuffer {
    return this.cache.get(['constant', ...key], () => {
      const bytes = contents();
      const buffer = this.device.createBuffer({ size: bytes.byteLength, usage: usage | GPUBufferUsage.COPY_DST });
      this.device.queue.writeBuffer(buffer, 0, bytes);
      return { value: buffer, bytes: buffer.size, owns: buffer };
    });
  }

  sampler(descriptor: GPUSamplerDescriptor): GPUSampler {
    return this.cache.get(['sampler', JSON.stringify(descriptor)], () => ({
      value: this.device.createSampler(descriptor),
    }));
  }

  /** Bindings are numbered by their place in the list. */
  bindGroup(visibility: number, bindings: readonly Binding[]): BindGroup {
    const slots = bindings.map(({ layout }, binding) => ({ ...layout, binding, visibility }));
    const layout = this.cache.get(['layout', JSON.stringify(slots)], () => ({
      value: this.device.createBindGroupLayout({ entries: slots }),
    }));
    return this.cache.get(['group', layout, ...bindings.map(({ resource }) => resource)], () => {
      const entries = bindings.map(({ resource }, binding) => ({ binding, resource }));
      return { value: { layout, group: this.device.createBindGroup({ layout, entries }) } };
    });
  }

  /** `key` names everything that `code` and `describe` depend on. */
  renderPipeline(
    key: Key,
    groups: readonly BindGroup[],
    code: () => string,
    describe: (module: GPUShaderModule) => Omit<GPURenderPipelineDescriptor, 'layout'>,
  ): GPURenderPipeline {
    return this.pipeline(key, groups, code, (module, layout) =>
      this.device.createRenderPipeline({ ...describe(module), layout }),
    );
  }

  computePipeline(key: Key, groups: readonly BindGroup[], code: () => string): GPUComputePipeline {
    return this.pipeline(key, groups, code, (module, layout) =>
      this.device.createComputePipeline({ compute: { module }, layout }),
    );
  }

  /** Runs a compute shader whose workgroups are 64 by 1 once for each texel of `extent`. */
  forEachTexel(extent: Extent, key: Key, bindings: readonly Binding[], code: () => string): Promise<void> {
    return this.forEachTexelInTurn([{ extent, bindings }], key, code);
  }

  /** As `forEachTexel` for each step, in one submission. */
  forEachTexelInTurn(steps: readonly TexelStep[], key: Key, code: () => string): Promise<void> {
    return this.submit((encoder) => {
      const pass = encoder.beginComputePass();
      for (const { extent, bindings } of steps) {
        const group = this.bindGroup(GPUShaderStage.COMPUTE, bindings);
        pass.setPipeline(this.computePipeline(key, [group], code));
        pass.setBindGroup(0, group.group);
        pass.dispatchWorkgroups(Math.ceil(extent.width / WORKGROUP_WIDTH), extent.height);
      }
      pass.end();
    });
  }

  /** Records commands, and submits them once every texture that they asked for is filled. */
  async submit(record: (encoder: GPUCommandEncoder) => void): Promise<void> {
    const encoder = this.device.createCommandEncoder();
    try {
      record(encoder);
    } finally {
      // No upload may outlive a failure, or it would write to a texture that has been released.
      const uploads = this.uploads.splice(0);
      await Promise.allSettled(uploads);
      await Promise.all(uploads);
    }
    this.device.queue.submit([encoder.finish()]);
  }

  private pipeline<T>(
    key: Key,
    groups: readonly BindGroup[],
    code: () => string,
    make: (module: GPUShaderModule, layout: GPUPipelineLayout) => T,
  ): T {
    const bindGroupLayouts = groups.map(({ layout }) => layout);
    return this.cache.get(['pipeline', ...key, ...bindGroupLayouts], () => {
      const module = this.device.createShaderModule({ code: code() });
      return { value: make(module, this.device.createPipelineLayout({ bindGroupLayouts })), bytes: PIPELINE_BYTES };
    });
  }
}
