/** The WebAssembly instructions that kernels use. Each has one exact result for the operands that it is given. */

export type Code = readonly number[];

export function unsigned(value: number): number[] {
  const bytes = [];
  let rest = value;
  for (; rest >= 128; rest >>>= 7) bytes.push((rest & 127) | 128);
  bytes.push(rest);
  return bytes;
}

export function signed(value: number): number[] {
  return value >= -64 && value < 64 ? [value & 127] : [(value & 127) | 128, ...signed(value >> 7)];
}

const simd = (opcode: number): Code => [0xfd, ...unsigned(opcode)];

export const MODULE_HEADER: Code = [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0];

const RELAXED_SWIZZLE = simd(0x100);

/** One function that takes a vector and swizzles it by itself. */
const RELAXED_PROBE = [
  MODULE_HEADER,
  [1, 6, 1, 0x60, 1, 0x7b, 1, 0x7b],
  [3, 2, 1, 0],
  [10, 11, 1, 9, 0, 0x20, 0, 0x20, 0, ...RELAXED_SWIZZLE, 0x0b],
];

/**
 * Relaxed swizzle and select are one instruction each, where the plain ones are three. The standard fixes their results
 * for byte indices of 0 to 15 or -1 and for masks of whole lanes, and kernels give them no others.
 */
export const HAS_RELAXED_SIMD = WebAssembly.validate(Uint8Array.from(RELAXED_PROBE.flat()));

export const CONTROL = {
  block: [0x02, 0x40],
  loop: [0x03, 0x40],
  if: [0x04, 0x40],
  else: [0x05],
  end: [0x0b],
  br: [0x0c],
  brIf: [0x0d],
  callIndirect: [0x11, 0, 0],
  select: [0x1b],
  localGet: [0x20],
  localSet: [0x21],
  localTee: [0x22],
  globalGet: [0x23],
} as const;

export const I32 = {
  load: [0x28],
  load8: [0x2d],
  load16: [0x2f],
  store: [0x36],
  store8: [0x3a],
  store16: [0x3b],
  const: [0x41],
  isZero: [0x45],
  equal: [0x46],
  notEqual: [0x47],
  less: [0x48],
  lessUnsigned: [0x49],
  lessEqual: [0x4c],
  trailingZeros: [0x68],
  add: [0x6a],
  sub: [0x6b],
  mul: [0x6c],
  quotient: [0x6d],
  remainder: [0x6f],
  and: [0x71],
  or: [0x72],
  xor: [0x73],
  shiftLeft: [0x74],
  shiftRight: [0x75],
  shiftRightUnsigned: [0x76],
} as const;

export const V128 = {
  load: simd(0x00),
  loadSplat: simd(0x09),
  store: simd(0x0b),
  const: simd(0x0c),
  shuffle: simd(0x0d),
  swizzle: HAS_RELAXED_SIMD ? RELAXED_SWIZZLE : simd(0x0e),
  not: simd(0x4d),
  and: simd(0x4e),
  andNot: simd(0x4f),
  or: simd(0x50),
  xor: simd(0x51),
  select: simd(HAS_RELAXED_SIMD ? 0x10b : 0x52),
  anyTrue: simd(0x53),
  loadLane: simd(0x56),
  storeHalf: simd(0x5b),
  dotShorts: simd(0xba),
} as const;

export const I32X4 = {
  splat: simd(0x11),
  extractLane: simd(0x1b),
  replaceLane: simd(0x1c),
  equal: simd(0x37),
  notEqual: simd(0x38),
  less: simd(0x39),
  lessEqual: simd(0x3d),
  bitmask: simd(0xa4),
  shiftLeft: simd(0xab),
  shiftRight: simd(0xac),
  shiftRightUnsigned: simd(0xad),
  add: simd(0xae),
  sub: simd(0xb1),
  mul: simd(0xb5),
  min: simd(0xb6),
  max: simd(0xb8),
  truncate: simd(0xf8),
  truncateUnsigned: simd(0xf9),
} as const;

export const F32X4 = {
  equal: simd(0x41),
  notEqual: simd(0x42),
  less: simd(0x43),
  lessEqual: simd(0x45),
  ceil: simd(0x67),
  floor: simd(0x68),
  trunc: simd(0x69),
  round: simd(0x6a),
  sqrt: simd(0xe3),
  add: simd(0xe4),
  sub: simd(0xe5),
  mul: simd(0xe6),
  div: simd(0xe7),
  min: simd(0xea),
  max: simd(0xeb),
  convert: simd(0xfa),
  convertUnsigned: simd(0xfb),
} as const;

/** A load or store at a constant offset from its address, with no promise of alignment. */
export function access(code: Code, offset: number): Code {
  return [...code, 0, ...unsigned(offset)];
}
