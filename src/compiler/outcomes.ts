// What a tool's failure means, where it has given no message about the source.
import { formatBytes, LimitError, LIMITS } from '../limits.ts';
import { Refusal } from './request.ts';
import type { Outcome } from './toolchain.ts';

function limitPassed({ crash, messages }: Outcome): string | undefined {
  if (crash instanceof LimitError)
    return `The source grows past ${formatBytes(LIMITS.expandedBytes)} as it is compiled`;
  if (!(crash instanceof WebAssembly.RuntimeError)) return 'The compiler used up its stack';
  const isOutOfMemory = /out of memory|Allocation failed|bad_alloc/i.test(messages);
  return isOutOfMemory ? `The compiler used up its ${formatBytes(LIMITS.compilerBytes)} of memory` : undefined;
}

/** The file that a tool has written. It throws a Refusal if the tool failed. */
export function outputOf(outcome: Outcome, path: string): Uint8Array {
  const { ok, crash, messages, written } = outcome;
  if (ok) return written.get(path.slice(1))!;
  const limit = crash !== undefined && limitPassed(outcome);
  if (limit) {
    const message = `${limit}, which is the limit. Look for a macro or a template that expands without end.`;
    throw new Refusal([{ code: 'compiler-limit', message }]);
  }
  const message = `The compiler failed on this source: ${messages.trim().slice(0, 2000) || String(crash)}`;
  throw new Refusal([{ code: 'compile-error', message }]);
}
