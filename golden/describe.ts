import { InputError } from '../core/errors.js';
import { describeComparison } from './compare/describe.js';
import type { Comparison } from './compare/types.js';
import { describeInspection } from './inspect/describe.js';
import type { Inspection } from './inspect/types.js';
import { describeStages } from './stages/describe.js';
import type { StageDiff } from './stages/diff.js';
import { describeVerification } from './verify/describe.js';
import type { Verification } from './verify/types.js';

/** A result as the text that its command prints. */
export function describeResult(result: Comparison | Verification | StageDiff | Inspection): string {
  if ('excused' in result) return describeComparison(result);
  if ('checks' in result) return describeVerification(result);
  if ('stages' in result) return describeStages(result);
  if ('surfaces' in result) return describeInspection(result);
  throw new InputError('describeResult takes what compare, verifyPort, diffStages or inspectPixel gives');
}
