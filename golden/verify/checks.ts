import { InputError } from '../../core/errors.js';
import { checkFields, text } from '../../core/frame/option-kinds.js';
import type { Check, PortChecks } from './types.js';

/** From `TERM=EXPRESSION`. */
export function parseCheck(written: string): Check {
  const [, term, expression] = /^\s*([^=\s]+)\s*=\s*(\S.*?)\s*$/s.exec(written) ?? [];
  if (!term) {
    const example = 'ggx-distribution=D(n, h, roughness)';
    throw new InputError(`A check must be TERM=EXPRESSION, such as '${example}', not ${JSON.stringify(written)}`);
  }
  return { term, expression };
}

function readCheck(given: string | Check): Check {
  if (typeof given === 'string') return parseCheck(given);
  const { term, expression, original } = checkFields({ term: text, expression: text, original: text }, given, 'check');
  return { term: text.check(term, 'check.term'), expression: text.check(expression, 'check.expression'), original };
}

export function readChecks(given: PortChecks): Check[] {
  const checks = [given].flat().map(readCheck);
  if (checks.length === 0) throw new InputError("There is nothing to verify. Give a check, as 'TERM=EXPRESSION'.");
  return checks;
}
