// This runs before each file of unit tests.
import fc from 'fast-check';
import { afterAll, vi } from 'vitest';

// Property tests try the same cases on every run.
fc.configureGlobal({ seed: 1850 });

// Files take turns in one process. Each gets its own copy of our modules, and leaves the globals as it found them.
vi.resetModules();
afterAll(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
  vi.restoreAllMocks();
});
