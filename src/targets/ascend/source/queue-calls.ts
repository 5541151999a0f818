// The other side of `headers/kernelscope/queues.h`, and of the pools.
import type { Calls } from '../../../compiler/runtime/process.ts';
import { ambient } from '../../../machine/ambient.ts';
import { TBuf } from '../ascendc/buffer.ts';
import type { HardEvent, TPosition } from '../ascendc/enums.ts';
import { checkLocalPosition, LocalTensor } from '../ascendc/local-tensor.ts';
import type { TPipe } from '../ascendc/pipe.ts';
import { TQueBind } from '../ascendc/queue.ts';
import { currentBlock } from '../block.ts';
import { TBufPool } from '../calls/utilities/pool.ts';
import { SPACE_OF } from '../spaces.ts';
import { blockObjects, elementType, keep } from './objects.ts';

const queueAt = (handle: number): TQueBind =>
  blockObjects('A queue').owner(handle, () => new TQueBind('GM', 'VECIN', 1));
const bufferAt = (handle: number): TBuf => blockObjects('A TBuf').owner(handle, () => new TBuf());
const poolAt = (handle: number): TBufPool => blockObjects('A TBufPool').owner(handle, () => new TBufPool('VECCALC'));
const giverAt = (pool: number | undefined): TPipe | TBufPool =>
  pool === undefined ? blockObjects('InitBuffer').pipe : poolAt(pool);

export const QUEUE_CALLS: Calls = {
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

  // Each gives the handle for the C++ object at an address.
  claimQueue: (old: number, address: number, from: TPosition, to: TPosition, depth: number) =>
    blockObjects('InitBuffer').claim(old, address, () => new TQueBind(from, to, depth)),
  claimBuffer: (old: number, address: number, position: TPosition) =>
    blockObjects('InitBuffer').claim(old, address, () => new TBuf(position)),
  claimPool: (old: number, address: number, position: TPosition, buffers: number) =>
    blockObjects('InitBufPool').claim(old, address, () => new TBufPool(position, buffers)),

  // `pool` is undefined for the TPipe.
  InitBuffer: (pool: number | undefined, target: number, ...sizes: [number]) =>
    giverAt(pool).InitBuffer(bufferAt(target), ...sizes),
  InitBufPool(pool: number | undefined, inner: number, bytes: number, shared?: number) {
    giverAt(pool).InitBufPool(poolAt(inner), bytes, shared === undefined ? undefined : poolAt(shared));
    return poolAt(inner).top;
  },
  InitBufHandle: (pool: number, target: number, index: number, address: number, bytes: number) =>
    poolAt(pool).placeBuffer(bufferAt(target), index, address, bytes),
  // A global pool's destructor runs on the host.
  ResetPool(pool: number) {
    if (!ambient.core) return 0;
    poolAt(pool).Reset();
    return poolAt(pool).top;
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
