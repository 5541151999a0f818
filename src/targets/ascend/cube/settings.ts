// The calls that set the cube's registers.
import { describe } from '../../../numeric/arguments.ts';
import type { DType } from '../../../numeric/dtype.ts';
import type { FmatrixMode, HF32Mode, HF32TransMode } from '../ascendc/enums.ts';
import type { LocalTensor } from '../ascendc/local-tensor.ts';
import { checkField, UINT16_MAX, UINT32_MAX, UINT8_MAX } from '../ascendc/parameters.ts';
import { CUBE_CALLS } from '../ascendc/table/cube.ts';
import { resolverOf } from '../ascendc/table/resolve.ts';
import type { Block } from '../block.ts';
import { BLOCK_BYTES } from '../cost.ts';
import { traitsOf } from './chip.ts';
import { structOfFields, upTo, WORD } from './fields.ts';
import { checkSpace } from './operands.ts';
import { stateOf, type FeatureMap } from './state.ts';
import type { BraceList, LoadDataRepeatParam } from './structs.ts';
import { clearUnitFlags } from './unit-flag.ts';

const resolve = resolverOf(CUBE_CALLS);

/** @internal */
export function featureMapOf(block: Block, call: string, l1H: number, l1W: number, padList: unknown): FeatureMap {
  if (!Array.isArray(padList) || padList.length > 4) {
    throw new TypeError(`${call}'s padList must be [left, right, top, bottom], but it is ${describe(padList)}.`);
  }
  return {
    l1H: checkField(block, l1H, `${call}'s l1H`, 32767),
    l1W: checkField(block, l1W, `${call}'s l1W`, 32767),
    padList: [0, 1, 2, 3].map((side) => checkField(block, padList[side] ?? 0, `${call}'s padding`, UINT8_MAX)),
  };
}

/** Describes the image for later image-to-column loads: its size, and its padding on the left, right, top and bottom. */
export function SetFmatrix(...args: [l1H: number, l1W: number, padList: readonly number[], mode: FmatrixMode]): void {
  const { block, l1H, l1W, padList, mode } = resolve('SetFmatrix', args);
  stateOf(block).featureMaps[mode === 'FMATRIX_LEFT' ? 0 : 1] = featureMapOf(block, 'SetFmatrix', l1H, l1W, padList);
}

/** Makes image-to-column loads go on from the start of L1 when they reach this address. 0 switches that off. */
export function SetLoadDataBoundary(...args: [bytes: number]): void {
  const { block, bytes } = resolve('SetLoadDataBoundary', args);
  checkField(block, bytes, "SetLoadDataBoundary's boundary", block.bytesOf('L1'));
  if (bytes > 0 && (bytes < 1024 || bytes % BLOCK_BYTES !== 0)) {
    throw block.core.fault(
      'invalid-value',
      `SetLoadDataBoundary is given ${bytes}. Use 0, or a multiple of 32 from 1024 up.`,
    );
  }
  stateOf(block).boundary = bytes;
}

const REPEAT = structOfFields({
  repeatStride: upTo(UINT16_MAX),
  repeatTime: upTo(UINT8_MAX, 1),
  repeatMode: upTo(1),
  dstStride: upTo(UINT16_MAX),
});

/** Makes each later image-to-column load take several parts. */
export function SetLoadDataRepeat(...args: [params: LoadDataRepeatParam | BraceList]): void {
  const { block, name, params } = resolve('SetLoadDataRepeat', args);
  stateOf(block).repeat = REPEAT(block, name, params);
}

/** The 950's form of SetLoadDataRepeat, which also gives the stride of the load's target. */
export function SetLoadDataRepeatWithStride(...args: [params: LoadDataRepeatParam | BraceList]): void {
  const { block, name, params } = resolve('SetLoadDataRepeatWithStride', args);
  stateOf(block).repeat = REPEAT(block, name, params);
}

