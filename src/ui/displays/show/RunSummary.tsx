import type { ReactElement } from 'react';
import type { RunBlock } from '../../../analysis/schema/values.ts';
import { formatCount, formatTime, TIME_ONLY_NOTE } from '../../../analysis/words.ts';
import { Notes } from '../parts/Caption.tsx';
import { Tabs } from '../parts/Choice.tsx';
import { CounterTable } from '../parts/CounterTable.tsx';
import { DeviceCard } from '../parts/DeviceCard.tsx';
import { Figures } from '../parts/Table.tsx';

export function RunSummary({ run }: { run: RunBlock }): ReactElement {
  const { card, microseconds, cycles, cores, outputs, diagnostics, counters } = run;
  return (
    <div className="d-section">
      <Figures
        items={[
          { name: 'Device', value: card.id },
          { name: 'Modelled time', value: formatTime(microseconds) },
          { name: 'Cycles', value: formatCount(cycles) },
          { name: 'Cores used', value: run.kinds ?? formatCount(cores) },
          { name: outputs.length === 1 ? 'Output' : 'Outputs', value: outputs.join(', ') || 'none' },
          ...(diagnostics > 0 ? [{ name: 'Findings', value: formatCount(diagnostics), isBad: true }] : []),
        ]}
      />
      <Notes notes={run.isTimeOnly ? [TIME_ONLY_NOTE] : []} />
      <Tabs
        tabs={[
          counters.totals.length > 0 && {
            name: 'Counters',
            content: <CounterTable runs={[{ label: '', counters }]} />,
          },
          { name: 'Device', content: <DeviceCard card={card} /> },
        ]}
      />
    </div>
  );
}
