// Which cores the timeline draws. The unit is the group, which is a single core unless the kernel is a mixed one.
import type { ReactElement } from 'react';
import type { TimedRun } from '../../../analysis/schema/time.ts';
import { capitalise, coreIdentity } from '../../../analysis/words.ts';
import { groupOf, hasGroups } from '../../../machine/timeline.ts';
import { LABELLED, layoutOf, type CoreRange } from './layout.ts';

/** As many cores, or groups of cores, as leave room for names on their slices. */
const [CORES_A_RANGE, GROUPS_A_RANGE] = [8, 3];

export function groupsOf(runs: readonly TimedRun[]): number[] {
  const groups = runs.flatMap(({ timeline }) => timeline.lanes.map((lane) => groupOf(timeline, lane.core)));
  return [...new Set(groups)].sort((a, b) => a - b);
}

/** "core", "SM", "cube core" or "group". */
export function nounOf(runs: readonly TimedRun[]): string {
  if (runs.some(({ timeline }) => hasGroups(timeline))) return 'group';
  const kinds = new Set(runs.map(({ timeline }) => coreIdentity(timeline, 0).kind));
  return kinds.size === 1 ? [...kinds][0] : 'core';
}

/**
 * With cube cores, the story is in how one group's pipes overlap. So where all groups would leave no room for names, the
 * chart opens on the first, unless an uneven split is the story.
 */
export function firstRange(runs: readonly TimedRun[]): CoreRange | undefined {
  const groups = groupsOf(runs);
  const isAboutPipes = runs.some((run) => run.timeline.cores) && runs.every((run) => run.bound !== 'uneven');
  const isCrowded = isAboutPipes && groups.length > 1 && layoutOf(runs, undefined).laneHeight < LABELLED;
  return isCrowded ? [groups[0], groups[0]] : undefined;
}

export function CoreChoice(props: {
  groups: number[];
  noun: string;
  range?: CoreRange;
  onChange(range: CoreRange | 'all'): void;
}): ReactElement {
  const { groups, noun, range, onChange } = props;
  const size = noun === 'group' ? GROUPS_A_RANGE : CORES_A_RANGE;
  const firsts = groups.length > size ? groups.filter((_, i) => i % size === 0) : [];
  const ranges: CoreRange[] = [
    ...firsts
      .map((first, i): CoreRange => [first, groups[(i + 1) * size - 1] ?? groups.at(-1)])
      .filter(([a, b]) => a < b),
    ...groups.map((group): CoreRange => [group, group]),
  ];
  return (
    <select
      aria-label="Cores on show"
      value={String(range ?? '')}
      onChange={(event) => onChange(ranges.find((option) => String(option) === event.target.value) ?? 'all')}
    >
      <option value="">
        All {groups.length} {noun}s
      </option>
      {ranges.map(([first, last]) => (
        <option key={`${first},${last}`} value={`${first},${last}`}>
          {capitalise(first === last ? `${noun} ${first}` : `${noun}s ${first} to ${last}`)}
        </option>
      ))}
    </select>
  );
}
