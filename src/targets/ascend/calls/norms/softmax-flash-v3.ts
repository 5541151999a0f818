// The online softmax of half data that was shifted towards 0 beforehand, so that it would not overflow.
import type { View } from '../../../../machine/view.ts';
import { checkInteger, checkNumber } from '../../../../numeric/arguments.ts';
import type { LocalTensor } from '../../ascendc/local-tensor.ts';
import { resolverOf } from '../../ascendc/table/resolve.ts';
import { broadcast, foldOntoRepeat, LONG_ROW, reduceTree } from './folds.ts';
import { demand, modesOf, shapeFields, unmodelled } from './modes.ts';
import { BLOCK, floatsIn, REPEAT } from './row-wise.ts';
import {
  BLOCKS,
  BLOCKS_IN,
  runSoftMax,
  SHAPE_FIELDS,
  softMaxShape,
  TILING_FIELDS,
  type SoftMaxRows,
} from './softmax-rows.ts';
import type { SoftmaxModes, SoftMaxParams } from './softmax-types.ts';
import { NORMS_CALLS } from './table.ts';

const resolve = resolverOf(NORMS_CALLS);

/** The parts that a row is cut into. */
const PARTS = 8;

/** Brings the parts of each row of `x` to one shift, and returns the rows' means. */
function alignParts(rows: SoftMaxRows, x: View, gain: number, room: View, [local, shifts]: readonly View[]): View {
  const { work } = rows;
  const { block, v, count } = work;
  const [mean, spread] = [rows.statistic(), work.take(x.count / count)];
  // Past 512 columns these are not the sums of the parts, since the further repeats are added to all of them alike.
  foldOntoRepeat(block, 'sum', room, x);
  reduceTree(block, 'sum', local, room);
  v('Muls', local, local, (PARTS * count) / x.count);
  reduceTree(block, 'sum', floatsIn(mean, count), local);
  broadcast(block, mean, floatsIn(mean, count));
  v('Muls', mean, mean, 1 / PARTS);
  v('Sub', shifts, mean, local);
  v('Muls', shifts, shifts, gain);
  for (let row = 0; row < count; row++) {
    const values = floatsIn(x, spread.count, row * spread.count);
    broadcast(block, spread, floatsIn(shifts, PARTS, row * PARTS));
    v('Sub', values, values, spread);
  }
  return mean;
}

/** `loopCnt` is undefined for the first block. */
function steps(rows: SoftMaxRows, gain: number, loopCnt: number | undefined): void {
  const { work } = rows;
  const { v } = work;
  const [x, room] = [work.load('src'), work.take(work.count * REPEAT)];
  const [mean, sum, max] = ['mean', 'expSum', 'max'].map((role) => work.part(role));
  const [own, shift, factor, earlierShift] = [0, 1, 2, 3].map(() => rows.statistic());
  const ownMean = alignParts(rows, x, gain, room, [own, shift]);
  /** A maximum that goes with the mean `from`, as it is under the new mean. */
  const rebase = (dst: View, offset: View, from: View, largest: View): void => {
    v('Sub', offset, from, mean);
    v('Muls', offset, offset, gain);
    v('Add', dst, largest, offset);
  };
  if (loopCnt === undefined) work.store('mean', ownMean);
  else {
    v('Muls', mean, work.part('inMean'), loopCnt - 1);
    v('Add', mean, mean, ownMean);
    v('Muls', mean, mean, 1 / loopCnt);
  }
  rows.reduce('max', own, x, room);
  rebase(max, shift, ownMean, own);
  if (loopCnt !== undefined) {
    rebase(factor, earlierShift, work.part('inMean'), work.part('inMax'));
    v('Max', max, max, factor);
    v('Sub', factor, work.part('inMax'), max);
    v('Add', factor, earlierShift, factor);
    v('Exp', factor, factor);
    v('Mul', sum, factor, work.part('inExpSum'));
    rows.keep('expMax', factor);
  }
  v('Sub', shift, max, shift);
  rows.exponentiate(x, x, shift);
  work.store('dst', x);
  rows.reduce('sum', loopCnt === undefined ? sum : own, x, room);
  if (loopCnt !== undefined) v('Add', sum, sum, own);
}

