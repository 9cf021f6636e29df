/** Draws a scene with a user's functions in place of ours, one at a time, and compares it with the reference. */
import { InputError } from '../../core/errors.js';
import { checkFields, oneOf } from '../../core/frame/option-kinds.js';
import { mergeOptions, type RenderOptions } from '../../core/frame/options.js';
import { planFrame } from '../../core/frame/plan.js';
import type { Backend, FramePlan } from '../../core/frame/types.js';
import type { FloatImage } from '../../core/image/types.js';
import { vec3 } from '../../core/kernel/index.js';
import { combine, unit } from '../../core/math/vector.js';
import type { Scene } from '../../core/scene/load.js';
import type { Material } from '../../core/scene/material.js';
import type { Light } from '../../core/scene/posed.js';
import { createCpuBackend } from '../../raster/backend.js';
import { compare } from '../compare/compare.js';
import { type Tolerance, withDefaultPreset } from '../compare/tolerance.js';
import type { Comparison, Picture } from '../compare/types.js';
import { RENDERER_OPTIONS, type RendererOptions } from '../renderer.js';
import { readChecks } from '../verify/checks.js';
import type { Check, PortChecks, VerifyOptions } from '../verify/types.js';
import { loadShader, type Shader, type ShaderInput } from '../wgsl/index.js';
import { type PlainOptions, plainOptions } from './options.js';
import { changeMaterials, changePlan, materialsOf } from './plans.js';
import { displayWithPort, portOf, SWAPS, type Swap } from './swap.js';

type FrameCheck = Pick<Check, 'term' | 'expression'>;

export interface PortFrameOptions
  extends PlainOptions,
    Pick<RendererOptions, 'threads'>,
    Pick<VerifyOptions, 'language'> {
  /** Where the port runs. The reference is always the CPU's. */
  readonly backend?: 'cpu' | 'gpu';
  /** The default preset is `strict`. */
  readonly tolerance?: Tolerance;
}

export interface PortFrame extends FrameCheck {
  readonly expected: Picture;
  readonly actual: Picture;
  readonly tolerance: Tolerance;
  readonly comparison: Comparison;
}

export interface PortFrames {
  readonly pass: boolean;
  readonly frames: readonly PortFrame[];
  /** How the scene was changed, and which terms have no place in a frame. */
  readonly notes: readonly string[];
}

const DEFAULTS: RenderOptions = { width: 512, height: 512 };

/** A key, a fill and a rim light for grazing angles: the lux, then where it is to the right, above and towards the eye. */
const ADDED_LIGHTS = [
  [2, -0.5, 0.6, 1],
  [0.7, 1, -0.3, 0.5],
  [1.5, 0.6, 0.7, -0.8],
] as const;

function addedLights({ view }: FramePlan): Light[] {
  return ADDED_LIGHTS.map(([lux, right, up, back]) => ({
    type: 'directional',
    intensity: [lux, lux, lux],
    direction: unit(combine([-right, unit(view.right)], [-up, unit(view.up)], [back, view.forward])),
    position: [0, 0, 0],
    range: Infinity,
    innerConeAngle: 0,
    outerConeAngle: 0,
  }));
}

/** These change the base BRDF in ways that a term's inputs cannot describe. */
const BASE_EXTENSIONS = ['specular', 'specularGlossiness', 'iridescence', 'anisotropy', 'transmission'] as const;

const isCore = (material: Material): boolean => material.ior === 1.5 && !BASE_EXTENSIONS.some((name) => material[name]);

function coreMaterial(material: Material): Material {
  return { ...material, ...Object.fromEntries(BASE_EXTENSIONS.map((name) => [name, undefined])), ior: 1.5 };
}

