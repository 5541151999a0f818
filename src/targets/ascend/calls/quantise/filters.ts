// The library calls that keep or replace elements by a mask tensor: Select with a mask of whole elements, and DropOut.
import { isMarked, mark } from '../../../../machine/marks.ts';
import { partOf, rows, widthOf, type View } from '../../../../machine/view.ts';
import { checkInteger, checkOptions } from '../../../../numeric/arguments.ts';
import type { DType } from '../../../../numeric/dtype.ts';
import { roundUp } from '../../../../numeric/partition.ts';
import { ROUND } from '../../../../numeric/rounding.ts';
import { loadRegister, scalarInRegister } from '../../ascendc/compare-register.ts';
import { checkFlag, issuerOf } from '../../ascendc/library.ts';
import type { LocalTensor } from '../../ascendc/local-tensor.ts';
import { checkOverlap } from '../../ascendc/overlap.ts';
import { structOf } from '../../ascendc/parameters.ts';
import { resolverOf, type Call, type Resolved } from '../../ascendc/table/resolve.ts';
import { inChunks } from '../../chunks.ts';
import { BLOCK_BYTES, REPEAT_BYTES, walkOf } from '../../cost.ts';
import { vectorRow } from '../../rows.ts';
import { convert, duplicate, issueVector, MOVE } from '../../vector.ts';
import { TemporarySpace } from './space.ts';
import { QUANTISE_CALLS } from './table.ts';

const resolve = resolverOf(QUANTISE_CALLS);

/** The rows, and the length of a row of the data and of the mask. It is the vendor's DropOutShapeInfo and SelectWithBytesMaskShapeInfo. */
export type MaskShapeInfo = { firstAxis: number; srcLastAxis: number; maskLastAxis: number } | readonly number[];

export interface SelectModes {
  /** Whether a mask with padded rows may be packed in its own tensor, and not in the temporary buffer. By default true. */
  isReuseMask?: boolean;
}

export interface DropOutModes {
  /** SetCmpMask or an earlier DropOut has put a zero into the compare register, so a mask of bits needs no temporary space. */
  isInitBitMode?: boolean;
  /** 1 is a byte for each element in padded rows, 2 without padding; 3 is a bit for each, 4 in padded rows. By default it follows from the shape. */
  dropOutMode?: number;
}

function shapeOf({ name, info }: Call & { readonly info: object }): number[] {
  const keys = ['firstAxis', 'srcLastAxis', 'maskLastAxis'] as const;
  const fields = structOf(info, `${name}'s info`, keys);
  return keys.map((key) => checkInteger(fields[key], `${name}'s ${key}`));
}

/** The first `used` bytes of each of a mask's padded rows. GatherMask takes pairs of bytes, from rows of whole blocks. */
function usedBytes({ block, name }: Call, mask: LocalTensor, height: number, used: number, pitch: number): View {
  if (used % 2 !== 0 || used > pitch || (height > 1 && pitch % BLOCK_BYTES !== 0)) {
    const needs = 'To drop the padding, it needs rows of whole 32-byte blocks, with an even number of bytes in use';
    throw block.core.fault(
      'invalid-value',
      `${name}'s mask has rows of ${pitch} bytes, of which it would use ${used}. ${needs}.`,
    );
  }
  return mask.view(block, name, 'mask', height * used, rows(used, pitch), 'uint8');
}

function pack({ block }: Call, packed: View, used: View): void {
  issueVector(
    block,
    { ...MOVE, name: 'GatherMask' },
    { dst: { ...packed, dtype: 'uint8', count: used.count }, sources: [used] },
  );
}

/** After a mask has been packed in its own tensor, only its first row is where it was. */
function spoilPacked({ block, name }: Call, used: View, height: number): void {
  if (height < 2) return;
  const rowBytes = used.count / height;
  mark(partOf({ ...used, layout: undefined }, rowBytes, used.count - rowBytes), {
    what: `a mask with padded rows that ${name} has packed in its own tensor`,
    site: block.core.site,
    fix: 'Copy the mask in again before its next use.',
  });
}

