// The structs of `headers/kernelscope/threads.h`, as the simulator sees them. Fields are counted in 32-bit words.
import type { Process } from '../../../compiler/runtime/process.ts';
import { LimitError, LIMITS } from '../../../limits.ts';
import { ambient } from '../../../machine/ambient.ts';
import { onLine } from '../../../machine/site.ts';
import { WARP } from '../devices.ts';
import type { Batch } from '../threads/batch.ts';
import type { dim3 } from '../values/constructors.ts';

export const Descriptor = { start: 0, size: 1, limit: 2, bytes: 3, logged: 4, WORDS: 5 } as const;
export const Thread = { value: 0, mask: 2, sourceLane: 3, taint: 4, place: 5, next: 8, frame: 9, WORDS: 12 } as const;
export const Place = { blockIdx: 1, blockDim: 2, gridDim: 3 } as const;

const STEPS = 0;
const ADDRESSES = 3;
/** Each of the two logs has these three pointers. */
const Log = { cursor: 0, start: 1, limit: 2 } as const;
const State = {
  ...{ thread: 6, stackTop: 7, pathCount: 8, pathStarts: 9 },
  ...{ pathLanes: 42, lanePaths: 74, laneAddresses: 106, own: 138, null: 143, patternLanes: 148 },
} as const;

const FIRST_ENTRIES = 2 ** 14;

type Mutable<T> = { -readonly [K in keyof T]: T[K] };

export class ThreadState {
  /** All of the module's memory. `refresh` must follow anything that may have made it grow. */
  words: Int32Array = new Int32Array();
  /** The addresses of the two descriptors that stand for no allocation. */
  readonly own: number;
  readonly null: number;
  readonly #process: Process;
  /** Entries that a warp may log without asking for room. */
  readonly #slack: number;
  readonly #at: number;
  readonly #places: number;
  #bytes: Uint8Array = new Uint8Array();
  readonly #batch: Mutable<Batch>;

  constructor(process: Process, stepCount: number) {
    this.#process = process;
    this.#slack = WARP * (stepCount + 1);
    this.#at = process.exports.state() >> 2;
    this.#places = process.exports.places() >> 2;
    this.own = 4 * (this.#at + State.own);
    this.null = 4 * (this.#at + State.null);
    const { words } = this;
    const lists = { pathStarts: words, pathLanes: words, lanePaths: words, laneAddresses: words };
    this.#batch = { steps: words, addresses: words, pathCount: 0, repeatsPattern: false, ...lists };
    this.#resize(STEPS, 2, FIRST_ENTRIES);
    this.#resize(ADDRESSES, 1, FIRST_ENTRIES);
  }

  /** The first word of the running thread. */
  get thread(): number {
    return this.refresh()[this.#at + State.thread] >> 2;
  }

  /** The index in a batch's `steps` at which the next step will go. */
  get stepCursor(): number {
    return this.#used(STEPS);
  }

  /** What the lanes that have run so far have logged. It is always the same object. */
  readBatch(repeatsPattern: boolean = false): Batch {
    this.#batch.pathCount = this.refresh()[this.#at + State.pathCount];
    this.#batch.repeatsPattern = repeatsPattern;
    return this.#batch;
  }

  /** A view is empty once its memory has grown. */
  refresh(): Int32Array {
    if (this.words.length === 0) this.#look();
    return this.words;
  }

  allocate(words: number): number {
    const address = this.#process.allocate(4 * words);
    this.refresh().fill(0, address >> 2, (address >> 2) + words);
    return address;
  }

  fill(address: number, bytes: number, byte: number): void {
    this.refresh();
    this.#bytes.fill(byte, address, address + bytes);
  }

  /** Device code may use the stack only from `stackTop` down. */
  startLaunch(stackTop: number): void {
    this.refresh()[this.#at + State.stackTop] = stackTop;
    this.words[this.#at + State.patternLanes] = 0;
  }

  setPlace(place: (typeof Place)[keyof typeof Place], { x, y, z }: dim3): void {
    const at = this.#places + 3 * place;
    const words = this.refresh();
    words[at] = x;
    words[at + 1] = y;
    words[at + 2] = z;
  }

  /** Lengthens whichever log is full. */
  grow(): void {
    for (const [log, entryWords] of [
      [STEPS, 2],
      [ADDRESSES, 1],
    ]) {
      const [cursor, , limit] = this.refresh().subarray(this.#at + log);
      if (cursor <= limit) continue;
      const entries = this.#used(log) / entryWords;
      if (entries > LIMITS.warpOperations) {
        throw new LimitError(
          `At the loop${onLine(ambient.site)}, one warp has made ${LIMITS.warpOperations} accesses or passes through loops ` +
            `without a barrier, which is the limit. Look for a loop that never ends, or spread the work over more threads. ` +
            `A loop that waits for another thread has to read through an atomic or a volatile pointer.`,
        );
      }
      this.#resize(log, entryWords, Math.min(4 * entries, LIMITS.warpOperations));
    }
  }

  /** In words. */
  #used(log: number): number {
    return (this.words[this.#at + log + Log.cursor] - this.words[this.#at + log + Log.start]) >> 2;
  }

  #resize(log: number, entryWords: number, entries: number): void {
    const start = this.#process.allocate(4 * entryWords * (entries + this.#slack));
    const words = this.refresh();
    const [old, used] = [words[this.#at + log + Log.start], this.#used(log)];
    words.copyWithin(start >> 2, old >> 2, (old >> 2) + used);
    words.set([start + 4 * used, start, start + 4 * entryWords * entries], this.#at + log);
    this.#process.free(old);
    this.#look();
  }

  #look(): void {
    const words = (this.words = new Int32Array(this.#process.view.buffer));
    this.#bytes = new Uint8Array(words.buffer);
    const batch = this.#batch;
    batch.steps = words.subarray(words[this.#at + STEPS + Log.start] >> 2);
    batch.addresses = words.subarray(words[this.#at + ADDRESSES + Log.start] >> 2);
    for (const list of ['pathStarts', 'pathLanes', 'lanePaths', 'laneAddresses'] as const) {
      batch[list] = words.subarray(this.#at + State[list], this.#at + State[list] + WARP + 1);
    }
  }
}
