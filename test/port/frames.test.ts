import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { createScene } from '../../core/scene/create.js';
import { verifyPortInScene } from '../../golden/port/index.js';
import { testScene } from '../stages/engine.js';
import { scratch } from '../support/folder.js';
import { hasGpu } from '../support/gpu.js';
import { cli } from '../support/process.js';

// Its names clash with those of the renderer's own WGSL on purpose.
const shader = {
  code: `
const PI = 3.14159265;
fn square(x: f32) -> f32 { return x * x; }
fn D(n: vec3f, h: vec3f, a: f32) -> f32 { return a * a / (PI * square(square(max(dot(n, h), 0)) * (a * a - 1) + 1)); }
fn V(nl: f32, nv: f32, a: f32) -> f32 { return 0.5 / (nl * sqrt(mix(nv * nv, 1, a * a)) + nv * sqrt(mix(nl * nl, 1, a * a))); }
fn G1(c: f32, k: f32) -> f32 { return c / (c * (1 - k) + k); }
fn F(f0: vec3f, c: f32) -> vec3f { var w = 1.0; for (var i = 0; i < 5; i++) { w *= 1 - c; } return f0 + (1 - f0) * w; }
fn baseBrdf(color: vec3f, metallic: f32, lobe: f32, c: f32) -> vec3f {
  return mix(mix(color / PI, vec3f(lobe), F(vec3f(0.04), c)), lobe * F(color, c), metallic);
}
fn toSrgb(x: f32) -> f32 { return select(1.055 * pow(x, 1 / 2.4) - 0.055, 12.92 * x, x <= 0.0031308); }
fn endless(x: f32) -> f32 { var y = x; while (y > 0) { y = y * 1; } return y; }`,
};

const LOBE = 'D(n, h, alpha) * V(nDotL, nDotV, alpha)';
const geometry = (k) => `G1(nDotL, ${k}) * G1(nDotV, ${k})`;

/** A term, a right expression for it, and a wrong one. */
const PORTS = [
  ['ggx-distribution', 'D(n, h, alpha)', 'D(n, h, roughness)'],
  ['smith-visibility', 'V(nDotL, nDotV, alpha)', 'V(nDotL, nDotV, alpha) * 4 * nDotL * nDotV'],
  ['schlick-ggx-geometry', geometry('square(roughness + 1) / 8'), geometry('alpha / 2')],
  ['fresnel-schlick', 'F(f0, vDotH)', 'F(vec3f(0.04), vDotH)'],
  [
    'brdf',
    `baseBrdf(baseColor, metallic, ${LOBE}, vDotH)`,
    `baseBrdf(baseColor, metallic, ${LOBE}, vDotH) * pow(-nDotL, 0.5)`,
  ],
  ['srgb-encode', 'toSrgb(color.r)', 'pow(color, vec3f(1 / 2.2))'],
  ['tone-map-reinhard', 'color / (1 + color)', 'color / (1 + length(color))'],
];

const SIZE = { width: 48, height: 40, samples: 1 };
const scene = await testScene();
const check = (term, expression, on = scene, options = {}) =>
  verifyPortInScene(shader, [{ term, expression }], on, { ...SIZE, ...options });

for (const backend of ['cpu', 'gpu']) {
  describe.skipIf(backend === 'gpu' && !hasGpu)(`a port in a frame on the ${backend}`, () => {
    it('passes when it is right, and fails when it is wrong', async () => {
      const checks = PORTS.flatMap(([term, ...expressions]) => expressions.map((expression) => ({ term, expression })));
      const { pass, frames } = await verifyPortInScene(shader, checks, scene, { ...SIZE, backend });
      expect(pass).toBe(false);
      expect(frames.map(({ term, comparison }) => [term, comparison.pass])).toEqual(
        PORTS.flatMap(([term]) => [
          [term, true],
          [term, false],
        ]),
      );
    });

    it('is an error if its loop does not end', async () => {
      await expect(check('ggx-distribution', 'endless(alpha)', scene, { backend })).rejects.toThrow(
        'this loop has not ended',
      );
    });
  });
}

describe('a frame that would say nothing', () => {
  const ball = (material, lights) =>
    createScene({ nodes: [{ mesh: { shape: 'sphere' }, material }], lights, environment: 'none' });

  it('gets lights if it has none', async () => {
    const { pass, notes } = await check('ggx-distribution', 'D(n, h, roughness)', await ball({}));
    expect([pass, notes]).toEqual([false, [expect.stringContaining('no punctual light')]]);
  });

  it.each([
    ['unlit', { unlit: true }, undefined],
    ['out of range', {}, [{ type: 'point', position: [0, 0, 9], range: 1 }]],
  ])('is an error if all in view is %s', async (_, material, lights) => {
    await expect(check('brdf', 'baseColor', await ball(material, lights))).rejects.toThrow('cannot check brdf');
  });

  it('is an error for a curve over a black picture, and for terms that have no place in it', async () => {
    await expect(check('srgb-encode', 'color', await ball({}))).rejects.toThrow('it is black or empty');
    await expect(check('srgb-decode', 'color')).rejects.toThrow('only these terms');
    await expect(check('ggx-distribution', undefined)).rejects.toThrow('check.expression must be');
    await expect(check('ggx-distribution', 'n')).rejects.toThrow('has 3 components');
  });

  it('does not blame a port for extensions that it cannot see', async () => {
    const fancy = await ball({
      ior: 2,
      anisotropy: { strength: 1 },
      transmission: { factor: 0.5 },
      clearcoat: { factor: 1 },
    });
    const { pass, notes } = await check('brdf', PORTS[4][1], fancy);
    expect([pass, notes[1]]).toEqual([true, expect.stringContaining('leave out')]);
  });
});

describe('goldraster verify --scene', () => {
  it('adds the frames to the result, and writes their pictures', () => {
    const folder = scratch();
    writeFileSync(join(folder, 'port.wgsl'), shader.code);
    const verify = (expression, ...args) =>
      cli(['verify', 'port.wgsl', '--check', `ggx-distribution=${expression}`, '--size', '32', ...args], folder);
    const right = verify('square(alpha / (sinSquared + square(alpha * nDotH))) / PI', '--scene', 'grey-ball', '--json');
    expect([right.status, JSON.parse(right.stdout).scene.frames[0].comparison.pass]).toEqual([0, true]);
    const wrong = verify('D(n, h, roughness)', '--scene', 'grey-ball', '--images', 'out');
    expect([wrong.status, wrong.stdout]).toEqual([1, expect.stringContaining('ggx-distribution in grey-ball: FAIL')]);
    expect(readdirSync(join(folder, 'out'))).toHaveLength(4);
    expect(verify('alpha')).toMatchObject({ status: 2, stderr: expect.stringContaining('--size needs --scene') });
  });
});
