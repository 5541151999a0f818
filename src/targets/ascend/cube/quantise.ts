// Fixpipe's conversions.
import { reinterpret } from '../../../numeric/codec.ts';
import type { DType } from '../../../numeric/dtype.ts';
import type { QuantMode_t } from '../ascendc/enums.ts';

export interface Conversion {
  readonly from: readonly DType[];
  /** Left out where the type stays. */
  readonly to?: readonly DType[];
  readonly scale?: 'one' | 'each column';
}

const BYTE: readonly DType[] = ['int8', 'uint8'];

export const CONVERSIONS: Readonly<Record<QuantMode_t, Conversion>> = {
  NoQuant: { from: ['float32', 'int32'] },
  F322F16: { from: ['float32'], to: ['float16'] },
  F322BF16: { from: ['float32'], to: ['bfloat16'] },
  DEQF16: { from: ['int32'], to: ['float16'], scale: 'one' },
  VDEQF16: { from: ['int32'], to: ['float16'], scale: 'each column' },
  QF322B8_PRE: { from: ['float32'], to: BYTE, scale: 'one' },
  VQF322B8_PRE: { from: ['float32'], to: BYTE, scale: 'each column' },
  REQ8: { from: ['int32'], to: BYTE, scale: 'one' },
  VREQ8: { from: ['int32'], to: BYTE, scale: 'each column' },
};

export const converts = ({ from, to }: Conversion, src: DType, dst: DType): boolean =>
  from.includes(src) && (to ?? [src]).includes(dst);

/** The fields of a 64-bit scale word. */
export interface Scale {
  /** The float in its low half. */
  readonly written: number;
  /** The same cut to 10 fraction bits, which is what the chip uses. */
  readonly factor: number;
  readonly offset: number;
  readonly isSigned: boolean;
  /** Bit 36, which shifts an int32 first. */
  readonly shifts: boolean;
}

export function scaleOf(word: bigint): Scale {
  const low = Number(BigInt.asUintN(32, word));
  return {
    written: reinterpret(low, 'uint32', 'float32'),
    factor: reinterpret(low - (low % 2 ** 13), 'uint32', 'float32'),
    offset: Number(BigInt.asIntN(9, word >> 37n)),
    isSigned: ((word >> 46n) & 1n) === 1n,
    shifts: ((word >> 36n) & 1n) === 1n,
  };
}

const clamp = (value: number, least: number, most: number): number => Math.min(Math.max(value, least), most);

/** To the nearest integer, with ties to even. */
const rint = (value: number): number => value + 1.5 * 2 ** 52 - 1.5 * 2 ** 52;

/** A sum as the chip scales it. A half is rounded when it is stored. */
export function scaled(sum: number, { factor, offset, isSigned }: Scale, to: DType): number {
  const product = Math.fround(Math.fround(sum) * factor);
  if (to === 'float16') return product;
  const shifted = rint(clamp(product, -256, 255)) + offset;
  return isSigned ? clamp(shifted, -128, 127) : clamp(shifted, 0, 255);
}

/** The same with the scale as written, and nothing rounded. */
export const idealScaled = (sum: number, { written, offset }: Scale, to: DType): number =>
  sum * written + (to === 'float16' ? 0 : offset);
