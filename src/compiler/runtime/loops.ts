// Stops compiled loops that never end. Only their length tells them from long loops that do.
import { LimitError } from '../../limits.ts';
import { ambient } from '../../machine/ambient.ts';
import { onLine, type Site } from '../../machine/site.ts';

/** Past the limit, this many more passes are watched, to see which loop it is. */
const WATCHED_PASSES = 2 ** 20;

/** Compiled code counts passes by itself, and reports after this many. That also tells `--timeout` where it is. */
const PORTION = 2 ** 20;

export class LoopWatch {
  readonly #limit: number;
  readonly #scope: string;
  readonly #passes = new Map<Site, number>();
  #granted = 0;
  #watched = 0;

  /** `scope` completes "the limit for …". */
  constructor(limit: number, scope: string) {
    this.#limit = limit;
    this.#scope = scope;
  }

  /** How many more passes the code may make before it asks again. The site is its loop's. */
  refuel(): number {
    if (this.#granted >= this.#limit) return (this.#watchPass(), 0);
    this.#granted += PORTION;
    return PORTION;
  }

  #watchPass(): void {
    this.#passes.set(ambient.site, (this.#passes.get(ambient.site) ?? 0) + 1);
    if (++this.#watched < WATCHED_PASSES) return;
    // The loops inside an endless one go round more often than it does, and those around it not at all.
    [ambient.site] = [...this.#passes].reduce((rarest, next) => (next[1] < rarest[1] ? next : rarest));
    throw new LimitError(
      `The loop${onLine(ambient.site)} is still going after ${this.#limit} passes through loops, which is the limit for ` +
        `${this.#scope}. Check its condition and its step.`,
    );
  }
}
