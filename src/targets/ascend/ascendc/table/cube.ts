// The table's entries for the cube unit.
import type { Entry } from './entry.ts';

export const CUBE_CALLS = {} as const satisfies Record<string, Entry>;
