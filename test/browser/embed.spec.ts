import { createServer } from 'node:http';
import {
  button,
  CHART,
  expect,
  figure,
  hashOf,
  logs,
  openSource,
  ran,
  sharedText,
  SLIDER,
  sourceOf,
  test,
} from './page.ts';

/** A documentation site on another origin, which sends no CORS headers. */
let site, docs, pages;
test.beforeAll(async () => {
  site = createServer(({ url }, response) => {
    const type =
      { '/': 'text/html; charset=utf-8', css: 'text/css' }[/\/$|css$/.exec(url)] ?? 'application/octet-stream';
    response.writeHead(url in pages ? 200 : 404, { 'Content-Type': type }).end(pages[url]);
  });
  await new Promise((resolve) => site.listen(0, '127.0.0.1', resolve));
  docs = `http://localhost:${site.address().port}/manual/`;
});
test.afterAll(() => void site.close().closeAllConnections());

async function visit(page, body, files = {}) {
  const script = `<script src="${test.info().project.use.baseURL}embed.js"></script>`;
  pages = {
    '/manual/': `<!doctype html><title>Manual</title>${body.includes('embed.js') ? '' : script}${body}`,
    ...files,
  };
  await page.goto(docs);
}

const inline = (source, attributes = '') =>
  `<kernel-scope ${attributes}><script type="text/plain">${source}</script></kernel-scope>`;
const frameOf = (page, index = 0) => page.locator('kernel-scope').nth(index).frameLocator('iframe');

async function expectToFit(iframe) {
  const heights = async () => [
    (await iframe.boundingBox()).height,
    await iframe
      .contentFrame()
      .locator('main')
      .evaluate((main) => Math.ceil(main.getBoundingClientRect().height)),
  ];
  await expect.poll(async () => (await heights()).reduce((outer, inner) => outer - inner)).toBe(0);
  return (await heights())[0];
}

test('the element takes inline code, an example, or a src with its files', async ({ page }) => {
  await page.setViewportSize({ width: 900, height: 3000 });
  await visit(
    page,
    `<kernel-scope code="readonly"><pre>
       if (1 &lt; 2)
         console.log('中文');
     </pre></kernel-scope>
     <kernel-scope src="kernels/sum.ts" files="data/a%20b.csv data/c.csv" code="hidden"><p>Fallback</p></kernel-scope>
     <kernel-scope src="absent.ts"><p>Still readable</p></kernel-scope>
     <kernel-scope example="tour-1-notebook" theme="dark"></kernel-scope>`,
    {
      '/manual/kernels/sum.ts':
        "import { load } from 'kernelscope'; console.log(load('a b.csv').toArray(), load('c.csv').size);",
      '/manual/data/a%20b.csv': '1,2',
      '/manual/data/c.csv': '3,4,5',
    },
  );
  await expect(logs(frameOf(page, 0))).toHaveText('中文');
  await expect(sourceOf(frameOf(page, 0))).toHaveValue("if (1 < 2)\n  console.log('中文');\n");
  await expect(sourceOf(frameOf(page, 0))).not.toBeEditable();

  await expect(logs(frameOf(page, 1))).toHaveText('[1, 2] 3');
  await expect(sourceOf(frameOf(page, 1))).toHaveCount(0);
  await expect(page.getByText('Fallback')).toBeHidden();

  await expect(page.getByRole('alert')).toContainText('absent.ts could not be fetched: the server answered 404');
  await expect(page.getByText('Still readable')).toBeVisible();

  await expect(figure(frameOf(page, 3), 'compare')).toBeVisible();
  await frameOf(page, 3)
    .getByRole('button', { name: /^Show all \d+ lines/ })
    .click();
  await expect(sourceOf(frameOf(page, 3))).toBeInViewport({ ratio: 0.8 });
  await expect(frameOf(page, 3).locator('html')).toHaveAttribute('data-theme', 'dark');
});

test('an embed needs no storage, takes no focus, leaves the history alone, and follows the height and theme', async ({
  page,
  context,
}) => {
  await context.addInitScript(() => {
    if (!location.pathname.endsWith('embed.html')) return;
    window.touched = [];
    for (const name of ['localStorage', 'sessionStorage', 'indexedDB', 'history']) {
      Object.defineProperty(window, name, { get: () => void window.touched.push(name) });
    }
  });
  await visit(page, `<input autofocus>${inline(SLIDER)}`);
  const frame = frameOf(page);
  await expect(logs(frame)).toHaveText('n is 2');
  await expect(page.locator('body > input')).toBeFocused();
  const short = await expectToFit(page.locator('kernel-scope iframe'));
  const address = () => frame.locator('html').evaluate(() => location.href);
  const [before, entries] = [await address(), await page.evaluate(() => history.length)];

  await sourceOf(frame).fill(SLIDER + CHART);
  await frame.getByRole('slider', { name: 'n', exact: true }).fill('6');
  await expect(figure(frame, 'compare')).toBeVisible();
  expect(await expectToFit(page.locator('kernel-scope iframe'))).toBeGreaterThan(short + 200);
  expect([await address(), await page.evaluate(() => history.length)]).toEqual([before, entries]);
  expect(await frame.locator('html').evaluate(() => window.touched)).toEqual([]);

  await expect(frame.locator('html')).toHaveAttribute('data-theme', 'light');
  await page.evaluate(() => (document.body.style.color = 'oklch(0.95 0 0)'));
  await expect(frame.locator('html')).toHaveAttribute('data-theme', 'dark');

  const [playground] = await Promise.all([
    context.waitForEvent('page'),
    frame.getByRole('link', { name: 'Open in playground' }).click(),
  ]);
  await expect(logs(playground)).toHaveText('n is 6');
  await expect(sourceOf(playground)).toHaveValue(SLIDER + CHART);
});

