import { onLine, type Site } from '../../../machine/site.ts';
import { widthOf } from '../../../machine/view.ts';
import { checkInteger, listOf } from '../../../numeric/arguments.ts';
import { roundUp } from '../../../numeric/partition.ts';
import { currentBlock, type Block } from '../block.ts';
import { BLOCK_BYTES } from '../cost.ts';
import { SPACE_OF, type Space } from '../spaces.ts';
import { checkTensorType, type TensorType } from './element.ts';
import { checkEnum, Hardware, type TPosition } from './enums.ts';
import { checkLocalPosition, LocalTensor, type Region } from './local-tensor.ts';

/** @internal How to give up double buffering. */
export const ONE_BUFFER = 'one buffer for each queue (`bufferNum: 1` in elementwise, or 1 in InitBuffer)';

interface Taken {
  readonly what: string;
  readonly site: Site;
  readonly bytes: number;
  readonly end: number;
  /** What the second and later buffers of every queue up to here take. */
  readonly extraBytes: number;
}

/** @internal Buffers that follow each other in one memory from address 0. */
export class SpaceLayout {
  readonly #space: Space;
  readonly #taken: Taken[] = [];
  #tenure: NonNullable<Region['tenure']> = {};

  constructor(space: Space) {
    this.#space = space;
  }

  get count(): number {
    return this.#taken.length;
  }

  /** The first byte that is free. */
  get end(): number {
    return this.#taken.at(-1)?.end ?? 0;
  }

  /** `copies` buffers of `bytes`, each rounded up to 32. `what` names them in a report of what fills the memory. */
  take(block: Block, sizedBy: string, what: string, bytes: number, copies: number = 1): Region[] {
    const space = this.#space;
    const limit = block.bytesOf(space);
    const base = this.end;
    const size = roundUp(bytes, BLOCK_BYTES);
    const { site } = block.core;
    const entry = {
      what: copies > 1 ? `${what}, ${copies} × ${size}` : what,
      site,
      bytes: copies * size,
      end: base + copies * size,
      extraBytes: (this.#taken.at(-1)?.extraBytes ?? 0) + (copies - 1) * size,
    };
    if (entry.end > limit) {
      const all = [...this.#taken, entry];
      const singly = entry.end - entry.extraBytes;
      const fitsSingly = singly <= limit;
      const named = all.sort((a, b) => b.bytes - a.bytes).slice(0, 6);
      const parts = named.map((part) => `${part.bytes} (${part.what}${onLine(part.site)})`);
      throw block.core.fault(
        'out-of-memory',
        `The kernel needs ${entry.end} bytes of ${space}, and ${block.profile.id} has ${limit}. The space goes to ` +
          `${listOf(all.length > 6 ? [...parts, `${all.length - 6} smaller buffers`] : parts, 'and')}. ` +
          `Use smaller tiles.${fitsSingly ? ` With ${ONE_BUFFER}, the buffers up to here would take ${singly}.` : ''}`,
      );
    }
    this.#taken.push(entry);
    if (space === 'UB') {
      block.ubTop = Math.max(block.ubTop, entry.end);
      block.extraBufferBytes = entry.extraBytes;
    }
    return Array.from({ length: copies }, (_, i) => {
      const start = base + i * size;
      return { block, space, start, end: start + size, sizedBy, site, tenure: this.#tenure };
    });
  }

  /** Gives back all but the first `count` calls' buffers. */
  truncate(block: Block, count: number): void {
    this.#taken.length = count;
    if (this.#space !== 'UB') return;
    block.ubTop = this.#taken.at(-1)?.end ?? 0;
    block.extraBufferBytes = this.#taken.at(-1)?.extraBytes ?? 0;
  }

  /** Gives back every buffer. A later use of a tensor in one is reported. */
  reset(block: Block): void {
    this.truncate(block, 0);
    this.#tenure.resetOn = block.core.site;
    this.#tenure = {};
  }
}

const SPACE_OF_HARDWARE: Record<Hardware, Space> = {
  UB: 'UB',
  L1: 'L1',
  L0A: 'L0A',
  L0B: 'L0B',
  L0C: 'L0C',
  BIAS: 'bias table',
  FIXBUF: 'fixpipe buffer',
};

/** The static style: tensors one after another in one memory from address 0, synchronised by hand with flags. */
export class LocalMemAllocator {
  readonly #space: Space;
  readonly #layout: SpaceLayout;

  /** By default it hands out UB. */
  constructor(memory: Hardware = 'UB') {
    this.#space = SPACE_OF_HARDWARE[checkEnum(memory, "A LocalMemAllocator's memory", Hardware)];
    this.#layout = new SpaceLayout(this.#space);
  }

  /** The next `count` elements. The space rounds up to 32 bytes. */
  Alloc(dtype: TensorType, count: number): LocalTensor;
  /** The same with a position, which must lie in the allocator's memory. */
  Alloc(position: TPosition, dtype: TensorType, count: number): LocalTensor;
  Alloc(...args: unknown[]): LocalTensor {
    const block = currentBlock('Alloc');
    const hasPosition = typeof args[1] === 'string';
    const space = hasPosition ? SPACE_OF[checkLocalPosition(args[0], "Alloc's position")] : this.#space;
    if (space !== this.#space) {
      const differ = `Alloc's position ${args[0]} lies in ${space}, and this allocator hands out ${this.#space}`;
      throw block.core.fault('wrong-memory', `${differ}. Make one LocalMemAllocator for each memory.`);
    }
    const [dtype, count] = args.slice(hasPosition ? 1 : 0) as [TensorType, number];
    const bytes = widthOf(checkTensorType(dtype)) * checkInteger(count, "Alloc's count");
    const [region] = this.#layout.take(block, 'Alloc', `${count} ${dtype}`, bytes);
    return new LocalTensor(dtype, region);
  }
}
