import type { TextureSlot } from '../../core/scene/material.js';

export const LINT_RULES = [
  'albedo-range',
  'metallic-not-binary',
  'normal-not-unit',
  'normal-flipped',
  'color-and-data',
] as const;
export type LintRule = (typeof LINT_RULES)[number];

export interface Finding {
  readonly rule: LintRule;
  readonly material: string;
  /** The map at fault, if one is. */
  readonly slot?: TextureSlot;
  /** How much of the material's surface is affected, from 0 to 1. */
  readonly share?: number;
  readonly message: string;
}
