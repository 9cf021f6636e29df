import { describe, expect, test } from 'vitest';
import { InputError } from '../../core/errors.js';
import { loadShader } from '../../golden/wgsl/index.js';
import { openGpu } from '../../gpu/device.js';
import { hasGpu } from '../support/gpu.js';
import { valueFor } from './support.js';

const body = (statements, globals = '') => `${globals}\nfn f(x: f32) -> f32 {\n${statements}\n}`;

/** Valid WGSL that wgsl_reflect misreads or refuses by itself. Each is f(2). */
describe.each([
  ['a long case', body('var y = x; switch 1 { default { y += 1; y *= 2; y -= 5; } } return y;'), 1],
  ['case lists', body('switch i32(x) { case 1, (1 | 2) - 1, { return 7; } default { return 0; } }'), 7],
  ['a member of parentheses', body('return (vec3(1, x, 3).zyx).x;'), 3],
  ['an element less a number', body('return array(x, 5)[1]-1;'), 4],
  ['a condition that starts with parentheses', body('if (x > 1) && (x < 3) { return 1; } return 0;'), 1],
  ['a block in a loop', body('var y = 1.0; loop { { let y = 5.0; } y += x; break; } return y;'), 3],
  ['a parameter that hides a constant', body('return x;', 'const x = 9.0;'), 2],
  ['a constant declared later', `${body('return A * x;')} const A = B + 1; const B = round(2.5);`, 6],
  ['a typed constant', body('return C.y * x;', 'const C: vec2f = vec2(1, 2);'), 4],
  ['a hexadecimal float', body('return 0x1p-2 * x;'), 0.5],
  [
    'an array size from a later constant',
    `${body('var a: array<f32, N * 2>; a[3] = x; return a[3];')} const N = 2;`,
    2,
  ],
  ['nested templates', body('let a: array<array<vec2<f32>, 1>, 1>= array(array(vec2(x))); return a[0][0].y;'), 2],
  ['comparisons that look like a template', body('return select(0.0, 1.0, x < 3 && 4 > x);'), 1],
  [
    'names that it keeps for itself',
    body('let block = x; let read = 1.0; let toString = 2.0; return block + read + toString;'),
    5,
  ],
  ['const_assert in a function', body('const_assert 1 < 2; _ = x; return x;;'), 2],
  ['attribute expressions', body('return S(x).a;', 'const N = 8; struct S { @align(N * 2) a: f32, }'), 2],
  ['nested comments and Unicode', body('/* a /* b */ c */ let αβ = x; return αβ; // d'), 2],
  [
    'a bare return',
    body('var y = x; g(&y); return y;', 'fn g(p: ptr<function, f32>) { if *p > 1 { return; } *p = 0; }'),
    2,
  ],
  ['pointer sugar', body('var v = vec2(x); let p = &v; p.y = 5; p[0] += 1; return v.x * (*p).y;'), 15],
])('%s', (_, code, expected) => {
  test('on the CPU', async () => expect(await valueFor(code, 'f(x)', { x: 2 })).toEqual([expected]));
  test.skipIf(!hasGpu)('in Dawn', async () =>
    expect(await valueFor(code, 'f(x)', { x: 2 }, { backend: 'gpu' })).toEqual([expected]),
  );
});

const refusal = (code, expression = 'f(x)') => valueFor(code, expression, { x: 2 }).catch((error) => error);

