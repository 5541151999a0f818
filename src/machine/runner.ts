// Runs every agent's kernel in one fixed order. Each goes on until it ends or reaches a barrier.
import { LimitError, LIMITS } from '../limits.ts';
import { listOf, plural } from '../numeric/arguments.ts';
import { ambient } from './ambient.ts';
import type { Core } from './core.ts';
import { DeviceError, onLine } from './diagnostic.ts';
import { checkYielded, continuationOf } from './kernel.ts';
import type { Machine } from './machine.ts';
import { meet } from './order.ts';
import { PollingError } from './polling.ts';

/** What a kernel's generator yields to wait until `count` agents have yielded the same `id`. */
export class Barrier {
  readonly name: string;
  readonly id: number;
  readonly count: number;

  constructor(name: string, id: number, count: number) {
    this.name = name;
    this.id = id;
    this.count = count;
  }
}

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
  readonly rest: Generator;
  readonly barrier: Barrier;
  readonly event: number;
  readonly line: number;
}

function step(program: Program, resumed: Generator | undefined): Paused | undefined {
  const rest = resumed ?? continuationOf(program.start());
  const next = rest?.next();
  checkYielded();
  if (!rest || !next || next.done) return void program.end?.();
  if (!(next.value instanceof Barrier)) {
    throw program.core.fault('usage', 'The kernel has a bare `yield`. Write `yield*` before a call that waits.');
  }
  return { program, rest, barrier: next.value, event: program.core.arrive(next.value.name), line: ambient.line };
}

function hang(waiting: readonly Paused[], agents: number): DeviceError {
  const [{ program, barrier, line }] = waiting;
  const labels = waiting.slice(0, 4).map((paused) => paused.program.core.label);
  const arrived = listOf(waiting.length > 4 ? [...labels, `${waiting.length - 4} more`] : labels, 'and');
  const reason =
    barrier.count > agents
      ? `The launch has only ${plural(agents, 'core')}: wait for that many.`
      : 'The others have ended or wait at another barrier. Make every core reach the same barriers, in the same order.';
  ambient.line = line;
  return program.core.fault(
    'synccheck',
    `${barrier.name} hangs: it waits for ${plural(barrier.count, 'core')}, and only ${arrived} ` +
      `${waiting.length === 1 ? 'arrives' : 'arrive'}. ${reason}`,
  );
}

function tooManyWaits({ program, barrier }: Paused): LimitError {
  return new LimitError(
    `${barrier.name} on ${program.core.label} comes after ${LIMITS.waits} waits, which is the limit for one core in ` +
      'one launch. Look for a loop that never ends.',
  );
}

function checkAgrees(first: Paused, { program, barrier }: Paused): void {
  if (first.barrier.count === barrier.count) return;
  throw program.core.fault(
    'synccheck',
    `${barrier.name} waits for ${plural(barrier.count, 'core')} on ${program.core.label}, but for ` +
      `${first.barrier.count} on ${first.program.core.label}${onLine(first.line)}. Give every core the same count.`,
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

export function runPrograms(machine: Machine, count: number, programAt: (index: number) => Program): void {
  const launchLine = ambient.line;
  const waiting = new Map<number, Paused[]>();
  const waitsByAgent = new Uint32Array(count);
  let released: Paused[] = [];
  let failure: { error: unknown; core: Core; line: number } | undefined;

  const arrive = (paused: Paused): void => {
    if (++waitsByAgent[paused.program.core.index] > LIMITS.waits) throw tooManyWaits(paused);
    const members = waiting.get(paused.barrier.id) ?? [];
    checkAgrees(members[0] ?? paused, paused);
    if (members.push(paused) < paused.barrier.count) return void waiting.set(paused.barrier.id, members);
    waiting.delete(paused.barrier.id);
    const { trace } = machine;
    const barrier = trace.barriers.push(members.length) - 1;
    for (const { event } of members) trace.target[event] = barrier;
    meet(
      members.map(({ program }) => program.core),
      trace.count,
    );
    released.push(...members);
  };

  // A failure does not end the round, so that a race behind it is found.
  const advance = (program: Program, rest: Generator | undefined, line: number): void => {
    ambient.core = program.context;
    ambient.line = line;
    try {
      const paused = step(program, rest);
      if (paused) arrive(paused);
    } catch (error) {
      if (error instanceof LimitError || error instanceof PollingError) throw error;
      failure ??= { error, core: program.core, line: ambient.line };
    }
  };

  for (let index = 0; index < count; index++) advance(programAt(index), undefined, launchLine);
  while (released.length > 0 && !failure) {
    const round = released.sort((a, b) => a.program.core.index - b.program.core.index);
    released = [];
    for (const { program, rest, line } of round) advance(program, rest, line);
  }
  if (failure) {
    ambient.line = failure.line;
    throw blame(machine, failure.error, failure.core);
  }
  for (const members of waiting.values()) throw hang(members, count);
  ambient.line = launchLine;
}
