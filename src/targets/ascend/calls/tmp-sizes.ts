/** Bytes of `sharedTmpBuffer`: the most that the vendor advises, and the least. */
export interface TmpSizes {
  maxValue: number;
  minValue: number;
}
