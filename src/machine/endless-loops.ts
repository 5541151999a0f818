// Stopping scalar loops that never end. Only their length tells them from long loops that do.
import { LimitError, LIMITS } from '../limits.ts';
import { ambient } from './ambient.ts';
import { DeviceError } from './diagnostic.ts';
import { diagnosticOf } from './findings.ts';
import type { Agent } from './races.ts';

/** A core waits in a loop for another's write. It ends the launch at once, since every other core may do the same. */
export class PollingError extends DeviceError {}

/** The error for a core whose `call` passes the limit. `polled` is the shared place that it keeps reading, if it does. */
export function endlessScalarLoop(core: Agent, call: string, polled: string | undefined): Error {
  const limit = `${LIMITS.scalarAccesses} scalar accesses in a row, which is the limit`;
  if (polled === undefined) {
    return new LimitError(
      `${call} on ${core.label} comes after ${limit}. Look for a loop that never ends, or use vector calls and copies.`,
    );
  }
  const message =
    `${call} on ${core.label} is still reading ${polled} after ${limit}. Look for a loop that never ends. Polling ` +
    'for another core is modelled only in compiled Ascend C. Here, wait at a barrier instead.';
  return new PollingError(diagnosticOf({ code: 'polling', site: ambient.site, core: core.id }, message));
}
