// The online softmax, which takes a row one block of columns at a time.
import type { LocalTensor } from '../../ascendc/local-tensor.ts';
import { resolverOf } from '../../ascendc/table/resolve.ts';
import { demand, modesOf } from './modes.ts';
import { isHalf, REPEAT } from './row-wise.ts';
import { blockOf, BLOCKS, BLOCKS_IN, runSoftMax, softMaxShape, type SoftMaxRows } from './softmax-rows.ts';
import type { SoftmaxModes, SoftMaxShapeInfo } from './softmax-types.ts';
import { runPlainSoftMax } from './softmax.ts';
import { NORMS_CALLS } from './table.ts';
import { EACH } from './work.ts';

const resolve = resolverOf(NORMS_CALLS);

function firstBlock(rows: SoftMaxRows): void {
  const { work } = rows;
  const x = work.load('src');
  const [y, spare, room] = [work.target('dst', x), rows.statistic(), work.take(work.count * REPEAT)];
  const [max, sum] = [rows.target('max', spare), rows.target('expSum', spare)];
  rows.reduce('max', max, x, room);
  rows.keep('max', max);
  rows.exponentiate(y, x, max, room);
  work.store('dst', y);
  rows.reduce('sum', sum, y, room);
  rows.keep('expSum', sum);
}

function laterBlock(rows: SoftMaxRows): void {
  const { work } = rows;
  const { v } = work;
  const x = work.load('src');
  const [y, own, room] = [work.target('dst', x), rows.statistic(), work.take(work.count * REPEAT)];
  const [a, b] = [0, 1].map((number) => rows.statistic(room, number));
  rows.reduce('max', own, x, room);
  rows.keep('outReduceMax', own);
  const [before, factor] = [work.load('inMax', a), rows.target('expMax', a)];
  v('Max', own, before, own);
  v('Sub', a, before, own);
  v('Exp', factor, a);
  rows.keep('expMax', factor);
  rows.keep('max', own);
  rows.exponentiate(y, x, own, b);
  work.store('dst', y);
  // For half data the factor is still in `room`, and the float copy of the data is no longer needed.
  rows.reduce('sum', own, y, factor === a ? y : room);
  const sum = rows.target('expSum', b);
  v('Mul', sum, factor, work.load('inExpSum', b));
  v('Add', sum, sum, own);
  rows.keep('expSum', sum);
}

/** The leading arguments of a call. */
export type SoftmaxFlashV2Tensors = [
  dst: LocalTensor,
  expSum: LocalTensor,
  max: LocalTensor,
  src: LocalTensor,
  expMax: LocalTensor,
  inExpSum: LocalTensor,
  inMax: LocalTensor,
];
/** The leading arguments of a call. */
export type SoftmaxFlashV2MaxTensors = [
  dst: LocalTensor,
  outReduceMax: LocalTensor,
  expSum: LocalTensor,
  max: LocalTensor,
  src: LocalTensor,
  expMax: LocalTensor,
  inExpSum: LocalTensor,
  inMax: LocalTensor,
];

/** As the form with `outReduceMax`, working in `sharedTmpBuffer` (uint8). */
export function SoftmaxFlashV2(
  ...args: [...SoftmaxFlashV2MaxTensors, sharedTmpBuffer: LocalTensor, shape: SoftMaxShapeInfo, modes?: SoftmaxModes]
): void;
/** As the plain form, and with `isUpdate` it writes this block's own maxima too. It needs `SOFTMAX_OUTPUT_WITHOUT_BRC`. */
export function SoftmaxFlashV2(
  ...args: [...SoftmaxFlashV2MaxTensors, shape: SoftMaxShapeInfo, modes?: SoftmaxModes]
): void;
/** As the plain form, working in `sharedTmpBuffer` (uint8). */
export function SoftmaxFlashV2(
  ...args: [...SoftmaxFlashV2Tensors, sharedTmpBuffer: LocalTensor, shape: SoftMaxShapeInfo, modes?: SoftmaxModes]
): void;
/**
 * One block of columns of an online softmax, in float. `dst` = e^(x − `max`), which is **not** divided by `expSum`.
 *
 * With `isUpdate`, `max` also covers `inMax`, `expMax` = e^(`inMax` − `max`) is the factor for all earlier results, and
 * `expSum` = `expMax` · `inExpSum` + the sum of `dst`. Without it, those three are not touched. The statistics have a
 * 32-byte block for each row, and for half data all but `expMax` may be float. `dst`, `expSum` and `max` may be their
 * inputs. A row that is all −∞ so far gives NaN. Every chip runs A2's steps.
 */
