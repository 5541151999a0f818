// Welford's method: a mean and a sum of squared deviations for each lane, updated row by row and combined at the end.
import { partOf, type View } from '../../../../machine/view.ts';
import { checkInteger, checkNumber } from '../../../../numeric/arguments.ts';
import { BYTES } from '../../../../numeric/dtype.ts';
import { roundUp } from '../../../../numeric/partition.ts';
import type { Caller } from '../../ascendc/temporary-space.ts';
import type { LocalTensor } from '../../ascendc/local-tensor.ts';
import { structOf } from '../../ascendc/parameters.ts';
import { resolverOf } from '../../ascendc/table/resolve.ts';
import { BLOCK_BYTES } from '../../cost.ts';
import { convert, duplicate } from '../../vector.ts';
import { broadcast, reduceTree, sumByLane } from './folds.ts';
import { demand, flagsOf, modesOf, unmodelled } from './modes.ts';
import type { NormModes, WelfordFinalizePara, WelfordUpdateParam } from './norm-types.ts';
import { BLOCK, isHalf, REPEAT } from './row-wise.ts';
import { NORMS_CALLS } from './table.ts';
import { EACH, shared, Work } from './work.ts';

const resolve = resolverOf(NORMS_CALLS);

function checkWholeBlocks(call: Caller, data: LocalTensor, abLength: number): void {
  const unit = BLOCK_BYTES / BYTES[data.dtype];
  demand(
    call,
    abLength % unit === 0,
    'abLength',
    () => `must be a multiple of ${unit}, but it is ${abLength}. Pad the data.`,
  );
}

/** @internal The repeats of floats that WelfordUpdate needs for each repeat of data. */
export const updateBuffers = (half: boolean, isReuseSource: boolean): number => (half ? 3 : isReuseSource ? 1 : 2);

/** The leading arguments of a call. */
export type WelfordTensors = [mean: LocalTensor, variance: LocalTensor, inMean: LocalTensor, inVariance: LocalTensor];

/** As the plain form, working in `sharedTmpBuffer` (uint8). */
export function WelfordUpdate(
  ...args: [
    ...WelfordTensors,
    src: LocalTensor,
    sharedTmpBuffer: LocalTensor,
    para: WelfordUpdateParam,
    modes?: NormModes,
  ]
): void;
/**
 * For each element: `mean` = `inMean` + (x − `inMean`)·`nRec`, and `variance` = `inVariance` + (x − `inMean`)(x − `mean`),
 * which is a sum of squares and not yet divided. All but `src` are float. Every chip runs A2's steps.
 */
export function WelfordUpdate(
  ...args: [...WelfordTensors, src: LocalTensor, para: WelfordUpdateParam, modes?: NormModes]
): void;
export function WelfordUpdate(...args: unknown[]): void {
  const call = resolve('WelfordUpdate', args);
  const { block, name, mean, variance, inMean, inVariance, src } = call;
  const { isReuseSource, config } = modesOf(call, 'isReuseSource', 'config');
  const { isInplace } = flagsOf(config, `${name}'s config`, ['isInplace']);
  const para = structOf(call.para, `${name}'s para`, ['rnLength', 'abLength', 'abComputeLength', 'nRec']);
  const [rnLength, abLength] = [
    checkInteger(para.rnLength, `${name}'s rnLength`),
    checkInteger(para.abLength, `${name}'s abLength`),
  ];
  const items = checkInteger(para.abComputeLength, `${name}'s abComputeLength`, 0, abLength);
  const nRec = checkNumber(para.nRec, `${name}'s nRec`);
  demand(call, rnLength === 1, 'rnLength', () => `must be 1, but it is ${rnLength}. Call it once for each row.`);
  demand(call, items > 0, 'abComputeLength', () => 'is 0. Leave out the call where there is nothing to update.');
  checkWholeBlocks(call, src, abLength);
  const reuses = isReuseSource && !isHalf(src);
  const plan = {
    items,
    space: { perItem: updateBuffers(isHalf(src), reuses), unit: REPEAT },
    outputs: { mean: [mean, EACH], variance: [variance, EACH] },
    inputs: { inMean: [inMean, EACH], inVariance: [inVariance, EACH], src: [src, EACH] },
    // Working in the source, the steps read inMean again after they have written mean.
    inPlace: isInplace ? { mean: reuses ? [] : ['inMean'], variance: ['inVariance'] } : undefined,
    hasFirstBarrier: true,
  } as const;
  Work.run(call, plan, (work) => {
    const { v } = work;
    const copied = isInplace ? Math.min(abLength, roundUp(abLength - items, BLOCK)) : 0;
    const end = (role: 'mean' | 'variance' | 'inMean' | 'inVariance'): View =>
      partOf(call[role].view(block, name, role, abLength), abLength - copied, copied);
    if (copied > 0) {
      convert(block, end('mean'), end('inMean'));
      convert(block, end('variance'), end('inVariance'));
    }
    work.eachChunk(() => {
      const [x, before, after] = [work.load('src'), work.part('inMean'), work.part('mean')];
      const step = work.take(work.count);
      const deviation = reuses ? step : work.take(work.count);
      v('Sub', deviation, x, before);
      v('Muls', step, deviation, nRec);
      v('Add', after, step, before);
      v('Sub', step, x, after);
      if (reuses) v('Sub', x, x, before);
      v('Mul', step, reuses ? x : deviation, step);
      v('Add', work.part('variance'), step, work.part('inVariance'));
      if (reuses) work.spoil('src');
    });
  });
}

