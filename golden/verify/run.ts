import { InputError } from '../../core/errors.js';
import { checkFields, isRecord, type Kind, kind, oneOf, toggle } from '../../core/frame/option-kinds.js';
import { SHADING_MODELS } from '../../core/frame/types.js';
import { MIN_ROUGHNESS } from '../../core/optics/microfacet.js';
import { loadShader, type ShaderInput } from '../wgsl/index.js';
import { judgeByOriginal } from './against-original.js';
import { judgeByReference } from './against-reference.js';
import { readChecks } from './checks.js';
import { FAULT_NAMES, type FaultName } from './faults.js';
import { type Subject, scopeOf, subjectOf } from './subject.js';
import type { Knobs, Term } from './term.js';
import { termNamed } from './terms/index.js';
import { runTrial } from './trial.js';
import type { Check, CheckResult, PortChecks, Verification, VerifyOptions } from './types.js';

const shaderInput: Kind<ShaderInput> = kind(
  'file',
  "a path, or a shader's text",
  (value) => typeof value === 'string' || value instanceof URL || (isRecord(value) && typeof value.code === 'string'),
);

export const VERIFY_OPTIONS = {
  backend: oneOf(['cpu', 'gpu']),
  model: oneOf(SHADING_MODELS),
  against: shaderInput,
  language: oneOf(['wgsl', 'glsl', 'hlsl']),
  allow: kind<FaultName[]>(undefined, 'a list of faults', Array.isArray),
  strict: toggle,
};

interface Prepared {
  readonly check: Check;
  readonly term: Term;
  readonly subject: Subject;
  readonly original?: Subject;
}

async function runCheck({ check, term, subject, original }: Prepared, options: VerifyOptions): Promise<CheckResult> {
  const { model = 'gltf', allow = [], strict = false } = options;
  const reference: Knobs = { model, floor: MIN_ROUGHNESS, ...(await term.load?.()) };
  const scope = scopeOf(term, subject);
  const trial = await runTrial(term, subject, scope);
  const { isExplained, ...judgement } = await (original
    ? judgeByOriginal(trial, original, reference)
    : judgeByReference(trial, reference, strict));
  const { failures, faults, properties, notes } = judgement;
  const isAllowed = isExplained && faults.length > 0 && faults.every(({ name }) => allow.includes(name));
  const pass = (failures === 0 || isAllowed) && !properties.some(({ isBroken }) => isBroken);
  return { ...check, pass, ...judgement, faults: failures > 0 ? faults : [], notes: [...scope.notes, ...notes] };
}

export async function runChecks(port: ShaderInput, given: PortChecks, unchecked: VerifyOptions): Promise<Verification> {
  const options = checkFields(VERIFY_OPTIONS, unchecked, 'options');
  const { backend = 'cpu', model = 'gltf', language, allow = [] } = options;
  for (const name of allow) oneOf(FAULT_NAMES).check(name, 'A fault to allow');
  const checks = readChecks(given);
  const shader = await loadShader(shaderInput.check(port, 'The port'), { language });
  const against = options.against && (await loadShader(options.against, { name: 'original' }));

  // Every expression is checked before any is run, so that bad input is reported at once, with or without an adapter.
  const prepared = checks.map((check): Prepared => {
    const term = termNamed(check.term);
    if (!against && (check.original || term.result === 'any'))
      throw new InputError(`${check.term}=${check.expression} needs an original to be compared with (--against)`);
    const subject = subjectOf(term, shader, check.expression, { backend });
    const original = against ? subjectOf(term, against, check.original ?? check.expression) : undefined;
    if (original && original.components !== subject.components)
      throw new InputError(
        `${check.term}: the port gives ${subject.components} numbers, and the original ${original.components}`,
      );
    return { check, term, subject, original };
  });
  const results: CheckResult[] = [];
  for (const each of prepared) results.push(await runCheck(each, options));
  const pass = results.every((result) => result.pass);
  return { pass, port: shader.name, against: against ? against.name : undefined, backend, model, checks: results };
}
