// The table's entries for the calls that work element by element.
import type { DType } from '../../../../numeric/dtype.ts';
import { BYTES_MASK_SELECTS } from '../../calls/quantise/select-forms.ts';
import { CMPMODE, RoundMode, SELMODE } from '../enums.ts';
import { aiCores, everyChip, FLOATS, HALF, INT16S, INT32S, INT64S, INT8S, INTEGERS } from './chips.ts';
import { overload, type ByChip, type Entry, type Overload, type Parameters, type Support } from './entry.ts';
import {
  BINARY_REPEATS,
  BOOLEAN,
  COUNT,
  DTYPE,
  flags,
  LOCAL,
  MASK,
  memberOf,
  NUMBER,
  optional,
  struct,
  T,
  TMP,
  U,
  UNARY_REPEATS,
} from './parameters.ts';
import { binary, MASK_OPTIONS, unary, UNARY, vectorCall, WITH_SCALAR, withScalar, type Rest } from './vector-call.ts';

const NUMBERS: DType[] = [...FLOATS, 'int16', 'int32'];
const WITH_BFLOAT: DType[] = [...FLOATS, 'bfloat16'];
const EVERY_NUMBER: DType[] = [...WITH_BFLOAT, ...INTEGERS];

/** The 950's forms that take a scalar first, or take it from a tensor. `tail` is what follows the two operands. */
const scalarAnywhere = (tail: Parameters = {}): Rest => ({
  unmodelled: {
    'with its scalar first, as on the 950,': { dst: LOCAL, scalar: NUMBER, src: LOCAL, ...tail },
    'with its scalar in a tensor, as on the 950,': { dst: LOCAL, src: LOCAL, scalar: LOCAL, ...tail },
  },
});

const arithmetic = (on950: readonly DType[]): ByChip => aiCores(NUMBERS, { 950: on950, 910: [...FLOATS, 'int32'] });
const SCALAR_ON_950: DType[] = [...NUMBERS, 'bfloat16', ...INT64S];
const extremeWithScalar = withScalar(
  aiCores(NUMBERS, { 950: [...SCALAR_ON_950, ...INT8S], 910: false }),
  scalarAnywhere(),
);
const bitwise = binary(aiCores(INT16S, { 950: INTEGERS }));
const mulAddRelu = binary(aiCores(FLOATS, { 950: [...FLOATS, ...INT64S], Kirin: false, 910: false }), {
  page: 'MulAddRelu',
});

const SHIFTS = aiCores([...INT16S, ...INT32S], { 950: INTEGERS, '310P': false, 910: false });
const SHIFT: Rest = {
  constraints: { roundsOn: ['A2'], shiftsAnyDistanceOn: ['950'] },
  unlisted: ['Kirin'],
  unmodelled: { 'with a tensor of distances, as on the 950,': { dst: LOCAL, src0: LOCAL, src1: LOCAL } },
};

const exp = unary(aiCores(FLOATS));
const LIBRARY_EXP: Overload['support'] = {
  title: 'of the library',
  page: 'Exp-81',
  chips: aiCores(FLOATS, { Kirin: false, '310B': false, '310P': false, 910: false }),
};
const EXP_MODES = { count: NUMBER, modes: flags('ExpModes') };
const EXP_TEMPLATES = ['typename T, uint8_t taylorExpandLevel, bool isReuseSource = false'];

const axpy = vectorCall(
  { dst: T, src: U, scalar: NUMBER },
  UNARY_REPEATS,
  aiCores(FLOATS, { 950: [...WITH_BFLOAT, ...INT64S] }),
  {
    constraints: { widensOn: ['A2', '950', 'Kirin', '310B', '310P', '910'] },
    unmodelledFlags: ['isReuseSource'],
  },
);
const LIBRARY_AXPY: Overload['support'] = {
  title: 'of the library',
  page: 'Axpy-80',
  chips: aiCores(FLOATS, { '310B': false, 910: false }),
  unlisted: ['Kirin'],
};

const CMP_MODE = { mode: memberOf('CMPMODE', CMPMODE) };
const WIDE_BITS: DType[] = ['uint16', 'uint32', 'uint64'];

/** `chips` is for all relations. A2, A3 and the Kirins also test int32 for equality. */
function comparison(chips: ByChip, moreForEquality: ByChip = {}): Rest {
  const withInt32 = [...FLOATS, 'int32' as const];
  return {
    modes: {
      EQ: { chips: { ...chips, A2: withInt32, Kirin: withInt32, ...moreForEquality }, tolerated: everyChip(withInt32) },
    },
    constraints: { wholeRepeats: true, inPlace: false },
  };
}

