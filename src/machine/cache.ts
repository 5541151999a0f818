// A cache that drops its least recently used lines. It has to follow gigabytes of traffic, so it keeps no list of them:
// each line has a stamp that says in which epoch it was last used, and the oldest epoch is dropped as a whole.

/** A full cache spans about this many epochs, so the order of eviction is exact to this part of it. */
const EPOCHS = 512;

/** A stamp is twice its epoch, plus this for a line that has been written. A line that was never used has 0. */
const DIRTY = 1;

export class Cache {
  /** Dirty lines that have made room for others. It grows by fractions, as an epoch's room is taken up. */
  writeBacks: number = 0;
  readonly #epochLines: number;
  /** By stamp, how many lines have it. */
  readonly #lines: number[] = [0, 0, 0, 0];
  /** The clean stamps of the oldest epoch that is held, and of the present one. */
  #oldest = 2;
  #newest = 2;
  #usedInEpoch = 0;
  /** Lines that can come in before another epoch must go, and the part of those that displace a dirty one. */
  #room: number;
  #dirtyShare = 0;

  constructor(lines: number) {
    this.#room = lines;
    this.#epochLines = Math.ceil(lines / EPOCHS);
  }

  holds(stamp: number): boolean {
    return stamp >= this.#oldest;
  }

  /** Uses a line, bringing it in if need be, and returns its new stamp. */
  use(stamp: number, writes: boolean): number {
    const lines = this.#lines;
    let dirty = writes ? DIRTY : 0;
    if (stamp >= this.#oldest) {
      lines[stamp]--;
      dirty |= stamp & DIRTY;
    } else this.#takeRoom();
    const renewed = this.#newest + dirty;
    lines[renewed]++;
    if (stamp < this.#newest && ++this.#usedInEpoch === this.#epochLines) {
      this.#usedInEpoch = 0;
      this.#newest += 2;
      lines.push(0, 0);
    }
    return renewed;
  }

  #takeRoom(): void {
    while (this.#room === 0) {
      const dirty = this.#lines[this.#oldest + DIRTY];
      this.#room = this.#lines[this.#oldest] + dirty;
      this.#dirtyShare = dirty / this.#room;
      this.#oldest += 2;
    }
    this.#room--;
    this.writeBacks += this.#dirtyShare;
  }
}
