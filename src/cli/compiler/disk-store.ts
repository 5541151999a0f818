// Compiled modules and precompiled headers on disk, which any number of processes may share.
import { createHash, randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { keysToForget, type Store, underFingerprint } from '../../builder/store.ts';
import { LIMITS } from '../../limits.ts';

/** A key, or a draft that was never finished. Whatever else lies in the folder is left alone. */
const OUR_NAME = /^[\da-f]{64}(\.[\da-f-]{36})?$/;

/** Each file starts with the digest of the rest, so that a damaged one is made again. */
const DIGEST_BYTES = 32;
const digestOf = (bytes: Uint8Array): Buffer => createHash('sha256').update(bytes).digest();

function prune(folder: string, mostBytes: number): void {
  const sizes = readdirSync(folder)
    .filter((name) => OUR_NAME.test(name))
    .map((name) => ({ name, stats: statSync(join(folder, name)) }))
    .sort((a, b) => a.stats.mtimeMs - b.stats.mtimeMs)
    .map(({ name, stats }) => [name, stats.size] as const);
  for (const name of keysToForget(sizes, mostBytes)) rmSync(join(folder, name), { force: true });
}

/** It works synchronously, so that nothing is left half written when its thread ends. A file's time is its last use. */
export function diskStore(folder: string, mostBytes: number): Store {
  return {
    async get(key) {
      let bytes: Uint8Array | undefined;
      try {
        const file = readFileSync(join(folder, key));
        const content = new Uint8Array(file.subarray(DIGEST_BYTES));
        if (digestOf(content).equals(file.subarray(0, DIGEST_BYTES))) bytes = content;
        utimesSync(join(folder, key), new Date(), new Date());
      } catch {
        // It is not there, or the folder is read-only.
      }
      return bytes;
    },

    async set(key, bytes) {
      const draft = join(folder, `${key}.${randomUUID()}`);
      try {
        mkdirSync(folder, { recursive: true });
        writeFileSync(draft, Buffer.concat([digestOf(bytes), bytes]));
        renameSync(draft, join(folder, key));
        prune(folder, mostBytes);
      } catch {
        // The folder is read-only or full, or another process is pruning it.
      }
    },
  };
}

export function diskStores(folder: string, fingerprint: string): Record<'modules' | 'headers', Store> {
  return {
    modules: diskStore(join(folder, 'modules'), LIMITS.cachedModuleBytes),
    headers: underFingerprint(diskStore(join(folder, 'headers'), LIMITS.cachedHeaderBytes), fingerprint),
  };
}
