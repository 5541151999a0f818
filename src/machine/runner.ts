// Runs every agent's kernel in one fixed order, round by round. Each goes on until it ends, waits for a flag or polls in vain. In the
// next round, those whose flags have been delivered go on, again in the order of their indices.
import { LimitError, LIMITS } from '../limits.ts';
import { ambient } from './ambient.ts';
import type { Core } from './core.ts';
import { DeviceError } from './diagnostic.ts';
import { ANY_AGENT, Wait } from './flags.ts';
import { hang, type Waiter } from './hang.ts';
import { checkYielded, continuationOf } from './kernel.ts';
import type { Machine } from './machine.ts';
import { Poll } from './polling.ts';
import { PollingError } from './endless-loops.ts';
import type { Site } from './site.ts';

/** One agent's kernel. */
export interface Program {
  readonly core: Core;
  /** What `ambient.core` is while it runs. */
  readonly context: object;
  /** Calls the kernel, and returns what that returns. */
  start(): unknown;
  /** Called when the kernel has ended. */
  end?(): void;
}

interface Paused {
  readonly program: Program;
  readonly core: Core;
  readonly rest: Generator;
  readonly wait: Wait | Poll;
}

/** Runs a kernel until it waits. Undefined if it ended. */
function step(program: Program, resumed: Generator | undefined): Paused | undefined {
  const { core } = program;
  const rest = resumed ?? continuationOf(program.start());
  const next = rest?.next();
  checkYielded();
  if (!rest || !next || next.done) {
    program.end?.();
    return void core.end();
  }
  if (!(next.value instanceof Wait || next.value instanceof Poll)) {
    throw core.fault('bare-yield', 'The kernel has a bare `yield`. Write `yield*` before a call that waits.');
  }
  return { program, core, rest, wait: next.value };
}

function tooManyWaits({ core, wait }: Waiter): LimitError {
  return new LimitError(
    `${wait.name} on ${core.label} comes after ${LIMITS.waits} waits, which is the limit for one core in ` +
      'one launch. Look for a loop that never ends.',
  );
}

/** The error to throw for a core's failure. If a value that it had read was raced for, the race comes first. */
function blame(machine: Machine, error: unknown, core: Core): unknown {
  const race = machine.racyLoads.get(core.index);
  if (!race || !(error instanceof Error)) return error;
  return new DeviceError({
    ...race,
    message: `${race.message} After that read, ${core.label} failed: ${error.message}`,
  });
}

const byIndex = (a: Paused, b: Paused): number => a.core.index - b.core.index;

class Runner {
  readonly #machine: Machine;
  readonly #count: number;
  /** Both are by agent. */
  readonly #waiting = new Map<number, Paused & Waiter>();
  readonly #waits: Uint32Array;
  #polling: (Paused & { readonly wait: Poll })[] = [];
  readonly #ended: Pick<Core, 'label'>[] = [];
  /** Who runs in the next round: agents that have not started, and those that may go on. */
  #due: number[];
  #released: Paused[] = [];
  #failure: { error: unknown; core: Core; site: Site } | undefined;

  constructor(machine: Machine, count: number) {
    this.#machine = machine;
    this.#count = count;
    this.#waits = new Uint32Array(count);
    this.#due = [...Array(Math.min(count, machine.kinds.length)).keys()];
  }

  run(programAt: (index: number) => Program): void {
    const launchSite = ambient.site;
    // After a failure every agent still gets its first turn, so that a race behind the failure is found.
    while (this.#due.length > 0 || (!this.#failure && this.#releasePollers())) {
      const [starting, round] = [this.#due.sort((a, b) => a - b), this.#failure ? [] : this.#released.sort(byIndex)];
      [this.#due, this.#released] = [[], []];
      for (const index of starting) this.#advance(programAt(index), undefined, launchSite);
      for (const { program, rest, wait } of round) this.#advance(program, rest, wait.site);
    }
    if (this.#failure) {
      ambient.site = this.#failure.site;
      throw blame(this.#machine, this.#failure.error, this.#failure.core);
    }
    if (this.#waiting.size > 0) throw hang([...this.#waiting.values()], this.#ended);
  }

  /**
   * Lets those go on for whom there may be something new to read, and says whether anyone can run. When nobody can, one
   * goes on all the same, since its loop may end by itself.
   */
  #releasePollers(): boolean {
    const hasNews = this.#polling.filter(({ wait }) => wait.hasNews());
    if (hasNews.length + this.#released.length === 0 && this.#polling.length > 0)
      hasNews.push(this.#polling.sort(byIndex)[0]);
    this.#polling = this.#polling.filter((paused) => !hasNews.includes(paused));
    return this.#released.push(...hasNews) > 0;
  }

  #advance(program: Program, rest: Generator | undefined, site: Site): void {
    const { index, label } = program.core;
    ambient.core = program.context;
    ambient.site = site;
    try {
      const paused = step(program, rest);
      if (paused) this.#pause(paused);
      else this.#ended.push({ label });
      const notified = this.#machine.flags.takeNotified();
      const agents = notified.includes(ANY_AGENT) ? [...this.#waiting.keys()] : [index, ...notified];
      for (const agent of agents) this.#releaseIfDelivered(agent);
      if (paused) return;
    } catch (error) {
      if (error instanceof LimitError || error instanceof PollingError) throw error;
      this.#failure ??= { error, core: program.core, site: ambient.site };
    }
    // Agents that share a core run one after another.
    const next = index + this.#machine.kinds.length;
    if (next < this.#count) this.#due.push(next);
  }

  #pause(paused: Paused): void {
    const { core, wait } = paused;
    if (wait instanceof Poll) return void this.#polling.push({ ...paused, wait });
    if (++this.#waits[core.index] > LIMITS.waits) throw tooManyWaits({ core, wait });
    this.#waiting.set(core.index, { ...paused, wait });
  }

  #releaseIfDelivered(agent: number): void {
    const paused = this.#waiting.get(agent);
    const delivery = paused && this.#machine.flags.take(agent, paused.wait.id);
    if (!delivery) return;
    this.#waiting.delete(agent);
    paused.core.receive(paused.wait, delivery);
    this.#released.push(paused);
  }
}

export function runPrograms(machine: Machine, count: number, programAt: (index: number) => Program): void {
  new Runner(machine, count).run(programAt);
}
