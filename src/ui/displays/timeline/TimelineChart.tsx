import { Maximize2, X, ZoomIn, ZoomOut } from 'lucide-react';
import { useMemo, useState, type ReactElement } from 'react';
import type { TimedRun } from '../../../analysis/schema/time.ts';
import { lineKey, type SourceLine } from '../../../machine/source-line.ts';
import { fileNumber, SliceKind, type Timeline } from '../../../machine/timeline.ts';
import { PageContext, usePage } from '../context.ts';
import { MUTED, pipeColour } from '../parts/colours.ts';
import { LineLink, shortLabel } from '../parts/Table.tsx';
import { Legend, type LegendItem } from '../parts/Tip.tsx';
import { CoreChoice, firstRange, groupsOf, nounOf } from './CoreChoice.tsx';
import { viewAfter } from './keys.ts';
import { Lanes } from './Lanes.tsx';
import { BARRIER } from './shading.ts';
import { isInRange, layoutOf, type CoreRange } from './layout.ts';
import { causeOf, factsOf, nameOf, placeOf, sourceOf, timeOf, type Slice } from './slice.ts';
import { clampView, reachView, type View } from './view.ts';

function legendOf(runs: readonly TimedRun[]): LegendItem[] {
  const items = new Map<string, LegendItem>();
  for (const { timeline, busy } of runs) {
    const { pipes, lanes } = timeline;
    pipes.forEach(({ name, description }, i) => {
      if (lanes.some((lane, n) => lane.pipe === i && busy[n] > 0))
        items.set(name, { name, title: description, colour: pipeColour(pipes, i) });
    });
  }
  const has = (kind: number): boolean => runs.some((run) => run.timeline.slices.kind.includes(kind));
  if (has(SliceKind.Wait)) items.set('wait', { name: 'Wait', title: 'for another pipe', colour: MUTED, shape: 'line' });
  const name = runs.some((run) => run.timeline.cores) ? 'Wait for cores' : 'Barrier';
  if (has(SliceKind.Barrier))
    items.set('barrier', { name, title: 'waiting for other cores', colour: BARRIER, shape: 'hatch' });
  return [...items.values()];
}

function hasSliceFrom(timeline: Timeline, { file, line }: SourceLine): boolean {
  const wanted = fileNumber(timeline, file);
  return timeline.slices.line.some((number, i) => number === line && timeline.slices.file[i] === wanted);
}

function Selection({ slice, onSelect }: { slice: Slice; onSelect(slice: Slice): void }): ReactElement {
  const cause = causeOf(slice);
  return (
    <>
      <strong>{nameOf(slice)}</strong>
      <span>{placeOf(slice)}</span>
      <LineLink {...sourceOf(slice)} />
      {factsOf(slice).map(({ name, value }) => (
        <span key={name}>
          <span className="muted">{name}</span> {value}
        </span>
      ))}
      {cause && (
        <span>
          <span className="muted">Waits for</span>{' '}
          <button className="d-link" onClick={() => onSelect(cause)}>
            {nameOf(cause)} ({placeOf(cause)})
          </button>{' '}
          <LineLink {...sourceOf(cause)} />
        </span>
      )}
    </>
  );
}

