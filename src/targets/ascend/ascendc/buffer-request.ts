// The arguments of InitBuffer, which a TPipe and a TBufPool share.
import { checkInteger, describe } from '../../../numeric/arguments.ts';
import type { Block } from '../block.ts';
import { notModelled } from '../support.ts';
import { TBuf } from './buffer.ts';
import { TQueBind } from './queue.ts';

/** @internal `what` names the buffers in a message. */
export function bufferRequest(
  { core }: Block,
  target: TQueBind | TBuf,
  sizes: readonly number[],
): { num: number; bytes: number; what: string } {
  const isQueue = target instanceof TQueBind;
  if (!isQueue && !(target instanceof TBuf)) {
    throw core.fault('bad-arguments', `InitBuffer takes a TQue or a TBuf, not ${describe(target)}.`);
  }
  if (isQueue && Array.isArray(sizes[0])) throw core.fault('not-modelled', notModelled('InitBuffer with addresses'));
  if (sizes.length !== (isQueue ? 2 : 1)) {
    const form = isQueue ? 'queue, num, bytes) for a TQue' : 'buffer, bytes) for a TBuf';
    throw core.fault('bad-arguments', `Write InitBuffer(${form}.`);
  }
  return {
    num: isQueue ? checkInteger(sizes[0], "InitBuffer's number of buffers", 1) : 1,
    bytes: checkInteger(sizes.at(-1), "InitBuffer's bytes"),
    what: isQueue ? `a ${target.position} queue` : 'a TBuf',
  };
}
