import { readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { expect, hashOf, LONG, test } from './page.ts';

const folder = new URL('../../src/examples/', import.meta.url);
const paths = readdirSync(folder, { recursive: true })
  .filter((path) => /[/\\].*\.ts$/.test(path))
  .sort();

test('every gallery notebook runs with only what it downloads, and draws', LONG, async ({ page }) => {
  test.slow();
  expect(paths.length).toBeGreaterThan(20);
  for (const path of paths) {
    const id = basename(path, '.ts');
    await test.step(id, async () => {
      // A worker that waits from the notebook before may have parts which this one does not ask for.
      await page.goto('about:blank');
      await page.goto(`#example=${id}`);
      await expect(page.locator('[data-run-state]')).toHaveAttribute(
        'data-run-state',
        id.startsWith('bug-') ? /done|error/ : 'done',
      );
      const shown = id.startsWith('bug-')
        ? page.locator('.message', { hasText: /line \d|\.cu:\d/ })
        : page.locator('figure > :not([aria-busy]), .logs');
      await expect(shown.first()).toBeVisible();
      await expect(page.getByText('could not be drawn')).toHaveCount(0);
    });
  }
});

test.describe('in Monaco', () => {
  test.use({ monaco: true, viewport: { width: 1440, height: 2400 } });

  test("each target's template type-checks", async ({ page }) => {
    const templates = paths.filter((path) => path.endsWith('-template.ts'));
    for (const [index, path] of templates.entries()) {
      // The planted error, at a place of its own for each template, shows that the check has finished.
      await page.goto(
        hashOf(`${'\n'.repeat(index)}const planted: number = '';\n${readFileSync(new URL(path, folder), 'utf8')}`),
      );
      const errorTops = () =>
        page.locator('.squiggly-error').evaluateAll((all) => all.map((mark) => mark.parentElement.offsetTop));
      await expect.poll(errorTops, { message: path }).toEqual([12 + 20 * index]);
    }
  });
});
