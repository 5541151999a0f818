// The vendor's figures for the temporary space of this group's calls, in bytes.
import { checkChoice, checkInteger } from '../../../../numeric/arguments.ts';
import type { DType } from '../../../../numeric/dtype.ts';
import { roundUp } from '../../../../numeric/partition.ts';
import { checkShape, sizeOf, type Shape } from '../../../../numeric/shape.ts';
import type { TensorType } from '../../ascendc/element.ts';
import { checkFlag } from '../../ascendc/library.ts';
import type { TmpSizes } from '../tmp-sizes.ts';

/** The space is `maxLiveNodeCount` times the data, and `extraBuf`. */
interface Factors {
  maxLiveNodeCount: number;
  extraBuf: number;
}

const elementsOf = (shape: Shape): number => sizeOf(checkShape(shape));
const lastAxisOf = (shape: Shape): number => checkShape(shape).at(-1) ?? 1;

/** The bytes of `sharedTmpBuffer` with which AscendQuant needs only one chunk, and the fewest that the vendor advises. */
export function GetAscendQuantMaxMinTmpSize(srcShape: Shape, typeSize: number): TmpSizes {
  checkChoice(typeSize, "GetAscendQuantMaxMinTmpSize's typeSize", [2, 4]);
  return { maxValue: roundUp(Math.max(512, 2 * elementsOf(srcShape)), 32), minValue: 512 };
}

/** The bytes of `sharedTmpBuffer` with which AscendDequant takes all rows at once, and one row at a time. */
export function GetAscendDequantMaxMinTmpSize(srcShape: Shape, typeSize: number): TmpSizes {
  checkInteger(typeSize, "GetAscendDequantMaxMinTmpSize's typeSize", 1);
  const n = lastAxisOf(srcShape);
  return { maxValue: 4 * (72 + n + elementsOf(srcShape)), minValue: 4 * (72 + 2 * n) };
}

/** @internal */
export const dequantFactors = (srcShape: number[]): Factors =>
  srcShape.length === 2 ? { maxLiveNodeCount: 1, extraBuf: 72 + srcShape[1] } : { maxLiveNodeCount: 2, extraBuf: 72 };

/** The most and the fewest bytes of `sharedTmpBuffer` that the vendor advises for AscendAntiQuant. For half it is 0. */
export function GetAscendAntiQuantMaxMinTmpSize(
  srcShape: Shape,
  scaleShape: Shape,
  isTranspose: boolean,
  _inputDataType: TensorType,
  outputDataType: DType,
): TmpSizes {
  if (outputDataType === 'float16') return { maxValue: 0, minValue: 0 };
  const scales = elementsOf(scaleShape);
  if (scales === 1) return { maxValue: 4 * elementsOf(srcShape), minValue: 1024 };
  const bytes = isTranspose ? 320 * scales : 8 * scales + 256 * checkShape(srcShape)[0];
  return { maxValue: bytes, minValue: bytes };
}

/** @internal */
export function antiQuantFactors(...args: Parameters<typeof GetAscendAntiQuantMaxMinTmpSize>): Factors {
  const { maxValue } = GetAscendAntiQuantMaxMinTmpSize(...args);
  return maxValue > 0 && elementsOf(args[1]) === 1
    ? { maxLiveNodeCount: 1, extraBuf: 0 }
    : { maxLiveNodeCount: 0, extraBuf: maxValue };
}

/** The bytes of `sharedTmpBuffer` with which DropOut needs only one chunk, and the fewest that the vendor advises. */
export function GetDropOutMaxMinTmpSize(srcShape: Shape, _typeSize: number, isReuseSource: boolean = false): TmpSizes {
  checkFlag(isReuseSource, "GetDropOutMaxMinTmpSize's isReuseSource");
  return { maxValue: Math.max(512, 8 * elementsOf(srcShape)), minValue: 512 };
}

/** The most and the fewest bytes of `sharedTmpBuffer` that the vendor advises for the library's Select. The scalar's shape is [1]. */
export function GetSelectMaxMinTmpSize(
  src0Shape: Shape,
  src1Shape: Shape,
  _srcTypeSize: number,
  maskShape: Shape,
  maskTypeSize: number,
  isReuseMask: boolean,
): TmpSizes {
  const shape = elementsOf(src0Shape) === 1 ? src1Shape : src0Shape;
  const [count, maskLength] = [elementsOf(shape), lastAxisOf(maskShape)];
  const packed =
    !isReuseMask && maskLength > 1 && maskLength !== lastAxisOf(shape) ? roundUp(count * maskTypeSize, 32) : 0;
  const bytesFor = (chunk: number): number => Math.max(1024, 2 * roundUp(chunk, 32) + 512) + packed;
  return { maxValue: bytesFor(count), minValue: bytesFor(Math.min(count, 4096)) };
}
