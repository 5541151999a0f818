// A cube core cannot reach UB, so what comes from there or goes there passes through the system workspace.
import { BYTES } from '../../../numeric/dtype.ts';
import { roundUp } from '../../../numeric/partition.ts';
import { DataCopy } from '../ascendc/copy.ts';
import { GlobalTensor, type Allocation } from '../ascendc/global-tensor.ts';
import type { LocalTensor } from '../ascendc/local-tensor.ts';
import type { Block } from '../block.ts';
import { BLOCK_BYTES } from '../cost.ts';
import { perCore } from '../per-core.ts';
import { Pipe } from '../pipes.ts';
import type { Runs } from './askers.ts';

const ownImageOf = perCore((): { allocation?: Allocation } => ({}));

/** Each vector core has an image of its UB in the workspace. This is the tensor's place there. */
export function imageOf(block: Block, workspace: GlobalTensor, call: string, tensor: LocalTensor): GlobalTensor {
  const { core, seat, seating, ubBytes } = block;
  if (tensor.space !== 'UB')
    throw core.fault(
      'wrong-memory',
      `${call} on ${core.label} is given a tensor in ${tensor.space}. Use UB or global memory.`,
    );
  const cores = seating.groupsAtOnce * seating.type.vector;
  const { address } = workspace.view(block, call, 0);
  const { allocation } = workspace;
  if (address + cores * ubBytes > allocation.bytes) {
    const needs = `${call} passes its tensor through the system workspace, which needs ${cores * ubBytes} bytes in this launch`;
    throw core.fault(
      'matmul-set-up',
      `${needs} and has ${allocation.bytes - address}. Give it 16 MiB, as GetLibApiWorkSpaceSize says.`,
    );
  }
  // A block that follows another on its core would reuse that one's bytes, and the race check cannot know that it has ended.
  const later = seat.blockIdx < cores ? undefined : ownImageOf(block);
  if (later)
    later.allocation ??= { ...allocation, memory: core.machine.memory(allocation.memory.info), admit: undefined };
  const start = address + (seat.blockIdx % cores) * ubBytes + tensor.GetPhyAddr();
  return GlobalTensor.over(later?.allocation ?? allocation, tensor.element, start);
}

const perBlockOf = ({ element, dtype }: LocalTensor): number => (element === 'int4' ? 64 : BLOCK_BYTES / BYTES[dtype]);

function copyBlocks(dst: GlobalTensor | LocalTensor, src: GlobalTensor | LocalTensor, blocks: number): void {
  DataCopy(dst as GlobalTensor, src as LocalTensor, { blockCount: 1, blockLen: blocks });
}

/** Copies a whole input out of UB, once the vector work so far has ended. */
export function copyToImage(block: Block, call: string, image: GlobalTensor, tensor: LocalTensor): void {
  const { core } = block;
  block.call(call, () => {
    core.wait(Pipe.MTE3, core.signal(Pipe.V), call);
    core.wait(Pipe.MTE3, core.signal(Pipe.MTE3), call);
    copyBlocks(image, tensor, Math.ceil(tensor.GetSize() / perBlockOf(tensor)));
  });
}

/**
 * Copies a result of `count` elements into UB, or only its `part` if that is whole blocks. Later vector work waits for
 * it, and so does the next request, which may overwrite its source.
 */
export function copyIntoUb(
  block: Block,
  call: string,
  tensor: LocalTensor,
  src: GlobalTensor,
  count: number,
  part?: Runs,
): void {
  const { core } = block;
  const padded = roundUp(count, perBlockOf(tensor));
  if (padded > roundUp(tensor.GetSize(), perBlockOf(tensor))) {
    const fix = 'A whole base tile needs baseM × baseN, and enSequentialWrite packs it there.';
    throw core.fault('out-of-bounds', `${call} has ${count} elements for a tensor of ${tensor.GetSize()}. ${fix}`);
  }
  block.call(call, () => {
    const unit = perBlockOf(tensor);
    if (part && [part.start, part.length, part.pitch].every((size) => size % unit === 0)) {
      const gap = (part.pitch - part.length) / unit;
      const params = { blockCount: part.count, blockLen: part.length / unit, srcStride: gap, dstStride: gap };
      DataCopy(tensor.offset(part.start), src.offset(part.start), params);
    } else copyBlocks(tensor, src, padded / unit);
    const copied = core.signal(Pipe.MTE2);
    for (const pipe of [Pipe.V, Pipe.MTE3]) core.wait(pipe, copied, call);
  });
}
