// The norms along rows: RmsNorm, LayerNorm, Normalize and DeepNorm.
import type { View } from '../../../../machine/view.ts';
import { roundUp } from '../../../../numeric/partition.ts';
import type { Caller } from '../../ascendc/temporary-space.ts';
import type { LocalTensor } from '../../ascendc/local-tensor.ts';
import { resolverOf } from '../../ascendc/table/resolve.ts';
import { broadcast, invertRoot, invertRootByLogarithm } from './folds.ts';
import { checkBasicBlock, flagsOf, modesOf, unmodelled } from './modes.ts';
import { inTypeOf, momentSpace, normShape, paraShape, scaleAndShift, sumRows, takeMoments } from './norm-rows.ts';
import type { LayerNormPara, NormConfig, NormModes, NormShape } from './norm-types.ts';
import { checkMomentsPadding } from './padding.ts';
import { BLOCK, floatsIn, isHalf, markPadding } from './row-wise.ts';
import { NORMS_CALLS } from './table.ts';
import { EACH, runChunks, type Work } from './work.ts';

const resolve = resolverOf(NORMS_CALLS);

const takeRows = (work: Work, width: number): View =>
  floatsIn(work.take(work.count * roundUp(width, BLOCK)), work.count * width);

/** The leading arguments of a call. */
export type RmsNormTensors = [dst: LocalTensor, src: LocalTensor, gamma: LocalTensor];

/** As the plain form, working in `sharedTmpBuffer` (uint8). */
export function RmsNorm(
  ...args: [...RmsNormTensors, sharedTmpBuffer: LocalTensor, epsilon: number, shape: NormShape, modes?: NormModes]
): void;
/**
 * γ·x / √(mean(x²) + ε) along each row, in float. The inverse root is exp(−0.5·ln), not the Rsqrt estimate. ε is rounded
 * to the data's type. Every chip runs A2's steps.
 */
export function RmsNorm(...args: [...RmsNormTensors, epsilon: number, shape: NormShape, modes?: NormModes]): void;
export function RmsNorm(...args: unknown[]): void {
  const call = resolve('RmsNorm', args);
  const { dst, src, gamma } = call;
  const { isBasicBlock } = modesOf(call, 'isBasicBlock');
  const rows = normShape(call, src, call.shape);
  if (isBasicBlock) checkBasicBlock(call, { rowCount: rows.items, length: rows.length, pitch: rows.stride });
  const plan = {
    items: rows.items,
    split: rows.split,
    space: { fixed: BLOCK - 1, perItem: (isHalf(src) ? 2 : 1) * rows.pitch + 1 },
    outputs: { dst: [dst, rows.data] },
    inputs: { src: [src, rows.data], gamma: [gamma, rows.weights] },
    inPlace: { dst: ['src'] },
  } as const;
  runChunks(call, plan, (work) => {
    const { block, v } = work;
    const [x, y, scale] = [work.load('src'), takeRows(work, rows.width), work.take(work.count)];
    v('Mul', y, x, x);
    sumRows(work, rows, isBasicBlock ? 'lanes' : 'tree', scale, y);
    v('Muls', scale, scale, 1 / rows.length);
    v('Adds', scale, scale, inTypeOf(call, src, call.epsilon));
    invertRootByLogarithm(block, scale);
    broadcast(block, y, scale);
    v('Mul', y, x, y);
    scaleAndShift(work, y, x);
  });
}

interface NormalizeCall extends Caller, Record<'dst' | 'mean' | 'rstd' | 'src' | 'gamma' | 'beta', LocalTensor> {
  /** Without it, the call takes the moments itself. */
  readonly variance?: LocalTensor;
  readonly epsilon: number;
  readonly para: object;
  readonly modes?: object;
}

