// The Matmul object that vector cores call, and whose work the group's cube core does.
import { waiting } from '../../../machine/kernel.ts';
import { checkInteger, checkOptions } from '../../../numeric/arguments.ts';
import { GlobalTensor } from '../ascendc/global-tensor.ts';
import { LocalTensor } from '../ascendc/local-tensor.ts';
import type { Block } from '../block.ts';
import type { AnyTensor } from '../cube/operands.ts';
import { notModelled } from '../support.ts';
import { MatmulBase, type Work } from './base.ts';
import { countOf, resultSize } from './batch.ts';
import { extentOf } from './copy-out.ts';
import { Engine } from './engine.ts';
import { performHere, refuseUb, setHf32 } from './impl.ts';
import { tilesOf, type Target } from './job.ts';
import { isAskedTwice, reply, replyWait, request } from './server.ts';
import { copyIntoUb, copyToImage, imageOf } from './through-workspace.ts';
import type { TCubeTiling } from './tiling.ts';
import { checkSwitch } from './types.ts';

/** C++'s template flag. With `sync: false` the call only asks, and the vector core goes on. */
export interface SyncOption {
  readonly sync?: boolean;
}

/** With `waitIterateBatch`, WaitIterateBatch is to wait for an asynchronous batch. */
export interface BatchOption extends SyncOption {
  readonly waitIterateBatch?: boolean;
}

/** From REGIST_MATMUL_OBJ. */
interface Registration {
  readonly block: Block;
  readonly number: number;
  readonly workspace: GlobalTensor | undefined;
}

/** A result that the cube core is leaving in SetWorkspace's tensor, and its elements. */
type Coming = readonly [tensor: GlobalTensor, count: number];

type Waiting<T = void> = Generator<unknown, T>;

/** When a call's reply is waited for. */
type Awaited = 'now' | 'later' | 'never';

function awaited(call: string, option: BatchOption, isLater: unknown = option?.waitIterateBatch ?? false): Awaited {
  const { sync = true } = checkOptions(option, `${call}'s options`, call.endsWith('Batch') ? ['sync', 'waitIterateBatch'] : ['sync']);
  return checkSwitch(sync, 'sync') ? 'now' : checkSwitch(isLater, `${call}'s choice to wait`) ? 'later' : 'never';
}

/**
 * The Matmul library: `new Matmul(A, B, C, Bias, config)`, with each type from MatmulType. In a mixed kernel the vector
 * cores call it, and their cube core does the work. In a kernel with only cube cores, those call it. Pass it to
 * REGIST_MATMUL_OBJ first, and write `yield*` before the calls that give results.
 */
export class Matmul extends MatmulBase {
  #registration: Registration | undefined;
  /** In a kernel with only cube cores. */
  #engine: Engine | undefined;
  #resultSpace: GlobalTensor | undefined;
  #coming: Coming[] = [];
  /** The calls of an asynchronous Iterate that are still to return true. Undefined outside one. */
  #iterationsLeft: number | undefined;
  /** Replies that no wait has taken. */
  #owed = 0;

  /** Replaces the tiling that REGIST_MATMUL_OBJ was given, or gives the one that it was not. */
  Init(tiling: TCubeTiling): void {
    const block = this.#registration?.block ?? this.blockFor('Init');
    this.setUp(block, tiling);
    this.#engine = block.seating.type.vector === 0 ? new Engine(block, this.plan) : undefined;
  }

  /** Global memory for the results of an asynchronous Iterate, or of IterateNBatch. Each core needs its own part. */
  SetWorkspace(space: GlobalTensor): void {
    const { core } = this.blockFor('SetWorkspace');
    if (!GlobalTensor.is(space)) throw core.fault('bad-arguments', 'SetWorkspace takes a GlobalTensor.');
    this.#resultSpace = new GlobalTensor(this.types.c.dtype);
    this.#resultSpace.SetGlobalBuffer(GlobalTensor.over(space.allocation, 'uint8', space.view(this.blockFor('SetWorkspace'), 'SetWorkspace', 0).address));
  }

