// One Matmul object's work on the cube core: the loop over k for one base tile, and that tile's way out.
import type { Site } from '../../../machine/site.ts';
import { roundUp } from '../../../numeric/partition.ts';
import { GlobalTensor } from '../ascendc/global-tensor.ts';
import type { LocalTensor } from '../ascendc/local-tensor.ts';
import type { Block } from '../block.ts';
import { Mmad } from '../cube/index.ts';
import { FRACTALS_IN_FLIGHT } from '../cube/mmad-order.ts';
import { perCore } from '../per-core.ts';
import { Pipe } from '../pipes.ts';
import { reserveL1, Slot, slotsOf } from './buffers.ts';
import { checkZeroed } from './checks.ts';
import { partsOfL1 } from './constraints.ts';
import { copyOut, writtenColumns, type Sums } from './copy-out.ts';
import { MATMUL_COSTS } from './costs.ts';
import type { Extras, Job, Operand, Plan, Target, Tile } from './job.ts';
import { loadTile } from './load.ts';
import { Rows } from './rows.ts';
import { Stager } from './staging.ts';
import { hasKRows, ROWS, sumTypeOf, unitsOf, type Side } from './types.ts';

/** How a tile's sums start, and where they lie. */
export interface Summing {
  /** They add to what L0C holds. */
  readonly continues: boolean;
  /** The tile is sure to be written next, so the unit flag may hand it over. */
  readonly isWrittenNext: boolean;
  /** The kernel's own tensor in L0C. */
  readonly into?: LocalTensor;
}

/** Whose tiles the core's buffers hold. */
const userOf = perCore((): { engine?: Engine } => ({}));

const isSameOperand = (block: Block, x: Operand, y: Operand): boolean => {
  const [one, other] = [x, y].map(({ tensor }) =>
    GlobalTensor.is(tensor) ? tensor.view(block, 'Matmul', 0) : undefined,
  );
  return !!one && one.memory === other?.memory && one.address === other.address && x.isTransposed === y.isTransposed;
};

export class Engine {
  readonly block: Block;
  readonly plan: Plan;
  /** A tile that has been computed and not yet written, and the line that asked for it. */
  held: (Sums & { readonly slot: Slot; readonly site: Site }) | undefined;
  /** L0C holds a sum that a later Iterate may add to, even once it has been written. */
  isSumOpen: boolean = false;
  readonly #stagers: Record<Side, Stager>;
  readonly #l0: Record<Side, Slot[]>;
  readonly #l0c: Slot[];
  #rows: Rows | undefined;
  /** The slots of L0C that the unit flag, and no event, last freed. */
  readonly #wasFlagged = new Set<Slot>();
  #job: Job | undefined;
  #steps = 0;
  #tiles = 0;

  constructor(block: Block, plan: Plan) {
    [this.block, this.plan] = [block, plan];
    const { types, tiling } = plan;
    const { a, b } = partsOfL1(plan);
    const start = reserveL1(block, 'tiles', a + b);
    const sumType = sumTypeOf(types.a.dtype);
    this.#stagers = { a: new Stager(block, plan, 'a', start), b: new Stager(block, plan, 'b', start + a) };
    // L0A and L0B take turns together, or not at all.
    const turns = Math.min(tiling.dbL0A, tiling.dbL0B);
    this.#l0 = { a: slotsOf(block, 'L0A', types.a.dtype, turns), b: slotsOf(block, 'L0B', types.b.dtype, turns) };
    this.#l0c = slotsOf(block, 'L0C', sumType, tiling.dbL0C);
    block.core.spend('Matmul', MATMUL_COSTS.setUp.value);
  }