export function SoftmaxFlashV2(
  ...args: [...SoftmaxFlashV2Tensors, shape: SoftMaxShapeInfo, modes?: SoftmaxModes]
): void;
export function SoftmaxFlashV2(...args: unknown[]): void {
  const call = resolve('SoftmaxFlashV2', args);
  const { dst, outReduceMax, expSum, max, src, expMax, inExpSum, inMax } = call;
  const flags = modesOf(call, 'isUpdate', 'isReuseSource', 'isBasicBlock', 'isDataFormatNZ', 'config');
  const trustsTiling = outReduceMax && !call.block.profile.libraryInRegisters ? 'always' : 'unlessChecked';
  const shape = softMaxShape(call, src, call.shape, { ...flags, trustsTiling });
  const narrow = shape.mode === 'SOFTMAX_OUTPUT_WITHOUT_BRC' && !shape.isNz;
  demand(call, narrow || !outReduceMax, 'outReduceMax', () => {
    return "needs plain rows and the config's mode SOFTMAX_OUTPUT_WITHOUT_BRC. As it is, the call writes nothing.";
  });
  if (outReduceMax && !narrow) return;
  const [out, given] = narrow ? [EACH, EACH] : [BLOCKS, BLOCKS_IN];
  const later = (tensor: LocalTensor | undefined): LocalTensor | undefined => (flags.isUpdate ? tensor : undefined);
  const blocks = isHalf(src) && flags.isUpdate && !shape.isBasic ? 2 : 1;
  const plan = {
    narrow,
    space: { perItem: blocks * blockOf(max) + REPEAT + (isHalf(src) ? shape.pitch : 0) },
    outputs: {
      dst: [dst, shape.data],
      outReduceMax: [later(outReduceMax), out],
      expSum: [expSum, out],
      max: [max, out],
      expMax: [later(expMax), out],
    },
    inputs: { src: [src, shape.data], inExpSum: [later(inExpSum), given], inMax: [later(inMax), given] },
    inPlace: { dst: ['src'], expSum: ['inExpSum'], max: ['inMax'] },
    hasFirstBarrier: true,
    lacksLastBarrier: !narrow,
  } as const;
  // For narrow basic blocks, A2's code works in one input if that is float.
  const [input, output] = flags.isUpdate ? (['inExpSum', 'expSum'] as const) : (['src', 'dst'] as const);
  const spoils = narrow && shape.isBasic && !isHalf(call[input]) && call.block.profile.family === 'A2';
  runSoftMax(call, shape, plan, (rows) => {
    const { work } = rows;
    (flags.isUpdate ? laterBlock : firstBlock)(rows);
    if (spoils && work.part(input).address !== work.part(output).address) work.spoil(input);
  });
}

function laterBlockDivided(rows: SoftMaxRows, length: number): void {
  const { work } = rows;
  const { v } = work;
  const [y, room] = [0, 1].map(() => work.take(work.count * length));
  const [own, ownSum, both, earlier] = [0, 1, 2, 3].map(() => rows.statistic());
  const x = work.load('src', y);
  rows.reduce('max', own, x, room);
  rows.exponentiate(y, x, own);
  rows.reduce('sum', ownSum, y, room);
  const before = work.load('inMax', earlier);
  v('Max', both, before, own);
  v('Sub', own, own, both);
  v('Exp', own, own);
  v('Sub', earlier, before, both);
  v('Exp', earlier, earlier);
  rows.keep('max', both);
  v('Mul', earlier, earlier, work.load('inSum', both));
  v('Mul', ownSum, own, ownSum);
  v('Add', both, earlier, ownSum);
  v('Div', earlier, earlier, both);
  rows.keep('expMax', earlier);
  rows.keep('sum', both);
  v('Div', own, own, both);
  const result = work.target('dst', y);
  v('Mul', result, y, rows.spread(own));
  work.store('dst', result);
}

/** The leading arguments of a call. */
export type SoftmaxFlashTensors = [
  dst: LocalTensor,
  sum: LocalTensor,
  max: LocalTensor,
  src: LocalTensor,
  expMax: LocalTensor,
  inSum: LocalTensor,
  inMax: LocalTensor,
];

/** As the plain form, working in `sharedTmpBuffer` (uint8). */
export function SoftmaxFlash(
  ...args: [
    ...SoftmaxFlashTensors,
    sharedTmpBuffer: LocalTensor,
    isUpdate: boolean,
    shape: SoftMaxShapeInfo,
    modes?: SoftmaxModes,
  ]
): void;
/**
 * The vendor's deprecated online softmax. Unlike SoftmaxFlashV2 it divides `dst` by the `sum` so far, and `expMax`, the
 * factor for the earlier results, allows for that. Without `isUpdate` it is SoftMax. With it, the order of the sum is ours.
 */
export function SoftmaxFlash(
  ...args: [...SoftmaxFlashTensors, isUpdate: boolean, shape: SoftMaxShapeInfo, modes?: SoftmaxModes]
): void;
export function SoftmaxFlash(...args: unknown[]): void {
  const call = resolve('SoftmaxFlash', args);
  const { dst, sum, max, src, expMax, inSum, inMax } = call;
  const flags = { ...modesOf(call, 'isReuseSource', 'isBasicBlock'), keepsTail: !call.isUpdate };
  const shape = softMaxShape(call, src, call.shape, flags);
  if (!call.isUpdate) return runPlainSoftMax(call, { ...shape, isBasic: false });
  const plan = {
    space: { perItem: 4 * blockOf(max) + 2 * shape.pitch },
    outputs: { dst: [dst, shape.data], sum: [sum, BLOCKS], max: [max, BLOCKS], expMax: [expMax, BLOCKS] },
    inputs: { src: [src, shape.data], inSum: [inSum, BLOCKS_IN], inMax: [inMax, BLOCKS_IN] },
    inPlace: { dst: ['src'], sum: ['inSum'], max: ['inMax'] },
    hasFirstBarrier: true,
    lacksLastBarrier: isHalf(src) || !shape.isBasic,
  } as const;
  runSoftMax(call, shape, plan, (rows) => laterBlockDivided(rows, shape.length));
}
