// Fixpipe, and the DataCopy that does the same with its settings in registers.
import { checkOptions } from '../../../numeric/arguments.ts';
import { BYTES } from '../../../numeric/dtype.ts';
import { checkEnum, CO2Layout, QuantMode_t } from '../ascendc/enums.ts';
import type { AnyTensor, GlobalTensor } from '../ascendc/global-tensor.ts';
import type { LocalTensor } from '../ascendc/local-tensor.ts';
import { UINT16_MAX, UINT32_MAX } from '../ascendc/parameters.ts';
import { CUBE_CALLS } from '../ascendc/table/cube.ts';
import { resolverOf, type Resolved } from '../ascendc/table/resolve.ts';
import type { Block } from '../block.ts';
import { BLOCK_BYTES } from '../cost.ts';
import { traitsOf } from './chip.ts';
import { flag, IGNORED, INNER, OFF, oneOf, structOfFields, upTo, WORD, type Field } from './fields.ts';
import { issueDrain, type DrainRequest } from './issue-drain.ts';
import { checkSpace, SUM_FRACTAL_BYTES } from './operands.ts';
import { stateOf } from './state.ts';
import type { BraceList, FixpipeConfig, FixpipeParamsArch3510, FixpipeParamsV220 } from './structs.ts';

const resolve = resolverOf(CUBE_CALLS);

const MODE: Field<QuantMode_t> = {
  initial: 'NoQuant',
  fits: () => false,
  read: (value, what) => checkEnum(value, what, QuantMode_t),
};
const UNIT_FLAG = oneOf(0, 2, 3);
const SIZES = { nSize: upTo(4095), mSize: upTo(UINT16_MAX), srcStride: upTo(UINT16_MAX), dstStride: upTo(UINT32_MAX) };
const TREATMENT = {
  reluEn: flag(),
  quantPre: MODE,
  deqScalar: { ...WORD, initial: undefined } as Field<bigint | undefined>,
};
const MATRICES = { ndNum: upTo(UINT16_MAX, 1), srcNdStride: upTo(UINT16_MAX), dstNdStride: upTo(UINT16_MAX) };
const LAST = { unitFlag: UNIT_FLAG, isChannelSplit: flag() };

const V220 = structOfFields({ ...SIZES, ...TREATMENT, ...MATRICES, ...LAST });
const ARCH_3510 = structOfFields({
  ...SIZES,
  ...TREATMENT,
  ...LAST,
  params: INNER,
  dualDstCtl: OFF,
  subBlockId: IGNORED,
});
const NZ_TO_ND = structOfFields({ ...MATRICES, dstNdStride: upTo(UINT32_MAX) });
const NZ_TO_DN = structOfFields({
  dnNum: upTo(UINT16_MAX, 1),
  srcNzMatrixStride: upTo(UINT16_MAX),
  dstDnMatrixStride: upTo(UINT32_MAX),
  srcNzC0Stride: upTo(UINT16_MAX, 1),
});

/** The bytes that srcNdStride counts: a fractal on A2, and a row of 16 sums on the 950. */
const matrixUnitOf = ({ profile }: Block): number => (traitsOf(profile).hasNewerForms ? 64 : SUM_FRACTAL_BYTES);

type Fields = Omit<DrainRequest, 'block' | 'name' | 'dst' | 'src' | 'format' | 'scale'> & { deqScalar?: bigint };

function fieldsOf({ block, name, dst, params: given }: Resolved<'Fixpipe'>, format: CO2Layout): Fields {
  const { hasNewerForms } = traitsOf(block.profile);
  // The 950 takes the older struct too, and reads its fields in its own units.
  const units = { stripUnit: hasNewerForms ? BYTES[dst.dtype] : BLOCK_BYTES, matrixUnit: matrixUnitOf(block) };
  if (!('params' in given)) return { ...V220(block, name, given), ...units };
  if (!hasNewerForms) {
    throw block.core.fault(
      'not-on-device',
      `FixpipeParamsArch3510 is not available on ${block.profile.id}. Use FixpipeParamsV220.`,
    );
  }
  const fields = { ...ARCH_3510(block, name, given), ...units };
  if (format !== 'COLUMN_MAJOR') return { ...fields, ...NZ_TO_ND(block, name, fields.params) };
  const { dnNum, srcNzMatrixStride, dstDnMatrixStride, srcNzC0Stride } = NZ_TO_DN(block, name, fields.params);
  if (srcNzC0Stride !== 1) OFF.read(srcNzC0Stride, "Fixpipe's srcNzC0Stride", block);
  return { ...fields, ndNum: dnNum, srcNdStride: srcNzMatrixStride, dstNdStride: dstDnMatrixStride };
}

