// The shapes for which the vendor's AscendAntiQuant goes wrong in silence, on the chips that work in UB.
import type { Code } from '../../../../machine/codes.ts';
import { UINT8_MAX } from '../../ascendc/parameters.ts';
import type { Job } from './anti-quant-steps.ts';

/** A row of this many 16-bit results is 256 blocks, which is one more than a repeat stride holds. */
const TOO_WIDE = 4096;
/** Brcb spreads this many scales in each repeat. */
const IN_BRCB = 8;

function report({ block, name }: Job, code: Code, fault: string, fix: string): void {
  if (block.profile.libraryInRegisters) return;
  const message = `${name} gives wrong results on ${block.profile.id}, which are not shown: ${fault}. ${fix}`;
  block.core.report({ code }, () => message);
}

/** For a `src` of [k, n]. `offsetSize` is the size of the offsets' tensor. */
export function checkByColumn(job: Job, rowByRow: boolean, offsetSize: number): void {
  const { space, to, k, n } = job;
  const inFloat = to.dtype === 'bfloat16';
  if (rowByRow && inFloat && space.bytes < 8 * n) {
    const fault = `in ${space.bytes} bytes it cuts a row of ${n} into pieces, and gives each piece the first scales`;
    report(job, 'too-little-temporary-space', fault, `Give it at least ${8 * n} bytes.`);
  } else if (!rowByRow && k > 1 && n >= TOO_WIDE) {
    const fault = `with n = ${n}, its stride from row to row overflows a uint8`;
    report(job, 'invalid-value', fault, `Keep n below ${TOO_WIDE}, or call it for each row.`);
  } else if (!rowByRow && inFloat && offsetSize !== n) {
    const fault = `it stores its scales after all ${offsetSize} elements of offset, and looks for them after n = ${n}`;
    report(job, 'invalid-value', fault, `Call offset.SetSize(${n}).`);
  }
}

/** For a `src` of [n, k] whose scales are spread by Brcb. `scaleSize` is the size of their tensor. */
export function checkByRow(job: Job, scaleSize: number): void {
  const { to, from, n } = job;
  const isHalf = to.dtype === 'float16';
  const rows = isHalf || from.dtype === 'int4' ? n : scaleSize;
  const most = isHalf ? IN_BRCB * UINT8_MAX : UINT8_MAX;
  if (isHalf && n % IN_BRCB !== 0) {
    const fault = `it spreads its scales ${IN_BRCB} at a time, and so leaves out the last ${n % IN_BRCB} of n = ${n}`;
    report(job, 'invalid-value', fault, 'Pad n to a multiple of 16.');
  } else if (rows > most) {
    const fault = `with ${rows} scales, its count of repeats overflows a uint8`;
    report(job, 'invalid-value', fault, `Give it at most ${most} rows at a time, and scales of that size.`);
  }
}
