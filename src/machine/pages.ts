// The pages that device memory is made of. Those of a running launch lie in the WebAssembly loops' own memory, as far
// as it has room, so that the loops can work on them in place.
import { dataViewOf } from '../numeric/codec.ts';
import { endOfTables, stage } from '../numeric/simd/stage.ts';

export const PAGE = 16384;

export interface Page {
  readonly bytes: Uint8Array;
  readonly view: DataView;
  /** The bytes are still a host tensor's own, and are copied before the first write. */
  readonly borrowed: boolean;
  /** Its address in the loops' memory, or 0 if it lies elsewhere. */
  readonly inLoops: number;
}

export function pageOver(bytes: Uint8Array, borrowed: boolean = false, inLoops: number = 0): Page {
  return { bytes, view: dataViewOf(bytes), borrowed, inLoops };
}

const returned: Page[] = [];
let lent = 0;

/**
 * A page of the loops' memory with arbitrary contents, or undefined if there is no room. Shared memory gets at most
 * half of them, since vector work is done in the cores' own.
 */
export function lendPage(isShared: boolean): Page | undefined {
  const { bytes } = stage();
  const room = bytes.length - endOfTables();
  // The last page stays unused, for loops that read past their count.
  if ((lent + 2) * PAGE > (isShared ? room / 2 : room)) return undefined;
  const address = endOfTables() + lent++ * PAGE;
  return returned.pop() ?? pageOver(bytes.subarray(address, address + PAGE), false, address);
}

export function returnPage(page: Page): void {
  if (!page.inLoops) return;
  returned.push(page);
  lent--;
}
