// The vendor's figures for temporary space, on the A2. Some are more than a call needs, and with some of the larger ones
// a call still takes two chunks: kernels budget their UB by them as they are.
import { checkChoice } from '../../../../numeric/arguments.ts';
import { checkShape, sizeOf, type Shape } from '../../../../numeric/shape.ts';
import { checkFlag } from '../../ascendc/library.ts';
import { REPEAT_BYTES } from '../../cost.ts';
import type { TmpSizes } from '../tmp-sizes.ts';

/** A call needs `maxLiveNodeCount` times its input's bytes, and `extraBuffer` more. */
export interface TmpFactor {
  maxLiveNodeCount: number;
  extraBuffer: number;
}

/** `typeSize` is the bytes of one element. */
export type SizesHelper = (shape: Shape, typeSize: number, isReuseSource?: boolean) => TmpSizes;
export type FactorHelper = (typeSize: number) => TmpFactor;

const checkTypeSize = (call: string, typeSize: number): number =>
  checkChoice(typeSize, `The typeSize for ${call}`, [2, 4]);

/** Room for some arrays, each of `bytes` at most and of `least` at least. */
const arrays = (count: number, bytes: number, least: number = REPEAT_BYTES): TmpSizes => ({
  maxValue: count * Math.max(bytes, least),
  minValue: count * least,
});

const sizesBy =
  (call: string, rule: (count: number, typeSize: number, reuses: boolean) => TmpSizes): SizesHelper =>
  (shape, typeSize, isReuseSource) =>
    rule(
      sizeOf(checkShape(shape)),
      checkTypeSize(call, typeSize),
      checkFlag(isReuseSource, `isReuseSource for ${call}`),
    );

/** From the arrays of the input's size that each type needs. */
const sizes = (call: string, half: number, float: number, floatReused: number = float): SizesHelper =>
  sizesBy(call, (count, typeSize, reuses) =>
    arrays(typeSize === 2 ? half : reuses ? floatReused : float, count * typeSize),
  );

const factor =
  (call: string, half: number, float: number): FactorHelper =>
  (typeSize) => ({ maxLiveNodeCount: checkTypeSize(call, typeSize) === 2 ? half : float, extraBuffer: 0 });

