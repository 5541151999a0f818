import { readFileSync } from 'node:fs';
import {
  button,
  choose,
  downloaded,
  expect,
  file,
  fixture,
  fixturePath,
  logs,
  openSource,
  ran,
  saved,
  sourceOf,
  test,
} from './page.ts';

const expected = fixture('files/expected.json');
const row = (page, name) => page.getByRole('listitem').filter({ hasText: name });

/** Adds a line at the end that prints a variable. */
async function print(page, expression) {
  await sourceOf(page).fill(`${await sourceOf(page).inputValue()}\nconsole.log(${expression});`);
}

test('picked files show their dtype and shape, and Insert writes a call that reads them', async ({ page }) => {
  await openSource(page, "import { show } from 'kernelscope';\n");
  await choose(
    page,
    button(page, 'Attach'),
    ['fortran.npy', 'two.npz', 'input_x.bin'].map((name) => fixturePath(`files/${name}`)),
  );
  await expect(row(page, 'fortran.npy')).toContainText('float32 [2, 3, 4]');
  await expect(row(page, 'two.npz')).toContainText('int32 [3]');
  await expect(row(page, 'input_x.bin')).toContainText('[24]');
  await page.getByLabel('The dtype of input_x.bin').selectOption('uint32');
  await expect(row(page, 'input_x.bin')).toContainText('[12]');

  for (const name of ['fortran.npy', 'ids', 'input_x.bin']) await button(page, `Insert the call for ${name}`).click();
  await print(page, 'fortran.toArray().join(), ids.toArray().join(), inputX.dtype');
  await expect(logs(page)).toHaveText(`${expected['fortran.npy'].values} ${expected['two.npz'].ids.values} uint32`);

  await button(page, 'Remove two.npz').click();
  await expect(button(page, 'Choose two.npz')).toBeVisible();
  await button(page, 'Undo').click();
  await expect(row(page, 'two.npz')).toContainText('int32 [3]');
  await expect(button(page, 'Choose two.npz')).toHaveCount(0);
});

test('a dropped file is attached, and a truncated one gets its cause', async ({ page }) => {
  await openSource(page, '');
  const bytes = [...readFileSync(fixturePath('files/half.npy'))];
  const dataTransfer = await page.evaluateHandle((whole) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([Uint8Array.from(whole)], 'whole.npy'));
    transfer.items.add(new File([Uint8Array.from(whole.slice(0, -6))], 'cut.npy'));
    return transfer;
  }, bytes);
  await sourceOf(page).dispatchEvent('dragenter', { dataTransfer });
  await expect(page.getByText('Drop to attach')).toBeVisible();
  await sourceOf(page).dispatchEvent('drop', { dataTransfer });
  await expect(row(page, 'whole.npy')).toContainText('float16 [2, 3, 4]');
  await expect(row(page, 'cut.npy')).toContainText('truncated');
  await expect(page.getByText('Drop to attach')).toHaveCount(0);
});

test('a pasted printout is attached, unless it leaves elements out', async ({ page }) => {
  await openSource(page, '');
  await button(page, 'Paste').click();
  const attach = page.getByRole('dialog').getByRole('button', { name: 'Attach' });
  await page.getByLabel('Numbers').fill('array([0, 1, 2, ..., 997, 998, 999])');
  await attach.click();
  await expect(page.getByRole('alert')).toContainText('...');

  await page.getByLabel('Numbers').fill('tensor([[1.5, -2.0],\n        [0.25, 4.0]], dtype=torch.float16)');
  await attach.click();
  await expect(row(page, 'pasted.txt')).toContainText('float16 [2, 2]');
  await button(page, 'Insert the call for pasted.txt').click();
  await print(page, 'pasted.toArray()');
  await expect(logs(page)).toHaveText('[1.5, -2, 0.25, 4]');
});

test('a saved tensor downloads as .npy, raw bytes and CSV, with the digits of its own type', async ({ page }) => {
  await openSource(
    page,
    "import { save, tensor } from 'kernelscope';\nconst y = tensor([[0.1, 2], [3, 4]], 'float32');\nsave('y.npy', y);\nconsole.log(y);",
  );
  await expect(logs(page)).toContainText('0.1, 2');
  const raw = Buffer.from(Float32Array.of(0.1, 2, 3, 4).buffer);

  const npy = await downloaded(page, button(page, 'Download y.npy'));
  expect(npy.name).toBe('y.npy');
  expect(npy.bytes.toString('latin1')).toMatch(/^\x93NUMPY[^]*'<f4'.*\(2, 2\)/);
  expect(npy.bytes.subarray(-16)).toEqual(raw);
  expect(await downloaded(page, button(page, 'Download as y.bin'))).toEqual({ name: 'y.bin', bytes: raw });
  const csv = await downloaded(page, button(page, 'Download as y.csv'));
  expect(csv.bytes.toString().trim().split(/\r?\n/)).toEqual(['0.1,2.0', '3.0,4.0']);
});

