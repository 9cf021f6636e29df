import type { ByteImage } from '../../core/image/types.js';
import { CLOSE, COVERAGE, MASKED, NON_FINITE, SAME, SHADING, SHIFTED } from './kinds.js';
import { measure } from './measure.js';
import { checkPair, displayed } from './picture.js';
import { resolveTolerance, type Tolerance } from './tolerance.js';
import type { Picture } from './types.js';

type Colour = readonly [number, number, number];

/** Cool colours are excused, and warm ones are outliers. Shading runs from its colour here to yellow as it worsens. */
export const HEAT_COLOURS: Readonly<Record<number, { readonly label: string; readonly colour: Colour }>> = {
  [CLOSE]: { label: 'within colour tolerance', colour: [40, 90, 190] },
  [SHIFTED]: { label: 'moved edge', colour: [40, 180, 170] },
  [MASKED]: { label: 'masked', colour: [70, 130, 70] },
  [SHADING]: { label: 'shading', colour: [255, 40, 20] },
  [COVERAGE]: { label: 'coverage', colour: [255, 60, 255] },
  [NON_FINITE]: { label: 'NaN or infinity', colour: [255, 255, 255] },
};

/** The difference in codes at which shading is fully yellow. */
const HOTTEST = 64;

/** Where and how two images differ, over a dim grey copy of the expected one. */
export function heatMap(expected: Picture, actual: Picture, tolerance: Tolerance = 'exact'): ByteImage {
  checkPair(expected, actual);
  const { width, height } = expected;
  const [a, b] = [displayed(expected).pixels, displayed(actual).pixels];
  const { map } = measure(expected, actual, resolveTolerance(tolerance), true).kinds;
  const pixels = new Uint8Array(map.length * 4);
  for (let index = 0, i = 0; index < map.length; index++, i += 4) {
    pixels[i + 3] = 255;
    if (map[index] === SAME) {
      pixels[i] = pixels[i + 1] = pixels[i + 2] = ((64 + a[i + 1]) * a[i + 3]) / 1024;
      continue;
    }
    const { colour } = HEAT_COLOURS[map[index]];
    for (let channel = 0; channel < 3; channel++) pixels[i + channel] = colour[channel];
    if (map[index] !== SHADING) continue;
    let codes = 0;
    for (let c = i; c < i + 3; c++) codes = Math.max(codes, Math.abs(b[c] - a[c]));
    pixels[i + 1] += (255 - pixels[i + 1]) * Math.min(codes / HOTTEST, 1);
  }
  return { width, height, pixels };
}
