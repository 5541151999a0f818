// A Store in IndexedDB, which unlike Cache Storage is there for a page served over plain HTTP. Workers use it too.
import { createStore, promisifyRequest } from 'idb-keyval';
import { keysToForget, type Store } from '../../builder/store.ts';

/** The entry that lists the size of each of the others, with the latest used last. No key has a space. */
const SIZES = 'all sizes';

/** Each name is a database of its own, so that nothing here can touch the drafts. */
export function browserStore(name: string, mostBytes: number): Store {
  const transact = createStore(`kernelscope-${name}`, 'entries');

  async function noteUse(entries: IDBObjectStore, key: string, size: number): Promise<void> {
    const sizes: Map<string, number> = (await promisifyRequest(entries.get(SIZES))) ?? new Map();
    sizes.delete(key);
    sizes.set(key, size);
    for (const old of keysToForget(sizes, mostBytes)) {
      sizes.delete(old);
      entries.delete(old);
    }
    entries.put(sizes, SIZES);
  }

  return {
    async get(key) {
      try {
        return await transact('readwrite', async (entries) => {
          const bytes: Uint8Array | undefined = await promisifyRequest(entries.get(key));
          if (bytes) await noteUse(entries, key, bytes.length);
          return bytes;
        });
      } catch {
        return undefined;
      }
    },

    async set(key, bytes) {
      try {
        await transact('readwrite', async (entries) => {
          // A view would be stored with the whole of its buffer.
          entries.put(bytes.length === bytes.buffer.byteLength ? bytes : bytes.slice(), key);
          await noteUse(entries, key, bytes.length);
          await promisifyRequest(entries.transaction);
        });
      } catch {
        // Storage is blocked or full.
      }
    },
  };
}
