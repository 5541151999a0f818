// What kernelscope/ascendc exports of the calls that reduce along an axis, or change a shape.
export { BroadCast, Broadcast, GetBroadCastMaxMinTmpSize, type BroadcastModes } from './broadcast.ts';
export {
  GetReduceAllMaxMinTmpSize,
  GetReduceAnyMaxMinTmpSize,
  GetReduceMaxMaxMinTmpSize,
  GetReduceMeanMaxMinTmpSize,
  GetReduceMinMaxMinTmpSize,
  GetReduceProdMaxMinTmpSize,
  GetReduceSumMaxMinTmpSize,
  ReduceAll,
  ReduceAny,
  ReduceMean,
  ReduceProd,
} from './reductions.ts';
export {
  GetMeanMaxMinTmpSize,
  GetReduceXorSumMaxMinTmpSize,
  GetSumMaxMinTmpSize,
  Mean,
  ReduceXorSum,
  Sum,
  type MeanModes,
  type MeanParams,
  type SumParams,
} from './sums.ts';
export { CumSum, GetCumSumMaxMinTmpSize, type CumSumConfig, type CumSumInfo } from './cum-sum.ts';
export {
  GetPadMaxMinTmpSize,
  Pad,
  UnPad,
  type PadParams,
  type PadTiling,
  type UnPadParams,
  type UnPadTiling,
} from './pad.ts';
export { ConfusionTranspose, Transpose, type TransposeParamsExt } from './transpose.ts';
export { GetTransposeMaxMinTmpSize, type TransposeTiling } from './scenes.ts';
export { TransDataTo5HD, type TransDataTo5HDParams } from './block-lists.ts';
export { GetTransDataMaxMinTmpSize, TransData, type TransDataConfig, type TransDataParams } from './trans-data.ts';
export { CumSumAlgorithm, DataFormat, TransposeType } from './enums.ts';
