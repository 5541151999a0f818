import type { ReactElement } from 'react';
import type { TimedRun } from '../../../analysis/schema/time.ts';
import { lanesByCore, pipeUtilisation, shareOfRun } from '../../../analysis/utilisation.ts';
import { formatCount, formatShare } from '../../../analysis/words.ts';
import { lineKey } from '../../../machine/source-line.ts';
import { usePage } from '../context.ts';
import { MUTED, pipeColour } from '../parts/colours.ts';
import { LineLink, Meter, Table, type Heading } from '../parts/Table.tsx';
import { Swatch } from '../parts/Tip.tsx';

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
        ({ pipe, index }) => [pipe.name, { ...pipe, colour: pipeColour(runs[i].timeline.pipes, index) }] as const,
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
            <Gauge key={i} of={runs.length} share={own.find(({ pipe }) => pipe.name === name)?.share} colour={colour} />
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
        const busyOn = (name: string): number =>
          busy[lanes.find((lane) => timeline.pipes[timeline.lanes[lane].pipe].name === name) ?? -1] ?? 0;
        return (
          <tr key={i} className="d-tight">
            <td>
              {core} <span className="muted">{runs.length > 1 && label}</span>
            </td>
            <td className="num">{formatCount(Math.max(...ends))}</td>
            {pipes.map((name) => (
              <td key={name} className="num">
                {formatShare(shareOfRun(busyOn(name), timeline))}
              </td>
            ))}
          </tr>
        );
      }}
    />
  );
}