/** Copies sums from L0C to global memory, as a row-major matrix unless `config` says otherwise, and converts them. */
export function Fixpipe(
  dst: GlobalTensor,
  src: LocalTensor,
  params: FixpipeParamsV220 | FixpipeParamsArch3510 | BraceList,
  config?: FixpipeConfig,
): void;
/** Copies sums from L0C to L1, and converts them. */
export function Fixpipe(
  dst: LocalTensor,
  src: LocalTensor,
  params: FixpipeParamsV220 | FixpipeParamsArch3510 | BraceList,
  config?: FixpipeConfig,
): void;
/** To global memory, with a 64-bit scale word for each column. `scales` lies in L1. */
export function Fixpipe(
  dst: GlobalTensor,
  src: LocalTensor,
  scales: LocalTensor,
  params: FixpipeParamsV220 | FixpipeParamsArch3510 | BraceList,
  config?: FixpipeConfig,
): void;
/** To L1, with a 64-bit scale word for each column. `scales` lies in L1. */
export function Fixpipe(
  dst: LocalTensor,
  src: LocalTensor,
  scales: LocalTensor,
  params: FixpipeParamsV220 | FixpipeParamsArch3510 | BraceList,
  config?: FixpipeConfig,
): void;
export function Fixpipe(...args: unknown[]): void {
  const call = resolve('Fixpipe', args);
  const { block, name, dst, src, scales } = call;
  if (!block.runs('cube', name)) return;
  const config = checkOptions<FixpipeConfig>(call.config ?? {}, "Fixpipe's config", ['format']);
  const format = checkEnum(config.format ?? 'ROW_MAJOR', "Fixpipe's format", CO2Layout);
  if (scales) checkSpace(block, name, 'scales', scales, 'L1');
  const fields = fieldsOf(call, format);
  issueDrain({ ...fields, block, name, dst, src, format, scale: scales ?? fields.deqScalar });
}

const CO12DST = structOfFields({
  ...SIZES,
  quantPre: MODE,
  reluPre: upTo(3),
  channelSplit: flag(),
  nz2ndEn: flag(),
  unitFlag: UNIT_FLAG,
  sid: IGNORED,
  clipReluPre: OFF,
  eltWiseOp: OFF,
});

/** @internal */
export function copyOutOfL0C(block: Block, dst: AnyTensor, src: LocalTensor, given: object): void {
  const name = 'DataCopy';
  const { reluPre, channelSplit, nz2ndEn, ...fields } = CO12DST(block, name, given);
  if (reluPre > 1) OFF.read(reluPre, "DataCopy's reluPre", block);
  const { matrices, deqScalar, scales } = stateOf(block);
  if (nz2ndEn && !matrices) {
    throw block.core.fault(
      'invalid-value',
      'DataCopy with nz2ndEn takes its matrices from SetFixpipeNz2ndFlag. Call that first.',
    );
  }
  issueDrain({
    ...{ block, name, dst, src, ...fields },
    ...(matrices ?? { ndNum: 1, srcNdStride: 0, dstNdStride: 0 }),
    format: nz2ndEn ? 'ROW_MAJOR' : 'NZ',
    stripUnit: BLOCK_BYTES,
    matrixUnit: matrixUnitOf(block),
    scale: fields.quantPre.startsWith('V') ? scales : deqScalar,
    reluEn: reluPre === 1,
    isChannelSplit: channelSplit,
  });
}
