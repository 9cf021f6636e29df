import { readFileSync } from 'node:fs';
import { deflateSync, zstdCompressSync } from 'node:zlib';
import { read } from 'ktx-parse';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { decodeFloatImage, decodeImage, imageText } from '../../core/image/decode.js';
import { decodeFloatKtx2, encodeFloatKtx2 } from '../../core/image/ktx2/float.js';
import { requestAdapter } from '../../gpu/device.js';
import { asset, hasAssets } from '../support/assets.js';
import { hasGpu } from '../support/gpu.js';
import { fixture, ktx2File, largestDifference, noise, RAMP } from './support.js';

const decode = async (bytes) => (await decodeImage(bytes, 'a.ktx2')).pixels;
const meanDifference = (a, b) => a.reduce((sum, value, i) => sum + Math.abs(value - b[i]), 0) / a.length;

test.each([
  ['plain', RAMP.pixels, 0],
  ['Zstandard', fixture('ramp.rgba.zst'), 2],
  ['zlib', deflateSync(RAMP.pixels), 3],
])('%s RGBA8 decodes exactly', async (_, data, scheme) => {
  expect(await decode(ktx2File(43, 37, 21, data, scheme))).toEqual(RAMP.pixels);
});

test.each([
  ['holds too much', zstdCompressSync(Buffer.concat([RAMP.pixels, RAMP.pixels])), 'too long'],
  ['holds too little', zstdCompressSync(RAMP.pixels.subarray(4)), 'does not match the stated size'],
  ['is cut short', fixture('ramp.rgba.zst').subarray(0, -9), 'is damaged'],
])('a Zstandard level that %s is refused', async (_, data, message) => {
  await expect(decode(ktx2File(43, 37, 21, data, 2))).rejects.toThrow(message);
});

test('missing channels are 0, and missing alpha is 1', async () => {
  expect([...(await decode(ktx2File(16, 2, 1, Uint8Array.of(1, 2, 3, 4))))]).toEqual([1, 2, 0, 255, 3, 4, 0, 255]);
});

// An ETC1S block has one hue, and the ramp strays from a block's mean by 5.6 on average. UASTC follows a line.
test.each([
  ['etc1s.ktx2', 7],
  ['uastc.ktx2', 2],
])('%s shows the ramp', async (name, tolerance) => {
  expect(meanDifference(await decode(fixture(name)), RAMP.pixels)).toBeLessThan(tolerance);
});

test.skipIf(!hasAssets)('a Basis texture from a real model decodes on a worker as it does in place', async () => {
  const file = readFileSync(asset('models/AnisotropyBarnLamp/glTF-KTX2-Basisu/AnisotropyBarnLamp_normalbump.ktx2'));
  const [a, b] = await Promise.all([1, 2].map((threads) => decodeImage(file, 'a', { threads })));
  expect(Buffer.compare(a.pixels, b.pixels)).toBe(0);
  expect(largestDifference(a.pixels.subarray(0, 4), [128, 128, 255, 255])).toBeLessThanOrEqual(4);
});

test('BC1 has four colours, or three and a transparent black', async () => {
  const firstRow = async (...ends) => [...(await decode(ktx2File(133, 4, 1, Uint8Array.of(...ends, 0xe4, 0, 0, 0))))];
  expect(await firstRow(0, 0xf8, 0x1f, 0)).toEqual([255, 0, 0, 255, 0, 0, 255, 255, 170, 0, 85, 255, 85, 0, 170, 255]);
  expect(await firstRow(0x1f, 0, 0, 0xf8)).toEqual([0, 0, 255, 255, 255, 0, 0, 255, 128, 0, 128, 255, 0, 0, 0, 0]);
});

test.each([
  [ktx2File(157, 4, 4, noise(16)), /Vulkan format 157 is not supported/],
  [ktx2File(37, 4, 4, noise(63)), /wrong size/],
  [ktx2File(37, 4, 4, noise(64), 2), /damaged/],
  [ktx2File(37, 16384, 16384, noise(64), 2), /too little data/],
  [ktx2File(37, 4, 4, noise(64), 9), /scheme 9/],
])('a bad file is refused with its cause: %#', (file, cause) => expect(decode(file)).rejects.toThrow(cause));

