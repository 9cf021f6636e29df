import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { checkLayout, readLayout } from '../../golden/layout/index.js';
import { flatten } from '../../golden/layout/packing.js';
import { openGpu } from '../../gpu/device.js';
import { hasGpu } from '../support/gpu.js';

async function offsets(members, packing, others = '') {
  const { structs } = await readLayout(`struct S { ${members} } ${others}`, { structs: ['S'], packing });
  return [...structs.S.members.map(({ offset }) => offset), structs.S.size];
}

test.each([
  // The WGSL specification's examples.
  [
    'a: vec2f, b: vec3f, c: f32, d: f32, e: A, f: vec3f, g: array<A, 3>, h: i32',
    'wgsl',
    [0, 16, 28, 32, 40, 64, 80, 152, 160],
  ],
  ['a: f32, @align(16) b: f32, @size(N * 4) c: f32, d: vec3h, e: mat3x3f', 'wgsl', [0, 16, 20, 56, 64, 112]],
  // Direct3D's packing rules.
  ['a: vec2f, b: vec4f, c: vec2f', 'hlsl', [0, 16, 32, 40]],
  ['a: f32, b: vec2f, c: f32', 'hlsl', [0, 4, 12, 16]],
  ['a: f32, b: f32, c: f32, d: vec2f', 'hlsl', [0, 4, 8, 16, 24]],
  ['a: f32, b: vec3f', 'hlsl', [0, 4, 16]],
  ['a: f32, b: array<f32, 3>, c: f32', 'hlsl', [0, 16, 52, 56]],
  ['a: mat3x3f, b: f32, c: mat2x2f', 'hlsl', [0, 44, 48, 72]],
  ['a: f32, b: A, c: f32', 'hlsl', [0, 16, 36, 40]],
  ['a: f32, b: vec3f, c: mat3x3f, d: array<vec3f, 2>', 'packed', [0, 4, 16, 52, 76]],
])('%s as %s', async (members, packing, expected) => {
  expect(await offsets(members, packing, 'struct A { u: f32, v: f32, w: vec2f, x: f32 } const N = 8;')).toEqual(
    expected,
  );
});

test.skipIf(!hasGpu)('random structs lie where Dawn writes them', async () => {
  const gpu = await openGpu();
  const leaf = fc.constantFrom('f32', 'vec2f', 'vec3f', 'vec4f', 'mat2x2f', 'mat3x3f', 'mat4x2f', 'mat2x3f');
  const typeOver = (base) =>
    fc.oneof(
      base,
      fc.tuple(base, fc.integer({ min: 1, max: 3 })).map(([type, n]) => `array<${type}, ${n}>`),
    );
  const attribute = fc.constantFrom('', '', '', '@align(32)', '@size(4100)');
  const members = (type, prefix) =>
    fc
      .array(fc.tuple(prefix, type), { minLength: 1, maxLength: 5 })
      .map((list) => list.map(([a, t], i) => `${a} m${i}: ${t}`).join());
  const inner = members(typeOver(leaf), fc.constantFrom('', '', '@align(16)'));
  const outer = members(typeOver(fc.oneof(leaf, fc.constant('Inner'))), attribute);
  const property = fc.property(inner, outer, async (first, second) => {
    const declarations = `struct Inner { ${first} } struct Outer { ${second} } @group(0) @binding(0) var<storage, read_write> all: array<Outer, 2>;`;
    const { Outer } = (await readLayout(declarations)).structs;
    const expected = flatten(Outer).flatMap(function lastScalar({ name, offset, type, elements, members }) {
      if (members) return [];
      if (!elements) return [{ path: type === 'f32' ? name : `${name}.x`, offset }];
      const last = elements.count - 1;
      return lastScalar({ ...elements.layout, name: `${name}[${last}]`, offset: offset + last * elements.stride });
    });
    const stores = expected.map(({ path }, index) => `all[1].${path} = ${index + 1};`);
    const written = await gpu.run(() => {
      const { device } = gpu;
      const module = device.createShaderModule({
        code: `${declarations} @compute @workgroup_size(1) fn main() { ${stores.join(' ')} }`,
      });
      const pipeline = device.createComputePipeline({ layout: 'auto', compute: { module } });
      const buffer = device.createBuffer({
        size: 2 * Outer.size,
        usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC,
      });
      const encoder = device.createCommandEncoder();
      const pass = encoder.beginComputePass();
      pass.setPipeline(pipeline);
      pass.setBindGroup(
        0,
        device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries: [{ binding: 0, resource: buffer }] }),
      );
      pass.dispatchWorkgroups(1);
      pass.end();
      device.queue.submit([encoder.finish()]);
      return gpu.read(buffer, new Float32Array(Outer.size / 2));
    });
    expect(expected.map((_, index) => 4 * written.indexOf(index + 1) - Outer.size)).toEqual(
      expected.map(({ offset }) => offset),
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 30 });
  await gpu.dispose();
});

