// Sum and Mean, which go row by row, and ReduceXorSum.
import { widthOf, type View } from '../../../../machine/view.ts';
import { checkChoice, checkInteger, checkOptions } from '../../../../numeric/arguments.ts';
import { BYTES, type DType } from '../../../../numeric/dtype.ts';
import { roundUp } from '../../../../numeric/partition.ts';
import { checkShape, sizeOf, type Shape } from '../../../../numeric/shape.ts';
import { discard } from '../../ascendc/temporary-space.ts';
import type { LocalTensor } from '../../ascendc/local-tensor.ts';
import { checkApart } from '../../ascendc/overlap.ts';
import { structOf } from '../../ascendc/parameters.ts';
import { resolverOf, type Resolved } from '../../ascendc/table/resolve.ts';
import type { Block } from '../../block.ts';
import { BLOCK_BYTES, REPEAT_BYTES } from '../../cost.ts';
import { convert, reduceRows, vector } from '../../vector.ts';
import type { TmpSizes } from '../tmp-sizes.ts';
import { reusesSource, type ReduceModes } from './along-axis.ts';
import {
  at,
  blockOf,
  columnsOf,
  exactly,
  inTemporarySpace,
  lanesOf,
  paddedLength,
  reduceGroups,
  type Matrix,
} from './steps.ts';
import { SHAPES_CALLS } from './table.ts';

const resolve = resolverOf(SHAPES_CALLS);

/** `outter` rows (the vendor's spelling; by default 1) of `n` elements, each padded to `inner`, which is whole 32-byte blocks. */
export type SumParams = { outter?: number; inner: number; n: number } | readonly number[];
/** As SumParams. */
export type MeanParams = SumParams;

export interface MeanModes {
  /** With 'float32', half is added in float. */
  accType?: DType;
}

/** The operands of Sum and Mean. */
function rowsOf({ block, name, dst, src, params }: Resolved<'Sum'>): {
  matrix: Matrix;
  operands: { dst: View; src: View };
} {
  const { outter = 1, inner, n } = structOf(params, `${name}'s params`, ['outter', 'inner', 'n']);
  const [height, pitch] = [checkInteger(outter, `${name}'s outter`), checkInteger(inner, `${name}'s inner`)];
  const length = checkInteger(n, `${name}'s n`, 1, pitch);
  const padded = paddedLength(pitch, BYTES[src.dtype]);
  if (padded !== pitch) {
    const message = `${name}'s inner is ${pitch}, and rows must be whole 32-byte blocks. Pad each row to ${padded} elements.`;
    if (height > 1) throw block.core.fault('misaligned', message);
    block.core.report({ code: 'invalid-value', subject: 'inner' }, () => message);
  }
  const matrix = { first: src.view(block, name, 'src', 0), height, length, pitch };
  const { count, layout } = columnsOf(matrix);
  const operands = { dst: dst.view(block, name, 'dst', height), src: src.view(block, name, 'src', count, layout) };
  checkApart(block, name, ['dst', operands.dst], [['src', operands.src]]);
  return { matrix, operands };
}

/** Sums each repeat into `partials`, and those again, until one sum is left for `dst`. */
function sumRow(block: Block, dst: View, row: View, partials: View): void {
  const lanes = lanesOf(row);
  for (let from = row, to; to !== dst; from = to) {
    to = from.count > lanes ? at(partials, 0, Math.ceil(from.count / lanes)) : dst;
    reduceGroups(block, 'sum', 'Whole', to, from, lanes);
  }
}

const repeatsIn = (length: number, width: number): number => Math.ceil((length * width) / REPEAT_BYTES);

function sumRows(block: Block, dst: View, src: Matrix, space: View): void {
  const partials = { ...space, dtype: dst.dtype };
  for (let row = 0; row < src.height; row++)
    sumRow(block, at(dst, row, 1), blockOf(src, row, 1, 0, src.length), partials);
}

/** A row of one repeat has no partial sums. */
const partialBytes = (length: number, width: number): number =>
  length * width > REPEAT_BYTES ? repeatsIn(length, width) * width : 0;

