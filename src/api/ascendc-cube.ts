// The part of kernelscope/ascendc that is for the cube unit.
export * from '../targets/ascend/cube/index.ts';
export type * from '../targets/ascend/cube/structs.ts';
export type { TensorType } from '../targets/ascend/ascendc/element.ts';
export { CO2Layout, FmatrixMode, HF32Mode, HF32TransMode, QuantMode_t } from '../targets/ascend/ascendc/enums.ts';