test("an embed follows its page's theme, however the page changes it", async ({ page }) => {
  await visit(
    page,
    `<link rel="stylesheet" href="light.css">
     <style>* { transition: none !important } .night { color: #eee } @media (prefers-color-scheme: dark) { main { color: #eee } }</style>
     <main><div>${inline('console.log(1);')}</div></main>`,
    { '/manual/light.css': 'body { color: #111 }', '/manual/dark.css': 'body { color: #eee }' },
  );
  const expectTheme = (theme) => expect(frameOf(page).locator('html')).toHaveAttribute('data-theme', theme);
  const set = (selector, values) =>
    page.locator(selector).evaluate((element, to) => void Object.assign(element, to), values);
  await expect(logs(frameOf(page))).toHaveText('1');

  for (const [change, dark, light] of [
    [(href) => set('link', { href }), 'dark.css', 'light.css'],
    [(className) => set('main > div', { className }), 'night', ''],
    [(colorScheme) => page.emulateMedia({ colorScheme }), 'dark', 'light'],
  ]) {
    await change(dark);
    await expectTheme('dark');
    await change(light);
    await expectTheme('light');
  }

  await set('main', { hidden: true });
  await expect(page.locator('kernel-scope')).toBeHidden();
  await set('main > div', { className: 'night' });
  await set('main', { hidden: false });
  await expectTheme('dark');
});

for (const [fault, path, answer] of [
  ['is missing', '**/embed.html?*', { status: 404, body: 'Not found' }],
  [
    'may not be framed',
    '**/embed.html?*',
    { headers: { 'X-Frame-Options': 'DENY' }, contentType: 'text/html', body: 'Page' },
  ],
  ['lacks its scripts', '**/assets/*', { status: 404 }],
]) {
  test(`an embed says so when embed.html ${fault}, and keeps its fallback`, async ({ page, baseURL }) => {
    await page.route(path, (route) => route.fulfill(answer));
    await visit(page, '<kernel-scope example="gelu"><p>Still readable</p></kernel-scope>');
    await expect(page.getByRole('alert')).toContainText(`${baseURL}embed.html did not load`);
    await expect(page.getByText('Still readable')).toBeVisible();
  });
}

test.describe('with Monaco', () => {
  test.use({ monaco: true });

  test('of ten embeds only those in view load, Monaco waits for an edit, and the page scrolls over it', async ({
    page,
  }) => {
    const requests = [];
    page.on('request', (request) => requests.push(request.url()));
    const embeds = Array.from(
      { length: 10 },
      (_, index) => `${inline(`console.log(${index});`)}<div style="height: 1500px"></div>`,
    );
    await visit(page, embeds.join(''));
    await expect(logs(frameOf(page))).toHaveText('0');
    await expect(page.locator('kernel-scope iframe')).toHaveCount(1);

    for (let index = 9; index >= 0; index--) {
      await page.locator('kernel-scope').nth(index).scrollIntoViewIfNeeded();
      await expect(logs(frameOf(page, index))).toHaveText(String(index));
    }
    expect(requests.filter((url) => url.includes('Monaco'))).toEqual([]);

    const frame = frameOf(page);
    await sourceOf(frame).click();
    await expect(frame.locator('.monaco-editor').getByRole('textbox')).toBeFocused();
    await page.keyboard.press('Control+End');
    await page.keyboard.insertText('console.log(42);');
    await button(frame, 'Run').click();
    await expect(logs(frame)).toHaveText('042');

    await frame.locator('.view-lines').hover();
    const top = await page.evaluate(() => scrollY);
    await page.mouse.wheel(0, 300);
    await expect.poll(() => page.evaluate(() => scrollY)).toBeGreaterThan(top);
  });
});

test("the Share dialog's embed code works as pasted, and so does a sandboxed frame", async ({ page, baseURL }) => {
  await openSource(page, CHART + CHART.split('\n')[2]);
  const code = await sharedText(page, 'Embed');
  const sandboxed = (hash) =>
    `<iframe sandbox="allow-scripts allow-same-origin" src="${baseURL}embed.html${hash}"></iframe>`;
  await visit(page, code + sandboxed(hashOf(SLIDER)) + sandboxed(hashOf(SLIDER).slice(0, -9)));
  const frames = page.locator('iframe');
  await ran(frames.first().contentFrame());
  expect(await expectToFit(frames.first())).toBeGreaterThan(640);
  await expect(logs(frames.nth(1).contentFrame())).toHaveText('n is 2');
  await expect(frames.nth(2).contentFrame().getByRole('alert')).toContainText('damaged');
});
