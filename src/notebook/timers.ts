// A notebook's last line may leave work waiting on a timer, as an async function does that nobody awaited.
import { LIMITS } from '../limits.ts';
import { ambient } from '../machine/ambient.ts';
import type { Site } from '../machine/site.ts';

type Start = (callback: (...args: unknown[]) => void, delay?: number, ...args: unknown[]) => unknown;

// Taken before any notebook can replace them.
const now = performance.now.bind(performance);
const { setTimeout: later, setInterval, clearTimeout } = globalThis;

export interface Timers {
  /** Waits for the timers that end within the limit. Gives the site that set one of the others, if any is left. */
  drain(): Promise<Site | undefined>;
  /** Puts the thread's own timer functions back. */
  release(): void;
}

export function trackTimers(): Timers {
  /** By id. Node's timer objects convert to theirs. */
  const pending = new Map<number, { due: number; site: Site }>();
  const tracked =
    (start: Start, repeats: boolean): Start =>
    (callback, delay, ...args) => {
      const fire = (): void => {
        if (!repeats) pending.delete(Number(timer));
        callback(...args);
      };
      const timer = start(fire, delay);
      pending.set(Number(timer), { due: now() + (Number(delay) || 0), site: ambient.site });
      return timer;
    };
  const clear = (timer?: number): void => {
    pending.delete(Number(timer));
    clearTimeout(timer);
  };
  const ours = {
    setTimeout: tracked(later, false),
    setInterval: tracked(setInterval, true),
    clearTimeout: clear,
    clearInterval: clear,
  };
  // Node's global object has these functions itself, and a worker's inherits them.
  const theirs = Object.keys(ours).map((name) => [name, Object.getOwnPropertyDescriptor(globalThis, name)] as const);
  Object.assign(globalThis, ours);

  return {
    async drain() {
      const deadline = now() + 1000 * LIMITS.timerSeconds;
      const isWorthWaiting = (): boolean => now() < deadline && [...pending.values()].some(({ due }) => due < deadline);
      // An engine reports a rejection that nobody handled only once the current task is over. Chromium then queues
      // the report behind the first timer. So the last round starts with nothing left to wait for.
      for (let isLast = false; !isLast || isWorthWaiting();) {
        isLast = !isWorthWaiting();
        await new Promise((resolve) => later(() => later(resolve)));
      }
      return [...pending.values()][0]?.site;
    },
    release() {
      for (const [name, own] of theirs) {
        if (own) Reflect.defineProperty(globalThis, name, own);
        else Reflect.deleteProperty(globalThis, name);
      }
    },
  };
}
