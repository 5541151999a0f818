// From a case that fails to a smaller one that fails the same way.
import { Arbitrary, asyncProperty, check, Stream, Value } from 'fast-check';
import { smallerThan, type Smaller } from './sizes.ts';
import type { Case, Parameter } from './space.ts';

export interface Judge {
  /** It must not throw, and is asked about some cases again. */
  fails(numbers: Case): Promise<boolean>;
  /** Whether another case may still be run. */
  mayGoOn(): boolean;
}

/** One parameter's number, which fast-check starts from and shrinks. */
class Shrinking extends Arbitrary<Smaller> {
  readonly #parameter: Parameter;
  readonly #start: number;
  readonly #judge: Judge;

  constructor(parameter: Parameter, start: number, judge: Judge) {
    super();
    this.#parameter = parameter;
    this.#start = start;
    this.#judge = judge;
  }

  override generate(): Value<Smaller> {
    return new Value({ value: this.#start }, undefined);
  }

  override canShrinkWithoutContext(_: unknown): _ is Smaller {
    return true;
  }

  override shrink(from: Smaller): Stream<Value<Smaller>> {
    const { span, list } = this.#parameter;
    const candidates = list ? Array.from({ length: from.value }, (_, value) => ({ value })) : smallerThan(span, from);
    return Stream.of(...candidates)
      .takeWhile(() => this.#judge.mayGoOn())
      .map((candidate) => new Value(candidate, undefined));
  }
}

/** Shrinks one parameter at a time, sizes before lists, until none moves. `start` fails. */
export async function shrink(parameters: readonly Parameter[], start: Case, judge: Judge): Promise<Case> {
  const order = [...parameters.keys()].sort((a, b) => Number(!!parameters[a].list) - Number(!!parameters[b].list));
  let smallest = start;
  let before: string | undefined;
  while (String(smallest) !== before && judge.mayGoOn()) {
    before = String(smallest);
    for (const n of order) {
      const passes = async ({ value }: Smaller): Promise<boolean> => !(await judge.fails(smallest.with(n, value)));
      const property = asyncProperty(new Shrinking(parameters[n], smallest[n], judge), passes);
      const { counterexample } = await check(property, { numRuns: 1, seed: 0 });
      smallest = smallest.with(n, counterexample![0].value);
    }
  }
  return smallest;
}

/** A later value of a list may let the sizes shrink further: a tile holds half as many floats as halves. */
export async function shrinkWithLaterValues(
  parameters: readonly Parameter[],
  start: Case,
  judge: Judge,
): Promise<void> {
  if (parameters.every(({ list }) => list)) return;
  for (const [n, { list, span }] of parameters.entries()) {
    for (let index = start[n] + 1; list && index <= span.max && judge.mayGoOn(); index++) {
      if (await judge.fails(start.with(n, index))) await shrink(parameters, start.with(n, index), judge);
    }
  }
}
