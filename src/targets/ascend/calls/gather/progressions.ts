// CreateVecIndex and Arange. Neither is an instruction on A2: scalar code writes the first block, and Adds makes each
// further block, and then each further repeat, from the one before. Chips with vector registers start from a whole repeat.
import { mark } from '../../../../machine/marks.ts';
import { addressOf, partOf, rows, viewOf, widthOf, writeValues, type View } from '../../../../machine/view.ts';
import { checkInteger } from '../../../../numeric/arguments.ts';
import { BYTES, isFloat, type DType } from '../../../../numeric/dtype.ts';
import { roundUp } from '../../../../numeric/partition.ts';
import { ROUND } from '../../../../numeric/rounding.ts';
import { Extent, type Mask } from '../../ascendc/extent.ts';
import { checkScalar } from '../../ascendc/issue.ts';
import { SET_VALUE, type LocalTensor } from '../../ascendc/local-tensor.ts';
import { activeLanes } from '../../ascendc/mask-register.ts';
import { resolverOf } from '../../ascendc/table/resolve.ts';
import type { Block } from '../../block.ts';
import { BLOCK_BYTES, REPEAT_BYTES } from '../../cost.ts';
import { handOver } from '../../picks.ts';
import { Pipe } from '../../pipes.ts';
import type { VectorRow } from '../../rows.ts';
import { issueVector, vector } from '../../vector.ts';
import type { TmpSizes } from '../tmp-sizes.ts';
import { GATHER_CALLS } from './table.ts';

const resolve = resolverOf(GATHER_CALLS);

/** Scalar code works in float, whichever float type the data has. */
const inScalarCode = (dtype: DType, value: number): number => (isFloat(dtype) ? Math.fround(value) : value);

function setValues(block: Block, dst: View, count: number, valueAt: (index: number) => number): void {
  const cycles = block.profile.setValueCycles.value;
  for (let i = 0; i < count; i++)
    block.core.store(SET_VALUE, dst.memory, addressOf(dst, i), dst.dtype as DType, valueAt(i), cycles);
  handOver(block, Pipe.S, Pipe.V);
}

const countsInRegisters = ({ profile }: Block): boolean => profile.libraryInRegisters || profile.family === '310B';

/** The one vector instruction of those chips: each element becomes `first` plus its lane. */
function numberLanes(block: Block, dst: View, first: number, laneOf: (index: number) => number = (i) => i): void {
  const row: VectorRow = {
    name: 'Arange',
    pipe: Pipe.V,
    cost: 'basic',
    ideal: ([start], i) => start + laneOf(i),
    run: (operands) => writeValues(operands.dst, (i) => ROUND[dst.dtype as DType](first) + laneOf(i)),
  };
  issueVector(block, row, { dst, sources: [], scalar: first });
}

/** Makes each run of `length` elements of `dst` from the one before, up to element `end`. */
function extend(block: Block, dst: View, length: number, end: number, step: number): void {
  const runAt = (first: number, count: number): View =>
    length === dst.layout?.period
      ? partOf(dst, first, count)
      : viewOf(dst.memory, addressOf(dst, first), dst.dtype, count);
  for (let at = length; at < end; at += length) {
    const count = Math.min(length, end - at);
    vector(block, 'Adds', runAt(at, count), runAt(at - length, count), step);
  }
}

/** @internal `dst[i] = first + i · difference`. With a layout, its repeats have their first lanes active. */
export function progression(block: Block, dst: View, first: number, difference: number = 1): void {
  const dtype = dst.dtype as DType;
  const [inBlock, lanes] = [BLOCK_BYTES, REPEAT_BYTES].map((bytes) => bytes / widthOf(dtype));
  const times = (count: number): number => inScalarCode(dtype, ROUND[dtype](difference) * count);
  const period = dst.layout?.period ?? Math.min(lanes, dst.count);
  const repeat = partOf(dst, 0, period);
  if (!countsInRegisters(block)) {
    setValues(block, dst, Math.min(inBlock, period), (i) => inScalarCode(dtype, ROUND[dtype](first) + times(i)));
    extend(block, dst, inBlock, period, times(inBlock));
  } else if (difference === 1) {
    numberLanes(block, repeat, first);
  } else {
    numberLanes(block, repeat, 0);
    vector(block, 'Muls', repeat, repeat, difference);
    vector(block, 'Adds', repeat, repeat, first);
  }
  extend(block, dst, period, dst.count, times(lanes));
}

