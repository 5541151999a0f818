// One allocation from aclrtMalloc. It outlives launches: each gets a copy, and hands back what it wrote.
import { ambient } from '../../../machine/ambient.ts';
import type { Diagnostic } from '../../../machine/diagnostic.ts';
import { fault } from '../../../machine/fault.ts';
import { Findings } from '../../../machine/findings.ts';
import type { Machine } from '../../../machine/machine.ts';
import { Budget, Memory, type MemoryInfo } from '../../../machine/memory.ts';
import { checkInitialised, type Argument } from '../../../machine/outputs.ts';
import { lastWrite, UNTOUCHED } from '../../../machine/races.ts';
import { onLine, type Site } from '../../../machine/site.ts';
import { bytesOf, viewOf } from '../../../machine/view.ts';
import { BYTES, type DType } from '../../../numeric/dtype.ts';
import { elementRange } from '../../../numeric/format.ts';
import { Tensor } from '../../../numeric/tensor.ts';
import type { Allocation } from '../ascendc/global-tensor.ts';
import { BLOCK_BYTES } from '../cost.ts';
import type { Profile } from '../devices.ts';
import { GlobalRegion, paddedBytes, withPadding } from './global-memory.ts';

export class DeviceBuffer extends GlobalRegion {
  readonly bytes: number;
  /** That of the kernel's parameter which it was last passed as. */
  name: string;
  freedOn: Site | undefined;
  /** The index of the launch that last touched it, and of the one that last wrote it. */
  usedBy: number | undefined;
  writtenBy: number | undefined;
  /** A launch that computes no values would have written it. */
  isOutdated: boolean = false;
  readonly #profile: Profile;
  readonly #site: Site;
  readonly #launches: () => number;
  /** Its bytes, its marks, and the kernel's write that each byte comes from. */
  readonly #kept: Memory;
  /** Its bytes as a launch borrows them, until they change. */
  #snapshot: Tensor | undefined;
  #inLaunch: Allocation | undefined;
  /** The types that kernels have last used it in, and written it in. It has none of its own. */
  #usedAs: DType = 'uint8';
  #writtenAs: DType | undefined;

  /** `launches` counts those that have ended. */
  constructor(profile: Profile, bytes: number, launches: () => number) {
    super();
    this.bytes = bytes;
    this.#profile = profile;
    this.#site = ambient.site;
    this.#launches = launches;
    this.name = `the allocation${onLine(this.#site)}`;
    this.#kept = new Memory(this.#describe(), new Budget());
  }

