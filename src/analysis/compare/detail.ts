// Answers to the page's requests about a compare or a tradeoff.
import { LimitError } from '../../limits.ts';
import { detailsOf } from '../../machine/run.ts';
import { checkInteger } from '../../numeric/arguments.ts';
import type { Detail, DetailRequest } from '../display.ts';
import { explainElement } from '../explain.ts';
import type { Axis, Curves } from '../schema/accuracy.ts';
import type { ExplanationData } from '../schema/explain.ts';
import { collectCurves } from './curves.ts';
import { elementAt } from './elements.ts';
import { scan, type Pair } from './pair.ts';

export type Answer = (request: DetailRequest) => Detail;

function curvesOf(pair: Pair, axis: Axis): Curves {
  const curves = collectCurves(axis, pair.x);
  const { size } = pair.actual;
  const clamp = (index: number): number => Math.min(size, Math.max(0, index));
  if (pair.x) scan(pair, [curves]);
  else scan(pair, [curves], clamp(Math.ceil(axis.from)), clamp(Math.floor(Math.max(axis.from, axis.to)) + 1));
  return curves.result();
}

function explanationOf(
  { run, expected }: Pair,
  index: number,
): { explanation: ExplanationData } | { unexplained: string } {
  if (!run)
    return { unexplained: 'Compare the Run itself, not its output, to see the instructions behind an element.' };
  if (!detailsOf(run).recording)
    return { unexplained: 'This run has no recorded vector instructions to walk back through.' };
  try {
    return { explanation: explainElement(run, index, 0, expected) };
  } catch (error) {
    if (error instanceof LimitError) return { unexplained: error.message };
    throw error;
  }
}

/** `pairs` follows a tradeoff's rows, with gaps for those that have no curves. */
export function answerFor(pairs: readonly (Pair | undefined)[], axis: Axis): Answer {
  return (request) => {
    if (request.kind === 'curves') {
      const view = { ...axis, from: request.from, to: request.to };
      return { kind: 'curves', curves: pairs.flatMap((pair) => (pair ? [curvesOf(pair, view)] : [])) };
    }
    const pair = pairs[request.row ?? 0];
    if (!pair) throw new RangeError(`The elements of row ${request.row} were not kept.`);
    const index = checkInteger(request.index, 'The element', 0, pair.actual.size - 1);
    return { kind: 'element', element: elementAt(pair, index), ...explanationOf(pair, index) };
  };
}
