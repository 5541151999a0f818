import AxeBuilder from '@axe-core/playwright';
import {
  button,
  choose,
  expect,
  file,
  fixturePath,
  hashOf,
  logs,
  LONG,
  openSource,
  ran,
  SLIDER,
  test,
} from './page.ts';

async function expectNoViolation(page, part = 'html') {
  // The sandbox's frame shows nothing, and its policy keeps axe out.
  const { violations } = await new AxeBuilder({ page })
    .include(part)
    .setLegacyMode()
    .options({ iframes: false, resultTypes: ['violations'] })
    .analyze();
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  expect(
    serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id} ${node.target}: ${node.failureSummary}`)),
  ).toEqual([]);
}

const EVERY_MESSAGE = `// %% [markdown]
// # Messages
// A [link](#example=gelu), \`code\` and $x^2$.
// %%
import { empty, load, save, toggle, zeros } from 'kernelscope';
import { launch } from 'kernelscope/ascendc';
console.warn(toggle('Loud'));
console.error('error');
save('zeros.npy', zeros(4, 'float16'));
launch({ device: 'atlas-a2', numBlocks: 1 }, () => {}, empty(16, 'float16'));
load('absent.npy');`;

for (const colorScheme of ['light', 'dark']) {
  test.describe(`axe finds nothing serious in the ${colorScheme} theme`, () => {
    test.use({ colorScheme, monaco: true });

    test('in the playground, its messages and its dialogs', LONG, async ({ page }) => {
      await page.goto('#example=gelu');
      await ran(page);
      await expect(page.locator('.monaco-editor .line-share').first()).toBeVisible();
      await expectNoViolation(page);

      await openSource(page, EVERY_MESSAGE, 'error');
      await choose(page, button(page, 'Attach'), [file('raw.bin', 'abcd'), file('bad.npy', 'text')]);
      await choose(page, button(page, 'Attach'), fixturePath('files/two.npz'));
      await expect(button(page, 'Insert the call for ids')).toBeVisible();
      await ran(page, 'error');
      await page.goto('#v1=cut');
      await expectNoViolation(page);

      for (const name of ['Gallery', 'Drafts', 'Share', 'Paste']) {
        await button(page, name).click();
        await expect(page.getByRole('dialog')).toBeVisible();
        await expectNoViolation(page, 'dialog');
        await page.keyboard.press('Escape');
      }
    });

    test('in an embed', async ({ page }) => {
      await page.goto(`embed.html${hashOf(EVERY_MESSAGE)}`);
      await ran(page, 'error');
      await expectNoViolation(page);
    });
  });
}

test('Tab alone reaches the toolbar, the source and the controls', async ({ page }) => {
  await openSource(page, SLIDER);
  const reached = [];
  while (reached.length < 30 && reached.at(-1) !== 'n') {
    await page.keyboard.press('Tab');
    reached.push(
      await page.locator(':focus').evaluate((at) => (at.ariaLabel ?? (at.labels?.[0] ?? at).textContent).trim()),
    );
  }
  expect(reached).toEqual(
    expect.arrayContaining([
      'Gallery',
      'Drafts',
      'Run',
      'Stop',
      'Share',
      'Notebook source',
      'Attach',
      'Width of the source',
    ]),
  );
  await page.keyboard.press('End');
  await expect(logs(page)).toHaveText('n is 9');
});