/** The same for the masked lanes of each repeat. A masked lane's number is skipped. */
export function CreateVecIndex(
  dst: LocalTensor,
  firstValue: number,
  mask: Mask,
  repeatTime: number,
  dstBlkStride: number,
  dstRepStride: number,
): void;
/** `dst[i] = firstValue + i`. On A2 it is SetValue for one block, and then a chain of Adds. On the 950 it is vector code. */
export function CreateVecIndex(dst: LocalTensor, firstValue: number, count: number): void;
export function CreateVecIndex(...args: unknown[]): void {
  const call = resolve('CreateVecIndex', args);
  const { block, name, mask } = call;
  const { dtype } = call.dst;
  const first = checkScalar(call, call.firstValue, dtype);
  const params = [call.dstBlkStride, call.dstRepStride];
  const extent = new Extent({ ...call, params, ignoresRegister: true }, BYTES[dtype], ['dst']);
  const dst = extent.view(call.dst, 'dst');
  if (dst.count === 0 || !block.runs('vector', name)) return;
  const steps = (): void => {
    if (!Array.isArray(mask)) return progression(block, dst, first);
    const active = activeLanes(block, name, mask, extent.lanes);
    if (countsInRegisters(block)) numberLanes(block, partOf(dst, 0, active.length), first, (i) => active[i]);
    else setValues(block, dst, active.length, (i) => inScalarCode(dtype, ROUND[dtype](first) + active[i]));
    extend(block, dst, active.length, dst.count, extent.lanes);
  };
  const endsInTail = mask === undefined && dst.count > extent.lanes && dst.count % extent.lanes > 0;
  block.call(name, steps, endsInTail || countsInRegisters(block));
}

type ArangeCall = (dst: LocalTensor, firstValue: number, diffValue: number, count: number) => void;

function arangeCall(name: 'Arange' | 'ArithProgression'): ArangeCall {
  return (...args: unknown[]) => {
    const call = resolve(name, args);
    const { block, dst } = call;
    const [first, difference] = [call.firstValue, call.diffValue].map((value) => checkScalar(call, value, dst.dtype));
    const count = checkInteger(call.count, `${name}'s count`);
    const asked = dst.view(block, name, 'dst', count);
    if (count === 0 || !block.runs('vector', name)) return;
    if (difference < 0) {
      const fix = 'Count upwards, and then multiply by −1.';
      block.core.report(
        { code: 'outside-domain' },
        () => `${name}'s diffValue is ${difference}, and the manual allows none below 0. ${fix}`,
      );
    }
    const inBlock = BLOCK_BYTES / BYTES[dst.dtype];
    const inRegisters = countsInRegisters(block);
    const padded = count <= inBlock || inRegisters ? count : roundUp(count, inBlock);
    dst.widen(asked, padded, rows(padded, 0), `${name}'s dst`, 'writes whole blocks');
    const steps = (): void => {
      if (count <= inBlock && !inRegisters) handOver(block, Pipe.V, Pipe.S);
      progression(block, partOf(asked, 0, padded), first, difference);
    };
    block.call(name, steps, inRegisters);
    const fix = 'It writes whole 32-byte blocks: keep no data in the rest of the last one.';
    mark(partOf(asked, count, padded - count), { what: `${name}'s padding`, site: block.core.site, fix });
  };
}

/**
 * `dst[i] = firstValue + i · diffValue`. Each repeat, and on A2 each block, is made from the one before, so rounding
 * adds up: half stalls or drifts past 2048.
 */
export const Arange: ArangeCall = arangeCall('Arange');
/** Arange's older name. */
export const ArithProgression: ArangeCall = arangeCall('ArithProgression');

/** Arange needs no temporary space, so both are 0. */
export const GetArangeMaxMinTmpSize = (): TmpSizes => ({ maxValue: 0, minValue: 0 });
/** GetArangeMaxMinTmpSize's older name. */
export const GetArithProgressionMaxMinTmpSize: typeof GetArangeMaxMinTmpSize = GetArangeMaxMinTmpSize;
