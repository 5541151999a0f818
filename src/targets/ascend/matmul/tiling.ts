// TCubeTiling: how one matmul is cut among cores, L1 buffers and Mmads.
import { checkInteger, checkOptions } from '../../../numeric/arguments.ts';

/** @internal In the order of the vendor's struct, each an int32. */
export const TILING_FIELDS =
  `usedCoreNum M N Ka Kb singleCoreM singleCoreN singleCoreK baseM baseN baseK depthA1 depthB1
  stepM stepN isBias transLength iterateOrder shareMode shareL1Size shareL0CSize shareUbSize batchM batchN singleBatchM
  singleBatchN stepKa stepKb depthAL1CacheUB depthBL1CacheUB dbL0A dbL0B dbL0C ALayoutInfoB ALayoutInfoS ALayoutInfoN
  ALayoutInfoG ALayoutInfoD BLayoutInfoB BLayoutInfoS BLayoutInfoN BLayoutInfoG BLayoutInfoD CLayoutInfoB CLayoutInfoS1
  CLayoutInfoN CLayoutInfoG CLayoutInfoS2 BatchNum mxTypePara`.split(/\s+/) as (keyof TCubeTiling)[];

type BatchField =
  `${'A' | 'B'}LayoutInfo${'B' | 'S' | 'N' | 'G' | 'D'}` | `CLayoutInfo${'B' | 'S1' | 'N' | 'G' | 'S2'}` | 'BatchNum';

/** The library reads none of these. */
type ReservedField =
  | `share${'Mode' | 'L1Size' | 'L0CSize' | 'UbSize'}`
  | `${'batch' | 'singleBatch'}${'M' | 'N'}`
  | `depth${'A' | 'B'}L1CacheUB`
  | 'transLength'
  | 'mxTypePara';

/**
 * How a matmul is cut up. GetTiling gives one from Kernelscope's own search, which may choose otherwise than the
 * vendor's. Change it, or write your own, to try another: `{ ...tiling, baseK: 32 }`.
 */
export interface TCubeTiling extends Partial<Record<BatchField | ReservedField, number>> {
  /** The cores that share the work. In a mixed kernel these are vector cores. */
  usedCoreNum: number;
  /** The whole matrices are [M, Ka] and [Kb, N]. */
  M: number;
  N: number;
  Ka: number;
  Kb: number;
  /** One core's share. A core at an edge has less, and says so with SetTail. */
  singleCoreM: number;
  singleCoreN: number;
  singleCoreK: number;
  /** One Mmad. */
  baseM: number;
  baseN: number;
  baseK: number;
  /** The base tiles of A, and of B, that L1 holds: one buffer's, or twice that. */
  depthA1: number;
  depthB1: number;
  /** The base tiles in one L1 buffer, along each axis. */
  stepM: number;
  stepN: number;
  stepKa: number;
  stepKb: number;
  /** 1 or 2 buffers in each L0. */
  dbL0A: number;
  dbL0B: number;
  dbL0C: number;
  /** 0: tiles advance along m first. 1: along n first. */
  iterateOrder: number;
  /** 1 if there is a bias. */
  isBias: number;
}

/** @internal With every field. */
export type Tiling = Readonly<Required<TCubeTiling>>;

/** @internal A copy, with 0 for the fields that are left out. */
export function completeTiling(tiling: Partial<TCubeTiling>): Tiling {
  checkOptions(tiling, 'The tiling', TILING_FIELDS);
  const fields = TILING_FIELDS.map((name) => [
    name,
    checkInteger(tiling[name] ?? 0, `The tiling's ${name}`, -Infinity),
  ]);
  return Object.fromEntries(fields) as Tiling;
}

/** @internal The bytes of the memories that a tiling must fit. */
export interface Capacity {
  readonly l1: number;
  readonly l0a: number;
  readonly l0b: number;
  readonly l0c: number;
  readonly biasTable: number;
  readonly ub: number;
}
