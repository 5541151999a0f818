// Where the results of compiling are kept. Everything in a store can be made again, so a store that fails just forgets.
import { keyOf } from './key.ts';

/** Neither method rejects. */
export interface Store {
  get(key: string): Promise<Uint8Array | undefined>;
  set(key: string, bytes: Uint8Array): Promise<void>;
}

export const NO_STORE: Store = { get: async () => undefined, set: async () => {} };

/** The part of a store that belongs to one version of the compiler. */
export const underFingerprint = (store: Store, fingerprint: string): Store => ({
  get: (key) => store.get(keyOf(fingerprint, key)),
  set: (key, bytes) => store.set(keyOf(fingerprint, key), bytes),
});

/** The keys to forget so that the rest fit in `mostBytes`. `sizes` starts with the one that was used longest ago. */
export function keysToForget(sizes: Iterable<readonly [string, number]>, mostBytes: number): string[] {
  let total = 0;
  return [...sizes].reverse().flatMap(([key, size]) => ((total += size) > mostBytes ? key : []));
}
