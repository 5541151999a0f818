import keys from 'virtual:gallery-modules';
import { GALLERY_FOLDER } from '../../builder/packed.ts';
import { gunzip } from './gunzip.ts';

/** The module with this key, if a gallery notebook ships it. If it cannot be fetched, the compiler can still make it. */
export async function shippedModule(key: string): Promise<Uint8Array | undefined> {
  if (!keys.includes(key)) return undefined;
  try {
    return await gunzip([await (await fetch(`${GALLERY_FOLDER}/${key}.bin`)).blob()]);
  } catch {
    return undefined;
  }
}
