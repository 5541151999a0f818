// The parameter structs of the cube's calls, as users write them. Every field has the vendor's default.
import type { CO2Layout, QuantMode_t } from '../ascendc/enums.ts';

/** A struct's fields in the order of its C++ brace list. */
export type BraceList = readonly (number | bigint | boolean | string | readonly number[])[];

/** Row-major matrices, and where their 32-byte strips go in L1. Every field is 0 by default. */
export interface Nd2NzParams {
  /** Matrices. */
  ndNum?: number;
  /** Rows. */
  nValue?: number;
  /** Columns. For int4, bytes. */
  dValue?: number;
  /** From one source matrix to the next, in elements. */
  srcNdMatrixStride?: number;
  /** The source's row pitch, in elements. For int4, bytes. */
  srcDValue?: number;
  /** From one strip to the next, in 32 bytes: usually the rows, rounded up to 16. */
  dstNzC0Stride?: number;
  /** From one row to the next, in 32 bytes: usually 1. */
  dstNzNStride?: number;
  /** From one target matrix to the next, in elements. */
  dstNzMatrixStride?: number;
}

/** As Nd2NzParams, for a source that holds each matrix transposed: dValue rows of nValue elements. */
export interface Dn2NzParams extends Omit<Nd2NzParams, 'ndNum' | 'srcNdMatrixStride'> {
  /** Matrices. */
  dnNum?: number;
  /** From one source matrix to the next, in elements. */
  srcDnMatrixStride?: number;
}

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
  /** On the 950, which needs it: from one target strip to the next, in fractals. */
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

/** The shape of a product, and what its sums start from. */
export interface MmadParams {
  /** Rows of A and C. With 1, A is read as k adjacent elements. */
  m?: number;
  /** Columns of B and C. */
  n?: number;
  /** Terms of each sum. */
  k?: number;
  /** In place of the M_FIX and FIX_M events: 2 for each slice of k but the last, which takes 3. */
  unitFlag?: number;
  /** Without cmatrixInitVal, start from the bias table and not from L0C. */
  cmatrixSource?: boolean;
  /** Start from 0. By default true: make it false to go on adding, or to add a bias. */
  cmatrixInitVal?: boolean;
  /** For float on A2: A's rows are padded to 16 elements and not to 8, as a transposing load leaves them. */
  kDirectionAlign?: boolean;
  /** On the 950: A lies in fractals even where m is 1. */
  disableGemv?: boolean;
  /** The older way to say `cmatrixInitVal: false`. */
  isBias?: boolean;
}

/** The sums that Fixpipe takes out of L0C, and how it converts them. */
export interface FixpipeParamsV220 {
  /** Columns. */
  nSize?: number;
  /** Rows. */
  mSize?: number;
  /** From one strip of L0C to the next, in rows: Mmad's m, rounded up to 16. */
  srcStride?: number;
  /** For ND, the target's row pitch in elements. For NZ, from one strip to the next in 32 bytes. */
  dstStride?: number;
  /** Turns negative sums into 0. */
  reluEn?: boolean;
  /** By default NoQuant. It is not deduced from the types. */
  quantPre?: QuantMode_t;
  /** A float scale in bits 0 to 31, of which the low 13 are ignored; an offset in 37 to 45; and bit 46 for int8. */
  deqScalar?: number | bigint;
  /** Matrices, for ND. By default 1. */
  ndNum?: number;
  /** From one matrix of L0C to the next, in 1024 bytes. */
  srcNdStride?: number;
  /** From one target matrix to the next, in elements. */
  dstNdStride?: number;
  /** 3 waits for an Mmad's unitFlag, and frees L0C for the next. 2 only waits. */
  unitFlag?: number;
  /** For float in NZ: strips of 8 columns and not 16. */
  isChannelSplit?: boolean;
}

/** The 950's form of FixpipeParamsV220, which is told from that by its `params`. */
export interface FixpipeParamsArch3510 extends Omit<FixpipeParamsV220, 'ndNum' | 'srcNdStride' | 'dstNdStride'> {
  /** To the next row, strip or column, by the layout. It counts elements, for NZ too. */
  dstStride?: number;
  /** The matrices, with their source stride in 64 bytes. `{}` is one matrix. */
  params:
    | { ndNum?: number; srcNdStride?: number; dstNdStride?: number }
    | { dnNum?: number; srcNzMatrixStride?: number; dstDnMatrixStride?: number; srcNzC0Stride?: number }
    | readonly number[];
}

/** Fixpipe's template argument. By default it writes ROW_MAJOR. */
export interface FixpipeConfig {
  readonly format?: CO2Layout;
}

/** Fixpipe's work, as DataCopy takes it. */
export interface DataCopyCO12DstParams {
  /** Columns. */
  nSize?: number;
  /** Rows. */
  mSize?: number;
  /** With nz2ndEn, the target's row pitch in elements. Without, from one strip to the next in 32 bytes. */
  dstStride?: number;
  /** From one strip of L0C to the next, in rows. */
  srcStride?: number;
  /** Its scale comes from SetFixpipePreQuantFlag, or for each column from SetFixPipeConfig. */
  quantPre?: QuantMode_t;
  /** 1 turns negative sums into 0. */
  reluPre?: number;
  /** For float in NZ: strips of 8 columns and not 16. */
  channelSplit?: boolean;
  /** Writes row-major matrices, as many as SetFixpipeNz2ndFlag said. */
  nz2ndEn?: boolean;
  /** As for Fixpipe. */
  unitFlag?: number;
}
