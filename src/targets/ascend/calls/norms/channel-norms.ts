// GroupNorm and BatchNorm.
import { partOf, type View } from '../../../../machine/view.ts';
import { checkInteger } from '../../../../numeric/arguments.ts';
import { BYTES } from '../../../../numeric/dtype.ts';
import { roundUp } from '../../../../numeric/partition.ts';
import type { LocalTensor } from '../../ascendc/local-tensor.ts';
import { structOf } from '../../ascendc/parameters.ts';
import { resolverOf } from '../../ascendc/table/resolve.ts';
import { BLOCK_BYTES } from '../../cost.ts';
import { convert, duplicate, reduceRows } from '../../vector.ts';
import { accumulate, broadcast, invertRoot, invertRootByLogarithm } from './folds.ts';
import { demand, modesOf } from './modes.ts';
import { inTypeOf, momentSpace } from './norm-rows.ts';
import type { BatchNormShape, GroupNormShape, NormModes } from './norm-types.ts';
import type { LayerNormTensors } from './normalisations.ts';
import { columnsOf, floatsIn, isHalf, matrix, repeated } from './row-wise.ts';
import { NORMS_CALLS } from './table.ts';
import { EACH, runChunks, shared, type Placement, type Work } from './work.ts';

const resolve = resolverOf(NORMS_CALLS);

/** Each of `weights` fills its share of `dst`. */
function spreadWeights({ block }: Work, dst: View, weights: View): void {
  const wide = weights.dtype === 'float32' ? weights : floatsIn(dst, weights.count);
  if (wide !== weights) convert(block, wide, weights);
  broadcast(block, dst, wide);
}

/** As the plain form, working in `sharedTmpBuffer` (uint8). */
export function GroupNorm(
  ...args: [
    ...LayerNormTensors,
    sharedTmpBuffer: LocalTensor,
    epsilon: number,
    shape: GroupNormShape,
    modes?: NormModes,
  ]
): void;
/**
 * γ·(x − mean) / √(variance + ε) + β over each group of channels, in float. γ and β have one element for each channel,
 * and `mean` and `variance` get one for each group. The sums cover the channels' padding, which must be 0. Every chip
 * runs A2's steps for large shapes.
 */
export function GroupNorm(
  ...args: [...LayerNormTensors, epsilon: number, shape: GroupNormShape, modes?: NormModes]
): void;
export function GroupNorm(...args: unknown[]): void {
  const call = resolve('GroupNorm', args);
  const { block, name, dst, mean, variance, src, gamma, beta } = call;
  if (!block.runs('vector', name)) return;
  const reuses = modesOf(call, 'isReuseSource').isReuseSource && !isHalf(src);
  const keys = ['n', 'c', 'hw', 'g'];
  const fields = structOf(call.shape, `${name}'s shape`, keys);
  const [n, c, hw, g] = keys.map((key) => checkInteger(fields[key], `${name}'s ${key}`, 1));
  if (c % g !== 0) throw block.core.fault('invalid-value', `${name}'s ${c} channels do not make ${g} equal groups.`);
  const [channels, pitch] = [c / g, roundUp(hw, BLOCK_BYTES / BYTES[src.dtype])];
  const size = channels * pitch;
  const plan = {
    items: n * g,
    space: momentSpace(src, n * g, size, reuses),
    outputs: { dst: [dst, matrix(size, size)], mean: [mean, EACH], variance: [variance, EACH] },
    inputs: { src: [src, matrix(size, size)], gamma: [gamma, shared(c)], beta: [beta, shared(c)] },
    lacksLastBarrier: isHalf(src),
  } as const;
  runChunks(call, plan, (work) => {
    const { v, first, count } = work;
    const [x, spare] = [work.load('src'), work.take(count * size)];
    const [y, scale] = [work.target('dst', x), work.take(count)];
    const [means, variances] = [work.target('mean'), work.target('variance')];
    const data = (view: View): View => columnsOf(view, pitch, hw);
    const average = (results: View, terms: View): void => {
      reduceRows(block, 'sum', results, terms);
      v('Muls', results, results, 1 / (channels * hw));
    };
    average(means, x);
    if (!isHalf(src)) duplicate(block, y, 0);
    broadcast(block, spare, means);
    v('Sub', data(y), data(x), data(spare));
    v('Mul', spare, y, y);
    average(variances, spare);
    v('Adds', scale, variances, inTypeOf(call, src, call.epsilon));
    invertRoot(block, scale, spare);
    broadcast(block, spare, scale);
    v('Mul', y, y, spare);
    for (const [instruction, role] of [
      ['Mul', 'gamma'],
      ['Add', 'beta'],
    ] as const) {
      for (let group = 0; group < count; group++) {
        const weights = partOf(work.part(role), ((first + group) % g) * channels, channels);
        spreadWeights(work, partOf(spare, group * size, size), weights);
      }
      v(instruction, data(y), data(y), data(spare));
    }
    work.store('dst', y);
    work.store('mean', means);
    work.store('variance', variances);
  });
}

