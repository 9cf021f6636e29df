// Bundles the command, the library and the workers' task. Node takes about a millisecond to find and link each module,
// and a render needs two hundred. Scripts and benchmarks use the modules that tsc wrote.
import { chmodSync, rmSync } from 'node:fs';
import { build } from 'esbuild';

// These lie as deep in the package as the modules that find files by a relative path.
const CHUNKS = 'dist/chunks';
const LIBRARY = 'dist/library';
const TASKS = 'dist/tasks';

const SETTINGS = { bundle: true, splitting: true, packages: 'external', platform: 'node', format: 'esm' };

for (const folder of [CHUNKS, LIBRARY, TASKS]) rmSync(folder, { recursive: true, force: true });
await build({
  ...SETTINGS,
  entryPoints: { 'cli/main': 'dist/cli/main.js' },
  outdir: 'dist',
  chunkNames: 'chunks/[name]-[hash]',
  allowOverwrite: true,
});
// npm sets this only when it installs, and a linked checkout is rebuilt after that.
chmodSync('dist/cli/main.js', 0o755);

await build({
  ...SETTINGS,
  entryPoints: { index: 'dist/index.js', vitest: 'dist/golden/vitest.js' },
  outdir: LIBRARY,
  // esbuild makes a chunk for each set of importers. When every file imports the index, all that it needs is one chunk.
  inject: ['dist/index.js'],
});

await build({ ...SETTINGS, entryPoints: { decode: 'dist/core/image/decode-task.js' }, outdir: TASKS });
