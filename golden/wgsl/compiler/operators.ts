import { and, type Mask, not, or } from '../../../core/kernel/index.js';
import { ShaderFault } from '../syntax/source.js';
import { type Arithmetic, type Binary, equal, kindOf, type Scalar } from './scalars.js';
import {
  isInteger,
  isScalarOrVector,
  matrix,
  rowsOf,
  type ScalarName,
  scalar,
  scalarOf,
  vector,
  withScalar,
} from './types.js';
import {
  allConstant,
  arithmeticOf,
  concrete,
  convert,
  describeTypes,
  integersOf,
  mapParts,
  unify,
  type Value,
} from './values.js';

const ARITHMETIC = { '+': 'add', '-': 'sub', '*': 'mul', '/': 'div', '%': 'rem' } as const;
const BITWISE = { '&': 'and', '|': 'or', '^': 'xor' } as const;

export function dotProduct(math: Arithmetic, a: readonly Scalar[], b: readonly Scalar[]): Scalar {
  return a.map((part, index) => math.mul(part, b[index])).reduce((sum, term) => math.add(sum, term));
}

export function columnsOf({ type, parts }: Value): (readonly Scalar[])[] {
  if (type.kind !== 'matrix') return [parts];
  const rows = rowsOf(type);
  return Array.from({ length: type.count }, (_, column) => parts.slice(column * rows, (column + 1) * rows));
}

export function transposed(columns: readonly (readonly Scalar[])[]): Scalar[][] {
  return columns[0].map((_, row) => columns.map((column) => column[row]));
}

/** A vector is a row on the left and a column on the right. */
function linearProduct(a: Value, b: Value): Value | undefined {
  const rows = a.type.kind === 'matrix' ? transposed(columnsOf(a)) : [a.parts];
  const columns = columnsOf(b);
  if (rows[0].length !== columns[0].length) return undefined;
  const parts = columns.flatMap((column) => rows.map((row) => dotProduct(arithmeticOf(a.type), row, column)));
  const element = scalar(scalarOf(a.type) as ScalarName);
  const type =
    a.type.kind === b.type.kind ? matrix(columns.length, rows.length, element) : vector(parts.length, element);
  return { type, parts };
}

function arithmetic(operator: keyof typeof ARITHMETIC, a: Value, b: Value): Value | undefined {
  const name = scalarOf(a.type);
  const kinds = [a.type.kind, b.type.kind];
  if (name === 'bool' || kinds.includes('array')) return undefined;
  const mixed = kinds.includes('scalar');
  if (kinds.includes('matrix')) {
    if (operator === '*' && !mixed) return linearProduct(a, b);
    if (operator === '/' || operator === '%' || (operator !== '*' && mixed)) return undefined;
  }
  if (!mixed && a.type.name !== b.type.name) return undefined;
  if ((operator === '/' || operator === '%') && isInteger(name) && b.constant && b.parts.includes(0)) {
    throw new ShaderFault('integer division by a constant zero');
  }
  return mapParts(a.type.kind === 'scalar' ? b.type : a.type, [a, b], arithmeticOf(a.type)[ARITHMETIC[operator]]);
}

function comparison(operator: string, name: ScalarName): Binary | undefined {
  if (operator === '==') return (a, b) => equal(kindOf(name), a, b);
  if (operator === '!=') return (a, b) => not(equal(kindOf(name), a, b));
  if (name === 'bool') return undefined;
  const math = arithmeticOf(scalar(name));
  const compare = operator.endsWith('=') ? math.lessEqual : math.less;
  return operator.startsWith('<') ? compare : (a, b) => compare(b, a);
}

function bitwise(operator: keyof typeof BITWISE, name: ScalarName): Binary | undefined {
  if (isInteger(name)) return integersOf(scalar(name))[BITWISE[operator]];
  if (name !== 'bool' || operator === '^') return undefined;
  return (a, b) => (operator === '&' ? and : or)(a as Mask, b as Mask);
}

function shift(operator: string, left: Value, right: Value): Value | undefined {
  if (!isScalarOrVector(left.type) || !isInteger(scalarOf(left.type))) return undefined;
  const value = allConstant([left, right]) ? left : concrete(left);
  const count = convert(right, withScalar(value.type, 'u32'));
  const width = scalarOf(value.type) === 'abstract-int' ? 64 : 32;
  if (count.constant && count.parts.some((part) => (part as number) >= width)) {
    throw new ShaderFault(`a constant shift must be by less than ${width}`);
  }
  return mapParts(value.type, [value, count], integersOf(value.type)[operator === '<<' ? 'shiftLeft' : 'shiftRight']);
}

function tryBinary(operator: string, left: Value, right: Value): Value | undefined {
  if (operator === '<<' || operator === '>>') return shift(operator, left, right);
  const [a, b] = unify([left, right]) ?? [];
  if (!a) return undefined;
  if (operator in ARITHMETIC) return arithmetic(operator as keyof typeof ARITHMETIC, a, b);
  if (a.type.name !== b.type.name || !isScalarOrVector(a.type)) return undefined;
  const name = scalarOf(a.type) as ScalarName;
  const isBitwise = operator in BITWISE;
  const apply = isBitwise ? bitwise(operator as keyof typeof BITWISE, name) : comparison(operator, name);
  return apply && mapParts(isBitwise ? a.type : withScalar(a.type, 'bool'), [a, b], apply);
}

/** Every binary operator but `&&` and `||`. */
export function binaryOperation(operator: string, left: Value, right: Value): Value {
  const result = tryBinary(operator, left, right);
  if (!result) throw new ShaderFault(`${operator} does not take ${describeTypes([left, right])}`);
  return result;
}

export function unaryOperation(operator: string, operand: Value): Value {
  const { type } = operand;
  const name = isScalarOrVector(type) ? scalarOf(type) : undefined;
  if (operator === '!' && name === 'bool') return mapParts(type, [operand], (x) => not(x as Mask));
  if (operator === '~' && isInteger(name)) return mapParts(type, [operand], (x) => integersOf(type).xor(x, -1));
  if (operator === '-' && name && name !== 'bool' && name !== 'u32') {
    return mapParts(type, [operand], arithmeticOf(type).neg);
  }
  throw new ShaderFault(`${operator} does not take ${type.name}`);
}
