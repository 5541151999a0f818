// Each case is a real run of Vitest or Playwright, with our reporters, on a few tests in a scratch folder.
import { spawnSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { fromRoot } from '../../scripts/project.js';
import { put, scratchFolder } from '../package/built.ts';

const folder = scratchFolder();
const importOf = (name, file) => `import { ${name} } from ${JSON.stringify(fromRoot(`test/runners/${file}`))};`;

beforeAll(() => {
  symlinkSync(fromRoot('node_modules'), join(folder, 'node_modules'), 'junction');
  put(folder, 'package.json', '{ "type": "module" }');
  put(
    folder,
    'vitest.config.js',
    `${importOf('reporters', 'vitest-reporter.js')} export default { test: { reporters, cache: false, dir: 'unit' } };`,
  );
  put(
    folder,
    'unit/a.test.js',
    `import { describe, it } from 'vitest';
    describe('outer', () => {
      it('runs', () => {});
      it.skipIf(true)('lacks a program', () => {});
    });
    it('gives up', ({ skip }) => skip());
    it.todo('is unwritten');
    describe.todo('has no tests');`,
  );
  put(
    folder,
    'playwright.config.js',
    `${importOf('reporter', 'playwright-reporter.js')} export default { reporter, testDir: 'page' };`,
  );
  put(
    folder,
    'page/a.spec.js',
    `import { test } from '@playwright/test';
    test('runs', () => {});
    test('gives up', () => test.skip());
    test.fixme('is broken', () => {});`,
  );
});

/** The exit status, and the tests that the run complains of. */
function outcome(CI, program, ...args) {
  const { status, stderr } = spawnSync(process.execPath, [fromRoot(`node_modules/${program}`), ...args], {
    cwd: folder,
    env: { PATH: process.env.PATH, CI },
    encoding: 'utf8',
  });
  return [status, [...stderr.matchAll(/^ {2}\S+\.js > (.*)/gm)].map(([, name]) => name).sort()];
}

describe.each([
  [
    'Vitest',
    ['vitest/vitest.mjs', 'run'],
    '-t',
    ['gives up', 'has no tests', 'is unwritten', 'outer > lacks a program'],
  ],
  ['Playwright', ['@playwright/test/cli.js', 'test'], '-g', ['gives up', 'is broken']],
])('%s', (_, command, choose, skipped) => {
  it('fails in CI, and names each skipped test', () => {
    expect(outcome('1', ...command)).toEqual([1, skipped]);
  });

  it('passes outside CI', () => {
    expect(outcome(undefined, ...command)).toEqual([0, []]);
  });

  it('does not count the tests that a filter leaves out', () => {
    expect(outcome('1', ...command, choose, 'runs')).toEqual([0, []]);
  });
});
