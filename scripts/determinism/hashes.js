// Hashes of the pixels and floats of a fixed set of renders. It runs on any runtime that can import dist/.
import { createHash } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { BUILTIN_SCENES } from '../../dist/core/builtin/registry.js';
import { DATA_AOVS, LIGHT_AOVS, TONE_MAPS } from '../../dist/core/frame/types.js';
import { createRenderer, loadScene } from '../../dist/index.js';

/** Several tiles in each direction, with partial ones at the edges. */
const SIZE = { width: 150, height: 101 };

const USUAL = {
  default: {},
  oblique: { samples: 1, orbit: [35, 65], shadingModel: 'schlick-ggx', background: 'environment', exposure: 0.3 },
};

const EVERY_OUTPUT = {
  ...Object.fromEntries(TONE_MAPS.map((toneMap) => [toneMap, { toneMap }])),
  ...Object.fromEntries([...DATA_AOVS, ...LIGHT_AOVS].map((aov) => [aov, { aov }])),
  ssao: { occlusion: 'ssao' },
  post: { supersample: 3, bloom: 0.2, fxaa: true },
  matte: { background: '#336699', encoding: 'gamma22', environmentRotation: 70, anisotropy: 4 },
};

export const builtinJobs = () =>
  Object.keys(BUILTIN_SCENES).map((name) => ({
    name,
    source: name,
    renders: name === 'materials' ? { ...USUAL, ...EVERY_OUTPUT } : USUAL,
  }));

/** Between them: PNG and JPEG, generated tangents, skins, morphs, slerp, blending, lights and material extensions. */
const MODELS = [
  'AlphaBlendModeTest',
  'AnimatedMorphCube',
  'CesiumMan',
  'ClearCoatTest',
  'Duck',
  'Fox',
  'InterpolationTest',
  'MetalRoughSpheresNoTextures',
  'TextureTransformTest',
  'TransmissionRoughnessTest',
];

export const modelJobs = (assets) =>
  MODELS.map((name) => {
    const folder = join(assets, 'models', name);
    const files = readdirSync(folder, { recursive: true }).filter((file) => /\.(gltf|glb)$/.test(file));
    return {
      name,
      source: join(folder, files.sort()[0]),
      environment: join(assets, 'environments/venice_sunset_1k.hdr'),
      renders: { default: { time: 0.4, orbit: [20, 80] } },
    };
  });

function digest({ buffer, byteOffset, byteLength }) {
  const bytes = new Uint8Array(buffer, byteOffset, byteLength);
  return createHash('sha256').update(bytes).digest('hex').slice(0, 16);
}

/** For each render, `scene/name` gives the hash of its pixels and the hash of its floats. */
export async function hashJobs(jobs, threads) {
  await using renderer = await createRenderer({ threads });
  const baked = new Map();
  const hashes = {};
  for (const { name, source, environment, renders } of jobs) {
    // A cache on disk would hand one runtime's bake to the next.
    const options = { environment: baked.get(environment) ?? environment, environmentCache: false, threads };
    const scene = await loadScene(source, options);
    if (environment) baked.set(environment, scene.environment);
    for (const [label, render] of Object.entries(renders)) {
      const frame = await renderer.render(scene, { ...SIZE, ...render, linear: true });
      hashes[`${name}/${label}`] = `${digest(frame.pixels)} ${digest(frame.linear)}`;
    }
  }
  return hashes;
}

/** The names that `hashes` lacks or gives another value for. */
export const changedIn = (hashes, reference) =>
  Object.keys(reference).filter((name) => hashes[name] !== reference[name]);
