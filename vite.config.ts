import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';
import { fromRoot } from './vite/bundle.ts';
import { compilerFingerprint } from './vite/compiler-fingerprint.ts';
import { compilerParts } from './vite/compiler-parts.ts';
import { declarations } from './vite/declarations.ts';
import { embedScript } from './vite/embed-script.ts';
import { exportNames } from './vite/export-names.ts';
import { galleryModules } from './vite/gallery-modules.ts';
import { leanRecharts, leanScales, leanSucrase } from './vite/leave-out.ts';
import { notices } from './vite/notices.ts';
import { workerSource } from './vite/worker-source.ts';

const { collect, write } = notices('third-party-licenses.txt');

/** Fingerprinting the compiler and compiling the gallery are known to take much of a build. */
const checks = { pluginTimings: false };

export default defineConfig({
  base: './',
  appType: 'mpa',
  plugins: [
    react(),
    leanRecharts,
    leanScales,
    workerSource([leanSucrase, collect()]),
    exportNames(),
    declarations(),
    compilerFingerprint(),
    compilerParts('.'),
    galleryModules(),
    embedScript([collect()]),
    collect(),
    write,
  ],
  worker: { plugins: () => [compilerFingerprint(), collect()], rolldownOptions: { checks } },
  build: {
    outDir: process.env.KERNELSCOPE_DIST ?? 'dist',
    emptyOutDir: true,
    target: 'es2022',
    reportCompressedSize: false,
    // Monaco is this large, and is loaded after the results.
    chunkSizeWarningLimit: 5000,
    rolldownOptions: { checks, input: [fromRoot('index.html'), fromRoot('embed.html')] },
  },
});
