// Global memory as compiled kernels see it: allocations that pointers lead to.
import type { Machine } from '../../../machine/machine.ts';
import { NO_SITE } from '../../../machine/site.ts';
import { endOf } from '../../../machine/view.ts';
import { plural } from '../../../numeric/arguments.ts';
import { BYTES, isFloat, type DType } from '../../../numeric/dtype.ts';
import { roundUp } from '../../../numeric/partition.ts';
import { GlobalTensor, type Allocation } from '../ascendc/global-tensor.ts';
import type { Block } from '../block.ts';
import { BLOCK_BYTES } from '../cost.ts';
import type { Profile } from '../devices.ts';
import { DeviceRegion } from './elements.ts';

export abstract class GlobalRegion extends DeviceRegion {
  /** Its memory in the launch that is running. */
  abstract allocationIn(machine: Machine): Allocation;

  protected tensorAt({ core }: Block, offset: number, dtype: DType): GlobalTensor {
    const allocation = this.allocationIn(core.machine);
    // A pointer does not say whether its integers are signed, and the tensor may.
    const own = allocation.tensor.dtype;
    const isSameKind = BYTES[own] === BYTES[dtype] && !isFloat(own) && !isFloat(dtype);
    return GlobalTensor.over(allocation, isSameKind ? own : dtype, offset);
  }
}

/** A tensor argument of one launch. */
export class ArgumentRegion extends GlobalRegion {
  readonly name: string;
  readonly bytes: number;
  readonly #allocation: Allocation;

  constructor(allocation: Allocation) {
    super();
    this.name = allocation.name;
    this.bytes = allocation.bytes;
    this.#allocation = allocation;
  }

  allocationIn(): Allocation {
    return this.#allocation;
  }
}

/** aclrtMalloc rounds a size up to 32 bytes, and on all chips but the 950 adds 32 (CANN runtime manual, aclrtMalloc). */
export const paddedBytes = ({ family }: Profile, bytes: number): number =>
  roundUp(bytes, BLOCK_BYTES) + (family === '950' ? 0 : BLOCK_BYTES);

/** An access that ends no further than this past the padding is a finding, and the run goes on. PyTorch allocates in such steps. */
const SMALL_OVERRUN_BYTES = 512;

/** The same allocation with the runtime's padding after it, which is uninitialised. */
export function withPadding(allocation: Allocation, profile: Profile): Allocation {
  const { name, memory, bytes } = allocation;
  const padded = paddedBytes(profile, bytes);
  memory.marks.set(bytes, padded + SMALL_OVERRUN_BYTES, {
    what: `the bytes past the end of ${name}`,
    site: NO_SITE,
    fix: 'They may be copied, but hold no data: leave them out of sums and results.',
  });
  allocation.admit = ({ core }, view, writes, touches) => {
    const reach = endOf(view);
    if (view.address < 0 || reach <= bytes || reach > padded + SMALL_OVERRUN_BYTES) return false;
    if (reach <= padded) return true;
    core.report({ code: writes ? 'write-past-padding' : 'read-past-padding', subject: name }, () => {
      const size = plural(Math.floor(bytes / BYTES[view.dtype as DType]), 'element');
      const risk = writes ? 'overwrite another tensor' : 'fault where the tensor ends a page';
      const past = `That is ${reach - padded} bytes past the ${padded - bytes} that the runtime adds`;
      return `${touches()}, which has ${size}. ${past}, and on a device may ${risk}. Shorten the last tile.`;
    });
    return true;
  };
  return allocation;
}
