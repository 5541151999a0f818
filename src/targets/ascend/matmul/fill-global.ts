// Clearing global memory, as split-k needs of its C.
import { partOf, viewOf } from '../../../machine/view.ts';
import { checkInteger, checkNumber } from '../../../numeric/arguments.ts';
import { BYTES } from '../../../numeric/dtype.ts';
import { GlobalTensor } from '../ascendc/global-tensor.ts';
import { discard, temporarySpace, tooLittleSpace } from '../ascendc/temporary-space.ts';
import { notATensor } from '../ascendc/local-tensor.ts';
import { currentBlock } from '../block.ts';
import { inChunks } from '../chunks.ts';
import { BLOCK_BYTES, REPEAT_BYTES } from '../cost.ts';
import { operand } from '../cube/operands.ts';
import { Pipe } from '../pipes.ts';
import { copyOut } from '../transfer.ts';
import { duplicate } from '../vector.ts';

/** What one Duplicate can fill. */
const MOST_BYTES = 255 * REPEAT_BYTES;

/**
 * Writes `value` to `count` elements of global memory, through the UB that no tensor uses. It is for a vector core, and
 * other cores must wait for it, as with SyncAll. C++ also calls it Fill and InitOutput.
 */
export function InitGlobalMemory(dst: GlobalTensor, count: number, value: number): void {
  const call = 'InitGlobalMemory';
  const block = currentBlock(call);
  const { core } = block;
  if (!GlobalTensor.is(dst)) throw core.fault('bad-arguments', `${call} takes a GlobalTensor, not ${notATensor(dst)}`);
  const width = BYTES[dst.dtype];
  if (width !== 2 && width !== 4)
    throw core.fault('unsupported-type', `${call} takes types of 16 or 32 bits, not ${dst.element}.`);
  checkNumber(value, `${call}'s value`);
  if (checkInteger(count, `${call}'s count`) === 0 || !block.runs('vector', call)) return;
  const all = operand(block, call, 'dst', dst, count);
  const caller = { block, name: call };
  const space = temporarySpace(caller);
  if (space.count < BLOCK_BYTES) throw tooLittleSpace(caller, space, BLOCK_BYTES);
  const values = viewOf(
    space.memory,
    space.address,
    dst.dtype,
    Math.min(count, Math.min(space.count, MOST_BYTES) / width),
  );
  block.call(call, () => {
    duplicate(block, values, value);
    core.wait(Pipe.MTE3, core.signal(Pipe.V), call);
    inChunks(count, values.count, (at, length) =>
      copyOut(block, partOf(all, at, length), partOf(values, 0, length), 'DataCopyPad'),
    );
    for (const pipe of [Pipe.MTE3, Pipe.V]) core.wait(pipe, core.signal(Pipe.MTE3), call);
  });
  discard(block, call, values);
}
