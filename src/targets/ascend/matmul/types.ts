// How a Matmul's four matrices are described, and the padding that their types imply.
import { checkChoice, describe } from '../../../numeric/arguments.ts';
import { roundUp } from '../../../numeric/partition.ts';
import type { Enum, TPosition } from '../ascendc/enums.ts';

/** @internal */
export const enumOf = <const T extends string>(...names: T[]): Enum<T> =>
  Object.freeze(Object.fromEntries(names.map((name) => [name, name]))) as Enum<T>;

export type CubeFormat = 'ND' | 'NZ' | 'ND_ALIGN' | 'VECTOR';
/**
 * How a matrix is stored. ND is row by row, and NZ in strips of 32 bytes. ND_ALIGN is a C whose rows are padded to 32
 * bytes, and VECTOR an A of one row.
 */
export const CubeFormat: Enum<CubeFormat> = enumOf('ND', 'NZ', 'ND_ALIGN', 'VECTOR');

export type LayoutMode = 'NONE' | 'BSNGD' | 'SBNGD' | 'BNGS1S2' | 'NORMAL';
/** How a batch of matrices is stored. In NORMAL and BNGS1S2 they follow each other; in the others their rows interleave. */
export const LayoutMode: Enum<LayoutMode> = enumOf('NONE', 'BSNGD', 'SBNGD', 'BNGS1S2', 'NORMAL');

/** The element types of a Matmul. Two int4 share a byte, the even one in its low half. */
export type MatmulDType = 'float16' | 'bfloat16' | 'float32' | 'int32' | 'int8' | 'uint8' | 'int4';

/** @internal */
export const BITS: Readonly<Record<MatmulDType, number>> = {
  float16: 16,
  bfloat16: 16,
  float32: 32,
  int32: 32,
  int8: 8,
  uint8: 8,
  int4: 4,
};

/** One matrix of a Matmul. */
export interface MatmulType {
  readonly position: TPosition;
  readonly format: CubeFormat;
  readonly dtype: MatmulDType;
  readonly isTrans: boolean;
  readonly layout: LayoutMode;
  readonly ibShare: boolean;
}

const POSITIONS: TPosition[] = ['GM', 'VECIN', 'VECOUT', 'VECCALC', 'TSCM', 'A1', 'B1', 'C1', 'CO1', 'CO2'];

/** @internal */
export const checkSwitch = (value: unknown, what: string): boolean =>
  Boolean(checkChoice(value, what, [true, false, 0, 1]));

/**
 * Describes one matrix of a Matmul: `MatmulType('GM', 'ND', 'float16')`. With `isTrans`, A may be stored as [K, M], or B
 * as [N, K]. With `ibShare`, both vector cores of a group pass the same matrix.
 */
export function MatmulType(
  position: TPosition,
  format: CubeFormat,
  dtype: MatmulDType,
  isTrans: boolean = false,
  layout: LayoutMode = 'NONE',
  ibShare: boolean = false,
): MatmulType {
  return Object.freeze({
    position: checkChoice(position, "A matrix's position", POSITIONS),
    format: checkChoice(format, "A matrix's format", Object.values(CubeFormat)),
    dtype: checkChoice(dtype, "A matrix's type", Object.keys(BITS) as MatmulDType[]),
    isTrans: checkSwitch(isTrans, 'isTrans'),
    layout: checkChoice(layout, "A matrix's layout", Object.values(LayoutMode)),
    ibShare: checkSwitch(ibShare, 'ibShare'),
  });
}

/** @internal */
export function checkMatmulType(value: unknown, what: string): MatmulType {
  if (typeof value !== 'object' || value === null || !('dtype' in value && 'format' in value))
    throw new TypeError(`${what} must come from MatmulType(position, format, dtype), but it is ${describe(value)}.`);
  const { position, format, dtype, isTrans, layout, ibShare } = value as MatmulType;
  return MatmulType(position, format, dtype, isTrans, layout, ibShare);
}

/** @internal */
export interface MatmulTypes {
  readonly a: MatmulType;
  readonly b: MatmulType;
  readonly c: MatmulType;
  readonly bias: MatmulType;
}

/** @internal */
export type Side = 'a' | 'b';

/** @internal The rows of a fractal. */
export const ROWS = 16;

/** @internal The elements in 32 bytes, which are a fractal's columns. */
export const perBlock = (dtype: MatmulDType): number => 256 / BITS[dtype];

/** @internal */
export const bytesOf = (dtype: MatmulDType, elements: number): number => (elements * BITS[dtype]) / 8;

/** @internal The type of the sums in L0C. */
export const sumTypeOf = (input: MatmulDType): 'float32' | 'int32' => (BITS[input] <= 8 ? 'int32' : 'float32');

/** @internal */
export const isInL1 = ({ position }: MatmulType): boolean => ['TSCM', 'A1', 'B1', 'C1'].includes(position);

/** @internal */
export const isInUb = ({ position }: MatmulType): boolean => position.startsWith('VEC');

/** @internal Whether k runs down the stored rows, as in a transposed A or an ordinary B. Such a matrix is transposed on its way into L0. */
export const hasKRows = (side: Side, isTransposed: boolean): boolean => (side === 'a') === isTransposed;

/**
 * @internal What an operand's two axes are padded to inside the core. Its outer axis is m for A, and n for B. A
 * transposing load moves whole squares.
 */
export function unitsOf(dtype: MatmulDType, kRows: boolean): { outer: number; k: number } {
  const square = Math.max(ROWS, perBlock(dtype));
  return kRows ? { outer: square, k: square } : { outer: ROWS, k: perBlock(dtype) };
}

/** @internal What a part of an operand takes in L1 or L0. */
export function paddedBytes(dtype: MatmulDType, kRows: boolean, outer: number, k: number): number {
  const units = unitsOf(dtype, kRows);
  return bytesOf(dtype, roundUp(outer, units.outer) * roundUp(k, units.k));
}
