// The other side of `headers/kernelscope/queues.h`, and of DumpTensor.
import type { Calls } from '../../../compiler/runtime/process.ts';
import { ambient } from '../../../machine/ambient.ts';
import { TBuf } from '../ascendc/buffer.ts';
import type { HardEvent, TPosition } from '../ascendc/enums.ts';
import { checkLocalPosition, LocalTensor } from '../ascendc/local-tensor.ts';
import { TQueBind } from '../ascendc/queue.ts';
import { currentBlock } from '../block.ts';
import { SPACE_OF } from '../spaces.ts';
import { DUMP_CALLS } from './dump-tensor.ts';
import { blockObjects, elementType, keep } from './objects.ts';

const queueAt = (handle: number): TQueBind =>
  blockObjects('A queue').owner(handle, () => new TQueBind('GM', 'VECIN', 1));
const bufferAt = (handle: number): TBuf => blockObjects('A TBuf').owner(handle, () => new TBuf());

export const QUEUE_CALLS: Calls = {
  ...DUMP_CALLS,
  // A global TPipe is made on the host, and each block then gets its own when it first needs one.
  TPipe: (address: number) => ambient.core && blockObjects('TPipe').makePipe(address),
  '~TPipe': (address: number) => ambient.core && blockObjects('TPipe').endPipe(address),
  Destroy: () => blockObjects('Destroy').destroyPipe(),
  Reset: () => blockObjects('Reset').pipe.Reset(),
  FetchEventID: (event: HardEvent) => blockObjects('FetchEventID').pipe.FetchEventID(event),
  AllocEventID: (event: HardEvent) => blockObjects('AllocEventID').pipe.AllocEventID(event),
  ReleaseEventID: (event: HardEvent, id: number) => blockObjects('ReleaseEventID').pipe.ReleaseEventID(event, id),
  PopStackBuffer(type: string, position: TPosition) {
    const block = currentBlock('PopStackBuffer');
    const space = SPACE_OF[checkLocalPosition(position, "PopStackBuffer's position")];
    const start = blockObjects('PopStackBuffer').pipe.layoutOf(space).end;
    const region = { block, space, start, end: block.bytesOf(space), sizedBy: 'PopStackBuffer', site: block.core.site };
    return keep(new LocalTensor(elementType(type), region));
  },

  InitQueue(old: number, address: number, from: TPosition, to: TPosition, depth: number, num: number, bytes: number) {
    const objects = blockObjects('InitBuffer');
    const handle = objects.claim(old, address, () => new TQueBind(from, to, depth));
    objects.pipe.InitBuffer(queueAt(handle), num, bytes);
    return handle;
  },
  InitBuffer(old: number, address: number, position: TPosition, bytes: number) {
    const objects = blockObjects('InitBuffer');
    const handle = objects.claim(old, address, () => new TBuf(position));
    objects.pipe.InitBuffer(bufferAt(handle), bytes);
    return handle;
  },

  AllocTensor(queue: number, type: string, isInPlace: boolean) {
    if (!isInPlace) return keep(queueAt(queue).AllocTensor(elementType(type)));
    const tensor = new LocalTensor(elementType(type));
    queueAt(queue).AllocTensor(tensor);
    return keep(tensor);
  },
  EnQue: (queue: number, tensor: LocalTensor) => queueAt(queue).EnQue(tensor),
  DeQue: (queue: number, wanted: string | LocalTensor) =>
    typeof wanted === 'string' ? keep(queueAt(queue).DeQue(elementType(wanted))) : void queueAt(queue).DeQue(wanted),
  FreeTensor: (queue: number, tensor: LocalTensor) => queueAt(queue).FreeTensor(tensor),
  HasTensorInQue: (queue: number) => queueAt(queue).HasTensorInQue(),
  HasIdleBuffer: (queue: number) => queueAt(queue).HasIdleBuffer(),
  Get: (buffer: number, type: string, count?: number) => keep(bufferAt(buffer).Get(elementType(type), count)),
  GetWithOffset: (buffer: number, type: string, count: number, offset: number) =>
    keep(bufferAt(buffer).GetWithOffset(elementType(type), count, offset)),
};
