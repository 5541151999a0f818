// Cast's pairs of types on each chip, with their rounding modes, from Cast.md. Where that page disagrees with the
// vendor's own implementation (kernel_operator_vec_vconv_impl.h for each chip), this follows the implementation.
import { EXACT, LOSSY, NAMED, type Casts } from '../../conversion.ts';
import type { Family } from '../../devices.ts';
import type { RoundMode } from '../enums.ts';
import type { ByChip } from './entry.ts';

const ANY: RoundMode[] = [...LOSSY, 'CAST_ODD'];
const NO_RINT = LOSSY.filter((mode) => mode !== 'CAST_RINT');

const A2 = {
  float16: { float32: EXACT, int8: LOSSY, uint8: LOSSY, int16: NAMED, int32: NAMED },
  bfloat16: { float32: EXACT, int32: NAMED },
  float32: { float16: ANY, bfloat16: NAMED, float32: NAMED, int16: NAMED, int32: NAMED, int64: NAMED },
  int8: { float16: EXACT },
  uint8: { float16: EXACT },
  int16: { float16: LOSSY, float32: EXACT },
  // To half, the mode is ignored.
  int32: { float16: ANY, float32: LOSSY, int16: EXACT, int64: EXACT },
  int64: { float32: NAMED, int32: EXACT },
} satisfies Casts;

/** The chips that work in vector registers convert between most integer types. */
const INTEGERS = {
  int8: { ...A2.int8, int16: EXACT, int32: EXACT },
  uint8: { ...A2.uint8, uint16: EXACT, uint32: EXACT },
  int16: { ...A2.int16, uint8: EXACT, int32: EXACT, uint32: EXACT },
  uint16: { uint8: EXACT, uint32: EXACT },
  uint32: { uint8: EXACT, int16: EXACT, uint16: EXACT },
} satisfies Casts;

// The page has float to int64 for these two, where the implementation has float to int32.
const ASCEND_910 = {
  float16: { float32: EXACT, int8: NO_RINT, uint8: NO_RINT, int32: NAMED },
  float32: { float16: ['CAST_NONE', 'CAST_ODD'], int32: NAMED },
  int8: A2.int8,
  uint8: A2.uint8,
  int32: { float32: EXACT },
} satisfies Casts;

export const CASTS_BY_CHIP: { readonly [F in Family]?: Casts } = {
  A2,
  950: {
    ...A2,
    ...INTEGERS,
    float16: { ...A2.float16, bfloat16: NAMED },
    bfloat16: { ...A2.bfloat16, float16: NAMED },
    int32: { ...A2.int32, uint8: EXACT, uint16: EXACT },
    int64: { ...A2.int64, float64: NAMED },
    float64: { bfloat16: NAMED, float32: NAMED, int32: ['CAST_TRUNC'], int64: ['CAST_TRUNC'] },
  },
  // The page lists five casts. The two with bfloat16 are from there, and the rest are the implementation's.
  Kirin: {
    ...INTEGERS,
    float16: { float16: LOSSY, float32: EXACT, int8: LOSSY, uint8: LOSSY, int16: LOSSY, int32: LOSSY },
    bfloat16: { float32: EXACT },
    float32: { float16: ANY, bfloat16: ['CAST_ROUND'], float32: LOSSY, int16: LOSSY, int32: LOSSY },
    int32: { float16: LOSSY, float32: LOSSY, uint8: EXACT, int16: EXACT, uint16: EXACT },
  },
  '310B': { ...A2, int32: { ...A2.int32, float16: EXACT } },
  '310P': {
    ...ASCEND_910,
    float16: { ...ASCEND_910.float16, int16: ['CAST_RINT'] },
    int16: { float16: EXACT },
    int32: { float16: ANY, float32: EXACT, int16: EXACT },
  },
  910: ASCEND_910,
};

const INT4_AND_HALF = { 'int4 to float16': EXACT, 'float16 to int4': LOSSY };

export const INT4_CASTS: { readonly [F in Family]?: Partial<Record<string, readonly RoundMode[]>> } = {
  A2: INT4_AND_HALF,
  950: { ...INT4_AND_HALF, 'int4 to int16': EXACT, 'int4 to bfloat16': EXACT, 'int16 to int4': EXACT },
  '310P': { 'float16 to int4': EXACT },
};

/** The chips that have SetDeqScale. */
export const WITH_DEQ_SCALE: ByChip = { A2: [], 950: [], '310P': [] };
