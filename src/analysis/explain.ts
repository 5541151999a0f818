// How one output element was made, from the recorded instructions alone. User code never runs again.
import { LimitError, LIMITS } from '../limits.ts';
import { detailsOf, type Run } from '../machine/run.ts';
import { spacing } from '../numeric/rounding.ts';
import type { Tensor } from '../numeric/tensor.ts';
import { blameFor, type Suspect } from './explain/blame.ts';
import { Calculation, Kind, type Node } from './explain/calculation.ts';
import { causeOf, distance, originOf, ulpsFrom } from './explain/errors.ts';
import { gapTo, losesErrorsInBits } from './explain/gap.ts';
import { rowsOf, stepOf } from './explain/listing.ts';
import { Replay } from './explain/replay.ts';
import { sliceFor } from './explain/slice.ts';
import * as wording from './explain/wording.ts';
import type { Explanation, Step, StepCause } from './explanation.ts';

const MOST_STEPS = 2000;

/** A result closer than this to float64, both in ULP and as a part of itself, has lost nothing worth marking. */
const NEGLIGIBLE = 0.01;

/** Beside a gap to the reference this many times as large, the steps' errors are not worth marking. */
const DWARFED = 100;

interface Finding {
  readonly node: Node;
  readonly cause: StepCause;
  readonly message: string;
  /** Absent where the cause is no error of arithmetic. */
  readonly costs?: ReadonlyMap<Suspect, number>;
}

function calculationOf(run: Run, index: number, output: number): Calculation {
  const { recording } = detailsOf(run);
  if (!recording) {
    throw new RangeError(
      `explain follows recorded instructions, and a kernel on ${run.device} is scalar code with none.`,
    );
  }
  if (!recording.instructions) {
    throw new LimitError(
      `This launch ran more than ${LIMITS.recordedInstructions} instructions and scalar stores, which is the limit ` +
        'for explain. Run the kernel on less data.',
    );
  }
  const view = recording.outputs[output];
  return new Calculation(sliceFor(recording.instructions, view, index), view, index);
}

/** The step to mark, if any has a part in what is wrong with the result. */
function findingOf(c: Calculation, replay: Replay, rows: Uint32Array, hasGap: boolean): Finding | undefined {
  const [value, ideal] = [c.value[c.result], c.ideal[c.result]];
  if (c.tainted[c.result]) {
    let node = c.result;
    for (let next: Node | undefined = node; next !== undefined && c.kind[next] === Kind.Result;) {
      next = c.operandsOf((node = next)).find((operand) => c.tainted[operand] === 1);
    }
    return { node, cause: 'uninitialised', message: wording.uninitialisedMessage(c, node) };
  }
  const error = distance(value, ideal);
  const isOff = ulpsFrom(value, ideal, c.dtypeOf(c.result)) > NEGLIGIBLE || error > NEGLIGIBLE * Math.abs(ideal);
  const found = isOff ? blameFor(c, replay, rows) : undefined;
  if (found) {
    const { blame, costs } = found;
    const cause = blame.cancelling === undefined ? blame.cause : 'cancellation';
    return { node: blame.node, cause, message: wording.blameMessage(c, blame, hasGap), costs };
  }
  if (Number.isFinite(value)) return undefined;
  const node = originOf(c, c.result);
  const cause = c.kind[node] === Kind.Result ? causeOf(c, node) : 'non-finite input';
  return { node, cause, message: wording.nonFiniteMessage(c) };
}

