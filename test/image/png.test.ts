import { readdirSync, readFileSync } from 'node:fs';
import { deflateSync } from 'node:zlib';
import * as fc from 'fast-check';
import { PNG } from 'pngjs';
import { describe, expect, test } from 'vitest';
import { decodeImage, imageText } from '../../core/image/decode.js';
import { encodeImage } from '../../core/image/encode.js';
import { unfilter } from '../../core/image/png/filters.js';
import { asset, hasAssets } from '../support/assets.js';
import { noise, pngChunk, pngFile, RAMP } from './support.js';

const same = (a, b) => Buffer.compare(a, b) === 0;
const side = fc.integer({ min: 1, max: 90 });

describe.skipIf(!hasAssets)('PngSuite', () => {
  test('every image has its published pixels', async () => {
    const names = readdirSync(asset('pngsuite')).filter((name) => name.endsWith('.png'));
    expect(names.length).toBeGreaterThan(150);
    for (const name of names) {
      const file = readFileSync(asset('pngsuite', name));
      const published = JSON.parse(readFileSync(asset('pngsuite/expected-rgba', name.replace('png', 'json')), 'utf8'));
      const expected = file[24] === 16 ? published.map((value) => Math.round(value / 257)) : published;
      expect([...(await decodeImage(file, name)).pixels], name).toEqual(expected);
    }
  });

  test('text is read from all three kinds of chunk', async () => {
    const read = (name) => imageText(readFileSync(asset('pngsuite', name)), name);
    expect((await read('ct1n0g04.png')).Title).toBe('PngSuite');
    expect(await read('ctzn0g04.png')).toEqual(await read('ct1n0g04.png'));
    expect((await read('ctjn0g04.png')).Disclaimer).toBe('フリーウェア。');
  });
});

test('the Paeth predictor is the one in the specification, for all inputs', () => {
  // Each odd pixel of the second row is predicted from a pair of bytes above it and a left byte that is planted before it.
  const nearest = (left, up, corner) => {
    const [a, b, c] = [Math.abs(up - corner), Math.abs(left - corner), Math.abs(left + up - 2 * corner)];
    return a <= b && a <= c ? left : b <= c ? up : corner;
  };
  const [bytes, rows] = [new Uint8Array(2 * 513), new Uint8Array(2 * 512)];
  let wrong = 0;
  for (let up = 0; up < 256; up++) {
    for (let corner = 0; corner < 256; corner++) {
      bytes[513] = 4;
      for (let left = 0, before = 0; left < 256; before = nearest(left++, up, corner)) {
        bytes[1 + 2 * left] = corner;
        bytes[2 + 2 * left] = up;
        bytes[514 + 2 * left] = left - nearest(before, corner, left > 0 ? up : 0);
      }
      unfilter({ bytes, rowBytes: 512, step: 1 }, rows, 'stored');
      for (let left = 0; left < 256; left++) if (rows[513 + 2 * left] !== nearest(left, up, corner)) wrong++;
    }
  }
  expect(wrong).toBe(0);
});

test('random rows under random filters decode as pngjs decodes them', async () => {
  const channelsOf = { 0: 1, 2: 3, 4: 2, 6: 4 };
  const property = async (width, height, colorType, seed, mask) => {
    const stride = 1 + width * channelsOf[colorType];
    const rows = noise(stride * height, seed).map((byte, i) => (i % stride ? byte & mask : byte % 5));
    const file = pngFile({ width, height, colorType, rows });
    return same((await decodeImage(file, 'a.png')).pixels, PNG.sync.read(file).data);
  };
  const inputs = [side, side, fc.constantFrom(0, 2, 4, 6), fc.integer(), fc.constantFrom(255, 128)];
  await fc.assert(fc.property(...inputs, property), { seed: 1, numRuns: 200 });
});

