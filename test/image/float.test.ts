import { readFileSync } from 'node:fs';
import { inflateSync } from 'node:zlib';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { decodeFloatImage, imageText } from '../../core/image/decode.js';
import { encodeImage } from '../../core/image/encode.js';
import { deflateRepeats } from '../../core/image/exr/deflate-repeats.js';
import { fromHalf, toHalf } from '../../core/image/half.js';
import { asset, hasAssets } from '../support/assets.js';
import { FLOAT_RAMP, fixture, floatImage, noise } from './support.js';

const decode = (bytes) => decodeFloatImage(bytes, 'image');
const roundTrip = async (image, format) => (await decode(await encodeImage(image, format))).linear;

describe('halves', () => {
  test('have the values that IEEE 754 gives them', () => {
    const bits = [0x3c00, 0xc000, 0x7bff, 0x0001, 0x0400, 0x8000, 0x7c00, 0x7e00];
    expect(bits.map(fromHalf)).toEqual([1, -2, 65504, 2 ** -24, 2 ** -14, -0, Infinity, NaN]);
    expect(bits.map(fromHalf).map(toHalf)).toEqual(bits);
  });

  test('round to nearest, ties to even', () => {
    for (let bits = 0; bits < 0x7c00; bits++) {
      const middle = bits === 0x7bff ? 65520 : (fromHalf(bits) + fromHalf(bits + 1)) / 2;
      const rounded = [1 - 2e-7, 1, 1 + 2e-7].map((scale) => toHalf(middle * scale));
      if (`${rounded}` !== `${[bits, bits + (bits & 1), bits + 1]}`) expect.fail(`${middle} gives ${rounded}`);
    }
  });
});

describe('EXR', () => {
  test.each([
    'none-half',
    'rle-half',
    'zips-half',
    'zip-half',
    'piz-half',
    'piz-float',
    'pxr24-half',
    'pxr24-float',
    'tiled',
  ])('%s from OpenEXR decodes exactly', async (name) => {
    expect(await decode(fixture(`${name}.exr`))).toEqual(FLOAT_RAMP);
  });

  // OpenEXR transforms in float32, so a value may round to the next half on the curve, which is 0.5% here.
  test.each(['dwaa-half', 'dwab-float'])('%s decodes as OpenEXR decodes it', async (name) => {
    const ours = (await decode(fixture(`${name}.exr`))).linear;
    const theirs = (await decode(fixture(`${name.slice(0, 4)}-decoded.exr`))).linear;
    expect(theirs).not.toEqual(FLOAT_RAMP.linear);
    expect(ours.filter((value, i) => Math.abs(value - theirs[i]) > 0.005 * Math.abs(theirs[i]) + 1e-6)).toHaveLength(0);
    expect(ours.filter((value, i) => value !== theirs[i]).length).toBeLessThan(ours.length / 50);
  });

  test('a compression that cannot be read is named', () =>
    expect(decode(fixture('b44-half.exr'))).rejects.toThrow(/the compression B44 is not supported/));

  test('the display window crops and pads the data window', async () => {
    const file = Buffer.from(fixture('zip-half.exr'));
    file.set(new Uint8Array(Int32Array.of(19, -1, 21, 0).buffer), file.indexOf('displayWindow') + 24);
    const [clear, at] = [[0, 0, 0, 0], (x) => [...FLOAT_RAMP.linear.subarray(4 * x, 4 * x + 4)]];
    expect([...(await decode(file)).linear]).toEqual([clear, clear, clear, at(19), at(20), clear].flat());
  });

  test('every float survives where alpha is 1', async () => {
    const linear = new Float32Array(noise(33 * 40 * 16).buffer).map((value, i) => (i % 4 === 3 ? 1 : value));
    linear.set([NaN, -0, Infinity, 1, -Infinity, 1e-45, -3.4e38, 1]);
    expect([...(await roundTrip({ width: 33, height: 40, linear }, 'exr'))]).toEqual([...linear]);
  });

  test('colour is premultiplied on disk, within one ULP after reading, and lost where alpha is 0', async () => {
    const [color, alpha] = [fc.double({ min: 1e-6, max: 1e6, noNaN: true }), fc.integer({ min: 1, max: 1000 })];
    const property = async (value, thousandths) => {
      const image = floatImage(1, 1, () => [value, value, value, thousandths / 1000]);
      const file = Buffer.from(await encodeImage(image, 'exr'));
      const [before, after] = [image, await decode(file)].map(({ linear }) => new Int32Array(linear.buffer));
      expect(Math.abs(after[0] - before[0])).toBeLessThanOrEqual(1);
      expect(after[3]).toBe(before[3]);
      expect(file.readFloatLE(file.length - 4)).toBe(Math.fround(image.linear[0] * image.linear[3]));
    };
    await fc.assert(fc.property(color, alpha, property), { seed: 1 });
    expect([
      ...(await roundTrip(
        floatImage(1, 1, () => [Infinity, 2, 3, 0]),
        'exr',
      )),
    ]).toEqual([0, 0, 0, 0]);
  });

  test('string attributes come back, also after OpenEXR has rewritten the file', async () => {
    const text = { a: 'é❤', 'a-name-that-is-longer-than-31-characters': '' };
    expect(await imageText(await encodeImage(FLOAT_RAMP, 'exr', { text }), 'a')).toEqual(text);
    expect((await imageText(fixture('piz-half.exr'), 'a')).note).toBe('héllo');
    await expect(encodeImage(FLOAT_RAMP, 'exr', { text: { channels: '' } })).rejects.toThrow(/reserves/);
  });
});

