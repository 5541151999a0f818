// The value that scalar code gets from memory, and the findings for one that it cannot trust.
import { isFloat, type DType } from '../numeric/dtype.ts';
import type { Core } from './core.ts';
import type { Memory } from './memory.ts';
import { onLine } from './site.ts';
import { widthOf } from './view.ts';

/** `mayBeUnset` is for a value that the reader is known to ignore. */
export function loadedValue(
  core: Core,
  call: string,
  memory: Memory,
  address: number,
  dtype: DType,
  mayBeUnset: boolean,
): number {
  const { machine, label } = core;
  const end = address + widthOf(dtype);
  const value = memory.get(address, dtype);
  const origin = mayBeUnset ? undefined : memory.marks.find(address, end);
  if (!machine.computesValues && machine.outdated.has(memory)) {
    core.report({ code: 'value-not-computed' }, () => {
      const read = `${call} reads ${memory.info.locate(address, end)}, which a launch with values: false does not compute`;
      return `${read}. The time is right only if no branch, count or address depends on that value.`;
    });
  } else if (origin) {
    core.report({ code: 'uninitialised-read', subject: `${origin.what} ${origin.site}` }, () => {
      const where = `${call} on ${label} reads ${memory.info.locate(address, end)}`;
      return `${where}, which is uninitialised: it comes from ${origin.what}${onLine(origin.site)}. ${origin.fix}`;
    });
  } else if (Math.abs(value) > Number.MAX_SAFE_INTEGER && !isFloat(dtype) && !machine.isCompiled) {
    core.report({ code: 'outside-domain' }, () => {
      const read = `${call} on ${label} reads ${memory.info.locate(address, end)}, which is beyond ±2⁵³`;
      return `${read}. Scalar code is JavaScript here, so it may round what a device keeps exact. Read it as two 32-bit halves.`;
    });
  }
  return value;
}
