// The parameter structs of the cube's calls, as users write them. Every field has the vendor's default.
import type { CO2Layout, QuantMode_t } from '../ascendc/enums.ts';

export type * from './load-structs.ts';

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
  /** For ND, the target's row pitch in elements. For NZ, from one strip to the next: in 32 bytes, or on the 950 in elements. */
  dstStride?: number;
  /** Turns negative sums into 0. */
  reluEn?: boolean;
  /** By default NoQuant. It is not deduced from the types. */
  quantPre?: QuantMode_t;
  /** A float scale in bits 0 to 31, of which the low 13 are ignored; an offset in 37 to 45; and bit 46 for int8. */
  deqScalar?: number | bigint;
  /** Matrices, for ND. By default 1. */
  ndNum?: number;
  /** From one matrix of L0C to the next: in 1024 bytes, or on the 950 in 64. */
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
