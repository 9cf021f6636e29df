import { InputError } from '../errors.js';
import { MAX_IMAGE_SIDE } from '../image/limits.js';

/** The most that one scene may ask for. Each is checked before the memory is taken. */
export interface Limits {
  /** Of the model and every file that it names, together. */
  readonly fileBytes: number;
  /** Of vertex, index and animation data, once decoded. */
  readonly geometryBytes: number;
  /** Of positions, normals and tangents, after instancing. */
  readonly posedBytes: number;
  /** Accessors, or buffer views, in one glTF file. */
  readonly accessors: number;
  /** The width or height of one texture. */
  readonly imageSize: number;
  /** Of all textures once decoded, at four bytes a texel. */
  readonly textureBytes: number;
  /** Triangles, lines and points, after instancing. */
  readonly triangles: number;
  /** Primitives, after instancing. */
  readonly draws: number;
  /** Vertices times morph targets and joint sets, plus joints and weights, after instancing. */
  readonly deformations: number;
  /** Nodes and instances. */
  readonly nodes: number;
  readonly nodeDepth: number;
  readonly lights: number;
}

const MEBIBYTE = 1024 * 1024;

export const DEFAULT_LIMITS: Limits = {
  fileBytes: 1024 * MEBIBYTE,
  geometryBytes: 1024 * MEBIBYTE,
  posedBytes: 1024 * MEBIBYTE,
  accessors: 500_000,
  imageSize: MAX_IMAGE_SIDE,
  textureBytes: 1024 * MEBIBYTE,
  triangles: 20_000_000,
  draws: 250_000,
  deformations: 200_000_000,
  nodes: 1_000_000,
  nodeDepth: 1024,
  lights: 4096,
};

/** For messages. An object spells its place out only when there is one to give. */
type Place = string | { readonly place: string };

/** Keeps count of what one scene has asked for. */
export class Budget {
  private readonly limits: Limits;
  private readonly spent = new Map<keyof Limits, number>();

  constructor(overrides: Partial<Limits> = {}) {
    const given = Object.entries(overrides).filter(([, value]) => value !== undefined);
    for (const [name, value] of given) {
      if (!Object.hasOwn(DEFAULT_LIMITS, name)) {
        throw new InputError(`limits.${name} is not a limit. The limits are ${Object.keys(DEFAULT_LIMITS).join(', ')}`);
      }
      if (typeof value !== 'number' || !(value >= 0))
        throw new InputError(`limits.${name} must be a number, 0 or more`);
    }
    this.limits = { ...DEFAULT_LIMITS, ...Object.fromEntries(given) };
  }

  /** For a limit on each thing alone. */
  check(limit: keyof Limits, amount: number, where: Place): void {
    if (!(amount > this.limits[limit])) return;
    const place = typeof where === 'string' ? where : where.place;
    throw new InputError(`${place}: ${amount} is over the ${limit} limit of ${this.limits[limit]}`);
  }

  /** For a limit on the total. */
  spend(limit: keyof Limits, amount: number, place: Place): void {
    const total = (this.spent.get(limit) ?? 0) + amount;
    this.check(limit, total, place);
    this.spent.set(limit, total);
  }

  spendOnImage(
    { width, height }: { readonly width: number; readonly height: number },
    place: string,
    texelBytes = 4,
  ): void {
    this.check('imageSize', Math.max(width, height), place);
    this.spend('textureBytes', texelBytes * width * height, place);
  }
}
