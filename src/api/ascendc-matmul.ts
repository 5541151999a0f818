// The part of kernelscope/ascendc that is the Matmul library.
export type { MatrixOffset } from '../targets/ascend/matmul/base.ts';
export { CFG_MDL, CFG_NORM, IterateOrder, type MatmulConfig } from '../targets/ascend/matmul/config.ts';
export { InitGlobalMemory } from '../targets/ascend/matmul/fill-global.ts';
export {
  BatchMatmulTiling,
  MatmulApiTiling,
  MatrixTraverse,
  MultiCoreMatmulTiling,
} from '../targets/ascend/matmul/host-tiling.ts';
export { MatmulImpl } from '../targets/ascend/matmul/impl.ts';
export type { BatchOption, SyncOption } from '../targets/ascend/matmul/link.ts';
export { Matmul } from '../targets/ascend/matmul/matmul.ts';
export { REGIST_MATMUL_OBJ } from '../targets/ascend/matmul/register.ts';
export { AlignUp, CeilDivision, ConstCeil, DivCeil } from '../targets/ascend/matmul/scalars.ts';
export type { TCubeTiling } from '../targets/ascend/matmul/tiling.ts';
export { CubeFormat, LayoutMode, MatmulType, type MatmulDType } from '../targets/ascend/matmul/types.ts';
