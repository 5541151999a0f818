import { onLine, type Site } from '../../../../machine/site.ts';
import { checkInteger, plural } from '../../../../numeric/arguments.ts';
import { roundUp } from '../../../../numeric/partition.ts';
import { bufferRequest } from '../../ascendc/buffer-request.ts';
import type { TBuf } from '../../ascendc/buffer.ts';
import type { TPosition } from '../../ascendc/enums.ts';
import { checkLocalPosition, type Region } from '../../ascendc/local-tensor.ts';
import { checkPool } from '../../ascendc/pipe.ts';
import { TQueBind, type TQue } from '../../ascendc/queue.ts';
import { checkSupport } from '../../ascendc/table/chip-support.ts';
import { currentBlock, type Block } from '../../block.ts';
import { BLOCK_BYTES } from '../../cost.ts';
import { SPACE_OF, type Space } from '../../spaces.ts';
import { POOLS } from './table.ts';

const MOST_BUFFERS = 16;

/**
 * A part of UB or L1 for one stage of a kernel. Pools may share their bytes, so that stages which do not fit together
 * take turns. It gets its space from InitBufPool, and each stage ends with Reset.
 */
export class TBufPool {
  readonly #space: Space;
  readonly #mostBuffers: number;
  #region: Region | undefined;
  /** The first byte that is free. */
  #top = 0;
  /** Since the last Reset: the buffers of each queue and TBuf. */
  readonly #buffers = new Map<TQueBind | TBuf, Region[]>();
  /** A Reset that no InitBufPool has followed. */
  #resetOn: Site | undefined;

  /** `bufIDSize` is how many buffers it can hand out: at most 16. */
  constructor(position: TPosition, bufIDSize: number = 4) {
    this.#space = SPACE_OF[checkLocalPosition(position, "A TBufPool's position")];
    if (this.#space !== 'UB' && this.#space !== 'L1')
      throw new RangeError(`A TBufPool lies in UB or L1, and ${position} is in ${this.#space}. Use VECCALC or A1.`);
    this.#mostBuffers = checkInteger(bufIDSize, "A TBufPool's bufIDSize", 0, MOST_BUFFERS);
  }

  /** Gives a queue `num` of the pool's buffers, of `bytes` each, rounded up to 32. */
  InitBuffer(queue: TQue | TQueBind, num: number, bytes: number): void;
  /** Gives a TBuf `bytes` of the pool, rounded up to 32. */
  InitBuffer(buffer: TBuf, bytes: number): void;
  InitBuffer(target: TQueBind | TBuf, ...sizes: number[]): void {
    const { num, bytes } = bufferRequest(currentBlock('InitBuffer'), target, sizes);
    for (let index = 0; index < num; index++) this.placeBuffer(target, index, this.#top, bytes);
  }

  /** Gives an inner pool `bytes` of this one, rounded up to 32. With `shared`, it gets that pool's bytes instead. */
  InitBufPool(pool: TBufPool, bytes: number, shared?: TBufPool): void {
    const block = currentBlock('InitBufPool');
    checkPool(block, pool).place(bytes, shared, (space) => this.#take(block, 'InitBufPool', space, this.#top, bytes));
  }

  /**
   * Ends a stage. For each tensor that has been freed, the pipe that filled it waits for the pipe that read it. Nothing
   * else is ordered: a TBuf, or bytes that the next stage fills from another pipe, need a flag or a PipeBarrier.
   */
  Reset(): void {
    const block = currentBlock('Reset');
    for (const owner of this.#buffers.keys()) if (owner instanceof TQueBind) owner.awaitFreed(block, 'Reset');
    this.#buffers.clear();
    this.#top = this.#region?.start ?? 0;
    this.#resetOn = block.core.site;
  }

  /** @internal The first byte that is free. */
  get top(): number {
    return this.#top;
  }

  /** @internal The other side of InitBufPool. `take` gives it space of its own. */
  place(bytes: number, shared: TBufPool | undefined, take: (space: Space) => Region): void {
    const block = currentBlock('InitBufPool');
    checkSupport(block, 'InitBufPool', POOLS, undefined);
    checkInteger(bytes, "InitBufPool's bytes", 1);
    const other = shared && checkPool(block, shared).#regionFor(block, 'InitBufPool', this.#space);
    if (other && bytes > other.end - other.start) {
      const has = `the pool that it shares${onLine(other.site)} has ${other.end - other.start}`;
      throw block.core.fault(
        'out-of-memory',
        `InitBufPool asks for ${bytes} bytes, and ${has}. Make that one the larger.`,
      );
    }
    this.#region = other ?? take(this.#space);
    this.#top = this.#region.start;
    this.#resetOn = undefined;
  }

  /** @internal Buffer number `index` of a queue, or a TBuf's only one, at an address in the pool. */
  placeBuffer(target: TQueBind | TBuf, index: number, address: number, bytes: number): void {
    const block = currentBlock('InitBuffer');
    const region = this.#take(block, 'InitBuffer', SPACE_OF[target.position], address, bytes);
    const buffers = [...(this.#buffers.get(target) ?? []).slice(0, index), region];
    this.#buffers.set(target, buffers);
    target.bind(buffers);
    const count = [...this.#buffers.values()].flat().length;
    if (count <= this.#mostBuffers) return;
    block.core.report({ code: 'too-many-buffers' }, () => {
      const fix = `Declare it with a larger bufIDSize, of at most ${MOST_BUFFERS}.`;
      return `This TBufPool has room to keep track of ${plural(this.#mostBuffers, 'buffer')}, and hands out more. ${fix}`;
    });
  }

  #regionFor(block: Block, call: string, space: Space): Region {
    const { core, profile } = block;
    const region = this.#region;
    if (region?.block !== block || region.tenure?.resetOn !== undefined)
      throw core.fault(
        'tpipe-set-up',
        `${call} uses a TBufPool with no space. Call pipe.InitBufPool(pool, bytes) first.`,
      );
    if (space !== this.#space)
      throw core.fault(
        'wrong-memory',
        `${call} asks a pool in ${this.#space} for space in ${space}. Give both the same memory.`,
      );
    const resetOn = this.#resetOn;
    if (resetOn !== undefined && region.start > 0 && !POOLS.keepsPlaceOn.includes(profile.family)) {
      core.report({ code: 'tpipe-set-up', otherSite: resetOn }, () => {
        const forgets = `On ${profile.id} that makes a pool forget its place, so it would hand out ${space} from byte 0, and not from ${region.start}`;
        return `${call} uses a TBufPool after its Reset${onLine(resetOn)}. ${forgets}. Call InitBufPool again, sharing a pool that is never reset.`;
      });
    }
    return region;
  }

  #take(block: Block, call: string, space: Space, start: number, bytes: number): Region {
    const whole = this.#regionFor(block, call, space);
    const end = start + roundUp(bytes, BLOCK_BYTES);
    if (start < whole.start || end > whole.end) {
      const has = `the pool from InitBufPool${onLine(whole.site)} has bytes ${whole.start} to ${whole.end - 1}`;
      const fix = 'Give the pool more, or use smaller buffers.';
      throw block.core.fault(
        'out-of-memory',
        `${call} takes ${space} bytes ${start} to ${end - 1}, and ${has}. ${fix}`,
      );
    }
    this.#top = end;
    return { ...whole, start, end, sizedBy: call, site: block.core.site };
  }
}