  /** Computes one tile in L0C. */
  compute(job: Job, tile: Tile, { bias }: Extras, summing: Summing): void {
    if (tile.isSkipped) return;
    const { block, plan } = this;
    const { core } = block;
    this.#begin(job);
    const { m, n } = this.#mmadShape(job, tile);
    const rows = roundUp(m, ROWS);
    // Fixpipe must drain all that the flag marks, so padding rules it out.
    const isWhole = rows === roundUp(tile.m, ROWS) && roundUp(n, ROWS) === roundUp(tile.n, ROWS);
    const isFlagged = plan.config.enUnitFlag && !plan.config.isEnableChannelSplit && summing.isWrittenNext && isWhole;
    const slot = this.#l0c[(summing.continues ? Math.max(0, this.#tiles - 1) : this.#tiles++) % this.#l0c.length];
    const sums = summing.into ?? slot.tensor;
    if (!isFlagged || !this.#wasFlagged.has(slot)) slot.take(block, Pipe.M);

    const order = tile.slice === undefined ? this.#kOrder(job) : [tile.slice];
    const isSmall = Math.floor(m / ROWS) * Math.floor(n / ROWS) < FRACTALS_IN_FLIGHT;
    const kDirectionAlign = plan.types.a.dtype === 'float32' && job.a.isTransposed;
    order.forEach((kTile, at) => {
      const hasBias = at === 0 && !tile.slice && !summing.continues && !!bias;
      const k = this.#load(job, tile, kTile, hasBias ? bias : undefined);
      const turn = this.#steps++ % this.#l0.a.length;
      const [a, b] = [this.#l0.a[turn], this.#l0.b[turn]];
      const unitFlag = isFlagged ? (at === order.length - 1 ? 3 : 2) : 0;
      const cmatrixInitVal = at === 0 && !summing.continues && !hasBias;
      Mmad(sums, a.tensor, b.tensor, { m, n, k, unitFlag, cmatrixInitVal, cmatrixSource: hasBias, kDirectionAlign });
      a.freed = core.signal(Pipe.M);
      if (hasBias) this.#rows!.table.freed = a.freed;
      if (isSmall) core.wait(Pipe.M, a.freed, 'PipeBarrier');
    });
    this.isSumOpen = !summing.isWrittenNext && !summing.into;
    if (!summing.into) this.held = { tensor: sums, rows, isFlagged, slot, site: core.site };
  }

  /** Writes the tile that was computed last. */
  write(tile: Tile, { scale }: Extras, target: Target): void {
    const { block, plan, held } = this;
    if (tile.isSkipped) return;
    const { core } = block;
    if (!held) {
      const fix = "Call it before another Matmul computes, and not after an Iterate into the kernel's own tensor.";
      throw core.fault('matmul-set-up', `GetTensorC finds its tile gone from L0C. ${fix}`);
    }
    core.spend('Matmul', MATMUL_COSTS.output.value);
    if (target.atomic) checkZeroed(block, plan, target, tile);
    const words = typeof scale === 'object' ? this.#usedRows.stageScales(scale, tile) : scale;
    if (!held.isFlagged) core.wait(Pipe.FIX, core.signal(Pipe.M), 'Mmad');
    // A write may land where the one before did.
    if (target.isSequential || target.atomic) core.wait(Pipe.FIX, core.signal(Pipe.FIX), 'PipeBarrier');
    copyOut(block, plan, target, tile, held, words);
    held.slot.freed = core.signal(Pipe.FIX);
    if (typeof scale === 'object') this.#usedRows.scales.freed = held.slot.freed;
    this.#wasFlagged[held.isFlagged ? 'add' : 'delete'](held.slot);
    this.held = undefined;
  }

  /** Computes one tile, and writes it. */
  deliver(job: Job, tile: Tile, extras: Extras, target: Target): void {
    this.compute(job, tile, extras, { continues: false, isWrittenNext: true });
    this.write(tile, extras, target);
  }

  /** Waits for every buffer to be free, so that another object, or the kernel's own code, may use it. */
  release(): void {
    const { core } = this.block;
    const user = userOf(this.block);
    if (user.engine !== this) return;
    for (const [filler, reader] of [
      [Pipe.MTE2, Pipe.MTE1],
      [Pipe.MTE1, Pipe.M],
      [Pipe.M, Pipe.FIX],
    ])
      core.wait(filler, core.signal(reader), 'End');
    if (this.#rows?.scales.freed) core.wait(Pipe.MTE2, core.signal(Pipe.FIX), 'End');
    this.isSumOpen = false;
    user.engine = this.held = this.#job = undefined;
  }

  /** A constant tiling allows for a bias even where its tiles fill L1, so the rows take their room only when used. */
  get #usedRows(): Rows {
    return (this.#rows ??= new Rows(this.block, this.plan));
  }

  #begin(job: Job): void {
    const user = userOf(this.block);
    if (user.engine !== this) user.engine?.release();
    user.engine = this;
    const before = this.#job;
    if (job === before) return;
    for (const side of ['a', 'b'] as const) {
      const outer = side === 'a' ? 'm' : 'n';
      const isShared =
        this.plan.types[side].ibShare && !!before && before.asker === job.asker - 1 && job.asker % 2 === 1;
      const isAlike = isShared && before.k === job.k && before[outer] === job[outer];
      this.#stagers[side].begin(job, isAlike && isSameOperand(this.block, before[side], job[side]));
      for (const slot of this.#l0[side]) slot.key = -1;
    }
    this.#job = job;
  }

  /** Mmad has no strides, so it must be told of the padding that the loads make. With m = 1 it would read A as a vector. */
  #mmadShape({ a, b }: Job, tile: Tile): { m: number; n: number } {
    const { types } = this.plan;
    const padded = (side: Side, { isTransposed }: Operand, size: number): number => {
      const unit = unitsOf(types[side].dtype, hasKRows(side, isTransposed)).outer;
      return roundUp(size, unit) > roundUp(size, ROWS) ? roundUp(size, unit) : size;
    };
    const m = types.a.format === 'VECTOR' ? 1 : padded('a', a, tile.m === 1 ? ROWS : tile.m);
    return { m, n: padded('b', b, writtenColumns(this.plan, tile.n)) };
  }

  #kOrder({ k, asker }: Job): number[] {
    const { tiling, config } = this.plan;
    const tiles = Math.ceil(k / tiling.baseK);
    const step = Math.max(tiling.stepKa, tiling.stepKb);
    const first = config.enableKdimReorderLoad ? (asker % Math.ceil(tiles / step)) * step : 0;
    return Array.from({ length: tiles }, (_, at) => (first + at) % tiles);
  }

  /** Brings one Mmad's operands into L0, and gives its k. */
  #load(job: Job, tile: Tile, kTile: number, bias: Extras['bias']): number {
    const { block } = this;
    const { core } = block;
    const { types, tiling, config } = this.plan;
    const { a: stagerA, b: stagerB } = this.#stagers;
    const before = stagerA.copies + stagerB.copies;
    const [inA, inB] = [stagerA.fetch(tile.i, kTile), stagerB.fetch(tile.j, kTile)];
    const copies = stagerA.copies + stagerB.copies - before;
    const { step, constantStep, copy } = MATMUL_COSTS;
    core.spend('Matmul', (config.isConstantTiling ? constantStep : step).value + copies * copy.value);
    if (copies > 0) core.wait(Pipe.MTE1, core.signal(Pipe.MTE2), 'a copy into L1');
    if (bias) this.#usedRows.loadBias(bias, tile);

    const turn = this.#steps % this.#l0.a.length;
    const [a, b] = [this.#l0.a[turn], this.#l0.b[turn]];
    const kStart = kTile * tiling.baseK;
    const k = Math.min(tiling.baseK, job.k - kStart);
    const [keyA, keyB] = [tile.i * job.k + kStart, tile.j * job.k + kStart];
    a.take(block, Pipe.MTE1);
    if (a.key !== keyA) loadTile(block, a.tensor, types.a, inA, tile.row, tile.m, kStart, k);
    if (b.key !== keyB) loadTile(block, b.tensor, types.b, inB, tile.column, tile.n, kStart, k);
    if (config.isConstantTiling) [a.key, b.key] = [keyA, keyB];
    const loaded = core.signal(Pipe.MTE1);
    if (inA.slot) inA.slot.freed = loaded;
    if (inB.slot) inB.slot.freed = loaded;
    core.wait(Pipe.M, loaded, 'LoadData');
    return k;
  }
}
