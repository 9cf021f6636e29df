import { counted, percent } from '../text.js';
import type { InspectedSurface, Inspection } from './types.js';

const LABEL_WIDTH = 24;

/** Names come from the file, so they are quoted and their control characters escaped. */
function show(value: unknown): string {
  if (typeof value === 'number') return `${Number(value.toPrecision(6))}`;
  if (Array.isArray(value)) return value.map(show).join(' ');
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  return Object.entries(value)
    .map(([name, part]) => `${name} ${show(part)}`)
    .join(', ');
}

function block(title: string, values: object, indent = '  '): string[] {
  const rows = Object.entries(values).filter(([, value]) => value !== undefined && value !== false);
  const lines = rows.map(([name, value]) => `${`${indent}  ${name}`.padEnd(LABEL_WIDTH)} ${show(value)}`);
  return lines.length > 0 ? [indent + title, ...lines] : [];
}

/** A scene can have thousands of lights, so those that do not reach the surface share a line. */
function termLines(terms: InspectedSurface['terms']): string[] {
  const stages = Object.entries(terms);
  const shown = stages.filter(([, { attenuation }]) => attenuation !== 0);
  const rest = stages.length - shown.length;
  return [
    ...shown.flatMap(([stage, values]) => block(stage, values)),
    ...(rest > 0 ? [`  out of range or cone: ${counted(rest, 'light')}`] : []),
  ];
}

function surfaceLines(surface: InspectedSurface, index: number): string[] {
  const { triangle, samples, blended, weight, material, attributes, textures, terms, value, reference } = surface;
  const where = `sample${samples.length > 1 ? 's' : ''} ${samples.join(' ')}`;
  return [
    '',
    `Surface ${index + 1}: ${blended ? 'blended' : 'solid'}, ${where}, weight ${percent(weight)}`,
    ...block('triangle', triangle),
    ...block('material', material),
    ...block('attributes', attributes),
    ...Object.entries(textures).flatMap(([slot, { size, uvSet, uv, level, taps, value: texel }]) =>
      block(`${slot} map, ${size.join('x')}, UV set ${uvSet}`, { uv, level, taps: taps > 1 && taps, value: texel }),
    ),
    ...termLines(terms),
    ...block('result, premultiplied', { float32: value, float64: reference }),
  ];
}

export function describeInspection(inspection: Inspection): string {
  const { pixel, size, samples, aov, surfaces, background, effects, linear, bytes, gpu } = inspection;
  const output = aov ? `, output ${aov}` : '';
  const found = surfaces.length > 0 ? counted(surfaces.length, 'surface') : 'empty, no surface covers it';
  return [
    `Pixel ${pixel} of ${size.join('x')}, ${counted(samples, 'sample')}${output}: ${found}`,
    ...surfaces.flatMap(surfaceLines),
    ...(background.weight > 0
      ? ['', ...block(`Background: weight ${percent(background.weight)}`, { value: background.value }, '')]
      : []),
    '',
    ...block('Pixel, straight alpha', { after: effects.length > 0 && effects, linear, bytes }, ''),
    ...block('On the GPU', gpu ?? {}, ''),
  ].join('\n');
}
