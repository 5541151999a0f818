// An explanation's sentences.
import { onLine } from '../../machine/site.ts';
import { isFloat, rangeOf, type DType } from '../../numeric/dtype.ts';
import { formatValue } from '../../numeric/format.ts';
import { ROUND, spacing } from '../../numeric/rounding.ts';
import type { StepCause } from '../explanation.ts';
import { formatCount, formatShare } from '../words.ts';
import type { Blame } from './blame.ts';
import { Kind, type Calculation, type Node } from './calculation.ts';
import { causeOf, distance, flushedOperand, isInexact, originOf, stalls, ulpsFrom, valuesOf } from './errors.ts';
import type { Gap, Reference } from './gap.ts';
import { FEW_OPERANDS } from './slice.ts';

const digits = (value: number, count: number): string => String(Number(value.toPrecision(count)));

/** Past this a count of ULP says little, as when int8 steps are measured in float32. */
const MOST_ULP = 1000;

/** "2.5 ULP"; for a large error "0.0123 (4.5%)", or its size alone where it exceeds the expected value. */
function errorText(error: number, expected: number, dtype: DType): string {
  const ulps = error / spacing(dtype, expected);
  if (ulps < MOST_ULP) return `${digits(ulps, 3)} ULP`;
  return `${digits(error, 3)}${error <= Math.abs(expected) ? ` (${formatShare(error / Math.abs(expected))})` : ''}`;
}

const textOf = (c: Calculation, node: Node): string => formatValue(c.value[node], c.dtypeOf(node));
const operandTexts = (c: Calculation, node: Node): string[] => Array.from(c.operandsOf(node), (at) => textOf(c, at));

/** "Exp in Gelu on line 4". */
function nameOf(c: Calculation, node: Node): string {
  const { row, site, call } = c.instructionOf(node);
  return `${row.name}${call && call !== row.name ? ` in ${call}` : ''}${onLine(site)}`;
}

/** What has no value in real numbers either, told from the operands. */
function invalidOperation(c: Calculation, node: Node): string {
  const values = valuesOf(c, node);
  const infinities = values.filter((value) => Math.abs(value) === Infinity);
  if (values.length === 1) return `is given ${operandTexts(c, node)[0]}, for which it is not defined`;
  const isSum = c.instructionOf(node).row.nature === 'sum';
  if (infinities.length > 1) return isSum ? 'meets Infinity − Infinity' : 'meets Infinity / Infinity';
  if (infinities.length === 1) return isSum && !values.includes(0) ? 'meets Infinity − Infinity' : 'meets 0 × Infinity';
  return 'meets 0 / 0';
}

function scalarFinding(c: Calculation, node: Node, cause: StepCause): string {
  if (!isInexact(c, node)) return `is given the scalar ${c.value[node]}`;
  const rounded = `rounds its scalar from ${digits(c.exact[node], 9)} to ${digits(c.value[node], 9)}`;
  if (cause === 'rounding') return rounded;
  return `${rounded}, since it is too ${cause === 'underflow' ? 'small' : 'large'} for ${c.dtypeOf(node)}`;
}

function stallFinding(c: Calculation, node: Node): string {
  const { row, site } = c.instructionOf(node);
  const isAlike = (other: Node): boolean =>
    c.instructionOf(other).row.name === row.name && c.instructionOf(other).site === site;
  const stalled = c.nodesWhere((other) => isAlike(other) && stalls(c, other));
  const count = stalled.length;
  const lost = stalled.reduce((sum, other) => sum + c.exact[other] - c.value[other], 0);
  const terms = count === 1 ? '1 term was' : `${formatCount(count)} terms were`;
  return `has stalled at ${textOf(c, node)}: ${terms} too small to change the sum in ${c.dtypeOf(node)}, and ${digits(lost, 6)} was lost`;
}

/** The operands that the step rounds before its work, if that makes most of its error. */
function roundedFirst(c: Calculation, node: Node): string | undefined {
  const { roundsFirst } = c.instructionOf(node).row;
  if (!roundsFirst) return undefined;
  const fromRounded = c.formulaOf(node)(roundsFirst.round(valuesOf(c, node)));
  return distance(fromRounded, c.exact[node]) > distance(c.value[node], fromRounded) ? roundsFirst.what : undefined;
}