/** The most and the least temporary space for Sin, on the A2. */
export const GetSinMaxMinTmpSize: SizesHelper = sizes('Sin', 8, 3, 2);
/** The temporary space for Sin as a multiple of the input, on the A2. */
export const GetSinTmpBufferFactorSize: FactorHelper = factor('Sin', 8, 3);
/** The most and the least temporary space for Cos, on the A2. */
export const GetCosMaxMinTmpSize: SizesHelper = sizes('Cos', 8, 3, 2);
/** The temporary space for Cos as a multiple of the input, on the A2. */
export const GetCosTmpBufferFactorSize: FactorHelper = factor('Cos', 8, 3);
/** The most and the least temporary space for Tan, on the A2. */
export const GetTanMaxMinTmpSize: SizesHelper = sizes('Tan', 10, 4);
/** The temporary space for Tan as a multiple of the input, on the A2. */
export const GetTanTmpBufferFactorSize: FactorHelper = factor('Tan', 10, 4);
/** The most and the least temporary space for Asin, on the A2. */
export const GetAsinMaxMinTmpSize: SizesHelper = sizes('Asin', 6, 2);
/** The temporary space for Asin as a multiple of the input, on the A2. */
export const GetAsinTmpBufferFactorSize: FactorHelper = factor('Asin', 6, 2);
/** The most and the least temporary space for Acos, on the A2. */
export const GetAcosMaxMinTmpSize: SizesHelper = sizes('Acos', 6, 2);
/** The temporary space for Acos as a multiple of the input, on the A2. */
export const GetAcosTmpBufferFactorSize: FactorHelper = factor('Acos', 6, 2);
/** The most and the least temporary space for Atan, on the A2. */
export const GetAtanMaxMinTmpSize: SizesHelper = sizes('Atan', 12, 5);
/** The temporary space for Atan as a multiple of the input, on the A2. */
export const GetAtanTmpBufferFactorSize: FactorHelper = factor('Atan', 12, 5);
/** The most and the least temporary space for Sinh, on the A2. */
export const GetSinhMaxMinTmpSize: SizesHelper = sizes('Sinh', 4, 1);
/** The temporary space for Sinh as a multiple of the input, on the A2. */
export const GetSinhTmpBufferFactorSize: FactorHelper = factor('Sinh', 4, 1);
/** The most and the least temporary space for Cosh, on the A2. */
export const GetCoshMaxMinTmpSize: SizesHelper = sizes('Cosh', 6, 2);
/** The temporary space for Cosh as a multiple of the input, on the A2. */
export const GetCoshTmpBufferFactorSize: FactorHelper = factor('Cosh', 6, 2);
/** The most and the least temporary space for Tanh, on the A2. */
export const GetTanhMaxMinTmpSize: SizesHelper = sizes('Tanh', 4, 1);
/** The temporary space for Tanh as a multiple of the input, on the A2. */
export const GetTanhTmpBufferFactorSize: FactorHelper = factor('Tanh', 4, 1);
/** The most and the least temporary space for Asinh, on the A2. */
export const GetAsinhMaxMinTmpSize: SizesHelper = sizes('Asinh', 3, 3);
/** The temporary space for Asinh as a multiple of the input, on the A2. */
export const GetAsinhTmpBufferFactorSize: FactorHelper = factor('Asinh', 3, 3);
/** The most and the least temporary space for Acosh, on the A2. */
export const GetAcoshMaxMinTmpSize: SizesHelper = sizesBy('Acosh', (count, typeSize) => {
  const factor = typeSize === 2 ? 2 : 1;
  return { maxValue: Math.max(factor * count, REPEAT_BYTES) * typeSize, minValue: factor * REPEAT_BYTES };
});
/** The temporary space for Acosh as a multiple of the input, on the A2. */
export const GetAcoshTmpBufferFactorSize: FactorHelper = factor('Acosh', 2, 1);
/** The most and the least temporary space for Atanh, on the A2. */
export const GetAtanhMaxMinTmpSize: SizesHelper = sizes('Atanh', 4, 1);
/** The temporary space for Atanh as a multiple of the input, on the A2. */
export const GetAtanhTmpBufferFactorSize: FactorHelper = factor('Atanh', 4, 1);
/** The most and the least temporary space for Log, on the A2. */
export const GetLogMaxMinTmpSize: SizesHelper = sizes('Log', 0, 0);
/** The temporary space for Log as a multiple of the input, on the A2. */
export const GetLogTmpBufferFactorSize: FactorHelper = factor('Log', 0, 0);
/** The most and the least temporary space for Log2, on the A2. */
export const GetLog2MaxMinTmpSize: SizesHelper = sizesBy('Log2', (count, typeSize) =>
  arrays(typeSize === 2 ? 1 : 0, 4 * count),
);
/** The temporary space for Log2 as a multiple of the input, on the A2. */
export const GetLog2TmpBufferFactorSize: FactorHelper = factor('Log2', 2, 0);
/** The most and the least temporary space for Log10, on the A2. */
export const GetLog10MaxMinTmpSize: SizesHelper = sizes('Log10', 0, 0);
/** The temporary space for Log10 as a multiple of the input, on the A2. */
export const GetLog10TmpBufferFactorSize: FactorHelper = factor('Log10', 0, 0);
/** The most and the least temporary space for Ceil, on the A2. */
export const GetCeilMaxMinTmpSize: SizesHelper = sizes('Ceil', 2, 1);
/** The temporary space for Ceil as a multiple of the input, on the A2. */
export const GetCeilTmpBufferFactorSize: FactorHelper = factor('Ceil', 2, 1);
/** The most and the least temporary space for Floor, on the A2. */
export const GetFloorMaxMinTmpSize: SizesHelper = sizes('Floor', 2, 0);
/** The temporary space for Floor as a multiple of the input, on the A2. */
export const GetFloorTmpBufferFactorSize: FactorHelper = factor('Floor', 2, 0);
/** The most and the least temporary space for Round, on the A2. */
export const GetRoundMaxMinTmpSize: SizesHelper = sizes('Round', 1, 0);
/** The temporary space for Round as a multiple of the input, on the A2. */
export const GetRoundTmpBufferFactorSize: FactorHelper = factor('Round', 1, 0);
/** The most and the least temporary space for Trunc, on the A2. */
export const GetTruncMaxMinTmpSize: SizesHelper = sizes('Trunc', 2, 1);
/** The temporary space for Trunc as a multiple of the input, on the A2. */
export const GetTruncTmpBufferFactorSize: FactorHelper = factor('Trunc', 2, 1);
/** The most and the least temporary space for Frac, on the A2. */
export const GetFracMaxMinTmpSize: SizesHelper = sizes('Frac', 4, 0);
/** The temporary space for Frac as a multiple of the input, on the A2. */
export const GetFracTmpBufferFactorSize: FactorHelper = factor('Frac', 4, 0);
/** The most and the least temporary space for Fmod, on the A2. */
export const GetFmodMaxMinTmpSize: SizesHelper = sizes('Fmod', 8, 1);
/** The temporary space for Fmod as a multiple of the input, on the A2. */
export const GetFmodTmpBufferFactorSize: FactorHelper = factor('Fmod', 8, 1);
/** The most and the least temporary space for Sign, on the A2. */
export const GetSignMaxMinTmpSize: SizesHelper = sizes('Sign', 3, 3);
/** The temporary space for Sign as a multiple of the input, on the A2. */
export const GetSignTmpBufferFactorSize: FactorHelper = factor('Sign', 3, 3);
/** The most and the least temporary space for ClampMax and ClampMin, on the A2. */
export const GetClampMaxMinTmpSize: SizesHelper = sizesBy('Clamp', (count, typeSize) =>
  arrays(1, count, REPEAT_BYTES / typeSize),
);
/** The temporary space for ClampMax and ClampMin as a multiple of the input, on the A2. */
export const GetClampTmpBufferFactorSize: FactorHelper = factor('Clamp', 1, 1);
/** The most and the least temporary space for Xor, on the A2. */
export const GetXorMaxMinTmpSize: SizesHelper = sizes('Xor', 1, 1);
/** The temporary space for Xor as a multiple of the input, on the A2. */
export const GetXorTmpBufferFactorSize: FactorHelper = factor('Xor', 1, 1);
/** The most and the least temporary space for Erf, on the A2. */
export const GetErfMaxMinTmpSize: SizesHelper = sizes('Erf', 8, 3);
/** The temporary space for Erf as a multiple of the input, on the A2. */
export const GetErfTmpBufferFactorSize: FactorHelper = factor('Erf', 8, 3);
/** The most and the least temporary space for Erfc, on the A2. */
export const GetErfcMaxMinTmpSize: SizesHelper = sizes('Erfc', 16, 7);
/** The temporary space for Erfc as a multiple of the input, on the A2. */
export const GetErfcTmpBufferFactorSize: FactorHelper = factor('Erfc', 16, 7);
/** The most and the least temporary space for Lgamma, on the A2. */
export const GetLgammaMaxMinTmpSize: SizesHelper = sizes('Lgamma', 26, 8, 7);
/** The temporary space for Lgamma as a multiple of the input, on the A2. */
export const GetLgammaTmpBufferFactorSize: FactorHelper = factor('Lgamma', 13, 8);
/** The most and the least temporary space for Digamma, on the A2. */
export const GetDigammaMaxMinTmpSize: SizesHelper = sizes('Digamma', 16, 7, 6);
/** The temporary space for Digamma as a multiple of the input, on the A2. */
export const GetDigammaTmpBufferFactorSize: FactorHelper = factor('Digamma', 16, 7);
/** The most and the least temporary space for Exp, on the A2. */
export const GetExpMaxMinTmpSize: SizesHelper = sizesBy('Exp', (count, typeSize, reuses) =>
  arrays(typeSize === 2 ? 4 : reuses ? 2 : 3, 4 * count),
);
/** The temporary space for Exp as a multiple of the input, on the A2. */
export const GetExpTmpBufferFactorSize: FactorHelper = factor('Exp', 8, 3);
/** The most and the least temporary space for Axpy, on the A2. */
export const GetAxpyMaxMinTmpSize: SizesHelper = sizes('Axpy', 4, 0);
/** The temporary space for Axpy as a multiple of the input, on the A2. */
export const GetAxpyTmpBufferFactorSize: FactorHelper = factor('Axpy', 4, 1);
/** The most and the least temporary space for GeGLU, on the A2. */
export const GetGeGLUMaxMinTmpSize: SizesHelper = sizes('GeGLU', 4, 0);
/** The temporary space for GeGLU as a multiple of the input, on the A2. */
export const GetGeGLUTmpBufferFactorSize: FactorHelper = factor('GeGLU', 4, 0);
/** The most and the least temporary space for SwiGLU, on the A2. */
export const GetSwiGLUMaxMinTmpSize: SizesHelper = sizes('SwiGLU', 6, 0);
/** The temporary space for SwiGLU as a multiple of the input, on the A2. */
export const GetSwiGLUTmpBufferFactorSize: FactorHelper = factor('SwiGLU', 6, 0);
/** The most and the least temporary space for Sigmoid, on the A2. */
export const GetSigmoidMaxMinTmpSize: SizesHelper = sizes('Sigmoid', 1, 1);
/** The most and the least temporary space for ReGlu, on the A2. */
export const GetReGluMaxMinTmpSize: SizesHelper = sizesBy('ReGlu', (count, typeSize) =>
  typeSize === 2 ? arrays(6, 2 * count) : arrays(1, 0),
);
/** Silu needs no temporary space. */
export const GetSiluTmpSize: SizesHelper = sizes('Silu', 0, 0);
/** Swish needs no temporary space. */
export const GetSwishTmpSize: SizesHelper = sizes('Swish', 0, 0);

