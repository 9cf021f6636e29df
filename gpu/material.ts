import type { FramePlan } from '../core/frame/types.js';
import { cos, log, sin } from '../core/math/elementary.js';
import type { Material } from '../core/scene/material.js';
import { bufferAs } from './bindings.js';
import { mapsOf } from './maps.js';
import type { BindGroup, Resources } from './resources.js';
import { packStructs, type StructValues } from './structs.js';
import { constants } from './wgsl.js';

export interface BoundMaterial extends BindGroup {
  /** WGSL that says which features and maps the material has. It never holds a factor, so many materials share it. */
  readonly code: string;
}

/** Bind group 1. */
export function bindMaterial(resources: Resources, material: Material, plan: FramePlan): BoundMaterial {
  return resources.cache.get(['material', material, plan.sampling, plan.anisotropy], () => ({
    value: bind(resources, material, plan),
  }));
}

function bind(resources: Resources, material: Material, plan: FramePlan): BoundMaterial {
  const { bindings, uvTransforms, code } = mapsOf(resources, material, plan);
  const uniforms = resources.constantBuffer([material], GPUBufferUsage.UNIFORM, () =>
    packStructs('Material', [{ ...factorsOf(material), uvTransforms }]),
  );
  const group = resources.bindGroup(GPUShaderStage.FRAGMENT | GPUShaderStage.COMPUTE, [
    bufferAs('uniform', uniforms),
    ...bindings,
  ]);
  return { ...group, code: constants(featuresOf(material)) + code };
}

export function featuresOf(material: Material): Record<string, boolean> {
  return {
    UNLIT: material.unlit,
    CATCHES_SHADOWS: Boolean(material.catchesShadows),
    MASKED: material.alphaMode === 'mask',
    HAS_NORMAL_MAP: Boolean(material.textures.normal),
    HAS_CLEARCOAT_NORMAL_MAP: Boolean(material.textures.clearcoatNormal),
    HAS_ANISOTROPY_MAP: Boolean(material.textures.anisotropy),
    HAS_SPECULAR: Boolean(material.specular),
    HAS_CLEARCOAT: Boolean(material.clearcoat),
    HAS_SHEEN: Boolean(material.sheen),
    HAS_TRANSMISSION: Boolean(material.transmission),
    HAS_DISPERSION: Boolean(material.dispersion),
    HAS_IRIDESCENCE: Boolean(material.iridescence),
    HAS_ANISOTROPY: Boolean(material.anisotropy),
    HAS_SPECULAR_GLOSSINESS: Boolean(material.specularGlossiness),
  };
}

function factorsOf(material: Material): StructValues {
  const { baseColor, metallic, roughness, emissive, normalScale, occlusionStrength, alphaCutoff } = material;
  const { specular, clearcoat, sheen, volume, iridescence, anisotropy, specularGlossiness } = material;
  return {
    baseColor,
    metallic,
    roughness,
    emissive,
    normalScale,
    occlusionStrength,
    alphaCutoff,
    ior: material.ior,
    specular: specular?.factor,
    specularColor: specularGlossiness?.specular ?? specular?.color,
    glossiness: specularGlossiness?.glossiness,
    clearcoat: clearcoat?.factor,
    clearcoatRoughness: clearcoat?.roughness,
    clearcoatNormalScale: clearcoat?.normalScale,
    sheenColor: sheen?.color,
    sheenRoughness: sheen?.roughness,
    transmission: material.transmission?.factor,
    thickness: volume?.thickness,
    absorption: volume?.attenuationColor.map((channel) => absorptionOf(channel, volume.attenuationDistance)),
    dispersion: material.dispersion?.factor,
    iridescence: iridescence?.factor,
    iridescenceIor: iridescence?.ior,
    iridescenceThickness: iridescence && [iridescence.thicknessMin, iridescence.thicknessMax],
    anisotropy: anisotropy?.strength,
    anisotropyTurn: anisotropy && [cos(anisotropy.rotation), sin(anisotropy.rotation)],
  };
}

/** The bounds keep it finite for a black volume and for a distance of zero. */
function absorptionOf(attenuation: number, distance: number): number {
  return Math.min(-log(Math.max(attenuation, 1e-30)) / distance, 1e30);
}
