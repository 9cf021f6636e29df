/** What the host's code does, as the user describes it. Bind group layout entries are WebGPU's own, with a few additions. */
import { z } from 'zod';

const bytes = z.int().min(0);
const viewDimension = z.enum(['1d', '2d', '2d-array', 'cube', 'cube-array', '3d']).default('2d');

const place = z.strictObject({ offset: bytes, size: bytes.optional(), stride: bytes.optional() });
const member = z.preprocess(
  (given: number | z.input<typeof place>) => (typeof given === 'number' ? { offset: given } : given),
  place,
);

export const structSchema = z.strictObject({ size: bytes.optional(), members: z.record(z.string(), member) });

export const RESOURCES = ['buffer', 'sampler', 'texture', 'storageTexture', 'externalTexture'] as const;

const entry = z
  .strictObject({
    binding: bytes,
    visibility: z.int().min(0).max(7).optional(),
    buffer: z
      .strictObject({
        type: z.enum(['uniform', 'storage', 'read-only-storage']).default('uniform'),
        hasDynamicOffset: z.boolean().optional(),
        minBindingSize: bytes.optional(),
      })
      .optional(),
    sampler: z
      .strictObject({ type: z.enum(['filtering', 'non-filtering', 'comparison']).default('filtering') })
      .optional(),
    texture: z
      .strictObject({
        sampleType: z.enum(['float', 'unfilterable-float', 'depth', 'sint', 'uint']).default('float'),
        viewDimension,
        multisampled: z.boolean().default(false),
      })
      .optional(),
    storageTexture: z
      .strictObject({
        access: z.enum(['write-only', 'read-only', 'read-write']).default('write-only'),
        format: z.string(),
        viewDimension,
      })
      .optional(),
    externalTexture: z.strictObject({}).optional(),
    /** The range of the buffer that is bound, and the offsets given to `setBindGroup`. */
    offset: bytes.optional(),
    size: bytes.optional(),
    dynamicOffsets: z.array(bytes).optional(),
  })
  .refine(
    (fields) => RESOURCES.filter((name) => fields[name]).length === 1,
    `needs exactly one of ${RESOURCES.join(', ')}`,
  );

const group = z.object({ entries: z.array(entry) });

export const hostSchema = z.strictObject({
  version: z.literal(1).optional(),
  /** Each is checked on its own, because a union would not say which field is wrong. */
  structs: z.record(z.string(), z.custom<'hlsl' | 'packed' | z.input<typeof structSchema>>()).optional(),
  /** In the order of the pipeline layout. */
  groups: z.array(group.nullable()).optional(),
  entryPoints: z.array(z.string()).optional(),
});

export type HostLayout = z.input<typeof hostSchema>;
export type HostStruct = z.output<typeof structSchema>;
export type HostEntry = z.output<typeof entry>;

/** One way in which the shader and the host disagree. */
export interface LayoutDifference {
  /** A struct's member, such as `Light.color`, or a binding's variable. */
  readonly name: string;
  readonly property: 'missing' | 'offset' | 'size' | 'stride' | 'index' | 'type' | 'visibility';
  readonly shader?: number | string;
  readonly host?: number | string;
  /** With the file, line and column. */
  readonly message: string;
}

/** As the comparisons find it, before its position is turned into words. */
export type Finding = LayoutDifference & { readonly position: number };