const COMPARES = aiCores(FLOATS, { 950: EVERY_NUMBER, '310B': [...FLOATS, ...INT16S, ...INT32S], 910: false });
const compares = vectorCall(
  { dst: { ...TMP, tolerates: WIDE_BITS }, src: T, scalar: NUMBER, ...CMP_MODE },
  UNARY_REPEATS,
  COMPARES,
  { page: 'Compares', ...comparison(COMPARES, { 950: [...EVERY_NUMBER, 'float64'] }), ...scalarAnywhere(CMP_MODE) },
);
const COMPARE = aiCores(FLOATS, { 950: [...EVERY_NUMBER, 'float64'] });

// The manual leaves int8 out. The vendor's code checks that only in a debug build, and real kernels pass Compare's int8 mask.
const SELECT = { dst: T, selMask: { ...LOCAL, holds: ['uint8' as const, 'int8' as const, ...WIDE_BITS] }, src0: T };
const SEL_MODE = { mode: memberOf('SELMODE', SELMODE) };
const SELECTS = aiCores(FLOATS, { 950: EVERY_NUMBER, Kirin: [...FLOATS, ...INT8S, ...INT16S, ...INT32S] });
const selectTensors = vectorCall({ ...SELECT, src1: T, ...SEL_MODE }, BINARY_REPEATS, SELECTS, {
  unmodelled: {
    'with its scalar first, as on the 950,': { dst: LOCAL, selMask: LOCAL, src0: NUMBER, src1: LOCAL, ...SEL_MODE },
  },
});
const selectScalar = vectorCall({ ...SELECT, src1: NUMBER, ...SEL_MODE }, BINARY_REPEATS, SELECTS);

const IN_REGISTER: Overload['support'] = {
  title: 'with the compare register',
  page: 'SetCmpMask(ISASI)',
  chips: { A2: FLOATS, 950: FLOATS, '310P': FLOATS },
};
const REGISTER_REPEATS = { repeatTime: NUMBER, params: BINARY_REPEATS.params };
const SELECTS_BY_REGISTER = [
  overload({ ...SELECT, ...REGISTER_REPEATS }, IN_REGISTER, ['typename T, typename U']),
  overload({ dst: T, src0: T, src1: T, ...REGISTER_REPEATS, modes: flags('{ selMode: SELMODE }') }, IN_REGISTER, [
    'typename T, SELMODE selMode',
  ]),
] as const;

const compare = vectorCall(
  { dst: { ...LOCAL, holds: ['uint8', 'int8'], tolerates: WIDE_BITS }, src0: T, src1: T, ...CMP_MODE },
  BINARY_REPEATS,
  COMPARE,
  comparison(COMPARE),
);

const FILL = { dst: T, scalar: NUMBER };
const FILLED: DType[] = [...FLOATS, ...INT16S, ...INT32S];
const FILLS_TOLERATED: Support['tolerated'] = everyChip(FILLED, {
  Kirin: [...FILLED, 'bfloat16'],
  '310B': [...FILLED, 'bfloat16'],
});

