// Calls on half2 and __nv_bfloat162: two results for the price of one instruction.
import { checkNumber } from '../../../numeric/arguments.ts';
import { typeNamed, type TypeName, type Vector2 } from '../values/types.ts';
import { plain, resultOf } from '../values/undefined.ts';
import { checkVector, makeVector, vectorTypeOf } from '../values/vector.ts';
import { fusedMultiplyAdd, maximum, minimum } from './ideal.ts';
import { charger, type Instructions } from './instruction.ts';

type Pair = Vector2<number>;

const HALF2 = typeNamed('half2');
const BFLOAT162 = typeNamed('__nv_bfloat162');

function pairwise(
  name: string,
  instructions: Instructions,
  f: (...xs: number[]) => number,
): (...pairs: Pair[]) => Pair {
  const charge = charger(name, instructions);
  const what = `An argument of ${name}`;
  return (...given) => {
    const type = vectorTypeOf(given[0]) === BFLOAT162 ? BFLOAT162 : HALF2;
    const pairs = Array.from({ length: f.length }, (_, i) => checkVector(type, given[i], what));
    const results = type.members.map((member) => {
      const [x, y, z] = pairs.map((pair) => pair[member] as number);
      return resultOf(f(plain(x), plain(y), plain(z)), x, y, z);
    });
    charge();
    return makeVector(type, results) as unknown as Pair;
  };
}

/** a + b in both halves of a half2 or __nv_bfloat162. */
export const __hadd2: (a: Pair, b: Pair) => Pair = pairwise('__hadd2', { half: 1 }, (x, y) => x + y);
/** a − b in both halves. */
export const __hsub2: (a: Pair, b: Pair) => Pair = pairwise('__hsub2', { half: 1 }, (x, y) => x - y);
/** a · b in both halves. */
export const __hmul2: (a: Pair, b: Pair) => Pair = pairwise('__hmul2', { half: 1 }, (x, y) => x * y);
/** a / b in both halves. */
export const __h2div: (a: Pair, b: Pair) => Pair = pairwise('__h2div', { float: 10, special: 2 }, (x, y) => x / y);
/** a · b + c in both halves, with one rounding. */
export const __hfma2: (a: Pair, b: Pair, c: Pair) => Pair = pairwise('__hfma2', { half: 1 }, fusedMultiplyAdd);
/** The smaller in each half. A NaN loses to a number. */
export const __hmin2: (a: Pair, b: Pair) => Pair = pairwise('__hmin2', { half: 1 }, minimum);
/** The larger in each half. A NaN loses to a number. */
export const __hmax2: (a: Pair, b: Pair) => Pair = pairwise('__hmax2', { half: 1 }, maximum);
/** e to the power of each half. */
export const h2exp: (a: Pair) => Pair = pairwise('h2exp', { half: 6, float: 3, special: 2 }, Math.exp);

function packing(name: string, to: TypeName): (x: number, y: number) => Pair {
  const charge = charger(name, { float: 1 });
  const what = `An argument of ${name}`;
  return (x, y) => {
    const floats = [x, y].map((value) => resultOf(Math.fround(checkNumber(plain(value), what)), value));
    charge();
    return makeVector(typeNamed(to), floats) as unknown as Pair;
  };
}

function converting(name: string, from: TypeName, to: TypeName): (a: Pair) => Pair {
  const pack = packing(name, to);
  const what = `${name}'s argument`;
  return (a) => {
    const { x, y } = checkVector(typeNamed(from), a, what);
    return pack(x as number, y as number);
  };
}

/** Two floats, each rounded to the nearest half, as a half2. */
export const __floats2half2_rn: (x: number, y: number) => Pair = packing('__floats2half2_rn', 'half2');
/** Two floats, each rounded to the nearest bfloat16, as an __nv_bfloat162. */
export const __floats2bfloat162_rn: (x: number, y: number) => Pair = packing('__floats2bfloat162_rn', '__nv_bfloat162');
/** One float, rounded, in both halves of a half2. */
export const __float2half2_rn = (x: number): Pair => __floats2half2_rn(x, x);
/** A float2 rounded to a half2. */
export const __float22half2_rn: (a: Pair) => Pair = converting('__float22half2_rn', 'float2', 'half2');
/** A half2 as a float2. */
export const __half22float2: (a: Pair) => Pair = converting('__half22float2', 'half2', 'float2');
/** An __nv_bfloat162 as a float2. */
export const __bfloat1622float2: (a: Pair) => Pair = converting('__bfloat1622float2', '__nv_bfloat162', 'float2');