describe('float textures', () => {
  const levels = [4, 2, 1].map((size) => Float32Array.from(noise(size * size * 24, size), (byte) => byte / 8 - 4));
  const cube = { width: 4, height: 4, faces: 6, levels };

  test.each([
    ['half', 97],
    ['float', 109],
  ])('a cube of %s keeps its faces, mips and text', async (precision, vkFormat) => {
    const file = await encodeFloatKtx2(cube, { precision, text: { scale: '2' } });
    expect(await decodeFloatKtx2(file, 'a')).toEqual(cube);
    expect(read(file)).toMatchObject({ vkFormat, faceCount: 6, levelCount: 3, pixelWidth: 4 });
    expect((await imageText(file, 'a')).scale).toBe('2');
    await expect(decode(file)).rejects.toThrow(/cube map/);
  });

  test('halves stay finite', async () => {
    const file = await encodeFloatKtx2({ width: 1, height: 1, faces: 1, levels: [Float32Array.of(1e9, -1e9, 0, 1)] });
    expect([...(await decodeFloatImage(file, 'a')).linear]).toEqual([65504, -65504, 0, 1]);
  });
});

describe.skipIf(!hasGpu)('random blocks decode as the WebGPU adapter decodes them', () => {
  const SIDE = 512;
  const code = `
    @group(0) @binding(0) var blocks: texture_2d<f32>;
    @group(0) @binding(1) var<storage, read_write> texels: array<vec4f>;
    @compute @workgroup_size(8, 8) fn main(@builtin(global_invocation_id) id: vec3u) {
      texels[id.y * ${SIDE} + id.x] = textureLoad(blocks, id.xy, 0);
    }`;
  let device: GPUDevice;
  beforeAll(async () => {
    device = await (await requestAdapter()).requestDevice({ requiredFeatures: ['texture-compression-bc'] });
  });
  afterAll(() => device.destroy());

  async function sampleOnGpu(format, data) {
    const [size, bytes] = [[SIDE, SIDE], SIDE * SIDE * 16];
    const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
    const texture = device.createTexture({ size, format, usage });
    device.queue.writeTexture({ texture }, data, { bytesPerRow: data.length / (SIDE / 4) }, size);
    const buffer = device.createBuffer({ size: bytes, usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC });
    const result = device.createBuffer({ size: bytes, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
    const module = device.createShaderModule({ code });
    const pipeline = device.createComputePipeline({ layout: 'auto', compute: { module } });
    const entries = [texture.createView(), { buffer }].map((resource, binding) => ({ binding, resource }));
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
    pass.dispatchWorkgroups(SIDE / 8, SIDE / 8);
    pass.end();
    encoder.copyBufferToBuffer(buffer, 0, result, 0, bytes);
    device.queue.submit([encoder.finish()]);
    await result.mapAsync(GPUMapMode.READ);
    return new Float32Array(result.getMappedRange().slice(0));
  }

  // BC6H and BC7 are specified to the bit. For the others, Direct3D allows 1/255 plus 3% of the span between the ends.
  test.each([
    ['bc1-rgba-unorm', 133, 8, 9],
    ['bc2-rgba-unorm', 135, 16, 9],
    ['bc3-rgba-unorm', 137, 16, 9],
    ['bc4-r-unorm', 139, 8, 9],
    ['bc4-r-snorm', 140, 8, 9],
    ['bc5-rg-unorm', 141, 16, 9],
    ['bc5-rg-snorm', 142, 16, 9],
    ['bc6h-rgb-ufloat', 143, 16, 0],
    ['bc6h-rgb-float', 144, 16, 0],
    ['bc7-rgba-unorm', 145, 16, 0],
  ])('%s', async (format, vkFormat, blockBytes, tolerance) => {
    const data = noise((SIDE / 4) * (SIDE / 4) * blockBytes, vkFormat);
    // BC7's mode is the lowest set bit, so random bytes would seldom reach the last modes.
    if (vkFormat === 145) for (let i = 0; i < data.length; i += 16) data[i] = (data[i] | 1) << ((i / 16) % 8);
    const [file, sampled] = [ktx2File(vkFormat, SIDE, SIDE, data), await sampleOnGpu(format, data)];
    const float = format.startsWith('bc6h');
    const signedChannels = { 140: 1, 142: 2 }[vkFormat] ?? 0;
    const toByte = (value, i) => Math.round(255 * (i % 4 < signedChannels ? (value + 1) / 2 : value));
    const ours = float ? (await decodeFloatImage(file, 'a')).linear : await decode(file);
    const theirs = float ? sampled : sampled.map(toByte);
    expect(ours.filter((value, i) => !(Math.abs(value - theirs[i]) <= tolerance || value === theirs[i])).length).toBe(
      0,
    );
  });
});