export const ELEMENTWISE_CALLS = {
  Abs: unary(aiCores(FLOATS, { 950: [...NUMBERS, 'int8', 'int64'], '310B': [...FLOATS, 'int16'] })),
  Exp: {
    ...exp,
    overloads: [
      exp.overloads[0],
      // With a count, a second template argument makes it the library's.
      { ...exp.overloads[1], templates: ['typename T'] },
      overload({ ...UNARY, sharedTmpBuffer: TMP, ...EXP_MODES }, LIBRARY_EXP, EXP_TEMPLATES),
      overload({ ...UNARY, ...EXP_MODES }, LIBRARY_EXP, EXP_TEMPLATES),
    ],
  },
  Ln: unary(aiCores(FLOATS)),
  Sqrt: unary(aiCores(FLOATS)),
  Reciprocal: unary(aiCores(FLOATS, { 950: [...FLOATS, ...INT64S] }), { unmodelledTypes: INT64S }),
  Rsqrt: unary(aiCores(FLOATS)),
  Relu: unary(aiCores([...FLOATS, 'int32'], { 950: [...FLOATS, 'int32', 'int64'], 910: HALF })),
  Not: unary(aiCores(INT16S, { 950: [...FLOATS, ...INTEGERS] })),

  Add: binary(arithmetic(EVERY_NUMBER)),
  Sub: binary(arithmetic(EVERY_NUMBER)),
  Mul: binary(arithmetic([...WITH_BFLOAT, ...INT16S, ...INT32S, ...INT64S])),
  Div: binary(aiCores(FLOATS, { 950: [...FLOATS, ...INT16S, ...INT32S, ...INT64S] })),
  Max: binary(arithmetic(EVERY_NUMBER)),
  Min: binary(arithmetic(EVERY_NUMBER)),
  And: bitwise,
  Or: bitwise,
  FusedMulAdd: binary(aiCores(FLOATS, { 950: [...WITH_BFLOAT, ...INT64S], 910: false })),
  MulAddRelu: mulAddRelu,
  FusedMulAddRelu: mulAddRelu,
  MulAddDst: vectorCall(
    { dst: T, src0: U, src1: U },
    BINARY_REPEATS,
    aiCores(FLOATS, { 950: [...FLOATS, ...INT64S], '310B': [...FLOATS, ...INT16S, ...INT32S], 910: false }),
    { constraints: { widensOn: ['A2', '950', 'Kirin', '310P'] } },
  ),

  Adds: withScalar(aiCores(NUMBERS, { 950: [...SCALAR_ON_950, ...INT8S], 910: FLOATS }), scalarAnywhere()),
  Muls: withScalar(aiCores(NUMBERS, { 950: SCALAR_ON_950, 910: FLOATS }), scalarAnywhere()),
  Maxs: extremeWithScalar,
  Mins: extremeWithScalar,
  LeakyRelu: withScalar(aiCores(FLOATS, { 910: false })),
  Axpy: {
    ...axpy,
    overloads: [
      ...axpy.overloads,
      overload({ dst: T, src: U, scalar: NUMBER, sharedTmpBuffer: TMP, ...COUNT }, LIBRARY_AXPY, [
        'typename T, typename U, bool isReuseSource = false',
      ]),
    ],
  },
  ShiftLeft: withScalar(SHIFTS, SHIFT),
  ShiftRight: vectorCall(WITH_SCALAR, { ...UNARY_REPEATS, roundEn: optional(BOOLEAN) }, SHIFTS, SHIFT, MASK_OPTIONS),

  Compare: {
    ...compare,
    overloads: [
      ...compare.overloads,
      overload(
        { src0: T, src1: T, ...CMP_MODE, mask: MASK, params: BINARY_REPEATS.params, ...MASK_OPTIONS },
        { ...IN_REGISTER, page: 'Compare（结果存入寄存器）' },
      ),
    ],
  },
  Compares: compares,
  CompareScalar: compares,
  Select: {
    ...selectTensors,
    overloads: [...selectTensors.overloads, ...selectScalar.overloads, ...SELECTS_BY_REGISTER, ...BYTES_MASK_SELECTS],
  },

  // `casts.ts` has its pairs of types.
  Cast: {
    ...vectorCall({ dst: LOCAL, src: LOCAL, mode: memberOf('RoundMode', RoundMode) }, UNARY_REPEATS, aiCores([])),
    unmodelled: {
      'of a scalar': { value: NUMBER },
      'of a scalar to a given type': { from: DTYPE, to: DTYPE, mode: memberOf('RoundMode', RoundMode) },
    },
  },
  // For the Kirins the manual lists only half, and the vendor's headers take all of these.
  Duplicate: {
    ...vectorCall(
      FILL,
      { mask: MASK, repeatTime: NUMBER, dstBlockStride: NUMBER, dstRepeatStride: NUMBER },
      aiCores([...FILLED, 'bfloat16'], { 950: EVERY_NUMBER, Kirin: FILLED }),
      { tolerated: FILLS_TOLERATED },
    ),
    toleratedForms: [
      overload({ ...FILL, ...UNARY_REPEATS }),
      overload({
        ...FILL,
        mask: MASK,
        repeatTime: NUMBER,
        dstBlockStride: optional(NUMBER),
        dstRepeatStride: optional(NUMBER),
      }),
    ],
    unmodelled: { 'with its scalar in a tensor, as on the 950,': { dst: LOCAL, src: LOCAL } },
  },
  Brcb: {
    overloads: [overload({ ...UNARY, repeatTime: NUMBER, params: struct('BrcbRepeatParams') })],
    chips: { A2: [...FILLED, 'bfloat16'], 950: EVERY_NUMBER, Kirin: [...FLOATS, 'uint16', 'uint32'], '310P': FILLED },
    tolerated: FILLS_TOLERATED,
    constraints: { inPlace: false },
    toleratesExtra: true,
  },
} as const satisfies Record<string, Entry>;
