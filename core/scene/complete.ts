import type { Geometry } from './graph.js';
import type { Material } from './material.js';
import { writeUnit } from './transform.js';
import { faceNormals, withCornerValues } from './vertices.js';

const unlitForms = new WeakMap<Material, Material>();
const unmappedForms = new WeakMap<Material, Material>();

function unlitForm(material: Material): Material {
  const { name, alphaMode, alphaCutoff, doubleSided, metallic, roughness, normalScale, occlusionStrength, ior } =
    material;
  const { baseColor: map, emissive: emissiveMap } = material.textures;
  const [red, green, blue, alpha] = material.baseColor;
  const glow = map || emissiveMap ? [0, 0, 0] : material.emissive;
  return {
    ...{ name, alphaMode, alphaCutoff, doubleSided, metallic, roughness, normalScale, occlusionStrength, ior },
    unlit: true,
    baseColor: [red + glow[0], green + glow[1], blue + glow[2], alpha],
    emissive: [0, 0, 0],
    textures: map ? { baseColor: map } : {},
  };
}

function unmappedForm({ anisotropy: _anisotropy, ...material }: Material): Material {
  const { normal: _normal, clearcoatNormal: _clearcoatNormal, anisotropy: _map, ...textures } = material.textures;
  return { ...material, textures };
}

/** glTF draws points and lines unlit when they have no normals, and without normal maps when they have no tangents. */
export function materialFor(geometry: Geometry, material: Material): Material {
  if (geometry.topology === 'triangles' || material.unlit) return material;
  if (!geometry.normals) return unlitForms.getOrInsertComputed(material, () => unlitForm(material));
  if (geometry.tangents || tangentUvSet(material) === undefined) return material;
  return unmappedForms.getOrInsertComputed(material, () => unmappedForm(material));
}

/** The UV set that orients the material's tangents, if it needs any. */
export function tangentUvSet({ textures, anisotropy }: Material): number | undefined {
  return (textures.normal ?? textures.clearcoatNormal ?? textures.anisotropy)?.uvSet ?? (anisotropy ? 0 : undefined);
}

export function uvSetsOf(material: Material): number[] {
  return [...new Set(Object.values(material.textures).map((texture) => texture.uvSet))].sort((a, b) => a - b);
}

const needs = new WeakMap<Material, string>();

/** Equal for materials that need the same attributes. */
export function needsOf(material: Material): string {
  return needs.getOrInsertComputed(material, () => `${material.unlit} ${tangentUvSet(material)} ${uvSetsOf(material)}`);
}

/** Normals at unit length. One that is zero takes the direction of a triangle that uses it. */
function unitNormals(geometry: Geometry, given: Float32Array): Float32Array {
  let normals = given;
  let anyZero = false;
  for (let i = 0; i < given.length; i += 3) {
    const squared = given[i] * given[i] + given[i + 1] * given[i + 1] + given[i + 2] * given[i + 2];
    if (Math.abs(squared - 1) < 1e-6) continue;
    if (normals === given) normals = given.slice();
    anyZero ||= squared === 0;
    writeUnit(normals, i, given[i], given[i + 1], given[i + 2]);
  }
  if (anyZero && geometry.topology === 'triangles') {
    const faces = faceNormals(geometry);
    geometry.indices.forEach((vertex, corner) => {
      if (given[3 * vertex] || given[3 * vertex + 1] || given[3 * vertex + 2]) return;
      for (let k = 0; k < 3; k++) normals[3 * vertex + k] = faces[3 * corner + k];
    });
  }
  return normals;
}

/** Tangents at unit length with a handedness of 1 or -1. One that is zero or along its normal becomes a perpendicular. */
function unitTangents(given: Float32Array, normals: Float32Array): Float32Array {
  const tangents = new Float32Array(given.length);
  for (let t = 0, n = 0; t < given.length; t += 4, n += 3) {
    const x = given[t];
    const y = given[t + 1];
    const z = given[t + 2];
    const along = x * normals[n] + y * normals[n + 1] + z * normals[n + 2];
    if (along * along < 0.9999 * (x * x + y * y + z * z)) writeUnit(tangents, t, x, y, z);
    else if (Math.abs(normals[n + 1]) < 0.9) writeUnit(tangents, t, normals[n + 2], 0, -normals[n]);
    else writeUnit(tangents, t, normals[n + 1], -normals[n], 0);
    tangents[t + 3] = given[t + 3] < 0 ? -1 : 1;
  }
  return tangents;
}

/** MikkTSpace tangents, one for each corner. */
async function cornerTangents(geometry: Geometry, normals: Float32Array, uvs: Float32Array): Promise<Float32Array> {
  const { MeshoptTangents } = await import('meshoptimizer/tangents');
  await MeshoptTangents.ready;
  const { indices, positions } = geometry;
  const tangents = MeshoptTangents.generateTangents(indices, positions, 3, normals, 3, uvs, 2, ['Compatible']);
  // V runs down the image in glTF, and up it in MikkTSpace.
  for (let w = 3; w < tangents.length; w += 4) tangents[w] = -tangents[w];
  return tangents;
}

/** Gives geometry exactly the attributes that a material needs. An absent UV set is all zeros. */
export async function completeGeometry(given: Geometry, material: Material): Promise<Geometry> {
  const uvsOf = (set: number): Float32Array =>
    given.uvSets.get(set) ?? new Float32Array((given.positions.length / 3) * 2);
  const tangentSet = tangentUvSet(material);
  const mappedSets = uvSetsOf(material);
  const sets = tangentSet === undefined ? mappedSets : [...mappedSets, tangentSet];
  let geometry: Geometry = {
    ...given,
    normals: given.normals && unitNormals(given, given.normals),
    tangents: given.normals && tangentSet !== undefined ? given.tangents : undefined,
    uvSets: new Map(sets.map((set) => [set, uvsOf(set)])),
  };
  if (!geometry.normals && !material.unlit) geometry = withCornerValues(geometry, 'normals', faceNormals(geometry));
  const uvs = tangentSet === undefined ? undefined : geometry.uvSets.get(tangentSet);
  if (uvs && geometry.normals && !geometry.tangents) {
    geometry = withCornerValues(geometry, 'tangents', await cornerTangents(geometry, geometry.normals, uvs));
  }
  return {
    ...geometry,
    tangents: geometry.tangents && geometry.normals && unitTangents(geometry.tangents, geometry.normals),
    uvSets: new Map([...geometry.uvSets].filter(([set]) => mappedSets.includes(set))),
  };
}
