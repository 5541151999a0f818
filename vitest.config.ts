import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';
import { reporters } from './test/runners/vitest-reporter.js';
import { compilerFingerprint } from './vite/compiler-fingerprint.ts';
import { exportNames } from './vite/export-names.ts';

const api = fileURLToPath(new URL('./src/api', import.meta.url));

export default defineConfig({
  plugins: [exportNames(), compilerFingerprint()],
  resolve: {
    alias: [
      { find: /^kernelscope$/, replacement: `${api}/index.ts` },
      { find: /^kernelscope\/(\w+)$/, replacement: `${api}/$1.ts` },
    ],
  },
  test: {
    include: ['test/**/*.test.ts'],
    setupFiles: ['test/setup.ts'],
    reporters,
    // A new process for each file would load the source and the compiler anew. test/setup.ts keeps the files apart.
    isolate: false,
    // Each worker warms up a compiler of its own, so many more would not pay.
    maxWorkers: Math.min(availableParallelism(), 8),
    // Node would load sucrase's CommonJS build, whose parser is not the one that strip-types.ts listens to.
    alias: [{ find: /^sucrase$/, replacement: 'sucrase/dist/esm/index.js' }],
    server: { deps: { inline: ['sucrase'] } },
    // These only end a hang. Whichever test needs a precompiled header first has to wait for it, on a machine that may be busy.
    testTimeout: 600_000,
    hookTimeout: 600_000,
  },
});
