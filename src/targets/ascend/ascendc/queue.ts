import type { Signal } from '../../../machine/core.ts';
import { lineOf, NO_SITE, onLine, type Site } from '../../../machine/site.ts';
import { checkInteger, listOf, plural } from '../../../numeric/arguments.ts';
import { currentBlock, type Block } from '../block.ts';
import { Pipe } from '../pipes.ts';
import { SPACE_OF, type LocalPosition } from '../spaces.ts';
import { notModelled } from '../support.ts';
import { checkTensorType, type TensorType } from './element.ts';
import { checkEnum, TPosition } from './enums.ts';
import { checkLocal, checkLocalPosition, LocalTensor, type Region } from './local-tensor.ts';

interface Slot {
  readonly buffer: Region;
  /** The tensor that is out, from AllocTensor until FreeTensor. */
  lease: Region | undefined;
  leasedOn: Site;
  /** What the next AllocTensor waits for. */
  freed: Signal | undefined;
}

/** For each pair of positions that a queue can join: where its buffers lie, the pipe that fills them and the one that reads them. */
const PATHS: Record<string, readonly [position: LocalPosition, producer: number, consumer: number]> = {
  'GM VECIN': ['VECIN', Pipe.MTE2, Pipe.V],
  'VECOUT GM': ['VECOUT', Pipe.V, Pipe.MTE3],
  'VECIN VECOUT': ['VECIN', Pipe.MTE2, Pipe.MTE3],
  'VECCALC VECCALC': ['VECCALC', Pipe.V, Pipe.V],
  'GM A1': ['A1', Pipe.MTE2, Pipe.MTE1],
  'GM B1': ['B1', Pipe.MTE2, Pipe.MTE1],
  'GM C1': ['C1', Pipe.MTE2, Pipe.MTE1],
  'GM TSCM': ['TSCM', Pipe.MTE2, Pipe.MTE1],
  'A1 A2': ['A2', Pipe.MTE1, Pipe.M],
  'B1 B2': ['B2', Pipe.MTE1, Pipe.M],
  'C1 C2': ['C2', Pipe.MTE1, Pipe.M],
  'C1 C2PIPE2GM': ['C2PIPE2GM', Pipe.FIX, Pipe.FIX],
  'CO1 CO2': ['CO1', Pipe.M, Pipe.FIX],
  'CO1 GM': ['CO1', Pipe.M, Pipe.FIX],
};

function pathOf(from: TPosition, to: TPosition): (typeof PATHS)[string] {
  const path = PATHS[`${from} ${to}`];
  if (path) return path;
  const known = listOf(Object.keys(PATHS).map((ends) => ends.replace(' ', ' to ')));
  throw new RangeError(`A queue goes from ${known}, not from ${from} to ${to}.`);
}

/** @internal The ends of the TQueBind that a TQue at this position stands for. */
export function endsOf(position: unknown): [from: TPosition, to: TPosition] {
  const own = checkLocalPosition(position, "A TQue's position");
  return Object.keys(PATHS)
    .find((ends) => PATHS[ends][0] === own)!
    .split(' ') as [TPosition, TPosition];
}

function refusePositions({ core }: Block, call: string, first: unknown): void {
  if (typeof first !== 'string' || !Object.hasOwn(TPosition, first)) return;
  throw core.fault('not-modelled', notModelled(`${call} with positions of its own`));
}

/** It is nearly always the last, and `pop` is far quicker than `splice`. */
const takeOut = <T>(items: T[], at: number): T => (at === items.length - 1 ? items.pop()! : items.splice(at, 1)[0]);

const stillQueued = (): string =>
  "FreeTensor is given a tensor that is still in the queue, so EnQue's flag is never waited for. Call DeQue before using it.";

/** For a tensor that is enqueued. */
function clearFlag({ enqueued }: Block, lease: Region): void {
  lease.enqueuedOn = undefined;
  takeOut(enqueued, enqueued.lastIndexOf(lease));
}

/** A queue between two positions. From VECIN to VECOUT, it hands a copy in straight to a copy out. */
export class TQueBind {
  /** @internal */
  readonly position: LocalPosition;
  readonly #depth: number;
  readonly #producer: number;
  readonly #consumer: number;
  #slots: Slot[] = [];
  #queued: { readonly lease: Region; readonly signal: Signal | undefined }[] = [];
  #next = 0;