/** What one step did, to follow its name. */
function finding(c: Calculation, node: Node, cause: StepCause): string {
  if (c.kind[node] === Kind.Scalar) return scalarFinding(c, node, cause);
  if (c.kind[node] !== Kind.Result) return `reads ${textOf(c, node)} from an input`;
  const [dtype, value, exact] = [c.dtypeOf(node), c.value[node], c.exact[node]];
  const [got, wanted] = [textOf(c, node), digits(exact, 9)];
  const own = errorText(distance(value, exact), exact, dtype);
  const gives = `gives ${got}${isInexact(c, node) ? ` in place of ${wanted}` : ''}`;
  const count = c.operandsOf(node).length;
  const isOfProducts = c.instructionOf(node).sources.length > 1;
  const terms = isOfProducts ? 'terms' : `${count} terms`;
  const sums = `its ${terms} sum to ${got} in ${dtype}, and to ${wanted} in float64`;
  const operands = cause === 'rounding' || cause === 'cancellation' ? roundedFirst(c, node) : undefined;
  if (operands) return `rounds ${operands}: it gives ${digits(value, 9)} for ${wanted}, an error of ${own}`;
  switch (cause) {
    case 'invalid operation':
      return `${invalidOperation(c, node)}, and ${gives}`;
    case 'division by zero':
      return `${count === 1 ? 'is given 0' : `divides ${operandTexts(c, node)[0]} by 0`}, and ${gives}`;
    case 'overflow': {
      const end = formatValue(rangeOf(dtype)[exact < 0 ? 0 : 1], dtype);
      return `overflows: ${dtype} ends at ${end}, so it gives ${got}${Number.isFinite(exact) ? ` for ${wanted}` : ''}`;
    }
    case 'underflow': {
      const flushed = flushedOperand(c, node);
      if (flushed !== undefined)
        return `flushes the subnormal ${textOf(c, flushed)} to 0, so it gives ${got} for ${wanted}`;
      if (value === 0 && isFloat(dtype) && ROUND[dtype](exact) !== 0)
        return `flushes its subnormal result ${wanted} to 0`;
      return `underflows: ${wanted} is too small for ${dtype}${value === 0 ? '' : ' to keep all its digits'}, and becomes ${got}`;
    }
    case 'estimate':
      return `is a coarse estimate: it gives ${got} for ${wanted}, which is ${own} off`;
    case 'cancellation':
      return `adds terms that cancel, which leaves its roundings large: ${sums}`;
    case 'stalled sum':
      return count > FEW_OPERANDS ? `stalls: ${sums}` : stallFinding(c, node);
    default:
      if (count > FEW_OPERANDS && isFloat(dtype) && isOfProducts)
        return `rounds its sum of products: it gives ${digits(value, 9)} for ${wanted}, an error of ${own}`;
      if (count > FEW_OPERANDS && isFloat(dtype)) return `rounds at each step: ${sums}`;
      return `rounds ${wanted} to ${digits(value, 9)}, an error of ${own}`;
  }
}

const sentenceOn = (c: Calculation, node: Node, cause: StepCause = causeOf(c, node)): string =>
  `${nameOf(c, node)} ${finding(c, node, cause)}.`;

/** Where a NaN or an infinity starts, and where an infinity that led to a NaN does. Earliest first. */
function trailOf(c: Calculation): Node[] {
  const origin = originOf(c, c.result);
  const infinite = c.operandsOf(origin).find((operand) => Math.abs(c.value[operand]) === Infinity);
  return infinite === undefined ? [origin] : [originOf(c, infinite), origin];
}

function laterSentence(c: Calculation, { cancelling, tipped }: Blame): string[] {
  if (tipped !== undefined) return [`That changes the outcome of ${nameOf(c, tipped)}.`];
  if (cancelling === undefined) return [];
  const count = c.operandsOf(cancelling).length;
  const terms = count > 2 ? `${count} terms` : operandTexts(c, cancelling).join(' and ');
  return [
    `Then ${nameOf(c, cancelling)} cancels: ${terms} leave only ${textOf(c, cancelling)}, which magnifies the error.`,
  ];
}

function outcome(c: Calculation, { nodes, cost, cause }: Blame, hasGap: boolean): string[] {
  const [dtype, value, ideal] = [c.dtypeOf(c.result), c.value[c.result], c.ideal[c.result]];
  const error = distance(value, ideal);
  const beside = `The result is ${textOf(c, c.result)}, where float64 gives ${digits(ideal, 9)}`;
  if (error === Infinity) return [`${beside}.`];
  if (value === 0 && ROUND[dtype](ideal) === 0 && isFloat(dtype)) return [`${beside}, which is 0 in ${dtype} too.`];
  if (ulpsFrom(value, ideal, dtype) <= 0.5)
    return [hasGap ? 'The steps lose no more than one rounding would.' : 'The result is still correctly rounded.'];
  const [costText, wholeText] = [cost, error].map((size) => errorText(size, ideal, dtype));
  const isOne = nodes.length === 1 || cause === 'stalled sum' || c.kind[nodes[0]] === Kind.Scalar;
  const subject = isOne ? 'That costs' : `Its ${formatCount(nodes.length)} errors together cost`;
  const share = isOne && costText === wholeText ? [] : [`${subject} the result ${costText}, the most of any step.`];
  const offset = cost > 1.25 * error ? ['Other errors partly make up for it.'] : [];
  return [...share, ...offset, `The result is ${wholeText} off what exact steps give.`];
}