/** The leading arguments of a call. */
export type SoftmaxFlashV3Tensors = [
  dst: LocalTensor,
  mean: LocalTensor,
  expSum: LocalTensor,
  max: LocalTensor,
  src: LocalTensor,
  expMax: LocalTensor,
  inMean: LocalTensor,
  inExpSum: LocalTensor,
  inMax: LocalTensor,
];

/** As the plain form, working in `sharedTmpBuffer` (uint8). */
export function SoftmaxFlashV3(
  ...args: [...SoftmaxFlashV3Tensors, sharedTmpBuffer: LocalTensor, params: SoftMaxParams, modes?: SoftmaxModes]
): void;
/**
 * SoftmaxFlashV2 for half data in which each eighth of a row has lost `alpha` of its mean. A row has a multiple of 64
 * elements, from 512. The statistics are float, but for `expMax`. As in A2's code, which every chip runs, an update in
 * which `mean` is `inMean` or `max` is `inMax` reads the new value where its formula has the old: keep them apart.
 */
export function SoftmaxFlashV3(...args: [...SoftmaxFlashV3Tensors, params: SoftMaxParams, modes?: SoftmaxModes]): void;
export function SoftmaxFlashV3(...args: unknown[]): void {
  const call = resolve('SoftmaxFlashV3', args);
  const { block, name, dst, mean, expSum, max, src, expMax, inMean, inExpSum, inMax } = call;
  if (!block.runs('vector', name)) return;
  const { isUpdate } = modesOf(call, 'isUpdate', 'isReuseSource', 'isBasicBlock', 'isDataFormatNZ', 'config');
  const keys = [...SHAPE_FIELDS.slice(0, -1), 'loopCnt', 'splitMeanCnt', 'alpha', 'splitM'];
  const {
    loopCnt = 1,
    splitMeanCnt = PARTS,
    alpha = 0.9375,
    ...fields
  } = shapeFields(call.params, `${name}'s params`, keys, TILING_FIELDS);
  const list = [...SHAPE_FIELDS, ...TILING_FIELDS].map((key) => fields[key]);
  const trustsTiling = block.profile.libraryInRegisters ? undefined : 'always';
  const shape = softMaxShape(call, src, list, { config: {}, trustsTiling });
  const { length, paddedRows } = shape;
  if (splitMeanCnt !== PARTS || length < LONG_ROW || length % REPEAT !== 0) {
    const has = `rows of ${length} in ${checkInteger(splitMeanCnt, `${name}'s splitMeanCnt`)} parts`;
    throw unmodelled(call, `with ${has}, where the manual demands 8 parts and a multiple of 64 from 512,`);
  }
  demand(call, paddedRows % 8 === 0, 'srcM', () => `must be a multiple of 8, but it is ${paddedRows}. Pad the rows.`);
  const share = Math.fround(checkNumber(alpha, `${name}'s alpha`));
  const loop = isUpdate ? checkInteger(loopCnt, `${name}'s loopCnt`, 1) : undefined;
  const later = (tensor: LocalTensor): LocalTensor | undefined => (isUpdate ? tensor : undefined);
  const plan = {
    space: { fixed: shape.pitch, perItem: 5 * BLOCK + shape.pitch + REPEAT },
    outputs: {
      dst: [dst, shape.data],
      mean: [mean, BLOCKS],
      expSum: [expSum, BLOCKS],
      max: [max, BLOCKS],
      expMax: [later(expMax), BLOCKS],
    },
    inputs: {
      src: [src, shape.data],
      inMean: [later(inMean), BLOCKS_IN],
      inExpSum: [later(inExpSum), BLOCKS_IN],
      inMax: [later(inMax), BLOCKS_IN],
    },
    hasFirstBarrier: true,
    inPlace: { dst: ['src'], mean: ['inMean'], expSum: ['inExpSum'], max: ['inMax'] },
  } as const;
  runSoftMax(call, shape, plan, (rows) => steps(rows, share / (1 - share), loop));
}
