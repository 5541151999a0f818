// CumSum: an Add for each row. Along rows, the matrix is first transposed.
import { widthOf, type View } from '../../../../machine/view.ts';
import { checkChoice, checkInteger, checkOptions } from '../../../../numeric/arguments.ts';
import { roundUp } from '../../../../numeric/partition.ts';
import { checkEnum } from '../../ascendc/enums.ts';
import { checkFlag } from '../../ascendc/library.ts';
import type { LocalTensor } from '../../ascendc/local-tensor.ts';
import { checkOverlap } from '../../ascendc/overlap.ts';
import { structOf } from '../../ascendc/parameters.ts';
import { resolverOf } from '../../ascendc/table/resolve.ts';
import type { Block } from '../../block.ts';
import { notModelled } from '../../support.ts';
import { convert, vector } from '../../vector.ts';
import type { TmpSizes } from '../tmp-sizes.ts';
import { CumSumAlgorithm } from './enums.ts';
import { at, axesOf, blockOf, exactly, inTemporarySpace, matrixAt, paddedLength, type Matrix } from './steps.ts';
import { SHAPES_CALLS } from './table.ts';
import { SIDE, transposeBack, transposeInto } from './tiles.ts';

const resolve = resolverOf(SHAPES_CALLS);

/** `outter` rows (the vendor's spelling) of `inner` elements, which are whole 32-byte blocks. */
export type CumSumInfo = { outter: number; inner: number } | readonly number[];

/** With no config at all, `outputLastRow` is true. */
export interface CumSumConfig {
  /** Sums along each row, which is the default, or else down each column. */
  isLastAxis?: boolean;
  /** It has no effect. */
  isReuseSource?: boolean;
  /** Copies the last row of `dst` to `lastRow`. */
  outputLastRow?: boolean;
  algorithm?: CumSumAlgorithm;
}

/** Each row of `sums` from the second on becomes the row before it plus that row of `terms`. */
function addDown(block: Block, sums: Matrix, terms: Matrix = sums): void {
  const rowOf = (matrix: Matrix, row: number): View => blockOf(matrix, row, 1, 0, sums.length);
  for (let row = 1; row < sums.height; row++)
    vector(block, 'Add', rowOf(sums, row), rowOf(sums, row - 1), rowOf(terms, row));
}

/** Half is added in float, in `space`. */
function sumColumns(block: Block, dst: View, src: Matrix, space: View): void {
  const { height, length, pitch } = src;
  if (dst.dtype === 'float32') {
    if (dst.address !== src.first.address) vector(block, 'Adds', at(dst, 0, length), at(src.first, 0, length), 0);
    return addDown(block, { ...src, first: dst }, src);
  }
  const floats = at({ ...space, dtype: 'float32' }, 0, height * pitch);
  convert(block, floats, at(src.first, 0, floats.count));
  addDown(block, { ...src, first: floats });
  convert(block, at(dst, 0, floats.count), floats);
}

function sumRows(block: Block, dst: View, src: Matrix, space: View): void {
  const { height, length } = src;
  const pitch = roundUp(height, SIDE);
  const columns = matrixAt(space, 0, length, height, pitch);
  const result = matrixAt(space, length * pitch, height, length);
  const isTall = height === pitch && height > length;
  transposeInto(block, columns, src, isTall);
  sumColumns(block, columns.first, columns, result.first);
  transposeBack(block, result, columns, isTall);
  vector(block, 'Adds', at(dst, 0, height * length), at(result.first, 0, height * length), 0);
}

function sizesOf(height: number, length: number, width: number, isLastAxis: boolean): TmpSizes {
  if (!isLastAxis) return exactly(width === 2 ? height * length * 4 : 0);
  // The transpose, and then the same in float or the result.
  const rowBytes = length * (width + 4);
  return { maxValue: roundUp(height, SIDE) * rowBytes, minValue: SIDE * rowBytes };
}