/** What an image's padding holds, for loads that do not set it themselves. */
export function SetLoadDataPaddingValue(value: number): void;
/** The same as the bits of one type, which a load of another type reads as its own. */
export function SetLoadDataPaddingValue(dtype: DType, value: number): void;
export function SetLoadDataPaddingValue(...args: unknown[]): void {
  const { block, dtype, value } = resolve('SetLoadDataPaddingValue', args);
  stateOf(block).padding = { value, dtype };
}

/** With ENABLE, Mmad rounds float operands to 11 fraction bits (10 on the 950), and runs as fast as on half. */
export function SetHF32Mode(mode: HF32Mode): void;
/** The older form. */
export function SetHF32Mode(isOn: boolean): void;
export function SetHF32Mode(...args: unknown[]): void {
  const { block, mode, isOn } = resolve('SetHF32Mode', args);
  stateOf(block).isHf32 = mode === 'ENABLE' || !!isOn;
}

/** Where HF32's rounding sends a tie. Until this is called, to even. */
export function SetHF32TransMode(mode: HF32TransMode): void;
/** The older form. */
export function SetHF32TransMode(tiesToZero: boolean): void;
export function SetHF32TransMode(...args: unknown[]): void {
  const { block, mode, tiesToZero } = resolve('SetHF32TransMode', args);
  stateOf(block).hf32TiesToEven = mode !== 'NEAREST_ZERO' && !tiesToZero;
}

/** Has Mmad finish its sums row by row, which suits a unitFlag with ND output. It changes no value, and here no time. */
export function SetMMRowMajor(...args: []): void {
  resolve('SetMMRowMajor', args);
}

/** Has Mmad finish its sums strip by strip, which suits a unitFlag with NZ output. It changes no value, and here no time. */
export function SetMMColumnMajor(...args: []): void {
  resolve('SetMMColumnMajor', args);
}

/** The older form of SetMMRowMajor and SetMMColumnMajor. */
export function SetMMLayoutTransform(...args: [isRowMajor: boolean]): void {
  resolve('SetMMLayoutTransform', args);
}

/** The scale word of a later DataCopy out of L0C, as Fixpipe's deqScalar. */
export function SetFixpipePreQuantFlag(...args: [deqScalar: number | bigint]): void {
  const { block, deqScalar } = resolve('SetFixpipePreQuantFlag', args);
  stateOf(block).deqScalar = WORD.read(deqScalar, "SetFixpipePreQuantFlag's word", block);
}

/** The matrices of a later DataCopy out of L0C with nz2ndEn. srcNdStride counts 1024 bytes, and 64 on the 950. */
export function SetFixpipeNz2ndFlag(...args: [ndNum: number, srcNdStride: number, dstNdStride: number]): void {
  const { block, name, ndNum, srcNdStride, dstNdStride } = resolve('SetFixpipeNz2ndFlag', args);
  const isWide = traitsOf(block.profile).hasNewerForms;
  stateOf(block).matrices = {
    ndNum: checkField(block, ndNum, `${name}'s ndNum`, UINT16_MAX),
    srcNdStride: checkField(block, srcNdStride, `${name}'s srcNdStride`, UINT16_MAX),
    dstNdStride: checkField(block, dstNdStride, `${name}'s dstNdStride`, isWide ? UINT32_MAX : UINT16_MAX),
  };
}

/** The columns' scale words in C2PIPE2GM, for a later DataCopy out of L0C. `isUnitFlag` also marks all of L0C empty. */
export function SetFixPipeConfig(...args: [scales: LocalTensor, isUnitFlag?: boolean]): void {
  const { block, name, scales, isUnitFlag } = resolve('SetFixPipeConfig', args);
  if (!block.runs('cube', name)) return;
  if (isUnitFlag) clearUnitFlags(block);
  if (isUnitFlag && scales.space === 'L0C') return;
  checkSpace(block, name, 'scales', scales, 'fixpipe buffer');
  stateOf(block).scales = scales.ReinterpretCast('uint64');
}
