// Rounding to whole numbers and what follows from it, with the other calls that need no approximation.
import { partOf } from '../../../../machine/view.ts';
import { chunkOf, temporarySpace } from '../../ascendc/temporary-space.ts';
import type { LocalTensor } from '../../ascendc/local-tensor.ts';
import type { RoundMode } from '../../conversion.ts';
import { roundedUp } from '../../matmul/scalars.ts';
import { between, type Domain } from './domain.ts';
import type { BinaryCall, ClampCall, CountedCall, MathsModes, UnaryCall } from './forms.ts';
import { resolve, runMethod, unary, type MathsCall, type Method } from './method.ts';
import { masksIn } from './steps.ts';

/** The 310P rounds through int32. */
const domainOf = ({ block }: MathsCall): Domain | undefined =>
  block.profile.family === '310P' ? between(1 - 2 ** 31, 2 ** 31 - 1) : undefined;

/** For float, Floor and Round are one bare Cast. Ceil and Trunc cut it into chunks that fit the space that they do not touch. */
const rounding =
  (mode: RoundMode, chunksFloat: boolean) =>
  (isHalf: boolean, call: MathsCall): Method => ({
    slices: 0,
    spareSlices: chunksFloat && !isHalf ? 1 : 0,
    lacksLastBarrier: !chunksFloat && !isHalf,
    domain: mode === 'CAST_RINT' ? undefined : domainOf(call),
    steps: (v, dst, [x]) => v.cast(dst, x, mode),
  });

/** Rounds each element up. Not in place. Even float needs 128 bytes of temporary space. */
export function Ceil(
  dst: LocalTensor,
  src: LocalTensor,
  sharedTmpBuffer: LocalTensor,
  count: number,
  modes?: MathsModes,
): void;
/** Rounds each element up. Not in place. */
export function Ceil(dst: LocalTensor, src: LocalTensor, count: number, modes?: MathsModes): void;
/** `a / b`, rounded up. */
export function Ceil(a: number, b: number): number;
export function Ceil(...args: unknown[]): number | void {
  // Host code uses the scalar form too, so it does not go through the table.
  if (typeof args[0] !== 'object') return roundedUp('Ceil', args[0] as number, args[1] as number);
  const call = resolve('Ceil', args);
  if (call.dst) runMethod(call, rounding('CAST_CEIL', true)(call.dst.dtype === 'float16', call), { src: call.src });
}

/** Rounds each element down. Not in place. */
export const Floor: CountedCall = unary('Floor', rounding('CAST_FLOOR', false));

/** Rounds each element to the nearest whole number, and a tie to the even one. */
export const Round: CountedCall = unary('Round', rounding('CAST_RINT', false));

/** Rounds each element towards 0. Even float needs 128 bytes of temporary space. */
export const Trunc: UnaryCall = unary('Trunc', rounding('CAST_TRUNC', true));

/** x − Trunc(x), which has the sign of x. Not in place. */
export const Frac: UnaryCall = unary('Frac', (_, call) => ({
  slices: 0,
  resultApart: true,
  domain: domainOf(call),
  steps(v, dst, [x]) {
    v.cast(dst, x, 'CAST_TRUNC');
    v('Sub', dst, x, dst);
  },
}));

/**
 * src0 − Trunc(src0 / src1) · src1, in float. Unlike C's fmod it is not exact: it loses digits as the quotient grows.
 * Not in place. Every chip gets the A2's steps.
 */
export const Fmod: BinaryCall = (...args: unknown[]) => {
  const call = resolve('Fmod', args);
  const { block, src0, src1 } = call;
  const isHalf = src0.dtype === 'float16';
  const steps: Method['steps'] = (v, dst, [x, y]) => {
    // Float goes through in one piece, except for the Trunc.
    const isCut = !isHalf && !block.profile.libraryInRegisters;
    const chunk = isCut ? chunkOf(call, temporarySpace(call), 4) : dst.count;
    v('Div', dst, x, y);
    for (let at = 0; at < dst.count; at += chunk) {
      const part = partOf(dst, at, Math.min(chunk, dst.count - at));
      v.cast(part, part, 'CAST_TRUNC');
    }
    v('Mul', dst, dst, y);
    v('Sub', dst, x, dst);
  };
  runMethod(
    call,
    { slices: 0, spareSlices: isHalf ? 1 : 0, resultApart: true, domain: domainOf(call), steps },
    { src0, src1 },
  );
};

/** −1, 0 or 1, and 0 for NaN. Not in place. */
export const Sign: UnaryCall = unary('Sign', () => ({
  slices: 3,
  inFloat: false,
  steps(v, dst, [x], [masks, constant, notNegative]) {
    const [isNegative, isPositive] = masksIn(masks);
    v.fill(dst, 0);
    v('Compare LT', isNegative, x, dst);
    v('Compare GT', isPositive, x, dst);
    v.fill(constant, 1);
    v('Select', notNegative, isNegative, dst, 1);
    v.fill(constant, -1);
    v('Select', dst, isPositive, dst, -1);
    v('Add', dst, notNegative, dst);
  },
}));

function clamp(name: 'ClampMax' | 'ClampMin', instruction: 'Mins' | 'Maxs'): ClampCall {
  return (...args: unknown[]) => {
    const call = resolve(name, args);
    const steps: Method['steps'] = (v, dst, [x]) => v(instruction, dst, x, call.scalar);
    runMethod(call, { slices: 0, inFloat: false, lacksLastBarrier: true, steps }, { src: call.src });
  };
}

/** Lowers what is above `scalar` to it: the instruction Mins. Not in place. */
export const ClampMax: ClampCall = clamp('ClampMax', 'Mins');

/** Raises what is below `scalar` to it: the instruction Maxs. Not in place. */
export const ClampMin: ClampCall = clamp('ClampMin', 'Maxs');

/** The exclusive or of 16-bit integers, from And, Or and Not. Not in place. */
export const Xor: BinaryCall = (...args: unknown[]) => {
  const call = resolve('Xor', args);
  const steps: Method['steps'] = (v, dst, [x, y], [either]) => {
    v('And', dst, x, y);
    v('Or', either, x, y);
    v('Not', dst, dst);
    v('And', dst, either, dst);
  };
  runMethod(call, { slices: 1, inFloat: false, steps }, { src0: call.src0, src1: call.src1 });
};
