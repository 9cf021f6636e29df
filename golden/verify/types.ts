import type { ShadingModel } from '../../core/frame/types.js';
import type { ShaderInput } from '../wgsl/load.js';
import type { ShaderLanguage } from '../wgsl/shader.js';
import type { Fault, FaultName } from './faults.js';

export interface Check {
  readonly term: string;
  /** WGSL, over the term's inputs and the port's declarations. */
  readonly expression: string;
  /** The expression for the shader in `against`, where it differs. */
  readonly original?: string;
}

/** A check is `'TERM=EXPRESSION'`, or its parts. */
export type PortChecks = string | Check | readonly (string | Check)[];

export interface VerifyOptions {
  readonly backend?: 'cpu' | 'gpu';
  /** What `brdf` and `brdf-table` follow. The default is `gltf`. */
  readonly model?: ShadingModel;
  /** The shader that was ported. It takes the place of the reference. */
  readonly against?: ShaderInput;
  /** Of the port. By default, a file's extension decides, and text is WGSL. */
  readonly language?: ShaderLanguage;
  /** A check passes if these faults explain all of its values. */
  readonly allow?: readonly FaultName[];
  /** Fails conventions, epsilons and roughness floors that are otherwise accepted. */
  readonly strict?: boolean;
}

/** One input, and the results there. JSON has null for a number that is not finite. */
export interface Sample {
  readonly inputs: Readonly<Record<string, number | readonly number[]>>;
  readonly expected: readonly number[];
  readonly actual: readonly number[];
  /** How far `actual` may be from `expected`, on the side where it lies. */
  readonly tolerance: readonly number[];
}

/** A law that the port's own values are measured against. */
export interface Property {
  readonly name: 'reciprocity' | 'energy' | 'azimuth';
  readonly value: number;
  readonly expected: number;
  readonly text: string;
  /** Set only by a law that the comparison of values does not already test. */
  readonly isBroken?: boolean;
}

/** One component of both functions, along a line through the worst input. */
export interface Slice {
  readonly axis: string;
  readonly positions: readonly number[];
  readonly expected: readonly number[];
  readonly actual: readonly number[];
}

export interface CheckResult extends Check {
  readonly pass: boolean;
  /** Inputs that were compared. */
  readonly count: number;
  /** Those that are out of tolerance, with the `nonFinite` ones. */
  readonly failures: number;
  readonly nonFinite: number;
  /** Furthest out, in units of its tolerance. */
  readonly worst: Sample;
  /** Together they reproduce every value. Empty when nothing is wrong, and when no hypothesis fits. */
  readonly faults: readonly Fault[];
  readonly properties: readonly Property[];
  /** How the result was read, and what was accepted. */
  readonly notes: readonly string[];
  readonly slice: Slice;
}

export interface Verification {
  readonly pass: boolean;
  readonly port: string;
  /** The original's name, if the port was compared with one. */
  readonly against?: string;
  readonly backend: 'cpu' | 'gpu';
  readonly model: ShadingModel;
  readonly checks: readonly CheckResult[];
}
