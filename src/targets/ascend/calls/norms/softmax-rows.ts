// What the softmax family shares: its shape, its statistics of a block for each row, and its first steps.
import type { View } from '../../../../machine/view.ts';
import { checkInteger } from '../../../../numeric/arguments.ts';
import { checkEnum } from '../../ascendc/enums.ts';
import { checkFlag } from '../../ascendc/library.ts';
import type { Caller } from '../../ascendc/temporary-space.ts';
import type { LocalTensor } from '../../ascendc/local-tensor.ts';
import { structOf } from '../../ascendc/parameters.ts';
import { chunkedRows } from '../../chunks.ts';
import { BLOCK_BYTES } from '../../cost.ts';
import { broadcast, reduceLikeSoftMax, type Fold } from './folds.ts';
import { checkBasicBlock, demand, shapeFields } from './modes.ts';
import {
  BLOCK,
  checkPitch,
  floatsIn,
  isHalf,
  markPadding,
  matrix,
  stretched,
  STRIP,
  type PaddedRows,
} from './row-wise.ts';
import { SoftmaxMode } from './softmax-types.ts';
import { runChunks, type Placement, type Plan, type Work } from './work.ts';

export const SHAPE_FIELDS = ['srcM', 'srcK', 'oriSrcM', 'oriSrcK', 'splitM'] as const;
/** The shape that the tiling was made for. */
export const TILING_FIELDS = ['tilingM', 'tilingK'] as const;

export interface SoftMaxShape extends PaddedRows {
  readonly splitM: number;
  readonly mode: SoftmaxMode;
  /** The vendor's code takes its steps for basic blocks. */
  readonly isBasic: boolean;
  /** Of `src` and `dst`. */
  readonly data: Placement;
}

/** An output with a 32-byte block for each row. */
export const BLOCKS: Placement = (first, count, size) => [first * BLOCK_BYTES, (count * BLOCK_BYTES) / size];
/** The same as an input, of which the steps use eight elements. */
export const BLOCKS_IN: Placement = (first, count, size) => matrix(BLOCK, BLOCK_BYTES / size)(first, count, size);

/** The floats that the vendor sets aside for each row of such a statistic. */
export const blockOf = (statistic: LocalTensor | undefined): number => (isHalf(statistic) ? 2 * BLOCK : BLOCK);

const strips =
  (length: number, paddedRows: number): Placement =>
  (first, count, size) => {
    return [first * STRIP * size, count * length, chunkedRows(length, STRIP * size, STRIP, STRIP * paddedRows * size)];
  };

export interface ShapeFlags {
  readonly isBasicBlock?: boolean;
  readonly isDataFormatNZ?: boolean;
  readonly config: object;
  /** Most calls make a new tiling where theirs is for another shape. These take it as it is. */
  readonly trustsTiling?: 'always' | 'unlessChecked';
  /** Most calls' steps for basic blocks leave out the tiling's tail. */
  readonly keepsTail?: boolean;
}

/** The tiling's split, or 0 if it is for another shape. */
function splitOf(call: Caller, fields: Record<string, unknown>, trusts: ShapeFlags['trustsTiling']): number {
  const { srcM, srcK, tilingM = srcM, tilingK = srcK, splitM = 0 } = fields;
  if (tilingM === srcM && tilingK === srcK)
    return Math.min(Number(srcM), checkInteger(splitM, `${call.name}'s splitM`));
  demand(call, !trusts, 'tiling', () => {
    const cause = trusts === 'always' ? 'This form' : 'With isCheckTiling false, the call';
    const has = `is for ${tilingM} × ${tilingK} elements, and its shape is ${srcM} × ${srcK}`;
    return `${has}. ${cause} follows the tiling on a device, and gives other results. Make one for this shape.`;
  });
  return 0;
}

