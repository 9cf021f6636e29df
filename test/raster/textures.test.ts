import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { mipChain } from '../../core/texture/mips.js';
import { channel, renderFlat, screenQuad, texel } from './support.js';

const decode = (code) => (code / 255 <= 0.04045 ? code / 255 / 12.92 : ((code / 255 + 0.055) / 1.055) ** 2.4);

const images = fc
  .tuple(fc.integer({ min: 1, max: 21 }), fc.integer({ min: 1, max: 21 }))
  .chain(([width, height]) =>
    fc
      .uint8Array({ minLength: 4 * width * height, maxLength: 4 * width * height })
      .map((pixels) => ({ width, height, pixels })),
  );

it('makes each mip texel the area average of the level before, in linear light', async () => {
  const property = fc.property(images, fc.constantFrom('srgb', 'linear'), async (image, colorSpace) => {
    const levels = await mipChain(image, colorSpace);
    expect(levels.at(-1)).toMatchObject({ width: 1, height: 1 });
    for (const [index, { width, height, pixels }] of levels.slice(1).entries()) {
      const source = levels[index];
      const overlap = (i, j, ratio) => Math.max(Math.min(j + 1, (i + 1) * ratio) - Math.max(j, i * ratio), 0) / ratio;
      pixels.forEach((code, at) => {
        const light = colorSpace === 'srgb' && at % 4 < 3 ? decode : (value) => value / 255;
        let sum = 0;
        for (let from = 0; from < source.width * source.height; from++) {
          const across = overlap((at >> 2) % width, from % source.width, source.width / width);
          const down = overlap(Math.floor((at >> 2) / width), Math.floor(from / source.width), source.height / height);
          sum += across * down * light(source.pixels[4 * from + (at % 4)]);
        }
        if (sum < light(code - 0.6) || sum > light(code + 0.6)) expect.fail(`level ${index + 1}: ${code} for ${sum}`);
      });
    }
  });
  await fc.assert(property, { seed: 5, numRuns: 30, endOnFailure: true });
});

/** The sampler of the Vulkan specification with 8 sub-texel bits for `nearest`, for the red channel. */
function sampleBySpec(levels, sampler, [u, v], level) {
  const wrap = (i, size, mode) => {
    const modulo = (n) => ((i % n) + n) % n;
    if (mode === 'clamp') return Math.min(Math.max(i, 0), size - 1);
    return mode === 'repeat' ? modulo(size) : Math.min(modulo(2 * size), 2 * size - 1 - modulo(2 * size));
  };
  const at = (index) => {
    const { width, height, pixels } = levels[Math.min(index, levels.length - 1)];
    const fetch = (x, y) =>
      decode(pixels[4 * (wrap(y, height, sampler.wrapT) * width + wrap(x, width, sampler.wrapS))]);
    if ((level > 0 ? sampler.minFilter : sampler.magFilter) === 'nearest')
      return fetch(Math.round(256 * u * width) >> 8, Math.round(256 * v * height) >> 8);
    const [x, y] = [u * width - 0.5, v * height - 0.5];
    const [i, j] = [Math.floor(x), Math.floor(y)];
    const row = (r) => fetch(i, r) * (1 - (x - i)) + fetch(i + 1, r) * (x - i);
    return row(j) * (1 - (y - j)) + row(j + 1) * (y - j);
  };
  if (level <= 0 || sampler.mipFilter === 'none') return at(0);
  if (sampler.mipFilter === 'nearest') return at(Math.round(level));
  return at(Math.floor(level)) * (1 - (level % 1)) + at(Math.floor(level) + 1) * (level % 1);
}

it('filters as the specification says, in every sampler mode', async () => {
  const [wrap, filter] = [fc.constantFrom('repeat', 'clamp', 'mirror'), fc.constantFrom('nearest', 'linear')];
  const samplers = fc.record({
    wrapS: wrap,
    wrapT: wrap,
    magFilter: filter,
    minFilter: filter,
    mipFilter: fc.constantFrom('none', 'nearest', 'linear'),
  });
  const property = fc.property(
    images,
    samplers,
    fc.constantFrom(0.3719, 2.9173, 7.3371),
    async (image, sampler, span) => {
      const [size, start] = [16, -1.23457];
      const material = { unlit: true, textures: { baseColor: { image, sampler } } };
      const red = channel(
        await renderFlat([screenQuad(size, material, [start, start, start + span, start + span])], size),
        0,
      );
      const levels = await mipChain(image, 'srgb');
      const level = Math.log2((span * Math.max(image.width, image.height)) / size);
      const errors = red.map((value, at) => {
        const uv = [at % size, Math.floor(at / size)].map((pixel) => start + (span * (pixel + 0.5)) / size);
        return Math.abs(value - sampleBySpec(levels, sampler, uv, level));
      });
      expect(Math.max(...errors)).toBeLessThan(1.5e-4);
    },
  );
  await fc.assert(property, { seed: 6, numRuns: 60, endOnFailure: true });
});

it('keeps detail across a stretched footprint with anisotropic filtering', async () => {
  const pixels = Uint8Array.from({ length: 4 * 32 * 32 }, (_, at) => (at % 4 === 3 || (at >> 2) % 2 ? 255 : 0));
  const quad = screenQuad(
    32,
    { unlit: true, textures: { baseColor: { width: 32, height: 32, pixels } } },
    [0, 0, 1, 7.9],
  );
  const stripes = async (anisotropy) => {
    const frame = await renderFlat([quad], 32, { anisotropy });
    return [texel(frame, 4, 9)[0], texel(frame, 5, 9)[0]].map((value) => Number(value.toFixed(2)));
  };
  expect(await stripes(1)).toEqual([0.5, 0.5]);
  expect(await stripes(16)).toEqual([0, 1]);
});

it('reads a data map of several strips texel for texel', async () => {
  const size = 64;
  const pixels = Uint8Array.from({ length: 4 * size * size }, (_, at) => (at * 37 + (at >> 8) * 11) % 256);
  const quad = screenQuad(size, {
    roughness: 1,
    textures: { metallicRoughness: { width: size, height: size, pixels } },
  });
  const roughness = channel(await renderFlat([quad], size, { aov: 'roughness' }), 0);
  expect([...roughness].map((value) => Math.round(255 * value))).toEqual([...pixels.filter((_, at) => at % 4 === 1)]);
});

it('takes the same side wherever a pixel is exactly between two texels', async () => {
  const width = 192;
  const pixels = Uint8Array.from({ length: 4 * width }, (_, at) => ((at >> 2) % 2) * 255);
  const sampler = { minFilter: 'nearest', mipFilter: 'none' };
  const quad = screenQuad(96, {
    unlit: true,
    textures: { baseColor: { image: { width, height: 1, pixels }, sampler } },
  });
  expect(new Set(channel(await renderFlat([quad], 96), 0))).toEqual(new Set([1]));
});
