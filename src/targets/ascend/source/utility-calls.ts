// The other side of `calls/utilities/headers`, for what does not go straight to a call of the table.
import type { Calls, Process } from '../../../compiler/runtime/process.ts';
import { BYTES } from '../../../numeric/dtype.ts';
import type { GlobalTensor } from '../ascendc/global-tensor.ts';
import { dumpLines } from '../calls/utilities/dump-tensor.ts';
import { ReadGmByPassDCache, WriteGmByPassDCache } from '../calls/utilities/past-cache.ts';
import { readElement, writeElement } from './elements.ts';

export function utilityCalls(processOf: () => Process): Calls {
  let unprinted: Iterator<string> = ''[Symbol.iterator]();
  const bytesAt = (address: number, { dtype }: GlobalTensor): Uint8Array => processOf().bytes(address, BYTES[dtype]);
  return {
    // The kernel prints the text itself, one character at a time, so that it keeps its place among the kernel's printf.
    DumpTensor(...args: unknown[]) {
      const text = dumpLines(args)
        .map((line) => `${line}\n`)
        .join('');
      unprinted = text[Symbol.iterator]();
    },
    nextDumped: () => (unprinted.next().value as string | undefined)?.charCodeAt(0) ?? 0,
    ReadGmByPassDCache: (element: GlobalTensor, result: number) =>
      bytesAt(result, element).set(readElement(element, () => ReadGmByPassDCache(element))),
    WriteGmByPassDCache: (element: GlobalTensor, value: number) =>
      writeElement(element, bytesAt(value, element), (number) => WriteGmByPassDCache(element, number)),
  };
}
