import { useState, type ReactElement } from 'react';
import { MOST_CURVES, type Metric, type TradeoffDisplay } from '../../../analysis/schema/accuracy.ts';
import { Chart } from '../chart/Chart.tsx';
import type { Axis, Series } from '../chart/drawing.ts';
import { tickText, valueScale } from '../chart/scales.ts';
import { Choice } from '../parts/Choice.tsx';
import { MUTED, seriesColour } from '../parts/colours.ts';
import { useWidth } from '../parts/hooks.ts';
import { rowTip, timeAxis, winnerRing } from './rows.ts';

type Setting = number | string;

function valuesOf({ rows }: TradeoffDisplay, parameter: number): Setting[] {
  return [...new Set(rows.map((row) => row.settings[parameter]))];
}

/** Numbers lie on an axis, logarithmic for a series such as 1, 2, 4, 8. Anything else is spaced evenly. */
function settingAxis(values: Setting[], label: string): Axis & { place(value: Setting): number } {
  let domain: Axis['domain'] = [-0.5, values.length - 0.5];
  let place = (value: Setting): number => values.indexOf(value);
  if (values.every((value) => typeof value === 'number')) {
    const [least, most] = [Math.min(...values), Math.max(...values)];
    const isLog =
      least > 0 && values.toSorted((a, b) => a - b)[(values.length - 1) >> 1] < least + 0.3 * (most - least);
    const scale = valueScale(least, most, { count: 2, knee: isLog ? least / 10 : 0, pad: 0.04 });
    domain = scale.domain;
    place = (value) => scale.place(value as number);
  }
  const ticks = values.map((value) => ({
    at: place(value),
    text: typeof value === 'number' ? tickText(value) : value,
  }));
  return { domain, ticks: ticks.sort((a, b) => a.at - b.at), label, place };
}

/** A sweep's time against one parameter, with a line for each combination of the others. */
export default function ParameterChart({
  display,
  metric,
}: {
  display: TradeoffDisplay;
  metric: Metric;
}): ReactElement {
  const size = useWidth();
  const [chosen, choose] = useState<string>();
  const { parameters, rows, best } = display;
  const counts = parameters.map((_, i) => valuesOf(display, i).length);
  const along =
    chosen !== undefined && parameters.includes(chosen)
      ? parameters.indexOf(chosen)
      : counts.indexOf(Math.max(...counts));
  const x = settingAxis(valuesOf(display, along), parameters[along]);
  const y = timeAxis(
    rows.map((row) => row.microseconds),
    5,
    true,
  );
  const points = rows.map((row) => ({
    x: x.place(row.settings[along]),
    y: y.place(row.microseconds),
    isInside: row.comparison.passed !== false,
  }));

  const lines = new Map<string, typeof points>();
  rows.forEach(({ settings }, i) => {
    const name = settings
      .flatMap((value, n) => (n === along || counts[n] === 1 ? [] : [`${parameters[n]}=${value}`]))
      .join(', ');
    lines.set(name, [...(lines.get(name) ?? []), points[i]]);
  });
  const isNamed = lines.size <= MOST_CURVES;
  const series = (isNamed ? [...lines] : [['', points] as const]).flatMap(([name, own], i): Series[] => {
    const colour = seriesColour(i);
    const sorted = own.toSorted((a, b) => a.x - b.x);
    return [
      { kind: 'line', name, colour, points: isNamed ? sorted : [], stroke: { strokeWidth: 1.5 } },
      { kind: 'marks', colour, points: own.filter((point) => point.isInside), radius: 2.5 },
      { kind: 'marks', colour, points: own.filter((point) => !point.isInside), radius: 4.5, symbol: 'cross' },
    ];
  });
  // The crosses have their lines' colours, so an empty grey series stands for them all in the legend.
  if (points.some((point) => !point.isInside)) {
    series.push({ kind: 'marks', name: 'Misses the budget', colour: MUTED, points: [], radius: 4.5, symbol: 'cross' });
  }
  if (best !== undefined) series.push(winnerRing(points[best], 7));

  return (
    <div className="d-section">
      <Chart
        label={`Modelled time against ${parameters[along]}`}
        size={size}
        drawing={{ x, panels: [{ y, height: 186, series }] }}
        readable={points}
        tip={(i) => rowTip(rows[i], metric)}
        controls={
          parameters.length > 1 && (
            <Choice
              label="Parameter"
              options={parameters.map((value) => ({ value, text: value }))}
              value={parameters[along]}
              onChange={choose}
            />
          )
        }
      />
    </div>
  );
}