function runNormalize(call: NormalizeCall): void {
  const { name, dst, mean, rstd, variance, src, gamma, beta } = call;
  const { config } = modesOf(call, 'isReuseSource', 'config');
  const keys = ['isNoBeta', 'isNoGamma', 'isOnlyOutput', ...(variance ? [] : ['isOutputRstd' as const])] as const;
  const { isNoBeta, isNoGamma, isOnlyOutput } = flagsOf(config, `${name}'s config`, keys);
  if (isOnlyOutput) throw unmodelled(call, 'with isOnlyOutput, which A2 refuses,');
  const writesVariance = (config as NormConfig).isOutputRstd === false && call.block.profile.family === '950';
  const rows = paraShape(call, src, call.para);
  const plan = {
    items: rows.items,
    space: {
      fixed: (isHalf(gamma) ? 2 * rows.pitch : 0) + (variance ? 0 : roundUp(rows.items, BLOCK)),
      perItem: 2 * rows.pitch,
    },
    outputs: { dst: [dst, rows.data], ...(!variance && { mean: [mean, EACH] as const }), rstd: [rstd, EACH] },
    inputs: {
      src: [src, rows.data],
      ...(variance && { mean: [mean, EACH] as const, variance: [variance, EACH] as const }),
      gamma: [isNoGamma ? undefined : gamma, rows.weights],
      beta: [isNoBeta ? undefined : beta, rows.weights],
    },
  } as const;
  runChunks(call, plan, (work) => {
    const { block, v } = work;
    const [centred, spare] = [0, 1].map(() => takeRows(work, rows.width));
    const moments = { mean: work.part('mean'), variance: variance ? work.part('variance') : work.take(work.count) };
    const [x, scale] = [work.load('src', centred), writesVariance ? moments.variance : work.part('rstd')];
    if (variance) {
      broadcast(block, spare, moments.mean);
      v('Sub', centred, x, spare);
    } else takeMoments(work, rows, 'lanes', { x, centred, spare, ...moments });
    if (writesVariance) work.store('rstd', scale);
    v('Adds', scale, moments.variance, call.epsilon);
    invertRoot(block, scale, spare);
    broadcast(block, spare, scale);
    v('Mul', centred, centred, spare);
    scaleAndShift(work, centred, spare);
  });
  markPadding(call, dst, { ...rows, paddedRows: rows.items, rowCount: rows.items });
}

/** The leading arguments of a call. */
export type NormalizeTensors = [
  dst: LocalTensor,
  rstd: LocalTensor,
  mean: LocalTensor,
  variance: LocalTensor,
  src: LocalTensor,
  gamma: LocalTensor,
  beta: LocalTensor,
];

/** As the plain form, working in `sharedTmpBuffer` (uint8). */
export function Normalize(
  ...args: [...NormalizeTensors, sharedTmpBuffer: LocalTensor, epsilon: number, para: LayerNormPara, modes?: NormModes]
): void;
/**
 * γ·(x − `mean`)·`rstd` + β along each row, in float, and writes `rstd` = 1 / √(`variance` + ε). Those three have one
 * float for each row. For half data γ and β may be float. `dst` may not be `src`. Every chip runs A2's steps.
 */
export function Normalize(
  ...args: [...NormalizeTensors, epsilon: number, para: LayerNormPara, modes?: NormModes]
): void;
export function Normalize(...args: unknown[]): void {
  runNormalize(resolve('Normalize', args));
}

/** The leading arguments of a call. */
export type LayerNormTensors = [
  dst: LocalTensor,
  mean: LocalTensor,
  variance: LocalTensor,
  src: LocalTensor,
  gamma: LocalTensor,
  beta: LocalTensor,
];
/** The leading arguments of a call. */
export type LayerNormRstdTensors = [
  dst: LocalTensor,
  mean: LocalTensor,
  rstd: LocalTensor,
  src: LocalTensor,
  gamma: LocalTensor,
  beta: LocalTensor,
];

/** As the form with `rstd`, working in `sharedTmpBuffer` (uint8). */
export function LayerNorm(
  ...args: [
    ...LayerNormRstdTensors,
    epsilon: number,
    sharedTmpBuffer: LocalTensor,
    para: LayerNormPara,
    modes?: NormModes,
  ]
): void;
/** As the plain form, but `mean` and `rstd` = 1 / √(variance + ε) are float, as γ and β may be. `dst` may not be `src`. */
export function LayerNorm(
  ...args: [...LayerNormRstdTensors, epsilon: number, para: LayerNormPara, modes?: NormModes]
): void;
/** As the plain form, working in `sharedTmpBuffer` (uint8). */
export function LayerNorm(
  ...args: [...LayerNormTensors, sharedTmpBuffer: LocalTensor, epsilon: number, shape: NormShape, modes?: NormModes]
): void;
/**
 * γ·(x − mean) / √(variance + ε) + β along each row, in float. `mean` and `variance` get one element for each row. ε is
 * rounded to the data's type. Every chip runs A2's steps, except that those count a row's padding into its variance, of which a warning tells.
 */
