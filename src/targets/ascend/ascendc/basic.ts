// The element-wise vector calls. Each has a count form, and a form with a mask, repeats and strides.
import { BYTES, isFloat, type DType } from '../../../numeric/dtype.ts';
import { bytesOf, readValues, type View } from '../../../machine/view.ts';
import type { VectorName } from '../instructions.ts';
import type { BinaryRepeatParams, Mask, MaskOptions, UnaryRepeatParams } from './extent.ts';
import { issueElementwise } from './issue.ts';
import type { LocalTensor } from './local-tensor.ts';
import { axpyInFloat, taylorExp, type ExpModes } from './precise.ts';
import type { CallName } from './table/index.ts';
import { ELEMENTWISE_CALLS } from './table/elementwise.ts';
import { resolverOf } from './table/resolve.ts';

const resolve = resolverOf(ELEMENTWISE_CALLS);

export interface Unary {
  (
    dst: LocalTensor,
    src: LocalTensor,
    mask: Mask,
    repeatTime: number,
    params: UnaryRepeatParams,
    options?: MaskOptions,
  ): void;
  (dst: LocalTensor, src: LocalTensor, count: number): void;
}

export interface Binary {
  (
    dst: LocalTensor,
    src0: LocalTensor,
    src1: LocalTensor,
    mask: Mask,
    repeatTime: number,
    params: BinaryRepeatParams,
    options?: MaskOptions,
  ): void;
  (dst: LocalTensor, src0: LocalTensor, src1: LocalTensor, count: number): void;
}

export interface WithScalar {
  (
    dst: LocalTensor,
    src: LocalTensor,
    scalar: number,
    mask: Mask,
    repeatTime: number,
    params: UnaryRepeatParams,
    options?: MaskOptions,
  ): void;
  (dst: LocalTensor, src: LocalTensor, scalar: number, count: number, options?: MaskOptions): void;
}

export interface ExpCall extends Unary {
  /** The library's form, working in `sharedTmpBuffer` (uint8). */
  (dst: LocalTensor, src: LocalTensor, sharedTmpBuffer: LocalTensor, count: number, modes: ExpModes): void;
  /** The library's form, in float: e^⌊x⌋ times a Taylor series for the fraction. Not in place. */
  (dst: LocalTensor, src: LocalTensor, count: number, modes: ExpModes): void;
}

export interface AxpyCall {
  (
    dst: LocalTensor,
    src: LocalTensor,
    scalar: number,
    mask: Mask,
    repeatTime: number,
    params: UnaryRepeatParams,
    options?: MaskOptions,
  ): void;
  (dst: LocalTensor, src: LocalTensor, scalar: number, count: number): void;
  /** The library's form. With a half `src` it multiplies and adds in float, and so rounds once. Not in place. */
  (dst: LocalTensor, src: LocalTensor, scalar: number, sharedTmpBuffer: LocalTensor, count: number): void;
}

export interface ShiftRightCall {
  /** With `roundEn`, signed elements round to nearest: the last bit that is shifted out is added. A2 and A3 only. */
  (
    dst: LocalTensor,
    src: LocalTensor,
    scalar: number,
    mask: Mask,
    repeatTime: number,
    params: UnaryRepeatParams,
    roundEn?: boolean,
    options?: MaskOptions,
  ): void;
  (dst: LocalTensor, src: LocalTensor, scalar: number, count: number, options?: MaskOptions): void;
}

/** The call that is the instruction of the same name. */
const instruction =
  (name: Exclude<CallName & VectorName, 'Select'>) =>
  (...args: unknown[]): void =>
    issueElementwise(resolve(name, args), name);

/** Whether the bit that a left shift moves to the top of any element differs from the one that is there. */
function shiftChangesSign(elements: View, distance: number): boolean {
  const [bytes, bits] = [bytesOf(elements), 8 * BYTES[elements.dtype as DType]];
  // Past the width, the manual too gives 0.
  if (distance > bits) return false;
  const bitAt = (at: number): number => (bytes[Math.floor(at / 8)] >> (at % 8)) & 1;
  for (let top = bits - 1; top < 8 * bytes.length; top += bits) {
    if (bitAt(top) !== (distance < bits ? bitAt(top - distance) : 0)) return true;
  }
  return false;
}

