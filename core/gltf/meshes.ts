import { uvSetsOf } from '../scene/complete.js';
import type { Influences, MorphTarget, Primitive } from '../scene/graph.js';
import type { Budget } from '../scene/limits.js';
import type { Material } from '../scene/material.js';
import { checkIndices, dropUnusedVertices, sequence } from '../scene/vertices.js';
import type { Accessor } from './accessor.js';
import { Field } from './field.js';
import type { ReadTexture } from './material-extensions.js';
import { readMaterial } from './materials.js';
import { DRACO } from './support.js';
import { MODES, unroll } from './topology.js';

const MAX_UV_SETS = 32;

/** The attributes of a primitive or of a morph target, each known to have one element for each vertex. */
class Attributes {
  constructor(
    private readonly field: Field,
    private readonly accessors: readonly Accessor[],
    private readonly vertexCount: number,
    private readonly uvSets: readonly number[],
  ) {}

  private read(name: string, convert: (accessor: Accessor, user: Field) => Float32Array): Float32Array | undefined {
    const user = this.field.get(name);
    const accessor = user.pickIfPresent(this.accessors);
    if (accessor && accessor.count !== this.vertexCount)
      user.fail(`has ${accessor.count} elements, and POSITION has ${this.vertexCount}`);
    return accessor && convert(accessor, user);
  }

  private floats(name: string, size: number): Float32Array | undefined {
    return this.read(name, (accessor, user) => accessor.floats(size, user));
  }

  /** `fourth` completes colours and tangents that have three components. */
  values(fourth: 0 | 1): MorphTarget {
    const wide = (name: string): Float32Array | undefined =>
      this.read(name, (accessor, user) => accessor.widened(fourth, user));
    const uvSets = this.uvSets.flatMap((set) => {
      const uvs = this.floats(`TEXCOORD_${set}`, 2);
      return uvs ? [[set, uvs] as const] : [];
    });
    return {
      positions: this.floats('POSITION', 3),
      normals: this.floats('NORMAL', 3),
      tangents: wide('TANGENT'),
      colors: wide('COLOR_0'),
      uvSets: new Map(uvSets),
    };
  }

  influences(): Influences[] {
    const required = (name: string): Float32Array => this.floats(name, 4) ?? this.field.get(name).missing();
    const sets: Influences[] = [];
    for (let set = 0; this.field.get(`JOINTS_${set}`).exists; set++) {
      sets.push({ joints: required(`JOINTS_${set}`), weights: required(`WEIGHTS_${set}`) });
    }
    return sets;
  }
}

export class MeshReader {
  readonly variants: readonly string[];
  private readonly materialFields: readonly Field[];
  private readonly defaultMaterial: Field;
  private readonly materials = new Map<Field, Material>();
  private readonly meshes = new Map<Field, Primitive[]>();
  /** Index lists that are known to use each of this many vertices and no other. Many meshes may share one. */
  private readonly exactIndices = new Map<Uint32Array, number>();
  // These totals bound the work of reading. Instancing is counted later.
  private elementCount = 0;
  private jointReads = 0;

  constructor(
    root: Field,
    private readonly accessors: readonly Accessor[],
    private readonly readTexture: ReadTexture,
    private readonly budget: Budget,
  ) {
    this.materialFields = root.get('materials').items();
    this.defaultMaterial = new Field(undefined, root.source);
    const variants = root.extension('KHR_materials_variants').get('variants').items();
    this.variants = variants.map((variant) => variant.get('name').text() ?? variant.get('name').missing());
  }

  primitivesOf(mesh: Field): Primitive[] {
    return this.meshes.getOrInsertComputed(mesh, () =>
      mesh
        .get('primitives')
        .items()
        .flatMap((field) => this.primitive(field, mesh) ?? []),
    );
  }

  private material(reference: Field): Material {
    const field = reference.pickIfPresent(this.materialFields) ?? this.defaultMaterial;
    return this.materials.getOrInsertComputed(field, () => readMaterial(field, this.readTexture));
  }

  private variantMaterials(primitive: Field): Map<string, Material> {
    const mappings = primitive.extension('KHR_materials_variants').get('mappings').items();
    return new Map(
      mappings.flatMap((mapping) =>
        mapping
          .get('variants')
          .items()
          .map((variant) => [variant.pick(this.variants), this.material(mapping.get('material'))] as const),
      ),
    );
  }

  private primitive(field: Field, mesh: Field): Primitive | undefined {
    const { accessors, budget } = this;
    const position = field.get('attributes').get('POSITION');
    if (!position.exists) {
      field.warn('has no POSITION, and is not drawn');
      return undefined;
    }
    const positions = position.pick(accessors).floats(3, position);
    const vertexCount = positions.length / 3;
    // Draco always decodes to a triangle list, whatever mode was encoded.
    const mode = (field.extension(DRACO).exists ? undefined : field.get('mode').lookUp(MODES)) ?? MODES[4];
    const stored = field.get('indices').pickIfPresent(accessors)?.indices(field.get('indices'));
    const count = mode.count(stored?.length ?? vertexCount);
    if (count === 0) return undefined;
    this.elementCount += count;
    budget.check('triangles', this.elementCount, field);
    const indices = unroll(mode, stored ?? sequence(vertexCount));
    const isExact = this.exactIndices.get(indices) === vertexCount;
    if (stored && !isExact) checkIndices(stored, vertexCount, field.get('indices').place);

    const material = this.material(field.get('material'));
    const variants = this.variantMaterials(field);
    // Set 0 orients the tangents of an anisotropic material that has no map.
    const wanted = [...new Set([0, ...[material, ...variants.values()].flatMap(uvSetsOf)])];
    if (wanted.length > MAX_UV_SETS) field.fail(`its materials use more than ${MAX_UV_SETS} UV sets`);
    const attributesOf = (holder: Field): Attributes => new Attributes(holder, accessors, vertexCount, wanted);
    const attributes = attributesOf(field.get('attributes'));
    const influences = attributes.influences();
    this.jointReads += influences.length * Math.min(vertexCount, 3 * count);
    budget.check('deformations', this.jointReads, field);
    const { uvSets = new Map(), ...values } = attributes.values(1);
    const primitive: Primitive = {
      name: `${mesh.label} primitives[${field.key}]`,
      geometry: { ...values, uvSets, positions, topology: mode.topology, indices },
      material,
      variants,
      influences,
      targets: field
        .get('targets')
        .items()
        .map((target) => attributesOf(target).values(0)),
    };
    if (isExact) return primitive;
    const trimmed = dropUnusedVertices(primitive, (bytes) => budget.spend('geometryBytes', bytes, field));
    if (trimmed === primitive && indices === stored) this.exactIndices.set(indices, vertexCount);
    return trimmed;
  }
}
