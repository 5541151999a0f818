// Fetches the compiler from the page's own origin. A part that has arrived is kept, so a second try goes on from there.
import { sha256 } from '@noble/hashes/sha2';
import { bytesToHex } from '@noble/hashes/utils';
import parts from 'virtual:compiler-parts';
import { HASH_DIGITS, type Packed, type Part, PARTS_FOLDER } from '../../builder/packed.ts';
import type { Store } from '../../builder/store.ts';
import { messageOf } from '../state/notices.ts';

const ALL_PARTS = [...parts.llvm, ...parts.system];

export const COMPILER_BYTES: number = ALL_PARTS.reduce((sum, { bytes }) => sum + bytes, 0);

export interface DownloadOptions {
  store: Store;
  stopped: AbortSignal;
  /** Awaited before anything is fetched. Neither this nor `onProgress` is called if all the parts are at hand. */
  mayDownload(): Promise<void>;
  onProgress(bytes: number): void;
}

/** By name. */
const held = new Map<string, Blob>();

async function fetchPart({ name }: Part, signal: AbortSignal, onChunk: (bytes: number) => void): Promise<Blob> {
  const response = await fetch(`${PARTS_FOLDER}/${name}`, { signal });
  if (!response.ok) throw new Error(`${name} gave HTTP status ${response.status}`);
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  const hash = sha256.create();
  const reader = response.body!.getReader();
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    chunks.push(next.value);
    hash.update(next.value);
    onChunk(next.value.length);
  }
  // Some hosts answer every address with their front page, and that must not be kept as the compiler.
  if (!name.includes(bytesToHex(hash.digest()).slice(0, HASH_DIGITS))) throw new Error(`${name} arrived damaged`);
  return new Blob(chunks);
}

export async function downloadCompiler(options: DownloadOptions): Promise<Packed<Blob>> {
  const { store, stopped, mayDownload, onProgress } = options;
  for (const { name } of ALL_PARTS) {
    const bytes = held.has(name) ? undefined : await store.get(name);
    if (bytes) held.set(name, new Blob([bytes as BlobPart]));
  }

  const missing = ALL_PARTS.filter(({ name }) => !held.has(name));
  if (missing.length > 0) {
    await mayDownload();
    let done = missing.reduce((left, { bytes }) => left - bytes, COMPILER_BYTES);
    onProgress(done);
    for (const part of missing) {
      const blob = await fetchPart(part, stopped, (bytes) => onProgress((done += bytes))).catch((error: unknown) => {
        throw new Error(
          `The C++ compiler could not be downloaded (${messageOf(error)}). Check the connection, and press Run to try ` +
            'again. If the site has been updated since you opened it, reload the page.',
        );
      });
      held.set(part.name, blob);
      await store.set(part.name, new Uint8Array(await blob.arrayBuffer()));
    }
  }
  const blobsOf = (list: readonly Part[]): Blob[] => list.map(({ name }) => held.get(name)!);
  return { llvm: blobsOf(parts.llvm), system: blobsOf(parts.system) };
}
