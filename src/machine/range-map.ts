/** Ranges are kept page by page, which bounds the cost of an insertion however fragmented the map becomes. */
const PAGE = 4096;

/** Segment i runs from `starts[i]` to the next start, or to the end of the page. */
interface Page<T> {
  readonly starts: number[];
  readonly values: T[];
}

function segmentAt(starts: readonly number[], address: number): number {
  let low = 0;
  let high = starts.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (starts[middle] <= address) low = middle;
    else high = middle - 1;
  }
  return low;
}

// These two do without `splice`, which takes several times as long on the few segments that most pages have.
function insert<T>({ starts, values }: Page<T>, at: number, start: number, value: T): void {
  for (let i = starts.length; i > at; i--) {
    starts[i] = starts[i - 1];
    values[i] = values[i - 1];
  }
  starts[at] = start;
  values[at] = value;
}

function remove<T>({ starts, values }: Page<T>, at: number): void {
  for (let i = at + 1; i < starts.length; i++) {
    starts[i - 1] = starts[i];
    values[i - 1] = values[i];
  }
  starts.pop();
  values.pop();
}

/** Sets `start` to `end`, which lie inside segment `i`. Returns the segment that then holds `end`. */
function assign<T>(page: Page<T>, i: number, start: number, end: number, limit: number, value: T): number {
  const { starts, values } = page;
  const old = values[i];
  const keepsHead = start > starts[i];
  const keepsTail = end < limit;
  const joinsLeft = !keepsHead && i > 0 && values[i - 1] === value;
  if (value === old && !joinsLeft) return i + 1;
  if (joinsLeft) {
    if (keepsTail) starts[i] = end;
    else remove(page, i);
    return i;
  }
  let at = i;
  if (keepsHead) insert(page, ++at, start, value);
  else values[at] = value;
  if (keepsTail) insert(page, at + 1, end, old);
  return at + 1;
}

type Change<T, C> = (value: T, context: C, start: number, end: number) => T;

const replace = <T>(_: T, value: T): T => value;

/** A value for every address, stored by range. Ranges are half-open; an address may be a fraction, for bits. */
export class RangeMap<T> {
  /** A sparse array, since that is quicker to look into than a Map. */
  #pages: (Page<T> | undefined)[] = [];
  readonly #initial: T;
  /** A range that is known to be undefined throughout, such as the marks of an input. */
  #emptyFrom = 0;
  #emptyTo = 0;

  constructor(initial: T) {
    this.#initial = initial;
  }

  /** Ascending. Neighbouring pieces may have the same value. */
  forEach(start: number, end: number, visit: (value: T, start: number, end: number) => void): void {
    for (let at = start; at < end;) {
      const index = Math.floor(at / PAGE);
      const stop = Math.min(end, (index + 1) * PAGE);
      const page = this.#pages[index];
      if (!page) {
        visit(this.#initial, at, stop);
        at = stop;
        continue;
      }
      const { starts, values } = page;
      for (let i = segmentAt(starts, at); at < stop; i++) {
        const next = i + 1 < starts.length ? Math.min(stop, starts[i + 1]) : stop;
        visit(values[i], at, next);
        at = next;
      }
    }
  }

  /** True only if every value in the range is undefined. It is quick, and often cannot tell. */
  isSurelyEmpty(start: number, end: number): boolean {
    return start >= this.#emptyFrom && end <= this.#emptyTo;
  }

  /** The first value in the range that is not undefined. */
  find(start: number, end: number): T | undefined {
    for (let at = start; at < end; at = (Math.floor(at / PAGE) + 1) * PAGE) {
      const page = this.#pages[Math.floor(at / PAGE)];
      if (!page) {
        if (this.#initial !== undefined) return this.#initial;
        continue;
      }
      const { starts, values } = page;
      for (let i = segmentAt(starts, at); i < starts.length && starts[i] < end; i++) {
        if (values[i] !== undefined) return values[i];
      }
    }
    return undefined;
  }

  /** `context` is passed on to `change`, which then needs no closure. Making one takes as long as a small update. */
  update<C = undefined>(start: number, end: number, change: Change<T, C>, context?: C): void {
    if (start < this.#emptyTo && end > this.#emptyFrom) this.#emptyFrom = this.#emptyTo = 0;
    for (let at = start; at < end;) {
      const index = Math.floor(at / PAGE);
      const pageEnd = (index + 1) * PAGE;
      const stop = Math.min(end, pageEnd);
      const page = (this.#pages[index] ??= { starts: [index * PAGE], values: [this.#initial] });
      const { starts, values } = page;
      let i = segmentAt(starts, at);
      while (at < stop) {
        const limit = i + 1 < starts.length ? starts[i + 1] : pageEnd;
        const next = Math.min(stop, limit);
        i = assign(page, i, at, next, limit, change(values[i], context!, at, next));
        at = next;
      }
      if (i > 0 && i < starts.length && values[i] === values[i - 1]) remove(page, i);
    }
  }

  set(start: number, end: number, value: T): void {
    if (value === undefined && this.isSurelyEmpty(start, end)) return;
    const from = this.#emptyFrom;
    const to = this.#emptyTo;
    this.update(start, end, replace, value);
    if (value !== undefined) return;
    const joins = start <= to && end >= from;
    if (!joins && end - start <= to - from) return;
    this.#emptyFrom = joins ? Math.min(from, start) : start;
    this.#emptyTo = joins ? Math.max(to, end) : end;
  }

  clear(): void {
    this.#pages = [];
    this.#emptyFrom = this.#emptyTo = 0;
  }
}
