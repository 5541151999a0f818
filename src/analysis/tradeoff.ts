import { detailsOf, type Run } from '../machine/run.ts';
import { errorFindingsOf, rememberError } from './compare.ts';
import { axisOf, collectCurves } from './compare/curves.ts';
import { answerFor, type Answer } from './compare/detail.ts';
import { noBoundNote } from './compare/notes.ts';
import { scan, type Pair } from './compare/pair.ts';
import { boundsOf, collectJudgement, withBounds, type Tolerance } from './compare/tolerance.ts';
import { bySpeed, paretoFront } from './pareto.ts';
import {
  MAXIMUM,
  MOST_CURVES,
  type Axis,
  type Metric,
  type TradeoffDisplay,
  type TradeoffRow,
} from './schema/accuracy.ts';
import { winnerText } from './winner.ts';

function busiestOf(run: Run): TradeoffRow['busiest'] {
  const { pipes, clockMHz } = detailsOf(run);
  let busiest: TradeoffRow['busiest'];
  for (const { name, role } of pipes) {
    const microseconds = run.cores.reduce((most, core) => Math.max(most, core.busy[name] ?? 0), 0) / clockMHz;
    if (microseconds > (busiest?.microseconds ?? 0)) busiest = { pipe: name, role, microseconds };
  }
  return busiest;
}

/** Measures runs one at a time. Only a few keep their outputs, so a long sweep needs no more memory than a short one. */
export class Contest {
  readonly #budget: Tolerance | undefined;
  /** Absolute unless the budget says otherwise, since runs of different dtypes have different ULPs. */
  readonly #metric: Metric;
  readonly #rows: TradeoffRow[] = [];
  readonly #refused: TradeoffDisplay['refused'] = [];
  /** By row. */
  readonly #pairs = new Map<number, Pair>();
  #first: { shape: readonly number[]; size: number; axis: Axis } | undefined;

  constructor(budget: Tolerance | undefined) {
    this.#budget = budget;
    this.#metric = (['abs', 'rel', 'ulp'] as const).find((metric) => budget?.[MAXIMUM[metric]] !== undefined) ?? 'abs';
  }

  add(label: string, run: Run, pair: Pair, settings: TradeoffRow['settings'] = []): void {
    const { dtype, size } = pair.actual;
    this.#first ??= { shape: pair.shape, size, axis: axisOf(pair.x, size) };
    const judge = collectJudgement(dtype, this.#budget, false);
    // A sweep over lengths has outputs that share no axis.
    const curves = size === this.#first.size ? collectCurves(this.#first.axis, pair.x) : undefined;
    scan(pair, [judge, curves]);
    const { comparison, omitted, checks } = judge.result();
    const missed = checks.find((check) => !check.passed);
    rememberError(pair, { comparison, omitted });
    if (curves) this.#pairs.set(this.#rows.length, pair);
    this.#rows.push({
      label,
      settings,
      device: run.device,
      dtype,
      cycles: run.cycles,
      microseconds: run.microseconds,
      comparison,
      omitted,
      busiest: busiestOf(run),
      diagnostics: run.diagnostics.length,
      errorFindings: errorFindingsOf(run),
      miss: missed && `${missed.rule}; ${missed.found}`,
      curves: curves?.result(),
    });
    if (this.#pairs.size > MOST_CURVES) this.#forgetOne();
  }

  refuse(label: string, settings: TradeoffRow['settings'], reason: string): void {
    this.#refused.push({ label, settings, reason });
  }

  /** The slowest run that is off the front, or else the slowest; never the one that leads. */
  #forgetOne(): void {
    const kept = [...this.#pairs.keys()];
    const rows = kept.map((row) => this.#rows[row]);
    const front = paretoFront(rows, this.#metric);
    const order = bySpeed(rows, this.#metric);
    const leader = order.find((i) => rows[i].comparison.passed);
    const others = order.filter((i) => i !== leader);
    const loser = others.findLast((i) => !front[i]) ?? others.at(-1)!;
    this.#pairs.delete(kept[loser]);
    rows[loser].curves = undefined;
  }

  finish(
    { title, xLabel }: { title?: string; xLabel?: string },
    parameters: string[] = [],
  ): { display: TradeoffDisplay; answer: Answer } {
    const [rows, metric] = [this.#rows, this.#metric];
    const { shape, axis } = this.#first ?? { shape: [], axis: axisOf(undefined, 0) };
    const bounded = withBounds(this.#budget);
    const budget = bounded && boundsOf(bounded);
    const best = bySpeed(rows, metric).find((i) => rows[i].comparison.passed);
    const facts = { rows, refused: this.#refused, budget, metric, best };
    return {
      display: {
        kind: 'tradeoff',
        title,
        parameters,
        ...facts,
        verdict: winnerText(facts),
        notes: this.#budget && !budget ? [noBoundNote('budget')] : [],
        shape: [...shape],
        axis: { ...axis, label: xLabel },
      },
      answer: answerFor(
        rows.map((_, row) => this.#pairs.get(row)),
        axis,
      ),
    };
  }
}
