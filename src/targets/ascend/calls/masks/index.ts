// What kernelscope/ascendc exports of the mask registers, and the calls that read and set other registers of the vector unit.
export { Copy, type CopyRepeatParams } from './copy.ts';
export { MASK_PLACEHOLDER, MaskMode } from './enums.ts';
export { ResetMask, SetMaskCount, SetMaskNorm, SetVectorMask } from './masks.ts';
export {
  GetAccVal,
  GetCmpMask,
  GetReduceMaxMinCount,
  GetReduceRepeatMaxMinSpr,
  GetReduceRepeatSumSpr,
  SetCmpMask,
  SetPadValue,
} from './registers.ts';
