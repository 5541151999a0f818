// What the calls of this group are made of: parts of a matrix, instructions on them, and temporary space.
import { partOf, rows, widthOf, type View } from '../../../../machine/view.ts';
import { checkInteger, describe } from '../../../../numeric/arguments.ts';
import type { DType } from '../../../../numeric/dtype.ts';
import { roundUp } from '../../../../numeric/partition.ts';
import { registerSpace, temporarySpace, tooLittleSpace, type Caller } from '../../ascendc/temporary-space.ts';
import type { Block } from '../../block.ts';
import { BLOCK_BYTES, REPEAT_BYTES, repeatCycles, type Walk } from '../../cost.ts';
import type { VectorName } from '../../instructions.ts';
import { reductionRow, type Reduction } from '../../reduction.ts';
import { vectorRow } from '../../rows.ts';
import { issueVector, MOVE } from '../../vector.ts';
import { pickRow } from '../../picks.ts';
import { runSteps, type Barriers } from '../library-steps.ts';
import type { TmpSizes } from '../tmp-sizes.ts';

export const perBlockOf = ({ dtype }: View): number => BLOCK_BYTES / widthOf(dtype);
export const lanesOf = ({ dtype }: View): number => REPEAT_BYTES / widthOf(dtype);

/** `count` adjacent elements from element `first` on, whatever the view's own layout and count. */
export const at = (view: View, first: number, count: number): View =>
  partOf({ ...view, layout: undefined }, first, count);

/** `height` rows of `length` elements, which start `pitch` elements apart. */
export interface Matrix {
  readonly first: View;
  readonly height: number;
  readonly length: number;
  readonly pitch: number;
}

export function blockOf({ first, pitch }: Matrix, row: number, height: number, column: number, length: number): View {
  const layout = length === pitch || height === 1 ? undefined : rows(length, pitch * widthOf(first.dtype));
  return { ...at(first, row * pitch + column, height * length), layout };
}

/** A matrix that starts at element `first` of `view`. */
export function matrixAt(view: View, first: number, height: number, length: number, pitch: number = length): Matrix {
  return { first: at(view, first, 0), height, length, pitch };
}

export const columnsOf = (matrix: Matrix, column: number = 0, length: number = matrix.length): View =>
  blockOf(matrix, 0, matrix.height, column, length);

/** The largest power of two that is less than `count`. What lies beyond it is first folded onto the start. */
export const foldOf = (count: number): number => (count > 1 ? 2 ** Math.ceil(Math.log2(count) - 1) : 0);

/** For an instruction whose repeats pass over `slots` elements, some of which may be padding. */
export function walkOver(view: View, slots: number = view.count): Walk {
  const lanes = lanesOf(view);
  return { lanes, period: view.count, rows: 1, repeats: Math.ceil(slots / lanes) };
}

/** An element-wise instruction that passes over `slots` elements. A number is its immediate. */
export function combine(block: Block, name: VectorName, slots: number, dst: View, a: View, b: View | number): void {
  const operands = typeof b === 'number' ? { dst, sources: [a], scalar: b } : { dst, sources: [a, b] };
  issueVector(block, vectorRow(block.profile, name), operands, { walk: walkOver(dst, slots) });
}

/** An instruction that only moves elements. Element i comes from `sourceOf(i)`, or else from element i. */
export function move(
  block: Block,
  name: string,
  dst: View,
  src: View,
  { sourceOf, slots, extraCycles }: { sourceOf?: (index: number) => number; slots?: number; extraCycles?: number } = {},
): void {
  const row = { ...MOVE, name, ...(sourceOf && pickRow(name, [src], { pick: sourceOf })) };
  issueVector(block, row, { dst, sources: [src] }, { walk: walkOver(dst, slots), extraCycles });
}

/** The GatherMask that packs the rows of a matrix, and drops what lies between them. */
export function pack(block: Block, dst: View, src: Matrix): void {
  const repeats = src.height * Math.ceil(src.length / lanesOf(dst));
  const extraCycles = Math.ceil((repeats * REPEAT_BYTES) / block.profile.pickRates.value.gatherMaskBytes);
  move(block, 'GatherMask', dst, columnsOf(src), { slots: 0, extraCycles });
}

/** The time of the vendor's many small moves, where one of ours does their work. */
export function timeOfMoves({ profile }: Block, instructions: number, repeats: number): number {
  return Math.ceil(instructions * profile.vectorCosts.value.basic.fixed + repeats * repeatCycles(profile, 'basic', 0));
}

const ENDINGS = { sum: 'Sum', max: 'Max', min: 'Min' };

/**
 * One instruction that reduces each `size` elements of `src`, which lie in one repeat, block or pair. The last group
 * may be shorter. A sum is a tree of adjacent pairs.
 */
export function reduceGroups(
  block: Block,
  reduction: Reduction,
  over: 'Whole' | 'Block' | 'Pair',
  dst: View,
  src: View,
  size: number,
): void {
  const period = src.count === dst.count * size ? size : src.count;
  const row = reductionRow(block.profile, {
    name: `${over}Reduce${ENDINGS[reduction]}`,
    reduction,
    dtype: src.dtype as DType,
    cost: over === 'Whole' || (over === 'Block' && src.dtype === 'float16') ? 'sum' : 'basic',
    period,
    groups: Array.from({ length: Math.ceil(period / size) }, (_, i) => ({
      first: i * size,
      count: Math.min(size, period - i * size),
    })),
    position: (element) => element,
    treeWidth: Infinity,
    parts: ['value'],
  });
  const slot = { Whole: lanesOf(src), Block: perBlockOf(src), Pair: 2 }[over];
  issueVector(block, row, { dst, sources: [src] }, { walk: walkOver(src, dst.count * slot) });
}

export interface TemporaryUse extends Barriers {
  /** The least that the vendor's code works in. */
  readonly bytes: number;
  /** The tensors that the space may not overlap. */
  readonly operands: Record<string, View>;
  /** The chip's own code keeps its temporaries in registers. */
  readonly inRegisters?: boolean;
}

/** Runs a library call's steps in its temporary space. They may return the bytes that they used, if that is more. */
export function inTemporarySpace(call: Caller, use: TemporaryUse, steps: (space: View) => number | void): void {
  const { bytes, operands, inRegisters } = use;
  const inUb = temporarySpace(call, operands);
  const space = inRegisters ? registerSpace(call, bytes) : inUb;
  if (space.count < bytes) throw tooLittleSpace(call, space, bytes);
  runSteps(call, use, () => [partOf(space, 0, steps(space) ?? bytes)]);
}

/** The lengths of a shape's axes, of which it may have `ranks`. */
export function axesOf(shape: unknown, what: string, form: string, ranks: readonly number[]): number[] {
  if (!Array.isArray(shape) || !ranks.includes(shape.length)) {
    throw new RangeError(`${what} must be ${form}, but it is ${describe(shape)}.`);
  }
  return shape.map((length) => checkInteger(length, `Each length in ${what}`, 1));
}

/** Elements in a row of `length` that is padded to whole blocks. */
export const paddedLength = (length: number, width: number): number => roundUp(length, BLOCK_BYTES / width);

export const exactly = (bytes: number): TmpSizes => ({ maxValue: bytes, minValue: bytes });
