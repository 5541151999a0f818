import { defineConfig } from 'vitest/config';
import { reporters } from '../runners/vitest-reporter.js';

// These need Firefox, WebKit and a built dist/, so they stay out of `npm test`.
export default defineConfig({
  test: {
    include: ['test/smoke/*.check.ts'],
    reporters,
    testTimeout: 180_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 60_000, interval: 250 } },
  },
});
