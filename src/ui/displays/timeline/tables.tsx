import type { ReactElement } from 'react';
import type { TimedRun } from '../../../analysis/schema/time.ts';
import { lanesByCore, pipeUtilisation, shareOfRun } from '../../../analysis/utilisation.ts';
import { capitalise, coreName, formatCount, formatShare } from '../../../analysis/words.ts';
import { lineKey } from '../../../machine/source-line.ts';
import { usePage } from '../context.ts';
import { MUTED, pipeColour } from '../parts/colours.ts';
import { LineLink, Meter, Table, type Heading } from '../parts/Table.tsx';
import { Swatch } from '../parts/Tip.tsx';
import { BARRIER } from './shading.ts';

interface Runs {
  runs: readonly TimedRun[];
}

function headingsOf(runs: readonly TimedRun[], what: string): string[] {
  return runs.map((run) => (runs.length > 1 ? run.label || 'Now' : what));
}

/** One of `of` columns, all of one width so that their bars compare. */
function Gauge({ share, colour, of }: { share: number | undefined; colour: string; of: number }): ReactElement {
  return (
    <td className="d-fill" style={{ width: `${56 / of}%` }}>
      {share !== undefined && (
        <span className="d-gauge">
          <span>{formatShare(share)}</span>
          <Meter share={share} colour={colour} />
        </span>
      )}
    </td>
  );
}

export function PipeTable({ runs }: Runs): ReactElement {
  const shares = runs.map(pipeUtilisation);
  const pipes = new Map(
    shares.flatMap((own, i) =>
      own.map(
        ({ name, pipe, index }) =>
          [name, { ...pipe, name, colour: pipeColour(runs[i].timeline.pipes, index) }] as const,
      ),
    ),
  );
  return (
    <Table
      label="Utilisation by pipe"
      head={['Pipe', ...headingsOf(runs, 'Busy, averaged over the cores')]}
      rows={[...pipes.values()]}
      row={({ name, description, colour }) => (
        <tr key={name} className="d-tight">
          <td title={description}>
            <Swatch colour={colour} />
            {name} {runs.length <= 3 && <span className="muted d-aside">{description}</span>}
          </td>
          {shares.map((own, i) => (
            <Gauge key={i} of={runs.length} share={own.find((use) => use.name === name)?.share} colour={colour} />
          ))}
        </tr>
      )}
    />
  );
}

export function LineTable({ runs }: Runs): ReactElement {
  const { activeLine } = usePage();
  const totals = runs.map((run) => run.busy.reduce((sum, cycles) => sum + cycles, 0));
  const lines = new Map(runs.flatMap((run) => run.lines.map((row) => [lineKey(row), row] as const)));
  return (
    <Table
      label="Busy cycles by line"
      head={['Line', 'Calls', ...headingsOf(runs, 'Share of all busy cycles')]}
      rows={[...lines]}
      first={8}
      row={([key, { file, line, names }]) => (
        <tr key={key} className="d-tight" data-marked={(activeLine && key === lineKey(activeLine)) || undefined}>
          <td>
            <LineLink file={file} line={line} />
          </td>
          <td>{names.join(', ')}</td>
          {runs.map((run, i) => (
            <Gauge
              key={i}
              of={runs.length}
              share={(run.lines.find((row) => lineKey(row) === key)?.cycles ?? 0) / totals[i]}
              colour={MUTED}
            />
          ))}
        </tr>
      )}
    />
  );
}

export function CoreTable({ runs }: Runs): ReactElement {
  const pipes = [...new Set(runs.flatMap((run) => pipeUtilisation(run).map(({ pipe }) => pipe.name)))];
  const rows = runs.flatMap((run) =>
    [...lanesByCore(run.timeline.lanes)].map(([core, lanes]) => ({ run, core, lanes })),
  );
  return (
    <Table
      label="Utilisation by core"
      head={[runs[0].timeline.coreLabel, ['Last cycle'], ...pipes.map((name): Heading => [`${name} busy`])]}
      rows={rows}
      first={8}
      row={({ run, core, lanes }, i) => {
        const { timeline, busy, label } = run;
        const ends = lanes
          .map((lane) => timeline.lanes[lane])
          .map(({ first, count }) => (count > 0 ? timeline.slices.end[first + count - 1] : 0));
        const busyOn = (name: string): string => {
          const lane = lanes.find((index) => timeline.pipes[timeline.lanes[index].pipe].name === name);
          // Of several kinds of core, each lacks some of the pipes.
          if (lane === undefined) return timeline.cores ? '' : formatShare(0);
          return formatShare(shareOfRun(busy[lane], timeline));
        };
        return (
          <tr key={i} className="d-tight">
            <td>
              {timeline.cores ? capitalise(coreName(timeline, core)) : core}{' '}
              <span className="muted">{runs.length > 1 && label}</span>
            </td>
            <td className="num">{formatCount(Math.max(...ends))}</td>
            {pipes.map((name) => (
              <td key={name} className="num">
                {busyOn(name)}
              </td>
            ))}
          </tr>
        );
      }}
    />
  );
}

export function WaitTable({ runs }: Runs): ReactElement {
  return (
    <Table
      label="Waits between cores"
      head={['Who waits', 'In', 'For', 'Share of the run']}
      rows={runs.flatMap(({ label, waits }) => waits.map((wait) => ({ label, ...wait })))}
      first={8}
      row={({ label, kind, call, file, line, awaited, share }, i) => (
        <tr key={i} className="d-tight">
          <td>
            {capitalise(kind)}s <span className="muted">{runs.length > 1 && `(${label || 'Now'})`}</span>
          </td>
          <td>
            {call} <LineLink file={file} line={line} />
          </td>
          <td>
            {awaited && (
              <>
                {awaited.call} <span className="muted">on a {awaited.kind}</span>{' '}
                <LineLink file={awaited.file} line={awaited.line} />
              </>
            )}
          </td>
          <Gauge of={2} share={share} colour={BARRIER} />
        </tr>
      )}
    />
  );
}
