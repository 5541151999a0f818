// The calls that read and set the compare register, the reductions' registers and DataCopyPad's filler.
import { SCALAR_PIPE } from '../../../../machine/model.ts';
import type { Code } from '../../../../machine/codes.ts';
import { decode } from '../../../../numeric/codec.ts';
import type { DType } from '../../../../numeric/dtype.ts';
import { compareRegister, loadRegister, REGISTER_BYTES } from '../../ascendc/compare-register.ts';
import { setPadValue } from '../../ascendc/copy-pad.ts';
import type { LocalTensor } from '../../ascendc/local-tensor.ts';
import { KEPT } from '../../ascendc/reduction-registers.ts';
import { resolverOf, type Call } from '../../ascendc/table/resolve.ts';
import { Pipe } from '../../pipes.ts';
import { issueVector, MOVE } from '../../vector.ts';
import { MASKS_CALLS } from './table.ts';

const resolve = resolverOf(MASKS_CALLS);

/** Writes the 16 bytes of the compare register, which Compare without a dst has set, to `dst`. */
export function GetCmpMask(...args: [dst: LocalTensor]): void {
  const { block, name, dst } = resolve('GetCmpMask', args);
  const to = dst.view(block, name, 'dst', REGISTER_BYTES, undefined, 'uint8', REGISTER_BYTES);
  issueVector(block, { ...MOVE, name }, { dst: to, sources: [compareRegister(block)] });
}

/** Loads 16 bytes into the compare register, for Select without a mask: its bits, its scalar, or the address of its bits. */
export function SetCmpMask(...args: [src: LocalTensor]): void {
  const { block, name, src } = resolve('SetCmpMask', args);
  loadRegister(block, src.view(block, name, 'src', REGISTER_BYTES, undefined, 'uint8', REGISTER_BYTES));
}

/** Sets the filler for each DataCopyPad that asks for padding and has `isPad` false. One with `isPad` true replaces it. */
export function SetPadValue(...args: [dtype: DType, paddingValue: number]): void {
  const { block, dtype, paddingValue } = resolve('SetPadValue', args);
  setPadValue(block, dtype, paddingValue);
}

export interface Extreme {
  maxMinValue: number;
  /** Counted in lanes from the start of the first repeat. */
  maxMinIndex: number;
}

/** Scalar code waits for the vector pipe, and reads. */
function read({ block, name, dtype }: Call & { readonly dtype: DType }, register: keyof typeof KEPT): Extreme {
  const { core } = block;
  const unknown = (code: Code, why: string): Extreme => {
    core.report({ code }, () => `${name} ${why}`);
    return { maxMinValue: 0, maxMinIndex: 0 };
  };
  if (!block.runs('vector', name)) return { maxMinValue: 0, maxMinIndex: 0 };
  core.wait(SCALAR_PIPE, core.signal(Pipe.V), name);
  const kept = KEPT[register].get(block);
  const setter = register === 'sum' ? 'ReduceSum with a count' : 'a reduction to the largest or smallest value';
  if (!kept) return unknown('uninitialised-read', `reads a register that nothing has set. Call ${setter} first.`);
  if (kept.dtype !== dtype)
    return unknown('type-mismatch', `reads ${dtype}, but the reduction left ${kept.dtype}. Use that type.`);
  if (kept.unsupported)
    unknown(
      'outside-domain',
      `is not supported after a reduction ${kept.unsupported}. Read the reduction's dst instead.`,
    );
  if (!kept.bytes) {
    const risk = 'The time is right only if no branch, count or address depends on it.';
    return unknown('value-not-computed', `reads a value that a launch with values: false does not compute. ${risk}`);
  }
  if (kept.isUninitialised)
    unknown(
      'uninitialised-read',
      "reads the result of a reduction of uninitialised data. Check the reduction's count or mask.",
    );
  const values = decode(kept.bytes, dtype);
  const maxMinValue = values.reduce((a, b) => (kept.reduction === 'min' ? Math.min(a, b) : Math.max(a, b)));
  return { maxMinValue, maxMinIndex: kept.indexOf(values.findIndex((value) => Object.is(value, maxMinValue))) };
}

/** The result of the last ReduceSum with a count. It waits for the vector pipe. */
export function GetReduceRepeatSumSpr(...args: [dtype: DType]): number {
  return read(resolve('GetReduceRepeatSumSpr', args), 'sum').maxMinValue;
}

/** The older name of GetReduceRepeatSumSpr. */
export function GetAccVal(...args: [dtype: DType]): number {
  return read(resolve('GetAccVal', args), 'sum').maxMinValue;
}

/**
 * The largest or smallest value over all the repeats of the last such reduction, and its index. After ReduceMax or
 * ReduceMin only the value means anything. It waits for the vector pipe.
 */
export function GetReduceRepeatMaxMinSpr(...args: [dtype: DType]): Extreme {
  return read(resolve('GetReduceRepeatMaxMinSpr', args), 'extreme');
}

/** The older name of GetReduceRepeatMaxMinSpr. */
export function GetReduceMaxMinCount(...args: [dtype: DType]): Extreme {
  return read(resolve('GetReduceMaxMinCount', args), 'extreme');
}
