import type { Command } from 'commander';
import { InputError } from '../../core/errors.js';
import { nameOrIndex, oneOf } from '../../core/frame/option-kinds.js';
import { LINT_RULES } from '../../golden/lint/finding.js';
import { type Finding, type LintRule, lintScene } from '../../golden/lint/lint.js';
import { addThreadsFlag, flag, type SharedFlags } from '../flags.js';
import { loadSceneFrom } from '../open.js';
import { EXIT, printResult } from '../output.js';

interface Flags extends SharedFlags {
  readonly ignore?: readonly LintRule[];
}

interface Result {
  readonly input: string;
  readonly findings: readonly Finding[];
  readonly error?: string;
}

function addRules(text: string, earlier: readonly LintRule[] = []): LintRule[] {
  return [...earlier, ...text.split(',').map((rule) => oneOf(LINT_RULES).check(rule.trim(), '--ignore'))];
}

async function lintOne(input: string, flags: Flags): Promise<Result> {
  try {
    return { input, findings: await lintScene(await loadSceneFrom(input, { ...flags, env: 'none' }), flags) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    console.error(`goldraster: ${error.message}`);
    return { input, findings: [], error: error.message };
  }
}

function describe({ input, findings, error }: Result): string[] {
  if (findings.length === 0) return error ? [] : [`${input}: no findings`];
  return findings.map(
    ({ rule, material, slot, message }) =>
      `${input}: ${JSON.stringify(material)}${slot ? `, ${slot} map` : ''}: ${message} [${rule}]`,
  );
}

async function lint(inputs: readonly string[], flags: Flags): Promise<void> {
  const results: Result[] = [];
  for (const input of inputs) results.push(await lintOne(input, flags));
  const pass = results.every(({ findings, error }) => findings.length === 0 && !error);
  printResult(flags, { pass, results }, results.flatMap(describe).join('\n'));
  if (!pass) process.exitCode = results.some(({ error }) => error) ? EXIT.badInput : EXIT.different;
}

export function define(command: Command): void {
  addThreadsFlag(command)
    .argument('<input...>', 'glTF, GLB or scene files, built-in scenes, or - for standard input')
    .option('--ignore <rules>', `leave out some of ${LINT_RULES.join(', ')}`, addRules)
    .option('--root <folder>', 'a folder that models may read files from, besides their own')
    .addOption(flag('--scene', nameOrIndex, "one of the file's scenes (default: the one it names)"))
    .addHelpText('after', '\nExits with 1 when there is a finding, and with 2 when an input cannot be read.')
    .action(lint);
}
