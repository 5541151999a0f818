// What the norms along rows share: their shape, and the steps from data to moments and on to the result.
import type { View } from '../../../../machine/view.ts';
import { checkInteger } from '../../../../numeric/arguments.ts';
import { BYTES } from '../../../../numeric/dtype.ts';
import { roundUp } from '../../../../numeric/partition.ts';
import { arithmeticOf } from '../../arithmetic.ts';
import type { Caller } from '../../ascendc/temporary-space.ts';
import type { LocalTensor } from '../../ascendc/local-tensor.ts';
import { structOf } from '../../ascendc/parameters.ts';
import { BLOCK_BYTES } from '../../cost.ts';
import { broadcast, reduceTree, sumByLane } from './folds.ts';
import { shapeFields } from './modes.ts';
import { BLOCK, checkPitch, columnsOf, isHalf, matrix, repeated } from './row-wise.ts';
import { shared, type Placement, type SpaceNeeded, type Work } from './work.ts';

export interface NormRows {
  /** The rows, or 0 if they are empty. */
  readonly items: number;
  /** The rows in a chunk, where a tiling says so. */
  readonly split?: number;
  /** From one row to the next: in the operands, and in the temporary floats. */
  readonly stride: number;
  readonly pitch: number;
  /** Sums cover a row's `length` elements of data. The other steps go on to the end of its last block, at `width`. */
  readonly length: number;
  readonly width: number;
  readonly data: Placement;
  /** Of γ and β. */
  readonly weights: Placement;
}

function rowsOf(call: Caller, src: LocalTensor, count: number, pitch: number, length: number, field: string): NormRows {
  checkPitch(call, src, count, pitch, field);
  const width = Math.min(pitch, roundUp(length, BLOCK_BYTES / BYTES[src.dtype]));
  const padded = roundUp(pitch, BLOCK);
  return {
    items: length && count,
    stride: pitch,
    pitch: padded,
    length,
    width,
    data: matrix(width, pitch),
    weights: shared(width),
  };
}

export function normShape(call: Caller, src: LocalTensor, shape: unknown): NormRows {
  const { name } = call;
  const fields = shapeFields(shape, `${name}'s shape`, ['bLength', 'sLength', 'hLength', 'originalHLength'], ['split']);
  const count = checkInteger(fields.bLength, `${name}'s bLength`) * checkInteger(fields.sLength, `${name}'s sLength`);
  const pitch = checkInteger(fields.hLength, `${name}'s hLength`);
  const length = checkInteger(fields.originalHLength ?? pitch, `${name}'s originalHLength`, 0, pitch);
  const split = checkInteger(fields.split ?? 0, `The rows in a chunk of ${name}'s tiling`);
  return { ...rowsOf(call, src, count, pitch, length, 'originalHLength'), split };
}

/** In these forms no step gives the padding a meaning. */
export function paraShape(call: Caller, src: LocalTensor, para: unknown): NormRows {
  const { name } = call;
  const fields = structOf(para, `${name}'s para`, ['aLength', 'rLength', 'rLengthWithPadding']);
  const length = checkInteger(fields.rLength, `${name}'s rLength`);
  const pitch = checkInteger(fields.rLengthWithPadding ?? length, `${name}'s rLengthWithPadding`, length);
  const rows = rowsOf(call, src, checkInteger(fields.aLength, `${name}'s aLength`), pitch, length, 'rLength');
  return { ...rows, width: length, data: matrix(length, pitch), weights: shared(length) };
}

/** For a scalar that the vendor declares in the data's type. In half, an ε of 1e-8 is 0. */
export const inTypeOf = ({ block }: Caller, data: LocalTensor, scalar: number): number =>
  arithmeticOf(block.profile, data.dtype).round(scalar);

/** Three float copies of each item, of which the source may be one, and for half data all the means and variances. */
export function momentSpace(src: LocalTensor, items: number, floats: number, reuses: boolean): SpaceNeeded {
  return { fixed: isHalf(src) ? 2 * roundUp(items, BLOCK) : 0, perItem: (reuses ? 2 : 3) * floats };
}

/** It overwrites `terms`. */
export function sumRows(work: Work, rows: NormRows, order: 'lanes' | 'tree', sums: View, terms: View): void {
  const data = columnsOf(terms, rows.width, rows.length);
  if (order === 'lanes') sumByLane(work.block, sums, data);
  else reduceTree(work.block, 'sum', sums, data);
}

/** Writes each row's mean and variance, as sums of terms that are scaled first, and leaves x − mean in `centred`. */
export function takeMoments(
  work: Work,
  rows: NormRows,
  order: 'lanes' | 'tree',
  { x, centred, spare, mean, variance }: Record<'x' | 'centred' | 'spare' | 'mean' | 'variance', View>,
): void {
  const { block, v } = work;
  v('Muls', spare, x, 1 / rows.length);
  sumRows(work, rows, order, mean, spare);
  broadcast(block, spare, mean);
  v('Sub', centred, x, spare);
  v('Mul', spare, centred, centred);
  v('Muls', spare, spare, 1 / rows.length);
  sumRows(work, rows, order, variance, spare);
}

/** dst = γ · `values` + β, with whichever of the two the call has. It overwrites `values` and `spare`. */
export function scaleAndShift(work: Work, values: View, spare: View): void {
  const steps = (
    [
      ['Mul', 'gamma'],
      ['Add', 'beta'],
    ] as const
  ).filter(([, role]) => work.has(role));
  let result = values;
  steps.forEach(([instruction, role], at) => {
    if (at === steps.length - 1) result = work.target('dst', values);
    work.v(instruction, result, values, repeated(work.load(role, spare), work.count));
  });
  work.store('dst', result);
}