/** As the plain form, working in `sharedTmpBuffer` (uint8). */
export function CumSum(
  dst: LocalTensor,
  lastRow: LocalTensor,
  src: LocalTensor,
  sharedTmpBuffer: LocalTensor,
  info: CumSumInfo,
  modes?: CumSumConfig,
): void;
/** Running sums along each row or down each column, added one by one in float. `dst` may be `src`. A2's steps run on every chip. */
export function CumSum(
  dst: LocalTensor,
  lastRow: LocalTensor,
  src: LocalTensor,
  info: CumSumInfo,
  modes?: CumSumConfig,
): void;
export function CumSum(...args: unknown[]): void {
  const call = resolve('CumSum', args);
  const { block, name, modes = { outputLastRow: true } } = call;
  const config = checkOptions<CumSumConfig>(modes, `${name}'s config`, [
    'isLastAxis',
    'isReuseSource',
    'outputLastRow',
    'algorithm',
  ]);
  const isLastAxis = checkFlag(config.isLastAxis ?? true, `${name}'s isLastAxis`);
  const algorithm = checkEnum(
    config.algorithm ?? 'CUMSUM_ALGORITHM_LINEBYLINE',
    `${name}'s algorithm`,
    CumSumAlgorithm,
  );
  if (!block.runs('vector', name)) return;
  if (algorithm === 'CUMSUM_ALGORITHM_SKLANSKY') {
    if (block.profile.family === '950')
      throw block.core.fault('not-modelled', notModelled(`${name} with ${algorithm}`));
    block.core.report(
      { code: 'ignored-mode' },
      () => `${name} ignores ${algorithm} on ${block.profile.id}, and adds row by row.`,
    );
  }
  const info = structOf(call.info, `${name}'s info`, ['outter', 'inner']);
  const [height, length] = (['outter', 'inner'] as const).map((field) =>
    checkInteger(info[field], `${name}'s ${field}`, 1),
  );
  const width = widthOf(call.src.dtype);
  if (paddedLength(length, width) !== length) {
    const fix = `Pad each row to ${paddedLength(length, width)} elements.`;
    throw block.core.fault('misaligned', `${name}'s inner is ${length}, and rows must be whole 32-byte blocks. ${fix}`);
  }
  const [dst, src] = (['dst', 'src'] as const).map((role) => call[role].view(block, name, role, height * length));
  const lastRow =
    checkFlag(config.outputLastRow, `${name}'s outputLastRow`) && call.lastRow.view(block, name, 'lastRow', length);
  checkOverlap(block, name, dst, [src]);

  const { minValue, maxValue } = sizesOf(height, length, width, isLastAxis);
  inTemporarySpace(call, { bytes: minValue, operands: { dst, src } }, (space) => {
    const used = isLastAxis ? Math.min(maxValue, space.count - (space.count % minValue)) : minValue;
    if (!isLastAxis) sumColumns(block, dst, matrixAt(src, 0, height, length), space);
    for (let row = 0, chunk = (used / minValue) * SIDE; isLastAxis && row < height; row += chunk) {
      const rows = matrixAt(src, row * length, Math.min(chunk, height - row), length);
      sumRows(block, at(dst, row * length, 0), rows, { ...space, dtype: src.dtype });
    }
    if (lastRow) vector(block, 'Adds', lastRow, at(dst, dst.count - length, length), 0);
    return used;
  });
}

/** The vendor's sizes of CumSum's `sharedTmpBuffer`. Along rows, the least takes 16 rows at a time. */
export function GetCumSumMaxMinTmpSize(srcShape: readonly number[], typeSize: number, isLastAxis: boolean): TmpSizes {
  const name = 'GetCumSumMaxMinTmpSize';
  const [height, length] = axesOf(srcShape, `${name}'s srcShape`, '[rows, columns]', [2]);
  return sizesOf(
    height,
    length,
    checkChoice(typeSize, `${name}'s typeSize`, [2, 4]),
    checkFlag(isLastAxis, `${name}'s isLastAxis`),
  );
}
