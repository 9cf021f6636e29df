export function number(value: number, digits = 4): string {
  const rounded = Number(value.toPrecision(digits));
  return rounded !== 0 && Math.abs(rounded) < 1e-4 ? rounded.toExponential() : String(rounded);
}

export function numbers(value: number | readonly number[], digits = 4): string {
  // A component that should be zero can come out as the rounding error of the others.
  const all = [value].flat();
  const noise = 1e-12 * Math.max(0, ...all.filter(Number.isFinite).map(Math.abs));
  const parts = all.map((part) => number(Math.abs(part) < noise ? 0 : part, digits));
  return parts.length === 1 ? parts[0] : `(${parts.join(', ')})`;
}