/** The temporary space for Power as a multiple of the input, on the A2. */
export function GetPowerTmpBufferFactorSize(
  baseIsTensor: boolean,
  expIsTensor: boolean,
  typeIsInt: boolean,
  typeSize: number,
): TmpFactor {
  const scalars = baseIsTensor && expIsTensor ? 0 : 1;
  const isHalf = checkTypeSize('Power', typeSize) === 2;
  if (typeIsInt) return { maxLiveNodeCount: 6 + scalars, extraBuffer: 0 };
  return { maxLiveNodeCount: isHalf ? 14 : 4 + scalars, extraBuffer: REPEAT_BYTES };
}

/** The most and the least temporary space for Power, on the A2. A scalar has the shape `[1]`. */
export function GetPowerMaxMinTmpSize(
  shape0: Shape,
  shape1: Shape,
  typeIsInt: boolean,
  typeSize: number,
  isReuseSource?: boolean,
): TmpSizes {
  checkFlag(isReuseSource, 'isReuseSource for Power');
  const shapes = [shape0, shape1].map((shape) => checkShape(shape));
  const [baseIsTensor, expIsTensor] = shapes.map((axes) => axes.length !== 1 || axes[0] !== 1);
  const { maxLiveNodeCount, extraBuffer } = GetPowerTmpBufferFactorSize(baseIsTensor, expIsTensor, typeIsInt, typeSize);
  const { maxValue, minValue } = arrays(
    maxLiveNodeCount,
    sizeOf(shapes[baseIsTensor ? 0 : 1]) * typeSize,
    64 * typeSize,
  );
  return { maxValue: maxValue + extraBuffer, minValue: minValue + extraBuffer };
}
