import { InputError } from '../../core/errors.js';
import type { Material } from '../../core/scene/material.js';
import { poseScene } from '../../core/scene/pose.js';
import type { Draw } from '../../core/scene/posed.js';
import type { Scene } from '../../core/scene/scene.js';
import { checkColorAndData } from './color-and-data.js';
import { type Finding, LINT_RULES, type LintRule } from './finding.js';
import { checkNormalMaps } from './normal-maps.js';
import { checkAlbedo, checkMetallic } from './reflectance.js';
import { isVisible, scatter } from './surface.js';

export type { Finding, LintRule };

export interface LintOptions {
  readonly ignore?: readonly LintRule[];
}

/** Enough to measure a share to about one part in a hundred, and to find sparse detail in a normal map. */
const POINTS = 4096;

/** The triangles of each material, in the default look or in the first variant that shows it. */
async function drawsByMaterial(scene: Scene): Promise<Draw[][]> {
  // Posing copies a material to scale its volume, and the copies share their textures object.
  const groups = new Map<Material['textures'], Draw[]>();
  for (const variant of [undefined, ...(scene?.variants ?? [])]) {
    const known = new Set(groups.keys());
    for (const draw of (await poseScene(scene, { variant })).draws) {
      const { textures, unlit } = draw.material;
      if (draw.topology === 'triangles' && !unlit && !known.has(textures)) groups.getOrInsert(textures, []).push(draw);
    }
  }
  return [...groups.values()];
}

function checkSurface(draws: readonly Draw[]): Finding[] {
  const [{ material }] = draws;
  const varies = Object.keys(material.textures).length > 0 || draws.some(({ colors }) => colors);
  const points = scatter(draws, varies ? POINTS : 1).filter(isVisible);
  if (points.length === 0) return [];
  return [checkAlbedo, checkMetallic, checkNormalMaps].flatMap((check) => check({ material, points }));
}

/** Likely authoring mistakes in a scene's lit materials, those of its variants included. */
export async function lintScene(scene: Scene, { ignore = [] }: LintOptions = {}): Promise<Finding[]> {
  const unknown = ignore.find((rule) => !LINT_RULES.includes(rule));
  if (unknown !== undefined)
    throw new InputError(`there is no rule ${JSON.stringify(unknown)}. The rules are ${LINT_RULES.join(', ')}`);
  const groups = await drawsByMaterial(scene);
  const findings = [...groups.flatMap(checkSurface), ...checkColorAndData(groups.map(([{ material }]) => material))];
  return findings.filter(({ rule }) => !ignore.includes(rule));
}
