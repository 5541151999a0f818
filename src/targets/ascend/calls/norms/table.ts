// The table's entries for the softmax family and the norms.
import type { LocalTensor } from '../../ascendc/local-tensor.ts';
import { aiCores, everyChip, FLOATS, HALF } from '../../ascendc/table/chips.ts';
import { overload, type Entries, type Parameter } from '../../ascendc/table/entry.ts';
import {
  BOOLEAN,
  flags,
  inCpp,
  LOCAL,
  NUMBER,
  optional,
  struct,
  structLike,
  T,
  TMP,
  U,
  withAndWithoutTmp,
} from '../../ascendc/table/parameters.ts';

const FLOAT = { ...LOCAL, holds: ['float32' as const] };
/** For the calls in which another tensor may stand in its place. */
const BYTES_ONLY: typeof TMP = {
  ...TMP,
  matches: (value): value is LocalTensor => LOCAL.matches(value) && value.dtype === 'uint8',
};

const WITH_KIRIN = aiCores(FLOATS, { '310B': false, 910: false });
const CHIPS = aiCores(FLOATS, { Kirin: false, '310B': false, 910: false });
const WITH_310B = aiCores(FLOATS, { Kirin: false, 910: false });
const WITH_BFLOAT = {
  chips: { ...CHIPS, 950: [...FLOATS, 'bfloat16' as const] },
  unmodelledTypes: ['bfloat16' as const],
};
/** With half data, which is U, the tensors of T may be float. */
const WIDENS = { constraints: { widensOn: ['A2', '950', 'Kirin', '310B', '310P'] } } as const;

const bools = (...names: string[]): string => names.map((name) => `bool ${name} = false`).join(', ');
const head = (...names: string[]): string => `typename T, ${bools(...names)}`;
const CONFIG = 'const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG';
const SOFTMAX_HEAD = `${head('isReuseSource', 'isBasicBlock', 'isDataFormatNZ')}, ${CONFIG}`;
const FLASH_FLAGS = `${bools('isUpdate', 'isReuseSource', 'isBasicBlock', 'isDataFormatNZ')}, ${CONFIG}`;

/** A struct, and the template flags. */
type Trailing<K extends string> = Record<K, Parameter<object>> & { modes: Parameter<object | undefined> };

const SOFTMAX_MODES = { modes: optional(flags('SoftmaxModes')) };
/** In C++ a tiling comes first, and in two calls a switch stands between it and the shape. */
const softMaxShape = (tiling: string, config: string = ''): Trailing<'shape'> => ({
  shape: inCpp(
    struct('SoftMaxShapeInfo'),
    `${tiling}const SoftMaxShapeInfo& shape = {}`,
    `__ks::softMaxRows(src, tiling, shape${config})`,
  ),
  ...SOFTMAX_MODES,
});
const TILING = 'const tiling::SoftMaxTiling& tiling, ';
const SHAPE = softMaxShape(TILING);
const CONFIGURED = softMaxShape(TILING, ', config');
const switchAfterTiling = (name: string): typeof BOOLEAN => inCpp(BOOLEAN, `${TILING}bool ${name} = false`, name);

const SOFTMAX = { dst: U, sum: T, max: T, src: U };
const FLASH_REST = { expSum: T, max: T, src: U, expMax: U, inExpSum: T, inMax: T };
const FLASH_WITH_MAX = { dst: U, outReduceMax: T, ...FLASH_REST };
const GRADIENT = { dst: T, grad: T, src: T };

const NORM_MODES = { modes: optional(flags('NormModes')) };
/** The shape is some of the fields of a tiling. */
const tiled = (type: string, tiling: string, fields: string, more: string = ''): Trailing<'shape'> => ({
  shape: inCpp(
    struct(type),
    `const tiling::${tiling}& tiling${more}`,
    `__ks::listOf(${fields.replace(/\w+/g, 'tiling.$&')})`,
  ),
  ...NORM_MODES,
});
const ROWS = 'bLength, sLength, hLength, originalHLength';
const rowsIn = (tiling: string, split: string = 'bsCurLength'): Trailing<'shape'> =>
  tiled('NormShape', tiling, `${ROWS}, ${split}`);
const paraOf = (type: string, cpp: string = type, more: string = ''): Trailing<'para'> => ({
  para: inCpp(
    structLike(type, ['aLength', 'rnLength'], () => cpp !== 'LayerNormPara'),
    `const ${cpp}& para${more}`,
    'para.__fields()',
  ),
  ...NORM_MODES,
});

