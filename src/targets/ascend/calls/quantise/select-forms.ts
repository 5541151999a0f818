// The library's forms of Select, which has them beside its basic forms, and the parameters that the filters share.
import { FLOATS, INT16S, INT32S, INT8S } from '../../ascendc/table/chips.ts';
import { overload, type Overload, type Parameter } from '../../ascendc/table/entry.ts';
import { flags, inCpp, LOCAL, NUMBER, optional, struct, T, TMP } from '../../ascendc/table/parameters.ts';

/** `type` is the vendor's struct. */
export const shapeInfo = (type: string): Parameter<object> =>
  inCpp(struct('MaskShapeInfo'), `const ${type}& info`, 'info.__fields()');

export const BYTES_MASK = { page: 'Select-95', chips: { A2: FLOATS, 950: FLOATS, '310P': FLOATS } };

const SUPPORT: Overload['support'] = { ...BYTES_MASK, title: 'of the library' };
const TEMPLATES = ['typename T, typename U, bool isReuseMask = true'];
const REST = {
  mask: { ...LOCAL, holds: [...INT8S, ...INT16S, ...INT32S] },
  sharedTmpBuffer: TMP,
  info: shapeInfo('SelectWithBytesMaskShapeInfo'),
  modes: optional(flags('SelectModes')),
};

export const BYTES_MASK_SELECTS = [
  overload({ dst: T, src0: T, src1: NUMBER, ...REST }, SUPPORT, TEMPLATES),
  overload({ dst: T, src0: inCpp(NUMBER, '__ks::Scalar src0', 'src0'), src1: T, ...REST }, SUPPORT, TEMPLATES),
] as const;
