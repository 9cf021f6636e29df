/** Checks of a shader port's functions. The compiler and the terms load on first use. */
import type { ShaderInput } from '../wgsl/load.js';
import type { PortChecks, Verification, VerifyOptions } from './types.js';

export { describeVerification } from './describe.js';
export type { Check, PortChecks, Verification, VerifyOptions } from './types.js';

/** Sweeps each check's expression over its term's domain. */
export async function verifyPort(
  port: ShaderInput,
  checks: PortChecks,
  options: VerifyOptions = {},
): Promise<Verification> {
  return (await import('./run.js')).runChecks(port, checks, options);
}
