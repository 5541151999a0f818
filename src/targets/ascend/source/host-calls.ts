import type { Calls } from '../../../compiler/runtime/process.ts';
import type { Profile } from '../devices.ts';
import { platformCalls } from '../operator/platform.ts';

/** What the host code of programs and of operators can both call. */
export const hostCalls = (profile: Profile): Calls => platformCalls(profile);