/** As the plain form, working in `sharedTmpBuffer` (uint8). */
export function Sum(dst: LocalTensor, src: LocalTensor, sharedTmpBuffer: LocalTensor, params: SumParams): void;
/** The sum of each row, as one tree of adjacent pairs, rounded in the data's type. A2's steps run on every chip. */
export function Sum(dst: LocalTensor, src: LocalTensor, params: SumParams): void;
export function Sum(...args: unknown[]): void {
  const call = resolve('Sum', args);
  const { block, name, src } = call;
  if (!block.runs('vector', name)) return;
  const { matrix, operands } = rowsOf(call);
  const bytes = partialBytes(matrix.length, BYTES[src.dtype]);
  const inRegisters = block.profile.mathsInRegisters;
  const use = { bytes, operands, inRegisters, lacksLastBarrier: bytes === 0 };
  inTemporarySpace(call, use, (space) => sumRows(block, operands.dst, matrix, space));
}

function meansInFloat(block: Block, dst: View, src: Matrix, space: View): void {
  const floats = at({ ...space, dtype: 'float32' }, 0, src.length);
  const [sum, mean] = [at(floats, src.pitch, 1), at({ ...space, dtype: 'float16' }, 0, 1)];
  for (let row = 0; row < src.height; row++) {
    convert(block, floats, blockOf(src, row, 1, 0, src.length));
    sumRow(block, sum, floats, sum);
    vector(block, 'Muls', sum, sum, 1 / src.length);
    convert(block, mean, sum);
    // Only a reduction can write one element that is not aligned.
    sumRow(block, at(dst, row, 1), mean, mean);
  }
}

/** As the plain form, working in `sharedTmpBuffer` (uint8). */
export function Mean(
  dst: LocalTensor,
  src: LocalTensor,
  sharedTmpBuffer: LocalTensor,
  params: MeanParams,
  modes?: MeanModes,
): void;
/** The mean of each row: Sum's steps, times 1/n. In half the sum overflows, unless `accType` is 'float32'. A2's steps run on every chip. */
export function Mean(dst: LocalTensor, src: LocalTensor, params: MeanParams, modes?: MeanModes): void;
export function Mean(...args: unknown[]): void {
  const call = resolve('Mean', args);
  const { block, name, src, sharedTmpBuffer, modes = {} } = call;
  const { accType = src.dtype } = checkOptions<MeanModes>(modes, `${name}'s modes`, ['accType']);
  const width = BYTES[checkChoice(accType, `${name}'s accType`, [...new Set([src.dtype, 'float32' as const])])];
  if (!block.runs('vector', name)) return;
  const { matrix, operands } = rowsOf(call);
  const { length, pitch } = matrix;
  const widens = accType !== src.dtype;
  const needed = widens ? (pitch + repeatsIn(length, width)) * width : partialBytes(length, width);
  const inRegisters = block.profile.mathsInRegisters;
  // For long rows the vendor's size is too little. Its code runs all the same, and writes past the buffer.
  const advised = GetMeanMaxMinTmpSize(length, BYTES[src.dtype], width).minValue;
  const bytes = sharedTmpBuffer && !inRegisters ? Math.min(needed, advised) : needed;
  inTemporarySpace(call, { bytes, operands, inRegisters, lacksLastBarrier: true }, (space) => {
    if (needed > space.count) {
      block.core.report({ code: 'wider-than-asked', subject: name }, () => {
        const cause = `GetMeanMaxMinTmpSize counts each partial sum as one byte. Give it ${roundUp(needed, BLOCK_BYTES)}.`;
        return `${name} writes ${needed} bytes of temporary space, and its sharedTmpBuffer has ${space.count}. ${cause}`;
      });
    }
    (widens ? meansInFloat : sumRows)(block, operands.dst, matrix, space);
    if (!widens) vector(block, 'Muls', operands.dst, operands.dst, Math.fround(1 / length));
    return needed;
  });
}

