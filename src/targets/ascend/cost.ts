// What a vector instruction costs: a fixed part, a part for each repeat, and UB bank conflicts.
import { forEachRange, isUnbroken, partOf, startOf, widthOf, type View } from '../../machine/view.ts';
import type { CostClass, Profile } from './devices.ts';

export const BLOCK_BYTES = 32;
export const REPEAT_BYTES = 256;
/** Address bits 5 to 8 pick the group. Each group serves one block a cycle. */
const BANK_GROUPS = 16;

/** How a vector instruction walks its operands. */
export interface Walk {
  /** Elements in a full repeat. */
  readonly lanes: number;
  /** Elements in each row of the operands. A row starts a new repeat. */
  readonly period: number;
  readonly rows: number;
  readonly repeats: number;
}

/** Over `first` and `others` together. */
export function walkOf(first: View, others: readonly View[] = []): Walk {
  let { layout } = first;
  let widest = Math.max(2, widthOf(first.dtype));
  for (const other of others) {
    layout ??= other.layout;
    widest = Math.max(widest, widthOf(other.dtype));
  }
  const lanes = REPEAT_BYTES / widest;
  const period = layout?.period ?? first.count;
  const rows = first.count / period;
  return { lanes, period, rows, repeats: rows * Math.ceil(period / lanes) };
}

export function repeatCycles(profile: Profile, costClass: CostClass, lanes: number): number {
  const cost = profile.vectorCosts.value[costClass];
  return 'perRepeat' in cost ? cost.perRepeat : lanes / cost.elementsPerCycle;
}

/** For the repeat that is being looked at: how many blocks each group serves, and its nth at `n · 16 + group`. */
const served = new Array<number>(BANK_GROUPS).fill(0);
const servedBlocks = [...served];

/** Has the groups serve these bytes. A block that is read twice is served once. Returns the most that one of them serves. */
function serve(start: number, end: number): number {
  let most = 0;
  for (let block = Math.floor(start / BLOCK_BYTES); block * BLOCK_BYTES < end; block++) {
    const group = block & (BANK_GROUPS - 1);
    let n = 0;
    while (n < served[group] && servedBlocks[n * BANK_GROUPS + group] !== block) n++;
    servedBlocks[n * BANK_GROUPS + group] = block;
    if (n === served[group]) most = Math.max(most, ++served[group]);
  }
  return most;
}

/** `serve` for the first `lanes` elements of a view. */
function serveFirst(lanes: number, view: View): number {
  const width = widthOf(view.dtype);
  let most = 0;
  forEachRange(view, (start, end, first) => {
    if (first < lanes) most = Math.max(most, serve(start, Math.min(end, start + (lanes - first) * width)));
  });
  return most;
}

/** The extra cycles of a row's first repeat: one for each further block that the busiest bank group has to serve. */
function rowConflicts(sources: readonly View[], { lanes, period }: Walk, row: number): number {
  for (let group = 0; group < BANK_GROUPS; group++) served[group] = 0;
  let most = 1;
  for (const source of sources) {
    const part = source.count === period ? source : partOf(source, row * period, period);
    const start = startOf(part);
    const end = start + Math.min(lanes, period) * widthOf(part.dtype);
    most = Math.max(most, isUnbroken(part) ? serve(start, end) : serveFirst(lanes, part));
  }
  return most - 1;
}

/** Whether the sources have no layout, and their first repeats lie in different groups. That is quick to see, and usual. */
function keepApart(sources: readonly View[], { lanes, period }: Walk): boolean {
  let taken = 0;
  for (const { layout, address, dtype, count } of sources) {
    if (layout || count !== period) return false;
    const first = Math.floor(address / BLOCK_BYTES);
    const blocks = Math.ceil((address + Math.min(lanes, period) * widthOf(dtype)) / BLOCK_BYTES) - first;
    if (blocks > BANK_GROUPS) return false;
    // A bit for each group. Those past the last come round to the first.
    const unwrapped = ((1 << blocks) - 1) << (first % BANK_GROUPS);
    const groups = (unwrapped | (unwrapped >> BANK_GROUPS)) & (2 ** BANK_GROUPS - 1);
    if (taken & groups) return false;
    taken |= groups;
  }
  return true;
}

/** `sources` are those in UB. */
export function conflictCycles(sources: readonly View[], walk: Walk): number {
  if ((sources.length < 2 && !sources[0]?.layout) || keepApart(sources, walk)) return 0;
  let cycles = 0;
  // Strides are whole blocks, so the pattern comes round again after 16 rows.
  for (let row = 0; row < Math.min(walk.rows, BANK_GROUPS); row++) {
    cycles += rowConflicts(sources, walk, row) * Math.ceil((walk.rows - row) / BANK_GROUPS);
  }
  return (cycles * walk.repeats) / walk.rows;
}
