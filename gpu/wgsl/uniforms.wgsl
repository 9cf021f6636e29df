// The values that the host passes in. It reads these layouts from this file, and writes every member as floats.

struct Frame {
  // Depth is reversed: z / w is 1 at the near plane.
  viewProjection: mat4x4f,
  eye: vec3f,
  exposure: f32,
  forward: vec3f,
  lightCount: f32,
  // With `forward`, these give the ray through (x, y) in normalized device coordinates: forward + x right + y up.
  right: vec3f,
  // Vertices snap to this many steps a pixel.
  subpixels: f32,
  up: vec3f,
  environmentScale: f32,
  // The cosine and sine of the environment's rotation about +Y.
  environmentTurn: vec2f,
  size: vec2f,
  // The image and the guard band around it.
  viewportSize: vec2f,
  environmentIntensity: f32,
  // The least and the greatest UV at which the backdrop was drawn.
  backdropWindow: vec4f,
}

struct Light {
  position: vec3f,
  inverseRangeSquared: f32,
  // In which the light travels.
  direction: vec3f,
  isDirectional: f32,
  intensity: vec3f,
  // A scale and an offset for the cosine from the axis, which give 1 at the inner cone and 0 at the outer.
  cone: vec2f,
}

// The view, cut into columns, rows and slices. Slice s of n starts at the depth nearest + span (s / n)^2.
struct ClusterGrid {
  counts: vec3f,
  // How many words hold a bit for every light.
  maskWords: f32,
  nearest: f32,
  span: f32,
}

// The start of a cluster's list when the pool had no room for it. Such a cluster visits every light.
const UNLISTED = 0u;

// Each new coordinate is a dot product with (u, v, 1).
struct UvTransform {
  u: vec3f,
  v: vec3f,
}

struct Material {
  baseColor: vec4f,
  emissive: vec3f,
  metallic: f32,
  roughness: f32,
  normalScale: f32,
  occlusionStrength: f32,
  alphaCutoff: f32,
  specularColor: vec3f,
  specular: f32,
  ior: f32,
  glossiness: f32,
  clearcoat: f32,
  clearcoatRoughness: f32,
  sheenColor: vec3f,
  sheenRoughness: f32,
  clearcoatNormalScale: f32,
  transmission: f32,
  thickness: f32,
  dispersion: f32,
  // Beer-Lambert's coefficient, per world unit.
  absorption: vec3f,
  iridescence: f32,
  // The least and the greatest, in nanometres.
  iridescenceThickness: vec2f,
  iridescenceIor: f32,
  anisotropy: f32,
  // The cosine and sine of the rotation from the tangent.
  anisotropyTurn: vec2f,
  uvTransforms: array<UvTransform, 18>,
}

// With w from `viewProjection`, a texel is texelSize w wide, and a step of that width towards the light is depthStep / w.
struct Shadow {
  // For a cube it only moves the light to the origin.
  viewProjection: mat4x4f,
  texelSize: f32,
  depthStep: f32,
  firstLayer: f32,
  isCube: f32,
  near: f32,
  // The share of a cube layer's width that its face takes.
  faceShare: f32,
}

// A patch of the environment as one distant light.
struct SkyPatch {
  viewProjection: mat4x4f,
  direction: vec3f,
  texelSize: f32,
  illuminance: vec3f,
  depthStep: f32,
}

const SCREEN_TAPS = 48;

struct ScreenOcclusion {
  inverseViewProjection: mat4x4f,
  radius: f32,
  strength: f32,
  // XY, in normalized device coordinates times w.
  taps: array<vec4f, SCREEN_TAPS>,
}
