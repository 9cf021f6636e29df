import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import * as optics from '../../core/optics/microfacet.js';
import { between, dot, integrate, polar, SEEDED } from './support.js';

const ggx = (cosine, alpha) => optics.ggxDistribution(cosine, 1 - cosine * cosine, alpha);

describe('distributions', () => {
  it.each([0.05, 0.25, 1])('cover unit projected area at alpha %f', (alpha) => {
    expect(integrate(([, , z]) => ggx(z, alpha) * z, 4000, 1)).toBeCloseTo(1, 4);
    expect(integrate(([, , z]) => optics.charlieDistribution(1 - z * z, alpha) * z, 4000, 1)).toBeCloseTo(1, 4);
  });

  it('are sampled by inverting their cumulative distribution', async () => {
    const property = fc.property(between(0, 1), between(0, 0.999), between(0.01, 1), (turn, height, alpha) => {
      const [x, y, z] = optics.sampleGgx(turn, height, alpha);
      const tangentSquared = (x * x + y * y) / (z * z);
      expect(Math.hypot(x, y, z)).toBeCloseTo(1, 12);
      expect(tangentSquared / (alpha * alpha + tangentSquared)).toBeCloseTo(height, 10);
    });
    await fc.assert(property, SEEDED);
  });
});

describe('masking', () => {
  it.each([0.2, 0.7])('leaves the projected area of the surface visible from cosine %f', (cosine) => {
    const [view, alpha] = [polar(cosine), 0.4];
    const masking = 4 * cosine * optics.smithVisibility(1, cosine, alpha);
    expect(masking * integrate((h) => ggx(h[2], alpha) * Math.max(dot(view, h), 0))).toBeCloseTo(cosine, 3);
  });

  it('is 1 / (1 + Lambda(L) + Lambda(V))', async () => {
    const property = fc.property(between(0.01, 1), between(0.01, 1), between(0.002, 1), (nDotL, nDotV, alpha) => {
      const lambda = (cosine) => (Math.sqrt(1 + alpha * alpha * (1 / (cosine * cosine) - 1)) - 1) / 2;
      const masking = 4 * nDotL * nDotV * optics.smithVisibility(nDotL, nDotV, alpha);
      expect(masking).toBeCloseTo(1 / (1 + lambda(nDotL) + lambda(nDotV)), 10);
    });
    await fc.assert(property, SEEDED);
  });

  it('has the textbook value in Schlick-GGX', () => {
    expect(optics.schlickGgxDirectK(1)).toBe(0.5);
    expect(optics.schlickGgxEnvironmentK(0.5)).toBe(0.125);
    expect(optics.schlickGgxGeometry(0.5, 0.25, 0.5)).toBeCloseTo((0.5 / 0.75) * (0.25 / 0.625), 12);
  });

  it("follows Charlie's true Lambda to within the fit's error", () => {
    const alpha = 0.5;
    const lambda = (cosine) => {
      const hidden = (h) => optics.charlieDistribution(1 - h[2] * h[2], alpha) * Math.max(-dot(polar(cosine), h), 0);
      return integrate(hidden) / cosine;
    };
    for (const cosine of [0.1, 0.4, 0.8]) {
      const masking = 4 * cosine * cosine * optics.charlieVisibility(cosine, cosine, alpha);
      expect(Math.abs(masking * (1 + 2 * lambda(cosine)) - 1)).toBeLessThan(0.1);
    }
  });
});
