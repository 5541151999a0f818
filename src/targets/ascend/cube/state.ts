// The registers that the cube's Set… calls write, and that its instructions read.
import type { DType } from '../../../numeric/dtype.ts';
import type { LocalTensor } from '../ascendc/local-tensor.ts';
import type { Block } from '../block.ts';
import { perCore } from '../per-core.ts';

/** What SetFmatrix describes: an image, and its padding on the left, right, top and bottom. */
export interface FeatureMap {
  readonly l1H: number;
  readonly l1W: number;
  readonly padList: readonly number[];
}

export interface CubeState {
  isHf32?: boolean;
  hf32TiesToEven: boolean;
  /** For the image-to-column load: the left and the right image, and what lies around them. */
  readonly featureMaps: [FeatureMap?, FeatureMap?];
  padding?: { readonly value: number; readonly dtype?: DType };
  boundary?: number;
  repeat?: Readonly<Record<'repeatStride' | 'repeatTime' | 'repeatMode' | 'dstStride', number>>;
  /** For DataCopy out of L0C. */
  deqScalar?: bigint;
  scales?: LocalTensor;
  matrices?: Readonly<Record<'ndNum' | 'srcNdStride' | 'dstNdStride', number>>;
}

export const stateOf: (block: Block) => CubeState = perCore((): CubeState => ({
  hf32TiesToEven: true,
  featureMaps: [],
}));

/** What InitSocState does on a cube core. */
export function resetCube(block: Block): void {
  Object.assign(stateOf(block), { padding: undefined, boundary: undefined });
}
