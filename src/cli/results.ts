// What a run's events add up to: whether it failed, and its JSON.
import { displayJson, failureOf, type Display } from '../analysis/display.ts';
import type { EventOf, RunEvent } from '../notebook/output.ts';

/** Scripts rely on the JSON. Adding a field keeps this number; changing or removing one would need another. */
const JSON_VERSION = 1;

export interface Failure {
  reason: 'error' | 'diagnostic' | 'warning' | 'tolerance' | 'budget' | 'fuzz' | 'trace' | 'exit';
  message: string;
  /** The source file of `line`. Absent for the notebook itself. */
  file?: string;
  line?: number;
}

/** Something to know about a data file. It does not change the exit status. */
export interface Notice {
  file: string;
  message: string;
  /** The notebook's line that read the file. */
  line?: number;
}

export function eventsOf<Type extends RunEvent['type']>(events: readonly RunEvent[], type: Type): EventOf<Type>[] {
  return events.filter((event): event is EventOf<Type> => event.type === type);
}

const DISPLAY_REASONS: Partial<Record<Display['kind'], Failure['reason']>> = { tradeoff: 'budget', fuzz: 'fuzz' };

/** The reason, if this event makes the exit status 1. */
export function failureIn(event: RunEvent, strict: boolean): Failure | undefined {
  if (event.type === 'error') return { reason: 'error', message: event.message, file: event.file, line: event.line };
  if (event.type === 'diagnostic') {
    const { severity, message, file, line } = event.diagnostic;
    if (severity === 'error' || strict)
      return { reason: severity === 'error' ? 'diagnostic' : 'warning', message, file, line };
  }
  if (event.type !== 'display') return undefined;
  const message = failureOf(event.display);
  if (message === undefined) return undefined;
  return { reason: DISPLAY_REASONS[event.display.kind] ?? 'tolerance', message, line: event.line };
}

export function resultsJson(
  file: string,
  events: readonly RunEvent[],
  failures: readonly Failure[],
  notices: readonly Notice[],
): object {
  const [error] = eventsOf(events, 'error');
  return {
    version: JSON_VERSION,
    file,
    ok: failures.length === 0,
    failures,
    error: error
      ? { name: error.name, message: error.message, file: error.file, line: error.line, diagnostic: error.fault }
      : null,
    diagnostics: eventsOf(events, 'diagnostic').map(({ diagnostic }) => diagnostic),
    controls: eventsOf(events, 'control').map(({ control }) => control),
    displays: eventsOf(events, 'display').map(({ display, line }) => ({ ...displayJson(display), line })),
    logs: eventsOf(events, 'log').map(({ level, text, file, line }) => ({ level, text, file, line })),
    saved: eventsOf(events, 'saved').map(({ name, bytes }) => ({ name, bytes: bytes.length })),
    notices,
  };
}
