import type { ReactElement } from 'react';
import { ULP_EDGES } from '../../../analysis/compare/histogram.ts';
import { OMISSION_NAMES, omissionsOf } from '../../../analysis/omissions.ts';
import { METRICS, type Check, type CompareDisplay, type Metric } from '../../../analysis/schema/accuracy.ts';
import { capitalise, formatCount, formatFigure, formatPosition, formatShare } from '../../../analysis/words.ts';
import { Outcome } from '../parts/Caption.tsx';
import { ALARM, seriesColour } from '../parts/colours.ts';
import { Meter, Table } from '../parts/Table.tsx';
import { xText } from './buckets.ts';
import { METRIC_LABELS } from './controls.tsx';

export function errorText(error: number): string {
  return Number.isNaN(error) ? '–' : formatFigure(error);
}

interface WorstProps {
  display: CompareDisplay;
  metric: Metric;
  picked?: number;
  onPick(index: number): void;
}

export function WorstElements({ display, metric, picked, onPick }: WorstProps): ReactElement {
  const { worst, shape, axis } = display;
  const rows = worst[metric].length > 0 ? worst[metric] : worst.abs;
  if (rows.length === 0) return <p className="d-empty">No element differs from the reference.</p>;
  return (
    <Table
      label="Worst elements"
      isStacked
      head={[
        'Element',
        ...(axis.dtype ? [[axis.label ?? 'x'] as [string]] : []),
        ['Output'],
        ['Reference'],
        ...METRICS.map((name): [string] => [METRIC_LABELS[name]]),
      ]}
      rows={rows}
      row={(element) => (
        <tr
          key={element.index}
          className="d-pickable"
          data-marked={element.index === picked || undefined}
          onClick={() => onPick(element.index)}
        >
          <td className="d-name" data-label="Element">
            <button className="d-link" title="Show how this element was computed">
              {formatPosition(element.index, shape)}
            </button>
          </td>
          {axis.dtype && (
            <td className="num d-name" data-label={axis.label ?? 'x'}>
              {xText(element.x ?? '')}
            </td>
          )}
          <td
            className="num"
            data-label="Output"
            data-bad={element.omission}
            title={element.omission && OMISSION_NAMES[element.omission]}
          >
            {element.shown.actual}
          </td>
          <td className="num" data-label="Reference">
            {element.shown.expected}
          </td>
          {METRICS.map((name) => (
            <td key={name} data-label={METRIC_LABELS[name]} className={name === metric ? 'num d-strong' : 'num'}>
              {errorText(element[name])}
            </td>
          ))}
        </tr>
      )}
    />
  );
}

function binName(bin: number): string {
  if (bin === 0) return 'up to 0.5';
  const low = formatFigure(ULP_EDGES[bin - 1]);
  return ULP_EDGES[bin] < Infinity ? `${low} to ${formatFigure(ULP_EDGES[bin])}` : `over ${low}`;
}

export function Histogram({ display: { histogram, comparison, omitted } }: { display: CompareDisplay }): ReactElement {
  const bins = histogram
    .slice(0, histogram.findLastIndex(Boolean) + 1)
    .map((count, bin) => ({ name: binName(bin), count, colour: seriesColour(6) }));
  for (const kind of omissionsOf('ulp')) {
    if (omitted[kind] > 0) bins.push({ name: OMISSION_NAMES[kind], count: omitted[kind], colour: ALARM });
  }
  const most = Math.max(...bins.map(({ count }) => count));
  return (
    <Table
      label="ULP histogram"
      head={['Error (ULP)', ['Elements'], 'Share']}
      rows={bins}
      row={({ name, count, colour }) => (
        <tr key={name} className="d-tight">
          <td>{name}</td>
          <td className="num">{formatCount(count)}</td>
          <td className="d-wide">
            <span className="d-gauge">
              <span>{formatShare(count / comparison.size)}</span>
              <Meter share={count && Math.max(0.004, count / most)} under={0} colour={colour} />
            </span>
          </td>
        </tr>
      )}
    />
  );
}

export function Criteria({ criteria }: { criteria: readonly Check[] }): ReactElement {
  return (
    <>
      <Table
        label="Ascend acceptance criteria"
        head={['Criterion', 'Verdict', 'Rule', 'Found']}
        rows={criteria}
        row={({ name, rule, found, passed }) => (
          <tr key={name}>
            <td>{name}</td>
            <td>
              <Outcome passed={passed}>{passed ? 'Met' : 'Not met'}</Outcome>
            </td>
            <td className="d-prose">{capitalise(rule)}</td>
            <td className="d-prose">{capitalise(found)}</td>
          </tr>
        )}
      />
      <p className="d-hint">
        <span>
          These round the reference to the output's type first. One decides the verdict only when it is named, as in{' '}
          <code>tolerance: {"{ criterion: 'mixed' }"}</code>.
        </span>
      </p>
    </>
  );
}
