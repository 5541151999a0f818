import { Heap } from './heap.ts';
import type { BusModel } from './model.ts';

/** Copies in flight share the bandwidth evenly, each up to its own streaming rate. */
export class Bus {
  readonly #model: BusModel;
  /** Each copy, by the value of `#served` at which it ends. */
  readonly #copies = new Heap();
  /** The bytes that a copy would have had by `#now`, had it been streaming since the launch. */
  #served = 0;
  #now = 0;

  constructor(model: BusModel) {
    this.#model = model;
  }

  #rate(): number {
    return Math.min(this.#model.streamBytesPerCycle ?? Infinity, this.#model.bytesPerCycle / this.#copies.size);
  }

  /** When the next copy ends, unless another begins first. Infinity when idle. */
  get nextEnd(): number {
    if (this.#copies.size === 0) return Infinity;
    return this.#now + Math.max(0, this.#copies.minKey - this.#served) / this.#rate();
  }

  begin(time: number, event: number, bytes: number): void {
    if (this.#copies.size > 0) this.#served += (time - this.#now) * this.#rate();
    this.#now = time;
    this.#copies.push(this.#served + bytes, event);
  }

  /** Moves on to `nextEnd`, and returns the copy that ends then. */
  end(): number {
    this.#now = this.nextEnd;
    this.#served = this.#copies.minKey;
    return this.#copies.pop();
  }
}
