// Typing while Monaco takes over from the plain editor, with a keyboard and with an input method.
import { expect, hashOf, logs, MONACO, ran, sourceOf, test } from './page.ts';

test.use({ monaco: true });

const monacoInput = (page) => page.locator('.monaco-editor').getByRole('textbox');

/** Opens a notebook that prints a string, with the caret inside that. Gives the function that lets Monaco arrive. */
async function openWithoutMonaco(page, address, lineEnd = '\n') {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  await page.route(MONACO, async (route) => route.continue(await held));
  await page.goto(address + hashOf(['// One', '// Two', "console.log('<>');"].join(lineEnd)));
  await ran(page);
  await sourceOf(page).click();
  await page.keyboard.press('Control+End');
  for (let step = 0; step < 4; step++) await page.keyboard.press('ArrowLeft');
  return release;
}

async function inputMethod(page) {
  const session = await page.context().newCDPSession(page);
  const spell = async (pinyin) => {
    for (let end = 1; end <= pinyin.length; end++) {
      await session.send('Input.imeSetComposition', {
        text: pinyin.slice(0, end),
        selectionStart: end,
        selectionEnd: end,
      });
    }
  };
  const commit = (text) => session.send('Input.insertText', { text });
  return {
    spell,
    commit,
    cancel: () => session.send('Input.imeSetComposition', { text: '', selectionStart: 0, selectionEnd: 0 }),
    /** Some input methods compose a punctuation mark, and others insert it at once. */
    async sentence() {
      await spell('jingdu');
      await commit('精度');
      await commit('，');
      await spell('（');
      await commit('（');
      await spell('wucha');
      await commit('误差');
      for (const mark of '）“”。') await commit(mark);
      return '精度，（误差）“”。';
    },
  };
}

for (const [place, address] of Object.entries({ 'the playground': '', 'an embed': 'embed.html' })) {
  test(`in ${place}, keys stay in order while Monaco takes over`, async ({ page }) => {
    const release = await openWithoutMonaco(page, address);
    const session = await page.context().newCDPSession(page);
    let typed = '';
    const sent = [];
    // A person does not wait for the page, so keys queue up while it is busy with Monaco.
    const typist = setInterval(() => {
      const text = 'abcdefghij'[typed.length % 10];
      typed += text;
      sent.push(session.send('Input.dispatchKeyEvent', { type: 'char', text }));
    }, 120);
    release();
    await expect(monacoInput(page))
      .toBeFocused()
      .finally(() => clearInterval(typist));
    await Promise.all(sent);
    await page.keyboard.type('Z');
    await expect(logs(page)).toHaveText(`<${typed}Z>`);
  });

  test(`in ${place}, Chinese arrives whole before, across and after the change of editor`, async ({ page }) => {
    const release = await openWithoutMonaco(page, address);
    const ime = await inputMethod(page);
    let typed = await ime.sentence();
    await expect(logs(page)).toHaveText(`<${typed}>`);

    await ime.spell('suan');
    release();
    await page.waitForFunction(() => 'MonacoEnvironment' in self);
    await ime.spell('suanzi');
    await expect(monacoInput(page)).toHaveCount(0);
    await ime.commit('算子');
    typed += `算子${await ime.sentence()}`;

    await expect(monacoInput(page)).toBeFocused();
    await ime.spell('quxiao');
    await ime.cancel();
    typed += await ime.sentence();
    await expect(logs(page)).toHaveText(`<${typed}>`);
  });
}

test('a selection keeps its place and direction in a notebook with CRLF line ends', async ({ page }) => {
  const release = await openWithoutMonaco(page, '', '\r\n');
  await page.keyboard.press('ArrowRight');
  await page.keyboard.press('Shift+ArrowLeft');
  release();
  await expect(monacoInput(page)).toBeFocused();
  await page.keyboard.press('Shift+ArrowLeft');
  await page.keyboard.type('both');
  await expect(logs(page)).toHaveText('both');
});
