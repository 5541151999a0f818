// The table's entries for the vector calls that do two or three steps in one.
import type { DType } from '../../../../numeric/dtype.ts';
import { WITH_DEQ_SCALE } from '../../ascendc/table/casts.ts';
import { aiCores, FLOATS, HALF, INT64S, INT8S } from '../../ascendc/table/chips.ts';
import { overload, type ByChip, type Entries } from '../../ascendc/table/entry.ts';
import {
  BINARY_REPEATS,
  BOOLEAN,
  COUNT,
  flags,
  inCpp,
  LOCAL,
  NUMBER,
  optional,
  struct,
  T,
  UNARY_REPEATS,
} from '../../ascendc/table/parameters.ts';
import { binary, MASK_OPTIONS, vectorCall, type Rest } from '../../ascendc/table/vector-call.ts';

/** Nothing is tolerated, since no released program has these calls. */
const STRICT: Rest = { tolerated: {}, unmodelledTypes: INT64S };
const NUMBERS: DType[] = [...FLOATS, 'int16'];
const chips = (types: readonly DType[], on950: readonly DType[], on310B: readonly DType[]): ByChip =>
  aiCores(types, { 950: [...types, ...on950], '310B': on310B, Kirin: false, 910: false });

/** The chips' types are those of the sources. `fused.ts` has the pairs. */
const NARROWING = { dst: LOCAL, src0: T, src1: T };
const withRelu = binary(chips(NUMBERS, INT64S, FLOATS), STRICT);
const withReluAndCast = vectorCall(NARROWING, BINARY_REPEATS, chips(NUMBERS, ['int64'], FLOATS), STRICT);

const DEQUANT = { dst: { ...LOCAL, holds: [...HALF, ...INT8S] }, src: T };
const DEQUANT_MODES = { modes: optional(flags('CastDequantModes')) };
const DEQUANT_FLAGS = 'bool isVecDeq = true, bool halfBlock = true';
const castDequant = {
  page: 'CastDequant',
  overloads: [
    overload({ ...DEQUANT, ...UNARY_REPEATS, ...DEQUANT_MODES }, undefined, [
      `typename T, typename U, bool isSetMask = true, ${DEQUANT_FLAGS}`,
    ]),
    overload({ ...DEQUANT, ...COUNT, ...DEQUANT_MODES }, undefined, [`typename T, typename U, ${DEQUANT_FLAGS}`]),
  ],
  chips: { A2: ['int16', 'int32'], 950: ['int16', 'int32'], '310P': ['int16'] },
} as const;

const INT32_TO_HALF = { ...NARROWING, dst: { ...LOCAL, holds: HALF } };

export const FUSED_CALLS = {
  AddRelu: withRelu,
  SubRelu: withRelu,
  AddReluCast: withReluAndCast,
  SubReluCast: withReluAndCast,
  MulCast: vectorCall({ ...NARROWING, dst: { ...LOCAL, holds: INT8S } }, BINARY_REPEATS, chips(HALF, [], HALF), STRICT),
  CastDequant: castDequant,
  CastDeq: castDequant,
  AddDeqRelu: {
    overloads: [
      overload({ ...INT32_TO_HALF, ...BINARY_REPEATS, ...MASK_OPTIONS }, undefined, [
        'typename T, typename U, bool isSetMask = true',
        'bool isSetMask',
      ]),
      overload({ ...INT32_TO_HALF, ...COUNT }),
    ],
    chips: { A2: ['int32'], 950: ['int32'], '310P': ['int32'] },
  },
  SetDeqScale: {
    overloads: [
      overload({ scale: NUMBER }),
      overload({ scale: NUMBER, offset: NUMBER, signMode: BOOLEAN }),
      overload({
        vdeq: { ...LOCAL, holds: ['uint64'] },
        vdeqInfo: inCpp(struct('VdeqInfo'), 'const VdeqInfo& vdeqInfo', 'vdeqInfo.__fields()'),
      }),
    ],
    chips: WITH_DEQ_SCALE,
    toleratesExtra: true,
  },
} as const satisfies Entries;
