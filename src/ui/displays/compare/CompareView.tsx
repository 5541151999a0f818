import { lazy, Suspense, useState, type ReactElement } from 'react';
import { changeText, type Outcome as RunOutcome } from '../../../analysis/change.ts';
import { OMISSION_NAMES, OMISSIONS } from '../../../analysis/omissions.ts';
import type { CompareDisplay, Metric } from '../../../analysis/schema/accuracy.ts';
import { capitalise, formatCount, formatFigure, formatShare, formatTime } from '../../../analysis/words.ts';
import { formatShape } from '../../../numeric/format.ts';
import { Caption, Notes, Outcome, PinButton, PinNote, usePinned } from '../parts/Caption.tsx';
import { Tabs } from '../parts/Choice.tsx';
import { Figures } from '../parts/Table.tsx';
import { CompareCharts } from './CompareCharts.tsx';
import { ElementPanel, type Picked } from './ElementPanel.tsx';
import { Criteria, Histogram, WorstElements } from './tables.tsx';

const HeatMap = lazy(() => import('./HeatMap.tsx'));

function outcomeOf({ run, comparison, omitted }: CompareDisplay): RunOutcome {
  return { microseconds: run?.microseconds, error: { comparison, omitted } };
}

function Verdict({ display: { checks, tolerance, mismatches, notes } }: { display: CompareDisplay }): ReactElement {
  const missed = checks.filter((check) => !check.passed);
  const sentences = missed.map(({ rule, found }) => `${capitalise(rule)}, but ${found}.`);
  return (
    <>
      {(missed.length > 0 || mismatches) && (
        <p className="d-verdict" data-tone={tolerance ? 'bad' : 'warn'}>
          <strong>{mismatches}</strong> {sentences.join(' ')}
        </p>
      )}
      <Notes notes={notes} />
    </>
  );
}

export function CompareView({ display }: { display: CompareDisplay }): ReactElement {
  const { title, dtype, shape, run, comparison, omitted, tolerance, criteria, heat } = display;
  const pinned = usePinned(display);
  const earlier = pinned === display ? undefined : pinned;
  const [chosen, choose] = useState<Metric>();
  const [picked, setPicked] = useState<Picked>();
  const metric =
    chosen ??
    (['ulp', 'abs', 'rel'] as const).find((name) => tolerance?.[name] !== undefined) ??
    (display.mismatches ? 'abs' : 'ulp');
  const pick = (index: number): void => setPicked({ kind: 'element', index });
  const open = picked && picked.index < comparison.size ? picked : undefined;
  // With no element measured, a largest error of 0 would read as a perfect result.
  const errorFigure = (error: number): string => (display.histogram.some(Boolean) ? formatFigure(error) : '–');
  const met = criteria.filter((check) => check.passed).length;

  return (
    <>
      <Caption
        title={title ?? 'Output against reference'}
        detail={[
          `${dtype} ${formatShape(shape)}`,
          ...(run ? [run.device, `${formatTime(run.microseconds)} modelled`] : []),
        ].join(' · ')}
      >
        {comparison.passed !== undefined && comparison.size > 0 && (
          <span className="d-bar" title={tolerance?.text}>
            <Outcome passed={comparison.passed}>{comparison.passed ? 'Within tolerance' : 'Outside tolerance'}</Outcome>
          </span>
        )}
        <PinButton display={display} />
      </Caption>
      <Verdict display={display} />
      {pinned && <PinNote change={earlier && changeText(outcomeOf(earlier), outcomeOf(display))} />}
      <Figures
        items={[
          { name: 'Max absolute', value: errorFigure(comparison.maxAbs) },
          { name: 'Max relative', value: errorFigure(comparison.maxRel) },
          { name: 'Max ULP', value: errorFigure(comparison.maxUlp) },
          { name: 'Mean ULP', value: errorFigure(comparison.meanUlp) },
          {
            name:
              omitted.overflowed + omitted.bothNaN + omitted.bothInfinite > 0 ? 'Exact, counting NaN and ∞' : 'Exact',
            value: comparison.size > 0 ? formatShare(comparison.exact / comparison.size) : 'no elements',
          },
          ...OMISSIONS.filter((kind) => omitted[kind] > 0).map((kind) => ({
            name: OMISSION_NAMES[kind],
            value: formatCount(omitted[kind]),
            isBad: kind === 'nonFinite' || kind === 'overflowed',
          })),
        ]}
      />
      {comparison.size > 1 && (
        <CompareCharts display={display} pinned={earlier} metric={metric} onMetric={choose} onPick={pick} />
      )}
      {open && <ElementPanel display={display} dtype={dtype} picked={open} onClose={() => setPicked(undefined)} />}
      {comparison.size > 0 && (
        <Tabs
          first={display.mismatches && 'Heat map'}
          tabs={[
            {
              name: 'Worst elements',
              content: <WorstElements display={display} metric={metric} picked={open?.index} onPick={pick} />,
            },
            heat &&
              (comparison.exact < comparison.size || comparison.overflowed > 0) && {
                name: 'Heat map',
                content: (
                  <Suspense>
                    <HeatMap heat={heat} shape={shape} metric={metric} onPick={pick} />
                  </Suspense>
                ),
              },
            { name: 'ULP histogram', content: <Histogram display={display} /> },
            criteria.length > 0 && {
              name: 'Ascend criteria',
              note: `${met} of ${criteria.length}`,
              content: <Criteria criteria={criteria} />,
            },
          ]}
        />
      )}
    </>
  );
}
