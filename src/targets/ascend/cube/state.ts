// The registers that the cube's Set… calls write, and that its instructions read.
import type { LocalTensor } from '../ascendc/local-tensor.ts';
import type { Block } from '../block.ts';

/** What SetFmatrix describes: an image, and its padding on the left, right, top and bottom. */
export interface FeatureMap {
  readonly l1H: number;
  readonly l1W: number;
  readonly padList: readonly number[];
}

export class CubeState {
  isHf32: boolean = false;
  hf32TiesToEven: boolean = true;
  /** The left and the right one. */
  readonly featureMaps: [FeatureMap?, FeatureMap?] = [];
  /** The bits of an element. */
  padding: number = 0;
  boundary: number = 0;
  repeat = { repeatStride: 0, repeatTime: 1, repeatMode: 0, dstStride: 0 };
  deqScalar: bigint | undefined;
  scales: LocalTensor | undefined;
  matrices: { ndNum: number; srcNdStride: number; dstNdStride: number } | undefined;
}

/** Something that each core has one of, made when it is first asked for. */
export function perCore<T>(make: (block: Block) => T): (block: Block) => T {
  const made = new WeakMap<Block, T>();
  return (block) => made.get(block) ?? made.set(block, make(block)).get(block)!;
}

export const stateOf: (block: Block) => CubeState = perCore(() => new CubeState());
