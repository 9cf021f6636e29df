import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { InputError } from '../../core/errors.js';
import { dot } from '../../core/math/vector.js';
import { sweep } from '../../golden/verify/domain.js';
import { verifyPort } from '../../golden/verify/index.js';
import { TERMS } from '../../golden/verify/terms/index.js';
import '../../golden/vitest.js';
import { reflectedLight } from '../../raster/shading/brdf.js';
import { coreSurface } from '../../raster/shading/surface.js';
import { CORRECT, mutated } from './support.js';

const EMPTY = { code: '' };
const first = async (...args) => (await verifyPort(...args)).checks[0];
const names = ({ faults }) => faults.map(({ name }) => name);

describe('inputs', () => {
  it.each(Object.keys(TERMS))('are consistent for %s', (name) => {
    const term = TERMS[name];
    const errors = sweep(term.axes, 40).flatMap((settings) => {
      const { n, v, l, h, ...point } = term.pointAt(settings);
      const sum = v.map((part, index) => part + l[index]);
      return [
        ...[n, v, l, h].map((vector) => dot(vector, vector) - 1),
        ...h.map((part, index) => part * Math.hypot(...sum) - sum[index]),
        ...[dot(n, l) - point.nDotL, dot(n, v) - point.nDotV, dot(n, h) - point.nDotH, dot(v, h) - point.vDotH],
        ...point.f0.map((part, index) => part - 0.04 * (1 - point.metallic) - point.baseColor[index] * point.metallic),
        point.alpha - point.roughness ** 2,
        Math.min(point.nDotL, point.nDotV, 0.001) - 0.001,
      ];
    });
    expect(Math.max(...errors.map(Math.abs))).toBeLessThan(1e-9);
  });
});

it('plots a curve along the channel that is worst', async () => {
  const { slice } = await first(EMPTY, 'srgb-encode=pow(color, vec3f(1 / 2.2))');
  expect([slice.axis, slice.expected[0], slice.expected.at(-1)]).toEqual(['green', 0, expect.closeTo(1, 9)]);
});

it('does not blame a sound floor for the alpha that it is given', async () => {
  const code = `fn ndf(c: f32, s: f32, r: f32) -> f32 {
    let a2 = pow(max(r, 0.045), 4);
    return a2 / (3.14159265 * pow(s + c * c * a2, 2));
  }`;
  expect(names(await first({ code }, 'ggx-distribution=ndf(nDotH, sinSquared, alpha)'))).toEqual([
    'roughness-squared-twice',
  ]);
});

describe('the reference', () => {
  it.each(['gltf', 'schlick-ggx'])("is the renderer's own BRDF in the %s model", (model) => {
    const points = sweep(TERMS.brdf.axes).map(TERMS.brdf.pointAt).filter(Boolean);
    const errors = points.flatMap((point) => {
      const reflected = reflectedLight(coreSurface({ ...point, normal: point.n, view: point.v }), point.l, { model });
      const expected = TERMS.brdf.expected(point, { model, floor: 0.045 });
      return expected.map((part, channel) => Math.abs((part * point.nDotL) / reflected[channel] - 1));
    });
    expect(points.length).toBeGreaterThan(1000);
    expect(Math.max(...errors)).toBeLessThan(1e-9);
  });

  it('gives the known value for a grey dielectric, head on', () => {
    const point = TERMS.brdf.pointAt({ ...sweep(TERMS.brdf.axes, 0)[0], spread: 0, red: 0.5 });
    expect(TERMS.brdf.expected(point, { model: 'gltf', floor: 0.045 })[0]).toBeCloseTo(0.2037, 4);
  });
});

describe('a result', () => {
  it('has the worst input and both values', async () => {
    const { worst, failures, count } = await first(mutated('gltf'), 'ggx-distribution=dGgx(nDotH, roughness)');
    const { nDotH, roughness } = worst.inputs;
    const d = (a2) => a2 / (Math.PI * (nDotH ** 2 * (a2 - 1) + 1) ** 2);
    expect(worst.expected[0] / d(roughness ** 4)).toBeCloseTo(1, 6);
    expect(worst.actual[0] / d(roughness ** 2)).toBeCloseTo(1, 3);
    expect(failures).toBeGreaterThan(0.9 * count);
  });

  it('measures energy and reciprocity', async () => {
    const lambert = await first(EMPTY, 'brdf=baseColor * 0.5 / 3.14159265');
    expect(lambert.properties).toMatchObject([{ name: 'reciprocity', value: 0 }, { name: 'energy' }]);
    expect(lambert.properties[1].value).toBeCloseTo(0.5, 1);
    const lopsided = await first(mutated('gltf'), 'smith-visibility=vGgx(nDotL, nDotV, alpha) * nDotL');
    expect(lopsided.properties[0].value).toBeGreaterThan(0.9);
    expect(lopsided.faults).toEqual([]);
    const { properties } = await first(mutated('gltf'), 'ggx-distribution=3 * dGgx(nDotH, alpha)');
    expect(properties[0].value).toBeCloseTo(3, 2);
  });

  it('finds the constant of any clamp and any floor', async () => {
    const clamps = fc
      .tuple(fc.integer({ min: 1, max: 9 }), fc.integer({ min: 2, max: 7 }))
      .map(([a, b]) => Number(`${a}e-${b}`));
    const property = fc.property(clamps, fc.integer({ min: 50, max: 99 }), async (epsilon, floor) => {
      const clamped = await first(mutated('gltf', '(M_PI * f * f)', `max(M_PI * f * f, ${epsilon})`), CORRECT.gltfD[1]);
      expect(clamped.faults[0].detail).toContain(` ${epsilon} or more`);
      const floored = await first(
        mutated('gltf'),
        `ggx-distribution=dGgx(nDotH, pow(max(roughness, ${floor / 1000}), 2))`,
      );
      expect(floored).toMatchObject({ pass: true, notes: [expect.stringContaining(` ${floor / 1000} or more`)] });
    });
    await fc.assert(property, { seed: 5, numRuns: 6 });
  });

  it('gives the place of a fault that one edit repairs', async () => {
    const port = { code: 'fn f(f0: vec3f, c: f32) -> vec3f {\n  return f0 - (1 - f0) * pow(c - 1, 5);\n}' };
    const result = await first(port, 'fresnel-schlick=f(f0, vDotH)');
    expect(result.nonFinite).toBeGreaterThan(0.9 * result.count);
    expect(result.faults).toMatchObject([{ name: 'pow-of-negative', detail: 'shader:2:26: pow(c - 1, 5)' }]);
  });

  it('fails samples that cover half of the circle', async () => {
    const result = await first(mutated('tutorial', '2.0 * PI * xi.x', 'PI * xi.x'), CORRECT.sample[1]);
    expect(result).toMatchObject({ pass: false, failures: 0, properties: [{ name: 'azimuth', isBroken: true }] });
  });

  it('fails a constant, and a function that is never finite', async () => {
    expect((await first(EMPTY, 'srgb-decode=0.5')).pass).toBe(false);
    expect((await first(EMPTY, 'ggx-distribution=sqrt(-alpha)')).pass).toBe(false);
  });
});

