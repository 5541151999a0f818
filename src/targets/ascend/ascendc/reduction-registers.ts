// What reductions leave in the registers that scalar code can read: the last sum, and the last largest or smallest value.
import { isMarked } from '../../../machine/marks.ts';
import { bytesOf, type View } from '../../../machine/view.ts';
import type { DType } from '../../../numeric/dtype.ts';
import type { Block } from '../block.ts';
import type { Reduction } from '../reduction.ts';

/** Few kernels read the registers, so this keeps the elements, and the reader finds the result among them. */
export interface Kept {
  readonly reduction: Reduction;
  readonly dtype: DType;
  /** Undefined in a launch that computes no values. */
  readonly bytes: Uint8Array | undefined;
  readonly isUninitialised: boolean;
  readonly indexOf: (element: number) => number;
  /** What rules out reading the register, by the manual: "in counter mode". */
  readonly unsupported?: string;
}

export const KEPT = { sum: new WeakMap<Block, Kept>(), extreme: new WeakMap<Block, Kept>() };

/** The largest or smallest value can be read only after a reduction of contiguous repeats. */
export function unsupportedStrides(
  repeats: number,
  srcRepStride: number,
  srcBlkStride: number = 1,
): string | undefined {
  if (srcBlkStride !== 1) return `whose srcBlkStride is ${srcBlkStride}, not 1`;
  return repeats > 1 && srcRepStride !== 8 ? `whose srcRepStride is ${srcRepStride}, not 8` : undefined;
}

/** `elements` holds the sum, or what the largest or smallest is among. */
export function keepReduction(
  block: Block,
  reduction: Reduction,
  elements: View,
  { indexOf = () => 0, unsupported }: Partial<Pick<Kept, 'indexOf' | 'unsupported'>> = {},
): void {
  if (elements.count === 0 || !block.holds('UB')) return;
  const bytes = block.core.machine.computesValues ? bytesOf(elements) : undefined;
  const kept = {
    reduction,
    dtype: elements.dtype as DType,
    bytes,
    isUninitialised: !!bytes && isMarked(elements),
    indexOf,
    unsupported,
  };
  KEPT[reduction === 'sum' ? 'sum' : 'extreme'].set(block, kept);
}
