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

/** As GitHub makes them from the headings. */
const anchorsOf = (page) =>
  matches(page, /^#+ (.*)/gm).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

it.each(pages)('%s links only to files and headings that exist', (page) => {
  const leadsNowhere = (link) => {
    const [file, anchor] = link.split('#');
    const target = file ? join(dirname(page), file) : page;
    return !existsSync(target) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
  };
  expect(matches(page, /\]\(([\w./#-]+)\)/g).filter(leadsNowhere)).toEqual([]);
});