/** The sum of the terms of all chunks, as the first float of `partials`. */
function sumOfChunks(work: Work, partials: View, termsOfChunk: () => View): View {
  const total = partOf(partials, 0, 1);
  let held = 0;
  const combine = (): void => {
    reduceTree(work.block, 'sum', total, partOf(partials, 0, held));
    held = 1;
  };
  work.eachChunk(() => {
    sumByLane(work.block, partOf(partials, held++, 1), termsOfChunk());
    if (held === partials.count) combine();
  });
  combine();
  return total;
}

const COUNTS = ['rnLength', 'abLength', 'headCount', 'headCountLength', 'tailCount', 'tailCountLength'] as const;

/** As the form with `counts`, working in `sharedTmpBuffer` (uint8). */
export function WelfordFinalize(
  ...args: [
    ...WelfordTensors,
    counts: LocalTensor,
    sharedTmpBuffer: LocalTensor,
    para: WelfordFinalizePara,
    modes?: NormModes,
  ]
): void;
/** As the plain form, with the number of values behind each partial result in `counts` (int32). */
export function WelfordFinalize(
  ...args: [...WelfordTensors, counts: LocalTensor, para: WelfordFinalizePara, modes?: NormModes]
): void;
/** As the plain form, working in `sharedTmpBuffer` (uint8). */
export function WelfordFinalize(
  ...args: [...WelfordTensors, sharedTmpBuffer: LocalTensor, para: WelfordFinalizePara, modes?: NormModes]
): void;
/**
 * Combines WelfordUpdate's partial results into one `mean` and one `variance`, each followed by seven zeros. All are
 * float. Every chip runs A2's steps.
 */
export function WelfordFinalize(...args: [...WelfordTensors, para: WelfordFinalizePara, modes?: NormModes]): void;
export function WelfordFinalize(...args: unknown[]): void {
  const call = resolve('WelfordFinalize', args);
  const { block, name, mean, variance, inMean, inVariance, counts } = call;
  const { config } = modesOf(call, 'isReuseSource', 'config');
  if (flagsOf(config, `${name}'s config`, ['isCorrection']).isCorrection)
    throw unmodelled(call, "with the 950's isCorrection");
  const para = structOf(call.para, `${name}'s para`, [...COUNTS, 'abRec', 'rRec']);
  const [rnLength, items, headCount, heads, tailCount, tails] = COUNTS.map((key) =>
    checkInteger(para[key], `${name}'s ${key}`),
  );
  const [abRec, rRec] = [checkNumber(para.abRec, `${name}'s abRec`), checkNumber(para.rRec, `${name}'s rRec`)];
  checkWholeBlocks(call, inMean, items);
  demand(call, !!counts || heads + tails === items, 'headCountLength', () => {
    return `and tailCountLength must add up to abLength, ${items}, but they are ${heads} and ${tails}.`;
  });
  demand(call, !!counts || tailCount > 0 || tails === 0 || block.profile.family === '950', 'tailCount', () => {
    return `is 0, so its tailCountLength must be 0 too, but that is ${tails}. Pass counts instead.`;
  });
  const isEven = !counts && (tails === 0 || tailCount === 0);
  const plan = {
    items,
    space: { fixed: 2 * REPEAT, perItem: 2, unit: REPEAT },
    outputs: { mean: [mean, shared(BLOCK)], variance: [variance, shared(BLOCK)] },
    inputs: { inMean: [inMean, EACH], inVariance: [inVariance, EACH], counts: [counts, EACH] },
  } as const;
  Work.run(call, plan, (work) => {
    const { v } = work;
    /** Times each one's count. Without `counts`, the head is weighed as the tail until `mendHead`. */
    const weigh = (dst: View, values: View): void =>
      v(counts ? 'Mul' : 'Muls', dst, values, counts ? work.load('counts') : isEven ? rnLength : tailCount);
    const mendHead = (terms: View): void => {
      const head = partOf(terms, 0, Math.max(0, Math.min(terms.count, heads - work.first)));
      if (!counts && !isEven) v('Muls', head, head, headCount / tailCount);
    };
    const centre = sumOfChunks(work, work.take(REPEAT), () => {
      const terms = work.take(work.count);
      if (!isEven) weigh(terms, work.part('inMean'));
      v('Muls', terms, isEven ? work.part('inMean') : terms, isEven ? abRec : rRec);
      mendHead(terms);
      return terms;
    });
    const spread = sumOfChunks(work, work.take(REPEAT), () => {
      const terms = work.take(work.count);
      broadcast(block, terms, centre);
      v('Sub', terms, work.part('inMean'), terms);
      v('Mul', terms, terms, terms);
      weigh(terms, terms);
      mendHead(terms);
      v('Add', terms, work.part('inVariance'), terms);
      v('Muls', terms, terms, rRec);
      return terms;
    });
    for (const [role, result] of Object.entries({ mean: centre, variance: spread })) {
      v('Adds', partOf(work.part(role), 0, 1), result, 0);
      duplicate(block, partOf(work.part(role), 1, BLOCK - 1), 0);
    }
  });
}
