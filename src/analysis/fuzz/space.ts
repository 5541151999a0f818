// The parameters of a fuzz, and one combination of their values as an object, as words and as code.
import { LimitError, LIMITS } from '../../limits.ts';
import { describe } from '../../numeric/arguments.ts';
import { settingsOf } from '../grid.ts';
import { IntegerRange, type Span } from './range.ts';

export interface Parameter {
  readonly name: string;
  /** For a list, the span of its indices. */
  readonly span: Span;
  /** A list's values, and how a table shows each. */
  readonly list?: { readonly values: readonly unknown[]; readonly texts: readonly (string | number)[] };
}

/** A number from each parameter's span. */
export type Case = readonly number[];

const EXAMPLE = "{ length: range(1, 4096), dtype: ['float16', 'float32'] }";

function parameterOf([name, given]: [string, unknown]): Parameter {
  if (given instanceof IntegerRange) return { name, span: given.span };
  if (!Array.isArray(given) || given.length === 0) {
    throw new TypeError(
      `The parameter '${name}' needs a range(min, max) or an array of values to try, but it is ${describe(given)}.`,
    );
  }
  if (given.length > LIMITS.fuzzChoices) {
    throw new LimitError(
      `The parameter '${name}' lists ${given.length} values, and the limit is ${LIMITS.fuzzChoices}. Use a range.`,
    );
  }
  if (given.some((value) => value instanceof IntegerRange))
    throw new TypeError(`The parameter '${name}' has a range inside an array. Give it one range, or plain values.`);
  // Earlier values count as smaller, which numbers need not be as they are listed.
  const values = given.every(Number.isFinite) ? given.toSorted((a, b) => Math.abs(a) - Math.abs(b)) : [...given];
  const list = { values, texts: settingsOf(name, values) };
  return { name, span: { min: 0, max: given.length - 1, step: 1 }, list };
}

export function parametersOf(given: unknown): Parameter[] {
  const isRecord = typeof given === 'object' && !Array.isArray(given) && !(given instanceof IntegerRange);
  const entries = isRecord ? Object.entries(given ?? {}) : [];
  if (entries.length === 0)
    throw new TypeError(`fuzz takes parameters by name first, such as ${EXAMPLE}, but got ${describe(given)}.`);
  if (entries.length > LIMITS.parameters)
    throw new LimitError(`fuzz got ${entries.length} parameters, and the limit is ${LIMITS.parameters}.`);
  return entries.map(parameterOf);
}

export const countOf = ({ min, max, step }: Span): number => (max - min) / step + 1;

export function combinationCount(parameters: readonly Parameter[]): number {
  return parameters.reduce((product, { span }) => product * countOf(span), 1);
}

/** Orders cases from small to large: by the product of their sizes, and then by how early their lists' values come. */
export function bySize(parameters: readonly Parameter[]): (a: Case, b: Case) => number {
  const volume = (numbers: Case): number =>
    numbers.reduce((product, number, n) => (parameters[n].list ? product : product * (Math.abs(number) + 1)), 1);
  const firstDifference = (a: Case, b: Case): number =>
    a.map((number, n) => Math.abs(number) - Math.abs(b[n])).find(Boolean) ?? 0;
  return (a, b) => volume(a) - volume(b) || firstDifference(a, b);
}

const valueOf = ({ list }: Parameter, number: number): unknown => (list ? list.values[number] : number);

export function valuesOf(parameters: readonly Parameter[], numbers: Case): Record<string, unknown> {
  return Object.fromEntries(parameters.map((parameter, n) => [parameter.name, valueOf(parameter, numbers[n])]));
}

/** "length=1040, dtype=float32". */
export function labelOf(parameters: readonly Parameter[], numbers: Case): string {
  return parameters.map(({ name, list }, n) => `${name}=${list ? list.texts[numbers[n]] : numbers[n]}`).join(', ');
}
