// Cast: how each mode rounds.
import type { Operands } from '../../machine/instruction.ts';
import { readValues, writeValues, type ElementType } from '../../machine/view.ts';
import { BYTES, FLOAT_FORMATS, isFloat, rangeOf, type DType, type FloatType } from '../../numeric/dtype.ts';
import { ROUND, roundHalfEven, spacing, toBigInt } from '../../numeric/rounding.ts';
import { Operation } from '../../numeric/simd/operations.ts';
import { arithmeticOf } from './arithmetic.ts';
import type { Profile } from './devices.ts';
import { Pipe } from './pipes.ts';
import { lanesOf, runLoop, type VectorRow } from './rows.ts';
import { isWide, readIntegers, roundToDigits, writeIntegers } from './wide-integers.ts';

export type RoundMode = `CAST_${'NONE' | 'RINT' | 'FLOOR' | 'CEIL' | 'ROUND' | 'TRUNC' | 'ODD'}`;

const TO_INTEGER: Record<RoundMode, (value: number) => number> = {
  CAST_NONE: roundHalfEven,
  CAST_RINT: roundHalfEven,
  CAST_FLOOR: Math.floor,
  CAST_CEIL: Math.ceil,
  CAST_ROUND: (value) => Math.sign(value) * Math.round(Math.abs(value)),
  CAST_TRUNC: Math.trunc,
  CAST_ODD: (value) => (Math.floor(value) % 2 === 0 ? Math.ceil(value) : Math.floor(value)),
};

export const EXACT: RoundMode[] = ['CAST_NONE'];
export const NAMED: RoundMode[] = ['CAST_RINT', 'CAST_FLOOR', 'CAST_CEIL', 'CAST_ROUND', 'CAST_TRUNC'];
export const LOSSY: RoundMode[] = [...EXACT, ...NAMED];

/** The modes by source type, then destination type. From a float type to itself, Cast rounds to a whole number. */
export type Casts = Partial<Record<DType, Partial<Record<DType, readonly RoundMode[]>>>>;

/** @internal The casts that run on every chip. TBE builds on them. In Ascend C, one that the chip lacks is a finding. */
export const COMMON_CASTS: Casts = {
  float16: { float32: EXACT, int32: LOSSY, int16: LOSSY, int8: LOSSY, uint8: LOSSY },
  float32: {
    float16: [...LOSSY, 'CAST_ODD'],
    bfloat16: [...NAMED, 'CAST_ODD'],
    float32: NAMED,
    int32: LOSSY,
    int16: LOSSY,
  },
  bfloat16: { float32: EXACT, int32: LOSSY },
  int8: { float16: EXACT },
  uint8: { float16: EXACT },
  int16: { float16: LOSSY, float32: EXACT },
  int32: { float32: LOSSY, float16: [...LOSSY, 'CAST_ODD'], int16: EXACT, int64: EXACT },
  int64: { int32: EXACT },
};

function toFloat(dtype: FloatType, mode: RoundMode): (value: number) => number {
  const { max } = FLOAT_FORMATS[dtype];
  return (value) => {
    if (!Number.isFinite(value)) return value;
    const step = spacing(dtype, value);
    const rounded = TO_INTEGER[mode](value / step) * step;
    // As in IEEE 754, a mode that rounds towards zero here never reaches infinity.
    const inwards = mode === 'CAST_TRUNC' || mode === 'CAST_ODD' || mode === (value > 0 ? 'CAST_FLOOR' : 'CAST_CEIL');
    return inwards ? Math.max(-max, Math.min(max, rounded)) : rounded;
  };
}

function converter(profile: Profile, to: DType, from: DType, mode: RoundMode): (value: number) => number {
  if (to === from) return TO_INTEGER[mode];
  if (isFloat(to)) {
    const [nearby, { round }] = [toFloat(to, mode), arithmeticOf(profile, to)];
    return (value) => round(nearby(value));
  }
  const [lowest, highest] = rangeOf(to);
  return (value) => Math.max(lowest, Math.min(highest, TO_INTEGER[mode](value))) || 0;
}

/** From or to a 64-bit integer, with no digit lost on the way. */
function convertWide({ dst, sources: [src] }: Operands, mode: RoundMode): void {
  const [to, toInteger] = [dst.dtype as DType, TO_INTEGER[mode]];
  if (isFloat(to)) {
    const values = readIntegers(src);
    return writeValues(dst, (i) => roundToDigits(values[i], FLOAT_FORMATS[to].fractionBits + 1, toInteger));
  }
  const highest = 2n ** BigInt(8 * BYTES[to] - 1) - 1n;
  const saturated = (value: number): bigint =>
    value > highest ? highest : value < -highest ? -highest - 1n : toBigInt(value);
  const values = readValues(src);
  writeIntegers(dst, (i) => saturated(toInteger(values[i])));
}

/** @internal */
export function castRow(profile: Profile, to: DType, from: DType, mode: RoundMode): VectorRow {
  const whole = to === from || !isFloat(to);
  const loops =
    !whole && lanesOf(to) !== undefined && lanesOf(from) !== undefined && TO_INTEGER[mode] === roundHalfEven;
  return {
    name: 'Cast',
    pipe: Pipe.V,
    cost: 'cast',
    ideal: ([value]) => (whole ? TO_INTEGER[mode](value) : value),
    run(operands) {
      if (loops) return runLoop(profile, Operation.Copy, false, operands);
      if (isWide(to) || isWide(from)) return convertWide(operands, mode);
      const convert = converter(profile, to, from, mode);
      const values = readValues(operands.sources[0]);
      writeValues(operands.dst, (i) => convert(values[i]));
    },
  };
}

/** @internal From int4, which is exact, or to it. */
export function int4Row(to: ElementType, mode: RoundMode): VectorRow {
  const convert = (value: number): number =>
    to === 'int4' ? Math.max(-8, Math.min(7, TO_INTEGER[mode](value))) || 0 : value;
  return {
    name: 'Cast',
    pipe: Pipe.V,
    cost: 'cast',
    ideal: ([value]) => (to === 'int4' ? TO_INTEGER[mode](value) : value),
    run({ dst, sources }) {
      const values = readValues(sources[0]);
      writeValues(dst, (i) => convert(values[i]));
    },
  };
}

/** @internal int32 to half: times the scale in float, then to nearest even. The steps are the 950's, assumed for the others. */
export function dequantiseRow(profile: Profile): VectorRow {
  const { round } = arithmeticOf(profile, 'float16');
  return {
    name: 'Cast',
    pipe: Pipe.V,
    cost: 'cast',
    ideal: ([value, scale]) => value * scale,
    run({ dst, sources, scalar }) {
      const [values, scale] = [readValues(sources[0]), ROUND.float16(scalar!)];
      writeValues(dst, (i) => round(ROUND.float32(ROUND.float32(values[i]) * scale)));
    },
  };
}