describe('against the host', () => {
  const SHADER = `struct Light { color: vec3f, range: f32 }
struct Scene {
  exposure: f32,
  eye: vec3f,
  _pad0: f32,
  normal: mat3x3f,
  lights: array<Light, 2>,
}`;
  const right = {
    exposure: 0,
    eye: { offset: 16, size: 16 },
    normal: { offset: 32, stride: 16 },
    'lights[1].range': 108,
  };
  const differences = async (members, size) =>
    (await checkLayout(SHADER, { structs: { Scene: { members, size } } })).differences;

  test('agreement passes, whatever padding either side names', async () => {
    expect(await differences({ ...right, padding: 4 }, 112)).toEqual([]);
  });

  test.each([
    [
      { 'lights[1].range': 84, eye: 4 },
      'shader:4:8: Scene.eye has offset 16 in WGSL and 4 on the host: WGSL aligns vec3<f32> to 16 bytes',
    ],
    [
      { normal: { offset: 32, stride: 12 } },
      'shader:6:11: Scene.normal has stride 16 in WGSL and 12 on the host: WGSL pads each column',
    ],
    [{ normal: { offset: 32, size: 36 } }, 'Scene.normal has size 48 in WGSL and 36 on the host'],
    [{ 'lights[1].range': 112 }, 'shader:1:37: Scene.lights[1].range has offset 108 in WGSL and 112 on the host'],
    [{ 'lights[2].range': 124 }, 'Scene.lights[2].range is at offset 124 on the host and is not in the shader'],
  ])('%j', async (change, message) => {
    expect((await differences({ ...right, ...change }))[0].message).toContain(message);
  });

  test('a member that the host leaves out, and a short struct', async () => {
    const { exposure: _, ...members } = right;
    expect(await differences(members, 108)).toMatchObject([
      { name: 'Scene.exposure', property: 'missing' },
      { name: 'Scene', property: 'size', shader: 112, host: 108 },
    ]);
  });

  test.each([
    [{}, 'host: there are no structs and no groups'],
    [{ version: 2, groups: [] }, 'host: version'],
    [{ structs: { Scene: { members: { eye: -4 } } } }, 'host: structs.Scene'],
    [{ structs: { Seen: 'hlsl' } }, 'there is no struct Seen; it has Light, Scene'],
    [{ groups: [{ entries: [{ binding: 0 }] }] }, 'groups[0].entries[0]: needs exactly one of buffer'],
  ])('%j is refused', (host, message) => expect(checkLayout(SHADER, host)).rejects.toThrow(message));
});

test.each([
  ['a: vec3f, b: f32, c: mat4x4f, d: array<vec4f, 3>, e: f32', undefined],
  ['a: f32, b: vec3f', { name: 'S.b', property: 'offset', shader: 16, host: 4 }],
  ['a: mat3x3f, b: f32', { name: 'S.b', property: 'offset', shader: 48, host: 44 }],
  ['a: array<f32, 4>, b: vec4f', { name: 'S.a', property: 'stride', shader: 4, host: 16 }],
  ['a: array<mat2x2f, 1>', { name: 'S.a[0]', property: 'stride', shader: 8, host: 16 }],
])('%s against an HLSL constant buffer', async (members, first) => {
  const { pass, differences } = await checkLayout(`struct S { ${members} }`, { structs: { S: 'hlsl' } });
  expect([pass, differences[0]]).toEqual([!first, first && expect.objectContaining(first)]);
});

test.each([
  ['a: bool', '1:15: a buffer cannot hold bool'],
  ['@align(6) a: f32', '@align must be a power of two'],
  ['a: S', 'S refers to itself'],
  ['a: array<f32, N>', '1:26: N is not declared'],
])('%s is refused', (members, message) => expect(offsets(members)).rejects.toThrow(message));

test.each([
  [{ members: { a: '0' } }, 'host: structs.S: members.a: Invalid input'],
  [{ size: null, members: {} }, 'host: structs.S: size: Invalid input: expected number'],
  ['std140', 'host: structs.S must be hlsl or packed'],
])('says what is wrong in the host struct %j', (S, message) =>
  expect(checkLayout('struct S { a: f32 }', { structs: { S } })).rejects.toThrow(message),
);

test('an unknown packing is refused', () =>
  expect(readLayout('struct S { a: f32 }', { packing: 'std140' })).rejects.toThrow(
    'packing must be wgsl, hlsl or packed',
  ));
