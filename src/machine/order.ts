// Happens-before for one agent. Each of its pipes knows which work has ended: the agent's own, and that of the agents
// whose signals it has received, directly or through others.
import { SCALAR_PIPE, type Model } from './model.ts';
import type { Access } from './races.ts';

/** For each pipe of one agent, the number of the last event that is known to have ended, or -1. */
export type Clock = readonly number[];

/** The clocks of the agents that have been heard from, by agent index. It never changes, so agents may share one. */
export type Heard = readonly (Clock | undefined)[];

export const NOTHING_HEARD: Heard = [];

const covers = (one: Clock, other: Clock): boolean => one === other || one.every((event, pipe) => event >= other[pipe]);

/** All that either knows. It is one of the two wherever that one knows all, so that sharing lasts. */
export function joinClocks(one: Clock | undefined, other: Clock): Clock {
  if (!one || covers(other, one)) return other;
  return covers(one, other) ? one : one.map((event, pipe) => Math.max(event, other[pipe]));
}

/** After a barrier, one core after another asks for the same join. */
let latestJoin = { one: NOTHING_HEARD, other: NOTHING_HEARD, result: NOTHING_HEARD };

/** The same for what has been heard. */
export function joinHeard(one: Heard, other: Heard): Heard {
  if (one === other || other.length === 0) return one;
  if (latestJoin.one === one && latestJoin.other === other) return latestJoin.result;
  const joined = [...other];
  one.forEach((clock, agent) => clock && (joined[agent] = joinClocks(joined[agent], clock)));
  const result = [other, one].find((known) => joined.every((clock, agent) => clock === known[agent])) ?? joined;
  latestJoin = { one, other, result };
  return result;
}

/** What both have heard. */
export function meetHeard(one: Heard, other: Heard): Heard {
  return one.map((clock, agent) => {
    const theirs = other[agent];
    return (
      clock && theirs && (covers(theirs, clock) ? clock : clock.map((event, pipe) => Math.min(event, theirs[pipe])))
    );
  });
}

/** Whether `heard` says that this event of another agent has ended. */
export function hasEnded(heard: Heard, agent: number, pipe: number, event: number): boolean {
  return event <= (heard[agent]?.[pipe] ?? -1);
}

export class Order {
  readonly #pipes: Model['pipes'];
  // Both are by pipe.
  readonly #clocks: number[][];
  readonly #heard: Heard[];

  constructor(pipes: Model['pipes']) {
    this.#pipes = pipes;
    // Once optimised, `map` makes another kind of array in V8, which would undo the optimisation of all that reads these.
    this.#clocks = Array.from(pipes, () => Array.from(pipes, () => -1));
    this.#heard = Array.from(pipes, () => NOTHING_HEARD);
  }

  /** What has ended of the agent's own work once `pipe` has finished `event`. */
  after(pipe: number, event: number): Clock {
    const clock = this.#clocks[pipe].slice();
    clock[pipe] = event;
    return clock;
  }

  heardBy(pipe: number): Heard {
    return this.#heard[pipe];
  }

  /** The last event of `source` that `pipe` knows to have ended, or -1. */
  lastKnown(pipe: number, source: number): number {
    return this.#clocks[pipe][source];
  }

  knows(pipe: number, source: number, event: number): boolean {
    return this.lastKnown(pipe, source) >= event;
  }

  /** Makes later work on `pipe` follow these. The scalar pipe issues all work, so its waits hold up every pipe. */
  learn(pipe: number, clock: Clock | undefined, heard: Heard): void {
    const before = this.#heard[pipe];
    const after = joinHeard(before, heard);
    const end = pipe === SCALAR_PIPE ? this.#pipes.length : pipe + 1;
    for (let held = pipe; held < end; held++) {
      const own = this.#clocks[held];
      for (let source = 0; clock && source < own.length; source++) own[source] = Math.max(own[source], clock[source]);
      this.#heard[held] = this.#heard[held] === before ? after : joinHeard(this.#heard[held], heard);
    }
  }

  /** `later` is an access that this agent is making now. */
  follows(earlier: Access, later: Access): boolean {
    if (earlier.agent !== later.agent) {
      return hasEnded(this.#heard[later.pipe], earlier.agent.index, earlier.pipe, earlier.event);
    }
    if (earlier.event === later.event) return true;
    const isRawWrite = earlier.raw && earlier.kind === 'write';
    if (earlier.pipe === SCALAR_PIPE && !this.#pipes[later.pipe].overtakesScalar && !isRawWrite) return true;
    const hasWaited = !later.raw || later.raw[earlier.pipe] >= earlier.event;
    if (later.pipe === SCALAR_PIPE && !this.#pipes[earlier.pipe].detached && hasWaited) return true;
    if (earlier.pipe === later.pipe && this.#pipes[later.pipe].ordered) return true;
    return this.knows(later.pipe, earlier.pipe, earlier.event);
  }
}
