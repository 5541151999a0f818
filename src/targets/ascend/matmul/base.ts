// The work that each of a Matmul's calls makes for the cube core. Matmul and MatmulImpl differ in how it gets there.
import { fault } from '../../../machine/fault.ts';
import { checkChoice } from '../../../numeric/arguments.ts';
import { GlobalTensor } from '../ascendc/global-tensor.ts';
import { LocalTensor } from '../ascendc/local-tensor.ts';
import { notModelled } from '../support.ts';
import { checkBatch, countOf, jobAt, targetAt, type Batch } from './batch.ts';
import { checkOperands, checkTarget, reportSetUp } from './checks.ts';
import { needsScale } from './constraints.ts';
import { offsetOf } from './copy-out.ts';
import type { Engine } from './engine.ts';
import { tilesOf, type Job, type Target, type Tile } from './job.ts';
import { checkSwitch } from './types.ts';
import { MatmulSettings } from './settings.ts';

/** @internal What one call has the cube core do. */
export type Work = (engine: Engine) => void;

/** Where a tile lies in the core's share of C, in elements. */
export interface MatrixOffset {
  readonly offset: number;
  readonly row: number;
  readonly col: number;
  readonly height: number;
  readonly width: number;
}

const ATOMICS = [undefined, 'Add', 'Max', 'Min'] as const;

/** A product whose tiles are being taken one by one. */
interface Pass {
  readonly job: Job;
  readonly tiles: Generator<Tile, undefined>;
  tile: Tile | undefined;
  isTileWritten: boolean;
}

/** What Matmul and MatmulImpl share. */
export abstract class MatmulBase extends MatmulSettings {
  #pass: Pass | undefined;

  /** Where the tile of the last Iterate lies. */
  GetOffsetC(): MatrixOffset {
    const { tile } = this.#current('GetOffsetC');
    const offset = offsetOf(this.plan, this.result, tile);
    return { offset, row: tile.i, col: tile.j, height: tile.m, width: tile.n };
  }

  /** @internal */
  protected restart(): void {
    this.#pass = undefined;
  }

  /** @internal */
  protected target(call: string, tensor: GlobalTensor, enAtomic: number | boolean, enSequentialWrite: boolean): Target {
    const atomic =
      ATOMICS[checkChoice(typeof enAtomic === 'boolean' ? +enAtomic : enAtomic, `${call}'s enAtomic`, [0, 1, 2, 3])];
    const isSequential = checkSwitch(enSequentialWrite, `${call}'s enSequentialWrite`);
    if (needsScale(this.types) && this.extras.scale === undefined) {
      const converts = `A Matmul from ${this.types.a.dtype} to ${this.types.c.dtype} needs a scale`;
      throw this.blockFor(call).core.fault(
        'no-deq-scale',
        `${converts}. Call SetQuantScalar or SetQuantVector before ${call}.`,
      );
    }
    return { tensor: this.checkTensor(call, tensor, this.types.c.dtype), ...this.result, isSequential, atomic };
  }

  /** @internal Moves on to the next tile. Undefined when none is left. */
  protected computeNext(enPartialSum: boolean, into?: LocalTensor): Work | undefined {
    const block = this.blockFor('Iterate');
    const continues = checkSwitch(enPartialSum, "Iterate's enPartialSum");
    const { plan } = this;
    if (!this.#pass) {
      const job = this.job('Iterate');
      checkOperands(block, plan, job);
      this.#pass = { job, tiles: tilesOf(plan, job), tile: undefined, isTileWritten: false };
    }
    const { job, tiles } = this.#pass;
    const tile = tiles.next().value;
    if (!tile) return undefined;
    Object.assign(this.#pass, { tile, isTileWritten: false });
    const isOnlyTile = job.m <= plan.tiling.baseM && job.n <= plan.tiling.baseN;
    if (continues && !isOnlyTile && !into)
      reportSetUp(
        block,
        'partial',
        () =>
          `enPartialSum adds to one base tile, and this core's ${job.m} × ${job.n} of C has several. Make baseM and baseN cover it.`,
      );
    this.beginSum('Iterate', continues);
    // A lone tile may be added to before it is written.
    const [extras, summing] = [this.extras, { continues, isWrittenNext: !isOnlyTile && !into, into }];
    return (engine) => {
      if (engine.held && !continues && !tile.isSkipped)
        throw engine.block.core.fault(
          'matmul-set-up',
          'Iterate finds L0C still holding the tile before. Call GetTensorC after each Iterate.',
        );
      engine.compute(job, tile, extras, summing);
    };
  }

  /** @internal Writes the tile of the last Iterate. */
  protected writeCurrent(target: Target): { work: Work; tile: Tile } {
    const block = this.blockFor('GetTensorC');
    const pass = this.#current('GetTensorC');
    if (pass.isTileWritten)
      throw block.core.fault('matmul-set-up', 'GetTensorC has taken this tile already. Call Iterate for the next.');
    pass.isTileWritten = true;
    checkTarget(block, this.plan, pass.job, target);
    const [{ tile }, extras] = [pass, this.extras];
    return { work: (engine) => engine.write(tile, extras, target), tile };
  }

  /** @internal The tiles of this core's share, and the work that computes and writes one. */
  protected computeEach(call: string): { job: Job; tiles: Tile[]; workOn(tile: Tile, target: Target): Work } {
    const [job, extras] = [this.job(call), this.extras];
    this.beginSum(call, false);
    checkOperands(this.blockFor(call), this.plan, job);
    this.restart();
    const workOn = (tile: Tile, target: Target) => (engine: Engine) => engine.deliver(job, tile, extras, target);
    return { job, tiles: [...tilesOf(this.plan, job)], workOn };
  }

  /** @internal */
  protected computeAll(call: string, target: Target): Work {
    const { job, tiles, workOn } = this.computeEach(call);
    checkTarget(this.blockFor(call), this.plan, job, target);
    return (engine) => tiles.forEach((tile) => workOn(tile, target)(engine));
  }

  /** @internal */
  protected refusePartialBatch(enPartialSum: boolean): void {
    if (enPartialSum) throw fault('not-modelled', notModelled('IterateBatch with enPartialSum'));
  }

  /** @internal The batch with this number, of several that follow each other. */
  protected computeBatch(call: string, target: Target, batch: Batch, number: number = 0): Work {
    const [block, first, { bias, scale }, { plan }] = [this.blockFor(call), this.job(call), this.extras, this];
    checkBatch(block, plan, batch);
    this.restart();
    return (engine) => {
      for (let index = number * countOf(batch); index < (number + 1) * countOf(batch); index++) {
        const [job, place] = [jobAt(plan, first, batch, index), targetAt(plan, first, target, index)];
        const extras = { bias: bias?.offset(plan.config.isBiasBatch ? index * job.n : 0), scale };
        for (const tile of tilesOf(plan, job)) engine.deliver(job, tile, extras, place);
      }
    };
  }

  #current(call: string): Pass & { tile: Tile } {
    const { core } = this.blockFor(call);
    if (this.#pass?.tile) return this.#pass as Pass & { tile: Tile };
    throw core.fault('matmul-set-up', `${call} finds no tile. Call Iterate first, after SetTensorA and SetTensorB.`);
  }
}
