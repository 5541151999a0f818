import { join } from 'node:path';
import type { Host } from '../src/api/host.ts';
import type { createBuilder } from '../src/builder/index.ts';
import { BuildService } from '../src/builder/service.ts';
import { diskStores } from '../src/cli/compiler/disk-store.ts';
import { compilerAssets } from './compiler-files.ts';
import { BUILD_CACHE } from './compiler-pack.ts';

export const LOCAL_CACHE = join(BUILD_CACHE, 'compiled');

/** The compiler for the site's build and for tests. It runs in the caller's thread, and keeps its results in the checkout. */
export function localBuild(fingerprint: string, create: typeof createBuilder, assets = compilerAssets): Host['build'] {
  const { modules, headers } = diskStores(LOCAL_CACHE, fingerprint);
  const service = new BuildService({
    fingerprint,
    modules,
    async startThread() {
      return { build: create(await assets(), headers), end() {} };
    },
  });
  return (request) => service.build(request);
}
