import type { ReactElement } from 'react';
import type { Counters } from '../../../analysis/schema/basics.ts';
import { formatCount, formatFigure } from '../../../analysis/words.ts';
import { lineKey } from '../../../machine/source-line.ts';
import { LineLink, Table, type Heading } from './Table.tsx';

const LINES_SHOWN = 3;

function counterText(value: number): string {
  return Number.isInteger(value) ? formatCount(value) : formatFigure(value, 4);
}

/** The lines that add most to a counter. */
function Sources({ counters, name }: { counters: Counters; name: string }): ReactElement {
  const n = counters.totals.findIndex((total) => total.name === name);
  const lines = counters.lines.filter(({ values }) => values[n]).sort((a, b) => b.values[n] - a.values[n]);
  return (
    <td className="d-sources">
      {lines.slice(0, LINES_SHOWN).map(({ values, ...where }) => (
        <span key={lineKey(where)}>
          <LineLink {...where} /> {lines.length > 1 && counterText(values[n])}
        </span>
      ))}
      {lines.length > LINES_SHOWN && (
        <details>
          <summary>{lines.length - LINES_SHOWN} more</summary>
          {lines.slice(LINES_SHOWN).map(({ values, ...where }) => (
            <span key={lineKey(where)}>
              <LineLink {...where} /> {counterText(values[n])}
            </span>
          ))}
        </details>
      )}
    </td>
  );
}

/** A row for each counter; for each run, its total and the lines that it comes from. */
export function CounterTable({ runs }: { runs: readonly { label: string; counters: Counters }[] }): ReactElement {
  const names = [...new Set(runs.flatMap(({ counters }) => counters.totals.map(({ name }) => name)))];
  const head = runs.flatMap(({ label, counters }): Heading[] => [
    [label || 'Total'],
    ...(counters.lines.length > 0 ? ['By line'] : []),
  ]);
  return (
    <div className="d-text-table">
      {' '}
      <Table
        label="Counters"
        head={['Counter', ...head]}
        rows={names}
        row={(name) => (
          <tr key={name} className="d-tight">
            <td>
              <code>{name}</code>
            </td>
            {runs.flatMap(({ counters }, i) => {
              const value = counters.totals.find((total) => total.name === name)?.value;
              return [
                <td key={i} className={value ? 'num' : 'num muted'}>
                  {value !== undefined && counterText(value)}
                </td>,
                counters.lines.length > 0 && <Sources key={`lines ${i}`} counters={counters} name={name} />,
              ];
            })}
          </tr>
        )}
      />
    </div>
  );
}
