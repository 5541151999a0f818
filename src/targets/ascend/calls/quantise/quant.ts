import { mark } from '../../../../machine/marks.ts';
import { partOf, type View } from '../../../../machine/view.ts';
import { checkInteger } from '../../../../numeric/arguments.ts';
import { BYTES } from '../../../../numeric/dtype.ts';
import { ROUND } from '../../../../numeric/rounding.ts';
import { issuerOf } from '../../ascendc/library.ts';
import type { LocalTensor } from '../../ascendc/local-tensor.ts';
import { checkOverlap } from '../../ascendc/overlap.ts';
import { resolverOf, type Resolved } from '../../ascendc/table/resolve.ts';
import { inChunks } from '../../chunks.ts';
import { BLOCK_BYTES } from '../../cost.ts';
import { convert } from '../../vector.ts';
import { TemporarySpace } from './space.ts';
import { QUANTISE_CALLS } from './table.ts';

const resolve = resolverOf(QUANTISE_CALLS);

/** The elements in each row, which is all of them where there is one scale. */
function rowLength(
  { block, name, scale, offset, scaleCount, offsetCount }: Resolved<'AscendQuant'>,
  count: number,
): number {
  if (typeof scale === 'number') return count;
  const length = checkInteger(scaleCount ?? scale.GetSize(), `${name}'s scaleCount`, 1);
  if (count > length && length % BLOCK_BYTES !== 0) {
    const message = `${name} starts each row of dst on a multiple of 32 bytes, so scaleCount must be a multiple of 32, but it is ${length}.`;
    throw block.core.fault('misaligned', message);
  }
  const report = (subject: string, message: string): void =>
    block.core.report({ code: 'outside-domain', subject }, () => message);
  if (count % length !== 0)
    report(
      'rows',
      `${name} works on whole rows of ${length}, and so leaves out the last ${count % length} of ${count} elements. Make calCount a multiple of scaleCount.`,
    );
  const offsets = typeof offset === 'number' ? length : (offsetCount ?? offset.GetSize());
  if (offsets !== length)
    report(
      'offsets',
      `${name} reads an offset for each of its ${length} scales, but offsetCount is ${offsets}. Make them equal.`,
    );
  return length;
}

export interface AscendQuantCall {
  (
    dst: LocalTensor,
    src: LocalTensor,
    sharedTmpBuffer: LocalTensor,
    scale: number,
    offset: number,
    calCount?: number,
  ): void;
  (dst: LocalTensor, src: LocalTensor, scale: number, offset: number, calCount?: number): void;
  (
    dst: LocalTensor,
    src: LocalTensor,
    sharedTmpBuffer: LocalTensor,
    scale: LocalTensor,
    offset: number,
    scaleCount?: number,
    calCount?: number,
  ): void;
  (
    dst: LocalTensor,
    src: LocalTensor,
    scale: LocalTensor,
    offset: number,
    scaleCount?: number,
    calCount?: number,
  ): void;
  (
    dst: LocalTensor,
    src: LocalTensor,
    sharedTmpBuffer: LocalTensor,
    scale: LocalTensor,
    offset: LocalTensor,
    scaleCount?: number,
    offsetCount?: number,
    calCount?: number,
  ): void;
  (
    dst: LocalTensor,
    src: LocalTensor,
    scale: LocalTensor,
    offset: LocalTensor,
    scaleCount?: number,
    offsetCount?: number,
    calCount?: number,
  ): void;
}

/**
 * dst = src · scale + offset, rounded to int8 and saturated. A tensor has a scale or an offset for each column. It works
 * in half even for float, and narrows float scales and offsets in their own tensors, which then cannot be used again.
 * Those are A2's steps, and are run on every chip.
 */
export const AscendQuant: AscendQuantCall = (...args: unknown[]) => {
  const call = resolve('AscendQuant', args);
  const { block, name, dst, src } = call;
  const count = checkInteger(call.calCount ?? src.GetSize(), `${name}'s calCount`);
  const length = rowLength(call, count);
  const [to, from] = [dst.view(block, name, 'dst', count), src.view(block, name, 'src', count)];
  const given = (['scale', 'offset'] as const).map((role) => {
    const value = call[role];
    return typeof value === 'number' ? value : value.view(block, name, role, length);
  });
  for (const value of given) {
    if (typeof value !== 'number' || !Number.isFinite(value) || Number.isFinite(ROUND.float16(value))) continue;
    block.core.report(
      { code: 'outside-domain' },
      () => `${name} works in half, which cannot hold ${value}. Scale src first.`,
    );
  }
  checkOverlap(block, name, to, [from]);
  const space = new TemporarySpace(call, { dst: to, src: from });
  const chunk = space.chunk(BYTES.float16);
  const { libraryInRegisters: inRegisters } = block.profile;
  const v = issuerOf(block);
  const narrowed: View[] = [];
  space.run(() => {
    const [scale, offset] = given.map((value, i) => {
      if (typeof value === 'number' || value.dtype === 'float16') return value;
      const halves: View = inRegisters
        ? space.take(space.bytes + 2 * i * length, 'float16', length)
        : { ...value, dtype: 'float16' };
      convert(block, halves, value);
      narrowed.push(halves);
      return halves;
    });
    const work = space.take(0, 'float16', Math.min(chunk, length));
    for (let row = 0; length > 0 && row + length <= count; row += length) {
      inChunks(length, chunk, (first, size) => {
        const [half, part] = [partOf(work, 0, size), partOf(from, row + first, size)];
        if (part.dtype !== 'float16') convert(block, half, part);
        const input = part.dtype === 'float16' ? part : half;
        if (typeof scale === 'number') v('Muls', half, input, scale);
        else v('Mul', half, input, partOf(scale, first, size));
        if (typeof offset === 'number') v('Adds', half, half, offset);
        else v('Add', half, half, partOf(offset, first, size));
        convert(block, partOf(to, row + first, size), half);
      });
    }
  });
  const fix = 'Copy them in again, or keep them as half.';
  for (const halves of narrowed)
    mark(halves, {
      what: `float scales or offsets that ${name} has overwritten with halves`,
      site: block.core.site,
      fix,
    });
};