/** Changes a frame so that a BRDF term is used in it, and means the same in the port and the reference. */
function forBrdf(given: FramePlan, notes: Set<string>): FramePlan {
  let plan = given;
  if (plan.lights.length === 0) {
    if (plan.visibility) throw new InputError('shadows and occlusion need a scene with lights of its own here');
    notes.add('The scene has no punctual light, so both frames get three directional ones.');
    plan = { ...plan, lights: addedLights(plan) };
  }
  if (materialsOf(plan).every(isCore)) return plan;
  notes.add(`Both frames leave out ior, ${BASE_EXTENSIONS.join(', ')}, which a term's inputs cannot describe.`);
  return changeMaterials({ ...plan, backdrop: undefined }, (material) =>
    isCore(material) ? material : coreMaterial(material),
  );
}

interface Run {
  readonly shader: Shader;
  readonly scene: Scene;
  readonly options: RenderOptions;
  readonly tolerance: Tolerance;
  readonly reference: Backend;
  readonly backend: Backend;
  readonly notes: Set<string>;
}

async function drawPair(run: Run, { term, expression }: FrameCheck, swap: Swap): Promise<[Picture, Picture]> {
  const { shader, scene, options, reference, backend } = run;
  const given = await planFrame(scene, { ...options, ...swap.options, linear: true }, backend.subpixelBits);
  const port = swap.hook && (await portOf(shader, expression, swap.hook, swap, backend.name));
  const plan = port ? forBrdf(given, run.notes) : given;
  const expected = await reference.render(plan);
  const assertSeen = (withoutTerm: Picture, cause: string): void => {
    if (compare(expected, withoutTerm, run.tolerance).pass)
      throw new InputError(`${scene.name}: ${cause}, so the frame cannot check ${term}`);
  };
  if (!port) {
    assertSeen(
      { ...expected, linear: undefined, pixels: expected.pixels.map((code, at) => ((at & 3) === 3 ? code : 0)) },
      'it is black or empty',
    );
    return [
      expected,
      await displayWithPort(expected as FloatImage, plan, shader, expression, swap, { backend: backend.name }),
    ];
  }
  const isColor = swap.hook === 'fresnel' || swap.hook === 'brdf';
  const zero = { key: `no ${swap.hook}`, [swap.hook as string]: () => (isColor ? vec3(0) : 0) };
  assertSeen(
    await reference.render(changePlan(plan, () => ({ port: zero }))),
    'punctual lights add too little to what is in view',
  );
  return [expected, await backend.render(changePlan(plan, () => ({ port })))];
}

export async function checkInFrames(
  input: ShaderInput,
  portChecks: PortChecks,
  scene: Scene,
  given: PortFrameOptions,
): Promise<PortFrames> {
  const checks = readChecks(portChecks);
  const { backend: name, threads, language, tolerance: stated = {}, ...asked } = given;
  checkFields({ ...RENDERER_OPTIONS, backend: oneOf(['cpu', 'gpu']) }, { backend: name, threads }, 'options');
  const options = plainOptions(asked, mergeOptions(DEFAULTS, scene?.defaults ?? {}));
  const tolerance = withDefaultPreset(stated, 'strict');
  if (!checks.some(({ term }) => SWAPS.has(term)))
    throw new InputError(`a frame can check only these terms: ${[...SWAPS.keys()].join(', ')}`);

  const shader = await loadShader(input, { language });
  await using gpu = name === 'gpu' ? await (await import('../../gpu/backend.js')).createGpuBackend() : undefined;
  await using reference = createCpuBackend({ threads });
  const notes = new Set<string>();
  const run = {
    shader,
    scene: { ...scene, defaults: {} },
    options,
    tolerance,
    reference,
    backend: gpu ?? reference,
    notes,
  };
  const frames: PortFrame[] = [];
  for (const { term, expression } of checks) {
    const swap = SWAPS.get(term);
    if (!swap) {
      notes.add(`${term} has no place in a frame, and is not checked in one.`);
      continue;
    }
    const [expected, actual] = await drawPair(run, { term, expression }, swap);
    frames.push({ term, expression, expected, actual, tolerance, comparison: compare(expected, actual, tolerance) });
  }
  return { pass: frames.every(({ comparison }) => comparison.pass), frames, notes: [...notes] };
}
