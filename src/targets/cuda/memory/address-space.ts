// Gives a launch's allocations their addresses, and finds the page at an address.
import { LimitError, LIMITS } from '../../../limits.ts';
import { Allocation, type AllocationOptions } from './allocation.ts';
import { Page, PAGE_BYTES, PAGE_SHIFT } from './page.ts';

/** Each allocation takes whole pages. This cannot pass 2^31, since the top bit of an address in a Batch is a flag. */
const ADDRESSES = LIMITS.cudaAllocations * PAGE_BYTES;

export class AddressSpace {
  /** By rising address, each at its `id`. */
  readonly #allocations: Allocation[] = [];
  /** By address. */
  readonly #pages: (Page | undefined)[] = [];
  readonly #sharedPages: Page[] = [];
  #end = 0;
  #seat = 0;

  allocate(options: AllocationOptions): Allocation {
    const allocation = new Allocation(this.#allocations.length, this.#end | 0, options);
    this.#end += Math.max(1, Math.ceil(options.size / PAGE_BYTES)) * PAGE_BYTES;
    if (this.#end > ADDRESSES) {
      throw new LimitError(
        `This launch has touched ${allocation.id} allocations, and the simulator has no addresses left for more. ` +
          `Use fewer and larger ones.`,
      );
    }
    while (this.#pages.length < this.#end / PAGE_BYTES) this.#pages.push(undefined);
    this.#allocations.push(allocation);
    return allocation;
  }

  pageAt(address: number): Page {
    return this.#pages[address >> PAGE_SHIFT] ?? this.#addPage(address);
  }

  /** From now on, shared memory is that of the block in this seat. */
  takeSeat(seat: number): void {
    if (seat === this.#seat) return;
    for (const page of this.#sharedPages) page.changeSeat(this.#seat, seat);
    this.#seat = seat;
  }

  startBlock(seat: number): void {
    this.takeSeat(seat);
    for (const page of this.#sharedPages) page.startBlock();
  }

  #addPage(address: number): Page {
    const allocations = this.#allocations;
    let low = 0;
    for (let high = allocations.length; high - low > 1;) {
      const middle = (low + high) >> 1;
      if (allocations[middle].base <= address) low = middle;
      else high = middle;
    }
    const allocation = allocations[low];
    const page = new Page(allocation, (address & -PAGE_BYTES) - allocation.base);
    allocation.pages.push(page);
    if (page.isShared) this.#sharedPages.push(page);
    return (this.#pages[address >> PAGE_SHIFT] = page);
  }
}
