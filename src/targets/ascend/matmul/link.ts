// One Matmul object's way to the cube core: by requests and replies from a vector core, or directly on a cube core.
import { checkOptions } from '../../../numeric/arguments.ts';
import { GlobalTensor, type AnyTensor } from '../ascendc/global-tensor.ts';
import type { LocalTensor } from '../ascendc/local-tensor.ts';
import type { Block } from '../block.ts';
import { notModelled } from '../support.ts';
import type { Runs } from './askers.ts';
import type { Work } from './base.ts';
import { Engine } from './engine.ts';
import { noteTurn, performHere, refuseUb } from './impl.ts';
import type { Plan } from './job.ts';
import { reply, replyWait, request } from './server.ts';
import { checkSharedCall, isAskedTwice } from './sharing.ts';
import { copyIntoUb, copyToImage, imageOf } from './through-workspace.ts';
import { checkSwitch } from './types.ts';

/** C++'s template flag. With `sync: false` the call only asks, and the vector core goes on. */
export interface SyncOption {
  readonly sync?: boolean;
}

/** With `waitIterateBatch`, WaitIterateBatch is to wait for an asynchronous batch. */
export interface BatchOption extends SyncOption {
  readonly waitIterateBatch?: boolean;
}

/** A call to write `yield*` before. */
export type Waiting<T = void> = Generator<unknown, T>;

/** @internal When a call's reply is waited for. */
export type Awaited = 'now' | 'later' | 'never';

/** @internal */
export function awaited(
  call: string,
  option: BatchOption,
  isLater: unknown = option?.waitIterateBatch ?? false,
): Awaited {
  const { sync = true } = checkOptions(
    option,
    `${call}'s options`,
    call.endsWith('Batch') ? ['sync', 'waitIterateBatch'] : ['sync'],
  );
  return checkSwitch(sync, 'sync') ? 'now' : checkSwitch(isLater, `${call}'s choice to wait`) ? 'later' : 'never';
}

/** @internal */
export class Link {
  readonly block: Block;
  /** Results that the cube core is leaving in global memory one by one, each with its count of elements. */
  coming: (readonly [tensor: GlobalTensor, count: number])[] = [];
  /** What the next request multiplies, where both vector cores must ask for the same. */
  product: Record<string, string> | undefined;
  /** The object's place in REGIST_MATMUL_OBJ. */
  readonly #number: number;
  readonly #workspace: GlobalTensor | undefined;
  #plan!: Plan;
  /** In a kernel with only cube cores. */
  #engine: Engine | undefined;
  /** Replies that no wait has taken. */
  #owed = 0;

  constructor(block: Block, number: number, workspace: GlobalTensor | undefined) {
    [this.block, this.#number, this.#workspace] = [block, number, workspace];
  }

  get isDirect(): boolean {
    return this.block.seating.type.vector === 0;
  }

  /** The cube core of a mixed kernel has served its vector cores by the time it gets to any call. */
  get isIdle(): boolean {
    return this.block.seat.unit === 'cube' && !this.isDirect;
  }

  use(plan: Plan): void {
    this.#plan = plan;
    if (this.#engine) this.ask('End', (engine) => engine.release());
    if (this.isDirect) this.#engine = new Engine(this.block, plan);
  }

  /** Has the works done in order. With `isAnswered`, a reply follows each. */
  ask(call: string, works: Work | readonly Work[], isAnswered: boolean = false): void {
    const { block } = this;
    const all = [works].flat();
    if (isAnswered) this.#owed += all.length;
    // Of two cores that ask for the same product, the first one's request is carried out.
    const isTwin = isAskedTwice(this.#plan) && block.seat.sub > 0;
    const work: Work = (engine) => {
      for (const part of all) {
        if (!isTwin) part(engine);
        if (isAnswered && !this.isDirect) reply(engine.block, block, call, this.#number);
      }
    };
    if (this.#engine) performHere(this.#engine, call, work);
    else if (!this.isIdle) this.#request(call, work, isAnswered);
  }

  *awaitReply(call: string): Waiting {
    const { core } = this.block;
    if (this.#owed === 0) {
      const fix = 'It must follow an asynchronous call whose waitIterateAll, or waitIterateBatch, is true.';
      throw core.fault('matmul-set-up', `${call} hangs on ${core.label}: no reply is to come. ${fix}`);
    }
    this.#owed--;
    if (!this.isDirect) yield replyWait(this.block, call, this.#number);
  }

  /** Waits for the next of the results that are coming, and copies it to `c` if there is one. */
  *takeComing(call: string, c?: AnyTensor): Waiting<GlobalTensor> {
    const { core } = this.block;
    const [tensor, count] = this.coming.shift() ?? [];
    if (!tensor) throw core.fault('matmul-set-up', `${call} hangs: no result is left to come. Call it once for each.`);
    if (GlobalTensor.is(c))
      throw core.fault(
        'matmul-set-up',
        `After an asynchronous call, ${call} takes a tensor in UB. For global memory use IterateAll.`,
      );
    yield* this.awaitReply(call);
    if (c) copyIntoUb(this.block, call, c, tensor, count!);
    return tensor;
  }

  /** Asks for work that writes `written`. Unless it is asynchronous, waits for it, and fetches `count` elements for a `c` in UB. */
  *fetch(
    call: string,
    work: Work,
    when: Awaited,
    c: AnyTensor,
    written: GlobalTensor,
    count: number,
    part?: Runs,
  ): Waiting {
    const isForUb = !GlobalTensor.is(c);
    if (isForUb) checkSharedCall(this.block, this.#plan, call, true);
    if (when !== 'now' && isForUb)
      throw this.block.core.fault(
        'unsupported-mode',
        `${call} into UB must be synchronous, unless an asynchronous Iterate came before.`,
      );
    this.ask(call, work, when !== 'never');
    if (when !== 'now') return;
    yield* this.awaitReply(call);
    if (isForUb) copyIntoUb(this.block, call, c, written, count, part);
  }

  /** Where the cube core is to write a result for UB. */
  imageOf(call: string, tensor: LocalTensor): GlobalTensor {
    return this.isDirect ? refuseUb(this.block, call) : imageOf(this.block, this.#workspace!, call, tensor);
  }

  /** An input as the cube core can reach it. */
  passOn(call: string, tensor: LocalTensor): AnyTensor {
    if (this.isIdle || (this.isDirect && tensor.space !== 'UB')) return tensor;
    if (tensor.space === 'L1')
      throw this.block.core.fault('not-modelled', notModelled(`${call} with a tensor in TSCM, from a vector core,`));
    const image = this.imageOf(call, tensor);
    copyToImage(this.block, call, image, tensor);
    return image;
  }

  #request(call: string, work: Work, isAnswered: boolean): void {
    const [{ block, product }, plan] = [this, this.#plan];
    if (call.startsWith('Iterate')) checkSharedCall(block, plan, call, false);
    // The cube core ends every product by itself, except one that it is asked for tile by tile.
    noteTurn(block, this, call, call === 'GetTensorC' || (call === 'Iterate' && !isAnswered));
    request(block, { call, object: this.#number, plan, work, product });
    this.product = undefined;
  }
}
