// Bundles the command, the library and the workers' task. Node takes about a millisecond to find and link each module,
// and a render needs two hundred. Scripts and benchmarks use the modules that tsc wrote.
import { chmodSync, rmSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { precompile } from './precompile.js';

// These lie as deep in the package as the modules that find files by a relative path.
const CHUNKS = 'dist/chunks';
const LIBRARY = 'dist/library';
const TASKS = 'dist/tasks';

/** What a plain render loads, most of it on demand. */
const RENDER_PATH = [
  'cli/commands/render',
  'core/gltf/read',
  'core/ibl/environment',
  'core/image/hdr/decode',
  'core/image/png/encode',
  'raster/backend',
];

const contents = `export const PRECOMPILED = ${JSON.stringify(await precompile())};`;
const kernels = {
  name: 'kernels',
  setup: ({ onLoad }) => onLoad({ filter: /kernel.precompiled\.js$/ }, () => ({ contents })),
};

/**
 * esbuild makes a chunk for each set of importers. When every file imports the same few modules, all that those need is
 * one chunk.
 */
async function bundle(name, together, options) {
  const imports = `dist/${name}-imports.js`;
  writeFileSync(imports, together.map((module) => `import './${module}.js';`).join('\n'));
  await build({ ...SETTINGS, plugins: [kernels], inject: [imports], ...options });
  rmSync(imports);
}

const SETTINGS = { bundle: true, splitting: true, packages: 'external', platform: 'node', format: 'esm' };

for (const folder of [CHUNKS, LIBRARY, TASKS]) rmSync(folder, { recursive: true, force: true });
await bundle('cli', RENDER_PATH, {
  entryPoints: { 'cli/main': 'dist/cli/main.js' },
  outdir: 'dist',
  chunkNames: 'chunks/[name]-[hash]',
  allowOverwrite: true,
});
// npm sets this only when it installs, and a linked checkout is rebuilt after that.
chmodSync('dist/cli/main.js', 0o755);

await bundle('library', ['index'], {
  entryPoints: { index: 'dist/index.js', vitest: 'dist/golden/vitest.js' },
  outdir: LIBRARY,
});

await bundle('tasks', ['core/image/png/decode'], {
  entryPoints: { decode: 'dist/core/image/decode-task.js' },
  outdir: TASKS,
});
