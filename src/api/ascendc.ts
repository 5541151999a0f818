// kernelscope/ascendc: Ascend C's programming model.
export type { AscendDevice } from '../targets/ascend/devices.ts';
export { launch } from '../targets/ascend/ascendc/launch.ts';
export { compile, loadOperator, runProgram } from './ascendc-source.ts';
export { elementwise, scratch } from '../targets/ascend/ascendc/elementwise.ts';
export { GlobalTensor } from '../targets/ascend/ascendc/global-tensor.ts';
export { DataCacheCleanAndInvalid } from '../targets/ascend/ascendc/cache-control.ts';
export { LocalTensor } from '../targets/ascend/ascendc/local-tensor.ts';
export { LocalMemAllocator } from '../targets/ascend/ascendc/allocator.ts';
export { GetTPipePtr, TPipe } from '../targets/ascend/ascendc/pipe.ts';
export { TQue, TQueBind } from '../targets/ascend/ascendc/queue.ts';
export { TBuf } from '../targets/ascend/ascendc/buffer.ts';
export {
  CacheLine,
  CacheMode,
  CMPMODE,
  EVENT_ID0,
  EVENT_ID1,
  EVENT_ID2,
  EVENT_ID3,
  EVENT_ID4,
  EVENT_ID5,
  EVENT_ID6,
  EVENT_ID7,
  HardEvent,
  Hardware,
  Pattern,
  PIPE_ALL,
  PIPE_FIX,
  PIPE_M,
  PIPE_MTE1,
  PIPE_MTE2,
  PIPE_MTE3,
  PIPE_V,
  QuePosition,
  ReduceOrder,
  ReduceType,
  RoundMode,
  SELMODE,
  TPosition,
  UINT64_MAX,
} from '../targets/ascend/ascendc/enums.ts';
export {
  GetBlockIdx,
  GetBlockNum,
  InitSocState,
  PipeBarrier,
  SetFlag,
  WaitFlag,
} from '../targets/ascend/ascendc/sync.ts';
export { CrossCoreSetFlag, CrossCoreWaitFlag } from '../targets/ascend/ascendc/cross-core.ts';
export {
  ASCEND_IS_AIC,
  ASCEND_IS_AIV,
  GetSubBlockIdx,
  GetSubBlockNum,
  GetTaskRatio,
  GetTaskRation,
} from '../targets/ascend/ascendc/place.ts';
export { GetSysWorkSpacePtr, GetUserWorkspace, SetSysWorkspace } from '../targets/ascend/ascendc/workspace.ts';
export { IBSet, IBWait } from '../targets/ascend/ascendc/block-pair.ts';
export { SyncAll } from '../targets/ascend/ascendc/sync-all.ts';
export {
  DataCopy,
  DisableDmaAtomic,
  SetAtomicAdd,
  SetAtomicMax,
  SetAtomicMin,
  SetAtomicNone,
  type DataCopyParams,
} from '../targets/ascend/ascendc/copy.ts';
export { DataCopyPad, type DataCopyExtParams, type DataCopyPadExtParams } from '../targets/ascend/ascendc/copy-pad.ts';
export type { BinaryRepeatParams, Mask, MaskOptions, UnaryRepeatParams } from '../targets/ascend/ascendc/extent.ts';
export {
  Abs,
  Add,
  Adds,
  And,
  Axpy,
  Div,
  Exp,
  FusedMulAdd,
  FusedMulAddRelu,
  LeakyRelu,
  Ln,
  Max,
  Maxs,
  Min,
  Mins,
  Mul,
  MulAddDst,
  MulAddRelu,
  Muls,
  Not,
  Or,
  Reciprocal,
  Relu,
  Rsqrt,
  ShiftLeft,
  ShiftRight,
  Sqrt,
  Sub,
} from '../targets/ascend/ascendc/basic.ts';
export { Brcb, Duplicate, type BrcbRepeatParams } from '../targets/ascend/ascendc/fill.ts';
export { Cast } from '../targets/ascend/ascendc/cast.ts';
export { Compare, Compares, CompareScalar, Select } from '../targets/ascend/ascendc/select.ts';
export { ReduceMax, ReduceMin, ReduceSum } from '../targets/ascend/ascendc/reduce.ts';
export {
  BlockReduceMax,
  BlockReduceMin,
  BlockReduceSum,
  PairReduceSum,
  ReduceDataBlock,
  ReducePairElem,
  ReduceRepeat,
  WholeReduceMax,
  WholeReduceMin,
  WholeReduceSum,
} from '../targets/ascend/ascendc/reduce-repeat.ts';
export {
  FasterGelu,
  FasterGeluV2,
  Gelu,
  GetGeluMaxMinTmpSize,
  type GeluModes,
} from '../targets/ascend/ascendc/gelu.ts';
export * from './ascendc-cube.ts';
export * from './ascendc-matmul.ts';
export * from './ascendc-layout.ts';
export * from '../targets/ascend/calls/masks/index.ts';
export * from '../targets/ascend/calls/fused/index.ts';
export * from '../targets/ascend/calls/quantise/index.ts';
export * from '../targets/ascend/calls/gather/index.ts';
export * from '../targets/ascend/calls/sorting/index.ts';
export * from '../targets/ascend/calls/maths/index.ts';
export * from '../targets/ascend/calls/norms/index.ts';
export * from '../targets/ascend/calls/shapes/index.ts';
export * from '../targets/ascend/calls/utilities/index.ts';
export * from './ascendc-dump.ts';
export type { TmpSizes } from '../targets/ascend/calls/tmp-sizes.ts';
