// A drawing as a Recharts chart.
import { createContext, Fragment, memo, useContext, type ReactElement } from 'react';
import {
  Area,
  CartesianGrid,
  ComposedChart,
  DefaultZIndexes,
  Legend,
  Line,
  ReferenceArea,
  ReferenceLine,
  Tooltip,
  XAxis,
  YAxis,
  ZIndexLayer,
  type XAxisProps,
} from 'recharts';
import { TipBody, type TipContent } from '../parts/Tip.tsx';
import { boxesOf, MARGIN, type Axis, type Drawing, type Series } from './drawing.ts';
import { isLimitLabelBelow, placeLabels } from './labels.ts';

/** The point that the reader is on. It comes by context, so that moving over a chart renders only its tooltip. */
export const ReadingContext = createContext<{ item: number; content: TipContent } | undefined>(undefined);

/** A hidden axis with a place for each point that can be read, whichever series draw it. */
const READING_AXIS = 'reading';
const CHART_MARGIN = { top: MARGIN.top, right: MARGIN.right, bottom: 0, left: 0 };
const TEXT = { fontSize: 11, fill: 'var(--text-muted)' } as const;
const AXIS_LABEL = { ...TEXT, fontWeight: 500 } as const;
const GRID = { stroke: 'var(--border)', strokeOpacity: 0.6, syncWithTicks: true } as const;

function Reading({ hasHairline }: { hasHairline: boolean }): ReactElement {
  const reading = useContext(ReadingContext);
  return (
    <Tooltip
      axisId={READING_AXIS}
      active={reading !== undefined}
      defaultIndex={reading?.item}
      content={<TipBody tip={reading?.content} />}
      cursor={hasHairline && { stroke: 'var(--text-muted)', strokeOpacity: 0.7 }}
      filterNull={false}
      offset={14}
      position={hasHairline ? { y: MARGIN.top + 4 } : undefined}
      isAnimationActive={false}
      wrapperStyle={{ zIndex: 2 }}
    />
  );
}

type AxisProps = Pick<XAxisProps, 'type' | 'domain' | 'ticks' | 'tickFormatter' | 'axisLine' | 'tickLine' | 'tickSize'>;

function axisProps({ domain, ticks }: Axis): AxisProps {
  const texts = new Map(ticks.map(({ at, text }) => [at, text]));
  const tickFormatter = (at: number): string => texts.get(at) ?? '';
  return {
    type: 'number',
    domain,
    ticks: [...texts.keys()],
    tickFormatter,
    axisLine: false,
    tickLine: false,
    tickSize: 4,
  };
}

function seriesElement(series: Series, x: Axis, panel: number, key: number): ReactElement {
  const { name, colour } = series;
  // Given no points, Recharts would draw the chart's own data in their place.
  const points: readonly { x: number; y: unknown }[] =
    series.points.length > 0 ? series.points : [{ x: x.domain[0], y: null }];
  const common = {
    name,
    data: points,
    dataKey: 'y' as const,
    yAxisId: panel,
    activeDot: false,
    isAnimationActive: false,
  };
  if (series.kind === 'marks') {
    const { symbol = 'circle', radius, isHollow } = series;
    const paint = isHollow ? { fill: 'none', stroke: colour, strokeWidth: 1.5 } : { fill: colour, stroke: 'none' };
    const dot = { symbol, r: radius, ...paint };
    return <Line key={key} {...common} legendType={name ? symbol : 'none'} stroke="none" dot={dot} />;
  }
  const stroke = { ...common, ...series.stroke, stroke: colour, strokeLinejoin: 'round', dot: false } as const;
  const legendType = name ? 'plainline' : 'none';
  if (series.kind === 'band') {
    return <Area key={key} {...stroke} legendType={legendType} fill={colour} fillOpacity={series.fillOpacity} />;
  }
  if (series.fillTo !== undefined) {
    return (
      <Area key={key} {...stroke} legendType={legendType} fill={colour} fillOpacity={0.16} baseValue={series.fillTo} />
    );
  }
  return <Line key={key} {...stroke} legendType={legendType} type={series.isStepped ? 'stepAfter' : 'linear'} />;
}

interface PictureProps {
  drawing: Drawing;
  /** The points that can be read, by their place along x. */
  readable: { x: number; y?: number }[];
  width: number;
  /** Where the legend goes. */
  legend: HTMLElement;
}

export const Picture = memo(function Picture({ drawing, readable, width, legend }: PictureProps): ReactElement {
  const { x, panels } = drawing;
  const { plot, panels: boxes } = boxesOf(drawing, width);
  const all = panels.flatMap((panel) => panel.series);
  const seriesNamed = (name: unknown): number => all.findIndex((series) => series.name === name);
  return (
    <ComposedChart
      width={width}
      height={MARGIN.top + plot.height + MARGIN.bottom}
      margin={CHART_MARGIN}
      data={readable}
      accessibilityLayer={false}
    >
      <XAxis
        {...axisProps(x)}
        dataKey="x"
        height={MARGIN.bottom}
        interval="preserveStartEnd"
        tick={TEXT}
        label={{ ...AXIS_LABEL, value: x.label, position: 'insideBottom' }}
      />
      <XAxis xAxisId={READING_AXIS} type="number" dataKey="x" domain={x.domain} niceTicks="none" hide />
      {panels.map((panel, n) => {
        const { y, series, limit } = panel;
        const { top, height } = boxes[n];
        const padding = { top: top - plot.top, bottom: plot.top + plot.height - top - height };
        return (
          <Fragment key={n}>
            <CartesianGrid {...GRID} yAxisId={n} vertical={n === 0} />
            {/* Recharts sets axes side by side. These are stacked, so all but the outermost take up one pixel. */}
            <YAxis
              {...axisProps(y)}
              yAxisId={n}
              width={n === panels.length - 1 ? MARGIN.left - n : 1}
              padding={padding}
              interval={0}
              tick={{ ...TEXT, width: MARGIN.left }}
              label={() => (
                <text {...AXIS_LABEL} transform={`translate(10 ${top + height / 2}) rotate(-90)`} textAnchor="middle">
                  {y.label}
                </text>
              )}
            />
            {limit?.isShaded && (
              <ReferenceArea
                yAxisId={n}
                y1={y.domain[0]}
                y2={limit.at}
                ifOverflow="visible"
                fill="var(--good)"
                fillOpacity={0.06}
              />
            )}
            {series.map((one, key) => seriesElement(one, x, n, key))}
            {limit && (
              <ReferenceLine
                yAxisId={n}
                y={limit.at}
                stroke="var(--good)"
                strokeDasharray="5 4"
                label={{
                  ...TEXT,
                  value: limit.text,
                  position: isLimitLabelBelow(panel) ? 'insideTopRight' : 'insideBottomRight',
                  fill: 'var(--good)',
                  className: 'd-haloed',
                }}
              />
            )}
            <ZIndexLayer zIndex={DefaultZIndexes.label}>
              {placeLabels(panel, x, boxes[n]).map(({ text, ...at }) => (
                <text key={text} className="d-haloed d-point-label" {...at}>
                  {text}
                </text>
              ))}
            </ZIndexLayer>
          </Fragment>
        );
      })}
      <Legend
        portal={legend}
        align="left"
        iconSize={12}
        itemSorter={({ value }) => seriesNamed(value)}
        labelStyle={{ color: 'var(--text-muted)' }}
        formatter={(name) => <span title={all[seriesNamed(name)]?.hint}>{name}</span>}
      />
      <Reading hasHairline={readable[0]?.y === undefined} />
    </ComposedChart>
  );
});
