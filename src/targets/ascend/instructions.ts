// The element-wise vector instructions, one row each. Timing, the checks and `explain` need nothing more.
import type { Row } from '../../machine/instruction.ts';
import type { DType } from '../../numeric/dtype.ts';
import { Operation } from '../../numeric/simd/operations.ts';
import type { Arithmetic } from './arithmetic.ts';
import type { CostClass } from './devices.ts';
import { reciprocalEstimate, rsqrtEstimate } from './estimates.ts';

/** Its arguments are the sources, then the destination if it is read, then the immediate. */
type Formula = (a: number, b: number, c: number) => number;

export interface VectorInstruction {
  /** On A2, and assumed for the others. bfloat16 is further up to the chip. */
  readonly types: readonly DType[];
  readonly cost: CostClass;
  /** In float64. */
  readonly ideal: Formula;
  /** What the device computes before its last rounding, where that is not `ideal`. */
  readonly device?: (math: Arithmetic) => Formula;
  /** The same work as a SIMD loop, for half and float. */
  readonly simd?: Operation;
  /** Half goes through a table of all 65,536 results. */
  readonly tabulated?: boolean;
  readonly readsDst?: boolean;
  /** Half sources may go into a float destination. */
  readonly widens?: boolean;
  /** On chips that flush, it takes and gives no subnormals. */
  readonly flushes?: boolean;
  /** Its first source is a mask that picks one of the others, unchanged. */
  readonly selects?: boolean;
  readonly nature?: Row['nature'];
  /** What it is on chips that have no estimates. */
  readonly unestimated?: Partial<VectorInstruction>;
}

const FLOATS: DType[] = ['float16', 'float32', 'bfloat16'];
const NUMBERS: DType[] = [...FLOATS, 'int16', 'int32'];
const WORDS: DType[] = ['int16', 'uint16'];
const INTEGERS: DType[] = [...WORDS, 'int32', 'uint32'];

const basic = { types: NUMBERS, cost: 'basic' } as const;
const immediate = { types: NUMBERS, cost: 'immediate' } as const;
const slow = { types: FLOATS, cost: 'slow', flushes: true } as const;
const estimate = { types: FLOATS, cost: 'basic', tabulated: true, nature: 'estimate' } as const;
const fused = { types: FLOATS, cost: 'basic', readsDst: true } as const;

const add = { ideal: (a: number, b: number) => a + b, simd: Operation.Add, nature: 'sum' } as const;
const max = { ideal: (a: number, b: number) => Math.max(a, b), simd: Operation.Max };
const min = { ideal: (a: number, b: number) => Math.min(a, b), simd: Operation.Min };
const multiply = {
  ideal: (a: number, b: number) => a * b,
  // A product of two int32 values has more digits than float64.
  device: ({ dtype }: Arithmetic): Formula => (dtype === 'int32' ? Math.imul : (a, b) => a * b),
  simd: Operation.Mul,
};
const compare = (holds: (a: number, b: number) => boolean): VectorInstruction => ({
  types: FLOATS,
  cost: 'basic',
  ideal: (a, b) => Number(holds(a, b)),
});

const TABLE = {
  Add: { ...basic, ...add },
  Sub: { ...basic, ideal: (a, b) => a - b, simd: Operation.Sub, nature: 'sum' },
  Mul: { ...basic, ...multiply },
  Max: { ...basic, ...max },
  Min: { ...basic, ...min },
  Div: { ...slow, ideal: (a, b) => a / b, simd: Operation.Div },

  Adds: { ...immediate, ...add },
  Muls: { ...immediate, ...multiply },
  Maxs: { ...immediate, ...max },
  Mins: { ...immediate, ...min },
  Abs: { ...immediate, types: FLOATS, ideal: Math.abs, simd: Operation.Abs },
  // A loop without an immediate gets 0 for one.
  Relu: { ...immediate, types: [...FLOATS, 'int32'], ideal: (a) => Math.max(a, 0), simd: Operation.Max },
  LeakyRelu: { ...immediate, types: FLOATS, ideal: (a, slope) => (a > 0 ? a : a * slope) },

  Exp: { ...slow, ideal: Math.exp, simd: Operation.Exp, tabulated: true },
  Ln: { ...slow, ideal: Math.log, simd: Operation.Ln, tabulated: true },
  Sqrt: { ...slow, ideal: Math.sqrt, simd: Operation.Sqrt },
  Reciprocal: {
    ...estimate,
    ideal: (a) => 1 / a,
    device: () => reciprocalEstimate,
    unestimated: { ...slow, device: undefined, nature: undefined },
  },
  Rsqrt: {
    ...estimate,
    ideal: (a) => 1 / Math.sqrt(a),
    device: () => rsqrtEstimate,
    unestimated: {
      ...slow,
      cost: 'slow twice',
      device: (math) => (a) => 1 / math.round(Math.sqrt(a)),
      nature: undefined,
    },
  },

  FusedMulAdd: {
    ...fused,
    nature: 'sum',
    ideal: (a, b, dst) => dst * a + b,
    device: (math) => (a, b, dst) => math.multiplyAdd(dst, a, b),
  },
  FusedMulAddRelu: {
    ...fused,
    ideal: (a, b, dst) => Math.max(dst * a + b, 0),
    device: (math) => (a, b, dst) => Math.max(math.multiplyAdd(dst, a, b), 0),
  },
  MulAddDst: {
    ...fused,
    cost: 'accumulate',
    nature: 'sum',
    widens: true,
    ideal: (a, b, dst) => a * b + dst,
    device: (math) => math.multiplyAdd,
  },
  Axpy: {
    ...fused,
    cost: 'immediate',
    nature: 'sum',
    widens: true,
    ideal: (a, dst, scalar) => a * scalar + dst,
    device: (math) => (a, dst, scalar) => math.multiplyAdd(a, scalar, dst),
  },

  And: { ...basic, types: WORDS, nature: 'bits', ideal: (a, b) => a & b },
  Or: { ...basic, types: WORDS, nature: 'bits', ideal: (a, b) => a | b },
  Not: { ...basic, types: WORDS, nature: 'bits', ideal: (a) => ~a },
  ShiftLeft: { ...immediate, types: INTEGERS, nature: 'bits', ideal: (a, bits) => a * 2 ** bits },
  ShiftRight: { ...immediate, types: INTEGERS, nature: 'bits', ideal: (a, bits) => Math.floor(a / 2 ** bits) },

  'Compare LT': compare((a, b) => a < b),
  'Compare GT': compare((a, b) => a > b),
  'Compare LE': compare((a, b) => a <= b),
  'Compare GE': compare((a, b) => a >= b),
  'Compare EQ': { ...compare((a, b) => a === b), types: [...FLOATS, 'int32'] },
  'Compare NE': compare((a, b) => a !== b),
  Select: { ...basic, types: FLOATS, selects: true, ideal: (mask, a, b) => (mask ? a : b) },
} satisfies Record<string, VectorInstruction>;

export type VectorName = keyof typeof TABLE;

export const INSTRUCTIONS: Readonly<Record<VectorName, VectorInstruction>> = TABLE;
