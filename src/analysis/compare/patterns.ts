// Where the wrong elements lie, in a kernel author's words. The place usually names the bug: a dropped tail, one
// core's offset, a tile's end.
import type { Share } from '../../machine/run.ts';
import { listOf } from '../../numeric/arguments.ts';
import { elementRange } from '../../numeric/format.ts';
import { coreIdentity, coreName, coreNoun, counted, formatCount, formatShare, type CoreNaming } from '../words.ts';
import { matrixOf } from './heat.ts';

export interface Layout {
  readonly shape: readonly number[];
  readonly shares: readonly Share[];
  readonly naming: CoreNaming;
}

interface Stretch {
  start: number;
  end: number;
}

/** A wrong value is sometimes right by chance, so a region counts as wrong when this much of it is. */
const NEARLY_ALL = 0.9;
const MOST = 0.75;
const MOST_LISTED = 4;

function countIn(flags: Uint8Array, { start, end }: Stretch): number {
  let count = 0;
  for (let i = start; i < end; i++) count += flags[i];
  return count;
}

/** The runs of set flags, or undefined if there are more than `most`. */
function stretchesOf(flags: Uint8Array, most: number): Stretch[] | undefined {
  const stretches: Stretch[] = [];
  for (let start = flags.indexOf(1); start >= 0;) {
    if (stretches.length === most) return undefined;
    const gap = flags.indexOf(0, start);
    stretches.push({ start, end: gap < 0 ? flags.length : gap });
    start = gap < 0 ? -1 : flags.indexOf(1, gap);
  }
  return stretches;
}

function hullOf(flags: Uint8Array): Stretch {
  return { start: flags.indexOf(1), end: flags.lastIndexOf(1) + 1 };
}

/** "the last 5 elements", "row 3", "columns 2 to 7". */
function stretchText({ start, end }: Stretch, total: number, noun: string): string {
  const length = end - start;
  if (start === 0 || end === total) {
    return `the ${start === 0 ? 'first' : 'last'} ${length === 1 ? noun : counted(length, noun)}`;
  }
  return elementRange(start, end, noun);
}

function stretchesText(flags: Uint8Array, noun: string): string | undefined {
  const stretches = stretchesOf(flags, MOST_LISTED);
  if (!stretches) return undefined;
  if (stretches.length > 1 && stretches.every(({ start, end }) => end - start === 1)) {
    return `${noun}s ${listOf(
      stretches.map(({ start }) => start),
      'and',
    )}`;
  }
  return listOf(
    stretches.map((stretch) => stretchText(stretch, flags.length, noun)),
    'and',
  );
}

function nearly(count: number, of: number): string {
  return count === of ? '' : 'nearly all of ';
}

function coresText(ids: number[], naming: CoreNaming): string {
  const named = ids.map((id) => coreIdentity(naming, id));
  const [noun, cores] = [named[0].kind, named.map(({ number }) => number)];
  if (named.some(({ kind }) => kind !== noun)) {
    return `the shares of ${
      ids.length > 4
        ? `${ids.length} cores`
        : listOf(
            ids.map((id) => coreName(naming, id)),
            'and',
          )
    }`;
  }
  if (cores.length === 1) return `${noun} ${cores[0]}'s share`;
  const isRange = cores.length > 2 && cores.at(-1)! - cores[0] === cores.length - 1;
  if (isRange) return `the shares of ${noun}s ${cores[0]} to ${cores.at(-1)}`;
  return cores.length > 8 ? `the shares of ${cores.length} ${noun}s` : `the shares of ${noun}s ${listOf(cores, 'and')}`;
}

/** The cores that wrote the flagged elements, and how much they wrote. Undefined unless those are some cores only. */
function culprits(
  flags: Uint8Array,
  count: number,
  shares: readonly Share[],
): { cores: number[]; size: number } | undefined {
  const byCore = new Map<number, { size: number; wrong: number }>();
  for (const share of shares) {
    const { size = 0, wrong = 0 } = byCore.get(share.core) ?? {};
    byCore.set(share.core, { size: size + share.end - share.start, wrong: wrong + countIn(flags, share) });
  }
  const hit = [...byCore].filter(([, { wrong }]) => wrong > 0);
  if (hit.length === byCore.size || hit.reduce((sum, [, { wrong }]) => sum + wrong, 0) !== count) return undefined;
  return {
    cores: hit.map(([core]) => core).sort((a, b) => a - b),
    size: hit.reduce((sum, [, { size }]) => sum + size, 0),
  };
}

/** The same end of every share. */
function shareEnds(flags: Uint8Array, count: number, { shares, naming }: Layout): string | undefined {
  if (shares.length < 2 || count % shares.length !== 0) return undefined;
  if (new Set(shares.map(({ core }) => core)).size < shares.length) return undefined;
  const length = count / shares.length;
  const amount = length === 1 ? 'element' : counted(length, 'element');
  for (const side of ['last', 'first']) {
    const isWrong = ({ start, end }: Share): boolean =>
      end - start > length &&
      countIn(flags, side === 'last' ? { start: end - length, end } : { start, end: start + length }) === length;
    if (shares.every(isWrong)) return `the ${side} ${amount} of each ${coreNoun(naming.coreLabel)}'s share`;
  }
  return undefined;
}

