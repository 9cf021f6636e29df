/// <reference types="node" preserve="true" />
/// <reference path="./gpu/wgsl-reflect.d.ts" preserve="true" />

export { BackendError, InputError } from './core/errors.js';
export type { RenderOptions } from './core/frame/options.js';
export { listShots } from './core/frame/sequence.js';
export type { Frame } from './core/frame/types.js';
export { type Environment, type EnvironmentSource, loadEnvironment } from './core/ibl/environment.js';
export { writeEnvironment } from './core/ibl/write.js';
export { decodeFloatImage, decodeImage } from './core/image/decode.js';
export { encodeImage } from './core/image/encode.js';
export { loadColorTable } from './core/post/load-table.js';
export { RENDERER_REVISION } from './core/revision.js';
export { createScene } from './core/scene/create.js';
export type {
  MaterialDescription,
  MeshDescription,
  NodeDescription,
  SceneDescription,
} from './core/scene/description.js';
export { type LoadOptions, loadScene, type Scene } from './core/scene/load.js';
export { compareBackends } from './golden/compare/backends.js';
export { compare } from './golden/compare/compare.js';
export { heatMap } from './golden/compare/heat-map.js';
export type { Tolerance } from './golden/compare/tolerance.js';
export type { Comparison, Picture } from './golden/compare/types.js';
export { describeResult } from './golden/describe.js';
export { type Inspection, inspectPixel } from './golden/inspect/index.js';
export { checkLayout, type HostLayout, readLayout } from './golden/layout/index.js';
export { lintScene } from './golden/lint/lint.js';
export { measureMetrics } from './golden/metrics/metrics.js';
export { verifyPortInScene } from './golden/port/index.js';
export { createRenderer, type Renderer } from './golden/renderer.js';
export { diffStages, exportScene, type StageDiff } from './golden/stages/index.js';
export { assertGolden } from './golden/store/assert.js';
export { type Verification, type VerifyOptions, verifyPort } from './golden/verify/index.js';
export { createGpuBaker } from './gpu/bake/baker.js';
