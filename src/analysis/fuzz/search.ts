// The course of a fuzz: try the planned cases, then shrink each kind of failure, and run each smallest case once more.
import { LIMITS } from '../../limits.ts';
import type { Gap, Outcome, Symptom } from './outcome.ts';
import { shrink, shrinkWithLaterValues, type Judge } from './shrink.ts';
import { bySize, type Case, type Parameter } from './space.ts';

/** What is kept of every case that ran. */
export interface Trial {
  readonly numbers: Case;
  /** The kinds of its symptoms. None if it passed. */
  readonly kinds: readonly string[];
  readonly gaps: readonly Gap[];
}

/** The smallest case so far that shows some kinds of symptom. */
export interface Example {
  readonly numbers: Case;
  readonly outcome: Outcome;
  /** Those of its symptoms that no smaller case has shown. */
  readonly symptoms: Symptom[];
}

export interface Step {
  stage: 'trying' | 'shrinking at';
  /** The case that is about to run. */
  numbers: Case;
  done: number;
  total: number;
}

export class Search {
  readonly parameters: readonly Parameter[];
  readonly planned: readonly Case[];
  /** By `String(numbers)`, in the order in which they ran. The planned cases come first. */
  readonly trials = new Map<string, Trial>();
  /** How many of the planned cases ran. */
  tried = 0;
  /** The kinds whose shrinking was cut short or never began. */
  readonly unshrunk = new Set<string>();
  /** The kinds that did not show when their smallest case ran again. */
  readonly unsteady = new Set<string>();
  readonly #attempt: (numbers: Case) => Promise<Outcome>;
  readonly #smallest = new Map<string, Omit<Example, 'symptoms'>>();
  #overLimit = 0;

  constructor(
    parameters: readonly Parameter[],
    planned: readonly Case[],
    attempt: (numbers: Case) => Promise<Outcome>,
  ) {
    this.parameters = parameters;
    this.planned = planned;
    this.#attempt = attempt;
  }

  /** One for each failure, smallest first. Kinds whose smallest case is the same are one failure. */
  examples(): Example[] {
    const byCase = new Map<string, Example>();
    for (const [kind, { numbers, outcome }] of this.#smallest) {
      const example = byCase.get(String(numbers)) ?? { numbers, outcome, symptoms: [] };
      byCase.set(String(numbers), example);
      example.symptoms.push(outcome.symptoms.find((symptom) => symptom.kind === kind)!);
    }
    const order = bySize(this.parameters);
    return [...byCase.values()].sort((a, b) => order(a.numbers, b.numbers));
  }

  /** How many kinds of symptom have shown. */
  get kinds(): number {
    return this.#smallest.size;
  }

  async run(onStep: (step: Step) => void): Promise<void> {
    for (const numbers of this.planned) {
      if (this.#overLimit === LIMITS.fuzzOverLimit) break;
      onStep({ stage: 'trying', numbers, done: this.tried, total: this.planned.length });
      await this.#try(numbers);
      this.tried++;
    }

    this.#overLimit = 0;
    let done = 0;
    // Shrinking may come upon further kinds, which join the map and so this loop.
    for (const kind of this.#smallest.keys()) {
      await this.#shrink(kind, (numbers) =>
        onStep({ stage: 'shrinking at', numbers, done, total: this.#smallest.size }),
      );
      done++;
    }

    for (const { numbers, outcome, symptoms } of this.examples().slice(0, LIMITS.fuzzFailures)) {
      if (outcome.isOverLimit) continue;
      const again = (await this.#attempt(numbers)).symptoms.map(({ kind }) => kind);
      for (const { kind } of symptoms) if (!again.includes(kind)) this.unsteady.add(kind);
    }
  }

  async #try(numbers: Case): Promise<void> {
    const outcome = await this.#attempt(numbers);
    const kinds = outcome.symptoms.map(({ kind }) => kind);
    this.trials.set(String(numbers), { numbers, kinds, gaps: outcome.gaps });
    if (outcome.isOverLimit) this.#overLimit++;
    for (const kind of kinds) {
      const known = this.#smallest.get(kind);
      if (!known || bySize(this.parameters)(numbers, known.numbers) < 0) this.#smallest.set(kind, { numbers, outcome });
    }
  }

  async #shrink(kind: string, report: (numbers: Case) => void): Promise<void> {
    const start = this.#smallest.get(kind)!;
    // Near a limit of the simulator's, every run is a long one.
    const runs = start.outcome.isOverLimit ? 0 : LIMITS.fuzzShrinkRuns;
    const budget = Math.min(this.trials.size + runs, this.tried + LIMITS.fuzzFailures * LIMITS.fuzzShrinkRuns);
    // fast-check would take an error for a failure of the case, so it is held back until shrinking has ended.
    const errors: unknown[] = [];
    const judge: Judge = {
      mayGoOn: () => this.trials.size < budget && this.#overLimit < LIMITS.fuzzOverLimit && errors.length === 0,
      fails: async (numbers) => {
        if (!this.trials.has(String(numbers))) {
          report(numbers);
          await this.#try(numbers).catch((error: unknown) => errors.push(error));
        }
        return this.trials.get(String(numbers))?.kinds.includes(kind) ?? false;
      },
    };
    const smallest = await shrink(this.parameters, start.numbers, judge);
    if (!judge.mayGoOn()) this.unshrunk.add(kind);
    await shrinkWithLaterValues(this.parameters, smallest, judge);
    if (errors.length > 0) throw errors[0];
  }
}
