// The Matmul object that vector cores call, and whose work the group's cube core does.
import { waiting } from '../../../machine/kernel.ts';
import { checkInteger } from '../../../numeric/arguments.ts';
import { GlobalTensor, type AnyTensor } from '../ascendc/global-tensor.ts';
import { LocalTensor } from '../ascendc/local-tensor.ts';
import { traitsOf } from '../cube/chip.ts';
import { notModelled } from '../support.ts';
import { MatmulBase } from './base.ts';
import { countOf, resultSize } from './batch.ts';
import { reportIgnored } from './checks.ts';
import { extentOf, offsetOf, runsOf } from './copy-out.ts';
import { setHf32 } from './impl.ts';
import type { Target } from './job.ts';
import { awaited, type BatchOption, type Link, type SyncOption, type Waiting } from './link.ts';
import { checkSharedFits, isAskedTwice, productOf } from './sharing.ts';
import type { TCubeTiling } from './tiling.ts';

/**
 * The Matmul library: `new Matmul(A, B, C, Bias, config)`, with each type from MatmulType. In a mixed kernel the vector
 * cores call it, and their cube core does the work. In a kernel with only cube cores, those call it. Pass it to
 * REGIST_MATMUL_OBJ first, and write `yield*` before the calls that give results.
 */
export class Matmul extends MatmulBase {
  #link!: Link;
  #resultSpace: GlobalTensor | undefined;
  /** The calls of an asynchronous Iterate that are still to return true. Undefined outside one. */
  #iterationsLeft: number | undefined;

  /** Replaces the tiling that REGIST_MATMUL_OBJ was given, or gives the one that it was not. */
  Init(tiling: TCubeTiling): void {
    this.setUp(this.#link?.block ?? this.blockFor('Init'), tiling);
    this.#link.use(this.plan);
  }

  /** Global memory for the results of an asynchronous Iterate, or of IterateNBatch. Each core needs its own part. */
  SetWorkspace(space: GlobalTensor): void {
    const block = this.blockFor('SetWorkspace');
    if (!GlobalTensor.is(space)) throw block.core.fault('bad-arguments', 'SetWorkspace takes a GlobalTensor.');
    const { address } = space.view(block, 'SetWorkspace', 0);
    this.#resultSpace = GlobalTensor.over(space.allocation, this.types.c.dtype, address);
  }

  /**
   * Has the next base tile computed, and says whether there was one. It does not wait. With `enPartialSum` the tile adds
   * to the one before. With `{ sync: false }`, one call has every tile computed into SetWorkspace's tensor.
   */
  Iterate(enPartialSum: boolean = false, option: SyncOption = {}): boolean {
    this.blockFor('Iterate');
    if (this.#link.isIdle) return false;
    if (awaited('Iterate', option) !== 'now' && !this.#link.isDirect) return this.#iterateAhead(enPartialSum);
    const work = this.computeNext(enPartialSum);
    if (work) this.#link.ask('Iterate', work);
    return !!work;
  }

  /**
   * Waits for that tile, and puts it in global memory or UB: at its place in C, or packed at `c`'s start if sequential.
   * `enAtomic` 1, 2 and 3 are add, max and min.
   */
  GetTensorC(
    c: GlobalTensor | LocalTensor,
    enAtomic: number = 0,
    enSequentialWrite: boolean = false,
    option: SyncOption = {},
  ): Waiting {
    return this.#waiting('GetTensorC', function* () {
      if (this.#iterationsLeft !== undefined) return void (yield* this.takeComing('GetTensorC', c));
      const target = this.#targetFor('GetTensorC', c, enAtomic, enSequentialWrite);
      const { work, tile } = this.writeCurrent(target);
      const { m, n } = target.isSequential ? tile : this.shape;
      const count = extentOf(this.plan, target.isSequential ? { rows: m, columns: n } : target, m, n);
      // A2 fetches all of the result each time. The 950's Fixpipe writes to UB itself, and so only the tile.
      const isTileOnly = traitsOf(this.#link.block.profile).hasNewerForms && !target.isSequential;
      const part = isTileOnly
        ? { ...runsOf(this.plan, target, tile), start: offsetOf(this.plan, target, tile) }
        : undefined;
      yield* this.#link.fetch('GetTensorC', work, awaited('GetTensorC', option), c, target.tensor, count, part);
    });
  }

  /** Computes and writes every tile of this core's share. With `waitIterateAll` and `{ sync: false }`, WaitIterateAll waits for them. */
  IterateAll(
    c: GlobalTensor | LocalTensor,
    enAtomic: number = 0,
    enSequentialWrite: boolean = false,
    waitIterateAll: boolean = false,
    option: SyncOption = {},
  ): Waiting {
    return this.#waiting('IterateAll', function* () {
      const target = this.#targetFor('IterateAll', c, enAtomic, enSequentialWrite);
      const count = extentOf(this.plan, target, this.shape.m, this.shape.n);
      const { block, isDirect } = this.#link;
      if (!isDirect) checkSharedFits(block, this.plan, this.shape);
      if (isAskedTwice(this)) this.#link.product = productOf(block, this.job('IterateAll'), target);
      yield* this.#link.fetch(
        'IterateAll',
        this.computeAll('IterateAll', target),
        awaited('IterateAll', option, waitIterateAll),
        c,
        target.tensor,
        count,
      );
    });
  }

