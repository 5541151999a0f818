// From a case that fails to a smaller one that fails the same way.
import { Arbitrary, asyncProperty, check, Stream, Value } from 'fast-check';
import { smallerThan, type Smaller } from './sizes.ts';
import type { Case, Parameter } from './space.ts';

/** One parameter's number, which fast-check starts from and shrinks. */
class Shrinking extends Arbitrary<Smaller> {
  readonly #parameter: Parameter;
  readonly #start: number;

  constructor(parameter: Parameter, start: number) {
    super();
    this.#parameter = parameter;
    this.#start = start;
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
    return Stream.of(...candidates).map((candidate) => new Value(candidate, undefined));
  }
}

/**
 * Shrinks one parameter at a time, sizes before lists, until none moves. `fails` is true for `start`, must not throw, and
 * is asked about some cases again.
 */
export async function shrink(
  parameters: readonly Parameter[],
  start: Case,
  fails: (numbers: Case) => Promise<boolean>,
): Promise<void> {
  const order = [...parameters.keys()].sort((a, b) => Number(!!parameters[a].list) - Number(!!parameters[b].list));
  let smallest = start;
  let before: string;
  do {
    before = String(smallest);
    for (const n of order) {
      const passes = async ({ value }: Smaller): Promise<boolean> => !(await fails(smallest.with(n, value)));
      const property = asyncProperty(new Shrinking(parameters[n], smallest[n]), passes);
      const { counterexample } = await check(property, { numRuns: 1, seed: 0 });
      smallest = smallest.with(n, counterexample![0].value);
    }
  } while (String(smallest) !== before);
}
