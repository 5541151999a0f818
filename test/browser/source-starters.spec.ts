// Giving the page source files. What the starter notebooks then do is in source-runs.spec.ts.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { zipSync } from 'fflate';
import { button, choose, expect, file, fixturePath, openSource, saved, sourceOf, test } from './page.ts';
import { drop, editorOf, tab } from './sources.ts';

const KERNEL = readFileSync(fixturePath('sources/scale.asc'), 'utf8');
const OPERATOR = {
  'p/op_host/p.cpp': 'class P : public OpDef { P() { this->Input("x").DataType({ge::DT_FLOAT}); } };',
  'p/op_kernel/p.cpp': '__global__ __aicore__ void p() {}',
  'p/build_out/op_host/made.cpp': '',
  'p/.git/hook.h': '',
  'p/README.md': '',
};

/** Writes the files, and gives the path of the folder that the first is in. */
function onDisk(info, contents) {
  for (const [name, content] of Object.entries(contents)) {
    mkdirSync(dirname(info.outputPath(name)), { recursive: true });
    writeFileSync(info.outputPath(name), content);
  }
  return join(info.outputDir, Object.keys(contents)[0].split('/')[0]);
}

const paste = (target, text) =>
  target.evaluate((element, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', text);
    element.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }));
  }, text);

test.beforeEach(async ({ page }) => {
  await openSource(page, '');
  await page.getByLabel('Run on edit').uncheck();
});

test('a dropped kernel gets a new notebook, and Back returns to the work that was open', async ({ page }, info) => {
  await sourceOf(page).fill('// my work');
  await saved(page);
  await drop(page, onDisk(info, { 'scale.asc': KERNEL }));
  await expect(sourceOf(page)).toHaveValue(/await compile\('scale.asc'/);
  await expect(page.getByText('What you had open is kept in Drafts.')).toBeVisible();
  await page.goBack();
  await expect(sourceOf(page)).toHaveValue('// my work');
  await expect(page.getByRole('tab')).toHaveCount(0);
});

test('a file that the notebook runs is replaced, and Undo brings back its edits', async ({ page }) => {
  await choose(page, button(page, 'Attach'), file('scale.asc', KERNEL));
  await tab(page, 'scale.asc').click();
  await editorOf(page, 'scale.asc').fill('// edited');
  const address = page.url();
  await choose(page, button(page, 'Attach'), file('scale.asc', `${KERNEL}// newer`));
  await expect(editorOf(page, 'scale.asc')).toHaveValue(/newer$/);
  expect(page.url()).toBe(address);
  await button(page, 'Undo').click();
  await expect(editorOf(page, 'scale.asc')).toHaveValue('// edited');
});

const WAYS = {
  dropped: (page, info) => drop(page, onDisk(info, OPERATOR)),
  chosen: (page, info) => choose(page, button(page, 'Folder'), onDisk(info, OPERATOR)),
  zipped(page) {
    const entries = Object.entries(OPERATOR).map(([name, text]) => [name.slice('p/'.length), Buffer.from(text)]);
    return choose(page, button(page, 'Attach'), file('p.zip', zipSync(Object.fromEntries(entries))));
  },
};
for (const [way, give] of Object.entries(WAYS)) {
  test(`an operator project can be ${way}, and its junk is left out`, async ({ page }, info) => {
    await give(page, info);
    await expect(sourceOf(page)).toHaveValue(/loadOperator\('p'\)[^]*randn\(shape, 'float32'\)/);
    await expect(page.getByRole('tab')).toHaveText(['Notebook', 'op_host/p.cpp', 'op_kernel/p.cpp']);
    await expect(page.locator('.files li')).toHaveCount(0);
  });
}

test('a program’s folder keeps its data under the paths that it opens', async ({ page }, info) => {
  const lists = 'set(N 2 CACHE STRING "")\ntarget_compile_definitions(demo PRIVATE N=${N})';
  const contents = { 'add/add.asc': 'int main() {}', 'add/CMakeLists.txt': lists, 'add/input/x.bin': 'four' };
  await drop(page, onDisk(info, contents));
  await expect(sourceOf(page)).toHaveValue(/runProgram\('add.asc', \{[^]*defines: \{ N: 2 \}/);
  await expect(page.locator('.files li b')).toHaveText(['input/x.bin']);
});

test('a folder that has a notebook opens that one', async ({ page }, info) => {
  const notebook = "import { show } from 'kernelscope'; // scale.asc";
  await drop(page, onDisk(info, { 'work/mine.ts': notebook, 'work/scale.asc': KERNEL }));
  await expect(sourceOf(page)).toHaveValue(notebook);
  await expect(tab(page, 'scale.asc')).toHaveAttribute('title', 'scale.asc');
});

test('a kernel can be pasted into the notebook’s editor or the dialog, but in a tab it is only text', async ({
  page,
}) => {
  await paste(sourceOf(page), KERNEL);
  await tab(page, 'scale.asc').click();
  await expect(editorOf(page, 'scale.asc')).toHaveValue(KERNEL);
  await paste(editorOf(page, 'scale.asc'), KERNEL.replace('void scale', 'void second'));

  await button(page, 'Paste').click();
  await expect(page.getByRole('tab')).toHaveText(['Notebook', 'scale.asc']);
  await page.getByLabel('or a kernel').fill(KERNEL.replace('void scale', 'void third'));
  await button(page, 'Run in a new notebook').click();
  await expect(page.getByRole('tab')).toHaveText(['Notebook', 'third.asc']);
});

test('what cannot be used is refused with the reason, and the notebook stays', async ({ page }) => {
  const refusals = [
    [file('big.asc', KERNEL + ' '.repeat(2 ** 20)), /would take \d+ bytes, and the limit is 1 MiB/],
    [file('p.zip', 'PK and then nothing'), /p.zip is damaged/],
  ];
  for (const [given, why] of refusals) {
    await choose(page, button(page, 'Attach'), given);
    await expect(page.locator('.notice')).toHaveText(why);
    await expect(page.getByRole('tab')).toHaveCount(0);
  }
  await choose(page, button(page, 'Attach'), file('helper.cpp', 'int f();'));
  await expect(page.locator('.notice')).toContainText('Attached helper.cpp. There is no kernel or main');
});
