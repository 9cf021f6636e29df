import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { compare } from '../../golden/compare/compare.js';
import { heatMap } from '../../golden/compare/heat-map.js';
import { withDefaultPreset } from '../../golden/compare/tolerance.js';
import { byteImage, floatImage } from '../image/support.js';
import { block, frame, gradient, painted } from './support.js';

const RED = [255, 0, 0, 255];
const rules = (comparison) => comparison.failures.map(({ rule }) => rule);
const bytesOnly = ({ width, height, pixels }) => ({ width, height, pixels });
const floatsOnly = ({ width, height, linear }) => ({ width, height, linear });
const scattered = (count) => Array.from({ length: count }, (_, i) => [3 + 4 * i, 7 + 3 * i]);

function slowCompareFloats(a, b, { absolute, relative }) {
  const counts = { colour: 0, coverage: 0, shading: 0, nonFinite: 0 };
  const result = { counts, covered: 0, max: 0, maxIndex: 0, sum: 0 };
  for (let index = 0; 4 * index < a.length; index++) {
    const [x, y] = [a, b].map((values) => [...values.subarray(4 * index, 4 * index + 4)]);
    if (x[3] !== 0 || y[3] !== 0) result.covered++;
    if (![...x, ...y].every(Number.isFinite)) {
      counts.nonFinite++;
      continue;
    }
    const gaps = x.map((value, c) => (c === 3 || (x[3] && y[3]) ? Math.fround(Math.abs(y[c] - value)) : 0));
    const beyond = gaps.map((gap, c) => gap > absolute + relative * Math.max(Math.abs(x[c]), Math.abs(y[c])));
    const max = Math.max(...gaps);
    if (max > 0) counts[beyond[3] ? 'coverage' : beyond.includes(true) ? 'shading' : 'colour']++;
    if (max > result.max) Object.assign(result, { max, maxIndex: index });
    result.sum += gaps[0] + gaps[1] + gaps[2];
  }
  return result;
}

/** The definition, one pixel at a time. */
function slowCompare(a, b, codes) {
  const result = { covered: 0, colour: 0, coverage: 0, shading: 0, max: 0, maxIndex: 0, red: 0 };
  for (let i = 0; i < a.length; i += 4) {
    if (a[i + 3] === 0 && b[i + 3] === 0) continue;
    result.covered++;
    const channels = a[i + 3] && b[i + 3] ? [0, 1, 2, 3] : [3];
    const difference = Math.max(...channels.map((c) => Math.abs(a[i + c] - b[i + c])));
    if (channels.length > 1) result.red += b[i] - a[i];
    if (difference > result.max) Object.assign(result, { max: difference, maxIndex: i / 4 });
    if (Math.abs(a[i + 3] - b[i + 3]) > codes) result.coverage++;
    else if (difference > codes) result.shading++;
    else if (difference > 0) result.colour++;
  }
  return result;
}

