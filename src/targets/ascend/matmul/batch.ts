// Where each matrix of a batch lies.
import { checkInteger } from '../../../numeric/arguments.ts';
import { roundUp } from '../../../numeric/partition.ts';
import type { Block } from '../block.ts';
import { notModelled } from '../support.ts';
import { reportSetUp } from './checks.ts';
import { needsScale } from './constraints.ts';
import { pitchOf } from './copy-out.ts';
import type { Job, Operand, Plan, Target } from './job.ts';
import { hasKRows, perBlock, ROWS, unitsOf, type LayoutMode, type Side } from './types.ts';

/** One IterateBatch. A stride of 0 is left to the layout. */
export interface Batch {
  readonly a: number;
  readonly b: number;
  readonly strideA: number;
  readonly strideB: number;
}

export const countOf = ({ a, b }: Batch): number => Math.max(a, b);

/** B, S, N, G and D. */
type Axes = readonly [number, number, number, number, number];

function axesOf({ tiling: t }: Plan, matrix: Side | 'c'): Axes {
  if (matrix === 'a') return [t.ALayoutInfoB, t.ALayoutInfoS, t.ALayoutInfoN, t.ALayoutInfoG, t.ALayoutInfoD];
  if (matrix === 'b') return [t.BLayoutInfoB, t.BLayoutInfoS, t.BLayoutInfoN, t.BLayoutInfoG, t.BLayoutInfoD];
  return [t.CLayoutInfoB, t.CLayoutInfoS1, t.CLayoutInfoN, t.CLayoutInfoG, t.CLayoutInfoS2];
}

const isInterleaved = (layout: LayoutMode): boolean => layout === 'BSNGD' || layout === 'SBNGD';

/** For the layouts whose matrices lie side by side in each row. */
function interleaved(layout: LayoutMode, [B, S, N, G, D]: Axes, index: number): { offset: number; columns: number } {
  const heads = N * G;
  if (layout === 'SBNGD') return { offset: index * D, columns: B * heads * D };
  return { offset: (Math.floor(index / heads) * S * heads + (index % heads)) * D, columns: heads * D };
}

export function checkBatch(block: Block, plan: Plan, batch: Batch): void {
  const [{ core }, { a, b, c }] = [block, plan.types];
  const lacking =
    (plan.config.doMultiDataLoad && 'CFG_MDL. Use CFG_NORM') ||
    (a.dtype === 'int4' && 'int4. Use IterateAll for each matrix') ||
    (needsScale(plan.types) && 'a scale. Use IterateAll for each matrix');
  if (lacking) reportSetUp(block, 'batch', () => `A device does not compute a batch with ${lacking}.`);
  for (const count of [batch.a, batch.b]) checkInteger(count, "A batch's count of matrices", 1);
  for (const stride of [batch.strideA, batch.strideB]) checkInteger(stride, "A batch's stride");
  if (a.layout === 'NONE' || a.layout !== b.layout)
    throw core.fault(
      'matmul-set-up',
      `A batch needs one layout for A and B, and their MatmulTypes have ${a.layout} and ${b.layout}. Use NORMAL for matrices that follow each other.`,
    );
  if (countOf(batch) % batch.a !== 0 || countOf(batch) % batch.b !== 0)
    throw core.fault(
      'invalid-value',
      `A batch has ${batch.a} of A and ${batch.b} of B. One must be a multiple of the other.`,
    );
  for (const matrix of ['a', 'b', 'c'] as const) {
    if (!isInterleaved(plan.types[matrix].layout) || axesOf(plan, matrix).every((size) => size > 0)) continue;
    const name = matrix.toUpperCase();
    throw core.fault(
      'bad-tiling',
      `The Matmul's tiling lacks the axes of ${name}'s layout. Call Set${name}Layout on the host.`,
    );
  }
  const [inputGroups, outputGroups] = [Math.max(axesOf(plan, 'a')[3], axesOf(plan, 'b')[3]), axesOf(plan, 'c')[3]];
  if (c.layout !== 'NORMAL' && outputGroups === 1 && inputGroups > 1)
    throw core.fault('not-modelled', notModelled("A batch that sums C over the layout's G axis"));
}

function operandAt(plan: Plan, job: Job, side: Side, index: number, stride: number): Operand {
  const [{ layout, format, dtype }, { tensor, isTransposed }] = [plan.types[side], job[side]];
  const [kRows, outer] = [hasKRows(side, isTransposed), side === 'a' ? job.m : job.n];
  const [rows, columns] = kRows ? [job.k, outer] : [outer, job.k];
  const size =
    format === 'NZ'
      ? roundUp(rows, kRows ? unitsOf(dtype, true).k : ROWS) * roundUp(columns, perBlock(dtype))
      : rows * columns;
  const place = isInterleaved(layout)
    ? interleaved(layout, axesOf(plan, side), index)
    : { offset: index * size, columns };
  return {
    tensor: tensor.offset(stride > 0 ? index * stride : place.offset),
    isTransposed,
    rows,
    columns: place.columns,
  };
}

/** The product with this number. Where one operand has fewer matrices, each serves several products in a row. */
export function jobAt(plan: Plan, job: Job, batch: Batch, index: number): Job {
  const of = (count: number): number => Math.floor((index * count) / countOf(batch));
  return {
    ...job,
    a: operandAt(plan, job, 'a', of(batch.a), batch.strideA),
    b: operandAt(plan, job, 'b', of(batch.b), batch.strideB),
  };
}

/** The elements of one result that lies by itself. */
export const resultSize = (plan: Plan, { m, n }: Pick<Job, 'm' | 'n'>): number =>
  m * (plan.types.c.format === 'NZ' ? roundUp(n, ROWS) : pitchOf(plan, n));

export function targetAt(plan: Plan, job: Job, target: Target, index: number): Target {
  const { layout } = plan.types.c;
  const [B, S, N, G, D] = axesOf(plan, 'c');
  const { offset, columns } =
    isInterleaved(layout) && !target.isSequential
      ? interleaved(layout, [B, S, N, G, pitchOf(plan, D)], index)
      : { offset: index * resultSize(plan, job), columns: job.n };
  return { tensor: target.tensor.offset(offset), rows: job.m, columns, isSequential: false, atomic: target.atomic };
}
