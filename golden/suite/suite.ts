import { basename, dirname, extname, isAbsolute, join } from 'node:path';
import { z } from 'zod';
import { BUILTIN_SCENES } from '../../core/builtin/registry.js';
import { InputError, messageOf } from '../../core/errors.js';
import { anchorOptions, mergeOptions, type RenderOptions, validateOptions } from '../../core/frame/options.js';
import { readInput } from '../../core/io/files.js';
import { parseJson, validate } from '../../core/io/json.js';
import type { LoadOptions } from '../../core/scene/load.js';
import { limitsOf, resolveTolerance, type Tolerance } from '../compare/tolerance.js';
import { goldenPath } from '../store/golden.js';

export interface SuiteScene {
  readonly source: string;
  readonly load: LoadOptions;
}

export interface SuiteCase {
  readonly name: string;
  /** Cases of one scene share this object, and follow each other. */
  readonly scene: SuiteScene;
  readonly options: RenderOptions;
  readonly backend: 'cpu' | 'gpu';
  /** The file. Both back ends answer to the same one. */
  readonly golden: string;
  readonly tolerance?: Tolerance;
  readonly gpuTolerance?: Tolerance;
}

export interface Suite {
  readonly path: string;
  readonly goldens: string;
  readonly cases: readonly SuiteCase[];
}

const MAX_CASES = 100_000;

const name = z.string().min(1);
const count = z.int().min(0);
const rectangle = z.strictObject({ x: count, y: count, width: count, height: count });
const tolerance = z
  .preprocess((given) => limitsOf(given as Tolerance), z.looseObject({ mask: z.array(rectangle).optional() }))
  .superRefine((value, context) => {
    try {
      resolveTolerance(value as Tolerance);
    } catch (error) {
      context.addIssue({ code: 'custom', message: messageOf(error) });
    }
  })
  .transform((value) => value as Tolerance);
const namedOptions = z.record(name, z.unknown()).refine((sets) => Object.keys(sets).length > 0, 'must not be empty');

/** What a suite sets for all its scenes, and a scene for itself. */
const settings = z
  .object({
    environment: name,
    options: z.unknown(),
    views: namedOptions,
    optionSets: namedOptions,
    backends: z.array(z.enum(['cpu', 'gpu'])).min(1),
    format: z.enum(['png', 'exr']),
    tolerance,
    gpuTolerance: tolerance,
  })
  .partial();
const sceneSchema = z.strictObject({ ...settings.shape, source: name, name: name.optional(), root: name.optional() });
const suiteSchema = z.strictObject({
  ...settings.shape,
  version: z.literal(1, 'must be 1, the only suite version that this goldraster reads'),
  goldens: name.default('goldens'),
  scenes: z.array(z.preprocess((entry) => (typeof entry === 'string' ? { source: entry } : entry), sceneSchema)).min(1),
});

/** One choice along an axis. An axis that the suite leaves out has a single choice without a name. */
type Choice = readonly [name: string | undefined, options: RenderOptions];

function axisOf(sets: Record<string, unknown> | undefined, place: string): Choice[] | undefined {
  return sets && Object.entries(sets).map(([key, options]) => [key, validateOptions(options, `${place}.${key}`)]);
}

function axesOf(
  { options = {}, views, optionSets }: z.infer<typeof settings>,
  place: string,
): {
  options: RenderOptions;
  views?: Choice[];
  optionSets?: Choice[];
} {
  return {
    options: validateOptions(options, `${place}options`),
    views: axisOf(views, `${place}views`),
    optionSets: axisOf(optionSets, `${place}optionSets`),
  };
}

/** Reads and checks a suite, and multiplies it out. Paths in it are relative to its own folder. */
export async function loadSuite(path: string): Promise<Suite> {
  const suite = validate(suiteSchema, parseJson(await readInput(path), path), path);
  const near = (file: string): string => (isAbsolute(file) ? file : join(dirname(path), file));
  const goldens = near(suite.goldens);
  const shared = axesOf(suite, `${path}: `);
  const unnamed: Choice[] = [[undefined, {}]];
  const cases: SuiteCase[] = [];
  const scenes = new Map<string, SuiteScene>();
  const files = new Map<string, string>();

  for (const [index, entry] of suite.scenes.entries()) {
    const place = `${path}: scenes[${index}]`;
    const own = axesOf(entry, `${place}.`);
    const {
      source,
      root,
      environment,
      backends = ['cpu'],
      format = 'png',
      tolerance,
      gpuTolerance,
    } = { ...suite, ...entry };
    const wanted: SuiteScene = {
      source: Object.hasOwn(BUILTIN_SCENES, source) ? source : near(source),
      load: {
        environment:
          environment === 'studio' || environment === 'none' ? environment : environment && near(environment),
        root: root && near(root),
      },
    };
    const scene = scenes.get(JSON.stringify(wanted)) ?? wanted;
    scenes.set(JSON.stringify(wanted), scene);
    for (const [viewName, view] of own.views ?? shared.views ?? unnamed) {
      for (const [setName, set] of own.optionSets ?? shared.optionSets ?? unnamed) {
        const stem = [entry.name ?? basename(source, extname(source)), viewName, setName].filter(Boolean).join('/');
        const golden = claim(goldens, `${stem}.${format}`, files, place);
        const merged = [shared.options, own.options, view, set].reduce(mergeOptions);
        const options = { ...anchorOptions(merged, dirname(path)), linear: format === 'exr' };
        for (const backend of new Set<SuiteCase['backend']>(backends)) {
          const caseName = backend === 'gpu' ? `${stem} (gpu)` : stem;
          cases.push({ name: caseName, scene, options, backend, golden, tolerance, gpuTolerance });
        }
        if (cases.length > MAX_CASES) throw new InputError(`${place}: the suite has more than ${MAX_CASES} cases`);
      }
    }
  }
  const order = new Map([...scenes.values()].map((scene, rank) => [scene, rank]));
  const rankOf = ({ scene }: SuiteCase): number => order.get(scene) ?? 0;
  return { path, goldens, cases: cases.sort((a, b) => rankOf(a) - rankOf(b)) };
}

/** Names that differ only in case count as one, because on macOS and Windows they are. */
function claim(folder: string, file: string, taken: Map<string, string>, place: string): string {
  let path: string;
  try {
    path = goldenPath(folder, file);
  } catch (error) {
    throw new InputError(`${place}: ${messageOf(error)}`);
  }
  const other = taken.get(path.toLowerCase());
  if (other) throw new InputError(`${place}: two cases would share the golden ${other}. Give one another "name".`);
  taken.set(path.toLowerCase(), path);
  return path;
}