test('a file of the same name replaces the old one, and the notebook runs again', async ({ page }) => {
  await openSource(page, "import { load } from 'kernelscope';\nconsole.log(load('x.csv').toArray());", 'error');
  for (const content of ['1,2', '3,4']) {
    await choose(page, button(page, 'Attach'), file('x.csv', content));
    await expect(logs(page)).toHaveText(`[${content.replace(',', ', ')}]`);
  }
  await ran(page);
  await expect(row(page, 'x.csv')).toHaveCount(1);
  await expect(row(page, 'x.csv')).toContainText('Replaced the earlier x.csv');

  await button(page, 'Undo').click();
  await expect(logs(page)).toHaveText('[1, 2]');
  await expect(row(page, 'x.csv')).not.toContainText('Replaced');
  await choose(page, button(page, 'Attach'), file('x.csv', '5,6,7'));
  await button(page, 'Keep both').click();
  await expect(row(page, 'x2.csv')).toContainText('[3]');
  await expect(logs(page)).toHaveText('[1, 2]');
});

test('pasting under a name that is taken asks first, and keeps both unless told to replace', async ({ page }) => {
  await openSource(page, '');
  const dialog = page.getByRole('dialog');
  for (const [text, action] of [
    ['[1,2,3]', 'Attach'],
    ['[4,5]', 'Attach as x2.txt'],
    ['[6]', 'Replace'],
  ]) {
    await button(page, 'Paste').click();
    await page.getByLabel('Numbers').fill(text);
    await page.getByLabel('File name').fill('x');
    await expect(dialog.getByText('x.txt is attached already')).toHaveCount(action === 'Attach' ? 0 : 1);
    await button(dialog, action).click();
    await expect(row(page, 'x.txt')).toContainText(action === 'Replace' ? 'float64 [1]' : 'float64 [3]');
    await expect(dialog).toHaveCount(0);
  }
  await expect(row(page, 'x2.txt')).toContainText('float64 [2]');
});

test('the other formats of a saved file hold its tensor, whatever the file itself can say', async ({ page }) => {
  await openSource(
    page,
    `import { save, tensor } from 'kernelscope';
save('b.npy', tensor([0.5, 1, 1.5], 'bfloat16'));
save('h.csv', tensor([[[0.1, 0.2]]], 'float16'));
save('r.bin', tensor([[1, -2]], 'int16'));`,
  );
  const bytesAs = async (name) => (await downloaded(page, button(page, `Download as ${name}`))).bytes;
  expect(String(await bytesAs('b.csv'))).toBe('0.5\n1.0\n1.5\n');
  expect(String(await bytesAs('r.csv'))).toBe('1,-2\n');
  // np.float16([0.1, 0.2]).tobytes()
  const halves = Buffer.from('662e6632', 'hex');
  expect(await bytesAs('h.bin')).toEqual(halves);
  const npy = await bytesAs('h.npy');
  expect(npy.toString('latin1')).toMatch(/'<f2'.*\(1, 1, 2\)/);
  expect(npy.subarray(-4)).toEqual(halves);
});

test('a dump with any ending gets the dtype picker, which shows what the notebook reads after a reload', async ({
  page,
}) => {
  await openSource(page, '');
  await choose(page, button(page, 'Attach'), file('dump.dat', Float32Array.of(1.5, -2).buffer));
  await page.getByLabel('The dtype of dump.dat').selectOption('float32');
  await button(page, 'Insert the call for dump.dat').click();
  await print(page, 'dump.toArray()');
  await expect(logs(page)).toHaveText('[1.5, -2]');
  await saved(page);
  await page.reload();
  await expect(page.getByLabel('The dtype of dump.dat')).toHaveValue('float32');
});

test('a table says what was skipped, and one with two readings offers each', async ({ page }) => {
  await openSource(page, '');
  await choose(page, button(page, 'Attach'), [file('a.csv', 'Run 3\n,y\n0,1.5\n1,2.5'), file('b.csv', '1,5\n2,25')]);
  await expect(row(page, 'a.csv')).toContainText(/title 'Run 3' on line 1.*header ',y' on line 2.*index/);
  await expect(row(page, 'b.csv')).toContainText(/decimal mark.*two columns/);
  await button(page, 'Insert the call for b.csv as [2]').click();
  await print(page, 'b.toArray()');
  await expect(logs(page)).toHaveText('[1.5, 2.25]');
});

test('an async function that nobody awaits fails the run when it throws after a timer', async ({ page }) => {
  await openSource(
    page,
    "(async () => { await new Promise((done) => setTimeout(done, 50)); throw new Error('late'); })();",
    'error',
  );
  await expect(page.getByRole('alert')).toContainText('late');
});