  allocationIn(machine: Machine): Allocation {
    if (this.#inLaunch?.machine === machine) return this.#inLaunch;
    this.#checkAlive('The kernel');
    const { name, bytes } = this;
    const tensor = (this.#snapshot ??= new Tensor('uint8', [bytes], bytesOf(viewOf(this.#kept, 0, 'uint8', bytes))));
    const memory = machine.memory(this.#describe());
    memory.place(0, tensor);
    this.#kept.marks.forEach(0, bytes, (origin, from, to) => {
      if (origin) memory.marks.set(from, to, origin === this.#kept.info.origin ? memory.info.origin : origin);
    });
    machine.addArgument(() => this.#takeBack(memory));
    if (this.isOutdated) machine.outdated.add(memory);

    const allocation = withPadding({ name, tensor, memory, bytes, machine }, this.#profile);
    const admit = allocation.admit!;
    let writtenAs: DType | undefined;
    allocation.admit = (block, view, writes, touches) => {
      this.usedBy = this.#launches();
      this.#usedAs = view.dtype as DType;
      this.isOutdated ||= writes && !machine.computesValues;
      if (writes) this.#writtenAs = writtenAs = (writtenAs ?? this.#usedAs) === this.#usedAs ? this.#usedAs : 'uint8';
      return admit(block, view, writes, touches);
    };
    return (this.#inLaunch = allocation);
  }

  /** What the host copies out. */
  copyOut(call: string, offset: number, count: number): Uint8Array {
    this.#checkRange(call, offset, count);
    return bytesOf(viewOf(this.#kept, offset, 'uint8', count));
  }

  /** `from` is the place on the device that the bytes come from, if any. Its uninitialised parts stay so. */
  copyIn(call: string, offset: number, bytes: Uint8Array, from?: { buffer: DeviceBuffer; offset: number }): void {
    this.#checkRange(call, offset, bytes.length);
    const end = offset + bytes.length;
    const marked: Parameters<Memory['marks']['set']>[] = [];
    if (from) {
      const shift = offset - from.offset;
      from.buffer.#kept.marks.forEach(from.offset, end - shift, (origin, start, stop) =>
        marked.push([start + shift, stop + shift, origin]),
      );
    }
    this.#kept.write(offset, bytes.length, bytes, 0);
    this.#kept.history.set(offset, end, UNTOUCHED);
    this.#kept.marks.set(offset, end, undefined);
    for (const part of marked) this.#kept.marks.set(...part);
    this.#snapshot = undefined;
  }

  /** The findings for a copy of these bytes to the host, which takes them for results. */
  uninitialisedIn(offset: number, count: number): Diagnostic[] {
    const findings = new Findings();
    const end = Math.min(offset + count, this.bytes);
    const tail = Math.max(offset, this.#fillerStart());
    const argument = this.#asArgument(this.#kept);
    checkInitialised(
      argument,
      viewOf(this.#kept, offset, 'uint8', Math.max(0, Math.min(end, tail) - offset)),
      findings,
    );
    if (tail < end) {
      const { site } = lastWrite(this.#kept.history.find(tail, end)!)!;
      findings.add({ code: 'uninitialised-tail', site }, () => {
        const copied = `The host copies out ${this.#describe().locate(tail, end)}, where the kernel has left uninitialised data`;
        return `${copied}. That is harmless if they only fill up the last 32 bytes. If they are results, check the count.`;
      });
    }
    return findings.list();
  }

  /**
   * Programs round an output up to 32 bytes, so that DataCopy can write it. This is where the uninitialised bytes that a
   * kernel has written at the end of the last block begin, or else the size.
   */
  #fillerStart(): number {
    const { marks, history } = this.#kept;
    const isFiller = (at: number): boolean => !!marks.find(at, at + 1) && !!lastWrite(history.find(at, at + 1)!);
    if (this.bytes % BLOCK_BYTES !== 0) return this.bytes;
    let start = this.bytes;
    while (start > this.bytes - BLOCK_BYTES && isFiller(start - 1)) start--;
    return start > this.bytes - BLOCK_BYTES ? start : this.bytes;
  }

  free(call: string): void {
    this.#checkAlive(call);
    this.freedOn = ambient.site;
    this.#kept.release();
    this.#snapshot = this.#inLaunch = undefined;
  }

  #describe(): MemoryInfo {
    const { name } = this;
    const fix = 'aclrtMalloc does not clear memory: copy data in, or call aclrtMemset.';
    return {
      shared: true,
      origin: { what: `a part of ${name} that nothing has written since its aclrtMalloc`, site: this.#site, fix },
      locate: (start, end) => {
        const width = BYTES[this.#usedAs];
        return `${elementRange(Math.floor(start / width), Math.ceil(end / width))} of ${name}`;
      },
    };
  }

  #asArgument(memory: Memory): Argument {
    const dtype = this.#writtenAs && this.bytes % BYTES[this.#writtenAs] === 0 ? this.#writtenAs : 'uint8';
    const tensor = new Tensor(dtype, [this.bytes / BYTES[dtype]], undefined);
    return { name: this.name, tensor, memories: [memory], address: 0, outlivesLaunch: true };
  }

  #takeBack(memory: Memory): Argument {
    const kept = this.#kept;
    memory.history.forEach(0, this.bytes, (history, from, to) => {
      const write = lastWrite(history);
      if (!write) return;
      kept.write(from, to - from, bytesOf(viewOf(memory, from, 'uint8', to - from)), 0);
      kept.history.set(from, to, { ...UNTOUCHED, write });
      memory.marks.forEach(from, to, (origin, start, end) => kept.marks.set(start, end, origin));
      this.#snapshot = undefined;
      this.writtenBy = this.#launches();
    });
    return this.#asArgument(memory);
  }

  #checkAlive(user: string): void {
    if (this.freedOn === undefined) return;
    throw fault(
      'use-after-free',
      `${user} uses ${this.name} after its aclrtFree${onLine(this.freedOn)}. Free it once, last.`,
    );
  }

  #checkRange(call: string, offset: number, count: number): void {
    this.#checkAlive(call);
    if (offset >= 0 && offset + count <= paddedBytes(this.#profile, this.bytes)) return;
    const range = `bytes ${offset} to ${offset + count - 1} of ${this.name}`;
    throw fault(
      'out-of-bounds',
      `${call} touches ${range}, which has ${this.bytes}. Sizes are in bytes: check this one and aclrtMalloc's.`,
    );
  }
}
