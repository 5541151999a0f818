// What kernelscope/ascendc exports of the calls that make indices, and that pick elements by index or by pattern.
export { Gather, Gatherb, Scatter, type GatherRepeatParams } from './by-offset.ts';
export { GatherMask, type GatherMaskParams } from './by-pattern.ts';
export {
  Arange,
  ArithProgression,
  CreateVecIndex,
  GetArangeMaxMinTmpSize,
  GetArithProgressionMaxMinTmpSize,
} from './progressions.ts';
