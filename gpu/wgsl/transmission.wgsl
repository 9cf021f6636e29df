// KHR_materials_transmission, KHR_materials_volume and KHR_materials_dispersion.

struct Transmission {
  // Of the light that passes, after absorption in the volume.
  tint: vec3f,
  roughness: f32,
  thickness: f32,
}

// The width of the blur at a roughness of 1, as a share of the backdrop's height.
const BLUR_WIDTH = 0.25;

// Keeps the projection of an exit point behind the eye finite.
const MIN_CLIP_W = 1e-9;

fn applyTransmission(surface: ptr<function, Surface>, maps: Maps) {
  let share = material.transmission * maps.transmission.r;
  let thickness = material.thickness * maps.thickness.g;
  let tint = (*surface).diffuseColor * share * exp(-material.absorption * thickness);
  // Microfacets scatter nothing when the index of refraction is that of air.
  let roughness = (*surface).roughness * saturate(2 * (material.ior - 1));
  (*surface).transmission = Transmission(tint, roughness, thickness);
  (*surface).diffuseColor *= 1 - share;
}

// A light behind a thin wall shines through it as its mirror image in front would reflect.
fn transmittedResponse(surface: Surface, l: vec3f) -> vec3f {
  let angles = anglesOf(surface.n, surface.v, reflect(l, surface.n));
  let entering = 1 - largest(fresnelOf(surface.dielectric, angles.vDotH));
  return surface.transmission.tint * (entering * specularLobe(angles, surface.transmission.roughness) * angles.nDotL);
}

// The backdrop's radiance where the refracted ray leaves the volume.
fn seenThrough(surface: Surface, ior: f32) -> vec3f {
  let exit = surface.position + refract(-surface.v, surface.n, 1 / ior) * surface.transmission.thickness;
  let clip = project(exit);
  let onScreen = 0.5 + vec2f(0.5, -0.5) * clip.xy / max(clip.w, MIN_CLIP_W);
  let uv = clamp(onScreen, frame.backdropWindow.xy, frame.backdropWindow.zw);
  let blur = BLUR_WIDTH * f32(textureDimensions(backdrop).y) * square(surface.transmission.roughness);
  return sampleClamped(backdrop, uv, log2(max(blur, 1))).rgb / frame.exposure;
}

fn refractedLight(surface: Surface) -> vec3f {
  var radiance = seenThrough(surface, material.ior);
  if (HAS_DISPERSION) {
    // The dispersion is 20 over the Abbe number.
    let halfSpread = 0.025 * material.dispersion * (material.ior - 1);
    radiance.r = seenThrough(surface, max(material.ior - halfSpread, 1)).r;
    radiance.b = seenThrough(surface, material.ior + halfSpread).b;
  }
  return surface.transmission.tint * radiance;
}
