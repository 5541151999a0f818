import { defineConfig } from 'vitest/config';
import { reporters } from '../runners/vitest-reporter.js';

// Installing from a git URL builds the whole project, so these stay out of `npm test`.
export default defineConfig({
  test: { include: ['test/package/*.check.ts'], reporters, testTimeout: 900_000, hookTimeout: 900_000 },
});
