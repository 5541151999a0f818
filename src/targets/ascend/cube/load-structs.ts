// The parameter structs of the calls that fill L0A and L0B. Every field has the vendor's default.

/** Fractals of 512 bytes to move. Every field is 0 by default. */
export interface LoadData2DParams {
  /** The first source fractal. */
  startIndex?: number;
  /** Fractals, at most 255. */
  repeatTimes?: number;
  /** From one source fractal's start to the next one's. 1 takes adjacent ones. */
  srcStride?: number;
  /** Unused. */
  sid?: number;
  /** Fractals left out between those of the target. 0 writes adjacent ones. */
  dstGap?: number;
  /** Transposes each 16×16 fractal of a 16-bit type. */
  ifTranspose?: boolean;
  /** 1 walks the source backwards, from global memory to L1 only. */
  addrMode?: number;
}

/** On the 950: a block of fractals out of strips. "m" is the source's rows and "k" its columns, for B too. */
export interface LoadData2DParamsV2 {
  /** The first row, in 16s. */
  mStartPosition?: number;
  /** The first column, in 32 bytes. */
  kStartPosition?: number;
  /** Rows, in 16s. */
  mStep?: number;
  /** Columns, in 32 bytes. */
  kStep?: number;
  /** From one source strip to the next, in fractals. */
  srcStride?: number;
  /** From one target strip to the next, in fractals. */
  dstStride?: number;
  /** Transposes the whole block. */
  ifTranspose?: boolean;
  /** Unused. */
  sid?: number;
}

/** Squares to transpose. One has 1 fractal of a 16-bit type, 2 of an 8-bit or 32-bit one, and 4 of int4. */
export interface LoadData2dTransposeParams {
  /** The first source square. */
  startIndex?: number;
  /** Squares, at most 255. */
  repeatTimes?: number;
  /** From one source square's start to the next one's, in squares. */
  srcStride?: number;
  /** Fractals between the first of one target square and the first of the next. */
  dstGap?: number;
  /** Fractals between those of one target square. */
  dstFracGap?: number;
  /** 1 walks the source backwards. */
  addrMode?: number;
}

/**
 * A part of the matrix that has a row for each place of a filter on an image. The image lies in L1 in strips of
 * channels. With the default 1×1 filter, that matrix is the NZ matrix in L1 itself.
 */
export interface LoadData3DParamsV2 {
  /** Padding on the left, right, top and bottom. */
  padList?: readonly number[];
  /** The image's height. For a matrix, 1. */
  l1H?: number;
  /** The image's width. For a matrix, its rows with their padding. */
  l1W?: number;
  /** Channels, in whole strips. For a matrix, its columns with their padding. */
  channelSize?: number;
  /** Columns to take. */
  kExtension?: number;
  /** Rows to take. */
  mExtension?: number;
  /** The first column. */
  kStartPt?: number;
  /** The first row. */
  mStartPt?: number;
  /** The filter's step across. By default 1, as are the next five. */
  strideW?: number;
  /** Its step down. */
  strideH?: number;
  /** Its width. */
  filterW?: number;
  /** Its height. */
  filterH?: number;
  /** From one of its columns to the next. */
  dilationFilterW?: number;
  /** From one of its rows to the next. */
  dilationFilterH?: number;
  /** Transposes on the way to L0A. A load of L0B always does. */
  enTranspose?: boolean;
  /** What the padding holds. */
  padValue?: number;
  /** Adds 256 to filterW. */
  filterSizeW?: boolean;
  /** Adds 256 to filterH. */
  filterSizeH?: boolean;
  /** Takes the right image of SetFmatrix, and not the left. */
  fMatrixCtrl?: boolean;
}

/** The same with its numbers packed into two words. The image comes from SetFmatrix. */
export interface LoadData3DParamsV2Pro extends Pick<
  LoadData3DParamsV2,
  'channelSize' | 'enTranspose' | 'filterSizeW' | 'filterSizeH' | 'fMatrixCtrl'
> {
  /** kExtension, mExtension, kStartPt and mStartPt, in 16 bits each from the lowest. */
  extConfig?: number | bigint;
  /** strideW, strideH, filterW, filterH, dilationFilterW and dilationFilterH, in 8 bits each from the lowest. */
  filterConfig?: number | bigint;
}

/** LoadData's template argument. With false, it uses what SetFmatrix or SetLoadDataPaddingValue has set. */
export interface IsResetLoad3dConfig {
  readonly isSetFMatrix?: boolean;
  readonly isSetPadding?: boolean;
}

/** Makes one image-to-column load take several parts, which land side by side. */
export interface LoadDataRepeatParam {
  /** From one part to the next: in 16 rows, or in 32 bytes of columns. */
  repeatStride?: number;
  /** Parts. By default 1. */
  repeatTime?: number;
  /** 0 goes down the rows, and 1 along the columns. */
  repeatMode?: number;
  /** For the 950's LoadDataWithStride: from one target strip to the next, in fractals. */
  dstStride?: number;
}

/** Runs of blocks to fill. A block is 32 bytes in L1, and 512 in L0A and L0B. */
export interface InitConstValueParams {
  /** Runs. */
  repeatTimes?: number;
  /** Blocks in each. */
  blockNum?: number;
  /** Blocks between them. */
  dstGap?: number;
  /** The value of every element. */
  initValue?: number;
}