  /** Waits for an asynchronous IterateAll. */
  WaitIterateAll(): Waiting {
    return this.#waiting('WaitIterateAll', () => this.#link.awaitReply('WaitIterateAll'));
  }

  /** Computes a batch of products. The MatmulTypes' layouts say where each matrix lies, unless a stride does. */
  IterateBatch(
    c: GlobalTensor | LocalTensor,
    batchA: number,
    batchB: number,
    enSequentialWrite: boolean = false,
    strideA: number = 0,
    strideB: number = 0,
    strideC: number = 0,
    enPartialSum: boolean = false,
    enAtomic: number = 0,
    option: BatchOption = {},
  ): Waiting {
    return this.#waiting('IterateBatch', function* () {
      this.refusePartialBatch(enPartialSum);
      checkInteger(strideC, "IterateBatch's strideC, which is reserved,");
      const [batch, target] = [
        { a: batchA, b: batchB, strideA, strideB },
        this.#targetFor('IterateBatch', c, enAtomic, enSequentialWrite),
      ];
      const work = this.computeBatch('IterateBatch', target, batch);
      yield* this.#link.fetch(
        'IterateBatch',
        work,
        awaited('IterateBatch', option),
        c,
        target.tensor,
        countOf(batch) * resultSize(this.plan, this.shape),
      );
    });
  }

  /** Computes several batches into SetWorkspace's tensor. After `{ sync: false }`, GetBatchTensorC waits for each. */
  IterateNBatch(
    batches: number,
    batchA: number,
    batchB: number,
    enSequentialWrite: boolean = false,
    strideA: number = 0,
    strideB: number = 0,
    strideC: number = 0,
    option: BatchOption = {},
  ): Waiting {
    return this.#waiting('IterateNBatch', function* () {
      checkInteger(strideC, "IterateNBatch's strideC, which is reserved,");
      const [batch, space] = [{ a: batchA, b: batchB, strideA, strideB }, this.#spaceFor('IterateNBatch')];
      const [target, size] = [
        this.target('IterateNBatch', space, 0, enSequentialWrite),
        countOf(batch) * resultSize(this.plan, this.shape),
      ];
      const numbers = [...Array(checkInteger(batches, "IterateNBatch's count of batches", 1)).keys()];
      const works = numbers.map((number) => this.computeBatch('IterateNBatch', target, batch, number));
      this.#link.ask('IterateNBatch', works, true);
      this.#link.coming = numbers.map((number) => [space.offset(number * size), size]);
      if (awaited('IterateNBatch', option) === 'now') yield* this.WaitIterateBatch();
    });
  }

  /** Waits for the next batch of an asynchronous IterateNBatch, and gives its place. With `c`, it also copies it into UB. */
  GetBatchTensorC(c?: LocalTensor): Waiting<GlobalTensor> {
    return this.#waiting('GetBatchTensorC', () => this.takeComing('GetBatchTensorC', c));
  }

  /** Waits for an asynchronous IterateBatch or IterateNBatch. */
  WaitIterateBatch(): Waiting {
    return this.#waiting('WaitIterateBatch', function* () {
      for (let left = this.#link.coming.splice(0).length || 1; left > 0; left--)
        yield* this.#link.awaitReply('WaitIterateBatch');
    });
  }

  /** Rounds float32 inputs to HF32, for twice the speed. Ties go to even with `transMode` 0. */
  SetHF32(enable: boolean = false, transMode: number = 0): void {
    const block = this.blockFor('SetHF32');
    if (enable && block.seat.unit === 'vector')
      reportIgnored(block, 'HF32', () => {
        return "SetHF32 is supported only on a cube core. From a vector core it sets the mode for the other vector core's products too, from no fixed moment. Use a cube-only Matmul.";
      });
    this.#link.ask('SetHF32', () => setHf32(enable, transMode));
  }

  /** Frees the cube core's buffers. It must come before another Matmul computes. */
  End(): void {
    this.blockFor('End');
    this.restart();
    this.#link.ask('End', (engine) => engine.release());
  }

  /** @internal */
  register(link: Link, tiling: TCubeTiling | undefined): void {
    [this.#link, this.#resultSpace] = [link, undefined];
    if (tiling) this.Init(tiling);
  }

  /** @internal Waits for the next result in SetWorkspace's tensor. */
  takeComing(call: string, c?: AnyTensor): Waiting<GlobalTensor> {
    return this.#link.takeComing(call, c && this.checkTensor(call, c, this.types.c.dtype));
  }

  /** @internal */
  protected override restart(): void {
    super.restart();
    this.#iterationsLeft = undefined;
  }

  /** @internal */
  protected reachable(call: string, tensor: LocalTensor): AnyTensor {
    return this.#link.passOn(call, tensor);
  }

  #waiting<T>(call: string, body: (this: Matmul) => Waiting<T>): Waiting<T> {
    this.blockFor(call);
    return waiting(call, this.#link.isIdle ? (function* () {} as () => Waiting<never>) : body.bind(this));
  }

  #targetFor(call: string, c: AnyTensor, enAtomic: number, isSequential: boolean): Target {
    if (!LocalTensor.is(c)) return this.target(call, c, enAtomic, isSequential);
    if (enAtomic)
      throw this.#link.block.core.fault(
        'unsupported-mode',
        `${call} cannot write atomically to UB. Use global memory.`,
      );
    return this.target(call, this.#link.imageOf(call, c), 0, isSequential);
  }

  #spaceFor(call: string): GlobalTensor {
    if (this.#resultSpace) return this.#resultSpace;
    throw this.#link.block.core.fault(
      'matmul-set-up',
      `${call} leaves its results in global memory. Call SetWorkspace first.`,
    );
  }

  #iterateAhead(enPartialSum: boolean): boolean {
    if (this.#iterationsLeft !== undefined) return this.#iterationsLeft-- > 0;
    if (enPartialSum)
      throw this.#link.block.core.fault('not-modelled', notModelled('An asynchronous Iterate with enPartialSum'));
    const { plan } = this;
    const space = this.#spaceFor('An asynchronous Iterate');
    const placeOf = (at: number): GlobalTensor => space.offset(at * plan.tiling.baseM * plan.tiling.baseN);
    const { tiles, workOn } = this.computeEach('Iterate');
    const works = tiles.map((tile, at) => workOn(tile, this.target('Iterate', placeOf(at), 0, true)));
    this.#link.ask('Iterate', works, true);
    this.#link.coming = tiles.map(({ m, n }, at) => [placeOf(at), extentOf(plan, { rows: m, columns: n }, m, n)]);
    this.#iterationsLeft = tiles.length - 1;
    return true;
  }
}