/**
 * The costliest step, what later steps made of its error, and what became of the result. With `hasGap`, the reference
 * differs from the float64 value, so a result that is close to the latter is not called correct.
 */
export function blameMessage(c: Calculation, blame: Blame, hasGap: boolean): string {
  const trail = Number.isFinite(c.value[c.result]) ? [] : trailOf(c);
  const isTold = (node: Node): boolean => c.part[node] === c.part[blame.node] || blame.nodes.includes(node);
  return [
    sentenceOn(c, blame.node, blame.cause),
    ...laterSentence(c, blame),
    ...trail.filter((node) => !isTold(node)).map((node) => sentenceOn(c, node)),
    ...outcome(c, blame, hasGap),
  ].join(' ');
}

/** For a NaN or an infinity that float64 gives too. */
export function nonFiniteMessage(c: Calculation): string {
  const steps = trailOf(c).map((node) => sentenceOn(c, node));
  return `${steps.join(' ')} Rounding is not the cause: float64 gives ${c.ideal[c.result]} too.`;
}

export function unwrittenMessage(c: Calculation): string {
  const holds = c.tainted[c.result] ? 'is uninitialised memory' : 'still has the value that it had at the launch';
  return `Nothing wrote this element, so it ${holds}. Check each core's share and the length of the last copy.`;
}

export function uninitialisedMessage(c: Calculation, reader: Node): string {
  return `${nameOf(c, reader)} reads memory that nothing had written, and the result depends on it. Rounding is not the cause.`;
}

export const LOST_IN_BITS =
  'Some steps round, and their errors may reach the result through work on bits, which explain cannot follow.';

export const NO_REFERENCE =
  'No reference is known, so the formula itself is unchecked. For that, call compare before explain.';

/** A reference that was not worked in float64 may itself be what is off. */
function doubtOn({ value, dtype }: Reference): string {
  if (!Number.isFinite(value)) return ` The reference is ${value}, so check it first.`;
  return isFloat(dtype) && dtype !== 'float64' ? ` The reference is ${dtype}, and may have errors of its own.` : '';
}

/** `isAlone` says that the errors of the steps are as nothing beside the gap. */
export function gapMessage(c: Calculation, gap: Gap, isAlone: boolean): string {
  const { reference, size, cause, inputType, cast } = gap;
  const [value, ideal] = [c.value[c.result], c.ideal[c.result]];
  const values = `With every step exact it gives ${digits(ideal, 7)}, and the reference has ${digits(reference.value, 7)}.`;
  const isSplit = !isAlone && size < Infinity && Number.isFinite(value);
  const split = isSplit
    ? ` So the result is ${digits(distance(value, reference.value), 3)} from the reference: ` +
      `${digits(value - ideal, 3)} comes from the steps, and ${digits(ideal - reference.value, 3)} from this difference.`
    : '';
  switch (cause) {
    case 'rounded reference':
      return `The reference is itself rounded to ${reference.dtype}, from the ${digits(ideal, 7)} that float64 gives.${split}`;
    case 'quantisation': {
      const rounds = `${nameOf(c, cast!)} rounds ${operandTexts(c, cast!)[0]} to the whole number ${textOf(c, cast!)}`;
      const kept = `With the fractions kept, the steps lead to the reference's ${digits(reference.value, 7)}`;
      return `${rounds}. ${kept}; rounding to whole numbers makes that ${digits(ideal, 7)}.${split}`;
    }
    case 'rounded inputs':
      return isFloat(inputType!)
        ? `The kernel differs slightly from the reference. ${values} Either the reference had the inputs before they ` +
            `were rounded to ${inputType}, which can make such a difference, or the formulas differ.${split}${doubtOn(reference)}`
        : `The kernel's inputs were rounded to ${inputType}, which can account for a second error. ${values}${split}`;
    case 'untraced step': {
      const inputs = inputType ? ` or the reference had the inputs before they were rounded to ${inputType},` : '';
      return (
        `The kernel's steps do not lead to the reference. ${values} Either it computes something else,${inputs} or an ` +
        `error came through scalar code or work on bits, which explain cannot follow.${split}${doubtOn(reference)}`
      );
    }
    case 'different calculation': {
      const lead = isAlone ? 'Rounding is not the cause: the' : 'Rounding is not the only cause: the';
      return (
        `${lead} kernel computes something other than the reference. ${values}${split} Check its formula, its ` +
        `constants and the elements that it reads.${doubtOn(reference)}`
      );
    }
  }
}
