/** The URL of a built file, such as `core/engine/worker.js`. Threads cannot load TypeScript, even under a test runner. */
export function builtFile(path: string): URL {
  return new URL(import.meta.resolve(`#dist/${path}`));
}