describe('exact comparison', () => {
  it('passes equal images, and fails one code in one pixel', () => {
    expect(compare(gradient(), gradient())).toMatchObject({ pass: true, different: 0, covered: 40000, warnings: [] });
    const result = compare(gradient(), painted(gradient(), [[199, 198]], [219, 218, 101, 255]));
    expect(result).toMatchObject({
      pass: false,
      failed: 1,
      bytes: { max: 1, maxAt: [199, 198], histogram: [39999, 1] },
    });
  });

  it('fails one float ulp that the bytes do not show', () => {
    const [a, b] = [0.5, 0.5 + 2 ** -24].map((value) => frame(2, 2, () => [value, 0, 0, 1]));
    expect(compare(a, b)).toMatchObject({ pass: false, bytes: { max: 0 }, linear: { max: 2 ** -24 } });
  });

  it('ignores colour under zero alpha', () => {
    const [a, b] = [0.1, 0.9].map((value) => frame(3, 1, (x) => (x ? [value, value, 0, 0] : [1, 1, 1, 1])));
    expect(compare(a, b)).toMatchObject({ pass: true, covered: 1 });
  });

  it('agrees with the definition on random images, at any size and alignment', async () => {
    const byte = fc.oneof(fc.constantFrom(0, 1, 254, 255), fc.nat(255));
    const edits = fc.array(fc.tuple(fc.nat(), byte), { maxLength: 200 });
    const size = fc.oneof(fc.integer({ min: 1, max: 9 }), fc.constantFrom(128, 131, 190));
    const property = fc.property(size, size, edits, edits, fc.nat(3), (width, height, first, second, codes) => {
      const a = new Uint8Array(width * height * 4 + codes).subarray(codes).fill(codes * 85);
      for (const [at, value] of first) a[at % a.length] = value;
      const b = a.slice();
      for (const [at, value] of second) b[at % b.length] = value;
      const slow = slowCompare(a, b, codes);
      const fast = compare({ width, height, pixels: a }, { width, height, pixels: b }, { codes });
      expect(fast).toMatchObject({
        pass: slow.coverage + slow.shading === 0,
        covered: slow.covered,
        excused: { colour: slow.colour },
        outliers: { coverage: slow.coverage, shading: slow.shading },
        bytes: { max: slow.max, maxAt: [slow.maxIndex % width, Math.floor(slow.maxIndex / width)] },
      });
      expect(fast.bytes.meanBias[0] * slow.covered).toBeCloseTo(slow.red, 6);
    });
    await fc.assert(property, { seed: 1, numRuns: 150 });
  });

  it('agrees with the definition on random floats, at any size', async () => {
    const edits = fc.array(fc.tuple(fc.nat(), fc.constantFrom(0, 0.25, 0.26, -3, 1e-4, 900, NaN)), { maxLength: 60 });
    const size = fc.oneof(fc.integer({ min: 1, max: 9 }), fc.constantFrom(64, 101));
    const limits = { absolute: 0.001, relative: 0.05 };
    const property = fc.property(size, size, edits, edits, (width, height, first, second) => {
      const a = new Float32Array(width * height * 4).fill(0.25);
      for (const [at, value] of first) a[at % a.length] = value;
      const b = a.slice();
      for (const [at, value] of second) b[at % b.length] = value;
      const { counts, ...slow } = slowCompareFloats(a, b, limits);
      const fast = compare({ width, height, linear: a }, { width, height, linear: b }, limits);
      expect({ colour: fast.excused.colour, nonFinite: fast.nonFinite, ...fast.outliers }).toEqual(counts);
      expect([fast.covered, fast.linear.max]).toEqual([slow.covered, slow.max]);
      expect(fast.linear.maxAt).toEqual([slow.maxIndex % width, Math.floor(slow.maxIndex / width)]);
      expect(Math.abs(3 * slow.covered * fast.linear.mean - slow.sum)).toBeLessThanOrEqual(1e-5 * slow.sum);
    });
    await fc.assert(property, { seed: 3, numRuns: 100 });
  });

  it('accounts for every different pixel, whatever the tolerance', async () => {
    const picture = fc
      .uint8Array({ minLength: 144, maxLength: 144 })
      .map((pixels) => ({ width: 6, height: 6, pixels }));
    const mask = [{ x: 1, y: 1, width: 2, height: 9 }];
    const tolerance = fc.constantFrom('strict', 'hardware', { codes: 150, shift: 1, outliers: 0.5, mask });
    const property = fc.property(picture, picture, tolerance, (a, b, limits) => {
      const { different, failed, excused } = compare(a, b, limits);
      expect(different).toBe(compare(a, b).different);
      expect(failed + excused.colour + excused.masked + excused.outliers + excused.shifted).toBe(different);
    });
    await fc.assert(property, { seed: 2 });
  });
});

