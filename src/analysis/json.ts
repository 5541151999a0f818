// Each display's figures for `kernelscope run --json`. Scripts rely on these names, so they are listed one by one
// and do not follow the page's data.
import type { Display } from './display.ts';
import { paretoFront } from './pareto.ts';
import { pipeUtilisation } from './utilisation.ts';

function figuresOf(display: Display): Record<string, unknown> {
  switch (display.kind) {
    case 'compare': {
      const { dtype, shape, comparison, omitted, notes, checks, criteria, mismatches, worst } = display;
      return {
        dtype,
        shape,
        comparison,
        omitted,
        notes,
        checks,
        criteria,
        mismatches,
        worst: worst.abs.map((element) => ({ ...element, shown: undefined })),
      };
    }
    case 'tradeoff': {
      const front = paretoFront(display.rows, display.metric);
      const named = (settings: unknown[]): object | undefined =>
        settings.length > 0 ? Object.fromEntries(display.parameters.map((name, i) => [name, settings[i]])) : undefined;
      return {
        verdict: display.verdict,
        notes: display.notes,
        best: display.best === undefined ? undefined : display.rows[display.best].label,
        rows: display.rows.map(
          (
            { label, settings, device, cycles, microseconds, busiest, comparison, omitted, errorFindings, miss },
            i,
          ) => ({
            label,
            parameters: named(settings),
            device,
            cycles,
            microseconds,
            busiest,
            comparison,
            omitted,
            errorFindings,
            miss,
            pareto: front[i],
          }),
        ),
        refused: display.refused.map(({ label, settings, reason }) => ({ label, parameters: named(settings), reason })),
      };
    }
    case 'timeline':
      return {
        runs: display.runs.map((run) => ({
          label: run.label,
          device: run.card.id,
          cycles: run.timeline.cycles,
          microseconds: run.timeline.cycles / run.timeline.clockMHz,
          bound: run.bound,
          boundPipe: run.boundPipe,
          verdict: run.verdict,
          timeOnly: run.isTimeOnly,
          utilisation: Object.fromEntries(pipeUtilisation(run).map(({ name, share }) => [name, share])),
          waits: run.timeline.cores && run.waits,
          counters: Object.fromEntries(run.counters.totals.map(({ name, value }) => [name, value])),
          lines: run.lines.map(({ file, line, cycles }) => ({ file, line, cycles })),
        })),
      };
    case 'explain':
      return { index: display.index, value: display.value, ...display.explanation };
    case 'show':
      return { entries: display.entries };
    case 'fuzz': {
      const { verdict, cases, seed, tolerance, notes, parameters, failures } = display;
      return {
        passed: !display.isDraft && failures.length === 0,
        verdict,
        cases,
        seed,
        tolerance,
        notes,
        failures: failures.map(({ numbers, message, extent, notes, reproduction, thrown, findings, comparison }) => ({
          parameters: Object.fromEntries(
            parameters.map(({ name, choices }, n) => [name, choices?.[numbers[n]] ?? numbers[n]]),
          ),
          message,
          notes: [extent, ...notes],
          reproduction,
          diagnostics: [...(thrown?.fault ? [thrown.fault] : []), ...findings],
          compare: comparison && figuresOf(comparison),
        })),
      };
    }
  }
}

/** JSON has no NaN or infinity, and would write null for them; here they become "NaN", "Infinity" and "-Infinity". */
export function displayJson(display: Display): Record<string, unknown> {
  const figures = { kind: display.kind, title: display.title, ...figuresOf(display) };
  return JSON.parse(
    JSON.stringify(figures, (_, value) =>
      typeof value === 'number' && !Number.isFinite(value) ? String(value) : value,
    ),
  );
}
