// Issuing vector instructions on operands that are already checked. Library calls and TBE are built from these.
import { copyRow, fillRow, type Operands } from '../../machine/instruction.ts';
import type { Memory } from '../../machine/memory.ts';
import { bytesOf, scatter, widthOf, type View } from '../../machine/view.ts';
import type { DType } from '../../numeric/dtype.ts';
import type { Block } from './block.ts';
import { castRow, type RoundMode } from './conversion.ts';
import { BLOCK_BYTES, conflictCycles, REPEAT_BYTES, repeatCycles, walkOf, type Walk } from './cost.ts';
import { INSTRUCTIONS, type VectorName } from './instructions.ts';
import { Pipe } from './pipes.ts';
import { reductionRow, type Reduction } from './reduction.ts';
import { vectorRow, type VectorRow } from './rows.ts';

const DUPLICATE: VectorRow = { ...fillRow('Duplicate', Pipe.V), cost: 'basic' };
/** UB to UB goes through the vector unit. */
export const MOVE: VectorRow = { ...copyRow('DataCopy', Pipe.V), cost: 'basic' };

export interface Timing {
  /** By default, over the destination and the sources together. */
  readonly walk?: Walk;
  /** Further passes over partial results. */
  readonly extraCycles?: number;
  /** A later repeat of the instruction that was issued last. */
  readonly continues?: boolean;
}

const PLAIN: Timing = {};

/** The sources that are read from UB's banks, element by element. Usually that is all of them. */
function bankedOf(sources: readonly View[], ub: Memory, elements: number): readonly View[] {
  let banked = sources;
  for (let i = sources.length - 1; i >= 0; i--) {
    const { memory, dtype, count } = sources[i];
    if (memory !== ub || dtype === 'bit' || count !== elements) banked = banked.toSpliced(i, 1);
  }
  return banked;
}

export function issueVector(block: Block, row: VectorRow, operands: Operands, timing: Timing = PLAIN): void {
  const { profile, core, ub } = block;
  const { dst, sources } = operands;
  if (dst.count === 0 || !block.runs('vector', row.name)) return;
  const walk = timing.walk ?? walkOf(dst, sources);
  const elements = walk.rows * walk.period;
  const conflicts = conflictCycles(bankedOf(sources, ub, elements), walk);
  const cycles = walk.repeats * repeatCycles(profile, row.cost, walk.lanes) + conflicts + (timing.extraCycles ?? 0);
  core.machine.counters.bankConflictCycles += conflicts;
  if (timing.continues) return core.alsoIssue(row, operands, cycles, elements);
  block.beforeVectorStep();
  core.issue(row, operands, profile.vectorCosts.value[row.cost].fixed + cycles, elements);
  core.machine.counters.vectorInstructions++;
}

/** An instruction of the table: `vector(block, 'Muls', dst, src, 0.5)`. A number is the immediate, and comes last. */
export function vector(block: Block, name: VectorName, dst: View, ...args: readonly (View | number)[]): void {
  const scalar = args.at(-1);
  const hasScalar = typeof scalar === 'number';
  const sources = (hasScalar ? args.slice(0, -1) : args) as readonly View[];
  issueVector(block, vectorRow(block.profile, name), {
    dst,
    sources: INSTRUCTIONS[name].readsDst ? [...sources, dst] : sources,
    scalar: hasScalar ? scalar : undefined,
  });
}

export function duplicate(block: Block, dst: View, scalar: number): void {
  issueVector(block, DUPLICATE, { dst, sources: [], scalar });
}

/** Cast, or a plain move when the types agree and no mode is given. */
export function convert(block: Block, dst: View, src: View, mode?: RoundMode): void {
  const moves = dst.dtype === src.dtype && !mode;
  const row = moves ? MOVE : castRow(block.profile, dst.dtype as DType, src.dtype as DType, mode ?? 'CAST_RINT');
  issueVector(block, row, { dst, sources: [src] });
}

/** Brcb: each element of `src` fills one 32-byte block of `dst`. */
export function fillBlocks(block: Block, dst: View, src: View): void {
  const width = widthOf(dst.dtype);
  const row: VectorRow = {
    ...MOVE,
    name: 'Brcb',
    feeds: (index, visit) => visit(0, Math.floor((index * width) / BLOCK_BYTES)),
    run(operands) {
      const values = bytesOf(operands.sources[0]);
      const blocks = new Uint8Array(operands.dst.count * width);
      for (let at = 0; at < blocks.length; at++)
        blocks[at] = values[Math.floor(at / BLOCK_BYTES) * width + (at % width)];
      scatter(operands.dst, blocks, 0);
    },
  };
  issueVector(block, row, { dst, sources: [src] }, { walk: walkOf(dst) });
}

const REDUCE_NAMES = { sum: 'ReduceSum', max: 'ReduceMax', min: 'ReduceMin' };

export interface RowReduction {
  /** Each result is followed by its index. */
  readonly withIndex?: boolean;
  /** The mask form's active lanes. */
  readonly lanes?: readonly number[];
  /** The repeats of a sum are first added lane by lane, in pairs, into one repeat. */
  readonly byLane?: boolean;
  readonly scratch?: View;
}

/** Whether a reduction of `repeats` repeats needs further passes, through temporary space. */
export function takesPasses(
  { profile }: Block,
  reduction: Reduction,
  repeats: number,
  { lanes, byLane }: RowReduction,
): boolean {
  return repeats > 1 && !byLane && !(reduction === 'sum' && profile.sumsInSequence && !lanes);
}

function positionsOf({ lanes: active, byLane }: RowReduction, lanes: number, repeats: number): (i: number) => number {
  if (active) return (i) => Math.floor(i / active.length) * lanes + active[i % active.length];
  if (!byLane) return (i) => i;
  // Each lane gets a subtree of its own, with a leaf for each repeat.
  const leavesPerLane = 2 ** Math.ceil(Math.log2(repeats));
  return (i) => (i % lanes) * leavesPerLane + Math.floor(i / lanes);
}

/** ReduceSum, ReduceMax or ReduceMin: `src` is cut into equal rows, one for each result in `dst`. */
export function reduceRows(block: Block, reduction: Reduction, dst: View, src: View, options: RowReduction = {}): void {
  if (src.count === 0) return;
  const { withIndex, lanes: active, byLane, scratch } = options;
  const parts = withIndex ? (['value', 'index'] as const) : (['value'] as const);
  const results = dst.count / parts.length;
  const length = src.count / results;
  const lanes = REPEAT_BYTES / widthOf(src.dtype);
  const repeats = active ? length / active.length : Math.ceil(length / lanes);
  const passes = takesPasses(block, reduction, repeats, options);
  const row = reductionRow(block.profile, {
    name: REDUCE_NAMES[reduction],
    reduction,
    dtype: src.dtype as DType,
    cost: 'sum',
    period: length,
    groups: [{ first: 0, count: length }],
    position: positionsOf(options, lanes, repeats),
    treeWidth: passes || byLane ? Infinity : lanes,
    parts,
  });
  let extraCycles = 0;
  for (let partials = repeats; passes && partials > 1;) {
    partials = Math.ceil((partials * parts.length) / lanes);
    extraCycles +=
      block.profile.vectorCosts.value.sum.fixed + results * partials * repeatCycles(block.profile, 'sum', lanes);
  }
  const walk = active ? walkOf(src) : { lanes, period: length, rows: results, repeats: results * repeats };
  issueVector(block, row, { dst, sources: [src], scratch }, { walk, extraCycles });
}
