// Finds each line of an earlier source in a later one. It follows Heckel's method ("A technique for isolating
// differences between files", 1978), which unlike an ordinary diff takes linear time and follows lines that were moved.

/** Lines that were edited are paired only within a changed stretch of at most this many old × new lines. */
const MOST_PAIRS = 10_000;

/** For each old line, the index of the new line that it became. Both count from 0. */
export type LineMap = readonly (number | undefined)[];

const trimmedLines = (source: string): string[] => source.split('\n').map((line) => line.trim());

/** The index of each line that occurs only once among `lines[from..to)`. */
function uniqueLines(lines: readonly string[], from: number, to: number): Map<string, number | undefined> {
  const places = new Map<string, number | undefined>();
  for (let at = from; at < to; at++) places.set(lines[at], places.has(lines[at]) ? undefined : at);
  return places;
}

const wordsOf = (line: string): string[] => [...new Set(line.match(/[\p{L}\p{N}_$]+/gu))];

/** 0 unless half of the shorter line's words are in the other. Lines that start alike rank above all that do not. */
function likeness(one: readonly string[], other: readonly string[]): number {
  const known = new Set(other);
  const shared = one.filter((word) => known.has(word)).length;
  if (shared === 0 || 2 * shared < Math.min(one.length, other.length)) return 0;
  return Number(one[0] === other[0]) + (2 * shared) / (one.length + other.length);
}

export function mapLines(oldSource: string, newSource: string): LineMap {
  const [before, after] = [trimmedLines(oldSource), trimmedLines(newSource)];
  const map = new Array<number | undefined>(before.length).fill(undefined);
  const taken = new Array<boolean>(after.length).fill(false);
  const isFree = (from: number, to: number): boolean => from in map && map[from] === undefined && taken[to] === false;
  const pair = (from: number, to: number): void => {
    map[from] = to;
    taken[to] = true;
  };
  /** Pairs equal lines from a place onwards, and says how many there were. */
  const spread = (from: number, to: number, direction: 1 | -1): number => {
    let count = 0;
    for (; isFree(from, to) && before[from] === after[to]; from += direction, to += direction, count++) pair(from, to);
    return count;
  };

  // First the unchanged start and end, then lines whose text is unique, then the equal neighbours of those.
  const head = spread(0, 0, 1);
  const tail = spread(before.length - 1, after.length - 1, -1);
  const uniqueAfter = uniqueLines(after, head, after.length - tail);
  for (const [text, from] of uniqueLines(before, head, before.length - tail)) {
    const to = uniqueAfter.get(text);
    if (text && from !== undefined && to !== undefined) pair(from, to);
  }
  for (const direction of [1, -1] as const) {
    map.forEach((to, from) => to !== undefined && spread(from + direction, to + direction, direction));
  }

  // What is left was edited, deleted or added. An edited line lies next to where one of its stretch's neighbours went.
  const freeFrom = (to: number, direction: 1 | -1): number[] => {
    const free: number[] = [];
    for (; taken[to] === false && free.length <= MOST_PAIRS; to += direction) free.push(to);
    return free;
  };
  for (let first = 0, end = 0; first < before.length; first = ++end) {
    while (end < before.length && map[end] === undefined) end++;
    if (end === first) continue;
    const near = new Set([...freeFrom((map[first - 1] ?? -1) + 1, 1), ...freeFrom((map[end] ?? after.length) - 1, -1)]);
    if ((end - first) * near.size > MOST_PAIRS) continue;
    const candidates = [...near].map((to) => ({ to, words: wordsOf(after[to]) }));
    const pairs = before
      .slice(first, end)
      .map(wordsOf)
      .flatMap((old, n) => candidates.map(({ to, words }) => ({ from: first + n, to, score: likeness(old, words) })));
    for (const { from, to, score } of pairs.sort((a, b) => b.score - a.score)) {
      if (score > 0 && isFree(from, to)) pair(from, to);
    }
  }
  return map;
}
