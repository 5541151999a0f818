// A tile's copies. Tensors lie packed in global memory, and these chips copy whole 32-byte blocks only.
import { partOf, rows, viewOf, widthOf, type View } from '../../../../machine/view.ts';
import { sizeOf } from '../../../../numeric/shape.ts';
import type { Block } from '../../block.ts';
import { Pipe } from '../../pipes.ts';
import { copyIn, copyOut } from '../../transfer.ts';
import type { Node } from '../graph.ts';
import { blockLength, type Builder, type Value } from './builder.ts';
import type { Areas, Program } from './program.ts';
import { joined, packRows, rearrange, slotLength, type Axis } from './rearrange.ts';

/** A box of a tensor, copied run by run. A run's copy reads on to the end of its last block. */
export interface Load {
  readonly node: Node;
  /** In the input buffer. Each run starts a block. */
  readonly slots: Value;
  readonly runLength: number;
  readonly runs: number;
  /** The runs that one DataCopy takes, which it can when they lie whole blocks apart. */
  readonly burst: Axis;
  /** From one DataCopy to the next. */
  readonly outer: readonly Axis[];
}

/** `box` has the tensor's own strides. It is copied `times` over, from as many places. */
export function planLoad(b: Builder, node: Node, box: readonly Axis[], times: number): [Load, Value] {
  const outer = joined(box);
  const runLength = outer.at(-1)?.stride === 1 ? outer.pop()!.length : 1;
  const runs = times * sizeOf(outer.map(({ length }) => length));
  const isStrided = outer.length > 0 && outer.at(-1)!.stride % blockLength(node.dtype) === 0;
  const burst = isStrided ? outer.pop()! : { length: 1, stride: 0 };
  const slots = b.input(node.dtype, runs === 1 ? runLength : runs * slotLength(node.dtype, runLength));
  return [{ node, slots, runLength, runs, burst, outer }, runs === 1 ? slots : packRows(b, slots, runLength)];
}

/** `firsts` has the first element of each of the load's boxes. */
export function issueLoad(block: Block, load: Load, dst: View, tensor: View, firsts: readonly number[]): void {
  const { node, burst, outer, runLength } = load;
  const width = widthOf(node.dtype);
  const slot = slotLength(node.dtype, runLength);
  const count = burst.length * slot;
  const layout = burst.length > 1 ? rows(slot, burst.stride * width) : undefined;
  const starts = outer.reduce(
    (bases, { length, stride }) => bases.flatMap((base) => Array.from({ length }, (_, i) => base + i * stride)),
    firsts,
  );
  block.core.at(node.site, () =>
    starts.forEach((start, i) =>
      copyIn(block, partOf(dst, i * count, count), viewOf(tensor.memory, start * width, node.dtype, count, layout)),
    ),
  );
}

/** Adjacent elements of a tensor, in the output buffer. */
export interface Store {
  readonly node: Node;
  readonly value: Value;
  /**
   * Its last 32 bytes again, where a copy rounded up would run into the next tile's elements. They are written over
   * the end of a copy rounded down.
   */
  readonly tail: Value | undefined;
}

/** A tile that `endsTensor` may run on into the tensor's padding. */
export function planStores(b: Builder, results: readonly [Node, Value][], endsTensor: boolean): Store[] {
  const taken = new Set(b.inputs);
  return results.map(([node, result]) => {
    b.origin = node;
    const value = taken.has(result) ? b.cast(result, result.dtype) : result;
    taken.add(value);
    const length = blockLength(value.dtype);
    const isRagged = !endsTensor && value.count % length !== 0;
    return {
      node,
      value,
      tail: isRagged ? rearrange(b, value, [{ length, stride: 1 }], value.count - length) : undefined,
    };
  });
}

export const valuesOf = (stores: readonly Store[]): Value[] =>
  stores.flatMap(({ value, tail }) => (tail ? [value, tail] : [value]));

/** `dst` starts at the tile's first element. */
export function issueStore(block: Block, { node, value, tail }: Store, program: Program, at: Areas, dst: View): void {
  const count = slotLength(value.dtype, value.count) - (tail?.count ?? 0);
  block.core.at(node.site, () => {
    copyOut(block, partOf(dst, 0, count), partOf(program.view(block, at, value), 0, count));
    if (!tail) return;
    block.core.wait(Pipe.MTE3, block.core.signal(Pipe.MTE3), 'PipeBarrier');
    copyOut(block, partOf(dst, value.count - tail.count, tail.count), program.view(block, at, tail));
  });
}