/** The rows, and the places within a row, that have a flag when the elements are laid out `period` to a row. */
function fold(flags: Uint8Array, period: number): { rows: Uint8Array; places: Uint8Array } {
  const rows = new Uint8Array(Math.ceil(flags.length / period));
  const places = new Uint8Array(period);
  for (let i = 0; i < flags.length; i++) if (flags[i]) rows[Math.floor(i / period)] = places[i % period] = 1;
  return { rows, places };
}

function wholeRowsOrColumns(flags: Uint8Array, count: number, shape: readonly number[]): string | undefined {
  const matrix = matrixOf(shape);
  if (!matrix) return undefined;
  const { rows, places } = fold(flags, matrix.columns);
  const [rowCount, columnCount] = [rows, places].map((set) => countIn(set, { start: 0, end: set.length }));
  if (count < NEARLY_ALL * rowCount * columnCount || rowCount * columnCount === flags.length) return undefined;
  const [rowText, columnText] = [stretchesText(rows, 'row'), stretchesText(places, 'column')];
  const prefix = nearly(count, rowCount * columnCount);
  if (columnCount === matrix.columns) return rowText && `${prefix}${rowText}`;
  if (rowCount === matrix.rows) return columnText && `${prefix}${columnText} of every row`;
  return rowText && columnText && `${prefix}${columnText} of ${rowText}`;
}

/** The same part of every tile. The period is the distance between the first two runs. */
function periodic(flags: Uint8Array, count: number): string | undefined {
  const first = flags.indexOf(1);
  const gap = flags.indexOf(0, first);
  const period = flags.indexOf(1, gap) - first;
  if (gap < 0 || period <= 0 || flags.length < 3 * period) return undefined;
  const { places } = fold(flags, period);
  const [stretch] = stretchesOf(places, 1) ?? [];
  if (!stretch || stretch.end - stretch.start === period) return undefined;
  const length = stretch.end - stretch.start;
  const rest = Math.min(length, Math.max(0, (flags.length % period) - stretch.start));
  const size = Math.floor(flags.length / period) * length + rest;
  if (count < NEARLY_ALL * size) return undefined;
  if (length === 1 && count === size) return `one element in every ${formatCount(period)}, starting at ${first}`;
  return `${nearly(count, size)}${stretchText(stretch, period, 'element')} of every ${formatCount(period)}`;
}

/** Where `count` flagged elements lie, if they form a pattern. */
export function patternOf(flags: Uint8Array, count: number, layout: Layout): string | undefined {
  const size = flags.length;
  if (count === size) return 'every element';
  const guilty = culprits(flags, count, layout.shares);
  if (guilty && count >= NEARLY_ALL * guilty.size && guilty.size > guilty.cores.length) {
    return `${count < guilty.size ? 'nearly ' : ''}all of ${coresText(guilty.cores, layout.naming)}`;
  }
  const hull = hullOf(flags);
  const span = hull.end - hull.start;
  const dense = span === size ? 'nearly every element' : `nearly all of ${stretchText(hull, size, 'element')}`;
  const place =
    shareEnds(flags, count, layout) ??
    wholeRowsOrColumns(flags, count, layout.shape) ??
    periodic(flags, count) ??
    stretchesText(flags, 'element') ??
    (count >= NEARLY_ALL * span ? dense : undefined);
  if (guilty?.cores.length !== 1) return place;
  const share = coresText(guilty.cores, layout.naming);
  return place ? `${place}, in ${share}` : `${formatShare(count / guilty.size)} of ${share}`;
}

/** The rows, columns or single run that hold nearly all of them, when a few strays spoil the pattern. */
function bulkOf(flags: Uint8Array, count: number, shape: readonly number[]): string | undefined {
  const { rows, columns } = matrixOf(shape) ?? { rows: 0, columns: 0 };
  const [byRow, byColumn] = [new Uint32Array(rows), new Uint32Array(columns)];
  let longest = { start: 0, end: 0 };
  for (let i = 0, start = 0; i < flags.length; i++) {
    if (!flags[i]) start = i + 1;
    else if (i + 1 - start > longest.end - longest.start) longest = { start, end: i + 1 };
    if (!flags[i] || rows === 0) continue;
    byRow[Math.floor(i / columns)]++;
    byColumn[i % columns]++;
  }
  for (const [counts, length, noun] of [
    [byColumn, rows, 'column'],
    [byRow, columns, 'row'],
  ] as const) {
    const isFull = Uint8Array.from(counts, (wrong) => Number(wrong >= NEARLY_ALL * length));
    if (counts.reduce((sum, wrong, i) => sum + wrong * isFull[i], 0) >= MOST * count)
      return stretchesText(isFull, noun);
  }
  return longest.end - longest.start >= MOST * count ? stretchText(longest, flags.length, 'element') : undefined;
}

/** For flags that form no pattern. */
export function scatterOf(flags: Uint8Array, count: number, shape: readonly number[]): string {
  const bulk = bulkOf(flags, count, shape);
  if (bulk) return `mostly ${bulk}`;
  const hull = hullOf(flags);
  const isWide = hull.end - hull.start > NEARLY_ALL * flags.length;
  return `scattered over ${isWide ? 'the whole output' : stretchText(hull, flags.length, 'element')}`;
}
