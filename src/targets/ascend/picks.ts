// Instructions whose data says which element goes where. The choice is made once, when the instruction is issued, and
// becomes part of its row. So initcheck and `explain` follow the very elements that were taken.
import type { Operands, Row } from '../../machine/instruction.ts';
import { isMarked, marksOf } from '../../machine/marks.ts';
import { gather, scatter, widthOf, type View } from '../../machine/view.ts';
import type { Block } from './block.ts';
import { Pipe } from './pipes.ts';

export interface Choice {
  /** The element that goes to `index`. The sources that hold data are counted through as one array. */
  pick(index: number): number;
  /** An uninitialised element that had a say in that choice, such as its offset. */
  unsetInput?(index: number): readonly [source: number, element: number] | undefined;
}

/** A pick of no element. */
export const ZERO = -1;

/** For a launch that computes no values, and so runs no row. */
export const NO_CHOICE: Choice = { pick: () => 0 };

const WORDS = { 1: Uint8Array, 2: Uint16Array, 4: Uint32Array, 8: BigUint64Array };

/** `data` are the first of the instruction's sources. They have the destination's width. */
export function pickRow(name: string, data: readonly View[], { pick, unsetInput }: Choice): Row {
  return {
    name,
    pipe: Pipe.V,
    ideal: ([value = 0]) => value,
    feeds(index, visit) {
      let [source, element] = [0, pick(index)];
      while (element >= data[source].count) element -= data[source++].count;
      if (element !== ZERO) visit(source, element);
      const unset = unsetInput?.(index);
      if (unset) visit(...unset);
    },
    run({ dst, sources }) {
      const width = widthOf(dst.dtype) as keyof typeof WORDS;
      const from = new WORDS[width](data.reduce((sum, { count }) => sum + count, 0));
      for (let source = 0, at = 0; source < data.length; at += data[source++].count)
        gather(sources[source], new Uint8Array(from.buffer), at * width);
      const to = new WORDS[width](dst.count);
      for (let index = 0; index < to.length; index++) {
        const element = pick(index);
        if (element !== ZERO) to[index] = from[element];
      }
      scatter(dst, new Uint8Array(to.buffer), 0);
    },
  };
}

/** Which elements are uninitialised. Undefined where none is. */
export const unsetIn = (view: View): readonly unknown[] | undefined => (isMarked(view) ? marksOf(view) : undefined);

/** The manual gives these instructions a rate, and no fixed part. They get Add's. */
export function issuePicks(block: Block, row: Row, operands: Operands, cycles: number): void {
  const { core, profile } = block;
  block.beforeVectorStep();
  core.issue(row, operands, profile.vectorCosts.value.basic.fixed + Math.ceil(cycles));
  core.machine.counters.vectorInstructions++;
}

/** A flag that the vendor's code sets and at once waits for. */
export function handOver({ core }: Block, from: number, to: number): void {
  core.wait(to, core.signal(from), 'WaitFlag');
}

/** For a count that the data decides, in a launch with `values: false`. */
export function reportGuess({ core }: Block, what: string, guess: string): void {
  core.report({ code: 'value-not-computed', subject: what }, () => {
    const unknown = `${what} depends on data that a launch with values: false does not compute, so it is ${guess}`;
    return `${unknown}. The time is right only if no branch, count or address depends on that value.`;
  });
}
