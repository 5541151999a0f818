import { ambient } from '../../machine/ambient.ts';
import type { Core, Signal } from '../../machine/core.ts';
import { fault } from '../../machine/fault.ts';
import type { Memory } from '../../machine/memory.ts';
import type { Site } from '../../machine/site.ts';
import type { DType } from '../../numeric/dtype.ts';
import type { Feature, Profile } from './devices.ts';
import { Pipe } from './model.ts';
import { lacking } from './support.ts';

export type AtomicMode = 'Add' | 'Max' | 'Min';

/** One block of a launch, while its kernel runs on a core. */
export class Block {
  readonly profile: Profile;
  readonly core: Core;
  /** Blocks in the launch. */
  readonly count: number;
  /** The end of the highest tensor in UB. Library calls take their temporary space from above it. */
  ubTop: number = 0;
  /** What the queues' second and later buffers take, and so what giving up double buffering would free. */
  extraBufferBytes: number = 0;
  /** Flags that are set, by event and id. */
  readonly flags: Map<string, { readonly signal: Signal; readonly site: Site }> = new Map();
  /** How often each flag was set again before its wait. A device may count these, so a further wait is not called a hang. */
  readonly repeatedFlags: Map<string, number> = new Map();
  /** The site of each EnQue whose flag nothing has waited for, by its tensor. */
  readonly enqueued: Map<object, Site> = new Map();
  atomic: { readonly mode: AtomicMode; readonly dtype: DType | undefined } | undefined;
  /** From SetDeqScale. */
  deqScale: number | undefined;
  #ub: Memory | undefined;
  /** The vector instructions that the running library call has issued. Undefined outside one. */
  #steps: number | undefined;

  constructor(profile: Profile, core: Core, count: number) {
    this.profile = profile;
    this.core = core;
    this.count = count;
  }

  get ub(): Memory {
    return (this.#ub ??= this.core.memory('UB', 'A LocalTensor'));
  }

  get ubBytes(): number {
    return this.core.kind.memories.UB.bytes;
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
      if (this.#steps > 0 && !lacksLastBarrier) this.#vectorBarrier();
    } finally {
      this.#steps = undefined;
      this.core.leave(true);
    }
  }

  beforeVectorStep(): void {
    if (this.#steps !== undefined && this.#steps++ > 0) this.#vectorBarrier();
  }

  #vectorBarrier(): void {
    const { core } = this;
    if (!core.machine.model.pipes[Pipe.V].ordered) core.wait(Pipe.V, core.signal(Pipe.V), 'PipeBarrier');
  }
}

export function currentBlock(call: string): Block {
  if (ambient.core instanceof Block) return ambient.core;
  const message = `${call} runs on an Ascend core. Call it inside the kernel that you pass to launch or elementwise.`;
  throw fault('wrong-context', message);
}
