// Why the kernel's own steps, worked in float64, do not give the reference's value.
import { isFloat, type DType } from '../../numeric/dtype.ts';
import { ROUND, spacing } from '../../numeric/rounding.ts';
import type { GapCause } from '../explanation.ts';
import { Kind, type Calculation, type Node } from './calculation.ts';
import { distance, isInexact, isWholeCast, ulpsFrom } from './errors.ts';
import { groupBy } from './listing.ts';
import type { Replay } from './replay.ts';

/** The element that the result was compared with. */
export interface Reference {
  readonly value: number;
  readonly dtype: DType;
}

export interface Gap {
  readonly reference: Reference;
  readonly size: number;
  readonly cause: GapCause;
  /** The type of the inputs, where their rounding can account for the gap. */
  readonly inputType?: DType;
  /** For quantisation: a cast on the line that costs most. */
  readonly cast?: Node;
}

/** A gap below this part of an ULP, or of the steps' own error, would not show in the figures. */
const NEGLIGIBLE_ULP = 0.05;
const NEGLIGIBLE_SHARE = 0.01;
const INPUT_REPLAYS = 16;

/** Scatters nearby numbers over 32 bits. */
function hashOf(value: number): number {
  const scaled = Math.abs(value) / spacing('float32', value) + Math.log2(spacing('float32', value)) * 7919;
  const mixed = Math.imul(Math.sign(value) * scaled, 0x9e3779b1);
  return Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) >>> 8;
}

/**
 * How far the result can move when each input moves by half an ULP. A few inputs are moved one by one, which gives a
 * bound. Many are moved in bunches with mixed signs, which gives several standard deviations. Equal inputs move together.
 * The `casts` keep their fractions meanwhile.
 */
function inputReach(c: Calculation, replay: Replay, casts: readonly Node[]): { reach: number; inputType?: DType } {
  // Integers are exact, unless the kernel rounds fractions to them, which makes them fixed-point numbers.
  const fractions = c.nodesWhere((node) => isInexact(c, node) && !Number.isInteger(c.exact[node]));
  const fixedPoint = new Set(fractions.map((node) => c.dtypeOf(node)));
  const bunches: Node[][] = [];
  const firstValues = new Map<number, number>();
  for (let node = 0; node < c.size; node++) {
    if (c.kind[node] !== Kind.Input || !(isFloat(c.dtypeOf(node)) || fixedPoint.has(c.dtypeOf(node)))) continue;
    const value = c.value[node];
    if (firstValues.size < INPUT_REPLAYS && !firstValues.has(value)) firstValues.set(value, firstValues.size);
    (bunches[firstValues.get(value) ?? hashOf(value) % INPUT_REPLAYS] ??= []).push(node);
  }
  const shiftOf = (node: Node): number =>
    spacing(c.dtypeOf(node), c.value[node]) * (hashOf(c.value[node]) & INPUT_REPLAYS ? 0.5 : -0.5);
  const unmoved = replay.withUnrounded(casts);
  const moves = bunches.map((nodes) => distance(replay.withUnrounded(casts, nodes, shiftOf), unmoved));
  // A tenth more, since the inputs were moved one way only, and a function may be steeper the other way.
  const reach = 1.1 * moves.filter(Number.isFinite).reduce((sum, move) => sum + move, 0);
  return { reach, inputType: bunches[0] && c.dtypeOf(bunches[0][0]) };
}

/** The costliest cast to whole numbers, if the steps would give the reference but for such casts. */
function quantiserOf(c: Calculation, replay: Replay, reference: number): Node | undefined {
  const ideal = c.ideal[c.result];
  const casts = c.nodesWhere((node) => Number.isInteger(c.ideal[node]) && isWholeCast(c, node));
  const cutting = casts.filter((node) => !Number.isInteger(c.ideal[c.operandsOf(node)[0]]));
  if (cutting.length === 0) return undefined;
  const [size, left] = [distance(ideal, reference), distance(replay.withUnrounded(casts), reference)];
  if (left >= size || (left > NEGLIGIBLE_SHARE * size && left > inputReach(c, replay, casts).reach)) return undefined;
  const lines = [...groupBy(cutting, (node) => c.instructionOf(node).site).values()];
  const costs = lines.map((nodes) => distance(replay.withUnrounded(nodes), ideal));
  return lines[costs.indexOf(Math.max(...costs))].at(-1);
}

/** Whether the result depends on a value that was written as another type, and not merely moved as one. */
function usesReinterpreted(c: Calculation): boolean {
  const isUsed = new Uint8Array(c.size);
  isUsed[c.result] = 1;
  for (let node = c.result; node >= 0; node--) {
    if (!isUsed[node]) continue;
    if (c.kind[node] === Kind.Reinterpreted) return true;
    for (let at = c.starts[node]; at < c.starts[node + 1]; at++) isUsed[c.operands[at]] = 1;
  }
  return false;
}

/** Whether an error may have passed through work on bits, where float64 cannot follow it. */
export function losesErrorsInBits(c: Calculation): boolean {
  const worksOnBits = c.parts.some(({ instruction }) => instruction.row.nature === 'bits');
  const rounds = c.nodesWhere((node) => isInexact(c, node)).length > 0;
  return rounds && (worksOnBits || usesReinterpreted(c));
}

/** Whether float64 stood in for a value whose earlier errors it cannot know. */
function hasUntracedStep(c: Calculation, hasScalarCode: () => boolean): boolean {
  if (losesErrorsInBits(c)) return true;
  return c.parts.some(({ instruction }) => instruction.scalar !== undefined) && hasScalarCode();
}

/** Undefined where there is none to speak of. `hasScalarCode` says whether the kernel read or wrote single values. */
export function gapTo(
  reference: Reference,
  c: Calculation,
  replay: Replay,
  hasScalarCode: () => boolean,
): Gap | undefined {
  const [dtype, value, ideal] = [c.dtypeOf(c.result), c.value[c.result], c.ideal[c.result]];
  const size = distance(ideal, reference.value);
  const ownError = distance(value, ideal);
  const isNegligible =
    ulpsFrom(ideal, reference.value, dtype) < NEGLIGIBLE_ULP ||
    (ownError < Infinity && size < NEGLIGIBLE_SHARE * ownError);
  if (isNegligible || distance(value, reference.value) === 0) return undefined;
  const isRounded = isFloat(reference.dtype) && distance(ROUND[reference.dtype](ideal), reference.value) === 0;
  if (isRounded) return { reference, size, cause: 'rounded reference' };
  const cast = quantiserOf(c, replay, reference.value);
  if (cast !== undefined) return { reference, size, cause: 'quantisation', cast };
  const inputs = inputReach(c, replay, []);
  const inputType = size <= inputs.reach ? inputs.inputType : undefined;
  if (hasUntracedStep(c, hasScalarCode)) return { reference, size, cause: 'untraced step', inputType };
  return { reference, size, cause: inputType ? 'rounded inputs' : 'different calculation', inputType };
}
