import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';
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
    // Node would load sucrase's CommonJS build, whose parser is not the one that strip-types.ts listens to.
    alias: [{ find: /^sucrase$/, replacement: 'sucrase/dist/esm/index.js' }],
    server: { deps: { inline: ['sucrase'] } },
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
