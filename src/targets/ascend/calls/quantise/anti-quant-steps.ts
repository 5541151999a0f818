// The instructions of AscendAntiQuant, in the order that A2's library has for each form.
import { partOf, viewOf, widthOf, type View } from '../../../../machine/view.ts';
import { ROUND } from '../../../../numeric/rounding.ts';
import { issuerOf } from '../../ascendc/library.ts';
import type { Block } from '../../block.ts';
import { chunkedRows, inChunks } from '../../chunks.ts';
import { int4Row } from '../../conversion.ts';
import { BLOCK_BYTES, REPEAT_BYTES } from '../../cost.ts';
import { convert, fillBlocks, issueVector } from '../../vector.ts';
import { checkByColumn, checkByRow } from './anti-quant-limits.ts';
import { TemporarySpace, strip } from './space.ts';

const MOST_REPEATS = 255;
const FLOAT_LANES = 64;

/** The offset, where there is one, and then the scale. */
export type Factors<F> = readonly F[];

/** One call, whose `from` has k × n elements. */
export interface Job {
  readonly block: Block;
  readonly name: string;
  readonly space: TemporarySpace;
  readonly to: View;
  readonly from: View;
  readonly k: number;
  readonly n: number;
}

function toHalf(block: Block, dst: View, src: View): void {
  if (src.dtype === 'int4') issueVector(block, int4Row('float16', 'CAST_NONE'), { dst, sources: [src] });
  else convert(block, dst, src);
}

/** `operandOf` is asked for each factor just before its step. */
function apply<F>(block: Block, work: View, factors: Factors<F>, operandOf: (factor: F) => View | number): void {
  factors.forEach((factor, i) => {
    const [name, operand] = [i < factors.length - 1 ? 'Add' : 'Mul', operandOf(factor)] as const;
    issuerOf(block)(typeof operand === 'number' ? `${name}s` : name, work, work, operand);
  });
}

/** The way through float, in 4 bytes an element from byte `at` of the temporary space. */
function throughFloat({ block, space }: Job, at: number, to: View, from: View, steps: (work: View) => void): void {
  const [work, halves] = [space.take(at, 'float32', to.count), space.take(at + 2 * to.count, 'float16', to.count)];
  toHalf(block, halves, from);
  convert(block, work, halves);
  steps(work);
  convert(block, to, work);
}

/** `count` adjacent elements, with scalars or with a factor for each element. */
export function dequantise(job: Job, start: number, count: number, factors: Factors<View | number>): void {
  const { block, space } = job;
  const [to, from] = [partOf(job.to, start, count), partOf(job.from, start, count)];
  if (to.dtype === 'float16') {
    toHalf(block, to, from);
    return apply(block, to, factors, (factor) => factor);
  }
  inChunks(count, space.chunk(8), (first, length) =>
    throughFloat(job, 0, partOf(to, first, length), partOf(from, first, length), (work) =>
      apply(block, work, factors, (factor) => {
        if (typeof factor === 'number') return ROUND.bfloat16(factor);
        const widened = space.take(4 * length, 'float32', length);
        convert(block, widened, partOf(factor, first, length));
        return widened;
      }),
    ),
  );
}

/** Goes through a matrix in strips that are one repeat wide. With bfloat16, the work lies from byte `at` on. */
function inStrips(
  job: Job,
  [height, width]: [number, number],
  most: number,
  at: number,
  factors: Factors<View>,
  stripOf: (factor: View, first: number, length: number, rows: number) => View,
): void {
  const { block, to, from } = job;
  const isHalf = to.dtype === 'float16';
  inChunks(height, most, (row, rows) =>
    inChunks(width, isHalf ? 2 * FLOAT_LANES : FLOAT_LANES, (first, length) => {
      const [result, source] = [to, from].map((view) => strip(view, row * width + first, length, rows, width));
      const steps = (work: View): void => apply(block, work, factors, (factor) => stripOf(factor, first, length, rows));
      if (isHalf) steps(result);
      else throughFloat(job, at, result, source, steps);
    }),
  );
}

/** `src` is [k, n], and the factors are [groups, n]. `sizes` are those of their tensors. */
export function byColumn(job: Job, factors: Factors<View>, sizes: Factors<number>, groups: number): void {
  const { block, space, to, from, k, n } = job;
  const isHalf = to.dtype === 'float16';
  const rowByRow = factors.length === 1 || (!isHalf && space.bytes < 8 * sizes[1] + REPEAT_BYTES * k);
  checkByColumn(job, rowByRow, sizes[0]);
  if (rowByRow) {
    const rowsEach = Math.floor(k / groups);
    for (let row = 0; row < groups * rowsEach; row++)
      dequantise(
        job,
        row * n,
        n,
        factors.map((factor) => partOf(factor, Math.floor(row / rowsEach) * n, n)),
      );
    return;
  }
  if (isHalf) toHalf(block, to, from);
  const wide = isHalf ? factors : factors.map((_, i) => space.take(4 * n * i, 'float32', n));
  if (!isHalf) wide.forEach((floats, i) => convert(block, floats, factors[i]));
  inStrips(job, [k, n], MOST_REPEATS, 8 * n, wide, (factor, first, length, rows) =>
    strip(factor, first, length, rows, 0),
  );
}

/** Whether the library spreads each row's factors over a block with Brcb. Otherwise scalar code reads them one by one. */
export function spreadsFactors({ space, to, k, n }: Job, factorCount: number): boolean {
  if (to.dtype === 'float16') return k < 4096 && space.bytes >= BLOCK_BYTES * n * factorCount;
  return k <= 8 * MOST_REPEATS && k % FLOAT_LANES === 0;
}

/** `src` is [n, k], with factors for each row. With bfloat16, the space is laid out for all `scaleSize` of the scales' tensor. */
export function byRow(job: Job, factors: Factors<View>, scaleSize: number): void {
  const { block, space, to, from, k, n } = job;
  const dtype = to.dtype === 'float16' ? 'float16' : 'float32';
  const perBlock = BLOCK_BYTES / widthOf(dtype);
  const slots = dtype === 'float16' ? n : scaleSize;
  checkByRow(job, scaleSize);
  if (dtype === 'float16') toHalf(block, to, from);
  else space.require((2 * BLOCK_BYTES + REPEAT_BYTES) * slots);
  const spread = factors.map((factor, i) => {
    const blocks = space.take(BLOCK_BYTES * slots * i, dtype, perBlock * n);
    const values = dtype === 'float16' ? factor : space.take(2 * BLOCK_BYTES * slots, dtype, n);
    if (values !== factor) convert(block, values, factor);
    fillBlocks(block, blocks, values);
    return blocks;
  });
  inStrips(job, [n, k], n, 2 * BLOCK_BYTES * slots, spread, ({ memory, address }, _, length, rows) =>
    viewOf(memory, address, dtype, length * rows, chunkedRows(length, BLOCK_BYTES, perBlock, 0)),
  );
}
