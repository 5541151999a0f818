// Where a run's time goes: by lane, by pipe and by line.
import { detailsOf, type Run } from '../machine/run.ts';
import { lineAt, SliceKind, type Lane, type Slices, type Timeline } from '../machine/timeline.ts';
import { dataViewOf } from '../numeric/codec.ts';
import { cardOf, countersOf } from './blocks.ts';
import { lastErrorOf } from './compare.ts';
import type { TimedRun } from './schema/time.ts';
import { verdictByKind } from './verdict-by-kind.ts';
import { verdictOf } from './verdict.ts';
import { waitsOf } from './waits.ts';

const NAMES_A_LINE = 4;

function busyCycles({ start, end, kind }: Slices, { first, count }: Lane): number {
  let cycles = 0;
  for (let i = first; i < first + count; i++) if (kind[i] === SliceKind.Work) cycles += end[i] - start[i];
  return cycles;
}

function linesOf(timeline: Timeline): TimedRun['lines'] {
  const { slices, spans, names, files = [] } = timeline;
  const { start, end, kind, file, line, name, span } = slices;
  const lines = new Map<number, { firstSlice: number; cycles: number; names: number[] }>();
  for (let i = 0; i < line.length; i++) {
    if (kind[i] !== SliceKind.Work || line[i] === 0) continue;
    const key = line[i] * (files.length + 1) + file[i];
    let row = lines.get(key);
    if (!row) lines.set(key, (row = { firstSlice: i, cycles: 0, names: [] }));
    row.cycles += end[i] - start[i];
    const call = span[i] < 0 ? name[i] : spans.name[span[i]];
    if (row.names.length < NAMES_A_LINE && !row.names.includes(call)) row.names.push(call);
  }
  return [...lines.values()]
    .map((row) => ({
      ...lineAt(timeline, slices, row.firstSlice),
      cycles: row.cycles,
      names: row.names.map((index) => names[index]),
    }))
    .sort((a, b) => b.cycles - a.cycles)
    .slice(0, 1000);
}

/** FNV-1a on words, with a rotation so that changes in high bits cannot cancel each other. */
function fingerprintOf(run: Run): number {
  let hash = 0x811c9dc5;
  for (const { bytes } of run.outputs) {
    const view = dataViewOf(bytes);
    for (let at = 0, step = 4; at < bytes.length; at += step) {
      step = at + 4 <= bytes.length ? 4 : 1;
      hash = Math.imul(hash ^ (step === 4 ? view.getInt32(at, true) : bytes[at]), 0x01000193);
      hash = (hash << 13) | (hash >>> 19);
    }
  }
  return hash >>> 0;
}

export function timedRunOf(label: string, run: Run): TimedRun {
  const details = detailsOf(run);
  const timeline = details.timeline();
  const busy = timeline.lanes.map((lane) => busyCycles(timeline.slices, lane));
  const waits = timeline.cores ? waitsOf(timeline) : [];
  return {
    label,
    card: cardOf(run),
    counters: countersOf(run),
    timeline,
    ...(timeline.cores ? verdictByKind({ timeline, busy, waits }) : verdictOf(timeline)),
    busy,
    waits,
    lines: linesOf(timeline),
    ...(details.isTimeOnly ? { isTimeOnly: true } : { fingerprint: fingerprintOf(run) }),
    error: lastErrorOf(run),
  };
}
