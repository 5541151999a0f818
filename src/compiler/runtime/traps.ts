// The words for compiled code that cannot go on. Each fault lies at the user's line that ran last.
import { formatBytes, LimitError, LIMITS } from '../../limits.ts';
import { DeviceError } from '../../machine/diagnostic.ts';
import { fault } from '../../machine/fault.ts';
import { plural } from '../../numeric/arguments.ts';

const stackOverflow = (limit: string): DeviceError =>
  fault(
    'stack-overflow',
    `The stack overflows: ${limit}. Look for a recursion that never ends, or move a large array to the heap.`,
  );

function thrown(): never {
  throw fault('not-modelled', 'The code throws an exception here. Catching one is not modelled, so it ends the run.');
}

/** The imports with which `support.ll` and the C++ library give up. */
export const FAULT_IMPORTS = {
  nullObject(): never {
    throw fault(
      'null-pointer',
      'This call is made on a null pointer, or is given a reference through one. Test the pointer first.',
    );
  },
  zeroDivisor(): never {
    throw fault(
      'division-by-zero',
      'This divides an integer by zero. Check the divisor, which small or empty inputs often make 0.',
    );
  },
  stackOverflow(low: number, high: number): never {
    throw stackOverflow(`it has ${formatBytes(high - low)}`);
  },
  badIndex(index: number, count: number): never {
    throw fault(
      'out-of-bounds',
      `This uses index ${index} of an array of ${plural(count, 'element')}. Check the index.`,
    );
  },
  __cxa_throw: thrown,
  __cxa_rethrow: thrown,
};

/** The calls of the common headers. */
export const COMMON_CALLS = {
  lacks(sentence: string): never {
    throw fault('not-modelled', sentence);
  },
  assertionFailed(condition: string): never {
    throw fault('assertion-failed', `assert(${condition}) fails.`);
  },
};

/** Engines word these differently, and Firefox has a class of its own for it. */
const isEngineOverflow = ({ name, message }: Error): boolean => name === 'InternalError' || /call stack/i.test(message);

/** The error to throw in place of one that came out of compiled code. `lastWords` is the end of its standard error. */
export function explainFailure(error: unknown, lastWords: string): unknown {
  if (!(error instanceof Error) || error instanceof DeviceError || error instanceof LimitError) return error;
  if (isEngineOverflow(error)) return stackOverflow('its calls are nested deeper than the simulator can follow');
  if (error instanceof WebAssembly.RuntimeError && lastWords.includes('bad_alloc was thrown')) {
    return fault(
      'crash',
      `The code crashes here: it has used up its ${formatBytes(LIMITS.programBytes)} of memory, which is the limit.`,
    );
  }
  if (error instanceof WebAssembly.RuntimeError) {
    const cause = /out of bounds/i.test(error.message)
      ? 'it uses an address outside its own memory. A library function such as memcpy cannot take a device pointer'
      : /unreachable/i.test(error.message)
        ? `it aborts, as the C++ library does in place of throwing${lastWords && ` (${lastWords})`}`
        : error.message;
    return fault('crash', `The code crashes here: ${cause}.`);
  }
  // The simulator's calls check their numbers with plain errors, which have no line outside a notebook.
  return error instanceof RangeError || error instanceof TypeError ? fault('invalid-value', error.message) : error;
}
