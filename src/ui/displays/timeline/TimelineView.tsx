import { Download } from 'lucide-react';
import { useMemo, type ReactElement } from 'react';
import { changeText, type Outcome } from '../../../analysis/change.ts';
import type { TimedRun, TimelineDisplay } from '../../../analysis/schema/time.ts';
import { counted, formatTime, TIME_ONLY_NOTE } from '../../../analysis/words.ts';
import { groupOf } from '../../../machine/timeline.ts';
import { usePage } from '../context.ts';
import { Caption, Notes, PinButton, PinNote, usePinned } from '../parts/Caption.tsx';
import { Tabs } from '../parts/Choice.tsx';
import { CounterTable } from '../parts/CounterTable.tsx';
import { DeviceCard } from '../parts/DeviceCard.tsx';
import { CoreTable, LineTable, PipeTable, WaitTable } from './tables.tsx';
import { TimelineChart } from './TimelineChart.tsx';

function outcomeOf({ timeline, error, fingerprint }: TimedRun): Outcome & { microseconds: number } {
  return { microseconds: timeline.cycles / timeline.clockMHz, error, fingerprint };
}

/** Each run against the pinned one of its label, or against the only pinned one. */
function pinnedChange(runs: readonly TimedRun[], pinned: readonly TimedRun[]): string {
  const changes = runs.flatMap((run) => {
    const before = pinned.length === 1 ? pinned[0] : pinned.find(({ label }) => label === run.label);
    return before
      ? [`${runs.length > 1 ? `${run.label} is ` : ''}${changeText(outcomeOf(before), outcomeOf(run))}`]
      : [];
  });
  return changes.join('; ') || 'no run has the same label';
}

/** The notebook has been edited since, so a pinned run's line numbers would point at the wrong code. */
function asPinned(run: TimedRun): TimedRun {
  const { slices, spans } = run.timeline;
  const timeline = {
    ...run.timeline,
    slices: { ...slices, line: new Uint32Array(slices.line.length) },
    spans: { ...spans, line: new Uint32Array(spans.line.length) },
  };
  return { ...run, timeline, lines: [], label: run.label ? `Pinned: ${run.label}` : 'Pinned' };
}

/** A trace of more slices would take more memory than a tab has, and more than a viewer opens. */
const MOST_TRACED = 2_000_000;

/** The first groups of cores whose slices fit in `most`, and at least one. */
function cutTo(run: TimedRun, most: number): TimedRun {
  const { timeline } = run;
  const over = timeline.lanes.find(({ first, count }) => first + count > most);
  if (!over) return run;
  const end = Math.max(groupOf(timeline, timeline.lanes[0].core) + 1, groupOf(timeline, over.core));
  const lanes = timeline.lanes.filter(({ core }) => groupOf(timeline, core) < end);
  return { ...run, label: `${run.label} (first cores only)`.trim(), timeline: { ...timeline, lanes } };
}

function timeOnlyNotes(runs: readonly TimedRun[]): string[] {
  const labels = runs.filter((run) => run.isTimeOnly).map((run) => run.label);
  if (labels.length === 0) return [];
  return [labels.length < runs.length ? `${labels.join(', ')}: ${TIME_ONLY_NOTE}` : TIME_ONLY_NOTE];
}

export default function TimelineView({ display }: { display: TimelineDisplay }): ReactElement {
  const { download } = usePage();
  const pinned = usePinned(display);
  const earlier = pinned === display ? undefined : pinned;
  const { runs, title } = display;
  const kept = useMemo(() => earlier?.runs.map(asPinned) ?? [], [earlier]);
  const drawn = useMemo(() => [...runs, ...kept], [runs, kept]);
  const cards = [...new Map(runs.map(({ card }) => [card.id, card])).values()];
  const [first] = runs;
  const time = `${formatTime(outcomeOf(first).microseconds)} modelled · ${counted(first.timeline.cycles, 'cycle')}`;

  const isHuge = drawn.reduce((sum, run) => sum + run.timeline.slices.start.length, 0) > MOST_TRACED;

  async function exportTrace(): Promise<void> {
    const { chromeTrace } = await import('../../../formats/trace.ts');
    download(
      'kernelscope-trace.json',
      chromeTrace(drawn.map((run) => (isHuge ? cutTo(run, MOST_TRACED / drawn.length) : run))),
    );
  }

  return (
    <>
      <Caption
        title={title ?? 'Timeline'}
        detail={`${cards.map((card) => card.id).join(', ')} · ${runs.length > 1 ? 'modelled times' : time}`}
      >
        <button
          className="quiet"
          title={`Download ${isHuge ? 'the first cores ' : ''}as Chrome trace JSON, which Perfetto opens`}
          onClick={() => void exportTrace()}
        >
          <Download size={14} aria-hidden />
          {isHuge ? 'Trace of the first cores' : 'Trace'}
        </button>
        <PinButton display={display} />
      </Caption>
      <div className="d-verdict">
        {runs.map((run, i) => (
          <p key={i}>
            {runs.length > 1 && (
              <>
                <strong>{run.label}</strong>
                <span className="muted">
                  {' '}
                  {formatTime(outcomeOf(run).microseconds)}
                  {i > 0 && `, ${changeText({ microseconds: outcomeOf(first).microseconds }, outcomeOf(run))}`}.{' '}
                </span>
              </>
            )}
            {run.verdict}
          </p>
        ))}
      </div>
      <Notes notes={timeOnlyNotes(runs)} />
      {pinned && <PinNote change={earlier && pinnedChange(runs, earlier.runs)} />}
      <TimelineChart runs={drawn} />
      <Tabs
        tabs={[
          { name: 'Pipes', content: <PipeTable runs={drawn} /> },
          runs.some((run) => run.lines.length > 0) && { name: 'Lines', content: <LineTable runs={runs} /> },
          runs.some((run) => run.waits.length > 0) && { name: 'Waits', content: <WaitTable runs={runs} /> },
          { name: 'Cores', content: <CoreTable runs={runs} /> },
          runs.some((run) => run.counters.totals.length > 0) && {
            name: 'Counters',
            content: <CounterTable runs={runs} />,
          },
          { name: 'Device', content: cards.map((card) => <DeviceCard key={card.id} card={card} />) },
        ]}
      />
    </>
  );
}
