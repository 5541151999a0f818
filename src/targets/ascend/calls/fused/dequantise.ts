// The calls that multiply integers by what SetDeqScale has left in its register.
import { mark } from '../../../../machine/marks.ts';
import { endOf, readValues, viewOf, writeValues, type View } from '../../../../machine/view.ts';
import { checkInteger, checkNumber, checkOptions, describe } from '../../../../numeric/arguments.ts';
import { reinterpret } from '../../../../numeric/codec.ts';
import { BYTES, rangeOf } from '../../../../numeric/dtype.ts';
import { ROUND } from '../../../../numeric/rounding.ts';
import type { Binary } from '../../ascendc/basic.ts';
import { deqScaleOf } from '../../ascendc/cast.ts';
import {
  Extent,
  stridedLayout,
  type Mask,
  type MaskOptions,
  type Operand,
  type UnaryRepeatParams,
} from '../../ascendc/extent.ts';
import { checkFlag, issuerOf } from '../../ascendc/library.ts';
import type { LocalTensor } from '../../ascendc/local-tensor.ts';
import { firstLanes } from '../../ascendc/mask-register.ts';
import { checkOverlap, issueChecked } from '../../ascendc/overlap.ts';
import { structOf } from '../../ascendc/parameters.ts';
import { resolverOf, type Resolved } from '../../ascendc/table/resolve.ts';
import { dequantiseRow } from '../../conversion.ts';
import { BLOCK_BYTES, walkOf } from '../../cost.ts';
import { Pipe } from '../../pipes.ts';
import type { VectorRow } from '../../rows.ts';
import { convert, duplicate, issueVector } from '../../vector.ts';
import { toInteger } from './fused.ts';
import { FUSED_CALLS } from './table.ts';

const resolve = resolverOf(FUSED_CALLS);

/** For each of the 16 places in a 32-byte block of int16. */
export interface VdeqInfo {
  vdeqScale: readonly number[];
  vdeqOffset: readonly number[];
  vdeqSignMode: readonly boolean[];
}

export interface CastDequantModes extends MaskOptions {
  /** Whether SetDeqScale was given a tensor. By default true. */
  isVecDeq?: boolean;
  /** Whether the 16 results of each block go into its last 16 bytes, and not its first. By default true. */
  halfBlock?: boolean;
}

const PLACES = 16;
const OFFSET_UNIT = 2 ** 37;
const SIGN_UNIT = 2 ** 46;

/** What the register holds for int16: one word, or where 16 of them are. */
interface Words {
  readonly word?: number;
  readonly table?: View;
}

/** A float in bits 0 to 31, a 9-bit offset from bit 37, and in bit 46 whether the result is signed. */
const wordOf = (scale: unknown, offset: unknown, signMode: unknown): number =>
  reinterpret(checkNumber(scale, "SetDeqScale's scale"), 'float32', 'uint32') +
  (checkInteger(offset, "SetDeqScale's offset", -(2 ** 15), 2 ** 15 - 1) & 0x1ff) * OFFSET_UNIT +
  (signMode ? SIGN_UNIT : 0);

/** The device keeps 10 bits of the scale's fraction. */
const scaleIn = (word: number): number => reinterpret((word & 0xffffe000) >>> 0, 'uint32', 'float32');
const offsetIn = (word: number): number => (Math.floor(word / OFFSET_UNIT) << 23) >> 23;
const isSignedIn = (word: number): boolean => Math.floor(word / SIGN_UNIT) % 2 === 1;

/** Sets the half by which Cast, CastDequant and AddDeqRelu multiply int32. Pass 1 for a plain conversion. */
export function SetDeqScale(scale: number): void;
/** For CastDequant of int16 with `{ isVecDeq: false }`. The scale keeps 10 bits of its fraction, and the offset has 9 bits. */
export function SetDeqScale(scale: number, offset: number, signMode: boolean): void;
/** For CastDequant of int16: writes 16 such settings to the uint64 `vdeq`, which must keep them until they have been used. */
export function SetDeqScale(vdeq: LocalTensor, vdeqInfo: VdeqInfo): void;
export function SetDeqScale(...args: unknown[]): void {
  const { block, name, scale, offset, signMode, vdeq, vdeqInfo } = resolve('SetDeqScale', args);
  if (!vdeq) {
    block.deqScale = offset === undefined ? scale : ({ word: wordOf(scale, offset, signMode) } satisfies Words);
    return;
  }
  const keys = ['vdeqScale', 'vdeqOffset', 'vdeqSignMode'] as const;
  const fields = structOf(vdeqInfo, `${name}'s vdeqInfo`, keys);
  const [scales, offsets, signModes] = keys.map((key): unknown[] => {
    const list = fields[key];
    if (Array.isArray(list) && list.length === PLACES) return list;
    throw new RangeError(`${name}'s ${key} needs ${PLACES} values, but it is ${describe(list)}.`);
  });
  block.deqScale = { table: vdeq.view(block, name, 'vdeq', PLACES) } satisfies Words;
  if (block.holds('UB')) scales.forEach((each, i) => vdeq.SetValue(i, wordOf(each, offsets[i], signModes[i])));
}

