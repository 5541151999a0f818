// When a notebook runs, as a state machine. It has no clock and no worker: `runner.ts` gives it the inputs and the
// time, and carries out its effects. Times are in milliseconds.
//
//   idle ──edit──▶ waiting ──typing pauses──▶ running ──ended, Stop, time limit, worker lost──▶ idle
//
// Run, a changed control or file, and opening a notebook all lead to running from any phase.
import { LIMITS } from '../../limits.ts';

/** Typing has paused. */
const EDIT_MS = 500;
/** A run this short is let finish before the next, so that the charts follow a slider while it is dragged. */
const PATIENCE_MS = 800;

/** Why there is no whole run, where no cell is to blame. */
export type Interruption = { cause: 'stop' | 'time limit' | 'never ended' } | { cause: 'worker'; message: string };

/** The run that is to follow the running one. It starts `at` that time, or if it is `eager`, as soon as that one ends. */
interface Next {
  at: number;
  eager: boolean;
}

/** `id` is that of the latest run. Later runs have larger ids. `left` is the time to its limit while the clock stands. */
export type RunLife =
  | { phase: 'idle'; id: number }
  | { phase: 'waiting'; id: number; until: number }
  | { phase: 'running'; id: number; since: number; limited: boolean; limitAt?: number; left?: number; next?: Next };

export type Input =
  | { type: 'opened'; mayRun: boolean }
  /** The source was edited, and edits are meant to run. */
  | { type: 'edited' }
  /** A control or a file was changed. */
  | { type: 'adjusted' }
  | { type: 'run'; limited: boolean }
  | { type: 'stop' }
  /** Time has passed. It is due at `wakeTime`. */
  | { type: 'tick' }
  /** The run has its worker, or its compiled module. The clock runs from here, so that waiting does not use up the limit. */
  | { type: 'started'; id: number }
  /** The run waits for the compiler, until it is `started` again. */
  | { type: 'compiling'; id: number }
  | { type: 'ended'; id: number }
  | { type: 'lost'; id: number; message: string };

export type Effect =
  | { type: 'start'; id: number; opening: boolean }
  /** The run got to its end, with or without an error. */
  | { type: 'finish'; id: number }
  /** With no `interruption`, something else takes the run's place. */
  | { type: 'abort'; id: number; interruption?: Interruption }
  /** Drops the results of the notebook that was open before. */
  | { type: 'clear'; interruption?: Interruption };

export interface Step {
  life: RunLife;
  effects: Effect[];
}

export const NEVER_RUN: RunLife = { phase: 'idle', id: 0 };

const become = (life: RunLife, ...effects: Effect[]): Step => ({ life, effects });

const abort = ({ phase, id }: RunLife, interruption?: Interruption): Effect[] =>
  phase === 'running' ? [{ type: 'abort', id, interruption }] : [];

const interrupt = (life: RunLife, interruption: Interruption): Step =>
  become({ phase: 'idle', id: life.id }, ...abort(life, interruption));

function start(life: RunLife, now: number, first: Effect[], { limited = true, opening = false } = {}): Step {
  const id = life.id + 1;
  return become({ phase: 'running', id, since: now, limited }, ...first, { type: 'start', id, opening });
}

/** The run is over without the user having asked for that, so a change that was waiting for its turn still gets it. */
function moveOn(life: RunLife & { phase: 'running' }, now: number, ending: Effect[]): Step {
  const { id, next } = life;
  if (next?.eager) return start(life, now, ending);
  return become(next ? { phase: 'waiting', id, until: next.at } : { phase: 'idle', id }, ...ending);
}

/** When the machine next needs a `tick`. Infinity for never. */
export function wakeTime(life: RunLife): number {
  if (life.phase === 'running') return Math.min(life.next?.at ?? Infinity, life.limitAt ?? Infinity);
  return life.phase === 'waiting' ? life.until : Infinity;
}

export function step(life: RunLife, input: Input, now: number): Step {
  const running = life.phase === 'running' ? life : undefined;
  switch (input.type) {
    case 'opened':
      return input.mayRun
        ? start(life, now, [...abort(life), { type: 'clear' }], { opening: true })
        : become({ phase: 'idle', id: life.id }, ...abort(life), {
            type: 'clear',
            interruption: { cause: 'never ended' },
          });
    case 'edited': {
      const at = now + EDIT_MS;
      return become(
        running ? { ...running, next: { at, eager: false } } : { phase: 'waiting', id: life.id, until: at },
      );
    }
    case 'adjusted':
      return running && now < running.since + PATIENCE_MS
        ? become({ ...running, next: { at: running.since + PATIENCE_MS, eager: true } })
        : start(life, now, abort(life));
    case 'run':
      return start(life, now, abort(life), { limited: input.limited });
    case 'stop':
      return running ? interrupt(life, { cause: 'stop' }) : become(life);
    case 'tick':
      if (now < wakeTime(life)) return become(life);
      return running && now < (running.next?.at ?? Infinity)
        ? moveOn(running, now, abort(life, { cause: 'time limit' }))
        : start(life, now, abort(life));
  }

  // The rest is word from a worker, which may be that of a run that is already over.
  if (running?.id !== input.id) return become(life);
  switch (input.type) {
    case 'started':
      return become(running.limited ? { ...running, limitAt: now + (running.left ?? LIMITS.runSeconds * 1000) } : life);
    case 'compiling':
      return become(running.limitAt ? { ...running, limitAt: undefined, left: running.limitAt - now } : life);
    case 'ended':
      return moveOn(running, now, [{ type: 'finish', id: input.id }]);
    case 'lost':
      return moveOn(running, now, abort(life, { cause: 'worker', message: input.message }));
  }
}