describe.each([
  [body('return x'), "4:1: expected ';' after statement, found '}'"],
  [body('return x +;'), "3:11: expected an expression, found ';'"],
  ['fn f(x: f32) -> f32 {\r\n  return x;', '2:12: expected an expression, found the end'],
  [`${body('return x;')}\nfloat g() {}`, "5:1: expected a declaration, found 'float'"],
  [body('return x;', '#define PI 3'), '1:1: WGSL has no preprocessor'],
  [body('return x > 0 ? 1 : 0;'), '3:14: WGSL has no ?: operator'],
  [body('/* return x;'), '3:1: this comment is never closed'],
  [body('return f32(x > 0 && x < 1 || x > 2);'), '3:27: mixing && and || needs parentheses'],
  [body('return f32(1 << 2 + 3);'), '3:14: mixing + and << needs parentheses'],
  [body('return y;'), '3:8: y is not declared'],
  [body('return lerp(0, 1, x);'), '3:8: there is no function lerp; WGSL has mix'],
  [body('return max(vec3(x), 0.0).x;'), '3:8: max does not take (vec3<f32>, abstract-float)'],
  [body('let n = 2; return x * n;'), '3:21: * does not take (f32, i32)'],
  [body('return vec3(x);'), '3:8: expected f32, found vec3<f32>'],
  [body('return vec3f(x, x).x;'), '3:8: vec3<f32> cannot be made from (f32, f32)'],
  [body('return vec2(x).z;'), '3:15: vec2<f32> has no member z'],
  [body('return array(x, x)[2];'), '3:19: array<f32, 2> has no element 2'],
  [body('x = 1; return x;'), '3:1: only a var can be assigned to'],
  [body('const y = x; return y;'), '3:1: the value of the const y is not constant'],
  [body('let y = 1; let y = 2; return x;'), '3:12: y is declared twice'],
  [body('let min = 1.0; return min(x, min);'), '3:23: min is a local value here'],
  [body('if x > 0 { return x; }'), '2:1: f can end without returning a value'],
  [body('return f(x);'), '3:8: f refers to itself'],
  [body('return x * (1.0 / 0.0);'), '3:17: the constant Infinity does not fit'],
  [body('return f32(u32(x) + -1);'), '3:19: the constant -1 does not fit in u32'],
  [body('return f32(i32(x) / 0);'), '3:19: integer division by a constant zero'],
  [body('return x;', 'fn f(v: vec2f) {}'), '2:1: f is declared twice'],
])('invalid WGSL %#', (code, message) => {
  test(message, async () => {
    const error = await refusal(code);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toContain(`port.wgsl:${message}`);
  });

  test.skipIf(!hasGpu)('which Dawn refuses too', async () => {
    const gpu = await openGpu(['backend=null']);
    await expect(gpu.run(() => gpu.device.createShaderModule({ code }))).rejects.toThrow(/error/i);
    await gpu.dispose();
  });
});

const doubling = Array.from(
  { length: 30 },
  (_, i) => `fn g${i + 1}(x: f32) -> f32 { return g${i}(x) * g${i}(x + ${i}); }`,
);

test.each([
  [body('return u * x;', '@group(0) @binding(0) var<uniform> u: f32;'), '3:8: u is a uniform variable'],
  [body('return dpdx(x);'), '3:8: dpdx is not supported'],
  [body('if x > 5 { discard; } return x;'), '3:12: discard is not supported'],
  [body('return f32(f16(x));', 'enable f16, subgroups;'), '3:12: f16 is not supported'],
  [body('return K;', 'override K: f32;'), '1:1: the override K has no default'],
  [body('var a: array<f32, 1000000000>; return x;'), '3:1: array<f32, 1000000000> holds more than 4096 numbers'],
  [body('for (var i = 0; i < 9; i++) {\n  while x > 0 { }\n} return x;'), '4:3: this loop has not ended'],
  [
    body('loop {\n  for (var i = 0; i < 9; i++) { }\n  if x < 0 { break; }\n} return x;'),
    '3:1: this loop has not ended',
  ],
  [body(`return ${'('.repeat(50000)}x${')'.repeat(50000)};`), '1:1: the code nests too deeply'],
  [body('return g30(x);', `fn g0(x: f32) -> f32 { return x; } ${doubling.join(' ')}`), 'the code'],
])('unsupported WGSL %# is refused with its place', async (code, message) => {
  const error = await refusal(code);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(/^port\.wgsl:\d+:\d+: /);
  expect(error.message).toContain(message);
});

test.each([
  ['f(x, x)', '`f(x, x)`:1:1: f takes (x: f32), not (f32, f32)'],
  ['f(rough)', '`f(rough)`:1:3: rough is not declared'],
  ['f(x)) + (1', "1:5: expected the end of the expression, found ')'"],
  ['', 'expected an expression, found the end'],
  ['modf(x)', 'choose a scalar or a vector, as with .fract'],
])('the expression %j is refused', async (expression, message) => {
  expect((await refusal(body('return x;'), expression)).message).toContain(message);
});

test('a stray character is named by its code point', async () => {
  await expect(loadShader({ code: 'fn\u00a0f() {}' })).rejects.toThrow('1:3: unexpected character "\u00a0" (U+00A0)');
  await expect(loadShader({ code: '\u{1f600}' })).rejects.toThrow('"\u{1f600}" (U+1F600)');
});
