import { Maximize2, X, ZoomIn, ZoomOut } from 'lucide-react';
import { useMemo, useState, type ReactElement } from 'react';
import type { TimedRun } from '../../../analysis/schema/time.ts';
import { lineKey, type SourceLine } from '../../../machine/source-line.ts';
import { fileNumber, SliceKind, type Timeline } from '../../../machine/timeline.ts';
import { PageContext, usePage } from '../context.ts';
import { MUTED, pipeColour } from '../parts/colours.ts';
import { LineLink, shortLabel } from '../parts/Table.tsx';
import { Legend, type LegendItem } from '../parts/Tip.tsx';
import { viewAfter } from './keys.ts';
import { Lanes } from './Lanes.tsx';
import { BARRIER } from './shading.ts';
import { layoutOf, type CoreRange } from './layout.ts';
import { causeOf, factsOf, nameOf, placeOf, sourceOf, timeOf, type Slice } from './slice.ts';
import { clampView, reachView, type View } from './view.ts';

/** As many cores as leave room for names on their slices. */
const CORES_A_GROUP = 8;

function legendOf(runs: readonly TimedRun[]): LegendItem[] {
  const items = new Map<string, LegendItem>();
  for (const { pipes, lanes } of runs.map((run) => run.timeline)) {
    pipes.forEach(({ name, description }, i) => {
      if (lanes.some((lane) => lane.pipe === i))
        items.set(name, { name, title: description, colour: pipeColour(pipes, i) });
    });
  }
  const has = (kind: number): boolean => runs.some((run) => run.timeline.slices.kind.includes(kind));
  if (has(SliceKind.Wait)) items.set('wait', { name: 'Wait', title: 'for another pipe', colour: MUTED, shape: 'line' });
  if (has(SliceKind.Barrier))
    items.set('barrier', { name: 'Barrier', title: 'waiting for other cores', colour: BARRIER, shape: 'hatch' });
  return [...items.values()];
}

function hasSliceFrom(timeline: Timeline, { file, line }: SourceLine): boolean {
  const wanted = fileNumber(timeline, file);
  return timeline.slices.line.some((number, i) => number === line && timeline.slices.file[i] === wanted);
}

function CoreChoice(props: {
  cores: number[];
  noun: string;
  range?: CoreRange;
  onChange(range?: CoreRange): void;
}): ReactElement {
  const { cores, noun, range, onChange } = props;
  const groups = cores.length > CORES_A_GROUP ? cores.filter((_, i) => i % CORES_A_GROUP === 0) : [];
  const ranges: CoreRange[] = [
    ...groups
      .map((first, i): CoreRange => [first, cores[(i + 1) * CORES_A_GROUP - 1] ?? cores.at(-1)])
      .filter(([a, b]) => a < b),
    ...cores.map((core): CoreRange => [core, core]),
  ];
  return (
    <select
      aria-label="Cores on show"
      value={String(range ?? '')}
      onChange={(event) => onChange(ranges.find((option) => String(option) === event.target.value))}
    >
      <option value="">
        All {cores.length} {noun === 'Core' ? 'cores' : `${noun}s`}
      </option>
      {ranges.map(([first, last]) => (
        <option key={`${first},${last}`} value={`${first},${last}`}>
          {first === last ? `${noun} ${first}` : `${noun}s ${first} to ${last}`}
        </option>
      ))}
    </select>
  );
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
  const [chosenRange, setRange] = useState<CoreRange>();
  const [clicked, setClicked] = useState<Slice>();
  const [dismissedKey, dismissLine] = useState<string>();
  if (dismissedKey && dismissedKey !== activeKey) dismissLine(undefined);

  const { cores, legend, total } = useMemo(
    () => ({
      cores: [...new Set(runs.flatMap((run) => run.timeline.lanes.map((lane) => lane.core)))].sort((a, b) => a - b),
      legend: legendOf(runs),
      total: Math.max(...runs.map(({ timeline }) => timeline.cycles / timeline.clockMHz)) || 1,
    }),
    [runs],
  );
  const range = chosenRange && chosenRange.every((core) => cores.includes(core)) ? chosenRange : undefined;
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
    if (range && (slice.core < range[0] || slice.core > range[1])) setRange(undefined);
    changeView((current) => reachView(current, timeOf(slice)));
  }

  /** Asking for a line lights it, even if the cursor is already there and the light was put out. */
  function revealLine(where: SourceLine): void {
    dismissLine(undefined);
    page.revealLine(where);
  }

  const buttons = [
    { label: 'Zoom in', key: '+', Icon: ZoomIn },
    { label: 'Zoom out', key: '-', Icon: ZoomOut },
    { label: 'Show the whole run', key: '0', Icon: Maximize2 },
  ];
  return (
    <div className="d-section">
      <div className="d-bar">
        <Legend items={legend} />
        {litLine && (
          <button className="d-chip" title="Stop lighting this line" onClick={() => dismissLine(activeKey)}>
            {litLine.file ? shortLabel({ ...litLine, line: activeLineNow }) : `Line ${activeLineNow}`}{' '}
            <X size={12} aria-hidden />
          </button>
        )}
        {cores.length > 1 && (
          <CoreChoice cores={cores} noun={runs[0].timeline.coreLabel} range={range} onChange={setRange} />
        )}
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
          onCore={(core) => setRange(range?.[0] === core && range[1] === core ? undefined : [core, core])}
        />
        <p className={selected ? 'd-selection' : 'd-hint'} role="status">
          {selected ? (
            <Selection slice={selected} onSelect={select} />
          ) : (
            'Click a slice for its line, or a core to enlarge it. Drag to pan; Ctrl + wheel, W and S zoom.'
          )}
        </p>
      </PageContext>
    </div>
  );
}