/** The lanes with their controls. The zoom and the choice of cores outlast a new run. */
export function TimelineChart({ runs }: { runs: readonly TimedRun[] }): ReactElement {
  const page = usePage();
  const { activeLine, useLineNow } = page;
  const activeKey = activeLine && lineKey(activeLine);
  const activeLineNow = useLineNow(activeLine ?? {}) ?? 0;
  const [zoomed, setZoomed] = useState<View>();
  const [chosenRange, setRange] = useState<CoreRange | 'all'>();
  const [clicked, setClicked] = useState<Slice>();
  const [dismissedKey, dismissLine] = useState<string>();
  if (dismissedKey && dismissedKey !== activeKey) dismissLine(undefined);

  const { groups, opening, legend, total } = useMemo(
    () => ({
      groups: groupsOf(runs),
      opening: firstRange(runs),
      legend: legendOf(runs),
      total: Math.max(...runs.map(({ timeline }) => timeline.cycles / timeline.clockMHz)) || 1,
    }),
    [runs],
  );
  const range =
    chosenRange === 'all' ? undefined : chosenRange?.every((group) => groups.includes(group)) ? chosenRange : opening;
  const noun = nounOf(runs);
  const layout = useMemo(() => layoutOf(runs, range), [runs, range]);
  const hasLine = useMemo(
    () => activeLine && runs.some((run) => hasSliceFrom(run.timeline, activeLine)),
    [runs, activeLine],
  );
  const selected = clicked && runs.includes(clicked.run) ? clicked : undefined;
  const litLine = hasLine && activeKey !== dismissedKey ? activeLine : undefined;
  const whole = { from: 0, to: total };
  const view = clampView(zoomed ?? whole, total);

  function changeView(change: (view: View) => View): void {
    setZoomed((current) => {
      const next = clampView(change(clampView(current ?? whole, total)), total);
      return next.to - next.from < total ? next : undefined;
    });
  }

  function select(slice: Slice | undefined): void {
    setClicked(slice);
    if (!slice) return dismissLine(activeKey);
    // The line of the last selection would otherwise stay lit, and dim this one.
    if (selected && activeKey === lineKey(sourceOf(selected)) && activeKey !== lineKey(sourceOf(slice))) {
      dismissLine(activeKey);
    }
    if (!isInRange(slice.run.timeline, slice.core, range)) setRange('all');
    changeView((current) => reachView(current, timeOf(slice)));
  }

  /** Asking for a line lights it, even if the cursor is already there and the light was put out. */
  function revealLine(where: SourceLine): void {
    dismissLine(undefined);
    page.revealLine(where);
  }

  const hint =
    range && range === opening
      ? `This is one of ${groups.length} ${noun}s. Click a slice for its line, or a name for them all.`
      : 'Click a slice for its line, or a core to enlarge it.';
  const buttons = [
    { label: 'Zoom in', key: '+', Icon: ZoomIn },
    { label: 'Zoom out', key: '-', Icon: ZoomOut },
    { label: 'Show the whole run', key: '0', Icon: Maximize2 },
  ];
  return (
    <div className="d-section">
      <div className="d-bar d-timeline-bar">
        <Legend items={legend} />
        {litLine && (
          <button className="d-chip" title="Stop lighting this line" onClick={() => dismissLine(activeKey)}>
            {litLine.file ? shortLabel({ ...litLine, line: activeLineNow }) : `Line ${activeLineNow}`}{' '}
            <X size={12} aria-hidden />
          </button>
        )}
        {groups.length > 1 && <CoreChoice groups={groups} noun={noun} range={range} onChange={setRange} />}
        <span className="d-buttons">
          {buttons.map(({ label, key, Icon }) => (
            <button
              key={key}
              className="quiet"
              aria-label={label}
              title={label}
              disabled={key !== '+' && !zoomed}
              onClick={() => changeView((current) => viewAfter(key, current, selected)!)}
            >
              <Icon size={15} aria-hidden />
            </button>
          ))}
        </span>
      </div>
      <PageContext value={{ ...page, revealLine }}>
        <Lanes
          layout={layout}
          view={view}
          litLine={litLine}
          selected={selected}
          onView={changeView}
          onSelect={select}
          onGroup={(group) => setRange(range?.[0] === group && range[1] === group ? 'all' : [group, group])}
        />
        <p className={selected ? 'd-selection' : 'd-hint'} role="status">
          {selected ? (
            <Selection slice={selected} onSelect={select} />
          ) : (
            `${hint} Drag to pan; Ctrl + wheel, W and S zoom.`
          )}
        </p>
      </PageContext>
    </div>
  );
}