/** Before the 950, a filter's scalar goes through its temporary space into the compare register, and stays there. */
function setScalar({ block }: Call, space: TemporarySpace, dtype: DType, scalar: number): void {
  const filled = space.take(0, dtype, REPEAT_BYTES / widthOf(dtype));
  duplicate(block, filled, scalar);
  if (!block.emulatesMask) loadRegister(block, filled);
}

const LEAST_FOR_SELECT = 1024;
const MOST_IN_CHUNK = 255 * 128;

/** @internal */
export function selectByBytes(call: Resolved<'SelectWithBytesMask'>): void {
  const { block, name, dst, src0, src1, mask, modes = {} } = call;
  const { isReuseMask = true } = checkOptions(modes as SelectModes, `${name}'s modes`, ['isReuseMask']);
  const [height, length, maskLength] = shapeOf(call);
  const [count, width] = [height * length, widthOf(mask.dtype)];
  const [src, scalar, relation] =
    typeof src0 === 'number' ? [src1 as LocalTensor, src0, 'NE' as const] : [src0, src1 as number, 'EQ' as const];
  const [to, from] = [dst.view(block, name, 'dst', count), src.view(block, name, 'src', count)];
  if (src.GetSize() !== count) {
    block.core.report({ code: 'outside-domain' }, () => {
      const has = `${name}'s src has ${src.GetSize()} elements, and its info describes ${count}`;
      return `${has}. The vendor's code needs them equal, and before the 950 works on all of src. Call src.SetSize(${count}).`;
    });
  }
  const used = length === maskLength ? undefined : usedBytes(call, mask, height, length * width, maskLength * width);
  const given = mask.view(block, name, 'mask', count);
  checkOverlap(block, name, to, [from]);
  const space = new TemporarySpace(call, { dst: to, src: from, mask: used ?? given });
  const mayReuse = checkFlag(isReuseMask, `${name}'s isReuseMask`) && !block.profile.libraryInRegisters;
  const start = used && !mayReuse ? roundUp(count * width, BLOCK_BYTES) : 0;
  space.require(start + LEAST_FOR_SELECT);
  const chunk = Math.min(space.chunk(2, start + REPEAT_BYTES), MOST_IN_CHUNK);
  // Only whether an element is zero matters, so it is read as a type that Cast takes.
  const packed: View = {
    ...(start > 0 ? space.take(0, mask.dtype, count) : given),
    dtype: width === 1 ? 'uint8' : width === 2 ? 'int16' : 'float32',
  };
  const v = issuerOf(block);
  space.run(() => {
    setScalar(call, space, dst.dtype, scalar);
    if (used) pack(call, packed, used);
    inChunks(count, chunk, (first, size) => {
      const [halves, bits] = [space.take(start, 'float16', size), space.take(start, 'bit', size)];
      convert(block, halves, partOf(packed, first, size), width === 4 ? 'CAST_ODD' : 'CAST_NONE');
      v(`Compare ${relation}`, bits, halves, 0);
      v('Select', partOf(to, first, size), bits, partOf(from, first, size), scalar);
    });
    if (used && mayReuse) spoilPacked(call, used, height);
  });
}

/** The arguments of the library's Select that follow its sources. */
export type BytesMaskArguments = [
  mask: LocalTensor,
  sharedTmpBuffer: LocalTensor,
  info: MaskShapeInfo,
  modes?: SelectModes,
];

export interface SelectWithBytesMaskCall {
  (dst: LocalTensor, src0: LocalTensor, src1: number, ...rest: BytesMaskArguments): void;
  (dst: LocalTensor, src0: number, src1: LocalTensor, ...rest: BytesMaskArguments): void;
}

/** The older name of the library's Select: src0 where the element of `mask` is 0, else src1. It may work in place. */
export const SelectWithBytesMask: SelectWithBytesMaskCall = (...args: unknown[]) =>
  selectByBytes(resolve('SelectWithBytesMask', args));

