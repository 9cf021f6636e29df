import type { Traced } from '../../core/kernel/index.js';
import { cos, log2, sin } from '../../core/math/elementary.js';
import type { Vector2, Vector3 } from '../../core/math/types.js';
import type { Material } from '../../core/scene/material.js';

/** A material as kernels take it. Only the modes, and which layers are present, choose a kernel. */
export interface MaterialParameters
  extends Omit<Material, 'name' | 'textures' | 'doubleSided' | 'volume' | 'anisotropy'> {
  /** A distance d passes 2^(d extinction) of the light. */
  readonly volume?: { readonly thickness: number; readonly extinction: Vector3 };
  readonly anisotropy?: { readonly strength: number; readonly direction: Vector2 };
}

export type MaterialValues = Traced<MaterialParameters>;

/** Keeps the logarithm of black finite. */
const LEAST_ATTENUATION_COLOR = 1e-30;

function volumeParameters({ volume }: Material): MaterialParameters['volume'] {
  if (!volume) return undefined;
  const [red, green, blue] = volume.attenuationColor.map((part) =>
    Math.max(log2(Math.max(part, LEAST_ATTENUATION_COLOR)) / volume.attenuationDistance, -1e30),
  );
  return { thickness: volume.thickness, extinction: [red, green, blue] };
}

export function materialParameters(material: Material): MaterialParameters {
  const { anisotropy } = material;
  return {
    alphaMode: material.alphaMode,
    alphaCutoff: material.alphaCutoff,
    unlit: material.unlit,
    catchesShadows: material.catchesShadows,
    baseColor: material.baseColor,
    metallic: material.metallic,
    roughness: material.roughness,
    emissive: material.emissive,
    normalScale: material.normalScale,
    occlusionStrength: material.occlusionStrength,
    ior: material.ior,
    specular: material.specular,
    specularGlossiness: material.specularGlossiness,
    clearcoat: material.clearcoat,
    sheen: material.sheen,
    iridescence: material.iridescence,
    transmission: material.transmission,
    volume: volumeParameters(material),
    dispersion: material.dispersion,
    anisotropy: anisotropy && {
      strength: anisotropy.strength,
      direction: [cos(anisotropy.rotation), sin(anisotropy.rotation)],
    },
  };
}
