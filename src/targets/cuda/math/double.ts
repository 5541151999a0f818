// Double precision. JavaScript's operators and Math give the same values; these calls also take their time.
import { rowsFor, type Binary, type Ternary, type Unary } from './instruction.ts';

const { unary, binary, ternary } = rowsFor('float64');
const cell = new DataView(new ArrayBuffer(8));

/** A finite double in units of the smallest subnormal, 2^-1074. */
function inUnits(x: number): bigint {
  cell.setFloat64(0, Math.abs(x));
  const bits = cell.getBigUint64(0);
  const exponent = bits >> 52n;
  const magnitude = exponent === 0n ? bits : (BigInt.asUintN(52, bits) | (1n << 52n)) << (exponent - 1n);
  return x < 0 ? -magnitude : magnitude;
}

function exactMultiplyAdd(x: number, y: number, z: number): number {
  if (!Number.isFinite(x) || !Number.isFinite(y) || x === 0 || y === 0) return x * y + z;
  if (!Number.isFinite(z)) return z;
  const sum = inUnits(x) * inUnits(y) + (inUnits(z) << 1074n);
  const magnitude = sum < 0n ? -sum : sum;
  const hex = magnitude.toString(16);
  const length = 4 * hex.length + 28 - Math.clz32(parseInt(hex[0], 16));
  // Keep 53 bits, or fewer for a subnormal, and round to nearest even.
  const dropped = Math.max(length - 53, 1074);
  const shift = BigInt(dropped);
  const kept = (magnitude + (1n << (shift - 1n)) - 1n + ((magnitude >> shift) & 1n)) >> shift;
  return (sum < 0n ? -1 : 1) * Number(kept) * 2 ** (dropped - 2148);
}

/** x · y + z in double, with one rounding. */
export const fma: Ternary = ternary('fma', { double: 1 }, exactMultiplyAdd);
/** x + y in double. */
export const __dadd_rn: Binary = binary('__dadd_rn', { double: 1 }, (x, y) => x + y);
/** x · y in double. */
export const __dmul_rn: Binary = binary('__dmul_rn', { double: 1 }, (x, y) => x * y);
/** x / y in double. */
export const __ddiv_rn: Binary = binary('__ddiv_rn', { double: 8, special: 1 }, (x, y) => x / y);
/** The square root in double. */
export const sqrt: Unary = unary('sqrt', { double: 9, special: 1 }, Math.sqrt);
/** 1 / √x in double. */
export const rsqrt: Unary = unary('rsqrt', { double: 5, special: 1 }, (x) => 1 / Math.sqrt(x));
/** e to the x in double. */
export const exp: Unary = unary('exp', { double: 16 }, Math.exp);
/** The natural logarithm in double. */
export const log: Unary = unary('log', { double: 28, special: 1 }, Math.log);
/** The sine in double. */
export const sin: Unary = unary('sin', { double: 16 }, Math.sin);
/** The cosine in double. */
export const cos: Unary = unary('cos', { double: 16 }, Math.cos);