/** Before the 950, the elements that a mask of bits drops become what the compare register holds. */
function dropByBits({ block, name }: Call, to: View, bits: View, from: View): void {
  if (block.emulatesMask) return issuerOf(block)('Select', to, bits, from, 0);
  if (block.core.machine.computesValues && isMarked(scalarInRegister(block, to.dtype, 1))) {
    const takes = `With isInitBitMode, ${name} takes its zero from the compare register, which holds no scalar`;
    block.core.report(
      { code: 'uninitialised-read' },
      () => `${takes}. Leave the flag false, or give SetCmpMask zeros first.`,
    );
  }
  const sources = [bits, from, scalarInRegister(block, to.dtype, to.count)];
  issueVector(block, vectorRow(block.profile, 'Select'), { dst: to, sources }, { walk: walkOf(to) });
}

export interface DropOutCall {
  (
    dst: LocalTensor,
    src: LocalTensor,
    mask: LocalTensor,
    sharedTmpBuffer: LocalTensor,
    keepProb: number,
    info: MaskShapeInfo,
    modes?: DropOutModes,
  ): void;
  (
    dst: LocalTensor,
    src: LocalTensor,
    mask: LocalTensor,
    keepProb: number,
    info: MaskShapeInfo,
    modes?: DropOutModes,
  ): void;
}

/**
 * dst = src / keepProb where the uint8 `mask` is set, else 0. The mask has a bit for each element, or a byte by which the
 * element is multiplied. One with padded rows is packed in its own tensor. Those are A2's steps, and are run on every chip.
 */
export const DropOut: DropOutCall = (...args: unknown[]) => {
  const call = resolve('DropOut', args);
  const { block, name, dst, src, mask, keepProb, modes = {} } = call;
  const { isInitBitMode, dropOutMode = 0 } = checkOptions(modes as DropOutModes, `${name}'s modes`, [
    'isInitBitMode',
    'dropOutMode',
  ]);
  const [height, length, maskLength] = shapeOf(call);
  const byShape = length < maskLength ? 1 : length === maskLength ? 2 : length === 8 * maskLength ? 3 : 4;
  const mode = checkInteger(dropOutMode, `${name}'s dropOutMode`, 0, 4) || byShape;
  if (!(keepProb > 0 && keepProb <= 1))
    block.core.report(
      { code: 'outside-domain' },
      () => `${name} divides by keepProb, which must lie between 0 and 1, but it is ${keepProb}.`,
    );
  const [count, element] = [height * length, mode > 2 ? 'bit' : 'uint8'] as const;
  const [to, from] = [dst.view(block, name, 'dst', count), src.view(block, name, 'src', count)];
  const used =
    mode === 1 || mode === 4 ? usedBytes(call, mask, height, length * widthOf(element), maskLength) : undefined;
  const given = mask.view(block, name, 'mask', count, undefined, element);
  checkOverlap(block, name, to, [from]);
  const space = new TemporarySpace(call, { dst: to, src: from, mask: used ?? given });
  const packed = used && block.profile.libraryInRegisters ? space.take(space.bytes, element, count) : given;
  const factor = ROUND.float32(1 / ROUND.float32(keepProb));
  const v = issuerOf(block);
  space.run(() => {
    if (element === 'bit' && !checkFlag(isInitBitMode, `${name}'s isInitBitMode`)) {
      space.require(REPEAT_BYTES);
      setScalar(call, space, 'int16', 0);
    }
    if (used) pack(call, packed, used);
    if (element === 'bit') {
      dropByBits(call, to, packed, from);
      return v('Muls', to, to, factor);
    }
    const isHalf = dst.dtype === 'float16';
    const chunk = space.chunk(isHalf ? 2 : 6);
    inChunks(count, chunk, (first, size) => {
      const [halves, result] = [space.take(0, 'float16', size), partOf(to, first, size)];
      const kept = isHalf ? halves : space.take(2 * chunk, 'float32', size);
      convert(block, halves, partOf(packed, first, size));
      if (!isHalf) convert(block, kept, halves);
      v('Mul', result, kept, partOf(from, first, size));
      v('Muls', result, result, factor);
    });
  });
  if (used && packed === given && block.holds('UB')) spoilPacked(call, used, height);
};
