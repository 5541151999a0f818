// The library's loads of one base tile from L1 into L0A or L0B, in as few instructions as each chip allows.
import { roundUp } from '../../../numeric/partition.ts';
import type { LocalTensor } from '../ascendc/local-tensor.ts';
import { UINT8_MAX } from '../ascendc/parameters.ts';
import type { Block } from '../block.ts';
import { traitsOf } from '../cube/chip.ts';
import { LoadData, LoadDataWithTranspose } from '../cube/index.ts';
import type { Staged } from './staging.ts';
import { BITS, perBlock, ROWS, unitsOf, type MatmulType } from './types.ts';

/** A tile's place within the strips that hold it, and its padded size, by their rows and columns. */
interface Cut {
  readonly src: LocalTensor;
  /** A fractal's columns. */
  readonly width: number;
  readonly srcRows: number;
  readonly srcColumns: number;
  readonly row: number;
  readonly column: number;
  readonly rows: number;
  readonly columns: number;
}

const startOf = ({ src, width, srcRows, row, column }: Cut, strip: number = 0): LocalTensor =>
  src.offset((column + strip * width) * srcRows + row * width);

/** A2's image load cuts out any part of a matrix. It transposes for L0B always, and for L0A when asked. */
function loadAsImage(dst: LocalTensor, cut: Cut, enTranspose: boolean): void {
  const { srcRows, srcColumns, row, column, rows, columns } = cut;
  const params = {
    l1H: 1,
    l1W: srcRows,
    channelSize: srcColumns,
    mStartPt: row,
    kStartPt: column,
    mExtension: rows,
    kExtension: columns,
    enTranspose,
  };
  LoadData(dst, cut.src, params);
}

/** L0B has the layout of L1, so B stored as [N, K] needs only its fractals gathered. */
function loadStrips(dst: LocalTensor, cut: Cut): void {
  const { width, srcRows, rows, columns } = cut;
  const [down, across, fractal] = [rows / ROWS, columns / width, ROWS * width];
  if (rows === srcRows && down * across <= UINT8_MAX)
    return LoadData(dst, startOf(cut), { repeatTimes: down * across, srcStride: 1 });
  if (down >= across) {
    for (let i = 0; i < across; i++)
      LoadData(dst.offset(i * down * fractal), startOf(cut, i), { repeatTimes: down, srcStride: 1 });
    return;
  }
  const params = { repeatTimes: across, srcStride: srcRows / ROWS, dstGap: down - 1 };
  for (let i = 0; i < down; i++) LoadData(dst.offset(i * fractal), startOf(cut).offset(i * fractal), params);
}

/** Types of 8 and 4 bits are transposed in squares, each of several fractals. */
function loadSquares(dst: LocalTensor, cut: Cut): void {
  const { width, srcRows, rows, columns } = cut;
  const [down, across, square] = [rows / width, columns / width, width * width];
  if (dst.space === 'L0A') {
    const params = { repeatTimes: down, srcStride: 1, dstGap: 0, dstFracGap: down - 1 };
    for (let i = 0; i < across; i++) LoadDataWithTranspose(dst.offset(i * down * square), startOf(cut, i), params);
    return;
  }
  const params = { repeatTimes: across, srcStride: srcRows / width, dstGap: width / ROWS - 1, dstFracGap: 0 };
  for (let i = 0; i < down; i++)
    LoadDataWithTranspose(dst.offset(i * across * square), startOf(cut).offset(i * square), params);
}

/** The 950's L0A and L0B both have the layout of L1, and one instruction fills either. */
function loadWhole(dst: LocalTensor, cut: Cut, ifTranspose: boolean): void {
  const { width, srcRows, rows, columns } = cut;
  const steps = { mStep: rows / ROWS, kStep: columns / width, srcStride: srcRows / ROWS };
  LoadData(dst, startOf(cut), {
    mStartPosition: 0,
    kStartPosition: 0,
    ...steps,
    dstStride: (ifTranspose ? columns : rows) / ROWS,
    ifTranspose,
  });
}

/** The tile starts at `outerStart` and `kStart` of the core's share. */
export function loadTile(
  block: Block,
  dst: LocalTensor,
  type: MatmulType,
  staged: Staged,
  outerStart: number,
  outer: number,
  kStart: number,
  k: number,
): void {
  const { tensor: src, kRows, outerSize, kSize } = staged;
  const [width, units] = [perBlock(type.dtype), unitsOf(type.dtype, kRows)];
  const [outerAt, kAt] = [outerStart - staged.outerStart, kStart - staged.kStart];
  if (type.format === 'VECTOR')
    return LoadData(dst, src.offset(kAt), { repeatTimes: Math.ceil(k / (ROWS * width)), srcStride: 1 });
  const [outerPadded, kPadded] = [roundUp(outer, units.outer), roundUp(k, units.k)];
  const cut: Cut = kRows
    ? {
        src,
        width,
        srcRows: kSize,
        srcColumns: outerSize,
        row: kAt,
        column: outerAt,
        rows: kPadded,
        columns: outerPadded,
      }
    : {
        src,
        width,
        srcRows: outerSize,
        srcColumns: kSize,
        row: outerAt,
        column: kAt,
        rows: outerPadded,
        columns: kPadded,
      };
  if (cut.column % width !== 0) {
    const base = dst.space === 'L0A' ? 'baseM' : 'baseN';
    const inside = `a tile starts at column ${cut.column} of its buffer in L1, inside a strip of ${width} ${type.dtype} elements`;
    throw block.core.fault('bad-tiling', `With the Matmul's tiling, ${inside}. Make ${base} a multiple of ${width}.`);
  }
  if (traitsOf(block.profile).hasNewerForms) loadWhole(dst, cut, kRows);
  else if (kRows && BITS[type.dtype] <= 8) loadSquares(dst, cut);
  else if (kRows || dst.space === 'L0A') loadAsImage(dst, cut, kRows && dst.space === 'L0A');
  else loadStrips(dst, cut);
}