  /**
   * Has the next base tile computed, and says whether there was one. It does not wait. With `enPartialSum` the tile adds
   * to the one before. With `{ sync: false }`, one call has every tile computed into SetWorkspace's tensor.
   */
  Iterate(enPartialSum: boolean = false, option: SyncOption = {}): boolean {
    if (this.#isIdle('Iterate')) return false;
    if (awaited('Iterate', option) !== 'now' && !this.#engine) return this.#iterateAhead(enPartialSum);
    const work = this.computeNext(enPartialSum);
    if (work) this.#ask('Iterate', work);
    return !!work;
  }

  /**
   * Waits for that tile, and puts it in global memory or UB: at its place in C, or packed at `c`'s start if sequential.
   * `enAtomic` 1, 2 and 3 are add, max and min.
   */
  GetTensorC(c: GlobalTensor | LocalTensor, enAtomic: number = 0, enSequentialWrite: boolean = false, option: SyncOption = {}): Waiting {
    return this.#waiting('GetTensorC', function* () {
      if (this.#iterationsLeft !== undefined) return void (yield* this.takeComing('GetTensorC', c));
      const target = this.#targetFor('GetTensorC', c, enAtomic, enSequentialWrite);
      const { work, tile } = this.writeCurrent(target);
      const { m, n } = target.isSequential ? tile : this.shape;
      const count = extentOf(this.plan, target.isSequential ? { rows: m, columns: n } : target, m, n);
      yield* this.#finish('GetTensorC', work, awaited('GetTensorC', option), c, target, count);
    });
  }

  /** Computes and writes every tile of this core's share. With `waitIterateAll` and `{ sync: false }`, WaitIterateAll waits for them. */
  IterateAll(c: GlobalTensor | LocalTensor, enAtomic: number = 0, enSequentialWrite: boolean = false, waitIterateAll: boolean = false, option: SyncOption = {}): Waiting {
    return this.#waiting('IterateAll', function* () {
      const target = this.#targetFor('IterateAll', c, enAtomic, enSequentialWrite);
      const count = extentOf(this.plan, target, this.shape.m, this.shape.n);
      yield* this.#finish('IterateAll', this.computeAll('IterateAll', target), awaited('IterateAll', option, waitIterateAll), c, target, count);
    });
  }

  /** Waits for an asynchronous IterateAll. */
  WaitIterateAll(): Waiting {
    return this.#waiting('WaitIterateAll', () => this.#awaitReply('WaitIterateAll'));
  }

  /** Computes a batch of products. The MatmulTypes' layouts say where each matrix lies, unless a stride does. */
  IterateBatch(
    c: GlobalTensor | LocalTensor,
    batchA: number,
    batchB: number,
    enSequentialWrite: boolean = false,
    strideA: number = 0,
    strideB: number = 0,
    _strideC: number = 0,
    enPartialSum: boolean = false,
    enAtomic: number = 0,
    option: BatchOption = {},
  ): Waiting {
    return this.#waiting('IterateBatch', function* () {
      this.refusePartialBatch(enPartialSum);
      const [batch, target] = [{ a: batchA, b: batchB, strideA, strideB }, this.#targetFor('IterateBatch', c, enAtomic, enSequentialWrite)];
      const work = this.computeBatch('IterateBatch', target, batch);
      yield* this.#finish('IterateBatch', work, awaited('IterateBatch', option), c, target, countOf(batch) * resultSize(this.plan, this.shape));
    });
  }

  /** Computes several batches into SetWorkspace's tensor. After `{ sync: false }`, GetBatchTensorC waits for each. */
  IterateNBatch(batches: number, batchA: number, batchB: number, enSequentialWrite: boolean = false, strideA: number = 0, strideB: number = 0, _strideC: number = 0, option: BatchOption = {}): Waiting {
    return this.#waiting('IterateNBatch', function* () {
      const [batch, space] = [{ a: batchA, b: batchB, strideA, strideB }, this.#spaceFor('IterateNBatch')];
      const [target, size] = [this.target('IterateNBatch', space, 0, enSequentialWrite), countOf(batch) * resultSize(this.plan, this.shape)];
      const numbers = [...Array(checkInteger(batches, "IterateNBatch's count of batches", 1)).keys()];
      const works = numbers.map((number) => this.computeBatch('IterateNBatch', target, batch, number));
      const answer = this.#answer('IterateNBatch', batches);
      this.#ask('IterateNBatch', (engine) => works.forEach((work) => (this.#unlessTwin(work)(engine), answer(engine))), false);
      this.#coming = numbers.map((number) => [space.offset(number * size), size]);
      if (awaited('IterateNBatch', option) === 'now') yield* this.#awaitAll('IterateNBatch');
    });
  }

  /** Waits for the next batch of an asynchronous IterateNBatch, and gives its place. With `c`, it also copies it into UB. */
  GetBatchTensorC(c?: LocalTensor): Waiting<GlobalTensor> {
    return this.#waiting('GetBatchTensorC', () => this.takeComing('GetBatchTensorC', c));
  }

  /** Waits for an asynchronous IterateBatch or IterateNBatch. */
  WaitIterateBatch(): Waiting {
    return this.#waiting('WaitIterateBatch', () => (this.#coming.length > 0 ? this.#awaitAll('WaitIterateBatch') : this.#awaitReply('WaitIterateBatch')));
  }

  /** Rounds float32 inputs to HF32, for twice the speed. Ties go to even with `transMode` 0. */
  SetHF32(enable: boolean = false, transMode: number = 0): void {
    if (!this.#isIdle('SetHF32')) this.#ask('SetHF32', (engine) => setHf32(engine.block, enable, transMode));
  }

  /** Frees the cube core's buffers. It must come before another Matmul computes. */
  End(): void {
    if (this.#isIdle('End')) return;
    this.restart();
    this.#ask('End', (engine) => engine.release());
  }

  /** @internal */
  register(registration: Registration, tiling: TCubeTiling | undefined): void {
    this.#registration = registration;
    [this.#coming, this.#owed, this.#resultSpace] = [[], 0, undefined];
    if (tiling) this.Init(tiling);
  }

  /** @internal Waits for the next result in SetWorkspace's tensor. */
  *takeComing(call: string, c?: AnyTensor): Waiting<GlobalTensor> {
    const block = this.blockFor(call);
    const [tensor, count] = this.#coming.shift() ?? [];
    if (!tensor) throw block.core.fault('matmul-set-up', `${call} hangs: no result is left to come. Call it once for each.`);
    if (GlobalTensor.is(c)) throw block.core.fault('matmul-set-up', `After an asynchronous Iterate, ${call} takes a tensor in UB. For global memory use IterateAll.`);
    yield* this.#awaitReply(call);
    if (c) copyIntoUb(block, call, this.checkTensor(call, c, this.types.c.dtype), tensor, count!);
    return tensor;
  }

  /** @internal */
  protected override restart(): void {
    super.restart();
    this.#iterationsLeft = undefined;
  }

  /** @internal */
  protected reachable(call: string, tensor: LocalTensor): AnyTensor {
    const block = this.blockFor(call);
    if (this.#isIdle(call)) return tensor;
    if (this.#engine) return tensor.space === 'UB' ? refuseUb(block, call) : tensor;
    if (tensor.space === 'L1') throw block.core.fault('not-modelled', notModelled(`${call} with a tensor in TSCM, from a vector core,`));
    const image = imageOf(block, this.#registration!.workspace!, call, tensor);
    copyToImage(block, call, image, tensor);
    return image;
  }

  /** The cube core of a mixed kernel has served its vector cores by the time it gets to any call. */
  #isIdle(call: string): boolean {
    return this.blockFor(call).seat.unit === 'cube' && !this.#engine;
  }

  #waiting<T>(call: string, body: (this: Matmul) => Waiting<T>): Waiting<T> {
    const isIdle = this.#isIdle(call);
    return waiting(call, isIdle ? (function* () {} as () => Waiting<never>) : body.bind(this));
  }

  /** Of two cores that ask for the same product, the first one's request is carried out. */
  #unlessTwin(work: Work): Work {
    return isAskedTwice(this.plan) && this.#registration!.block.seat.sub > 0 ? () => {} : work;
  }

  #ask(call: string, work: Work, mayBeTwin: boolean = true): void {
    const { block, number } = this.#registration!;
    if (!this.#engine) return request(block, call, number, this.plan, mayBeTwin ? this.#unlessTwin(work) : work);
    if (call === 'SetHF32') work(this.#engine);
    else performHere(this.#engine, call, work);
  }

  /** Work that sends one of the `count` replies which this core will wait for. */
  #answer(call: string, count: number): Work {
    const { block, number } = this.#registration!;
    this.#owed += count;
    return this.#engine ? () => {} : (engine) => reply(engine.block, block, call, number);
  }

  *#awaitReply(call: string): Waiting {
    const { block, number } = this.#registration!;
    if (this.#owed === 0) {
      const fix = 'It must follow an asynchronous call whose waitIterateAll, or waitIterateBatch, is true.';
      throw block.core.fault('matmul-set-up', `${call} hangs on ${block.core.label}: no reply is to come. ${fix}`);
    }
    this.#owed--;
    if (!this.#engine) yield replyWait(block, call, number);
  }

  *#awaitAll(call: string): Waiting {
    while (this.#coming.length > 0) yield* this.takeComing(call);
  }

  #targetFor(call: string, c: AnyTensor, enAtomic: number, isSequential: boolean): Target {
    const block = this.blockFor(call);
    if (!LocalTensor.is(c)) return this.target(call, c, enAtomic, isSequential);
    if (this.#engine) refuseUb(block, call);
    if (enAtomic) throw block.core.fault('unsupported-mode', `${call} cannot write atomically to UB. Use global memory.`);
    return this.target(call, imageOf(block, this.#registration!.workspace!, call, c), 0, isSequential);
  }

  /** Asks for the work. Unless it is asynchronous, waits for it, and fetches `count` elements of a result for UB. */
  *#finish(call: string, work: Work, when: Awaited, c: AnyTensor, target: Target, count: number): Waiting {
    const block = this.blockFor(call);
    if (when !== 'now' && LocalTensor.is(c))
      throw block.core.fault('unsupported-mode', `${call} into UB must be synchronous, unless an asynchronous Iterate came before.`);
    const own = this.#unlessTwin(work);
    const answer = when === 'never' ? undefined : this.#answer(call, 1);
    this.#ask(call, (engine) => (own(engine), answer?.(engine)), false);
    if (when !== 'now') return;
    yield* this.#awaitReply(call);
    if (LocalTensor.is(c)) copyIntoUb(block, call, c, target.tensor, count);
  }

  #spaceFor(call: string): GlobalTensor {
    if (this.#resultSpace) return this.#resultSpace;
    throw this.blockFor(call).core.fault('matmul-set-up', `${call} leaves its results in global memory. Call SetWorkspace first.`);
  }

  #iterateAhead(enPartialSum: boolean): boolean {
    if (this.#iterationsLeft !== undefined) return this.#iterationsLeft-- > 0;
    const { core } = this.blockFor('Iterate');
    if (enPartialSum) throw core.fault('not-modelled', notModelled('An asynchronous Iterate with enPartialSum'));
    const { plan } = this;
    const space = this.#spaceFor('An asynchronous Iterate');
    const tiles = [...tilesOf(plan, this.shape)];
    const placeOf = (at: number): GlobalTensor => space.offset(at * plan.tiling.baseM * plan.tiling.baseN);
    const target = this.target('Iterate', space, 0, true);
    const work = this.computeAll('Iterate', target, (at) => ({ ...target, tensor: placeOf(at) }), this.#answer('Iterate', tiles.length));
    this.#ask('Iterate', work, false);
    this.#coming = tiles.map(({ m, n }, at) => [placeOf(at), extentOf(plan, { rows: m, columns: n }, m, n)]);
    this.#iterationsLeft = tiles.length - 1;
    return true;
  }
}
