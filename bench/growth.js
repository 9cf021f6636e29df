// Times work that is easy to forget, at one size and at ten times that size. No job may grow faster than its input.
// Usage: node bench/growth.js [NAME...]
import { createRenderer, createScene, loadScene } from '#dist/index.js';
import { sheet } from '../test/support/gltf.js';
import { bestTime, printHeader, printRow } from './support.js';

const FULL_HD = { width: 1920, height: 1080 };
const range = (count) => Array.from({ length: count }, (_, index) => index);
const ball = { shape: 'sphere', radius: 0.4, segments: 8 };
const plane = { shape: 'plane', size: [16, 9] };

function grid(count, materialOf) {
  const across = Math.ceil(Math.sqrt(count));
  return range(count).map((index) => ({
    mesh: ball,
    material: materialOf(index),
    translation: [index % across, Math.floor(index / across), 0],
  }));
}

function layers(count, material) {
  return range(count).map((index) => ({ mesh: plane, material, translation: [0, 0, index / count] }));
}

function noise(megapixels) {
  const side = Math.round(Math.sqrt(megapixels * 2 ** 20));
  return {
    width: side,
    height: side,
    pixels: new Uint8Array(4 * side * side).map((_, at) => Math.imul(at, 0x9e3779b1) >>> 24),
  };
}

/** Eight combinations of features, each with many values. */
function variedMaterial(index) {
  return {
    baseColor: [(index % 97) / 97, 0.5, 0.2],
    doubleSided: (index & 1) > 0,
    clearcoat: index & 2 ? { factor: 1 } : undefined,
    sheen: index & 4 ? { color: [0.3, 0.3, 0.3] } : undefined,
  };
}

/** A sheet of about `triangles` that `rig` makes move for a second. */
function animatedSheet(triangles, rig) {
  const file = sheet(Math.round(Math.sqrt(triangles / 2)));
  const [primitive] = file.json.meshes[0].primitives;
  const { count } = file.json.accessors[primitive.attributes.POSITION];
  const attribute = (type, size, Values, valueAt) =>
    file.accessor(
      type,
      Values.from({ length: size * count }, (_, at) => valueAt(Math.floor(at / size) / count, at % size)),
    );
  rig(file, primitive, attribute);
  return file.glb();
}

function withJoints(count) {
  return (file, { attributes }, attribute) => {
    const joints = range(count).map(() => file.root({}));
    file.json.nodes[0].skin = file.add('skins', { joints });
    attributes.JOINTS_0 = attribute('VEC4', 4, Uint16Array, (along, k) => Math.floor(along * (count - 3)) + k);
    attributes.WEIGHTS_0 = attribute('VEC4', 4, Float32Array, (_, k) => (k + 1) / 10);
    file.animation(joints[0], 'rotation', [0, 1], 'VEC4', [0, 0, 0, 1, 0.1, 0, 0, 0.995]);
    file.json.animations[0].channels = joints.map((node) => ({ sampler: 0, target: { node, path: 'rotation' } }));
  };
}

function withTargets(count) {
  return (file, primitive, attribute) => {
    const offsets = attribute('VEC3', 3, Float32Array, (along) => along / count / 10);
    primitive.targets = range(count).map(() => ({ POSITION: offsets, NORMAL: offsets }));
    file.animation(0, 'weights', [0, 1], 'SCALAR', [...Array(count).fill(0.1), ...Array(count).fill(1)]);
  };
}

const plain = {};
const CASES = [
  [
    'pixels',
    64 * 64,
    (count) => [grid(9, () => plain), { width: Math.round(Math.sqrt(count)), height: Math.round(Math.sqrt(count)) }],
  ],
  ['megapixels of texture', 1.6, (count) => [layers(1, { textures: { baseColor: noise(count) } })]],
  ['nodes', 10_000, (count) => [grid(count, () => plain)]],
  ['materials', 500, (count) => [grid(count, variedMaterial)]],
  ['triangles', 500_000, (count) => [[{ mesh: { shape: 'sphere', segments: Math.round(Math.sqrt(count)) } }]]],
  ['opaque layers, back to front', 20, (count) => [layers(count, plain)]],
  ['blended layers', 2, (count) => [layers(count, { alphaMode: 'blend', baseColor: [1, 1, 1, 0.2] })]],
  ['skinned triangles', 100_000, (count) => [animatedSheet(count, withJoints(64))]],
  ['joints', 1000, (count) => [animatedSheet(20_000, withJoints(count))]],
  ['morphed triangles', 100_000, (count) => [animatedSheet(count, withTargets(4))]],
  ['morph targets', 20, (count) => [animatedSheet(20_000, withTargets(count))]],
];

const names = process.argv.slice(2);
const renderer = await createRenderer();
await renderer.render(await createScene({ nodes: grid(1, () => plain) }), FULL_HD);

async function measure(describe, count) {
  const [input, options = FULL_HD] = describe(count);
  const start = performance.now();
  const scene = await (Array.isArray(input) ? createScene({ nodes: input }) : loadScene(input));
  let frame = 0;
  const render = () => renderer.render(scene, { ...options, time: (frame++ % 30) / 30 });
  await render();
  const first = performance.now() - start;
  return [first, await bestTime(render, { seconds: 0.3, samples: 3 })];
}

console.log(
  `Milliseconds on ${renderer.description}, at 1080p and 4 samples. "First" includes building the scene and compiling. Skins and morphs move in every frame.`,
);
printHeader('Work', 'First', 'Warm', 'First, 10x', 'Warm, 10x', 'Growth of first', 'Growth of warm');
for (const [name, count, describe] of CASES) {
  if (names.length > 0 && !names.some((part) => name.includes(part))) continue;
  const [small, large] = [await measure(describe, count), await measure(describe, 10 * count)];
  printRow(`${count.toLocaleString('en')} ${name}`, ...small, ...large, large[0] / small[0], large[1] / small[1]);
}
await renderer.dispose();
