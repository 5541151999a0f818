// A vector source and destination overlap fully or not at all.
import type { Operands } from '../../../machine/instruction.ts';
import { RangeMap } from '../../../machine/range-map.ts';
import { endOf, forEachRange, partOf, shareBytes, spansMeet, widthOf, type View } from '../../../machine/view.ts';
import type { Block } from '../block.ts';
import type { VectorRow } from '../rows.ts';
import { issueVector } from '../vector.ts';
import type { Operand } from './extent.ts';

/** `origin` is where element 0 would lie if the range went back that far. */
function rangesOf(view: View): { start: number; end: number; origin: number }[] {
  const ranges: ReturnType<typeof rangesOf> = [];
  forEachRange(view, (start, end, first) => ranges.push({ start, end, origin: start - first * widthOf(view.dtype) }));
  return ranges;
}

/** A narrower result may start where its source does, since it never catches up with the reads. */
function overlapsInPart(dst: View, src: View): boolean {
  if (!spansMeet(dst, src)) return false;
  if (widthOf(dst.dtype) < widthOf(src.dtype) && dst.address === src.address) return false;
  const sameWidth = widthOf(dst.dtype) === widthOf(src.dtype);
  if (!dst.layout && !src.layout) return !sameWidth || dst.address !== src.address;
  const reads = rangesOf(src);
  return rangesOf(dst).some((to) =>
    reads.some((from) => to.start < from.end && from.start < to.end && !(sameWidth && to.origin === from.origin)),
  );
}

export function checkOverlap({ core }: Block, call: string, dst: View, sources: readonly View[]): void {
  const src = sources.find((source) => overlapsInPart(dst, source));
  if (!src) return;
  core.report({ code: 'overlapping-operands' }, () => {
    const [to, from] = [dst, src].map((view) => view.memory.info.locate(view.address, endOf(view)));
    return (
      `${call} on ${core.label} writes ${to} and reads ${from}. A source and a destination must overlap fully or ` +
      'not at all, or the result is undefined. Write to another buffer.'
    );
  });
}

/** For operands that may not overlap even fully: the one that is written may share no byte with the others. */
export function checkApart(
  { core }: Block,
  call: string,
  [role, written]: [string, View],
  others: [string, View][],
): void {
  for (const [otherRole, other] of others) {
    if (!shareBytes(written, other)) continue;
    core.report({ code: 'overlapping-operands', subject: `${role} ${otherRole}` }, () => {
      const [here, there] = [written, other].map((view) => view.memory.info.locate(view.address, endOf(view)));
      return (
        `${call} on ${core.label} writes its ${role} (${here}) over its ${otherRole} (${there}). The manual forbids ` +
        'that overlap, so the result is undefined. Give each a buffer of its own.'
      );
    });
  }
}

/** Whether each repeat reads only its own part of the destination. */
function staysInPlace(dst: View, src: View): boolean {
  const layout = dst.layout!;
  if (endOf(partOf(dst, 0, layout.period)) > dst.address + layout.stride) return false;
  if (dst.address !== src.address || dst.dtype !== src.dtype) return false;
  return layout === src.layout || JSON.stringify(layout) === JSON.stringify(src.layout);
}

/** A repeat may read what an earlier one wrote only to accumulate, which takes a repeat stride of 0. */
function checkRepeatsApart({ core }: Block, call: string, dst: View, sources: readonly View[]): void {
  const { period, stride } = dst.layout!;
  const moving = stride === 0 ? [] : sources.filter(({ layout }) => layout!.stride > 0);
  const writers = new RangeMap<number | undefined>(undefined);
  for (let repeat = 0; moving.length > 0 && repeat * period < dst.count; repeat++) {
    const rangesIn = (view: View): ReturnType<typeof rangesOf> => rangesOf(partOf(view, repeat * period, period));
    for (const { start, end } of moving.flatMap(rangesIn)) {
      const writer = writers.find(start, end);
      if (writer === undefined) continue;
      return core.report({ code: 'overlapping-operands', subject: 'repeats' }, () => {
        const reads = `Repeat ${repeat} of ${call} on ${core.label} reads ${dst.memory.info.locate(start, end)}`;
        const fix = 'Check the repeat strides, or write to another buffer.';
        return `${reads}, where repeat ${writer} writes, so the result is undefined. ${fix}`;
      });
    }
    for (const { start, end } of rangesIn(dst)) writers.set(start, end, repeat);
  }
}

/** Issues a user's element-wise call. Where a repeat may read what an earlier one wrote, they run one by one. */
export function issueChecked(
  block: Block,
  call: string,
  row: VectorRow,
  operands: Operands,
  continues?: boolean,
): void {
  let isPlain = !(operands.dst as Operand).parts;
  for (const source of operands.sources) isPlain &&= !spansMeet(operands.dst, source);
  if (isPlain) issueVector(block, row, operands, continues ? { continues } : undefined);
  else issueCarefully(block, call, row, operands, continues);
}

/** For operands that meet, or that come in parts. */
function issueCarefully(block: Block, call: string, row: VectorRow, operands: Operands, continues?: boolean): void {
  const { dst, sources, scalar } = operands;
  const { parts } = dst as Operand;
  if (parts) {
    return parts.forEach((part, i) => {
      const inputs = sources.map((source: Operand) => source.parts![i]);
      issueChecked(block, call, row, { ...operands, dst: part, sources: inputs }, i > 0);
    });
  }
  const meeting = sources.filter((source) => spansMeet(dst, source));
  if (!dst.layout) checkOverlap(block, call, dst, meeting);
  if (!dst.layout || meeting.every((source) => staysInPlace(dst, source)))
    return issueVector(block, row, operands, { continues });
  checkRepeatsApart(block, call, dst, meeting);
  const { period } = dst.layout;
  for (let first = 0; first < dst.count; first += period) {
    const repeat = {
      dst: partOf(dst, first, period),
      sources: sources.map((source) => partOf(source, first, period)),
      scalar,
    };
    checkOverlap(block, call, repeat.dst, repeat.sources);
    issueVector(block, row, repeat, { continues: continues || first > 0 });
  }
}
