import { InputError } from '../../core/errors.js';
import { checkFields, type Kind, kind, nameOrIndex, text, whole } from '../../core/frame/option-kinds.js';
import { type RenderOptions, validateOptions } from '../../core/frame/options.js';
import { SEQUENCE_OPTIONS } from '../../core/frame/sequence.js';
import { readInput } from '../../core/io/files.js';
import { decodeText, parseJson } from '../../core/io/json.js';

const options: Kind<RenderOptions> = { ...text, choices: undefined, check: validateOptions };

const LINE_FIELDS = {
  version: kind<1>(undefined, '1', (value) => value === 1),
  input: text,
  output: text,
  environment: text,
  root: text,
  scene: nameOrIndex,
  quality: whole(1, 100),
  options,
  ...SEQUENCE_OPTIONS,
};

export type ManifestLine = ReturnType<typeof checkFields<typeof LINE_FIELDS>> & { readonly input: string };

/** Messages read "jobs.jsonl: line 3: options.width must be". */
function fieldsAt(place: string): typeof LINE_FIELDS {
  const fields = Object.entries(LINE_FIELDS).map(([name, field]) => [
    name,
    { ...field, check: (value: unknown) => field.check(value, `${place}: ${name}`) },
  ]);
  return Object.fromEntries(fields);
}

/** JSON Lines, with one model on each line. Blank lines are skipped. */
export async function readManifest(path: string): Promise<ManifestLine[]> {
  const lines = decodeText(await readInput(path), path).split('\n');
  const entries = lines.flatMap((line, index) => {
    if (line.trim() === '') return [];
    const place = `${path}: line ${index + 1}`;
    const { input, ...rest } = checkFields(fieldsAt(place), parseJson(line, place), place);
    if (!input) throw new InputError(`${place}: "input" is missing`);
    return [{ input, ...rest }];
  });
  if (entries.length === 0) throw new InputError(`${path}: it lists no models`);
  return entries;
}
