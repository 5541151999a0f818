import type { Diagnostic } from './diagnostic.ts';

/** The simulator's only ambient state. Vendor calls take no context argument, so they find theirs here. */
export interface Ambient {
  /** The notebook line being run, set by compiled notebook code. 0 outside a notebook. */
  line: number;
  /** The core or thread whose kernel is running, as its target represents it. Undefined on the host. */
  core: object | undefined;
  /** Hears of each diagnostic that is not thrown, even when its Run is never displayed. Set while a notebook runs. */
  report: ((diagnostic: Diagnostic) => void) | undefined;
  /** Set while a kernel runs a second time for a check. Its console output is then left out. */
  isRerun: boolean;
}

export const ambient: Ambient = { line: 0, core: undefined, report: undefined, isRerun: false };
