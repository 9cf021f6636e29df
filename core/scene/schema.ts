import { z } from 'zod';
import { InputError } from '../errors.js';
import type { ByteImage } from '../image/types.js';
import type { MaterialDescription, NodeDescription } from './description.js';
import type { Budget } from './limits.js';
import { TEXTURE_SLOTS, type TextureSlot } from './material.js';
import { MAX_COORDINATE } from './transform.js';

const real = z.number().min(-MAX_COORDINATE).max(MAX_COORDINATE);
const amount = real.min(0);
const length = real.positive();
const reach = z.union([length, z.literal(Infinity)], 'expected a distance above zero');
const fraction = z.number().min(0).max(1);
const vector2 = z.tuple([real, real]);
const vector3 = z.tuple([real, real, real]);
const direction = vector3.refine((values) => values.some(Boolean), 'must not be zero');
const reflectance = z.tuple([fraction, fraction, fraction]);
export const radiance = z.tuple([amount, amount, amount]);
const segments = z.int().min(3);

/** An object of optional fields, in which a misspelt key is an error. */
const fields = <Shape extends z.ZodRawShape>(shape: Shape) => z.strictObject(shape).partial();

/** The result of `parse`, whose issues become those of the enclosing schema. */
function parsedBy<T>(parse: (value: unknown) => z.ZodSafeParseResult<T>): z.ZodType<T> {
  return z.transform((value: unknown, context) => {
    const result = parse(value);
    if (result.success) return result.data;
    for (const { path, message } of result.error.issues) context.addIssue({ code: 'custom', path, message });
    return z.NEVER;
  });
}

/** Picks a schema by looking at the value, so that errors name a field instead of listing every alternative. */
export function choose<T>(pick: (value: unknown) => z.ZodType<T>): z.ZodType<T> {
  return parsedBy((value) => pick(value).safeParse(value));
}

/** Gives one result for one object, so that a mesh or material that is used twice is still shared afterwards. */
function shared<T>(schema: z.ZodType<T>): z.ZodType<T> {
  const results = new Map<unknown, z.ZodSafeParseResult<T>>();
  return parsedBy((value) => results.getOrInsertComputed(value, () => schema.safeParse(value)));
}

export function has(value: unknown, key: string): boolean {
  return typeof value === 'object' && (value as Record<string, unknown> | null)?.[key] !== undefined;
}

// Large arrays are checked in one plain loop: an element schema would take a second for a million values.
const numbers = z.custom<number[]>(
  (value) =>
    value instanceof Float32Array ||
    value instanceof Float64Array ||
    (Array.isArray(value) && value.every((item) => typeof item === 'number')),
  'must be a Float32Array or an array of numbers',
);
const indices = z.custom<number[]>(
  (value) =>
    [Uint32Array, Uint16Array, Uint8Array].some((type) => value instanceof type) ||
    (Array.isArray(value) && value.every((item) => Number.isInteger(item) && item >= 0)),
  'must be an unsigned integer array or an array of whole numbers, 0 or more',
);

const vertices = fields({
  topology: z.enum(['triangles', 'lines', 'points']),
  indices,
  ...{ normals: numbers, tangents: numbers, uvs: numbers, uvs1: numbers, colors: numbers },
}).extend({ positions: numbers });

const shape = z.discriminatedUnion('shape', [
  fields({ radius: length, segments }).extend({ shape: z.literal('sphere') }),
  fields({ radius: length, tubeRadius: length, segments }).extend({ shape: z.literal('torus') }),
  fields({ size: z.tuple([length, length, length]) }).extend({ shape: z.literal('box') }),
  fields({ size: z.tuple([length, length]) }).extend({ shape: z.literal('plane') }),
]);

const wrap = z.enum(['repeat', 'clamp', 'mirror']);
const filter = z.enum(['nearest', 'linear']);
const mipFilter = z.enum(['nearest', 'linear', 'none']);
const sampler = fields({ wrapS: wrap, wrapT: wrap, magFilter: filter, minFilter: filter, mipFilter });

