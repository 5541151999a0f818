// Gives the WebAssembly loops their operands: in place where that is possible, and otherwise through the stage.
import { stage } from '../numeric/simd/stage.ts';
import type { Operands } from './instruction.ts';
import { gather, isUnbroken, scatter, spansMeet, startOf, widthOf, type View } from './view.ts';

/** The loops write whole groups of this many elements. */
const GROUP = 8;

/** The view's address in the loops' memory, or 0. */
function inPlace(view: View): number {
  if (view.count === 0 || !isUnbroken(view)) return 0;
  return view.memory.inLoops(startOf(view), view.count * widthOf(view.dtype));
}

/** Where a loop can read `source`. It is copied to `buffer` if need be, and always if the caller will change it. */
export function sourceAt(source: View, buffer: number, willChange: boolean = false): number {
  const address = willChange ? 0 : inPlace(source);
  if (!address) gather(source, stage().bytes, buffer);
  return address || buffer;
}

/** Where an element-wise loop is to write. Pass that to `deliver` afterwards. */
export function resultAt({ dst, sources }: Operands): number {
  // The result is that of reading every source first, so no element may overwrite one that is still to be read.
  for (const source of sources) {
    if (spansMeet(dst, source) && (startOf(source) !== startOf(dst) || source.dtype !== dst.dtype)) return stage().dst;
  }
  return (dst.count % GROUP === 0 && inPlace(dst)) || stage().dst;
}

export function deliver(dst: View, address: number): void {
  if (address === stage().dst) scatter(dst, stage().bytes, address);
}
