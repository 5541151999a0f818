// The table's entries for the library's quantisation calls and filters.
import type { DType } from '../../../../numeric/dtype.ts';
import type { LocalTensor } from '../../ascendc/local-tensor.ts';
import { aiCores, FLOATS, HALF } from '../../ascendc/table/chips.ts';
import { overload, type ByChip, type Entries, type Parameter } from '../../ascendc/table/entry.ts';
import {
  flags,
  inCpp,
  LOCAL,
  NUMBER,
  optional,
  otherThan,
  struct,
  structWith,
  T,
  TMP,
  withAndWithoutTmp,
} from '../../ascendc/table/parameters.ts';
import { BYTES_MASK, BYTES_MASK_SELECTS, shapeInfo } from './select-forms.ts';

/** Only its element type tells the temporary buffer from a tensor of scales in the same place. */
const BUFFER: Parameter<LocalTensor> = inCpp(
  { ...TMP, matches: (value): value is LocalTensor => LOCAL.matches(value) && value.dtype === 'uint8' },
  'const LocalTensor<uint8_t>& sharedTmpBuffer',
  'sharedTmpBuffer',
);
const WITH_BUFFER = { sharedTmpBuffer: BUFFER };
const SCALES = otherThan(T, BUFFER);

const scalar = (name: string): Parameter<number> => inCpp(NUMBER, `__ks::Scalar ${name}`, name);
const chips = (types: readonly DType[], older: readonly DType[] = types): ByChip =>
  aiCores(older, { A2: types, 950: types, '310B': false, 910: false });
const BY_POLICY = 'by token or by group, as on the 950,';

const COUNT = optional(NUMBER);
const QUANT = { dst: { ...LOCAL, holds: ['int8' as const] }, src: T };
const WHOLE = { scale: NUMBER, offset: NUMBER, calCount: COUNT };
const WHOLE_TENSOR = { title: 'with one scale', chips: { ...chips(FLOATS), 910: FLOATS } };
const BY_CHANNEL = { scale: SCALES, offset: NUMBER, scaleCount: COUNT, calCount: COUNT };
const WITH_OFFSETS = { scale: SCALES, offset: T, scaleCount: COUNT, offsetCount: COUNT, calCount: COUNT };

const DEQUANT = { dst: T, src: { ...LOCAL, holds: ['int32'] } as const };
const DEQ_TENSOR = { deqScale: { ...LOCAL, holds: ['uint64', 'float32', 'bfloat16'] } as const };
const DEQ_SCALAR = { deqScale: scalar('deqScale') };
const DEQ_PARAMS = { params: struct('DequantParams'), modes: optional(flags('{ mode?: DeQuantMode }')) };
const DEQ_COUNT = { calCount: COUNT };

const ANTI = { dst: T, src: { ...LOCAL, holds: ['int8'] } as const };
const ANTI_TENSORS = { offset: T, scale: SCALES };
const ANTI_SCALARS = { offset: scalar('offset'), scale: NUMBER };
const antiRest = (
  passed: string,
): { k: Parameter<number>; shapeInfo: Parameter<object | undefined>; modes: Parameter<object | undefined> } => ({
  k: NUMBER,
  shapeInfo: inCpp(optional(struct('AntiQuantShapeInfo')), 'const AntiQuantShapeInfo& shapeInfo = {}', passed),
  modes: optional(flags('AntiQuantModes')),
});
const [AFTER_TENSORS, AFTER_SCALARS] = ['shapeInfo.__orShapeOf(scale)', 'shapeInfo.__orShapeOf({})'].map(antiRest);

export const QUANTISE_CALLS = {
  AscendQuant: {
    overloads: [
      overload({ ...QUANT, ...WITH_BUFFER, ...WHOLE }, WHOLE_TENSOR),
      overload({ ...QUANT, ...WHOLE }, WHOLE_TENSOR),
      overload({ ...QUANT, ...WITH_BUFFER, ...BY_CHANNEL }),
      overload({ ...QUANT, ...BY_CHANNEL }),
      overload({ ...QUANT, ...WITH_BUFFER, ...WITH_OFFSETS }),
      overload({ ...QUANT, ...WITH_OFFSETS }),
    ],
    chips: chips(FLOATS),
    templates: [],
    unmodelledFlags: ['config'],
  },
  AscendDequant: {
    overloads: [
      overload({ ...DEQUANT, ...DEQ_TENSOR, ...WITH_BUFFER, ...DEQ_PARAMS }),
      overload({ ...DEQUANT, ...DEQ_TENSOR, ...DEQ_PARAMS }),
      overload({ ...DEQUANT, ...DEQ_SCALAR, ...WITH_BUFFER, ...DEQ_PARAMS }),
      overload({ ...DEQUANT, ...DEQ_SCALAR, ...DEQ_PARAMS }),
      overload({ ...DEQUANT, ...DEQ_TENSOR, ...WITH_BUFFER, ...DEQ_COUNT }),
      overload({ ...DEQUANT, ...DEQ_TENSOR, ...DEQ_COUNT }),
    ],
    chips: chips([...FLOATS, 'bfloat16'], FLOATS),
    templates: ['typename dstT, typename scaleT, DeQuantMode mode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW'],
    unmodelled: {
      [BY_POLICY]: { dst: LOCAL, src: LOCAL, scale: LOCAL, offset: otherThan(LOCAL, BUFFER), para: structWith('m') },
    },
  },
  AscendAntiQuant: {
    overloads: [
      overload({ ...ANTI, ...ANTI_TENSORS, ...WITH_BUFFER, ...AFTER_TENSORS }),
      overload({ ...ANTI, ...ANTI_TENSORS, ...AFTER_TENSORS }),
      overload({ ...ANTI, scale: ANTI_TENSORS.scale, ...WITH_BUFFER, ...AFTER_TENSORS }),
      overload({ ...ANTI, ...ANTI_SCALARS, ...WITH_BUFFER, ...AFTER_SCALARS }),
      overload({ ...ANTI, ...ANTI_SCALARS, ...AFTER_SCALARS }),
      overload({ ...ANTI, scale: NUMBER, ...WITH_BUFFER, ...AFTER_SCALARS }),
    ],
    chips: chips(['float16', 'bfloat16'], HALF),
    templates: ['typename InputDataType, typename OutputDataType, bool isTranspose'],
    unmodelled: { [BY_POLICY]: { dst: LOCAL, src: LOCAL, scale: LOCAL, offset: LOCAL, para: structWith('m') } },
  },
  DropOut: {
    overloads: withAndWithoutTmp(
      { dst: T, src: T, mask: TMP },
      { keepProb: scalar('keepProb'), info: shapeInfo('DropOutShapeInfo'), modes: optional(flags('DropOutModes')) },
    ),
    chips: { ...chips(FLOATS), 950: [...FLOATS, 'bfloat16'] },
    unmodelledTypes: ['bfloat16'],
    templates: ['typename T, bool isInitBitMode = false, uint32_t dropOutMode = 0'],
  },
  SelectWithBytesMask: { ...BYTES_MASK, overloads: BYTES_MASK_SELECTS },
} as const satisfies Entries;
