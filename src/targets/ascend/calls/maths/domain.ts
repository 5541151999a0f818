// The inputs for which the manual promises a result, and the finding for one outside them that comes out wrong.
import { isMarked } from '../../../../machine/marks.ts';
import { partOf, readValues, type View } from '../../../../machine/view.ts';
import { ROUND } from '../../../../numeric/rounding.ts';
import type { Call } from '../../ascendc/table/resolve.ts';

export interface Domain {
  /** Follows "is for inputs". */
  readonly text: string;
  holds(x: number): boolean;
  /** The true function. Without it, nothing is known of what the chip gives outside the domain. */
  readonly exact?: (x: number) => number;
}

export const between = (low: number, high: number, exact?: Domain['exact']): Domain => ({
  text: `from ${low} to ${high}`,
  holds: (x) => x >= low && x <= high,
  exact,
});

/** By the vendor's criterion: 0.1% in half, and 0.01% in float. */
function isRight(result: number, exact: number, isHalf: boolean): boolean {
  const expected = isHalf ? ROUND.float16(exact) : exact;
  if (!Number.isFinite(expected)) return Object.is(result, expected);
  return Math.abs(result - expected) <= (isHalf ? 1e-3 : 1e-4) * Math.abs(expected);
}

/** Call it before the steps, which may overwrite `src`, and call what it returns after them. */
export function watchDomain({ block, name }: Call, domain: Domain, dst: View, src: View): () => void {
  const inputs = readValues(src);
  const outside: number[] = [];
  inputs.forEach((x, i) => {
    if (!domain.holds(x) && !Number.isNaN(x) && !isMarked(partOf(src, i, 1))) outside.push(i);
  });
  return () => {
    if (outside.length === 0) return;
    const { exact, text } = domain;
    const results = readValues(dst);
    const at = outside.find((i) => !exact || !isRight(results[i], exact(inputs[i]), dst.dtype === 'float16'));
    if (at === undefined) return;
    block.core.report({ code: 'outside-domain', subject: name }, () => {
      const short = (value: number): number => Number(value.toPrecision(7));
      const outcome = exact
        ? `It gives ${short(results[at])} for ${short(exact(inputs[at]))}`
        : 'The chip may give another result than the one shown';
      const found = `element ${at} is ${short(inputs[at])}`;
      return `${name} on ${block.profile.id} is for inputs ${text}, and ${found}. ${outcome}. Bring the inputs into that range first.`;
    });
  };
}
