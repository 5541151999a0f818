// Finds work that a GPU would not order, although it has run in order here. It reports only where it knows that the same
// bytes are concerned.
import { DEVICE_START, NULL_BYTES } from '../../../../compiler/manifest.ts';
import { LIMITS } from '../../../../limits.ts';
import { onLine } from '../../../../machine/site.ts';
import { WIDEST_ACCESS } from '../../values/types.ts';
import type { DeviceBuffer, OnDevice } from '../buffers.ts';
import type { Context } from './context.ts';
import type { Work } from './streams.ts';

/** Host memory that unfinished work uses. */
interface Watch {
  readonly work: Work;
  readonly name: string;
  readonly start: number;
  readonly end: number;
  readonly use: 'reading' | 'writing';
  /** "the launch" or "the cudaMemcpyAsync". */
  readonly user: string;
}

/** The last work of one kind in one stream to use a buffer. */
interface Use {
  readonly work: Work;
  readonly user: string;
  readonly isLaunch: boolean;
  readonly writes: boolean;
}

export class Hazards {
  readonly #context: Context;
  /** Whether the host may touch what a running kernel writes on purpose. */
  readonly #sharesWithKernels: boolean;
  readonly #uses = new WeakMap<DeviceBuffer, Map<string, Use>>();
  #watches: Watch[] = [];
  #accesses = 0;

  constructor(context: Context, sharesWithKernels: boolean) {
    this.#context = context;
    this.#sharesWithKernels = sharesWithKernels;
  }

  /** Only a copy or a fill of a whole buffer is sure to meet the bytes that a kernel uses. */
  noteWholeCopy(work: Work, buffer: DeviceBuffer, writes: boolean): void {
    this.#note(buffer, { work, user: `the ${this.#context.call()}`, isLaunch: false, writes });
  }

  noteLaunch(work: Work, used: readonly DeviceBuffer[], written: readonly DeviceBuffer[]): void {
    for (const buffer of used)
      this.#note(buffer, { work, user: 'the launch', isLaunch: true, writes: written.includes(buffer) });
  }

  watchCopy(work: Work, { buffer, offset }: OnDevice, bytes: number, use: Watch['use']): void {
    const start = buffer.storage + offset;
    this.#watch({ work, name: buffer.name, start, end: start + bytes, use, user: `the ${this.#context.call()}` });
  }

  /** A kernel has changed the bytes from `first` to `last` of host memory. */
  watchLaunch(work: Work, { name, storage }: DeviceBuffer, first: number, last: number): void {
    if (this.#sharesWithKernels) return;
    this.#watch({ work, name, start: storage + first, end: storage + last + 1, use: 'writing', user: 'the launch' });
  }

  /** Call it when the host has waited. */
  dropFinished(): void {
    if (this.#watches.length > 0)
      this.#keep(this.#watches.filter(({ work }) => !this.#context.streams.host.isAfter(work)));
  }

  /** Hears of what host code reads and writes, from the lowest watched address up. */
  checkHostAccess(address: number, length: number, writes: boolean): void {
    if (++this.#accesses > LIMITS.watchedHostAccesses) return this.#keep([]);
    const met = this.#watches.findLast(
      ({ start, end, use }) => address < end && start < address + length && (writes || use === 'writing'),
    );
    if (!met) return;
    const { name, user, work, use } = met;
    const message =
      `Host code ${writes ? 'writes' : 'reads'} ${name} while ${user}${onLine(work.site)} may still be ${use} it. ` +
      'Call cudaDeviceSynchronize, or cudaStreamSynchronize on its stream, between them.';
    this.#context.report('unsynchronised-access', message, work.site);
    this.#keep(this.#watches.filter((watch) => watch.name !== name));
  }

  #watch(watch: Watch): void {
    this.#accesses = 0;
    this.#keep([...this.#watches.slice(1 - LIMITS.watchedWork), watch]);
  }

  #keep(watches: Watch[]): void {
    this.#watches = watches;
    // An access may start a little before the first byte that is watched.
    const lowest = Math.min(DEVICE_START, ...watches.map(({ start }) => start - WIDEST_ACCESS));
    this.#context.gpu().process.allowDirectAccess(lowest - NULL_BYTES);
  }

  #note(buffer: DeviceBuffer, use: Use): void {
    const uses = this.#uses.get(buffer) ?? new Map<string, Use>();
    const point = this.#context.streams.stream(use.work.stream).tail;
    for (const [key, earlier] of uses) {
      if (this.#context.streams.host.isAfter(earlier.work)) uses.delete(key);
      if (earlier.isLaunch === use.isLaunch || !(earlier.writes || use.writes) || point.isAfter(earlier.work)) continue;
      const message =
        `T${use.user.slice(1)} ${use.writes ? 'writes' : 'reads'} ${buffer.name} while ${earlier.user}${onLine(earlier.work.site)}, in ` +
        `another stream, may still be ${earlier.writes ? 'writing' : 'reading'} it. Put both in one stream, or order them with an event.`;
      this.#context.report('unsynchronised-copy', message, earlier.work.site);
    }
    this.#uses.set(buffer, uses.set(`${use.work.stream} ${use.isLaunch} ${use.writes}`, use));
  }
}
