// SoftMax, and the calls that are made of its steps.
import { viewOf } from '../../../../machine/view.ts';
import { checkInteger, checkOptions } from '../../../../numeric/arguments.ts';
import { BYTES } from '../../../../numeric/dtype.ts';
import { checkFlag } from '../../ascendc/library.ts';
import type { Caller } from '../../ascendc/temporary-space.ts';
import type { LocalTensor } from '../../ascendc/local-tensor.ts';
import { resolverOf } from '../../ascendc/table/resolve.ts';
import { BLOCK_BYTES } from '../../cost.ts';
import { duplicate } from '../../vector.ts';
import { modesOf } from './modes.ts';
import { isHalf, REPEAT } from './row-wise.ts';
import {
  blockOf,
  BLOCKS,
  BLOCKS_IN,
  runSoftMax,
  softMaxShape,
  type ShapeFlags,
  type SoftMaxShape,
} from './softmax-rows.ts';
import type { SoftmaxModes, SoftMaxShapeInfo } from './softmax-types.ts';
import { NORMS_CALLS } from './table.ts';

const resolve = resolverOf(NORMS_CALLS);

interface SoftMaxCall extends Caller {
  readonly dst: LocalTensor;
  readonly src: LocalTensor;
  readonly sum?: LocalTensor;
  readonly max?: LocalTensor;
}

/** @internal */
export function runPlainSoftMax(call: SoftMaxCall, shape: SoftMaxShape, variant?: 'logarithm' | 'spoils'): void {
  const { dst, src, sum, max } = call;
  const plan = {
    space: { perItem: blockOf(sum) + REPEAT + (isHalf(src) ? shape.pitch : 0) },
    outputs: { dst: [dst, shape.data], sum: [sum, BLOCKS], max: [max, BLOCKS] },
    inputs: { src: [src, shape.data] },
    inPlace: { dst: variant === 'logarithm' ? [] : ['src'] },
    hasFirstBarrier: true,
    lacksLastBarrier: isHalf(src) || !(variant === 'logarithm' || (sum && shape.isBasic)),
  } as const;
  runSoftMax(call, shape, plan, (rows) => {
    const { work } = rows;
    const x = work.load('src');
    const [y, spare, room] = [work.target('dst', x), rows.statistic(), work.take(work.count * REPEAT)];
    const [largest, total] = [rows.target('max', spare), rows.target('sum', spare)];
    rows.reduce('max', largest, x, room);
    rows.keep('max', largest);
    rows.exponentiate(y, x, largest);
    rows.reduce('sum', total, y, room);
    rows.keep('sum', total);
    work.v('Div', y, y, rows.spread(total));
    if (variant === 'spoils' && x.address !== y.address) work.spoil('src');
    if (variant === 'logarithm') {
      work.v('Ln', y, y);
      work.v('Muls', y, y, Math.LOG10E);
    }
    work.store('dst', y);
  });
}

/** The leading arguments of a call. */
export type SoftMaxTensors = [dst: LocalTensor, sum: LocalTensor, max: LocalTensor, src: LocalTensor];

/** As the plain form, and fills a 32-byte block of `sum` and of `max` for each row. It works in `sharedTmpBuffer` (uint8). */
export function SoftMax(
  ...args: [...SoftMaxTensors, sharedTmpBuffer: LocalTensor, shape: SoftMaxShapeInfo, modes?: SoftmaxModes]
): void;
/** As the plain form, and fills a 32-byte block of `sum` and of `max` for each row. For half data they may be float. */
export function SoftMax(...args: [...SoftMaxTensors, shape: SoftMaxShapeInfo, modes?: SoftmaxModes]): void;
/** As the plain form, working in `sharedTmpBuffer` (uint8). */
export function SoftMax(
  dst: LocalTensor,
  src: LocalTensor,
  sharedTmpBuffer: LocalTensor,
  shape: SoftMaxShapeInfo,
  modes?: SoftmaxModes,
): void;
/** e^(x − max) over its sum, along each row, in float. `dst` may be `src`. Every chip runs A2's steps. */
export function SoftMax(dst: LocalTensor, src: LocalTensor, shape: SoftMaxShapeInfo, modes?: SoftmaxModes): void;
export function SoftMax(...args: unknown[]): void {
  const call = resolve('SoftMax', args);
  const flags = modesOf(
    call,
    'isReuseSource',
    'isBasicBlock',
    ...(call.sum ? ['isDataFormatNZ' as const] : []),
    'config',
  );
  const spoils = flags.isReuseSource && !call.sum && call.block.profile.family === 'A2';
  const shape = softMaxShape(call, call.src, call.shape, { ...flags, keepsTail: !call.sum });
  runPlainSoftMax(call, shape, spoils ? 'spoils' : undefined);
}

/**
 * The logarithm of SoftMax **to base 10**, where PyTorch has base e: multiply by `Math.LN10` for that. It takes the
 * quotient first, so an element about 104 below the maximum of its row gives −∞. `dst` may not be `src`. Every chip
 * runs A2's steps.
 */
export function LogSoftMax(
  ...args: [...SoftMaxTensors, sharedTmpBuffer: LocalTensor, shape: SoftMaxShapeInfo, modes?: SoftmaxModes]
): void;
export function LogSoftMax(...args: unknown[]): void {
  const call = resolve('LogSoftMax', args);
  const flags = modesOf(call, 'isReuseSource', 'isDataFormatNZ');
  runPlainSoftMax(call, softMaxShape(call, call.src, call.shape, flags), 'logarithm');
}

