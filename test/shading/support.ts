import * as fc from 'fast-check';
import { expect } from 'vitest';
import { createMaterial } from '../../core/scene/create-material.js';
import { explainFragment } from '../../raster/shading/reference.js';

export const SEEDED = { seed: 7, numRuns: 200 };
export const UP = [0, 0, 1];

/** Evenly spread, where `fc.double` favours tiny numbers. */
export const between = (low, high) => fc.integer({ min: 0, max: 1e6 }).map((n) => low + ((high - low) * n) / 1e6);
export const colors = fc.tuple(between(0, 1), between(0, 1), between(0, 1));

export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const scaled = (a, factor) => a.map((part) => part * factor);
export const unit = (a) => scaled(a, 1 / Math.hypot(...a));

export function polar(cosine, azimuth = 0) {
  const sine = Math.sqrt(1 - cosine * cosine);
  return [sine * Math.cos(azimuth), sine * Math.sin(azimuth), cosine];
}

export const aboveHorizon = fc.tuple(between(0.001, 1), between(0, 2 * Math.PI)).map((angles) => polar(...angles));

/** The midpoint rule over the upper hemisphere. */
export function integrate(integrand, rings = 200, sectors = 100) {
  let sum = 0;
  for (let ring = 0; ring < rings; ring++) {
    const theta = ((ring + 0.5) * Math.PI) / (2 * rings);
    for (let sector = 0; sector < sectors; sector++) {
      sum += integrand(polar(Math.cos(theta), ((sector + 0.5) * 2 * Math.PI) / sectors)) * Math.sin(theta);
    }
  }
  return (sum * Math.PI * Math.PI) / (rings * sectors);
}

export const light = (fields) => ({
  type: 'directional',
  intensity: [1, 1, 1],
  position: [0, 0, 1],
  direction: [0, 0, -1],
  range: Infinity,
  innerConeAngle: 0,
  outerConeAngle: Math.PI / 4,
  ...fields,
});

/** One lux from a direction. */
export const sunAt = (direction) => light({ direction: scaled(direction, -1) });

export function planOf({ view = UP, lights = [], ...plan } = {}) {
  const viewProjection = Float64Array.of(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1);
  const camera = { orthographic: true, eye: view, forward: scaled(view, -1), right: [1, 0, 0], up: [0, 1, 0] };
  return { view: { ...camera, viewProjection, height: 64 }, lights, exposure: 1, shadingModel: 'gltf', ...plan };
}

export function fragmentOf({ maps = {}, ...fields } = {}) {
  const frame = { position: [0, 0, 0], normal: UP, tangent: [1, 0, 0, 1], facing: 1 };
  return { ...frame, id: 0, uv: [0, 0], sample: (slot) => maps[slot], ...fields };
}

const NO_IMAGES = { brdfTable: () => [0.7, 0.1, 0.2] };

export const WHITE_ROOM = {
  ...NO_IMAGES,
  environment: { specular: () => [1, 1, 1], irradiance: () => [1, 1, 1] },
  backdrop: () => [1, 1, 1],
};

/** Shades a point of the plane z = 0 in float64. */
export function explain(material, { fragment, lookups = NO_IMAGES, ...plan } = {}) {
  return explainFragment(fragmentOf(fragment), createMaterial(material), planOf(plan), lookups);
}

export const shade = (material, setting) => explain(material, setting).value.slice(0, 3);

export const near = (values, digits = 9) => values.map((value) => expect.closeTo(value, digits));
