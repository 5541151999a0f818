// From a fresh clone to the unit tests and all but the longest browser tests. With arguments it runs only the unit tests that match.
import { testedPath } from '../test/browser/chromium.js';
import { install, node, programOf, together, tool } from './project.js';

const filters = process.argv.slice(2);

install();
node('scripts/build-simd.js');

if (filters.length > 0) {
  tool('vitest', 'run', ...filters);
} else if (testedPath) {
  // The build keeps only one core busy. It shares its compiled modules and headers with the tests.
  await together([programOf('vitest'), 'run'], ['scripts/build.js', '--keep-simd']);
  tool('@playwright/test', 'test', '--grep-invert', '@long');
} else if (process.env.CI) {
  throw new Error('Chromium is not on PATH, and CI does not skip the browser tests.');
} else {
  tool('vitest', 'run');
  console.log('\nSKIPPED the browser tests: Chromium is not on PATH. Install it, or set CHROMIUM to its program.');
}
