/** Importing this adds `toMatchGolden` and `toPassChecks` to Vitest's `expect`. */
import { basename, dirname, join, relative } from 'node:path';
import { expect } from 'vitest';
import { InputError } from '../core/errors.js';
import { shellCommand } from './report/shell.js';
import { type GoldenOptions, type ImageInput, matchGolden } from './store/assert.js';
import { goldenPath } from './store/golden.js';
import { describeVerification, type PortChecks, type VerifyOptions, verifyPort } from './verify/index.js';
import type { ShaderInput } from './wgsl/load.js';

declare module 'vitest' {
  interface Matchers<R, T> {
    /** Compares an image with `__goldens__/<test file>/<name>.png`, or with an EXR file if the name ends in `.exr`. */
    toMatchGolden(name: string, options?: GoldenOptions): Promise<void>;
    /** Verifies a shader port, given as a path or as text, as `goldraster verify` does. */
    toPassChecks(checks: PortChecks, options?: VerifyOptions): Promise<void>;
  }
}

expect.extend({
  async toPassChecks(port: ShaderInput, checks: PortChecks, options?: VerifyOptions) {
    const result = await verifyPort(port, checks, options);
    return { pass: result.pass, message: () => `${result.port}\n${describeVerification(result)}` };
  },
  async toMatchGolden(received: ImageInput, name: string, options: GoldenOptions = {}) {
    if (this.isNot) throw new InputError('toMatchGolden cannot be used with .not. Use compare() instead.');
    const { testPath } = this;
    if (!testPath) throw new InputError('toMatchGolden must be called from a test file.');
    const path = goldenPath(join(dirname(testPath), '__goldens__', basename(testPath)), name);
    const { failure } = await matchGolden(received, path, options, {
      update: this.snapshotState.snapshotUpdateState,
      howToAccept: 'run vitest -u',
      replay: shellCommand(['npx', 'vitest', 'run', relative('.', testPath)]),
    });
    return { pass: failure === undefined, message: () => `Golden ${JSON.stringify(name)}: ${failure}` };
  },
});
