import { availableParallelism } from 'node:os';
import { defineConfig } from '@playwright/test';
import { launchOptions, testedPath } from './test/browser/chromium.js';
import { PREFIX } from './test/browser/serve.js';
import { reporter } from './test/runners/playwright-reporter.js';

// A second run at the same time needs its own port, and so gets its own results folder.
const port = process.env.KERNELSCOPE_PORT ?? '4317';

export default defineConfig({
  testDir: 'test/browser',
  testMatch: '**/*.spec.ts',
  outputDir: process.env.KERNELSCOPE_RESULTS ?? `test-results/${port}`,
  globalSetup: './test/browser/serve.js',
  fullyParallel: true,
  // A page keeps more than one core busy only now and then.
  workers: Math.min(availableParallelism(), 4),
  reporter,
  forbidOnly: Boolean(process.env.CI),
  timeout: 180_000,
  expect: { timeout: 60_000 },
  use: {
    baseURL: `http://127.0.0.1:${port}${PREFIX}`,
    viewport: { width: 1440, height: 900 },
    launchOptions: { ...launchOptions, executablePath: testedPath },
  },
});
