// From a case that fails to a smaller one that fails the same way.
import { Arbitrary, asyncProperty, check, Stream, Value } from 'fast-check';
import { holds, smallerThan, type Smaller } from './sizes.ts';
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

  override canShrinkWithoutContext(value: unknown): value is Smaller {
    return typeof value === 'object';
  }

  override shrink(from: Smaller): Stream<Value<Smaller>> {
    const { span, list } = this.#parameter;
    const candidates = list ? Array.from({ length: from.value }, (_, value) => ({ value })) : smallerThan(span, from);
    return Stream.of(...candidates)
      .takeWhile(() => this.#judge.mayGoOn())
      .map((candidate) => new Value(candidate, undefined));
  }
}

/** Shrinks the parameters at `places`, which have one number, together. */
async function shrinkTogether(
  parameters: readonly Parameter[],
  places: readonly number[],
  start: Case,
  judge: Judge,
): Promise<Case> {
  const caseWith = ({ value }: Smaller): Case => start.map((number, n) => (places.includes(n) ? value : number));
  const passes = async (next: Smaller): Promise<boolean> =>
    !places.every((n) => holds(parameters[n].span, next.value)) || !(await judge.fails(caseWith(next)));
  const property = asyncProperty(new Shrinking(parameters[places[0]], start[places[0]], judge), passes);
  const { counterexample } = await check(property, { numRuns: 1, seed: 0 });
  return caseWith(counterexample![0]);
}

/** Shrinks equal sizes together, as a square's, then each size, then each list, until nothing moves. `start` fails. */
export async function shrink(parameters: readonly Parameter[], start: Case, judge: Judge): Promise<Case> {
  const ranges = [...parameters.keys()].filter((n) => !parameters[n].list);
  const lists = [...parameters.keys()].filter((n) => parameters[n].list);
  let smallest = start;
  let before: string | undefined;
  while (String(smallest) !== before && judge.mayGoOn()) {
    before = String(smallest);
    const sizes = [...new Set(ranges.map((n) => smallest[n]))];
    const equals = sizes.map((size) => ranges.filter((n) => smallest[n] === size)).filter(({ length }) => length > 1);
    for (const places of [...equals, ...[...ranges, ...lists].map((n) => [n])])
      smallest = await shrinkTogether(parameters, places, smallest, judge);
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