/** For the calls that reduce nothing, and so treat the padding as data. */
function withPadding(call: Caller, src: LocalTensor, given: object, flags: ShapeFlags): SoftMaxShape {
  const { paddedRows, pitch, splitM } = softMaxShape(call, src, given, {
    ...flags,
    isBasicBlock: false,
    keepsTail: true,
  });
  return softMaxShape(call, src, { srcM: paddedRows, srcK: pitch, splitM }, { ...flags, config: {} });
}

/** The leading arguments of a call. */
export type SimpleSoftMaxTensors = [dst: LocalTensor, inSum: LocalTensor, inMax: LocalTensor, src: LocalTensor];

/** As the plain form, working in `sharedTmpBuffer` (uint8). */
export function SimpleSoftMax(
  ...args: [...SimpleSoftMaxTensors, sharedTmpBuffer: LocalTensor, shape: SoftMaxShapeInfo, modes?: SoftmaxModes]
): void;
/**
 * e^(x − `inMax`) / `inSum`, in float. Both have a 32-byte block for each row, as SoftMax writes them. `dst` may be
 * `src`. Every chip runs A2's steps.
 */
export function SimpleSoftMax(...args: [...SimpleSoftMaxTensors, shape: SoftMaxShapeInfo, modes?: SoftmaxModes]): void;
export function SimpleSoftMax(...args: unknown[]): void {
  const call = resolve('SimpleSoftMax', args);
  const { dst, inSum, inMax, src } = call;
  const shape = withPadding(
    call,
    src,
    call.shape,
    modesOf(call, 'isReuseSource', 'isBasicBlock', 'isDataFormatNZ', 'config'),
  );
  const plan = {
    hasFirstBarrier: isHalf(src) || shape.isBasic,
    lacksLastBarrier: !isHalf(src) || shape.isBasic || shape.paddedRows % shape.splitM > 0,
    space: { perItem: (isHalf(src) ? shape.pitch : 0) + (isHalf(inSum) ? blockOf(inSum) : 0) },
    outputs: { dst: [dst, shape.data] },
    inputs: { src: [src, shape.data], inSum: [inSum, BLOCKS_IN], inMax: [inMax, BLOCKS_IN] },
    inPlace: { dst: ['src'] },
  } as const;
  runSoftMax(call, isHalf(src) ? shape : { ...shape, splitM: 0 }, plan, (rows) => {
    const { work } = rows;
    const x = work.load('src');
    const y = work.target('dst', x);
    rows.exponentiate(y, x, work.load('inMax'));
    work.v('Div', y, y, rows.spread(work.load('inSum')));
    work.store('dst', y);
  });
}

/** AdjustSoftMaxRes's template flags. */
export interface AdjustSoftMaxResModes {
  /** The data lies in strips of 16 columns, each with all `srcM` rows. */
  isDataFormatNZ?: boolean;
  /** Unless it is 0, `max` has one element for each row instead of a 32-byte block. The format NZ ignores it. */
  stepSizeMode?: number;
}

/**
 * Fills with `to` each row of `softMaxRes` whose maximum has the **bits** `from`, such as 0xff7fffff for a float row that
 * is all masked. It returns whether there was such a row. The scalar unit reads each maximum.
 */
export function AdjustSoftMaxRes(
  softMaxRes: LocalTensor,
  max: LocalTensor,
  from: number,
  to: number,
  shape: SoftMaxShapeInfo,
  modes?: AdjustSoftMaxResModes,
): boolean;
export function AdjustSoftMaxRes(...args: unknown[]): boolean {
  const call = resolve('AdjustSoftMaxRes', args);
  const { block, name, softMaxRes, max, to } = call;
  if (!block.runs('vector', name)) return false;
  const modes = checkOptions((call.modes ?? {}) as AdjustSoftMaxResModes, `${name}'s modes`, [
    'isDataFormatNZ',
    'stepSizeMode',
  ]);
  const isDataFormatNZ = checkFlag(modes.isDataFormatNZ, `${name}'s isDataFormatNZ`);
  const flags = { isDataFormatNZ, config: {} };
  const dataRows = softMaxShape(call, softMaxRes, call.shape, flags).rowCount;
  const { rowCount, data } = withPadding(call, softMaxRes, call.shape, flags);
  const [size, maxSize] = [BYTES[softMaxRes.dtype], BYTES[max.dtype]];
  const from =
    checkInteger(call.from, `${name}'s from, which is the bits of a float,`, 0, 2 ** 32 - 1) % 2 ** (8 * maxSize);
  const step =
    checkInteger(modes.stepSizeMode ?? 0, `${name}'s stepSizeMode`) && !isDataFormatNZ ? 1 : BLOCK_BYTES / maxSize;
  const [, count, layout] = data(0, rowCount, size);
  const { memory, address, dtype } = softMaxRes.view(block, name, 'softMaxRes', count, layout);
  const maxima = max.view(block, name, 'max', rowCount && (rowCount - 1) * step + 1);
  let found = false;
  const steps = (): void => {
    for (let row = 0; row < rowCount; row++) {
      const at = maxima.address + row * step * maxSize;
      const bits = block.core.load(
        name,
        memory,
        at,
        isHalf(max) ? 'uint16' : 'uint32',
        block.profile.getValueCycles.value,
        row >= dataRows,
      );
      if (bits !== from) continue;
      const [offset, ...extent] = data(row, 1, size);
      duplicate(block, viewOf(memory, address + offset, dtype, ...extent), to);
      found = true;
    }
  };
  block.call(name, steps, true);
  return found;
}