describe('strict', () => {
  it('excuses 0.1% of the pixels, and not one more', () => {
    const at = (count) => compare(gradient(), painted(gradient(), scattered(count), RED), 'strict');
    expect(at(40)).toMatchObject({ pass: true, excused: { outliers: 40 }, bytes: { withinOneCode: 0.999 } });
    expect(at(41)).toMatchObject({ pass: false, failed: 41, excused: { outliers: 0 } });
  });

  it('takes that share of covered pixels, not of the image', () => {
    const small = byteImage(200, 200, (x, y) => [x, y, 9, x < 20 && y < 20 ? 255 : 0]);
    expect(rules(compare(small, painted(small, [[4, 4]], RED), 'strict'))).toContain('outliers');
  });

  it('fails a solid patch or a crack that is under 0.1%', () => {
    const large = gradient(300, 300);
    const patch = compare(large, painted(large, block(150, 290, 3, 3), RED), 'strict');
    expect(patch.failures).toEqual([{ rule: 'patch', message: 'A solid 3x3 patch at 150,290 is wrong.' }]);
    const crack = Array.from({ length: 60 }, (_, i) => [100 - i, 50 + i]);
    expect(rules(compare(large, painted(large, crack, [0, 0, 0, 0]), 'strict'))).toEqual(['cluster']);
  });

  it('does not join outliers across the edge of the image', () => {
    const large = gradient(300, 300);
    const edges = [...block(0, 10, 1, 30), ...block(299, 10, 1, 30)];
    expect(compare(large, painted(large, edges, RED), 'strict').pass).toBe(true);
  });

  const shade = (x, y) => [0.1 + x / 170 + y / 9000, 0.05 + y / 200 + x / 7000, 0.02 + (x * y) / 40000];
  const scenes = {
    bright: (gain) => (x, y) => [...shade(x, y).map((value) => value * gain), 1],
    dark: (gain) => (x, y) => [...shade(x, y).map((value) => 0.03 * value * gain), 1],
    'Reinhard-mapped': (gain) => (x, y) => [...shade(x, y).map((value) => (value * gain) / (1 + value * gain)), 1],
    'small on grey': (gain) => (x, y) =>
      x > 40 && x < 65 && y > 40 && y < 65 ? [...shade(x, y).map((value) => value * gain), 1] : [0.3, 0.3, 0.3, 1],
  };
  for (const [name, scene] of Object.entries(scenes)) {
    it.each([bytesOnly, floatsOnly, (both) => both])(
      `tells 1% of exposure from half-float rounding: ${name} %#`,
      (part) => {
        const at = (gain) => compare(part(frame(100, 100, scene(1))), part(frame(100, 100, scene(gain))), 'strict');
        expect([1.01, 0.99, 0.9995].map((gain) => rules(at(gain)))).toEqual([['bias'], ['bias'], []]);
      },
    );
  }

  it('measures bias as a share of light, for each channel', () => {
    const tinted = frame(100, 100, (x, y) => [...shade(x, y).map((value, c) => value * [1.01, 0.99, 1][c]), 1]);
    const { bytes, linear } = compare(frame(100, 100, scenes.bright(1)), tinted, 'strict');
    for (const { bias } of [bytes, linear]) expect(bias.map((share) => Math.round(share * 500))).toEqual([5, -5, 0]);
  });

  it('lets floats clear a flat colour that rounds the other way', () => {
    const [a, b] = [0.49995, 0.49985].map((value) => frame(20, 20, () => [value, value, value, 1]));
    expect(compare(a, b, 'strict')).toMatchObject({ pass: true, bytes: { max: 1 } });
  });

  it('sees a highlight that clips in both images', () => {
    const [a, b] = [10, 20].map((value) => frame(8, 8, (x) => [x ? 0.5 : value, 0, 0, 1]));
    expect(compare(a, b, 'strict')).toMatchObject({ pass: false, bytes: { max: 0 }, outliers: { shading: 8 } });
  });
});

