// The table's entries for the maths library, and for the activations other than the Gelus.
import { aiCores, everyChip, FLOATS, INT16S, INT8S } from '../../ascendc/table/chips.ts';
import { overload, type Entries } from '../../ascendc/table/entry.ts';
import { flags, inCpp, NUMBER, optional, T, withAndWithoutTmp } from '../../ascendc/table/parameters.ts';

const OLDER = { '310B': false, 910: false } as const;
const REUSE = 'typename T, bool isReuseSource = false';

const COMMON = { chips: aiCores(FLOATS, OLDER), templates: [REUSE] };
const NO_KIRIN = { ...COMMON, chips: aiCores(FLOATS, { ...OLDER, Kirin: false }) };
/** Released programs run the activations on every chip, with a finding where it lacks them. */
const ACTIVATION = { ...COMMON, tolerated: everyChip(FLOATS) };
const IN_PLACE = { constraints: { inPlace: true } };
/** The 950 chooses an algorithm with a third template argument. */
const configured = (name: string): { templates: string[] } => ({
  templates: [`${REUSE}, const ${name}Config& config = __ks::usual<${name}Config>`],
});

const UNARY = { dst: T, src: T };
const BINARY = { dst: T, src0: T, src1: T };
const MODES = { modes: optional(flags('MathsModes')) };
const COUNTED = { count: NUMBER, ...MODES };
/** Without a count, a call works on all of its first source. */
const WHOLE = { count: optional(NUMBER), ...MODES };

const unary = { overloads: withAndWithoutTmp(UNARY, WHOLE) };
const counted = { overloads: withAndWithoutTmp(UNARY, COUNTED) };
const binary = { overloads: withAndWithoutTmp(BINARY, WHOLE) };
const logarithm = { ...COMMON, page: 'Log-79', overloads: [overload({ ...UNARY, ...WHOLE })] };
const clamp = { ...NO_KIRIN, overloads: withAndWithoutTmp(UNARY, { scalar: NUMBER, ...COUNTED }) };

const POWER_TYPES = [...FLOATS, 'int32'] as const;
const POWER_TYPES_OF_950 = [...INT8S, ...INT16S, 'uint32', 'bfloat16'] as const;
const GLU_TYPES = [...FLOATS, 'bfloat16'] as const;

export const MATHS_CALLS = {
  Sin: { ...COMMON, ...unary, ...configured('Sin') },
  Cos: { ...COMMON, ...unary, ...configured('Cos') },
  Tan: { ...COMMON, ...unary },
  Asin: { ...COMMON, ...unary },
  Acos: { ...COMMON, ...unary },
  Atan: { ...COMMON, ...unary, ...configured('Atan') },
  Sinh: { ...COMMON, ...unary },
  Cosh: { ...COMMON, ...unary },
  Tanh: { ...ACTIVATION, ...unary, ...configured('Tanh') },
  Asinh: { ...NO_KIRIN, ...unary },
  Acosh: { ...NO_KIRIN, ...unary },
  Atanh: { ...NO_KIRIN, ...unary },

  Log: logarithm,
  Log2: { ...logarithm, ...unary },
  Log10: logarithm,
  Power: {
    ...configured('Power'),
    chips: aiCores(POWER_TYPES, { ...OLDER, Kirin: false, 950: [...POWER_TYPES, ...POWER_TYPES_OF_950] }),
    unmodelledTypes: POWER_TYPES_OF_950,
    overloads: [
      ...binary.overloads,
      ...withAndWithoutTmp({ dst: T, src0: T, src1: NUMBER }, WHOLE),
      ...withAndWithoutTmp(
        { dst: T, src0: inCpp(NUMBER, '__ks::Scalar src0', 'src0'), src1: T },
        { count: optional(NUMBER), ...MODES },
      ),
    ],
  },

  Ceil: { ...NO_KIRIN, overloads: [...counted.overloads, overload({ a: NUMBER, b: NUMBER }, undefined, [])] },
  Floor: { ...COMMON, ...counted, chips: aiCores(FLOATS, { 910: false }) },
  Round: { ...NO_KIRIN, ...counted, ...IN_PLACE },
  Trunc: { ...NO_KIRIN, ...unary, ...IN_PLACE },
  Frac: { ...NO_KIRIN, ...unary },
  Fmod: { ...NO_KIRIN, ...binary, ...configured('Fmod') },
  Sign: {
    ...COMMON,
    ...unary,
    chips: aiCores(FLOATS, { ...OLDER, 950: [...FLOATS, 'int64'] }),
    unmodelledTypes: ['int64'],
  },
  ClampMax: clamp,
  ClampMin: clamp,
  Xor: { ...COMMON, ...binary, page: 'Xor-82', chips: aiCores(INT16S, { Kirin: false, 910: false }) },

  Erf: { ...ACTIVATION, ...unary, ...configured('Erf') },
  Erfc: { ...COMMON, ...unary },
  Lgamma: { ...NO_KIRIN, ...counted },
  Digamma: { ...NO_KIRIN, ...counted },

  Swish: {
    ...ACTIVATION,
    unlisted: ['Kirin'],
    overloads: [overload({ ...UNARY, dataSize: NUMBER, beta: NUMBER })],
  },
  Silu: { ...ACTIVATION, overloads: [overload({ ...UNARY, dataSize: NUMBER })] },
  Sigmoid: { ...ACTIVATION, ...unary, chips: aiCores(FLOATS, { '310B': false }) },
  GeGLU: { ...ACTIVATION, ...binary },
  SwiGLU: { ...ACTIVATION, overloads: withAndWithoutTmp({ ...BINARY, beta: NUMBER }, WHOLE) },
  ReGlu: {
    ...COMMON,
    chips: aiCores(FLOATS, { ...OLDER, A2: GLU_TYPES, 950: GLU_TYPES }),
    overloads: withAndWithoutTmp(BINARY, COUNTED),
  },
} as const satisfies Entries;
