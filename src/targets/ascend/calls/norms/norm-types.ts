// The norms' structs and flags. A plain shape stands in for the vendor's opaque tiling struct.

/** `bLength · sLength` rows, `hLength` elements apart, which is a multiple of 32 bytes. */
export interface NormShape {
  bLength: number;
  sLength: number;
  hLength: number;
  /** The elements of a row that hold data, if fewer than `hLength`. */
  originalHLength?: number;
}

/** `aLength` rows of `rLength` elements, for Normalize and for LayerNorm with rstd. */
export interface LayerNormPara {
  aLength: number;
  rLength: number;
  /** From one row to the next, which is a multiple of 32 bytes. By default `rLength`. */
  rLengthWithPadding?: number;
}

/** `n` images of `c` channels, in `g` groups. Each channel has `hw` elements, and zeros up to a multiple of 32 bytes. */
export interface GroupNormShape {
  n: number;
  c: number;
  hw: number;
  g: number;
}

/** `originalBLength` samples of `meanVarSize` elements, which is a multiple of 32 bytes. */
export interface BatchNormShape {
  originalBLength: number;
  meanVarSize: number;
}

/** One step of Welford's method, for one row. */
export interface WelfordUpdateParam {
  /** It must be 1. */
  rnLength: number;
  /** The elements of the row, a multiple of 32 bytes. */
  abLength: number;
  /** How many of them to update. */
  abComputeLength: number;
  /** 1 over the number of steps so far, with this one. */
  nRec: number;
}

/** How many values each of the `abLength` partial results stands for. */
export interface WelfordFinalizePara {
  /** The count of each, where there is no tail. */
  rnLength: number;
  abLength: number;
  /** With a tail, the first `headCountLength` have `headCount` values, and the other `tailCountLength` have `tailCount`. */
  headCount: number;
  headCountLength: number;
  tailCount: number;
  tailCountLength: number;
  /** 1 / `abLength`. */
  abRec: number;
  /** 1 over the number of all values. */
  rRec: number;
}

/** The fields of the vendor's config structs for the norms. A call refuses those that it lacks. */
export interface NormConfig {
  /** Normalize, and LayerNorm with rstd: leaves out β, or γ. */
  isNoBeta?: boolean;
  isNoGamma?: boolean;
  /** LayerNorm with rstd: where it is false, the 950 writes the variance instead. */
  isOutputRstd?: boolean;
  /** WelfordUpdate: copies the results past `abComputeLength` from the inputs, which the outputs may then be. */
  isInplace?: boolean;
  /** These two must be false. */
  isOnlyOutput?: boolean;
  isCorrection?: boolean;
}

/** The norms' template flags. A call refuses those that it lacks. */
export interface NormModes {
  /** Lets a call on float data work in its source, which then holds no data. It saves temporary space. */
  isReuseSource?: boolean;
  /** Promises a multiple of 8 rows, each a multiple of 64 elements with no padding. */
  isBasicBlock?: boolean;
  config?: NormConfig;
}