describe('placement and masks', () => {
  const edge = (at) => byteImage(20, 10, (x) => (x < at ? RED : [0, 0, 0, 0]));

  it('excuses a moved edge only by placement, and only that far', () => {
    expect(compare(edge(8), edge(9), { codes: 50 })).toMatchObject({ pass: false, outliers: { coverage: 10 } });
    expect(compare(edge(8), edge(9), { shift: 1 })).toMatchObject({ pass: true, excused: { shifted: 10 } });
    expect(compare(edge(8), edge(10), { shift: 1 }).pass).toBe(false);
    expect(rules(compare(edge(8), edge(9), { shift: 1, shifted: 0.1 }))).toEqual(['shifted']);
  });

  it('does not excuse a thin line that appears or vanishes', () => {
    const lined = painted(gradient(), block(50, 0, 1, 9), RED);
    expect([compare(gradient(), lined, { shift: 1 }).failed, compare(lined, gradient(), { shift: 1 }).failed]).toEqual([
      9, 9,
    ]);
  });

  it('leaves out masked pixels, and counts those that differed', () => {
    const changed = painted(gradient(), block(190, 5, 10, 2), RED);
    const mask = [{ x: 190, y: 0, width: 50, height: 10 }];
    expect(compare(gradient(), changed, { mask })).toMatchObject({
      pass: true,
      covered: 39900,
      excused: { masked: 20 },
    });
    const firstRows = new Uint8Array(40000).fill(1, 0, 1200);
    expect(compare(gradient(), changed, { mask: firstRows })).toMatchObject({ failed: 10, excused: { masked: 10 } });
    expect(changed.pixels[4 * 199 + 3], 'the image is not altered').toBe(255);
  });
});

describe('images that are wrong in themselves', () => {
  it.each([NaN, Infinity, -Infinity])('fails %d under any tolerance, mask or alpha', (value) => {
    const broken = floatImage(4, 1, (x) => [x, x === 2 ? value : 0, 0, [1, 1, 0, value][x]]);
    const result = compare(broken, broken, { outliers: 1, mask: [{ x: 2, y: 0, width: 2, height: 1 }] });
    expect(result.failures).toEqual([{ rule: 'non-finite', message: 'NaN or infinity in 2 pixels, first at 2,0.' }]);
  });

  it('calls out blank images', () => {
    const { warnings } = compare(
      byteImage(3, 3, (x) => [x, 0, 0, 0]),
      byteImage(3, 3, () => RED),
    );
    expect(warnings).toEqual([
      'The expected image is blank: every pixel is transparent.',
      'The actual image is blank: every pixel is (255, 0, 0, 255).',
    ]);
  });

  it('fails different sizes, and gives both', () => {
    expect(compare(gradient(4, 6), gradient(6, 4)).failures[0].message).toContain('expected 4x6, got 6x4');
  });

  it.each([
    [{ width: 2, height: 2, pixels: new Uint8Array(12) }, 'exact', /12 values, but 2x2 RGBA needs 16/],
    [{ width: 2, height: 2, linear: new Float64Array(16) }, 'exact', /must be a Float32Array/],
    [undefined, 'exact', /actual image needs a width/],
    [floatImage(2, 2, () => [0, 0, 0, 1]), 'exact', /only floats/],
    [gradient(2, 2), 'loose', /Unknown tolerance "loose"/],
    [gradient(2, 2), { threshold: 1 }, /Unknown tolerance limit "threshold"/],
    [gradient(2, 2), { outliers: NaN }, /"outliers" must be/],
    [gradient(2, 2), { mask: [{ x: 0, y: 0, width: 2, height: 2 }] }, /covers the whole image/],
  ])('refuses bad input %#', (actual, tolerance, message) => {
    expect(() => compare(gradient(2, 2), actual, tolerance)).toThrow(message);
  });
});

it('draws each kind of difference in its own colour', () => {
  const actual = [
    [100, 0, 0, 255],
    [101, 0, 0, 255],
    [200, 0, 0, 255],
    [100, 0, 0, 0],
  ];
  const { pixels } = heatMap(
    byteImage(4, 1, () => actual[0]),
    byteImage(4, 1, (x) => actual[x]),
    { codes: 1 },
  );
  expect([...pixels]).toEqual([15, 15, 15, 255, 40, 90, 190, 255, 255, 255, 20, 255, 255, 60, 255, 255]);
});

it('takes a number as a tolerance in codes', () => {
  const [dark, light] = [100, 102].map((red) => ({ width: 1, height: 1, pixels: Uint8Array.of(red, 0, 0, 255) }));
  expect([0, 1, 2].map((codes) => compare(dark, light, codes).pass)).toEqual([false, false, true]);
  expect(withDefaultPreset(2, 'strict')).toEqual({ codes: 2, preset: 'strict' });
});
