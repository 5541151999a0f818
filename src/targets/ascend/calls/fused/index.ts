// What kernelscope/ascendc exports of the vector calls that do two or three steps in one.
export { AddDeqRelu, CastDeq, CastDequant, SetDeqScale, type CastDequantModes, type VdeqInfo } from './dequantise.ts';
export { AddRelu, AddReluCast, MulCast, SubRelu, SubReluCast } from './fused.ts';
