// The compiler's worker. It is the page's own and not the sandbox's: source is only data here, and Clang sees nothing
// but the files of the request.
import { expose } from 'comlink';
import fingerprint from 'virtual:compiler-fingerprint';
import { createBuilder } from '../src/builder/index.ts';
import { unpack } from '../src/builder/packed.ts';
import { NO_STORE, underFingerprint } from '../src/builder/store.ts';
import { LIMITS } from '../src/limits.ts';
import { browserStore } from '../src/ui/compiler/browser-store.ts';
import { gunzip } from '../src/ui/compiler/gunzip.ts';
import type { CompilerApi } from '../src/ui/compiler/thread.ts';

let builder: CompilerApi['build'];

const api: CompilerApi = {
  async load(parts, usesStorage) {
    const headers = usesStorage ? browserStore('headers', LIMITS.cachedHeaderBytes) : NO_STORE;
    builder = createBuilder(await unpack(parts, gunzip), underFingerprint(headers, fingerprint));
  },
  build: (request) => builder(request),
};

expose(api);