test.each([0, 2, 4, 6])('filters carry across bands, for colour type %i at 8 and 16 bits', async (colorType) => {
  for (const depth of [8, 16]) {
    const [width, height] = [701, 200];
    const stride = 1 + (width * { 0: 1, 2: 3, 4: 2, 6: 4 }[colorType] * depth) / 8;
    const rows = noise(stride * height, depth).map((byte, i) => (i % stride ? byte : byte % 5));
    const file = pngFile({ width, height, colorType, depth, rows });
    expect(same((await decodeImage(file, 'a.png')).pixels, PNG.sync.read(file).data)).toBe(true);
  }
});

test.each([
  [1, 1],
  [37, 21],
  [1, 3000],
  [700, 900],
])('pngjs reads back our %ix%i image, from unaligned memory', async (width, height) => {
  const pixels = noise(width * height * 4 + 1).subarray(1);
  const file = await encodeImage({ width, height, pixels }, 'png');
  expect(same(PNG.sync.read(Buffer.from(file)).data, pixels)).toBe(true);
  // zlib checks the Adler-32 that the bands were joined under.
  expect(same((await decodeImage(file, 'a.png')).pixels, pixels)).toBe(true);
});

test('any text comes back as it was written', async () => {
  const text = { plain: 'a b\nc', 'two words': 'é ❤ \0 "', empty: '', ['__proto__']: 'x' };
  expect(await imageText(await encodeImage(RAMP, 'png', { text }), 'a.png')).toEqual(text);
  await expect(encodeImage(RAMP, 'png', { text: { 'a\0': '' } })).rejects.toThrow(/the key "a\\u0000"/);
});

test('gamma, unknown optional chunks and bytes after the end change nothing', async () => {
  const chunks = [pngChunk('gAMA', [0, 1, 0x86, 0xa0]), pngChunk('abCd', [1])];
  const file = Buffer.concat([pngFile({ width: 1, height: 1, rows: [0, 9, 8, 7, 6], chunks }), Buffer.from('tail')]);
  expect([...(await decodeImage(file, 'a.png')).pixels]).toEqual([9, 8, 7, 6]);
});

test.each([
  [6, [9, 8, 7, 6], [9, 8, 7, 6]],
  [2, [9, 8, 7], [9, 8, 7, 255]],
  [0, [9], [9, 9, 9, 255]],
])('surplus rows are ignored in colour type %i', async (colorType, samples, expected) => {
  for (const surplus of [1, 5, 20000]) {
    const file = pngFile({ width: 1, height: 1, colorType, rows: [0, ...samples, ...Array(surplus).fill(1)] });
    expect([...(await decodeImage(file, 'a.png')).pixels]).toEqual(expected);
  }
});

test.each([
  [{ rows: [5, 0, 0, 0, 0] }, /unknown filter 5/],
  [{ rows: [0, 0, 0] }, /does not match the stated size/],
  [{ rows: new Uint8Array(1 << 20) }, /too long/],
  [{ depth: 4 }, /colour type 6 at 4 bits/],
  [{ colorType: 3, rows: [0, 0] }, /palette is missing/],
  [{ colorType: 3, rows: [0, 1], chunks: [pngChunk('PLTE', [1, 2, 3])] }, /outside its palette/],
  [{ chunks: [pngChunk('ABCD')] }, /unknown required type/],
  [{ width: 0 }, /0x1, has no pixels/],
  [{ width: 100000, height: 100000 }, /100000x100000, is past the limit of 16384/],
  [{ width: 16384, height: 16384 }, /too little data/],
])('a bad PNG is refused with its cause: %#', async (fields, cause) => {
  await expect(decodeImage(pngFile({ width: 1, height: 1, ...fields }), 'a.png')).rejects.toThrow(cause);
});

test('compressed text is bounded', async () => {
  const chunk = pngChunk('zTXt', Buffer.concat([Buffer.from('k\0\0'), deflateSync(Buffer.alloc(9 << 20))]));
  const file = pngFile({ width: 1, height: 1, chunks: [chunk, chunk] });
  await expect(imageText(file, 'a.png')).rejects.toMatchObject({ name: 'InputError' });
});