const EPSILON = { epsilon: NUMBER };
const LAYER_NORM = { dst: T, mean: T, variance: T, src: T, gamma: T, beta: T };
const SCALED = { src: U, gamma: T, beta: T };
const normalizeHead = (config: string): string[] => [
  `typename U, typename T = void, ${bools('isReuseSource')}, const ${config}`,
];
const WELFORD = { mean: FLOAT, variance: FLOAT, inMean: FLOAT, inVariance: FLOAT };
const WITH_COUNTS = { ...WELFORD, counts: { ...LOCAL, holds: ['int32' as const] } };

export const NORMS_CALLS = {
  SoftMax: {
    chips: aiCores(FLOATS, { 910: false }),
    tolerated: everyChip(FLOATS),
    ...WIDENS,
    overloads: [
      ...withAndWithoutTmp(SOFTMAX, CONFIGURED, undefined, [SOFTMAX_HEAD]),
      ...withAndWithoutTmp({ dst: T, src: T }, CONFIGURED, undefined, [
        `${head('isReuseSource', 'isBasicBlock')}, ${CONFIG}`,
      ]),
    ],
  },
  SimpleSoftMax: {
    chips: WITH_310B,
    ...WIDENS,
    templates: [SOFTMAX_HEAD],
    overloads: withAndWithoutTmp({ dst: U, inSum: T, inMax: T, src: U }, CONFIGURED),
  },
  LogSoftMax: {
    chips: CHIPS,
    templates: [head('isReuseSource', 'isDataFormatNZ')],
    overloads: [
      overload({
        dst: T,
        sum: T,
        max: T,
        src: T,
        sharedTmpBuffer: TMP,
        ...softMaxShape('const tiling::LogSoftMaxTiling& tiling, '),
      }),
    ],
  },
  AdjustSoftMaxRes: {
    chips: WITH_KIRIN,
    templates: [],
    overloads: [
      overload({
        softMaxRes: T,
        max: { ...LOCAL, holds: FLOATS },
        from: NUMBER,
        to: NUMBER,
        shape: struct('SoftMaxShapeInfo'),
        modes: optional(flags('AdjustSoftMaxResModes')),
      }),
    ],
  },
  SoftmaxFlash: {
    chips: WITH_KIRIN,
    ...WIDENS,
    templates: [head('isReuseSource', 'isBasicBlock')],
    overloads: withAndWithoutTmp(
      { ...SOFTMAX, expMax: U, inSum: T, inMax: T },
      { isUpdate: switchAfterTiling('isUpdate'), ...softMaxShape('') },
    ),
  },
  SoftmaxFlashV2: {
    chips: aiCores(FLOATS, { 910: false }),
    ...WIDENS,
    templates: [`typename T, ${FLASH_FLAGS}`],
    overloads: [
      overload({ dst: U, ...FLASH_REST, ...CONFIGURED }),
      overload({ dst: U, ...FLASH_REST, sharedTmpBuffer: BYTES_ONLY, ...CONFIGURED }),
      // C++ reaches it through the declaration of the form above.
      overload({ ...FLASH_WITH_MAX, ...CONFIGURED }, undefined, []),
      overload({ ...FLASH_WITH_MAX, sharedTmpBuffer: TMP, ...CONFIGURED }),
    ],
  },
  SoftmaxFlashV3: {
    chips: { A2: HALF, 950: HALF },
    templates: [`typename T, typename U, ${FLASH_FLAGS}`],
    overloads: withAndWithoutTmp(
      {
        dst: T,
        mean: FLOAT,
        expSum: FLOAT,
        max: FLOAT,
        src: T,
        expMax: T,
        inMean: FLOAT,
        inExpSum: FLOAT,
        inMax: FLOAT,
      },
      {
        params: inCpp(
          struct('SoftMaxParams'),
          `${TILING}const SoftMaxParams& params`,
          '__ks::softMaxParams(src, tiling, params)',
        ),
        ...SOFTMAX_MODES,
      },
    ),
  },
  SoftmaxGrad: {
    chips: WITH_310B,
    templates: [head('isReuseSource', 'isDataFormatNZ')],
    overloads: withAndWithoutTmp(GRADIENT, { isFront: switchAfterTiling('isFront'), ...softMaxShape('') }),
  },
  SoftmaxGradFront: {
    chips: WITH_310B,
    templates: [head('isBasicBlock', 'isDataFormatNZ')],
    overloads: withAndWithoutTmp(GRADIENT, SHAPE),
  },

  RmsNorm: {
    chips: WITH_KIRIN,
    tolerated: everyChip(FLOATS),
    templates: [head('isBasicBlock')],
    overloads: withAndWithoutTmp(
      { dst: T, src: T, gamma: T },
      { ...EPSILON, ...rowsIn('RmsNormTiling', 'mainBsLength') },
    ),
  },
  LayerNorm: {
    chips: CHIPS,
    tolerated: everyChip(FLOATS),
    ...WIDENS,
    templates: [head('isReuseSource')],
    overloads: [
      ...withAndWithoutTmp(
        { dst: U, mean: FLOAT, rstd: FLOAT, ...SCALED, ...EPSILON },
        paraOf('LayerNormPara', 'LayerNormPara', ', const tiling::LayerNormSeparateTiling&'),
        { title: 'with rstd', page: 'LayerNorm', ...WITH_BFLOAT },
        normalizeHead('LayerNormConfig& config = LNCFG_NORM'),
      ),
      ...withAndWithoutTmp(LAYER_NORM, { ...EPSILON, ...rowsIn('LayerNormTiling') }),
    ],
  },
  Normalize: {
    ...WITH_BFLOAT,
    ...WIDENS,
    templates: normalizeHead('NormalizeConfig& config = NLCFG_NORM'),
    overloads: withAndWithoutTmp(
      { dst: U, rstd: FLOAT, mean: FLOAT, variance: FLOAT, ...SCALED },
      { ...EPSILON, ...paraOf('LayerNormPara', 'NormalizePara') },
    ),
  },
  DeepNorm: {
    chips: CHIPS,
    templates: [head('isReuseSource', 'isBasicBlock')],
    overloads: withAndWithoutTmp(
      { dst: T, mean: T, variance: T, src: T, gx: T, beta: T, gamma: T },
      { alpha: inCpp(NUMBER, '__ks::Scalar alpha', 'alpha'), ...EPSILON, ...rowsIn('DeepNormTiling') },
    ),
  },
  LayerNormGrad: {
    chips: CHIPS,
    templates: [head('isReuseSource')],
    overloads: withAndWithoutTmp(
      { pdX: T, resForGamma: T, dy: T, src: T, variance: T, mean: T, gamma: T },
      { ...EPSILON, ...tiled('NormShape', 'LayerNormGradTiling', ROWS, ', const LayerNormGradShapeInfo& = {}') },
    ),
  },
  LayerNormGradBeta: {
    chips: CHIPS,
    templates: [head('isReuseSource')],
    overloads: withAndWithoutTmp({ pdGamma: T, pdBeta: T, resForGamma: T, dy: T }, rowsIn('LayerNormGradBetaTiling')),
  },
  GroupNorm: {
    chips: { A2: FLOATS, 950: FLOATS },
    templates: [head('isReuseSource')],
    overloads: withAndWithoutTmp(LAYER_NORM, {
      ...EPSILON,
      ...tiled('GroupNormShape', 'GroupNormTiling', 'n, c, hw, g'),
    }),
  },
  BatchNorm: {
    chips: CHIPS,
    templates: [head('isReuseSource', 'isBasicBlock')],
    overloads: withAndWithoutTmp(LAYER_NORM, {
      ...EPSILON,
      ...tiled('BatchNormShape', 'BatchNormTiling', 'originalBLength, meanVarSize'),
    }),
  },
  WelfordUpdate: {
    ...WITH_BFLOAT,
    templates: [
      `typename T, typename U, ${bools('isReuseSource')}, const WelfordUpdateConfig& config = WFUPDATE_DEFAULT_CFG`,
    ],
    overloads: withAndWithoutTmp({ ...WELFORD, src: T }, paraOf('WelfordUpdateParam')),
  },
  WelfordFinalize: {
    chips: aiCores([], { Kirin: false, '310B': false, 910: false }),
    templates: [`${bools('isReuseSource')}, const WelfordFinalizeConfig& config = WFFINALIZE_DEFAULT_CFG`],
    overloads: [
      overload({ ...WELFORD, ...paraOf('WelfordFinalizePara') }),
      overload({ ...WELFORD, sharedTmpBuffer: BYTES_ONLY, ...paraOf('WelfordFinalizePara') }),
      // C++ reaches it through the declaration of the form above.
      overload({ ...WITH_COUNTS, ...paraOf('WelfordFinalizePara') }, undefined, []),
      overload({ ...WITH_COUNTS, sharedTmpBuffer: TMP, ...paraOf('WelfordFinalizePara') }),
    ],
  },
} as const satisfies Entries;
