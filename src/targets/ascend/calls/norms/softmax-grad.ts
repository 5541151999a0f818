// The gradient of a softmax.
import type { Caller } from '../../ascendc/temporary-space.ts';
import type { LocalTensor } from '../../ascendc/local-tensor.ts';
import { resolverOf } from '../../ascendc/table/resolve.ts';
import { modesOf } from './modes.ts';
import { BLOCK, isHalf, REPEAT } from './row-wise.ts';
import { BLOCKS, runSoftMax, softMaxShape, type SoftMaxShape } from './softmax-rows.ts';
import type { SoftmaxModes, SoftMaxShapeInfo } from './softmax-types.ts';
import { NORMS_CALLS } from './table.ts';

const resolve = resolverOf(NORMS_CALLS);

/** @internal The floats that one row needs. */
export function gradientSpace(pitch: number, half: boolean, isFront: boolean): number {
  return REPEAT + (half ? 3 * pitch + 4 * BLOCK : pitch + (isFront ? 1 : 2) * BLOCK);
}

function runGradient(
  call: Caller & Record<'dst' | 'grad' | 'src', LocalTensor>,
  shape: SoftMaxShape,
  isFront: boolean,
): void {
  const { dst, grad, src } = call;
  const plan = {
    space: { perItem: gradientSpace(shape.pitch, isHalf(src), isFront) },
    outputs: { dst: [dst, isFront ? BLOCKS : shape.data] },
    inputs: { grad: [grad, shape.data], src: [src, shape.data] },
    inPlace: { dst: ['src', 'grad'] },
    hasFirstBarrier: shape.isBasic && !isHalf(src),
    lacksLastBarrier: !isFront || isHalf(src) || shape.isBasic,
  } as const;
  runSoftMax(call, shape, plan, (rows) => {
    const { work } = rows;
    const [y, dy] = [work.load('src'), work.load('grad')];
    const [terms, spare, room] = [work.take(y.count), rows.statistic(), work.take(work.count * REPEAT)];
    const sum = isFront ? rows.target('dst', spare) : spare;
    work.v('Mul', terms, y, dy);
    rows.reduce('sum', sum, terms, room);
    if (isFront) return rows.keep('dst', sum);
    const result = work.target('dst', terms);
    work.v('Sub', terms, dy, rows.spread(sum));
    work.v('Mul', result, terms, y);
    work.store('dst', result);
  });
}

/** The leading arguments of a call. */
export type SoftmaxGradTensors = [dst: LocalTensor, grad: LocalTensor, src: LocalTensor];

/** As the plain form, working in `sharedTmpBuffer` (uint8). */
export function SoftmaxGrad(
  ...args: [
    ...SoftmaxGradTensors,
    sharedTmpBuffer: LocalTensor,
    isFront: boolean,
    shape: SoftMaxShapeInfo,
    modes?: SoftmaxModes,
  ]
): void;
/**
 * (`grad` − Σ `grad` · `src`) · `src` along each row, in float, where `src` is the softmax's result. With `isFront` it is
 * SoftmaxGradFront. The order of the sum is ours.
 */
export function SoftmaxGrad(
  ...args: [...SoftmaxGradTensors, isFront: boolean, shape: SoftMaxShapeInfo, modes?: SoftmaxModes]
): void;
export function SoftmaxGrad(...args: unknown[]): void {
  const call = resolve('SoftmaxGrad', args);
  runGradient(
    call,
    softMaxShape(call, call.src, call.shape, modesOf(call, 'isReuseSource', 'isDataFormatNZ')),
    !!call.isFront,
  );
}

/** As the plain form, working in `sharedTmpBuffer` (uint8). */
export function SoftmaxGradFront(
  ...args: [...SoftmaxGradTensors, sharedTmpBuffer: LocalTensor, shape: SoftMaxShapeInfo, modes?: SoftmaxModes]
): void;
/** Fills a 32-byte block of `dst` for each row with Σ `grad` · `src`, in float. The order of the sum is ours. */
export function SoftmaxGradFront(...args: [...SoftmaxGradTensors, shape: SoftMaxShapeInfo, modes?: SoftmaxModes]): void;
export function SoftmaxGradFront(...args: unknown[]): void {
  const call = resolve('SoftmaxGradFront', args);
  const flags = { ...modesOf(call, 'isBasicBlock', 'isDataFormatNZ'), keepsTail: true };
  runGradient(call, softMaxShape(call, call.src, call.shape, flags), true);
}
