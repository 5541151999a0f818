// The library's buffers in a cube core. All of the core's Matmul objects use the same bytes, one after another.
import type { Signal } from '../../../machine/core.ts';
import type { TensorType } from '../ascendc/element.ts';
import { LocalTensor, type Region } from '../ascendc/local-tensor.ts';
import { pipeOf } from '../ascendc/pipe.ts';
import type { Block } from '../block.ts';
import { perCore } from '../per-core.ts';
import type { Space } from '../spaces.ts';

const OWNER = "the Matmul's tiling";

/** One buffer, which one pipe fills and another reads. */
export class Slot {
  readonly tensor: LocalTensor;
  /** The end of the last work that read it. */
  freed: Signal | undefined;
  /** What it holds, or -1. */
  key: number = -1;

  constructor(block: Block, space: Space, type: TensorType, start: number, bytes: number) {
    const end = Math.min(start + bytes, block.bytesOf(space));
    this.tensor = new LocalTensor(type, { block, space, start, end, sizedBy: OWNER, site: block.core.site });
  }

  /** Holds up the pipe that is about to fill it. */
  take({ core }: Block, pipe: number): void {
    if (this.freed) core.wait(pipe, this.freed, 'a free Matmul buffer');
    this.freed = undefined;
  }
}

/** Cuts a whole memory into `count` equal buffers. */
export function slotsOf(block: Block, space: Space, type: TensorType, count: number): Slot[] {
  const bytes = block.bytesOf(space) / count;
  return Array.from({ length: count }, (_, i) => new Slot(block, space, type, i * bytes, bytes));
}

const areasOf = perCore(() => ({ tiles: {}, rows: {} }) as Record<'tiles' | 'rows', { region?: Region }>);

/** Where `bytes` of L1 start. They come from the TPipe, unless an earlier object has taken enough. */
export function reserveL1(block: Block, use: 'tiles' | 'rows', bytes: number): number {
  const area = areasOf(block)[use];
  const take = (size: number): Region =>
    pipeOf(block)
      .layoutOf('L1')
      .take(block, OWNER, `the Matmul's ${use === 'tiles' ? 'tiles' : 'bias and scales'}`, size)[0];
  const held = area.region?.tenure?.resetOn === undefined ? area.region : undefined;
  const heldBytes = held ? held.end - held.start : 0;
  if (held && heldBytes >= bytes) return held.start;
  const more = take(bytes - heldBytes);
  // The kernel's own buffers may have come in between.
  area.region =
    held?.end === more.start ? { ...held, end: more.end } : { ...more, end: held ? take(heldBytes).end : more.end };
  return area.region.start;
}