/** Its second source, if any, is the table of words. */
function toBytesRow(name: string, extent: Extent, { word }: Words): VectorRow {
  const placeOf = (index: number): number => extent.laneOf(index) % PLACES;
  return {
    name,
    pipe: Pipe.V,
    cost: 'cast',
    feeds(index, visit) {
      visit(0, index);
      if (word === undefined) visit(1, placeOf(index));
    },
    ideal: ([value, own = word!]) => toInteger(value * scaleIn(own), [-Infinity, Infinity]) + offsetIn(own),
    run({ dst, sources }) {
      const [values, table] = sources.map(readValues);
      const settings = Array.from(table ?? [word!], (each) => ({
        scale: scaleIn(each),
        offset: offsetIn(each),
        range: rangeOf(isSignedIn(each) ? 'int8' : 'uint8'),
      }));
      writeValues(dst, (i) => {
        const { scale, offset, range } = settings[placeOf(i) % settings.length];
        return toInteger(toInteger(ROUND.float32(values[i] * scale), [-256, 255]) + offset, range);
      });
    },
  };
}

function wordsFor({ block, name, dst }: Resolved<'CastDequant'>, isVecDeq: boolean): Words {
  const words: Words = typeof block.deqScale === 'object' ? block.deqScale : {};
  const isSigned = dst.dtype === 'int8';
  if (isVecDeq ? !words.table : words.word === undefined) {
    block.core.report({ code: 'no-deq-scale' }, () => {
      const form = isVecDeq ? 'vdeq, vdeqInfo' : 'scale, offset, signMode';
      return `${name} with isVecDeq = ${isVecDeq} needs SetDeqScale(${form}) before it. The result shown takes a scale of 1 and no offset.`;
    });
    return { word: wordOf(1, 0, isSigned) };
  }
  if (words.word !== undefined && isSignedIn(words.word) !== isSigned) {
    const says = `${name} writes ${dst.dtype}, but SetDeqScale's signMode is ${!isSigned}, which decides how it saturates`;
    block.core.report({ code: 'type-mismatch' }, () => `${says}. Pass ${isSigned}.`);
  }
  return words;
}

function castDequant(call: Resolved<'CastDequant'>): void {
  const { block, name, dst, src, modes: given = {} } = call;
  const known = ['isVecDeq', 'halfBlock', ...(call.params ? (['isSetMask'] as const) : [])] as const;
  const modes = checkOptions(given as CastDequantModes, `${name}'s modes`, known);
  const flag = (key: keyof CastDequantModes): boolean => checkFlag(modes[key] ?? true, `${name}'s ${key}`);
  const toHalf = src.dtype === 'int32';
  if (toHalf !== (dst.dtype === 'float16')) {
    const message = `${name} goes from int32 to float16, or from int16 to int8 or uint8, and not from ${src.dtype} to ${dst.dtype}.`;
    throw block.core.fault('unsupported-type', message);
  }
  const options = { isSetMask: flag('isSetMask') };
  const extent = new Extent({ ...call, options, isStrided: !toHalf }, BYTES[src.dtype], ['dst', 'src']);
  const from = extent.view(src, 'src');
  if (toHalf) {
    const operands = { dst: extent.view(dst, 'dst'), sources: [from], scalar: deqScaleOf(block, name) };
    return issueChecked(block, name, { ...dequantiseRow(block.profile), name }, operands);
  }
  const start = flag('halfBlock') ? PLACES : 0;
  const to = extent.view(
    dst,
    'dst',
    dst.dtype,
    (lane) => Math.floor(lane / PLACES) * BLOCK_BYTES + start + (lane % PLACES),
  );
  const words = wordsFor(call, flag('isVecDeq'));
  checkOverlap(block, name, to, [from]);
  const sources = words.table ? [from, words.table] : [from];
  issueVector(block, toBytesRow(name, extent, words), { dst: to, sources }, { walk: walkOf(from) });
}

