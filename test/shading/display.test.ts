import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { compileOverColumns } from '../../core/engine/columns.js';
import { MAX_RADIANCE, TONE_MAPS } from '../../core/frame/types.js';
import { encode, toneMap } from '../../raster/display/display.js';

const displayColor = (color, display) => encode(toneMap(color, display.toneMap), display.encoding);

import { between, near, SEEDED } from './support.js';

const grey = (value, name) => toneMap([value, value, value], name)[0];
const radiances = fc.array(
  between(-14, 6).map((stops) => 2 ** stops),
  { minLength: 3, maxLength: 3 },
);

function publishedNeutral(color) {
  const darkest = Math.min(...color);
  const shifted = color.map((part) => part - (darkest < 0.08 ? darkest - 6.25 * darkest * darkest : 0.04));
  const peak = Math.max(...shifted);
  if (peak < 0.76) return shifted;
  const newPeak = 1 - (0.24 * 0.24) / (peak + 0.24 - 0.76);
  const kept = 1 / (0.15 * (peak - newPeak) + 1);
  return shifted.map((part) => ((part * newPeak) / peak) * kept + newPeak * (1 - kept));
}

describe('tone maps', () => {
  it('have their known values', () => {
    expect(grey(3, 'reinhard')).toBe(0.75);
    expect(grey(0.6, 'aces')).toBeCloseTo(1.024488063 / 1.654761, 4);
    expect(grey(5.6, 'filmic')).toBeCloseTo(1, 12);
    expect(grey(0.18, 'agx') ** (1 / 2.2)).toBeCloseTo(0.5, 2);
  });

  it('include Khronos PBR Neutral as published', async () => {
    await fc.assert(
      fc.property(radiances, (color) => void expect(toneMap(color, 'neutral')).toEqual(near(publishedNeutral(color)))),
      SEEDED,
    );
  });

  it.each(TONE_MAPS)('%s rises from black to white', (name) => {
    const ramp = Array.from({ length: 100 }, (_, step) => grey(2 ** (step / 4 - 12), name));
    expect(ramp).toEqual(ramp.toSorted((a, b) => a - b));
    expect(grey(0, name)).toBeCloseTo(0, 9);
    expect(ramp.at(-1)).toBeGreaterThan(0.99);
  });
});

describe('the kernel', async () => {
  const colors = [
    ...(await fc.sample(radiances, { seed: 1, numRuns: 2000 })),
    [0, 0, 0],
    [MAX_RADIANCE, 0, 1],
    [1, 1, 1],
  ];
  const columns = [0, 1, 2].map((channel) => Float32Array.from(colors, (color) => color[channel]));
  const displays = [...TONE_MAPS.map((name) => [name, 'srgb']), ['none', 'gamma22']];

  it.each(displays)('matches float64 for %s and %s, inside 0..1', async (name, encoding) => {
    const display = { toneMap: name, encoding };
    const actual = await compileOverColumns(3, (...color) => displayColor(color, display))(...columns);
    const errors = colors.flatMap((color, row) =>
      displayColor(color, display).map((exact, channel) => Math.abs(actual[channel][row] - exact)),
    );
    expect(Math.max(...errors)).toBeLessThan(1e-5);
    expect(actual.every((column) => column.every((value) => value >= 0 && value <= 1))).toBe(true);
  });
});
