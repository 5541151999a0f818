// The cases that a fuzz tries, all drawn from its seed before the first is run.
import { nat, sample, shuffledSubarray, tuple, type Arbitrary } from 'fast-check';
import { everyPick } from '../grid.ts';
import { anySize, edgesOf, leaningSize, originOf } from './sizes.ts';
import { bySize, combinationCount, countOf, type Case, type Parameter } from './space.ts';

/** In a small space the leaning draws soon only repeat themselves. After this many rounds, any case will do. */
const LEANING_ROUNDS = 4;

type Draw = <T>(arbitrary: Arbitrary<T>, count: number) => T[];

/** What a parameter should take in some case, in any order: each value of a list, and a range's edges in half the cases. */
function musts({ span, list }: Parameter, cases: number, draw: Draw): number[] {
  const wanted = list ? [...list.values.keys()] : edgesOf(span);
  const length = Math.min(wanted.length, list ? cases : Math.ceil(cases / 2));
  return draw(shuffledSubarray(wanted, { minLength: length, maxLength: length }), 1)[0];
}

/** All parameters at their smallest, all at their largest, and each of several ranges against the rest: one row, one column. */
function cornersOf(parameters: readonly Parameter[]): Case[] {
  const [least, most] = [parameters.map(({ span }) => originOf(span)), parameters.map(({ span }) => span.max)];
  const ranges = [...parameters.keys()].filter((n) => !parameters[n].list);
  const lopsided = ranges.flatMap((n) => [most.with(n, least[n]), least.with(n, most[n])]);
  return [least, most, ...(ranges.length > 1 ? lopsided : [])];
}

function drawnCases(parameters: readonly Parameter[], count: number, draw: Draw): Case[] {
  const leaning = tuple(...parameters.map(({ span, list }) => (list ? anySize(span) : leaningSize(span))));
  const even = tuple(...parameters.map(({ span }) => anySize(span)));
  const wanted = parameters.map((parameter) => musts(parameter, count, draw));
  const first = draw(leaning, count).map((numbers, row) => numbers.map((number, n) => wanted[n][row] ?? number));

  const distinct = new Map<string, Case>();
  for (let round = 0; distinct.size < count; round++) {
    const more =
      round === 0 ? [...cornersOf(parameters), ...first] : draw(round < LEANING_ROUNDS ? leaning : even, count);
    for (const numbers of more) distinct.set(String(numbers), numbers);
  }
  return [...distinct.values()].slice(0, count);
}

function everyCase(parameters: readonly Parameter[]): Case[] {
  const spans = parameters.map(({ span }) => span);
  return everyPick(spans.map(countOf)).map((pick) => pick.map((nth, n) => spans[n].min + nth * spans[n].step));
}

/** `count` different cases, or all that there are, smallest first. */
export function planCases(parameters: readonly Parameter[], count: number, seed: number): Case[] {
  // Each draw takes the next seed. They start far from those of a neighbouring `seed`, which would else share them.
  let [next] = sample(nat(), { seed, numRuns: 1, unbiased: true });
  const draw: Draw = (arbitrary, numRuns) => sample(arbitrary, { seed: next++, numRuns, unbiased: true });
  const cases = combinationCount(parameters) <= count ? everyCase(parameters) : drawnCases(parameters, count, draw);
  return cases.sort(bySize(parameters));
}
