// The gradients of LayerNorm.
import type { View } from '../../../../machine/view.ts';
import type { LocalTensor } from '../../ascendc/local-tensor.ts';
import { resolverOf } from '../../ascendc/table/resolve.ts';
import { accumulate, broadcast, invertRoot } from './folds.ts';
import { modesOf } from './modes.ts';
import { inTypeOf, normShape, sumRows } from './norm-rows.ts';
import type { NormModes, NormShape } from './norm-types.ts';
import { checkGradientPadding } from './padding.ts';
import { floatsIn, isHalf, matrix, repeated } from './row-wise.ts';
import { NORMS_CALLS } from './table.ts';
import { EACH, runChunks, shared, Work } from './work.ts';

const resolve = resolverOf(NORMS_CALLS);

/** @internal The vendor's count of buffers, each with as many elements as the data, and of their type. */
export const gradientBuffers = (half: boolean, isReuseSource: boolean): number => (half ? 9 : isReuseSource ? 4 : 6);

/** The leading arguments of a call. */
export type LayerNormGradTensors = [
  pdX: LocalTensor,
  resForGamma: LocalTensor,
  dy: LocalTensor,
  src: LocalTensor,
  variance: LocalTensor,
  mean: LocalTensor,
  gamma: LocalTensor,
];

/** As the plain form, working in `sharedTmpBuffer` (uint8). */
export function LayerNormGrad(
  ...args: [...LayerNormGradTensors, sharedTmpBuffer: LocalTensor, epsilon: number, shape: NormShape, modes?: NormModes]
): void;
/**
 * LayerNorm's gradient `pdX` for its input, in float, and `resForGamma` = (x − mean) / √(variance + ε) for
 * LayerNormGradBeta. `variance` comes before `mean`. Every chip runs A2's steps, except that those sum a row's padding too.
 */
export function LayerNormGrad(
  ...args: [...LayerNormGradTensors, epsilon: number, shape: NormShape, modes?: NormModes]
): void;
export function LayerNormGrad(...args: unknown[]): void {
  const call = resolve('LayerNormGrad', args);
  const { pdX, resForGamma, dy, src, variance, mean, gamma } = call;
  const reuses = modesOf(call, 'isReuseSource').isReuseSource && !isHalf(src);
  const rows = normShape(call, src, call.shape);
  const plan = {
    items: rows.items,
    space: { perItem: (gradientBuffers(isHalf(src), reuses) * rows.pitch) / (isHalf(src) ? 2 : 1) },
    outputs: { pdX: [pdX, rows.data], resForGamma: [resForGamma, rows.data] },
    inputs: {
      dy: [dy, rows.data],
      src: [src, rows.data],
      variance: [variance, EACH],
      mean: [mean, EACH],
      gamma: [gamma, rows.weights],
    },
    inPlace: { pdX: ['dy', 'src'], resForGamma: ['dy', 'src'] },
  } as const;
  checkGradientPadding(call, rows, inTypeOf(call, src, call.epsilon));
  runChunks(call, plan, (work) => {
    const { block, v, count } = work;
    const [scaled, centred, t] = [0, 1, 2].map(() => floatsIn(work.take(count * rows.pitch), count * rows.width));
    const [spread, root, pdVariance, pdMean] = [0, 1, 2, 3].map(() => work.take(count));
    const across = (perRow: View): View => (broadcast(block, t, perRow), t);
    const sum = (sums: View, terms: View, factor: number): void => {
      v('Muls', t, terms, factor);
      sumRows(work, rows, 'tree', sums, t);
    };
    v('Mul', scaled, work.load('dy', scaled), repeated(work.load('gamma', t), count));
    v('Sub', centred, work.load('src', centred), across(work.load('mean', root)));
    if (reuses) for (const role of ['dy', 'src']) work.spoil(role);

    v('Adds', spread, work.load('variance', spread), inTypeOf(call, src, call.epsilon));
    v('Mul', root, spread, spread);
    v('Mul', root, root, spread);
    invertRoot(block, root, t);
    v('Mul', t, centred, across(root));
    v('Mul', t, scaled, t);
    sum(pdVariance, t, -0.5);

    invertRoot(block, spread, t);
    v('Mul', scaled, scaled, across(spread));
    const normalised = work.target('resForGamma', t);
    v('Mul', normalised, centred, t);
    work.store('resForGamma', normalised);
    sum(pdMean, scaled, -1);
    sum(root, centred, -2);
    v('Muls', root, root, 1 / rows.length);
    v('Mul', root, pdVariance, root);
    v('Add', pdMean, pdMean, root);

    v('Muls', pdVariance, pdVariance, 2 / rows.length);
    v('Mul', centred, across(pdVariance), centred);
    v('Muls', pdMean, pdMean, 1 / rows.length);
    v('Add', centred, centred, across(pdMean));
    const result = work.target('pdX', t);
    v('Add', result, centred, scaled);
    work.store('pdX', result);
  });
}

/** The leading arguments of a call. */
export type LayerNormGradBetaTensors = [
  pdGamma: LocalTensor,
  pdBeta: LocalTensor,
  resForGamma: LocalTensor,
  dy: LocalTensor,
];

/** As the plain form, working in `sharedTmpBuffer` (uint8). */
export function LayerNormGradBeta(
  ...args: [...LayerNormGradBetaTensors, sharedTmpBuffer: LocalTensor, shape: NormShape, modes?: NormModes]
): void;
/** LayerNorm's gradients Σ `dy` · `resForGamma` and Σ `dy`, added row after row in float. Every chip runs A2's steps. */
export function LayerNormGradBeta(...args: [...LayerNormGradBetaTensors, shape: NormShape, modes?: NormModes]): void;
export function LayerNormGradBeta(...args: unknown[]): void {
  const call = resolve('LayerNormGradBeta', args);
  const { pdGamma, pdBeta, resForGamma, dy } = call;
  const reuses = modesOf(call, 'isReuseSource').isReuseSource && !isHalf(dy);
  const { items, split, pitch, length } = normShape(call, dy, call.shape);
  const plan = {
    items,
    split,
    space: isHalf(dy) ? { fixed: 2 * pitch, perItem: 2 * pitch } : { perItem: reuses ? 0 : pitch },
    outputs: { pdGamma: [pdGamma, shared(length)], pdBeta: [pdBeta, shared(length)] },
    inputs: { resForGamma: [resForGamma, matrix(length, pitch)], dy: [dy, matrix(length, pitch)] },
    inPlace: { pdGamma: ['resForGamma', 'dy'], pdBeta: ['resForGamma', 'dy'] },
  } as const;
  Work.run(call, plan, (work) => {
    const [gammaSums, betaSums] = [work.target('pdGamma'), work.target('pdBeta')];
    work.eachChunk(() => {
      const [gradient, terms] = [work.load('dy'), reuses ? work.part('resForGamma') : work.take(work.count * length)];
      work.v('Mul', terms, gradient, work.load('resForGamma', terms));
      accumulate(work.block, 'sum', gammaSums, terms, 1, work.first > 0);
      accumulate(work.block, 'sum', betaSums, gradient, 1, work.first > 0);
      if (reuses && ![gammaSums, betaSums].some(({ address }) => address === terms.address)) work.spoil('resForGamma');
    });
    work.store('pdGamma', gammaSums);
    work.store('pdBeta', betaSums);
  });
}
