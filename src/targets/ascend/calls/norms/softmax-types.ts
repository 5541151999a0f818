// The softmax family's structs and flags. A plain shape stands in for the vendor's opaque tiling struct.

/** `srcM` rows, `srcK` elements apart, which is a multiple of 32 bytes. */
export interface SoftMaxShapeInfo {
  srcM: number;
  srcK: number;
  /** The rows that hold data, if fewer than `srcM`. */
  oriSrcM?: number;
  /** The elements of a row that hold data, if fewer than `srcK`. */
  oriSrcK?: number;
  /** As in the vendor's tiling, the rows to take at a time. By default, as many as the temporary space holds. */
  splitM?: number;
}

/** SoftmaxFlashV3's shape, and where it stands in its loop. */
export interface SoftMaxParams extends SoftMaxShapeInfo {
  /** The blocks of columns so far, with this one. By default 1. */
  loopCnt?: number;
  /** The parts that a row is cut into. It must be 8. */
  splitMeanCnt?: number;
  /** How far each part was shifted towards 0 beforehand, as a share of its mean. By default 0.9375. */
  alpha?: number;
}

/** Whether SoftmaxFlashV2's statistics have a 32-byte block for each row, or without the broadcast one element. */
export type SoftmaxMode = 'SOFTMAX_NORMAL' | 'SOFTMAX_OUTPUT_WITHOUT_BRC';

/** Whether SoftmaxFlashV2's statistics have a 32-byte block for each row, or without the broadcast one element. */
export const SoftmaxMode: { readonly [M in SoftmaxMode]: M } = Object.freeze({
  SOFTMAX_NORMAL: 'SOFTMAX_NORMAL',
  SOFTMAX_OUTPUT_WITHOUT_BRC: 'SOFTMAX_OUTPUT_WITHOUT_BRC',
});

/** What a softmax call knows when it is compiled. */
export interface SoftmaxConfig {
  /** In C++, false makes SoftmaxFlashV2 trust its tiling, so one for another shape is a finding. */
  isCheckTiling?: boolean;
  /** Where both are given, `oriSrcK` takes the place of the shape's, and `isBasicBlock` is ignored. */
  oriSrcM?: number;
  oriSrcK?: number;
  /** Only SoftmaxFlashV2 reads it. */
  mode?: SoftmaxMode;
}

/** The softmax family's template flags. A call refuses those that it lacks. */
export interface SoftmaxModes {
  /** SoftmaxFlashV2 and V3: goes on from the statistics of the earlier blocks of columns. */
  isUpdate?: boolean;
  /** Only SoftMax of float without `sum` and `max` makes use of it, and then leaves no data in `src`. */
  isReuseSource?: boolean;
  /** Promises a multiple of 8 rows, each a multiple of 64 elements, from 256 bytes to 1984 elements. That is checked, and the general steps run. */
  isBasicBlock?: boolean;
  /** The data lies in strips of 16 columns, each with all `srcM` rows. The steps are those of plain rows. */
  isDataFormatNZ?: boolean;
  config?: SoftmaxConfig;
}
