// The library's Fixpipe: one base tile from L0C to its place in global memory.
import { roundUp } from '../../../numeric/partition.ts';
import type { QuantMode_t } from '../ascendc/enums.ts';
import type { GlobalTensor } from '../ascendc/global-tensor.ts';
import type { LocalTensor } from '../ascendc/local-tensor.ts';
import type { Block } from '../block.ts';
import { BLOCK_BYTES } from '../cost.ts';
import { traitsOf } from '../cube/chip.ts';
import { Fixpipe } from '../cube/index.ts';
import { asAsked, type Runs } from './askers.ts';
import type { Plan, Target, Tile } from './job.ts';
import { BITS, bytesOf, perBlock, ROWS, sumTypeOf, type MatmulTypes } from './types.ts';

/** A tile's sums in L0C. */
export interface Sums {
  readonly tensor: LocalTensor;
  /** The padded rows of its Mmads. */
  readonly rows: number;
  /** Whether they are handed over by the unit flag, and not by events. */
  readonly isFlagged: boolean;
}

/** The columns in a strip of an NZ result. */
const stripOf = ({ types, config }: Plan): number =>
  config.isEnableChannelSplit ? 8 : Math.max(ROWS, perBlock(types.c.dtype));

/** How many columns are written for `n` that count. */
export function writtenColumns(plan: Plan, n: number): number {
  const { format, dtype } = plan.types.c;
  return roundUp(
    n,
    format === 'ND' ? 1 : format === 'NZ' ? Math.min(ROWS, stripOf(plan)) : Math.min(ROWS, perBlock(dtype)),
  );
}

/** The elements from one row of an ND result to the next. */
export const pitchOf = ({ types: { c } }: Plan, columns: number): number =>
  c.format === 'ND_ALIGN' ? roundUp(columns, perBlock(c.dtype)) : columns;

/** The elements from the start of a result to the end of its part of `m` by `n`. */
export function extentOf(
  plan: Plan,
  { rows, columns }: Pick<Target, 'rows' | 'columns'>,
  m: number,
  n: number,
): number {
  if (plan.types.c.format !== 'NZ') return (m - 1) * pitchOf(plan, columns) + writtenColumns(plan, n);
  const strip = stripOf(plan);
  return (Math.ceil(n / strip) - 1) * rows * strip + m * (writtenColumns(plan, n) % strip || strip);
}

/** The element at which a tile starts. */
export function offsetOf(
  plan: Plan,
  { rows, columns }: Pick<Target, 'rows' | 'columns'>,
  { row, column }: Tile,
): number {
  return plan.types.c.format === 'NZ' ? column * rows + row * stripOf(plan) : row * pitchOf(plan, columns) + column;
}

function modeOf({ a, c }: MatmulTypes, hasScales: boolean): QuantMode_t {
  const isInteger = sumTypeOf(a.dtype) === 'int32';
  if (BITS[c.dtype] === 32) return 'NoQuant';
  if (BITS[c.dtype] === 16 && !isInteger) return c.dtype === 'float16' ? 'F322F16' : 'F322BF16';
  const mode = BITS[c.dtype] === 16 ? 'DEQF16' : isInteger ? 'REQ8' : 'QF322B8_PRE';
  return hasScales ? `V${mode}` : mode;
}

/** The tensor from the tile's first element on, and the matrix that the tile is part of there. */
export function placeOf(plan: Plan, target: Target, tile: Tile): { dst: GlobalTensor; rows: number; columns: number } {
  const { tensor, rows, columns, isSequential } = target;
  if (isSequential) return { dst: tensor, rows: tile.m, columns: tile.n };
  return { dst: tensor.offset(offsetOf(plan, target, tile)), rows, columns };
}

/** The rows of a tile in ND, or its strips in NZ, within a result of this size. */
export function runsOf(plan: Plan, { rows, columns }: Pick<Target, 'rows' | 'columns'>, { m, n }: Tile): Runs {
  const strip = stripOf(plan);
  return plan.types.c.format === 'NZ'
    ? {
        start: 0,
        count: Math.ceil(n / strip),
        length: m * Math.min(strip, writtenColumns(plan, n)),
        pitch: rows * strip,
      }
    : { start: 0, count: m, length: writtenColumns(plan, n), pitch: pitchOf(plan, columns) };
}

/** The columns that pad a tile come from whatever L1 held. They are no fault of the kernel's, so they are made zeros. */
function clearPadding(block: Block, plan: Plan, dst: GlobalTensor, runs: Runs, { m, n }: Tile): void {
  const [padding, strip] = [writtenColumns(plan, n) - n, stripOf(plan)];
  if (padding === 0 || !block.core.machine.computesValues) return;
  const [first, pitch] =
    plan.types.c.format === 'NZ' ? [(runs.count - 1) * runs.pitch + (n % strip), strip] : [n, runs.pitch];
  const { memory, address } = dst.view(block, 'Matmul', 0);
  const width = bytesOf(plan.types.c.dtype, 1);
  const zeros = new Uint8Array(padding * width);
  for (let row = 0, at = address + first * width; row < m; row++, at += pitch * width) {
    memory.write(at, zeros.length, zeros, 0);
    memory.marks.set(at, at + zeros.length, undefined);
  }
}

/** `scale` is one word, or a tensor in L1 with one for each column. */
export function copyOut(
  block: Block,
  plan: Plan,
  target: Target,
  tile: Tile,
  sums: Sums,
  scale: bigint | LocalTensor | undefined,
): void {
  const { types, config } = plan;
  const { dst, rows, columns } = placeOf(plan, target, tile);
  const isNz = types.c.format === 'NZ';
  const scales = typeof scale === 'object' ? scale : undefined;
  const strip = rows * stripOf(plan);
  // The 950 counts it in elements, and A2 in blocks.
  const stripStride = traitsOf(block.profile).hasNewerForms ? strip : bytesOf(types.c.dtype, strip) / BLOCK_BYTES;
  const params = {
    nSize: writtenColumns(plan, tile.n),
    mSize: tile.m,
    srcStride: sums.rows,
    dstStride: isNz ? stripStride : pitchOf(plan, columns),
    quantPre: modeOf(types, !!scales),
    deqScalar: typeof scale === 'bigint' ? scale : 0,
    unitFlag: sums.isFlagged ? 3 : 0,
    isChannelSplit: isNz && config.isEnableChannelSplit,
  };
  const format = { format: isNz ? 'NZ' : 'ROW_MAJOR' } as const;
  if (target.atomic) block.atomic = { mode: target.atomic, dtype: dst.dtype };
  const runs = runsOf(plan, { rows, columns }, tile);
  asAsked(block, target.atomic ? 'atomic' : 'write', dst, runs, () => {
    if (scales) Fixpipe(dst, sums.tensor, scales, params, format);
    else Fixpipe(dst, sums.tensor, params, format);
    clearPadding(block, plan, dst, runs, tile);
  });
  if (target.atomic) block.atomic = undefined;
}
