/** Users' shader code as kernels and as WGSL. docs/shader-languages.md describes what it takes. */
export { type EvaluateOptions, evaluateExpression, type InputColumn } from './evaluate.js';
export { loadShader, type ShaderInput } from './load.js';
export { checkExpression, type InputTypes } from './program.js';
export type { Shader } from './shader.js';
export { traceExpression } from './trace.js';
export { wrapExpression } from './wrapper.js';
