import { Fragment, type ReactElement } from 'react';
import { rowChange } from '../../../analysis/change.ts';
import { OMISSION_NAMES, omissionsOf } from '../../../analysis/omissions.ts';
import { bySpeed, errorOf, paretoFront, winnersOf } from '../../../analysis/pareto.ts';
import type { Metric, TradeoffDisplay, TradeoffRow } from '../../../analysis/schema/accuracy.ts';
import { counted, formatCount, formatTime } from '../../../analysis/words.ts';
import { peakText } from '../compare/buckets.ts';
import { Outcome } from '../parts/Caption.tsx';
import { MUTED, roleColour } from '../parts/colours.ts';
import { Meter, Table, type Heading } from '../parts/Table.tsx';
import { Swatch } from '../parts/Tip.tsx';
import { rowColours } from './rows.ts';

const ERROR_HEADINGS: Readonly<Record<Metric, string>> = { ulp: 'Max ULP', abs: 'Max absolute', rel: 'Max relative' };

interface RunTableProps {
  display: TradeoffDisplay;
  pinned?: TradeoffDisplay;
  metric: Metric;
}

/** A sweep lists its runs inside the budget first, fastest first; a tradeoff keeps the user's order. */
export function RunTable({ display, pinned, metric }: RunTableProps): ReactElement {
  const { rows, refused, parameters, best } = display;
  const front = paretoFront(rows, metric);
  const winners = winnersOf(rows, display.metric);
  const colours = rowColours(rows);
  const slowest = Math.max(...rows.map((row) => row.microseconds));
  const misses = (i: number): number => Number(rows[i].comparison.passed === false);
  const order = parameters.length > 0 ? bySpeed(rows, metric).sort((a, b) => misses(a) - misses(b)) : [...rows.keys()];
  const names = parameters.length > 0 ? parameters : ['Run'];
  const figures: Heading[] = [
    ['Modelled time'],
    { aside: 'As a bar' },
    'Busiest pipe',
    [ERROR_HEADINGS[metric]],
    'Standing',
  ];

  function nameCells(
    { label, settings }: Pick<TradeoffRow, 'label' | 'settings'>,
    colour: string = MUTED,
  ): ReactElement[] {
    return (parameters.length > 0 ? settings : [label]).map((value, n) => (
      <td key={n} className="d-name" data-label={parameters[n]}>
        {parameters.length === 0 && <Swatch colour={colour} />}
        {value}
      </td>
    ));
  }

  function runRow(i: number): ReactElement {
    const row = rows[i];
    const { busiest, comparison, omitted, diagnostics, errorFindings } = row;
    const before = pinned?.rows.find(({ label }) => label === row.label);
    const standing = i === best ? 'Best' : winners.includes(row) ? 'Tied' : comparison.passed ? 'Inside' : 'Over';
    return (
      <Fragment key={i}>
        <tr data-marked={i === best ? 'good' : undefined}>
          {nameCells(row, colours[i])}
          <td className="num" data-label="Time">
            {formatTime(row.microseconds)}
          </td>
          <td className="d-wide d-aside">
            <span className="d-gauge" title="The whole bar is the run; the coloured part is its busiest pipe">
              <Meter
                share={(busiest?.microseconds ?? 0) / slowest}
                under={row.microseconds / slowest}
                colour={roleColour(busiest?.role ?? 'scalar')}
              />
            </span>
          </td>
          <td className="d-minor" data-label={busiest && 'Busiest'}>
            {busiest?.pipe} <span className="muted">{busiest && formatTime(busiest.microseconds)}</span>
          </td>
          <td
            className="num"
            data-label={ERROR_HEADINGS[metric]}
            data-bad={errorOf(row, metric) === Infinity || undefined}
          >
            {peakText(errorOf(row, metric))}
          </td>
          <td className="d-standing">
            {comparison.passed !== undefined && <Outcome passed={comparison.passed}>{standing}</Outcome>}
            {front[i] && <span className="muted">Pareto</span>}
            {omissionsOf(metric).map(
              (kind) =>
                omitted[kind] > 0 && (
                  <span key={kind} className="d-tag">
                    {OMISSION_NAMES[kind]}: {formatCount(omitted[kind])}
                  </span>
                ),
            )}
            {diagnostics > 0 && (
              <span className="d-tag" data-bad={errorFindings > 0 || undefined}>
                {errorFindings > 0 ? counted(errorFindings, 'error finding') : counted(diagnostics, 'warning')}
              </span>
            )}
          </td>
        </tr>
        {pinned && (
          <tr className="d-sequel" data-marked={i === best ? 'good' : undefined}>
            <td className="muted" colSpan={names.length + figures.length}>
              {before ? rowChange(before, row) : 'not among the pinned runs'}
            </td>
          </tr>
        )}
      </Fragment>
    );
  }

  return (
    <>
      {rows.length > 0 && (
        <Table label="Runs" isStacked head={[...names, ...figures]} rows={order} first={8} row={runRow} />
      )}
      {refused.length > 0 && (
        <Table
          label="Refused combinations"
          isStacked
          head={[...names, 'Refused, because']}
          rows={refused}
          first={3}
          row={(row, i) => (
            <tr key={i}>
              {nameCells(row)}
              <td className="d-prose d-wide muted">
                {row.reason === refused[i - 1]?.reason ? 'The same.' : row.reason}
              </td>
            </tr>
          )}
        />
      )}
    </>
  );
}
