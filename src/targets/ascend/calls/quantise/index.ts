// What kernelscope/ascendc exports of the library's quantisation calls and filters.
export { AscendAntiQuant, type AntiQuantModes, type AntiQuantShapeInfo } from './anti-quant.ts';
export { AscendDequant, DeQuantMode, type DequantParams } from './dequant.ts';
export { DropOut, SelectWithBytesMask, type DropOutModes, type MaskShapeInfo, type SelectModes } from './filters.ts';
export { AscendQuant } from './quant.ts';
export {
  GetAscendAntiQuantMaxMinTmpSize,
  GetAscendDequantMaxMinTmpSize,
  GetAscendQuantMaxMinTmpSize,
  GetDropOutMaxMinTmpSize,
  GetSelectMaxMinTmpSize,
} from './sizes.ts';
