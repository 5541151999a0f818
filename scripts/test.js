// From a fresh clone to every test that this machine can run. With arguments it runs only the unit tests that match.
import { executablePath } from '../test/browser/chromium.js';
import { install, node, tool } from './project.js';

const filters = process.argv.slice(2);

install();
node('scripts/build-simd.js');
tool('vitest', 'run', ...filters);

if (filters.length === 0 && executablePath) {
  node('scripts/build.js');
  tool('@playwright/test', 'test');
} else if (filters.length === 0 && process.env.CI) {
  throw new Error('Chromium is not on PATH, and CI does not skip the browser tests.');
} else if (filters.length === 0) {
  console.log('\nSKIPPED the browser tests: Chromium is not on PATH. Install it, or set CHROMIUM to its program.');
}