  /** `depth` is how many tensors may be enqueued at once. With 0 there is no bound, and AllocTensor and DeQue take the tensor. Double buffering comes from InitBuffer. */
  constructor(from: TPosition, to: TPosition, depth: number) {
    const what = "A queue's position";
    [this.position, this.#producer, this.#consumer] = pathOf(
      checkEnum(from, what, TPosition),
      checkEnum(to, what, TPosition),
    );
    this.#depth = checkInteger(depth, "A queue's depth");
  }

  /** @internal */
  bind(buffers: readonly Region[]): void {
    this.#slots = Array.from(buffers, (buffer) => ({ buffer, lease: undefined, leasedOn: NO_SITE, freed: undefined }));
    this.#queued = [];
    this.#next = 0;
  }

  /** @internal The pipe that fills its buffers waits until those that were freed have been read. */
  awaitFreed(block: Block, call: string): void {
    for (const slot of this.#slots) {
      if (slot.freed) block.core.wait(this.#producer, slot.freed, call);
      slot.freed = undefined;
    }
  }

  /** Takes a free buffer, once the work that last used it has ended. Its contents are arbitrary. */
  AllocTensor(dtype: TensorType): LocalTensor;
  /** For a queue of depth 0: points `tensor`, from `new LocalTensor(dtype)`, at a free buffer. */
  AllocTensor(tensor: LocalTensor): void;
  AllocTensor(wanted: TensorType | LocalTensor): LocalTensor {
    const block = this.#block('AllocTensor');
    const tensor = this.#inPlace(block, 'AllocTensor', wanted) ?? new LocalTensor(wanted as TensorType);
    const slots = this.#slots;
    let turn = 0;
    while (turn < slots.length && slots[(this.#next + turn) % slots.length].lease) turn++;
    if (turn === slots.length) throw this.#noFreeBuffer(block);
    const slot = slots[(this.#next + turn) % slots.length];
    const { space, start, end, sizedBy, site, tenure } = slot.buffer;
    tensor.pointAt({ block, space, start, end, sizedBy, site, tenure, enqueuedOn: undefined, freedOn: undefined });
    this.#next += turn + 1;
    slot.lease = tensor.region;
    slot.leasedOn = block.core.site;
    if (slot.freed) block.core.wait(this.#producer, slot.freed, 'AllocTensor');
    block.memory(space).marks.set(start, end, {
      what: 'the tensor that AllocTensor returned',
      site: block.core.site,
      fix: 'A new tensor holds arbitrary bytes: write every element that is used, and check that the counts agree.',
    });
    return tensor;
  }

  /** Hands the tensor on to the next pipe: sets the flag that DeQue waits for. */
  EnQue(tensor: LocalTensor): void {
    const block = this.#block('EnQue');
    refusePositions(block, 'EnQue', tensor);
    const { lease } = this.#slotOf(block, 'EnQue', tensor);
    if (lease!.enqueuedOn !== undefined) {
      throw block.core.fault('enqueued-twice', 'EnQue is given a tensor that is in the queue already. DeQue it first.');
    }
    if (this.#depth > 0 && this.#queued.length === this.#depth) {
      throw block.core.fault(
        'full-queue',
        `EnQue finds the ${this.position} queue full: its depth is ${this.#depth}. DeQue first, or raise the depth.`,
      );
    }
    this.#queued.push({ lease: lease!, signal: this.#signal(block, this.#producer) });
    lease!.enqueuedOn = block.core.site;
    block.enqueued.push(lease!);
  }

  /** The tensor that was enqueued first. Later work on the queue's consuming pipe waits until it is ready. */
  DeQue(dtype: TensorType): LocalTensor;
  /** For a queue of depth 0: the same wait, for this very tensor. */
  DeQue(tensor: LocalTensor): void;
  DeQue(wanted: TensorType | LocalTensor): LocalTensor {
    const block = this.#block('DeQue');
    refusePositions(block, 'DeQue', wanted);
    const tensor = this.#inPlace(block, 'DeQue', wanted);
    const dtype = tensor?.element ?? checkTensorType(wanted);
    const own = tensor && this.#slotOf(block, 'DeQue', tensor).lease;
    const at = own ? this.#placeOf(own) : 0;
    const entry = at >= 0 && this.#queued.length > 0 && takeOut(this.#queued, at);
    if (!entry) {
      throw block.core.fault(
        'empty-queue',
        `DeQue hangs on ${block.core.label}: the ${this.position} queue ${own ? 'does not hold this tensor' : 'is empty'}. Call EnQue on this queue first.`,
      );
    }
    clearFlag(block, entry.lease);
    if (entry.signal) block.core.wait(this.#consumer, entry.signal, 'DeQue');
    return new LocalTensor(dtype, entry.lease);
  }

  /** Gives the buffer back: sets the flag that its next AllocTensor waits for. */
  FreeTensor(tensor: LocalTensor): void {
    const block = this.#block('FreeTensor');
    const slot = this.#slotOf(block, 'FreeTensor', tensor);
    if (slot.lease!.enqueuedOn !== undefined) {
      clearFlag(block, slot.lease!);
      takeOut(this.#queued, this.#placeOf(slot.lease!));
      block.core.report({ code: 'missing-deque' }, stillQueued);
    }
    tensor.region.freedOn = block.core.site;
    slot.lease = undefined;
    slot.freed = this.#signal(block, this.#consumer);
  }

  /** Whether DeQue would find a tensor. */
  HasTensorInQue(): boolean {
    return this.#queued.length > 0;
  }

  /** Whether AllocTensor would find a buffer. */
  HasIdleBuffer(): boolean {
    return this.#slots.some(({ lease }) => !lease);
  }

  #noFreeBuffer({ core }: Block): Error {
    const slots = this.#slots;
    const lines = [...new Set(slots.map(({ leasedOn }) => lineOf(leasedOn)))].filter((line) => line > 0);
    return core.fault(
      'no-free-buffer',
      `AllocTensor hangs on ${core.label}: the ${this.position} queue has ${plural(slots.length, 'buffer')} and ` +
        `none is free${lines.length > 0 ? ` (taken on line ${listOf(lines, 'and')})` : ''}. ` +
        "Call FreeTensor after each tensor's last use. InitBuffer needs a buffer for each tensor that is in use at once.",
    );
  }

  /** The place of a tensor in the queue, or -1. */
  #placeOf(lease: Region): number {
    return this.#queued.findIndex((entry) => entry.lease === lease);
  }

  /** A queue in the other kind of core's memory orders nothing. */
  #signal(block: Block, pipe: number): Signal | undefined {
    return block.holds(SPACE_OF[this.position]) ? block.core.signal(pipe) : undefined;
  }

  #block(call: string): Block {
    const block = currentBlock(call);
    if (this.#slots[0]?.buffer.block === block) return block;
    throw block.core.fault(
      'tpipe-set-up',
      `${call} uses a queue with no buffers. Call pipe.InitBuffer(queue, num, bytes) first.`,
    );
  }

  /** The tensor that a queue of depth 0 is given. Other queues are given a type. */
  #inPlace({ core }: Block, call: string, wanted: unknown): LocalTensor | undefined {
    const tensor = LocalTensor.is(wanted) ? wanted : undefined;
    if (!!tensor === (this.#depth === 0)) return tensor;
    const form = tensor
      ? `tensor = queue.${call}(dtype)`
      : `queue.${call}(tensor), with a tensor from new LocalTensor(dtype)`;
    throw core.fault('bad-arguments', `${call} is called on a queue of depth ${this.#depth}. Write ${form}.`);
  }

  #slotOf(block: Block, call: string, tensor: LocalTensor): Slot {
    const { region } = checkLocal(block, tensor, call, 'argument');
    for (const slot of this.#slots) if (slot.lease === region) return slot;
    throw region.freedOn === undefined
      ? block.core.fault(
          'wrong-queue',
          `${call} is given a tensor that is not this ${this.position} queue's. Use the queue that allocated it.`,
        )
      : block.core.fault(
          'use-after-free',
          `${call} is given a tensor after its FreeTensor${onLine(region.freedOn)}. Free each tensor once, last.`,
        );
  }
}

/**
 * Hands tiles from one pipe to the next: VECIN from the copy in to the vector unit, and VECOUT from there to the copy
 * out. On a cube core, A1, B1 and C1 go from the copy in to LoadData, A2, B2 and C2 to Mmad, and CO1 to Fixpipe.
 */
export class TQue extends TQueBind {
  /** `depth` is how many tensors may be enqueued at once. With 0 there is no bound, and AllocTensor and DeQue take the tensor. Double buffering comes from InitBuffer. */
  constructor(position: TPosition, depth: number) {
    super(...endsOf(position), depth);
  }
}
