import { fileURLToPath } from 'node:url';
import { failsForSkipped } from './skipped.js';

/** Fails a run of Playwright in which a test is skipped. Playwright loads a reporter by its file's name. */
export default class NoSkips {
  skipped = [];

  onTestEnd(test, { status }) {
    if (status === 'skipped') this.skipped.push(test.titlePath().filter(Boolean).join(' > '));
  }

  onEnd() {
    return failsForSkipped(this.skipped) ? { status: 'failed' } : undefined;
  }
}

export const reporter = [['list'], ...(process.env.CI ? [[fileURLToPath(import.meta.url)]] : [])];