/** dst = |src|. */
export const Abs: Unary = instruction('Abs');
/** dst = e^src. In half it overflows from about 11.09. */
export const Exp: ExpCall = (...args: unknown[]) => {
  const call = resolve('Exp', args);
  if (call.modes) taylorExp(call, call.modes);
  else issueElementwise(call, 'Exp');
};
/** dst = ln src. */
export const Ln: Unary = instruction('Ln');
/** dst = √src. */
export const Sqrt: Unary = instruction('Sqrt');
/** dst = 1 / src. Before the 950 it is a 9-bit estimate, up to 0.3% off even in float: use Div for accuracy. */
export const Reciprocal: Unary = instruction('Reciprocal');
/** dst = 1 / √src. Before the 950 it is a 9-bit estimate, up to 0.3% off even in float: use Sqrt and Div for accuracy. */
export const Rsqrt: Unary = instruction('Rsqrt');
/** dst = max(src, 0). */
export const Relu: Unary = instruction('Relu');
/** Inverts each bit. */
export const Not: Unary = (...args: unknown[]) => {
  const call = resolve('Not', args);
  const { dtype } = call.src;
  const bits = isFloat(dtype) ? (BYTES[dtype] === 2 ? 'uint16' : 'uint32') : dtype;
  issueElementwise({ ...call, dst: call.dst.ReinterpretCast(bits), src: call.src.ReinterpretCast(bits) }, 'Not');
};

/** dst = src0 + src1. Integers wrap. */
export const Add: Binary = instruction('Add');
/** dst = src0 − src1. Integers wrap. */
export const Sub: Binary = instruction('Sub');
/** dst = src0 · src1. Integers wrap. */
export const Mul: Binary = instruction('Mul');
/** dst = src0 / src1. Two to four times slower than Mul. */
export const Div: Binary = (...args: unknown[]) => {
  const call = resolve('Div', args);
  issueElementwise(call, 'Div', ([, divisor]) => {
    if (isFloat(divisor.dtype) || !readValues(divisor).includes(0)) return;
    const fix = 'The manual does not say what that gives, and the result shown is 0. Keep the divisor away from 0.';
    call.block.core.report({ code: 'outside-domain' }, () => `Div divides ${divisor.dtype} elements by 0. ${fix}`);
  });
};
/** The larger of src0 and src1. */
export const Max: Binary = instruction('Max');
/** The smaller of src0 and src1. */
export const Min: Binary = instruction('Min');
/** Bitwise and. */
export const And: Binary = instruction('And');
/** Bitwise or. */
export const Or: Binary = instruction('Or');
/** dst = dst · src0 + src1. In half the product is rounded before the add. */
export const FusedMulAdd: Binary = instruction('FusedMulAdd');
/** dst = max(dst · src0 + src1, 0). In half the product is rounded before the add. */
export const MulAddRelu: Binary = instruction('MulAddRelu');
/** The older name of MulAddRelu. */
export const FusedMulAddRelu: Binary = instruction('FusedMulAddRelu');
/** dst = src0 · src1 + dst. Half sources may go into a float dst. */
export const MulAddDst: Binary = instruction('MulAddDst');

/** dst = src + scalar. The scalar is rounded to the tensor's type first. */
export const Adds: WithScalar = instruction('Adds');
/** dst = src · scalar. The scalar is rounded to the tensor's type first. */
export const Muls: WithScalar = instruction('Muls');
/** dst = max(src, scalar). The scalar is rounded to the tensor's type first. */
export const Maxs: WithScalar = instruction('Maxs');
/** dst = min(src, scalar). The scalar is rounded to the tensor's type first. */
export const Mins: WithScalar = instruction('Mins');
/** dst = src where it is positive, else src · scalar. */
export const LeakyRelu: WithScalar = instruction('LeakyRelu');
/** dst = src · scalar + dst. A half source may go into a float dst. */
export const Axpy: AxpyCall = (...args: unknown[]) => {
  const call = resolve('Axpy', args);
  if (call.sharedTmpBuffer) axpyInFloat(call, call.scalar);
  else issueElementwise(call, 'Axpy');
};
/** Shifts left by `scalar` bits; bits that leave are lost. It warns where that changes the sign of a signed element. */
export const ShiftLeft: WithScalar = (...args: unknown[]) => {
  const call = resolve('ShiftLeft', args);
  const { block, src, scalar } = call;
  issueElementwise(call, 'ShiftLeft', ([elements]) => {
    if (!src.dtype.startsWith('int') || !shiftChangesSign(elements, scalar)) return;
    block.core.report({ code: 'outside-domain' }, () => {
      const doubt =
        'The result shown is that of C. The manual says that the sign bit stays, which is not confirmed on hardware.';
      return `ShiftLeft by ${scalar} changes the sign of ${src.dtype} elements. ${doubt} Use ReinterpretCast('u${src.dtype}'), for which the two agree.`;
    });
  });
};
/** Shifts right by `scalar` bits; signed types keep their sign. */
export const ShiftRight: ShiftRightCall = (...args: unknown[]) => {
  const call = resolve('ShiftRight', args);
  const { block, constraints, roundEn, src } = call;
  const rounds = roundEn && constraints.roundsOn!.includes(block.profile.family);
  if (roundEn && !rounds) {
    const message = `ShiftRight takes only false for roundEn on ${block.profile.id}. Add half of the divisor first.`;
    throw block.core.fault('unsupported-mode', message);
  }
  issueElementwise(call, rounds && src.dtype.startsWith('int') ? 'ShiftRight with rounding' : 'ShiftRight');
};