export function softMaxShape(call: Caller, src: LocalTensor, given: unknown, flags: ShapeFlags): SoftMaxShape {
  const { block, name } = call;
  const fields = shapeFields(given, `${name}'s shape`, SHAPE_FIELDS, TILING_FIELDS);
  const config = structOf(flags.config, `${name}'s config`, ['isCheckTiling', 'oriSrcM', 'oriSrcK', 'mode']);
  const isConstant = !!config.oriSrcM && !!config.oriSrcK;
  const [paddedRows, pitch] = [
    checkInteger(fields.srcM, `${name}'s srcM`),
    checkInteger(fields.srcK, `${name}'s srcK`),
  ];
  const length = checkInteger((isConstant ? config : fields).oriSrcK ?? pitch, `${name}'s oriSrcK`, 0, pitch);
  const rowCount = checkInteger(fields.oriSrcM ?? paddedRows, `${name}'s oriSrcM`, 0, paddedRows);
  const isNz = !!flags.isDataFormatNZ;
  if (isNz && pitch % STRIP !== 0) {
    const fix = 'Pad the rows, and give the true length as oriSrcK.';
    throw block.core.fault(
      'misaligned',
      `In the format NZ, ${name}'s srcK must be a multiple of 16, not ${pitch}. ${fix}`,
    );
  }
  checkPitch(call, src, rowCount, pitch, 'oriSrcK');
  const mode = checkEnum(config.mode ?? 'SOFTMAX_NORMAL', `${name}'s mode`, SoftmaxMode);
  // A constant shape decides for itself, but for narrow statistics.
  const ignoresFlag = isConstant && mode === 'SOFTMAX_NORMAL';
  const suits = length % 64 === 0 && length < 2048 && Number(config.oriSrcM) % 8 === 0;
  const isBasic = !isNz && (ignoresFlag ? suits : !!flags.isBasicBlock);
  const checks = checkFlag(config.isCheckTiling ?? true, `${name}'s isCheckTiling`);
  const splitM = splitOf(
    call,
    fields,
    isNz || (flags.trustsTiling === 'unlessChecked' && checks) ? undefined : flags.trustsTiling,
  );

  const tail = isBasic && splitM && !flags.keepsTail && !block.profile.libraryInRegisters ? paddedRows % splitM : 0;
  if (paddedRows - tail < rowCount) {
    demand(call, false, 'basic block', () => {
      const fix = 'Use a tiling for which IsBasicBlockInSoftMax holds, or neither isBasicBlock nor a constant shape.';
      return `takes ${splitM} of the ${paddedRows} rows at a time, and a device never writes the last ${tail}. ${fix}`;
    });
  } else if (isBasic && !ignoresFlag) {
    checkBasicBlock(call, { rowCount: paddedRows, length, pitch, split: splitM }, isHalf(src) ? 128 : 64);
  }
  const data = isNz ? strips(length, paddedRows) : matrix(length, pitch);
  return { paddedRows, rowCount, pitch, length, splitM, isBasic, isNz, mode, data };
}

/** A chunk of rows. A statistic has a block of floats for each row, or where it is `narrow` one float. */
export class SoftMaxRows {
  readonly work: Work;
  readonly #length: number;
  readonly #narrow: boolean;

  constructor(work: Work, length: number, narrow: boolean) {
    [this.work, this.#length, this.#narrow] = [work, length, narrow];
  }

  /** A temporary statistic: newly taken, or the one of that number in `room`. */
  statistic(room?: View, number: number = 0): View {
    const { count } = this.work;
    return floatsIn(room ?? this.work.take(count * BLOCK), count * (this.#narrow ? 1 : BLOCK), number * count * BLOCK);
  }

  /** Where the steps can write a statistic: in the output if it is there and float, or else in `room`. */
  target(role: string, room: View): View {
    return this.work.has(role) && this.work.part(role).dtype === 'float32' ? this.work.part(role) : room;
  }

  /** Writes a statistic to its output, if the call has one. A block of halves takes each float twice. */
  keep(role: string, statistic: View): void {
    const { work } = this;
    if (!work.has(role)) return;
    work.store(role, work.part(role).count > statistic.count ? stretched(statistic, work.count, 2 * BLOCK) : statistic);
  }

  /** `room` has 64 floats for each row, unless the rows are shorter than that. */
  reduce(fold: Fold, statistic: View, values: View, room: View): void {
    const { block, count } = this.work;
    const results = floatsIn(statistic, count);
    reduceLikeSoftMax(block, fold, results, values, room);
    if (!this.#narrow) broadcast(block, statistic, results);
  }

  /** Each row's statistic, in every column. A narrow one is first widened in `room`. */
  spread(statistic: View, room: View = statistic): View {
    const { block, count } = this.work;
    if (this.#narrow) broadcast(block, floatsIn(room, count * BLOCK), statistic);
    return stretched(this.#narrow ? room : statistic, count, this.#length);
  }

  /** `dst` = e^(`x` − each row's `max`). */
  exponentiate(dst: View, x: View, max: View, room?: View): void {
    this.work.v('Sub', dst, x, this.spread(max, room));
    this.work.v('Exp', dst, dst);
  }
}

type SoftMaxPlan = Omit<Plan, 'items' | 'split' | 'rounding'> & { readonly narrow?: boolean };

export function runSoftMax(
  call: Caller,
  shape: SoftMaxShape,
  plan: SoftMaxPlan,
  steps: (rows: SoftMaxRows) => void,
): void {
  const { rowCount, length } = shape;
  // The vendor's steps for the format NZ need another space, and mostly end in a barrier.
  const [split, lacksLastBarrier] = shape.isNz ? [0, false] : [shape.splitM, plan.lacksLastBarrier];
  // On A2 the family's casts to half round ties away from zero.
  const rounding = call.block.profile.family === 'A2' ? 'CAST_ROUND' : undefined;
  runChunks(call, { ...plan, items: length && rowCount, split, lacksLastBarrier, rounding }, (work) =>
    steps(new SoftMaxRows(work, length, !!plan.narrow)),
  );
  const [dst, placement] = plan.outputs.dst;
  if (placement === shape.data) markPadding(call, dst!, shape);
}