/** The bytes of `sharedTmpBuffer` that the vendor gives Sum for rows of `n` elements. */
export function GetSumMaxMinTmpSize(n: number, typeSize: number): TmpSizes {
  const width = checkChoice(typeSize, "GetSumMaxMinTmpSize's typeSize", [2, 4]);
  return exactly(roundUp(repeatsIn(checkInteger(n, "GetSumMaxMinTmpSize's n", 1), width) * width, BLOCK_BYTES));
}

/** The bytes of `sharedTmpBuffer` that the vendor gives Mean. They are too few for rows of more than 2 KiB in `accTypeSize`. */
export function GetMeanMaxMinTmpSize(n: number, srcTypeSize: number, accTypeSize: number): TmpSizes {
  checkInteger(n, "GetMeanMaxMinTmpSize's n", 1);
  checkChoice(srcTypeSize, "GetMeanMaxMinTmpSize's srcTypeSize", [2, 4]);
  checkChoice(accTypeSize, "GetMeanMaxMinTmpSize's accTypeSize", [...new Set([srcTypeSize, 4])]);
  const floats = accTypeSize > srcTypeSize ? paddedLength(n, srcTypeSize) * accTypeSize : 0;
  return exactly(floats + roundUp(repeatsIn(n, accTypeSize), BLOCK_BYTES));
}

/** ReduceXorSum cuts its temporary space into slices of whole multiples of this many elements. */
const SLICE_UNIT = 32;

/** As the plain form, working in `sharedTmpBuffer` (uint8). */
export function ReduceXorSum(
  dst: LocalTensor,
  src0: LocalTensor,
  src1: LocalTensor,
  sharedTmpBuffer: LocalTensor,
  count: number,
  modes?: ReduceModes,
): void;
/** The sum of `src0` xor `src1`, into dst[0]. The int16 terms are added in float, and the result saturates. A2's steps run on every chip. */
export function ReduceXorSum(
  dst: LocalTensor,
  src0: LocalTensor,
  src1: LocalTensor,
  count: number,
  modes?: ReduceModes,
): void;
export function ReduceXorSum(...args: unknown[]): void {
  const call = resolve('ReduceXorSum', args);
  const { block, name } = call;
  const count = checkInteger(call.count, `${name}'s count`, 1);
  const slices = reusesSource(name, call.modes) ? 2 : 3;
  if (!block.runs('vector', name)) return;
  const dst = call.dst.view(block, name, 'dst', 1);
  const [src0, src1] = (['src0', 'src1'] as const).map((role) => call[role].view(block, name, role, count));
  checkApart(block, name, ['dst', dst], Object.entries({ src0, src1 }));
  const slice = roundUp(count, SLICE_UNIT);
  const bytes = slices * slice * widthOf(dst.dtype);
  const inRegisters = block.profile.mathsInRegisters;
  inTemporarySpace(call, { bytes, operands: { dst, src0, src1 }, inRegisters }, (space) => {
    const [both, either] = [0, slice].map((first) => at({ ...space, dtype: dst.dtype }, first, count));
    const floats: View = { ...both, dtype: 'float32' };
    vector(block, 'And', both, src0, src1);
    vector(block, 'Or', either, src0, src1);
    vector(block, 'Not', both, both);
    vector(block, 'And', either, both, either);
    convert(block, floats, either);
    reduceRows(block, 'sum', at(floats, 0, 1), floats);
    convert(block, dst, at(floats, 0, 1), 'CAST_ROUND');
  });
  if (slices === 2) discard(block, name, src1);
}

/** The bytes of `sharedTmpBuffer` that the vendor gives ReduceXorSum. Past 128 elements, round the shape up to a multiple of 32. */
export function GetReduceXorSumMaxMinTmpSize(srcShape: Shape, typeSize: number, isReuseSource: boolean): TmpSizes {
  const bytes = sizeOf(checkShape(srcShape)) * checkChoice(typeSize, "GetReduceXorSumMaxMinTmpSize's typeSize", [2]);
  return exactly((isReuseSource ? 2 : 3) * Math.max(bytes, REPEAT_BYTES));
}
