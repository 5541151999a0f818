// initcheck: a mark on uninitialised bytes follows each element through the instructions that read it.
import { feedsOf, type Operands, type Row } from './instruction.ts';
import type { Site } from './site.ts';
import { endOf, forEachRange, isUnbroken, startOf, widthOf, type View } from './view.ts';

/** Where uninitialised data came from. */
export interface Origin {
  /** "the tensor that AllocTensor returned". */
  readonly what: string;
  /** The call that made it so. */
  readonly site: Site;
  /** One sentence on what to change. */
  readonly fix: string;
}

type Marks = (Origin | undefined)[];

export function mark(view: View, origin: Origin | undefined): void {
  if (view.count > 0 && isUnbroken(view)) view.memory.marks.set(startOf(view), endOf(view), origin);
  else markRanges(view, origin);
}

function markRanges(view: View, origin: Origin | undefined): void {
  forEachRange(view, (start, end) => view.memory.marks.set(start, end, origin));
}

export function isMarked(view: View): boolean {
  const { marks } = view.memory;
  const end = endOf(view);
  if (marks.isSurelyEmpty(view.address, end)) return false;
  return isUnbroken(view) ? marks.find(startOf(view), end) !== undefined : hasMarkedRange(view);
}

function hasMarkedRange(view: View): boolean {
  let marked = false;
  forEachRange(view, (start, end) => (marked ||= view.memory.marks.find(start, end) !== undefined));
  return marked;
}

export function marksOf(view: View): Marks {
  const marks: Marks = new Array(view.count).fill(undefined);
  const width = widthOf(view.dtype);
  forEachRange(view, (base, end, first) =>
    view.memory.marks.forEach(base, end, (origin, from, to) => {
      if (origin) marks.fill(origin, first + Math.floor((from - base) / width), first + Math.ceil((to - base) / width));
    }),
  );
  return marks;
}

/** The marks of a destination's elements, or what sets them. Undefined when there are none. */
type Result = Marks | (() => void) | undefined;

/** Call it before the instruction runs. */
export function resultMarks(row: Row, operands: Operands): Result {
  if (row.passMarks) return row.passMarks.bind(undefined, operands);
  return operands.sources.some(isMarked) ? inheritedMarks(row, operands) : undefined;
}

function inheritedMarks(row: Row, operands: Operands): Marks {
  const sources = operands.sources.map(marksOf);
  const feeds = row.taken?.(operands) ?? feedsOf(row, operands);
  const marks: Marks = new Array(operands.dst.count).fill(undefined);
  let index = 0;
  const inherit = (source: number, element: number): void => void (marks[index] ??= sources[source][element]);
  for (; index < marks.length; index++) feeds(index, inherit);
  return marks;
}

export function applyMarks(view: View, marks: Result): void {
  if (typeof marks === 'function') marks();
  else if (marks) markEach(view, marks);
  // Looking is quicker than clearing, and most destinations are clear already.
  else if (isMarked(view)) mark(view, undefined);
}

function markEach(view: View, marks: Marks): void {
  const width = widthOf(view.dtype);
  forEachRange(view, (base, end, first) => {
    const count = (end - base) / width;
    for (let from = 0, to = 1; from < count; from = to++) {
      while (to < count && marks[first + to] === marks[first + from]) to++;
      view.memory.marks.set(base + from * width, base + to * width, marks[first + from]);
    }
  });
}
