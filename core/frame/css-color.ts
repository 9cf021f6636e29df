import colors from 'color-name';
import type { Vector4 } from '../math/types.js';

function namedColor(name: string): Vector4 | undefined {
  return Object.hasOwn(colors, name) ? [...colors[name as keyof typeof colors], 255] : undefined;
}

/** The sRGB bytes and alpha of a CSS colour name, or of 3, 4, 6 or 8 hex digits. A shell eats `#`, so it is optional. */
export function parseCssColor(text: string): Vector4 | undefined {
  const digits = /^#?([\da-f]{3,4}|[\da-f]{6}|[\da-f]{8})$/i.exec(text)?.[1];
  if (!digits) return namedColor(text.toLowerCase());
  const [red, green, blue, alpha = 255] = Buffer.from(digits.length > 4 ? digits : digits.replace(/./g, '$&$&'), 'hex');
  return [red, green, blue, alpha];
}