export function LayerNorm(...args: [...LayerNormTensors, epsilon: number, shape: NormShape, modes?: NormModes]): void;
export function LayerNorm(...args: unknown[]): void {
  const call = resolve('LayerNorm', args);
  if (call.rstd) return runNormalize(call);
  const { dst, mean, variance, src, gamma, beta } = call;
  const reuses = modesOf(call, 'isReuseSource').isReuseSource && !isHalf(src);
  const rows = normShape(call, src, call.shape);
  const plan = {
    items: rows.items,
    split: rows.split,
    space: momentSpace(src, rows.items, rows.pitch, reuses),
    outputs: { dst: [dst, rows.data], mean: [mean, EACH], variance: [variance, EACH] },
    inputs: { src: [src, rows.data], gamma: [gamma, rows.weights], beta: [beta, rows.weights] },
    inPlace: { dst: ['src'] },
  } as const;
  checkMomentsPadding(call, rows);
  runChunks(call, plan, (work) => {
    const { block, v } = work;
    const [centred, spare] = [0, 1].map(() => takeRows(work, rows.width));
    const moments = { mean: work.target('mean'), variance: work.target('variance') };
    takeMoments(work, rows, 'lanes', { x: work.load('src', centred), centred, spare, ...moments });
    broadcast(block, spare, moments.variance);
    v('Adds', spare, spare, inTypeOf(call, src, call.epsilon));
    invertRoot(block, spare, reuses ? work.part('src') : work.take(BLOCK));
    if (reuses) work.spoil('src');
    v('Mul', centred, spare, centred);
    scaleAndShift(work, centred, spare);
    work.store('mean', moments.mean);
    work.store('variance', moments.variance);
  });
}

/** The leading arguments of a call. */
export type DeepNormTensors = [
  dst: LocalTensor,
  mean: LocalTensor,
  variance: LocalTensor,
  src: LocalTensor,
  gx: LocalTensor,
  beta: LocalTensor,
  gamma: LocalTensor,
];

/** As the plain form, working in `sharedTmpBuffer` (uint8). */
export function DeepNorm(
  ...args: [
    ...DeepNormTensors,
    sharedTmpBuffer: LocalTensor,
    alpha: number,
    epsilon: number,
    shape: NormShape,
    modes?: NormModes,
  ]
): void;
/**
 * LayerNorm of α·`src` + `gx`. β comes before γ. The third output is the **variance**, though the vendor's header names it
 * rstd. `dst` may be `src` only with `isReuseSource`. Every chip runs A2's steps.
 */
export function DeepNorm(
  ...args: [...DeepNormTensors, alpha: number, epsilon: number, shape: NormShape, modes?: NormModes]
): void;
export function DeepNorm(...args: unknown[]): void {
  const call = resolve('DeepNorm', args);
  const { dst, mean, variance, src, gx, beta, gamma } = call;
  const { isReuseSource, isBasicBlock } = modesOf(call, 'isReuseSource', 'isBasicBlock');
  const reuses = isReuseSource && !isHalf(src);
  const rows = normShape(call, src, call.shape);
  if (isBasicBlock) checkBasicBlock(call, { rowCount: rows.items, length: rows.length, pitch: rows.stride });
  const plan = {
    items: rows.items,
    split: rows.split,
    space: momentSpace(src, rows.items, rows.pitch, reuses),
    outputs: { dst: [dst, rows.data], mean: [mean, EACH], variance: [variance, EACH] },
    inputs: { src: [src, rows.data], gx: [gx, rows.data], gamma: [gamma, rows.weights], beta: [beta, rows.weights] },
    inPlace: { dst: isReuseSource ? ['src', 'gx'] : ['gx'] },
  } as const;
  runChunks(call, plan, (work) => {
    const { block, v } = work;
    const [x, spare] = [0, 1].map(() => takeRows(work, rows.width));
    const moments = { mean: work.target('mean'), variance: work.target('variance') };
    v('Muls', x, work.load('src', x), inTypeOf(call, src, call.alpha));
    v('Add', x, work.load('gx', spare), x);
    takeMoments(work, rows, isBasicBlock ? 'lanes' : 'tree', { x, centred: x, spare, ...moments });
    const scale = floatsIn(spare, work.count);
    v('Adds', scale, moments.variance, inTypeOf(call, src, call.epsilon));
    invertRoot(block, scale, reuses ? work.part('src') : work.take(BLOCK));
    if (reuses) work.spoil('src');
    broadcast(block, spare, scale);
    v('Mul', x, x, spare);
    scaleAndShift(work, x, spare);
    work.store('mean', moments.mean);
    work.store('variance', moments.variance);
  });
}
