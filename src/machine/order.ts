// Happens-before for one agent: a vector clock over its pipes, and what barriers have told it of other agents.
import { SCALAR_PIPE, type Model } from './model.ts';
import type { Access } from './races.ts';

/** For each pipe, the last event that is known to have ended, or -1. */
export type Clock = readonly number[];

export class Order {
  /** By agent index: its events before this one happened before now. Agents that met at a barrier share the array. */
  met: readonly number[] = [];
  readonly #clocks: number[][];
  readonly #pipes: Model['pipes'];

  constructor(pipes: Model['pipes']) {
    this.#pipes = pipes;
    this.#clocks = pipes.map(() => pipes.map(() => -1));
  }

  /** What has ended once `pipe` has finished `event`. */
  after(pipe: number, event: number): Clock {
    return this.#clocks[pipe].with(pipe, event);
  }

  /** The last event of `source` that `pipe` knows to have ended, or -1. */
  lastKnown(pipe: number, source: number): number {
    return this.#clocks[pipe][source];
  }

  knows(pipe: number, source: number, event: number): boolean {
    return this.lastKnown(pipe, source) >= event;
  }

  /** Makes later work on `pipe` follow `clock`. The scalar pipe issues all work, so its waits hold up every pipe. */
  learn(pipe: number, clock: Clock): void {
    for (const own of pipe === SCALAR_PIPE ? this.#clocks : [this.#clocks[pipe]]) {
      for (let source = 0; source < own.length; source++) own[source] = Math.max(own[source], clock[source]);
    }
  }

  /** `later` is an access that this agent is making now. */
  follows(earlier: Access, later: Access): boolean {
    if (earlier.agent !== later.agent) return earlier.event < (this.met[earlier.agent.index] ?? 0);
    if (earlier.event === later.event) return true;
    if (earlier.pipe === SCALAR_PIPE && !this.#pipes[later.pipe].overtakesScalar) return true;
    if (later.pipe === SCALAR_PIPE && !this.#pipes[earlier.pipe].detached) return true;
    if (earlier.pipe === later.pipe && this.#pipes[later.pipe].ordered) return true;
    return this.knows(later.pipe, earlier.pipe, earlier.event);
  }
}

/** A barrier: each member learns all that any member knew, and of every member's events before `now`. */
export function meet(members: readonly { readonly index: number; readonly order: Order }[], now: number): void {
  const met: number[] = [];
  for (const known of new Set(members.map(({ order }) => order.met))) {
    known.forEach((event, agent) => (met[agent] = Math.max(met[agent] ?? 0, event)));
  }
  for (const { index, order } of members) {
    met[index] = now;
    order.met = met;
  }
}
