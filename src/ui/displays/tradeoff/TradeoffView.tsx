import { lazy, Suspense, useState, type ReactElement } from 'react';
import { tradeoffChange } from '../../../analysis/change.ts';
import type { Metric, TradeoffDisplay } from '../../../analysis/schema/accuracy.ts';
import { counted } from '../../../analysis/words.ts';
import { Caption, Notes, PinButton, PinNote, usePinned } from '../parts/Caption.tsx';
import { Tabs } from '../parts/Choice.tsx';
import { ErrorCurves } from './ErrorCurves.tsx';
import { ParetoChart } from './ParetoChart.tsx';
import { hasOneError } from './rows.ts';
import { RunTable } from './RunTable.tsx';

const ParameterChart = lazy(() => import('./ParameterChart.tsx'));

/** A winner that has error findings, or no elements, gets no green. */
function toneOf({ budget, rows, best }: TradeoffDisplay): string | undefined {
  if (best === undefined) return budget && 'bad';
  return rows[best].errorFindings > 0 || rows[best].comparison.size === 0 ? 'warn' : 'good';
}

export function TradeoffView({ display }: { display: TradeoffDisplay }): ReactElement {
  const { title, parameters, rows, refused, budget, verdict, notes } = display;
  const pinned = usePinned(display);
  const earlier = pinned === display ? undefined : pinned;
  const [chosen, choose] = useState<Metric>();
  const metric = chosen ?? display.metric;
  const isSweep = parameters.length > 0;
  const curves = rows.some((row) => row.curves && row.comparison.size > 1) && (
    <ErrorCurves display={display} metric={metric} />
  );
  const pareto = rows.length > 0 && (
    <ParetoChart display={display} pinned={earlier} metric={metric} onMetric={choose} />
  );
  const detail = [
    counted(rows.length, 'run'),
    refused.length > 0 && `${refused.length} refused`,
    budget && `budget: ${budget.text}`,
  ];

  return (
    <>
      <Caption
        title={title ?? (isSweep ? 'Sweep' : 'Accuracy against time')}
        detail={detail.filter(Boolean).join(' · ')}
      >
        <PinButton display={display} />
      </Caption>
      <p className="d-verdict" data-tone={toneOf(display)}>
        {verdict}
      </p>
      <Notes notes={notes} />
      {pinned && <PinNote change={earlier && tradeoffChange(earlier, display)} />}
      {isSweep && rows.length > 1 ? (
        <Tabs
          first={hasOneError(rows, metric) ? 'Time by parameter' : undefined}
          tabs={[
            { name: 'Error against time', content: pareto },
            {
              name: 'Time by parameter',
              content: (
                <Suspense>
                  <ParameterChart display={display} metric={metric} />
                </Suspense>
              ),
            },
            curves && { name: 'Error curves', content: curves },
          ]}
        />
      ) : (
        pareto
      )}
      <RunTable display={display} pinned={earlier} metric={metric} />
      {!isSweep && curves}
    </>
  );
}
