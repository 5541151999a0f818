// Sees a copy whose rows are not as far apart as those of the matrix in global memory.
import type { View } from '../../../machine/view.ts';
import { BYTES } from '../../../numeric/dtype.ts';
import type { GlobalTensor } from '../ascendc/global-tensor.ts';
import type { Block } from '../block.ts';
import { rowBytesOf } from './lineage.ts';
import { isUsers } from './operands.ts';

/** For a copy that has just been issued on `pipe`. Its `view` of `tensor` has rows of `length` elements, `pitch` apart. */
export function checkPitch(
  block: Block,
  field: string,
  tensor: GlobalTensor,
  view: View,
  { lines, length, pitch }: Readonly<Record<'lines' | 'length' | 'pitch', number>>,
  pipe: number,
): void {
  const width = BYTES[tensor.dtype];
  const columns = (rowBytesOf(tensor) ?? 0) / width;
  if (lines < 2 || columns === 0 || pitch % columns === 0) return;
  const { name, tensor: matrix } = tensor.allocation;
  const [top, left] = [Math.floor(view.address / width / columns), (view.address / width) % columns];
  // A tile inside one row is a matrix of its own, as in [batch, m·k]. So is one that could be no part of the whole.
  const isInOneRow = left + (lines - 1) * pitch + length <= columns;
  const couldBePart = top + lines <= matrix.shape[0] && left + length <= columns;
  if (isInOneRow || !couldBePart || !isUsers(block, pipe)) return;
  block.core.report({ code: 'layout-mismatch' }, () => {
    const given = `${field} is ${pitch}${pitch === length ? ", the tile's own width" : ''}`;
    const fix = `It is the distance from one row to the next: make it ${columns}`;
    return `${given}, but the rows of ${name} have ${columns} elements. ${fix}, unless ${name} is meant to hold rows of ${pitch}, such as packed tiles.`;
  });
}