/** The list, and the marked step's place in it. */
function stepsOf(c: Calculation, rows: Uint32Array, finding?: Finding): { steps: Step[]; marked: number } {
  const counts = new Map<number, number>();
  rows.forEach((row, part) => counts.set(row, (counts.get(row) ?? 0) + c.parts[part].elements.length));
  const costs = new Map<number, Pick<Step, 'cost' | 'scalarCost'>>();
  const ulp = spacing(c.dtypeOf(c.result), c.ideal[c.result]);
  for (const [[node], cost] of finding?.costs ?? []) {
    const row = rows[c.part[node]];
    costs.set(row, { ...costs.get(row), [c.kind[node] === Kind.Scalar ? 'scalarCost' : 'cost']: cost / ulp });
  }

  let marked: Step | undefined;
  const all = [...counts.keys()]
    .sort((a, b) => a - b)
    .flatMap((row) => {
      const [shown, count] = [c.shown[row], counts.get(row)!];
      if (!finding || rows[c.part[finding.node]] !== row) return [{ ...stepOf(c, shown, count), ...costs.get(row) }];
      const node = c.kind[finding.node] === Kind.Result ? finding.node : shown;
      // The element's own lane stays in the list beside the lane at fault.
      const isApart = node !== shown && c.parts[row].direct !== undefined;
      marked = { ...stepOf(c, node, isApart ? count - 1 : count), ...costs.get(row) };
      return isApart ? [marked, stepOf(c, shown, 1)] : [marked];
    });
  const steps = all.filter((step, i) => step === marked || i >= all.length - MOST_STEPS);
  return { steps, marked: steps.indexOf(marked!) };
}

const linesOf = (...lines: (string | undefined)[]): string => lines.filter(Boolean).join('\n');

/** `index` and `output` are in range. `expected` is what that output was compared with. */
export function explainElement(run: Run, index: number, output: number, expected?: Tensor): Explanation {
  const c = calculationOf(run, index, output);
  if (c.parts.length === 0) return { steps: [], cause: 'unwritten', summary: wording.unwrittenMessage(c) };
  const replay = new Replay(c);
  const rows = rowsOf(c);
  const hasScalarCode = (): boolean => detailsOf(run).timeline().names.includes('Scalar code');
  const [value, ideal] = [c.value[c.result], c.ideal[c.result]];
  // Unwritten memory, or a NaN or an infinity that float64 gives too, is cause enough for missing any reference.
  const isSettled = c.tainted[c.result] || (!Number.isFinite(value) && distance(value, ideal) === 0);
  const reference = expected && { value: expected.reader()(index), dtype: expected.dtype };
  const gap = reference && !isSettled ? gapTo(reference, c, replay, hasScalarCode) : undefined;
  const finding = findingOf(c, replay, rows, gap !== undefined);
  const ownError = distance(value, ideal);
  const isGapAlone = gap !== undefined && (!finding || gap.size > DWARFED * ownError);
  const onGap = gap && wording.gapMessage(c, gap, isGapAlone);

  if (gap?.cast !== undefined && gap.size > ownError) {
    const cast: Finding = { node: gap.cast, cause: 'rounding', message: onGap!, costs: finding?.costs };
    const { steps, marked } = stepsOf(c, rows, cast);
    return { steps, worst: { step: marked, cause: cast.cause, message: onGap! }, cause: gap.cause, summary: onGap! };
  }
  const { steps, marked } = stepsOf(c, rows, finding);
  if (isGapAlone) return { steps, cause: gap.cause, summary: onGap! };
  const last = expected || isSettled ? onGap : wording.NO_REFERENCE;
  if (!finding) {
    if (losesErrorsInBits(c)) return { steps, cause: 'untraced step', summary: linesOf(wording.LOST_IN_BITS, last) };
    const errs = steps.some(({ ulp }) => ulp > 0);
    const first = errs ? "No step's error reaches the result." : 'No step lost any accuracy.';
    return { steps, cause: 'none', summary: linesOf(first, last) };
  }
  const worst = { step: marked, cause: finding.cause, message: finding.message };
  return gap && gap.size > ownError
    ? { steps, worst, cause: gap.cause, summary: linesOf(onGap, worst.message) }
    : { steps, worst, cause: worst.cause, summary: linesOf(worst.message, last) };
}
