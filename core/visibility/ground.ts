/** An invisible disc under the model that shows only the shadow that falls on it. */

import { cos, sin } from '../math/elementary.js';
import type { Bounds } from '../math/types.js';
import { length } from '../math/vector.js';
import { createMaterial } from '../scene/create-material.js';
import type { Draw, PosedScene } from '../scene/posed.js';

const SPOKES = 48;
const RINGS = 12;
/** The shadow is whole inside this share of the radius, and fades to nothing at the rim, so no edge of it shows. */
const FADE_START = 0.45;

function groundUnder({ min, max }: Bounds): Draw {
  const [width, height, depth] = [0, 1, 2].map((axis) => max[axis] - min[axis]);
  const radius = 0.65 * length([width, 0, depth]) + 0.35 * height;
  // Just low enough not to fight with the model's own underside.
  const [x, y, z] = [(min[0] + max[0]) / 2, min[1] - 1e-3 * radius, (min[2] + max[2]) / 2];
  const [positions, normals, colors, indices]: number[][] = [[], [], [], []];
  for (let vertex = 0; vertex < SPOKES * RINGS; vertex++) {
    const [ring, spoke] = [Math.floor(vertex / SPOKES), vertex % SPOKES];
    const fade = Math.max(ring - 1, 0) / (RINGS - 2);
    const [distance, angle] = [
      ring === 0 ? 0 : radius * (FADE_START + (1 - FADE_START) * fade),
      (2 * Math.PI * spoke) / SPOKES,
    ];
    positions.push(x + distance * cos(angle), y, z - distance * sin(angle));
    normals.push(0, 1, 0);
    colors.push(1, 1, 1, 1 - fade * fade * (3 - 2 * fade));
    const next = ring * SPOKES + ((spoke + 1) % SPOKES);
    if (ring < RINGS - 1) indices.push(vertex, vertex + SPOKES, next + SPOKES, vertex, next + SPOKES, next);
  }
  return {
    name: 'ground',
    material: { ...createMaterial({ name: 'ground', alphaMode: 'blend' }), catchesShadows: true },
    topology: 'triangles',
    indices: Uint32Array.from(indices),
    positions: Float32Array.from(positions),
    normals: Float32Array.from(normals),
    colors: Float32Array.from(colors),
    uvSets: new Map(),
    bounds: { min: [x - radius, y, z - radius], max: [x + radius, y, z + radius] },
    firstId: 0,
  };
}

const grounded = new WeakMap<PosedScene, PosedScene>();

/** The ground is part of the scene from here on, so framing keeps the whole shadow in view. */
export function withGround(scene: PosedScene): PosedScene {
  const { bounds, draws } = scene;
  if (!bounds) return scene;
  return grounded.getOrInsertComputed(scene, () => {
    const ground = groundUnder(bounds);
    const { min, max } = ground.bounds;
    return { ...scene, draws: [ground, ...draws], bounds: { min, max: [max[0], bounds.max[1], max[2]] } };
  });
}
