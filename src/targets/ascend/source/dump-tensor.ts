// DumpTensor, which prints a tensor's first elements from inside a kernel.
import type { Calls } from '../../../compiler/runtime/process.ts';
import { addressOf, widthOf, type View } from '../../../machine/view.ts';
import { isFloat } from '../../../numeric/dtype.ts';
import { LocalTensor } from '../ascendc/local-tensor.ts';
import { currentBlock } from '../block.ts';
import { notModelled } from '../support.ts';
import type { AnyTensor } from './elements.ts';

/** An element that is uninitialised, or that the launch does not compute, has no value to show. */
function textOf(view: View, index: number, isComputed: boolean): string {
  const { memory, dtype } = view;
  const address = addressOf(view, index);
  if (!isComputed || memory.marks.find(address, address + widthOf(dtype))) return '?';
  const value = memory.get(address, dtype);
  return isFloat(dtype) ? value.toFixed(6) : String(value);
}

/** What it prints, with `columns` elements to a line. As the vendor's does, it first waits for every pipe. */
function dumpOf(tensor: AnyTensor, tag: number, count: number, columns: number): string {
  const block = currentBlock('DumpTensor');
  const { core } = block;
  const isLocal = LocalTensor.is(tensor);
  if (tensor.element === 'int4') throw core.fault('not-modelled', notModelled('DumpTensor on int4'));
  if (isLocal && !block.holds(tensor.space)) return '';
  const view = isLocal
    ? tensor.viewInPlace(block, 'DumpTensor', 'tensor', count)
    : tensor.view(block, 'DumpTensor', count);
  core.drain('DumpTensor');
  const texts = Array.from({ length: count }, (_, i) => textOf(view, i, core.machine.computesValues));
  const length = columns || count || 1;
  const lines = Array.from({ length: Math.ceil(count / length) }, (_, i) => texts.slice(i * length, (i + 1) * length));
  const place = `addr=${view.address}, data_type=${tensor.dtype}, position=${isLocal ? tensor.space : 'GM'}`;
  return `DumpTensor: desc=${tag}, ${place}, dump_size=${count}\n${lines.map((line) => `[${line.join(', ')}]\n`).join('')}`;
}

let unprinted: Iterator<string> = ''[Symbol.iterator]();

/** The kernel prints the text itself, one character at a time, so that it keeps its place among the kernel's printf. */
export const DUMP_CALLS: Calls = {
  DumpTensor: (...args: Parameters<typeof dumpOf>) => void (unprinted = dumpOf(...args)[Symbol.iterator]()),
  nextDumped: () => (unprinted.next().value as string | undefined)?.charCodeAt(0) ?? 0,
};
