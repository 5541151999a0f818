import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { failureIn } from '../../src/cli/results.ts';
import { run } from '../notebook/run.ts';

const pages = [
  'README.md',
  'README.zh-CN.md',
  ...readdirSync('docs')
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const matches = (page, pattern) => [...readFileSync(page, 'utf8').matchAll(pattern)].map(([, found]) => found);

/** Whole notebooks: they start with their imports, and need no attached file. */
const notebooks = pages.flatMap((page) =>
  matches(page, /^```ts\n(import [^]*?)^```/gm)
    .filter((source) => !/\b(load|loadAll|compile|runProgram|loadOperator)\(|from '(?!kernelscope)/.test(source))
    .map((source, i) => ({ page, number: i + 1, source })),
);

it.each(notebooks)('example $number of $page runs clean', async ({ source }) => {
  expect((await run(source)).events.flatMap((event) => failureIn(event, true) ?? [])).toEqual([]);
});

it.each(pages)('%s links only to files that exist', (page) => {
  const targets = matches(page, /\]\(([\w./-]+)(?:#[\w-]+)?\)/g);
  expect(targets.filter((target) => !existsSync(join(dirname(page), target)))).toEqual([]);
});
