// Who waits for whom across cores, added up by kind of core and by line.
import { laneOf, lineAt, SliceKind, type Lane, type Slices, type Timeline } from '../machine/timeline.ts';
import { MOST_WAITS, type CoreWait } from './schema/time.ts';
import { coresByKind, coveredCycles, lanesByCore, shareOfRun } from './utilisation.ts';
import { coreIdentity } from './words.ts';

/**
 * Each of a core's waits for other cores, with the cycles in which the core did nothing else. Scalar code runs far
 * ahead of the other pipes, so much of its waiting costs nothing.
 */
function idleWaits(slices: Slices, lanes: readonly Lane[]): [slice: number, cycles: number][] {
  const { start, end, kind } = slices;
  const waits: number[] = [];
  for (const { first, count } of lanes) {
    for (let i = first; i < first + count; i++) if (kind[i] === SliceKind.Barrier) waits.push(i);
  }
  if (waits.length === 0) return [];
  waits.sort((a, b) => start[a] - start[b]);

  const idle = new Float64Array(waits.length);
  let [next, reached] = [0, 0];
  /** Hands the gap between `reached` and the next work to the waits that lie in it. */
  const work = (from: number, to: number): void => {
    for (; next < waits.length && start[waits[next]] < from; next++) {
      const until = Math.min(from, end[waits[next]]);
      idle[next] += Math.max(0, until - Math.max(reached, start[waits[next]]));
      reached = Math.max(reached, until);
      if (end[waits[next]] > from) break;
    }
    reached = to;
  };
  coveredCycles(slices, lanes, SliceKind.Work, work);
  work(Infinity, Infinity);
  return waits.map((slice, n): [number, number] => [slice, idle[n]]).filter(([, cycles]) => cycles > 0);
}

export function waitsOf(timeline: Timeline): CoreWait[] {
  const { lanes, slices, spans, names, pipes } = timeline;
  const kinds = coresByKind(timeline);
  const kindOf = ({ core }: Lane): string => coreIdentity(timeline, core).kind;
  const callAt = (slice: number): Pick<CoreWait, 'call' | 'file' | 'line'> => ({
    call: names[slices.span[slice] < 0 ? slices.name[slice] : spans.name[slices.span[slice]]],
    ...lineAt(timeline, slices, slice),
  });
  const waits = new Map<string, CoreWait>();
  for (const indices of lanesByCore(lanes).values()) {
    const own = indices.map((index) => lanes[index]);
    const kind = kindOf(own[0]);
    for (const [i, cycles] of idleWaits(slices, own)) {
      const from = laneOf(timeline, slices.cause[i]);
      const awaited = from && { kind: kindOf(from), pipe: pipes[from.pipe].name, ...callAt(slices.cause[i]) };
      const wait = { kind, ...callAt(i), awaited, share: 0 };
      const key = JSON.stringify(wait);
      if (!waits.has(key)) waits.set(key, wait);
      waits.get(key)!.share += shareOfRun(cycles, timeline) / kinds.get(kind)!.length;
    }
  }
  return [...waits.values()].sort((a, b) => b.share - a.share).slice(0, MOST_WAITS);
}
