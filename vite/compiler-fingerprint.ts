import { isAbsolute } from 'node:path';
import type { Plugin } from 'vite';
import { bundle } from './bundle.ts';
import { packVersion, shortHash } from './compiler-pack.ts';

const ID = 'virtual:compiler-fingerprint';

let known: Promise<{ fingerprint: string; files: string[] }> | undefined;

/** The builder's own bundle holds our headers and all the code that a module depends on, and nothing else. */
async function take(): NonNullable<typeof known> {
  const [{ code, moduleIds }] = await bundle('src/builder/index.ts', { format: 'es', codeSplitting: false });
  const files = moduleIds.map((id) => id.split('?')[0]).filter((id) => isAbsolute(id) && !id.includes('node_modules'));
  return { fingerprint: shortHash(packVersion() + code), files };
}

export const fingerprint = async (): Promise<string> => (await (known ??= take())).fingerprint;

/** `src/builder/virtual.d.ts` describes the module. */
export function compilerFingerprint(): Plugin {
  return {
    name: 'kernelscope:compiler-fingerprint',
    resolveId: (id) => (id === ID ? `\0${ID}` : undefined),
    load: async (id) => (id === `\0${ID}` ? `export default '${await fingerprint()}';` : undefined),
    // Vite's dev server forgets files that are added while loading a module that it has not seen yet.
    async transform(_, id) {
      if (id === `\0${ID}`) for (const file of (await (known ??= take())).files) this.addWatchFile(file);
    },
    watchChange() {
      known = undefined;
    },
  };
}
