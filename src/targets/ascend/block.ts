import { ambient } from '../../machine/ambient.ts';
import type { Core, Signal } from '../../machine/core.ts';
import { fault } from '../../machine/fault.ts';
import type { Memory } from '../../machine/memory.ts';
import type { Site } from '../../machine/site.ts';
import type { DType } from '../../numeric/dtype.ts';
import type { MaskRegister } from './ascendc/mask-register.ts';
import type { Feature, Profile } from './devices.ts';
import type { Seat, Seating } from './kernel-type.ts';
import { Pipe } from './pipes.ts';
import { unitOf, type Space, type Unit } from './spaces.ts';
import { lacking, noCube } from './support.ts';

export type AtomicMode = 'Add' | 'Max' | 'Min';

/** One core's run of a kernel. A block of a mixed kernel has several: one for each of its cores. */
export class Block {
  readonly profile: Profile;
  readonly core: Core;
  readonly seating: Seating;
  readonly seat: Seat;
  /** Blocks in the launch. */
  readonly count: number;
  /** Run in order when the kernel has returned. They may send flags, and cannot wait. */
  readonly atEnd: (() => void)[] = [];
  /** The end of the highest tensor in UB. Library calls take their temporary space from above it. */
  ubTop: number = 0;
  /** What the queues' second and later buffers take, and so what giving up double buffering would free. */
  extraBufferBytes: number = 0;
  /** Flags that are set, by event and id. */
  readonly flags: Map<string, { readonly signal: Signal; readonly site: Site }> = new Map();
  /** How often each flag was set again before its wait. A device may count these, so a further wait is not called a hang. */
  readonly repeatedFlags: Map<string, number> = new Map();
  /** The tensors whose EnQue has set a flag that nothing has waited for, oldest first. */
  readonly enqueued: { enqueuedOn?: Site }[] = [];
  atomic: { readonly mode: AtomicMode; readonly dtype: DType | undefined } | undefined;
  /** From SetDeqScale: a half, or what CastDequant takes. */
  deqScale: number | object | undefined;
  /** @internal Undefined in normal mode with every bit set. */
  mask: MaskRegister | undefined;
  /** From SetPadValue. */
  padBytes: Uint8Array | undefined;
  #ub: Memory | undefined;
  /** The vector instructions that the running library call has issued. Undefined outside one. */
  #steps: number | undefined;

  constructor(profile: Profile, core: Core, seating: Seating) {
    this.profile = profile;
    this.core = core;
    this.seating = seating;
    this.seat = seating.seatOf(core.index);
    this.count = seating.groups;
  }

  get ub(): Memory {
    return (this.#ub ??= this.core.memory('UB', 'A LocalTensor'));
  }

  get ubBytes(): number {
    return this.bytesOf('UB');
  }

  memory(space: Space): Memory {
    return space === 'UB' ? this.ub : this.core.memory(space, 'A LocalTensor');
  }

  bytesOf(space: Space): number {
    const { memories } = this.core.kind;
    if (!Object.hasOwn(memories, space)) throw this.core.fault('not-modelled', noCube(this.profile, space));
    return memories[space].bytes;
  }

  /** Whether this core has that memory, and does not merely name it. */
  holds(space: Space): boolean {
    return unitOf(space) === this.seat.unit;
  }

  hasPipe(pipe: number): boolean {
    return this.core.kind.pipes.includes(pipe);
  }

  /**
   * Whether this core carries out a call that is for cores of one kind. On the other kind it does nothing, which is how
   * both can run one function. Where no core of the launch would carry it out, that is reported.
   */
  runs(unit: Unit, call: string): boolean {
    if (unit === this.seat.unit) return true;
    const { type, typeName } = this.seating;
    if (type[unit] > 0) return false;
    this.core.report({ code: 'no-such-core', identity: unit }, () => {
      const fix = unit === 'cube' ? "kernelType: 'cube' or 'mix(1,2)'" : "kernelType: 'mix(1,2)'";
      return `${call} does nothing: it is for a ${unit} core, and a kernel of type ${typeName} has none. Launch with ${fix}.`;
    });
    return false;
  }

  require(what: string, feature: Feature): void {
    if (!this.profile.features.includes(feature))
      throw this.core.fault('not-on-device', lacking(this.profile, what, feature));
  }

  /**
   * Runs `body` as one library call: a span on the timeline, and one name in diagnostics. As in the vendor's code, a
   * PipeBarrier follows each of its vector steps, and none comes before the first.
   */
  call(name: string, body: () => void, lacksLastBarrier: boolean = false): void {
    if (!this.core.enter(name)) return body();
    this.#steps = 0;
    try {
      body();
      if (this.#steps > 0) this.restoreMask(name);
      if (this.#steps > 0 && !lacksLastBarrier) this.#vectorBarrier();
    } finally {
      this.#steps = undefined;
      this.core.leave(true);
    }
  }

  /** A chip that works in vector registers has the mask register only in software, and needs none for a count. */
  get emulatesMask(): boolean {
    return this.profile.libraryInRegisters;
  }

  /** A count form or a library call works in counter mode, and then goes to normal mode with every bit set. */
  restoreMask(call: string): void {
    if (!this.mask || this.emulatesMask) return;
    this.mask = this.mask.countsFrom === undefined ? undefined : { endedBy: { call, site: this.core.site } };
  }

  beforeVectorStep(): void {
    if (this.#steps !== undefined && this.#steps++ > 0) this.#vectorBarrier();
  }

  #vectorBarrier(): void {
    const { core } = this;
    if (!core.pipes[Pipe.V].ordered) core.wait(Pipe.V, core.signal(Pipe.V), 'PipeBarrier');
  }
}

export function currentBlock(call: string): Block {
  if (ambient.core instanceof Block) return ambient.core;
  const message = `${call} runs on an Ascend core. Call it inside the kernel that you pass to launch or elementwise.`;
  throw fault('wrong-context', message);
}
