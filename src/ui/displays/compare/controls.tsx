import type { ReactElement } from 'react';
import { METRICS, type Metric } from '../../../analysis/schema/accuracy.ts';
import { Choice } from '../parts/Choice.tsx';

export const METRIC_LABELS: Readonly<Record<Metric, string>> = { ulp: 'ULP', abs: 'Absolute', rel: 'Relative' };
const METRIC_OPTIONS = METRICS.map((value) => ({ value, text: METRIC_LABELS[value] }));

export function MetricChoice(props: { value: Metric; onChange(metric: Metric): void }): ReactElement {
  return <Choice label="Error measure" options={METRIC_OPTIONS} {...props} />;
}

export function LogToggle({ value, onChange }: { value: boolean; onChange(isLog: boolean): void }): ReactElement {
  return (
    <label className="d-toggle">
      <input type="checkbox" checked={value} onChange={(event) => onChange(event.target.checked)} />
      Log
    </label>
  );
}