describe('options', () => {
  it('names the other model', async () => {
    const { faults } = await first(mutated('tutorial'), CORRECT.tutorial[1]);
    expect(faults).toMatchObject([{ name: 'other-model', detail: 'It matches --model schlick-ggx.' }]);
  });

  it('names two faults in a port of the other model', async () => {
    const port = mutated('tutorial', '(PI * d * d)', 'max(PI * d * d, 0.001)', 'albedo / PI', 'albedo');
    expect(names(await first(port, CORRECT.tutorial[1]))).toEqual(['other-model', 'missing-pi', 'denominator-clamp']);
  });

  it('allows a fault only when it explains everything', async () => {
    const options = { allow: ['missing-pi'] };
    await expect(mutated('gltf', 'M_PI * f', 'f')).toPassChecks(CORRECT.gltfD[1], options);
    await expect(mutated('gltf', 'M_PI * f', 'f')).not.toPassChecks('ggx-distribution=dGgx(nDotH, roughness)', options);
  });

  it.each(['fittedF', 'cappedD', 'guardedV'])('refuses %s when strict', async (name) => {
    const result = await first(mutated('engine'), CORRECT[name][1], { strict: true });
    expect([result.pass, ...names(result)]).toEqual([false, 'other-convention']);
  });

  it.each([
    [['ggx=1'], /no term "ggx"/],
    [['ggx-distribution'], /must be TERM=EXPRESSION/],
    [[[]], /nothing to verify/],
    [['normal-map=alpha'], /gives f32, but the term is a vec3f/],
    [['brdf=tangent.xyz'], /tangent/],
    [['any=x'], /needs an original/],
    [['f0=f0', { allow: ['everything'] }], /A fault to allow must be/],
    [['f0=f0', { modle: 'gltf' }], /unknown option "modle"/],
  ])('refuses %j', async (args, message) => {
    const attempt = verifyPort(EMPTY, ...args);
    await expect(attempt).rejects.toThrow(message);
    await expect(attempt).rejects.toBeInstanceOf(InputError);
  });
});

describe('a port against its original', () => {
  const original = { code: 'fn wrap(x: f32) -> f32 { let y = -2 * x + 1; return y - 1.5 * floor(y / 1.5) + 1; }' };

  it('names % for mod, with its place', async () => {
    const port = { code: 'fn wrap(x: f32) -> f32 { return -2 * (x - 0.5) % f32(1.5) + 1; }' };
    const { faults } = await first(port, 'any=wrap(x)', { against: original });
    expect(faults).toMatchObject([{ name: 'remainder-for-mod', detail: 'shader:1:33: -2 * (x - 0.5) % f32(1.5)' }]);
  });

  it('passes other algebra, through the jumps of mod and the peak of D', async () => {
    await expect(EMPTY).toPassChecks(
      { term: 'any', expression: '1 + 1.5 * fract((1 - 2 * x) / 1.5)', original: 'wrap(x)' },
      { against: original },
    );
    const check = {
      term: 'ggx-distribution',
      expression: 'dLagrange(n, h, max(alpha, 0.003))',
      original: 'dGgx(dot(n, h), max(alpha, 0.003))',
    };
    await expect(mutated('engine')).toPassChecks(check, { against: mutated('gltf') });
  });

  it('keeps the faults of the original, and names only new ones', async () => {
    const edit = ['a = roughness * roughness', 'a = roughness'];
    const options = { against: mutated('tutorial', ...edit) };
    await expect(options.against).toPassChecks(CORRECT.tutorialD[1], options);
    expect(
      names(await first(mutated('tutorial', ...edit, 'PI * d * d', 'd * d'), CORRECT.tutorialD[1], options)),
    ).toEqual(['missing-pi']);
  });
});
