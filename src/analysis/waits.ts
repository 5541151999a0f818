// Who waits for whom across cores, added up by kind of core and by line.
import { laneOf, lineAt, SliceKind, type Lane, type Timeline } from '../machine/timeline.ts';
import { MOST_WAITS, type CoreWait } from './schema/time.ts';
import { coresByKind, shareOfRun } from './utilisation.ts';
import { coreIdentity } from './words.ts';

export function waitsOf(timeline: Timeline): CoreWait[] {
  const { lanes, slices, spans, names, pipes } = timeline;
  const kinds = coresByKind(timeline);
  const kindOf = ({ core }: Lane): string => coreIdentity(timeline, core).kind;
  const callAt = (slice: number): Pick<CoreWait, 'call' | 'file' | 'line'> => ({
    call: names[slices.span[slice] < 0 ? slices.name[slice] : spans.name[slices.span[slice]]],
    ...lineAt(timeline, slices, slice),
  });
  const waits = new Map<string, CoreWait>();
  for (const lane of lanes) {
    const kind = kindOf(lane);
    for (let i = lane.first; i < lane.first + lane.count; i++) {
      if (slices.kind[i] !== SliceKind.Barrier) continue;
      const from = laneOf(timeline, slices.cause[i]);
      const awaited = from && { kind: kindOf(from), pipe: pipes[from.pipe].name, ...callAt(slices.cause[i]) };
      const wait = { kind, ...callAt(i), awaited, share: 0 };
      const key = JSON.stringify(wait);
      if (!waits.has(key)) waits.set(key, wait);
      waits.get(key)!.share += shareOfRun(slices.end[i] - slices.start[i], timeline) / kinds.get(kind)!.length;
    }
  }
  return [...waits.values()].sort((a, b) => b.share - a.share).slice(0, MOST_WAITS);
}
