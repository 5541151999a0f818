import type { Diagnostic } from './diagnostic.ts';
import { NO_SITE, type Site } from './site.ts';

/** The simulator's only ambient state. Vendor calls take no context argument, so they find theirs here. */
export interface Ambient {
  /** The call or statement being run. Compiled notebook code sets it. */
  site: Site;
  /** The core or thread whose kernel is running, as its target represents it. Undefined on the host. */
  core: object | undefined;
  /** Hears of each diagnostic that is not thrown, even when its Run is never displayed. Set while a notebook runs. */
  report: ((diagnostic: Diagnostic) => void) | undefined;
  /** Hears now and then how many events a long launch has, and how many it may have. */
  progress: ((events: number, limit: number) => void) | undefined;
  /** Set while a kernel runs a second time for a check. Its console output is then left out. */
  isRerun: boolean;
}

export const ambient: Ambient = {
  site: NO_SITE,
  core: undefined,
  report: undefined,
  progress: undefined,
  isRerun: false,
};

/** Runs users' code on behalf of a call, and then goes back to that call's site. After a throw the site stays. */
export function keepingSite<T>(body: () => T): T {
  const { site } = ambient;
  const result = body();
  ambient.site = site;
  return result;
}