describe('Radiance HDR', () => {
  const hdr = (size, bytes, lines = '') =>
    Buffer.concat([Buffer.from(`#?RGBE\n${lines}\n${size}\n`), Buffer.from(bytes)]);
  const reds = async (file) => [...(await decode(file)).linear].filter((_, i) => i % 4 === 0);

  test('a mantissa m with exponent e is m * 2^(e - 136)', async () => {
    const { linear } = await decode(hdr('-Y 1 +X 2', [128, 64, 1, 129, 9, 9, 9, 0]));
    expect([...linear]).toEqual([1, 0.5, 1 / 128, 1, 0, 0, 0, 1]);
  });

  test('runs and literals expand', async () => {
    const row = [2, 2, 0, 8, 133, 7, 3, 1, 2, 3, 136, 0, 136, 0, 136, 136];
    expect(await reds(hdr('-Y 1 +X 8', row))).toEqual([7, 7, 7, 7, 7, 1, 2, 3]);
  });

  test.each([
    ['-Y 2 +X 2', [1, 2, 3, 4]],
    ['+Y 2 +X 2', [3, 4, 1, 2]],
    ['-Y 2 -X 2', [2, 1, 4, 3]],
  ])('%s is turned upright', async (size, expected) => {
    const pixels = [1, 2, 3, 4].flatMap((red) => [red, 0, 0, 136]);
    expect(await reds(hdr(size, pixels))).toEqual(expected);
  });

  test.each([
    [hdr('-Y 1 +X 1', [0, 0, 0, 0], 'FORMAT=32-bit_rle_xyze\n'), /xyze is not supported/],
    [hdr('-Y 8192 +X 16384', [2, 2, 64, 0]), /cut short/],
    [hdr('-Y 16384 +X 16384', []), /past the limit/],
    [hdr('-Y 1 +X 8', [2, 2, 0, 8, ...Array(40).fill(0)]), /run at byte \d+ is damaged/],
  ])('a bad file is refused with its cause: %#', (file, cause) => expect(decode(file)).rejects.toThrow(cause));

  test('writing is good to half a step of the brightest channel', async () => {
    const property = async (width, seed, flatness) => {
      const random = noise(width * 12, seed);
      const value = (i) => (random[i - (i % flatness)] / 199) * 2 ** ((random[i >> 6] % 60) - 30);
      const image = floatImage(width, 3, (x, y) => [0, 1, 2].map((c) => value((3 * y + c) * width + x)).concat(1));
      const linear = await roundTrip(image, 'hdr');
      return linear.every((read, i) => {
        const peak = Math.max(...image.linear.subarray(i & ~3, (i & ~3) + 3));
        return Math.abs(read - image.linear[i]) <= peak / 255.4;
      });
    };
    const inputs = [fc.integer({ min: 1, max: 300 }), fc.integer(), fc.constantFrom(1, 3, 200)];
    await fc.assert(fc.property(...inputs, property), { seed: 1, numRuns: 40 });
  });

  test('what the format cannot hold is put over black and clamped', async () => {
    const linear = Float32Array.of(NaN, -1, 4, 0.5, Infinity, 0, 0, 1);
    expect([...(await roundTrip({ width: 2, height: 1, linear }, 'hdr'))]).toEqual([
      0,
      0,
      2,
      1,
      255 * 2 ** 119,
      0,
      0,
      1,
    ]);
  });
});

test.skipIf(!hasAssets)('an environment is the same as HDR and as DWAB', async () => {
  const names = ['venice_sunset_1k.hdr', 'venice_sunset_1k_dwab.exr'];
  const [hdr, exr] = await Promise.all(names.map((name) => decode(readFileSync(asset('environments', name)))));
  const errors = hdr.linear.map((value, i) => Math.abs(exr.linear[i] - value) / (value + 0.01)).sort();
  expect(errors[errors.length / 2]).toBeLessThan(0.03);
});

describe('stretches of one value', () => {
  const stretch = fc.tuple(fc.oneof(fc.nat(70), fc.nat(20_000)), fc.boolean(), fc.integer());

  test('are deflated into a stream that zlib reads', async () => {
    const property = (stretches) => {
      const parts = stretches.map(([words, isFlat, seed]) =>
        isFlat ? Buffer.alloc(4 * words, noise(4, seed)) : noise(4 * words, seed),
      );
      const data = new Uint8Array(Buffer.concat(parts));
      const packed = deflateRepeats(data);
      const flatBytes = stretches.reduce((sum, [words, isFlat]) => sum + (isFlat && words > 20 ? 4 * words : 0), 0);
      expect(packed.length).toBeLessThan(data.length - 0.75 * flatBytes + 64);
      expect(inflateSync(packed).equals(data)).toBe(true);
    };
    await fc.assert(fc.property(fc.array(stretch), property), { seed: 1, numRuns: 200 });
  });

  test.each(['exr', 'hdr'])('come back from %s at any width', async (format) => {
    const property = async (width, height, run, seed) => {
      const bytes = noise(width + height + 2, seed);
      // Whole numbers below 256 are exact in both formats.
      const color = (x, y) => [bytes[Math.floor(x / run) + y], bytes[x], 200, 1];
      const image = floatImage(width, height, color);
      return (await roundTrip(image, format)).every((value, i) => value === image.linear[i]);
    };
    const inputs = [300, 20, 300].map((max) => fc.integer({ min: 1, max }));
    await fc.assert(fc.property(...inputs, fc.integer(), property), { seed: 1, numRuns: 100 });
    expect(await property(16384, 17, 1000, 1)).toBe(true);
  });

  test('an image too wide to be read is not written', () =>
    expect(
      encodeImage(
        floatImage(16385, 1, () => [1, 1, 1, 1]),
        'hdr',
      ),
    ).rejects.toThrow('past the limit of 16384 a side'));
});
