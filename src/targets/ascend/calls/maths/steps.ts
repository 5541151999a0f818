// What the maths library's calls are written in: instructions, and the short runs of them that several calls share.
import { readValues, viewOf, writeValues, type ElementType, type View } from '../../../../machine/view.ts';
import { issuerOf, type Issue } from '../../ascendc/library.ts';
import type { Block } from '../../block.ts';
import type { RoundMode } from '../../conversion.ts';
import { walkOf } from '../../cost.ts';
import { Pipe } from '../../pipes.ts';
import type { VectorRow } from '../../rows.ts';
import { convert, duplicate, issueVector } from '../../vector.ts';

/** On the device these take 16 bits as one element. Here each bit is one, so that padding does not taint its neighbours. */
function maskRow(name: string, f: (a: number, b: number) => number): VectorRow {
  return {
    name,
    pipe: Pipe.V,
    cost: 'basic',
    nature: 'bits',
    ideal: ([a, b]) => f(a, b),
    run({ dst, sources }) {
      const [a, b = a] = sources.map(readValues);
      writeValues(dst, (i) => f(a[i], b[i]));
    },
  };
}

const MASK_ROWS = {
  And: maskRow('And', (a, b) => a & b),
  Or: maskRow('Or', (a, b) => a | b),
  Not: maskRow('Not', (a) => 1 - a),
};

export interface Steps extends Issue {
  /** From a float to a float, it rounds to a whole number. */
  cast(dst: View, src: View, mode?: RoundMode): void;
  fill(dst: View, value: number): void;
  /** Combines the results of comparisons. */
  logic(name: keyof typeof MASK_ROWS, dst: View, ...masks: View[]): void;
}

export function stepsOf(block: Block): Steps {
  return Object.assign(issuerOf(block), {
    cast: (dst: View, src: View, mode?: RoundMode) => convert(block, dst, src, mode),
    fill: (dst: View, value: number) => duplicate(block, dst, value),
    logic(name: keyof typeof MASK_ROWS, dst: View, ...sources: View[]) {
      const walk = walkOf(viewOf(dst.memory, dst.address, 'uint16', Math.ceil(dst.count / 16)));
      issueVector(block, MASK_ROWS[name], { dst, sources }, { walk });
    },
  });
}

/** As many elements of another type, from `offset` bytes into a slice. */
export const retyped = ({ memory, address, count }: View, dtype: ElementType, offset: number = 0): View =>
  viewOf(memory, address + offset, dtype, count);

/** Four masks, with a bit for each element of the slice that holds them. */
export const masksIn = (slice: View): View[] =>
  [0, 1, 2, 3].map((i) => retyped(slice, 'bit', i * Math.ceil(slice.count / 8)));

/** Horner's rule, from the partial result in `sum`. */
export function continueHorner(v: Issue, sum: View, x: View, coefficients: readonly number[]): void {
  for (const coefficient of coefficients) {
    v('Mul', sum, sum, x);
    v('Adds', sum, sum, coefficient);
  }
}

/** A polynomial in `x`, whose coefficients start with the highest power's. */
export function polynomial(v: Issue, sum: View, x: View, [first, second, ...rest]: readonly number[]): void {
  v('Muls', sum, x, first);
  v('Adds', sum, sum, second);
  continueHorner(v, sum, x, rest);
}

/** The same where the highest power's coefficient is 1, and is left out. */
export function monicPolynomial(v: Issue, sum: View, x: View, [first, ...rest]: readonly number[]): void {
  v('Adds', sum, x, first);
  continueHorner(v, sum, x, rest);
}

/** dst = c − x. */
export function subtractFrom(v: Issue, dst: View, c: number, x: View): void {
  v('Muls', dst, x, -1);
  v('Adds', dst, dst, c);
}

/** dst = x, held within ±limit. */
export function clip(v: Issue, dst: View, x: View, limit: number): void {
  v('Mins', dst, x, limit);
  v('Maxs', dst, dst, -limit);
}

/** The sign of x with no comparison: sx / (|sx| + 1/s) for a large s. It is NaN where sx overflows. */
export function signByDivision(v: Issue, dst: View, x: View, scratch: View): void {
  const scale = x.dtype === 'float16' ? 2 ** 15 : 2 ** 62;
  v('Muls', dst, x, scale);
  v('Abs', scratch, dst);
  v('Adds', scratch, scratch, 1 / scale);
  v('Div', dst, dst, scratch);
}

/** For calls that work out several formulas, and add up the one that counts for each element. */
export interface Chooser {
  readonly test: (mask: View, x: View, relation: 'LT' | 'LE' | 'GT' | 'GE', bound: number) => void;
  readonly addWhere: (mask: View, sum: View, term: View) => void;
}

/** It overwrites `scratch`. Given a slice for `constant`, it also fills that with Select's zero each time. */
export const chooser = (v: Steps, scratch: View, constant?: View): Chooser => ({
  test(mask, x, relation, bound) {
    v.fill(constant ?? scratch, bound);
    v(`Compare ${relation}`, mask, x, constant ?? scratch);
  },
  addWhere(mask, sum, term) {
    if (constant) v.fill(constant, 0);
    v('Select', scratch, mask, term, 0);
    v('Add', sum, scratch, sum);
  },
});
