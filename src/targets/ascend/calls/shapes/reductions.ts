// The reductions by pattern that have no basic form, and the sizes of temporary space for all of them.
import { checkEnum, ReducePattern } from '../../ascendc/enums.ts';
import { BYTES, checkDType, type DType } from '../../../../numeric/dtype.ts';
import { checkFlag } from '../../ascendc/library.ts';
import { resolverOf } from '../../ascendc/table/resolve.ts';
import { BLOCK_BYTES, REPEAT_BYTES } from '../../cost.ts';
import type { TmpSizes } from '../tmp-sizes.ts';
import { foldFor, matrixShapeOf, reduceAlongAxis, type AxisReduction, type ReduceAlongAxis } from './along-axis.ts';
import { exactly, foldOf, paddedLength } from './steps.ts';
import { SHAPES_CALLS } from './table.ts';

const resolve = resolverOf(SHAPES_CALLS);

/** The mean of each row (`Pattern.Reduce.AR`) or column (`RA`) of floats: ReduceSum's steps, times 1/n. A2's steps run on every chip. */
export const ReduceMean: ReduceAlongAxis = (...args: unknown[]) => reduceAlongAxis(resolve('ReduceMean', args));

/** The product of each row (`Pattern.Reduce.AR`) or column (`RA`) of floats, by halving. A2's steps run on every chip. */
export const ReduceProd: ReduceAlongAxis = (...args: unknown[]) => reduceAlongAxis(resolve('ReduceProd', args));

/** Whether any element of each row (`Pattern.Reduce.AR`) or column (`RA`) is 1. All are 0 or 1. A2's steps run on every chip. */
export const ReduceAny: ReduceAlongAxis = (...args: unknown[]) => reduceAlongAxis(resolve('ReduceAny', args));

/** Whether every element of each row (`Pattern.Reduce.AR`) or column (`RA`) is 1. All are 0 or 1. A2's steps run on every chip. */
export const ReduceAll: ReduceAlongAxis = (...args: unknown[]) => reduceAlongAxis(resolve('ReduceAll', args));

export type ReduceTmpSize = (
  srcShape: readonly number[],
  dataType: DType,
  pattern: ReducePattern,
  isSrcInnerPad: boolean,
  isReuseSource: boolean,
) => TmpSizes;

/** The vendor's figures, which for one row and for products are somewhat more than the call works in. */
const sizesFor =
  (name: AxisReduction): ReduceTmpSize =>
  (srcShape, dataType, pattern, _isSrcInnerPad, isReuseSource) => {
    const helper = `Get${name}MaxMinTmpSize`;
    const [height, length] = matrixShapeOf(srcShape, helper);
    const width = BYTES[checkDType(dataType, `${helper}'s dataType`)];
    const fold = foldFor(name, dataType, checkEnum(pattern, `${helper}'s pattern`, ReducePattern));
    if (checkFlag(isReuseSource, `${helper}'s isReuseSource`)) return exactly(fold.bytes(height, length, width, true));
    if (pattern === 'RA') return exactly(Math.max(1, foldOf(height)) * paddedLength(length, width) * width);
    const kept = foldOf(height === 1 ? length + 1 : length) * width;
    if (name === 'ReduceProd') return exactly(REPEAT_BYTES + height * BLOCK_BYTES + Math.max(BLOCK_BYTES, kept));
    const bytes = fold.bytes(height, length, width, false);
    return exactly(bytes > 0 && (name === 'ReduceSum' || name === 'ReduceMean') ? height * kept : bytes);
  };

/** The bytes of `sharedTmpBuffer` that the vendor gives ReduceSum along an axis. */
export const GetReduceSumMaxMinTmpSize: ReduceTmpSize = sizesFor('ReduceSum');
/** The bytes of `sharedTmpBuffer` that the vendor gives ReduceMean along an axis. */
export const GetReduceMeanMaxMinTmpSize: ReduceTmpSize = sizesFor('ReduceMean');
/** The bytes of `sharedTmpBuffer` that the vendor gives ReduceMax along an axis. */
export const GetReduceMaxMaxMinTmpSize: ReduceTmpSize = sizesFor('ReduceMax');
/** The bytes of `sharedTmpBuffer` that the vendor gives ReduceMin along an axis. */
export const GetReduceMinMaxMinTmpSize: ReduceTmpSize = sizesFor('ReduceMin');
/** The bytes of `sharedTmpBuffer` that the vendor gives ReduceProd along an axis. */
export const GetReduceProdMaxMinTmpSize: ReduceTmpSize = sizesFor('ReduceProd');
/** The bytes of `sharedTmpBuffer` that the vendor gives ReduceAny along an axis. */
export const GetReduceAnyMaxMinTmpSize: ReduceTmpSize = sizesFor('ReduceAny');
/** The bytes of `sharedTmpBuffer` that the vendor gives ReduceAll along an axis. */
export const GetReduceAllMaxMinTmpSize: ReduceTmpSize = sizesFor('ReduceAll');
