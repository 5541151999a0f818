import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import type { Plugin } from 'vite';
import type { Host } from '../src/api/host.ts';
import { requestKey } from '../src/builder/key.ts';
import { GALLERY_FOLDER } from '../src/builder/packed.ts';
import { bundle } from './bundle.ts';
import { fingerprint } from './compiler-fingerprint.ts';
import type * as Recorder from './gallery-recorder.ts';
import { localBuild } from './local-build.ts';

const ID = 'virtual:gallery-modules';

async function importRecorder(): Promise<typeof Recorder> {
  const [{ code }] = await bundle('vite/gallery-recorder.ts', { format: 'es', codeSplitting: false });
  const folder = mkdtempSync(join(tmpdir(), 'kernelscope-'));
  try {
    writeFileSync(join(folder, 'recorder.mjs'), code);
    return await import(pathToFileURL(join(folder, 'recorder.mjs')).href);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** The modules that the gallery's notebooks ask for, by key. */
async function recordModules(warn: (message: string) => void): Promise<Map<string, Uint8Array>> {
  const [{ createBuilder, runGallery }, version] = await Promise.all([importRecorder(), fingerprint()]);
  const build = localBuild(version, createBuilder);
  const modules = new Map<string, Uint8Array>();
  const recording: Host['build'] = async (request) => {
    const result = await build(request);
    if ('wasm' in result) modules.set(requestKey(version, request), result.wasm);
    else warn(`The gallery's ${request.units.join(', ')} does not compile: ${result.problems[0].message}`);
    return result;
  };
  await runGallery(recording);
  return modules;
}

/**
 * Ships the gallery's notebooks compiled, so that reading them needs no compiler. The dev server ships none.
 * `src/builder/virtual.d.ts` describes the module.
 */
export function galleryModules(): Plugin {
  return {
    name: 'kernelscope:gallery-modules',
    resolveId: (id) => (id === ID ? `\0${ID}` : undefined),
    async load(id) {
      if (id !== `\0${ID}`) return;
      if (this.environment.mode !== 'build') return 'export default [];';
      const modules = await recordModules((message) => this.warn(message));
      for (const [key, wasm] of modules)
        this.emitFile({ type: 'asset', fileName: `${GALLERY_FOLDER}/${key}.bin`, source: gzipSync(wasm) });
      return `export default ${JSON.stringify([...modules.keys()])};`;
    },
  };
}
