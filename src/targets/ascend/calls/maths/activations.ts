// The activations that are built on the logistic function, and the gated ones.
import type { View } from '../../../../machine/view.ts';
import type { LocalTensor } from '../../ascendc/local-tensor.ts';
import type { Resolved } from '../../ascendc/table/resolve.ts';
import type { BinaryCall, MathsModes, UnaryCall } from './forms.ts';
import { resolve, runMethod, unary, type Method } from './method.ts';
import type { Steps } from './steps.ts';

/** GeGLU and SwiGLU cut half data into whole blocks. */
const GATED_CHUNK_UNIT = 16;

/** dst = e^(−βx) + 1. */
function logisticDivisor(v: Steps, dst: View, x: View, beta: number): void {
  v('Muls', dst, x, -beta);
  v('Exp', dst, dst);
  v('Adds', dst, dst, 1);
}

function swish(call: Resolved<'Swish' | 'Silu'>): void {
  const { src, beta = 1 } = call;
  const steps: Method['steps'] = (v, dst, [x]) => {
    logisticDivisor(v, dst, x, beta);
    v('Div', dst, x, dst);
  };
  runMethod(call, { slices: 0, inFloat: false, dstIsScratch: true, lacksLastBarrier: true, steps }, { src });
}

/** x / (1 + e^(−βx)), in the data's own type. It works in `dst`, so it cannot run in place. */
export function Swish(dst: LocalTensor, src: LocalTensor, dataSize: number, beta: number): void;
export function Swish(...args: unknown[]): void {
  swish(resolve('Swish', args));
}

/** x / (1 + e^−x), in the data's own type. It works in `dst`, so it cannot run in place. */
export function Silu(dst: LocalTensor, src: LocalTensor, dataSize: number): void;
export function Silu(...args: unknown[]): void {
  swish(resolve('Silu', args));
}

/** 1 / (1 + e^−x), not in place. Half stays in half, except on the 950 and the Kirins. */
export const Sigmoid: UnaryCall = unary('Sigmoid', (_, { block }) => ({
  slices: 1,
  inFloat: block.profile.sigmoidInFloat,
  steps(v, dst, [x], [ones]) {
    logisticDivisor(v, dst, x, 1);
    v.fill(ones, 1);
    v('Div', dst, ones, dst);
  },
}));

/** src0 · GELU(src1), in float. Not in place. */
export const GeGLU: BinaryCall = (...args: unknown[]) => {
  const call = resolve('GeGLU', args);
  const isHalf = call.dst.dtype === 'float16';
  const steps: Method['steps'] = (v, dst, [x, gate], [wide, result = dst]) => {
    // The two half sources take turns in one slice.
    const inFloat = (source: View): View => {
      if (isHalf) v.cast(wide, source);
      return isHalf ? wide : source;
    };
    const g = inFloat(gate);
    v('Mul', result, g, g);
    v('Adds', result, result, 22.363860002236);
    v('Mul', result, result, g);
    logisticDivisor(v, result, result, 0.0713548162726);
    v('Div', result, g, result);
    v('Mul', result, inFloat(x), result);
    if (isHalf) v.cast(dst, result);
  };
  runMethod(
    call,
    { slices: isHalf ? 2 : 0, inFloat: false, sliceType: 'float32', chunkUnit: GATED_CHUNK_UNIT, steps },
    { src0: call.src0, src1: call.src1 },
  );
};

/** src0 · Swish(src1) in float, working in `sharedTmpBuffer` (uint8). Not in place. */
export function SwiGLU(
  dst: LocalTensor,
  src0: LocalTensor,
  src1: LocalTensor,
  beta: number,
  sharedTmpBuffer: LocalTensor,
  count?: number,
  modes?: MathsModes,
): void;
/** src0 · Swish(src1), in float. Not in place. */
export function SwiGLU(
  dst: LocalTensor,
  src0: LocalTensor,
  src1: LocalTensor,
  beta: number,
  count?: number,
  modes?: MathsModes,
): void;
export function SwiGLU(...args: unknown[]): void {
  const call = resolve('SwiGLU', args);
  const steps: Method['steps'] = (v, dst, [x, gate]) => {
    logisticDivisor(v, dst, gate, call.beta);
    v('Div', dst, gate, dst);
    v('Mul', dst, x, dst);
  };
  runMethod(
    call,
    { slices: 0, resultApart: true, chunkUnit: GATED_CHUNK_UNIT, steps },
    { src0: call.src0, src1: call.src1 },
  );
}

/** src0 · max(src1, 0) in float, working in `sharedTmpBuffer` (uint8). Not in place. */
export function ReGlu(
  dst: LocalTensor,
  src0: LocalTensor,
  src1: LocalTensor,
  sharedTmpBuffer: LocalTensor,
  count: number,
  modes?: MathsModes,
): void;
/** src0 · max(src1, 0), in float. Not in place. */
export function ReGlu(dst: LocalTensor, src0: LocalTensor, src1: LocalTensor, count: number, modes?: MathsModes): void;
export function ReGlu(...args: unknown[]): void {
  const call = resolve('ReGlu', args);
  const steps: Method['steps'] = (v, dst, [x, gate]) => {
    v('Maxs', dst, gate, 0);
    v('Mul', dst, x, dst);
  };
  runMethod(call, { slices: 0, resultApart: true, steps }, { src0: call.src0, src1: call.src1 });
}
