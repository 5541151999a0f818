// Which tiles of one operand lie in L1, and the copies that bring the others.
import { roundUp } from '../../../numeric/partition.ts';
import type { LocalTensor } from '../ascendc/local-tensor.ts';
import { UINT16_MAX } from '../ascendc/parameters.ts';
import type { Block } from '../block.ts';
import { traitsOf } from '../cube/chip.ts';
import { Pipe } from '../pipes.ts';
import { Slot } from './buffers.ts';
import { stepsOf, tileBytesOf } from './constraints.ts';
import { copyIn } from './copy-in.ts';
import { isMFirst, type Job, type Operand, type Plan } from './job.ts';
import { bytesOf, hasKRows, isInL1, ROWS, unitsOf, type MatmulType, type Side } from './types.ts';

/** Strips in L1 that hold a base tile, and perhaps its neighbours. */
export interface Staged {
  readonly tensor: LocalTensor;
  /** Their padded extents. */
  readonly outerSize: number;
  readonly kSize: number;
  /** Where their first element lies in the core's share. */
  readonly outerStart: number;
  readonly kStart: number;
  readonly kRows: boolean;
  /** What must not be filled again until the tile has been loaded. */
  readonly slot: Slot | undefined;
}

/** How many tiles CFG_NORM keeps for later, and how many buffers the others take turns in. */
function splitDepth(depth: number, wanted: number, kTiles: number): [kept: number, passing: number] {
  if (depth < wanted) return depth > 2 ? [depth - 2, 2] : [0, depth];
  return kTiles === 1 && depth === 2 ? [0, 2] : [depth, 0];
}

export class Stager {
  /** Copies issued so far. */
  copies: number = 0;
  readonly #block: Block;
  readonly #plan: Plan;
  readonly #side: Side;
  readonly #type: MatmulType;
  readonly #steps: ReturnType<typeof stepsOf>;
  /** The tiles along each axis that one copy brings. */
  readonly #perCopy: { readonly outer: number; readonly k: number };
  /** Whether this is the operand that stays while the other goes by. */
  readonly #stays: boolean;
  readonly #slots: Slot[];
  readonly #staged = new Map<Slot, Staged>();
  #job!: Job;
  #kTiles = 0;
  #kept = 0;
  #passing = 0;
  #turn = 0;
  #last: Slot | undefined;

  /** Its buffers lie in L1 from byte `start` on. */
  constructor(block: Block, plan: Plan, side: Side, start: number) {
    const { stepOuter, stepK, depth } = (this.#steps = stepsOf(plan.tiling, side));
    const isWholeSteps = plan.config.doMultiDataLoad;
    [this.#block, this.#plan, this.#side, this.#type] = [block, plan, side, plan.types[side]];
    this.#perCopy = isWholeSteps ? { outer: stepOuter, k: stepK } : { outer: 1, k: 1 };
    this.#stays = isMFirst(plan) === (side === 'b');
    const tiles = this.#perCopy.outer * this.#perCopy.k;
    const count = isInL1(this.#type) ? 0 : isWholeSteps ? Math.min(2, Math.floor(depth / tiles)) : depth;
    const bytes = tiles * tileBytesOf(plan, side);
    this.#slots = Array.from(
      { length: count },
      (_, i) => new Slot(block, 'L1', this.#type.dtype, start + i * bytes, bytes),
    );
  }

  /** Forgets what L1 holds, unless `isSame` says that the new job has the same operand. */
  begin(job: Job, isSame: boolean): void {
    this.#job = job;
    if (isSame) return;
    const { depth, stepOuter } = this.#steps;
    const kTiles = (this.#kTiles = Math.ceil(job.k / this.#plan.tiling.baseK));
    const isWholeSteps = this.#plan.config.doMultiDataLoad;
    [this.#kept, this.#passing] = isWholeSteps
      ? [0, this.#slots.length]
      : splitDepth(depth, stepOuter * kTiles, kTiles);
    for (const slot of this.#slots) slot.key = -1;
    this.#last = undefined;
  }

  /** Brings in the tile with these numbers along the outer axis and k, unless L1 still has it. */
  fetch(outerTile: number, kTile: number): Staged {
    if (this.#slots.length === 0) return this.#resident();
    const [outer, k] = [outerTile - (outerTile % this.#perCopy.outer), kTile - (kTile % this.#perCopy.k)];
    const key = outer * this.#kTiles + k;
    const place = (this.#stays ? outer % this.#steps.stepOuter : 0) * this.#kTiles + k;
    const isKept = place < this.#kept;
    let slot = isKept ? this.#slots[place] : this.#last;
    if (slot?.key !== key) {
      if (!isKept) slot = this.#last = this.#slots[this.#kept + (this.#turn++ % this.#passing)];
      // The kept tiles are one buffer, which is taken anew as a whole.
      for (const each of place === 0 && isKept ? this.#slots.slice(0, this.#kept) : [slot!])
        each.take(this.#block, Pipe.MTE2);
      this.#copy(slot!, outer, k);
      slot!.key = key;
    }
    return this.#staged.get(slot!)!;
  }

  get #operand(): Operand {
    return this.#job[this.#side];
  }

  #copy(slot: Slot, outerTile: number, kTile: number): void {
    const { baseK } = this.#plan.tiling;
    const [job, operand, type, { base }] = [this.#job, this.#operand, this.#type, this.#steps];
    const [outerStart, kStart] = [outerTile * base, kTile * baseK];
    const outer = Math.min(this.#perCopy.outer * base, (this.#side === 'a' ? job.m : job.n) - outerStart);
    const k = Math.min(this.#perCopy.k * baseK, job.k - kStart);
    const kRows = hasKRows(this.#side, operand.isTransposed);
    const units = unitsOf(type.dtype, kRows);
    const window = kRows
      ? { row: kStart, column: outerStart, rows: k, columns: outer }
      : { row: outerStart, column: kStart, rows: outer, columns: k };
    const byRow = isPitchTooLong(this.#block, type, operand);
    copyIn(this.#block, slot.tensor, type, operand, window, kRows ? units.k : ROWS, byRow);
    const [outerSize, kSize] = [roundUp(outer, units.outer), roundUp(k, units.k)];
    this.#staged.set(slot, { tensor: slot.tensor, outerSize, kSize, outerStart, kStart, kRows, slot });
    this.copies++;
  }

  /** The kernel has put the operand into L1 itself. */
  #resident(): Staged {
    const { rows, columns } = this.#operand;
    const kRows = hasKRows(this.#side, this.#operand.isTransposed);
    const units = unitsOf(this.#type.dtype, kRows);
    const [outerSize, kSize] = [roundUp(kRows ? columns : rows, units.outer), roundUp(kRows ? rows : columns, units.k)];
    return {
      tensor: this.#operand.tensor as LocalTensor,
      outerSize,
      kSize,
      outerStart: 0,
      kStart: 0,
      kRows,
      slot: undefined,
    };
  }
}

/** Whether a row pitch is more than one copy from ND can take. */
export function isPitchTooLong({ profile }: Block, { format, dtype }: MatmulType, { columns }: Operand): boolean {
  return format === 'ND' && Math.min(columns, bytesOf(dtype, columns)) > UINT16_MAX && !traitsOf(profile).hasNewerForms;
}