function materialSchema(image: z.ZodType<ByteImage>): z.ZodType<MaterialDescription> {
  const placed = fields({ sampler, uvSet: z.literal([0, 1]), offset: vector2, rotation: real, scale: vector2 }).extend({
    image,
  });
  const texture = choose<ByteImage | z.output<typeof placed>>((value) => (has(value, 'image') ? placed : image));
  return fields({
    name: z.string(),
    alphaMode: z.enum(['opaque', 'mask', 'blend']),
    alphaCutoff: amount,
    doubleSided: z.boolean(),
    unlit: z.boolean(),
    baseColor: z.tuple([fraction, fraction, fraction, fraction.default(1)]),
    metallic: fraction,
    roughness: fraction,
    emissive: radiance,
    normalScale: real,
    occlusionStrength: fraction,
    ior: real.min(1),
    textures: z.partialRecord(z.enum(Object.keys(TEXTURE_SLOTS) as TextureSlot[]), texture.optional()),
    specular: fields({ factor: fraction, color: radiance }),
    clearcoat: fields({ factor: fraction, roughness: fraction, normalScale: real }),
    sheen: fields({ color: reflectance, roughness: fraction }),
    transmission: fields({ factor: fraction }),
    volume: fields({
      thickness: amount,
      attenuationDistance: reach,
      attenuationColor: reflectance,
    }),
    dispersion: fields({ factor: amount }),
    iridescence: fields({ factor: fraction, ior: real.min(1), thicknessMin: amount, thicknessMax: amount }),
    anisotropy: fields({ strength: fraction, rotation: real }),
    specularGlossiness: fields({ specular: reflectance, glossiness: fraction }),
  });
}

const quaternion = z.tuple([real, real, real, real]);
const turn = z.strictObject({ axis: direction, degrees: real });

/** Something with a name and a transform, and the given fields. */
export function placedSchema<Shape extends z.ZodRawShape>(extra: Shape) {
  return fields({
    name: z.string(),
    translation: vector3,
    rotation: choose<NonNullable<NodeDescription['rotation']>>((value) => (Array.isArray(value) ? quaternion : turn)),
    scale: choose<NonNullable<NodeDescription['scale']>>((value) => (Array.isArray(value) ? vector3 : real)),
    matrix: numbers
      .refine((values) => values.length === 16 && values.every(Number.isFinite), {
        message: 'must be 16 finite numbers',
        abort: true,
      })
      .refine(
        (m) => m[3] === 0 && m[7] === 0 && m[11] === 0 && Math.abs(m[15] - 1) < 1e-6,
        'must be column by column, with a bottom row of 0, 0, 0, 1',
      ),
  })
    .extend(extra)
    .refine(
      (value) => !has(value, 'matrix') || !['translation', 'rotation', 'scale'].some((key) => has(value, key)),
      'matrix cannot be combined with translation, rotation or scale',
    );
}

const cone = z
  .number()
  .min(0)
  .max(Math.PI / 2, 'must be in radians, and at most pi / 2');
const light = fields({
  color: radiance,
  intensity: amount,
  position: vector3,
  direction,
  range: reach,
  innerConeAngle: cone,
  outerConeAngle: cone,
}).extend({ type: z.enum(['directional', 'point', 'spot']) });

const camera = fields({
  target: vector3,
  up: direction,
  fov: z.number().gt(0).lt(180),
  height: length,
  near: length,
  far: length,
}).extend({ position: vector3 });

/**
 * What scenes in code and in files have in common. They differ in how they name an image.
 * The schema remembers what it has seen, so make one for each scene. `defaults` is left to `validateOptions`.
 */
export function sceneSchema(image: z.ZodType<ByteImage>) {
  const mesh = choose<NonNullable<NodeDescription['mesh']>>((value) => (has(value, 'shape') ? shape : vertices));
  const node: z.ZodType<NodeDescription> = placedSchema({
    mesh: shared(mesh).optional(),
    material: shared(materialSchema(image)).optional(),
    children: z.lazy(() => z.array(node)).optional(),
  });
  return fields({
    name: z.string(),
    nodes: z.array(node),
    lights: z.array(light),
    cameras: z.array(camera),
    defaults: z.unknown(),
  });
}

const MAX_NESTING = 64;

/** Schemas recurse, so nesting and cycles are refused before one sees them. */
export function checkNesting(description: unknown, place: string, budget: Budget): void {
  const listAt = (value: unknown, key: string): unknown[] => {
    const list = (value as Record<string, unknown> | null | undefined)?.[key];
    return Array.isArray(list) ? list : [];
  };
  let count = 0;
  let level = listAt(description, 'nodes');
  for (let depth = 1; level.length > 0; depth++) {
    if (depth > MAX_NESTING)
      throw new InputError(`${place}: nodes nest more than ${MAX_NESTING} deep, or contain themselves`);
    for (const node of level) count += listAt(node, 'children').length;
    budget.check('nodes', count, place);
    level = level.flatMap((node) => listAt(node, 'children'));
  }
}
