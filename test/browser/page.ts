// What the browser tests share.
import { readFileSync } from 'node:fs';
import { test as base, expect } from '@playwright/test';
import { encodeLink } from '../../src/notebook/link.ts';

export { expect };

export const MONACO = '**/assets/MonacoEditor-*.js';

/** For a test that goes through everything of a kind, or starts the compiler anew. `npm run test:long` runs these. */
export const LONG = { tag: '@long' };

export const test = base.extend({
  /** Monaco and its TypeScript take seconds to start, so a test gets the plain editor unless it asks for them. */
  monaco: [false, { option: true }],

  context: async ({ context, monaco }, use) => {
    if (!monaco) await context.route(MONACO, (route) => route.abort());
    const errors = [];
    context.on('weberror', (event) => event.page() && errors.push(event.error().stack ?? event.error().message));
    await use(context);
    expect(errors, 'uncaught errors in the page').toEqual([]);
  },

  /** Opens a page in a browser profile that has never seen the playground. */
  stranger: async ({ browser }, use) => {
    const context = await browser.newContext();
    await context.route(MONACO, (route) => route.abort());
    await use(await context.newPage());
    await context.close();
  },
});

export const fixturePath = (path) => new URL(`../fixtures/${path}`, import.meta.url).pathname;
export const fixture = (path) => JSON.parse(readFileSync(fixturePath(path), 'utf8'));

export const hashOf = (source, more = {}) => encodeLink({ source, controls: {}, files: [], ...more }).hash;

// These take a page or a frame locator.
export const button = (page, name) => page.getByRole('button', { name, exact: true });
export const sourceOf = (page) => page.getByRole('textbox', { name: 'Notebook source' });
export const logs = (page) => page.getByRole('group', { name: 'Console output' });
export const figure = (page, kind) => page.locator(`figure[data-display="${kind}"]`);
export const ran = (page, state = 'done') =>
  expect(page.locator('[data-run-state]')).toHaveAttribute('data-run-state', state);

/** What the displays say, without their axes, which depend on the width. */
export async function figures(page) {
  // The code for some kinds of display is fetched when the first of its kind is shown.
  await expect(page.locator('figure > [aria-busy]')).toHaveCount(0);
  return page
    .locator('figure')
    .evaluateAll((all) =>
      all.map((one) => [...one.querySelectorAll('dl, table')].map((part) => part.textContent).join()),
    );
}

export async function openSource(page, source, state = 'done') {
  await page.goto(hashOf(source));
  await ran(page, state);
}

/** Replaces the text in the plain editor, and runs it. */
export async function runSource(page, source) {
  await sourceOf(page).fill(source);
  await page.keyboard.press('Control+Enter');
}

export const saved = (page) => expect(page.locator('[data-draft-state]')).toHaveAttribute('data-draft-state', 'saved');

/** Clicks something that opens the file chooser, and chooses. */
export async function choose(page, control, files) {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), control.click()]);
  await chooser.setFiles(files);
}

export const file = (name, content) => ({ name, mimeType: 'application/octet-stream', buffer: Buffer.from(content) });

export async function downloaded(page, control) {
  const [download] = await Promise.all([page.waitForEvent('download'), control.click()]);
  return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
}

export async function sharedText(page, label = 'Link') {
  await button(page, 'Share').click();
  const text = await page.getByRole('textbox', { name: label, exact: true }).inputValue();
  await page.keyboard.press('Escape');
  return text;
}

export const SLIDER = `import { slider } from 'kernelscope';
console.log('n is', slider('n', { min: 1, max: 9, value: 2 }));
`;

export const CHART = `import { compare, linspace } from 'kernelscope';
const exact = linspace(-3, 3, 500, 'float32').map(Math.sin);
compare(exact.astype('float16'), exact, { title: 'Sine' });
`;