/** As the plain form, working in `sharedTmpBuffer` (uint8). */
export function BatchNorm(
  ...args: [
    ...LayerNormTensors,
    sharedTmpBuffer: LocalTensor,
    epsilon: number,
    shape: BatchNormShape,
    modes?: NormModes,
  ]
): void;
/**
 * γ·(x − mean) / √(variance + ε) + β, with the moments taken across the samples, in float. Unlike PyTorch's, γ and β have
 * one element for each **sample**. Every chip runs A2's steps.
 */
export function BatchNorm(
  ...args: [...LayerNormTensors, epsilon: number, shape: BatchNormShape, modes?: NormModes]
): void;
export function BatchNorm(...args: unknown[]): void {
  const call = resolve('BatchNorm', args);
  const { block, name, dst, mean, variance, src, gamma, beta } = call;
  if (!block.runs('vector', name)) return;
  const { isBasicBlock } = modesOf(call, 'isReuseSource', 'isBasicBlock');
  const keys = ['originalBLength', 'meanVarSize'];
  const fields = structOf(call.shape, `${name}'s shape`, keys);
  const [samples, size] = keys.map((key) => checkInteger(fields[key], `${name}'s ${key}`, 1));
  const unit = BLOCK_BYTES / BYTES[src.dtype];
  if (size % unit !== 0) {
    const fix = `Pad each to ${roundUp(size, unit)}.`;
    throw block.core.fault(
      'misaligned',
      `${name}'s samples of ${size} ${src.dtype} elements are no multiple of 32 bytes. ${fix}`,
    );
  }
  demand(call, !isBasicBlock || (size % 64 === 0 && samples % 8 === 0), 'isBasicBlock', () => {
    return `needs a multiple of 8 samples of a multiple of 64 elements, not ${samples} of ${size}. Leave it false.`;
  });
  // Here the items are columns.
  const data: Placement = (first, count, bytes) => [
    first * bytes,
    count * samples,
    matrix(count, size)(0, samples, bytes)[2],
  ];
  const plan = {
    items: size,
    space: { ...momentSpace(src, size, samples, false), unit: isBasicBlock && size % 64 === 0 ? 64 : unit },
    outputs: { dst: [dst, data], mean: [mean, EACH], variance: [variance, EACH] },
    inputs: { src: [src, data], gamma: [gamma, shared(samples)], beta: [beta, shared(samples)] },
    inPlace: { dst: ['src'] },
  } as const;
  runChunks(call, plan, (work) => {
    const { v, count } = work;
    const [y, spare, scale] = [samples, samples, 1].map((each) => work.take(each * count));
    const [x, means, variances] = [work.load('src', y), work.target('mean'), work.target('variance')];
    const average = (results: View, terms: View): void => {
      v('Muls', spare, terms, 1 / samples);
      accumulate(block, 'sum', results, spare, 1, false);
    };
    average(means, x);
    v('Sub', y, x, repeated(means, samples));
    v('Mul', spare, y, y);
    average(variances, spare);
    v('Adds', scale, variances, inTypeOf(call, src, call.epsilon));
    invertRootByLogarithm(block, scale);
    v('Mul', y, y, repeated(scale, samples));
    spreadWeights(work, spare, work.part('gamma'));
    v('Mul', y, spare, y);
    spreadWeights(work, spare, work.part('beta'));
    const result = work.target('dst', y);
    v('Add', result, spare, y);
    work.store('dst', result);
    work.store('mean', means);
    work.store('variance', variances);
  });
}
