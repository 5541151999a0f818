// The calls that set the mask register and its mode.
import { checkChoice, checkInteger, checkOptions } from '../../../../numeric/arguments.ts';
import type { DType } from '../../../../numeric/dtype.ts';
import { firstBits, maskWord, MOST_COUNT, setMask } from '../../ascendc/mask-register.ts';
import { resolverOf } from '../../ascendc/table/resolve.ts';
import type { MaskMode } from './enums.ts';
import { MASKS_CALLS } from './table.ts';

const resolve = resolverOf(MASKS_CALLS);

/**
 * Begins counter mode: the mask register holds a count of elements, and `repeatTime` is ignored. End it with SetMaskNorm.
 * Before the 950, a call's count form and a library call end it too.
 */
export function SetMaskCount(...args: []): void {
  const { block } = resolve('SetMaskCount', args);
  block.mask = { ...block.mask, countsFrom: block.core.site, endedBy: undefined };
}

/** Goes back to normal mode, in which the mask register has a bit for each lane. It keeps its bits: see ResetMask. */
export function SetMaskNorm(...args: []): void {
  const { block } = resolve('SetMaskNorm', args);
  block.mask = { ...block.mask, countsFrom: undefined, endedBy: undefined };
}

/** Sets every bit of the mask register. The mode stays. */
export function ResetMask(...args: []): void {
  setMask(resolve('ResetMask', args).block);
}

/** Sets the mask register's two words, for calls with `{ isSetMask: false }`. In counter mode `maskLow` is the count. */
export function SetVectorMask(
  dtype: DType,
  maskHigh: number | bigint,
  maskLow: number | bigint,
  modes?: { mode?: MaskMode },
): void;
/** Switches on the first `len` lanes, for calls with `{ isSetMask: false }`. With `MaskMode.COUNTER`, `len` is the count. */
export function SetVectorMask(dtype: DType, len: number, modes?: { mode?: MaskMode }): void;
export function SetVectorMask(...args: unknown[]): void {
  const { block, name, maskHigh, maskLow, len, modes = {} } = resolve('SetVectorMask', args);
  const { mode = 'NORMAL' } = checkOptions(modes as { mode?: MaskMode }, `${name}'s modes`, ['mode']);
  const isCount = checkChoice(mode, `${name}'s mode`, ['NORMAL', 'COUNTER']) === 'COUNTER';
  if (len === undefined) {
    // Two words go into the register as they are, so kernels name either mode for either use. Only the value can tell.
    const bits = (maskWord(maskHigh, name) << 64n) | maskWord(maskLow, name);
    const mayBeLanes = bits > MOST_COUNT || (bits & (bits + 1n)) === 0n;
    return setMask(block, bits, isCount && !mayBeLanes ? 'a count' : undefined, true);
  }
  checkInteger(len, `${name}'s len`);
  setMask(block, isCount ? BigInt(len) : firstBits(len), isCount ? 'a count' : 'lanes', true);
}
