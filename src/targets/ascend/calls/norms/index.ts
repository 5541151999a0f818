// What kernelscope/ascendc exports of the softmax family and the norms.
export { BatchNorm, GroupNorm } from './channel-norms.ts';
export { LayerNormGrad, LayerNormGradBeta } from './norm-grads.ts';
export type * from './norm-types.ts';
export { DeepNorm, LayerNorm, Normalize, RmsNorm } from './normalisations.ts';
export { SoftmaxFlashV3 } from './softmax-flash-v3.ts';
export { SoftmaxFlash, SoftmaxFlashV2 } from './softmax-flash.ts';
export { SoftmaxGrad, SoftmaxGradFront } from './softmax-grad.ts';
export * from './softmax-types.ts';
export { AdjustSoftMaxRes, LogSoftMax, SimpleSoftMax, SoftMax, type AdjustSoftMaxResModes } from './softmax.ts';
export { WelfordFinalize, WelfordUpdate } from './welford.ts';
export {
  GetBatchNormMaxMinTmpSize,
  GetDeepNormMaxMinTmpSize,
  GetGroupNormMaxMinTmpSize,
  GetLayerNormGradBetaMaxMinTmpSize,
  GetLayerNormGradMaxMinTmpSize,
  GetLayerNormMaxMinTmpSize,
  GetNormalizeMaxMinTmpSize,
  GetRmsNormMaxMinTmpSize,
  GetWelfordFinalizeMaxMinTmpSize,
  GetWelfordUpdateMaxMinTmpSize,
} from './norm-sizes.ts';
export {
  GetLogSoftMaxMaxTmpSize,
  GetLogSoftMaxMinTmpSize,
  GetSoftMaxFlashMaxTmpSize,
  GetSoftMaxFlashMinTmpSize,
  GetSoftMaxFlashV2MaxTmpSize,
  GetSoftMaxFlashV2MinTmpSize,
  GetSoftMaxFlashV3MaxMinTmpSize,
  GetSoftMaxGradMaxTmpSize,
  GetSoftMaxGradMinTmpSize,
  GetSoftMaxMaxTmpSize,
  GetSoftMaxMinTmpSize,
} from './softmax-sizes.ts';