export interface CastDequantCall {
  (
    dst: LocalTensor,
    src: LocalTensor,
    mask: Mask,
    repeatTime: number,
    params: UnaryRepeatParams,
    modes?: CastDequantModes,
  ): void;
  (dst: LocalTensor, src: LocalTensor, count: number, modes?: CastDequantModes): void;
}

/**
 * With the settings from SetDeqScale: src · scale from int32 to half, or src · scale + offset from int16 to 8 bits. Those
 * results fill only half of each 32-byte block of `dst`, which so needs as many bytes as `src`.
 */
export const CastDequant: CastDequantCall = (...args: unknown[]) => castDequant(resolve('CastDequant', args));

/** The older name of CastDequant. */
export const CastDeq: CastDequantCall = (...args: unknown[]) => castDequant(resolve('CastDeq', args));

/** AddDeqRelu does this many repeats at a time. */
const REPEATS_IN_CHUNK = 32;

/** Where the mask form keeps floats in src0 and halves in src1: in contiguous repeats, whatever the source's strides. */
function workIn(call: Resolved<'AddDeqRelu'>, extent: Extent, role: 'src0' | 'src1', source: Operand): View[] {
  const { block, name } = call;
  const { memory, address, count, layout } = source.parts?.[0] ?? source;
  if (!layout || count === 0) return [];
  const dtype = role === 'src0' ? 'float32' : 'float16';
  const lanes = firstLanes(layout.period).map((i) => extent.laneOf(i));
  const contiguous = stridedLayout(lanes, BYTES[dtype], 1, (extent.lanes * BYTES[dtype]) / BLOCK_BYTES);
  const chunk = REPEATS_IN_CHUNK * layout.period;
  const work = Array.from({ length: Math.ceil(count / chunk) }, (_, i) =>
    viewOf(
      memory,
      address + i * REPEATS_IN_CHUNK * layout.stride,
      dtype,
      Math.min(chunk, count - i * chunk),
      contiguous,
    ),
  );
  const [bytes, room] = [Math.max(...work.map(endOf)) - address, call[role].region.end - address];
  const spoilsLaterRepeats = work.length > 1 && endOf(work[0]) > work[1].address;
  if (bytes <= room && !spoilsLaterRepeats) return work;
  block.core.report({ code: bytes > room ? 'wider-than-asked' : 'overlapping-operands', subject: role }, () => {
    const works = `${name} works in ${bytes} bytes from the start of ${role}, whatever its strides`;
    const harm = bytes > room ? `but its buffer has only ${room}` : 'and so overwrites what later repeats read';
    return `${works}, ${harm}. Give it a contiguous copy of ${role}.`;
  });
  return [];
}

/** max((src0 + src1) · scale, 0), from int32 to half, with the scale from SetDeqScale. Before the 950 it spoils both sources. */
export const AddDeqRelu: Binary = (...args: unknown[]) => {
  const call = resolve('AddDeqRelu', args);
  const { block, name } = call;
  const roles = ['dst', 'src0', 'src1'] as const;
  const extent = new Extent(call, BYTES.int32, roles);
  const [to, ...sources] = roles.map((role) => extent.view(call[role], role));
  const scale = ROUND.float16(deqScaleOf(block, name));
  const [sum, scaled, narrow, zeros] = (['int32', 'float32', 'float16', 'float16'] as const).map((dtype, i) =>
    viewOf(block.core.memory('registers', name), 4 * i * extent.count, dtype, extent.count),
  );
  const v = issuerOf(block);
  block.call(name, () => {
    v('Add', sum, ...sources);
    convert(block, scaled, sum);
    for (const factor of [2 ** -17, scale, 2 ** 17]) v('Muls', scaled, scaled, factor);
    convert(block, narrow, scaled);
    if (!block.profile.libraryInRegisters) {
      const fix = 'Copy the sources first if they are needed afterwards.';
      const work = (['src0', 'src1'] as const).flatMap((role, i) => workIn(call, extent, role, sources[i]));
      for (const source of [...sources, ...work])
        mark(source, { what: `a source that ${name} has worked in`, site: block.core.site, fix });
    }
    duplicate(block, zeros, 0);
    v('Max', to, zeros, narrow);
  });
};
