// The build of lib/. scripts/build-lib.js adds the entries and the folder.
import { defineConfig } from 'vite';
import { fromRoot } from './bundle.ts';
import { exportNames } from './export-names.ts';
import { notices } from './notices.ts';

const { collect, write } = notices('THIRD-PARTY-LICENSES.md');

export default defineConfig({
  root: fromRoot('.'),
  logLevel: 'warn',
  publicDir: false,
  plugins: [exportNames(), collect(), write],
  // Everything is bundled, so the package has no dependencies. Only the command line imports Node's own modules.
  ssr: { noExternal: true, resolve: { conditions: ['module', 'production'] } },
  build: {
    ssr: true,
    emptyOutDir: false,
    target: 'node20',
    rolldownOptions: { output: { keepNames: true, chunkFileNames: 'chunks/[name].js' } },
  },
});
