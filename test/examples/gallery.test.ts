import { readFileSync } from 'node:fs';
import { strFromU8, strToU8, unzipSync } from 'fflate';
import jsTokens from 'js-tokens';
import { describe, expect, it } from 'vitest';
import { failureIn } from '../../src/cli/results.ts';
import { EXAMPLES, GROUPS } from '../../src/examples/catalogue.ts';
import { DEFAULT_EXAMPLE, loadExample } from '../../src/examples/index.ts';
import { samplesFor } from '../../src/examples/samples.ts';
import { sourcesOf } from '../../src/examples/sources.ts';
import { run } from '../notebook/run.ts';
import { ACCEPTANCE_NOTEBOOKS, shared, sharedPath } from '../shared.ts';

/** What would fail `kernelscope run --strict`. */
const failuresOf = ({ events }) => events.flatMap((event) => failureIn(event, true) ?? []);

/** Runs a gallery notebook with the files that the page would give it. */
async function runExample({ id, source }) {
  const files = new Map((await sourcesOf(id)).map(({ name, text }) => [name, strToU8(text)]));
  for (const { name, blob } of await samplesFor(source)) files.set(name, new Uint8Array(await blob.arrayBuffer()));
  return run(source, { files });
}

it('the gallery has unique ids, known groups, and a title and a summary for each notebook', () => {
  expect(new Set(EXAMPLES.map(({ id }) => id)).size).toBe(EXAMPLES.length);
  expect([...new Set(EXAMPLES.map(({ group }) => group))]).toEqual(Object.keys(GROUPS));
  expect(EXAMPLES.filter(({ title, summary }) => !title || !summary).map(({ id }) => id)).toEqual([]);
});

it('gallery sources fit the 72 columns that the editor has in a window of 1440 pixels', () => {
  expect(EXAMPLES.flatMap(({ source }) => source.split('\n').filter((line) => line.length > 72))).toEqual([]);
});

it('each target has a blank template', () => {
  expect(EXAMPLES.map(({ id }) => id)).toEqual(
    expect.arrayContaining(Object.keys(GROUPS).map((group) => `${group}-template`)),
  );
});

it('a notebook opens by its id alone', async () => {
  expect(await loadExample(DEFAULT_EXAMPLE)).toBe(EXAMPLES.find(({ id }) => id === DEFAULT_EXAMPLE).source);
  expect(await loadExample('../index')).toBeUndefined();
});

/** The gallery as it was released, which stands for the programs that users have written since. */
const RELEASED = Object.entries(unzipSync(readFileSync('test/fixtures/gallery/0.1.0.zip'))).map(([name, bytes]) => ({
  id: name.replace('.ts', ''),
  source: strFromU8(bytes),
}));

it('links to the released gallery still find their notebooks', () => {
  expect(EXAMPLES.map(({ id }) => id)).toEqual(expect.arrayContaining(RELEASED.map(({ id }) => id)));
});

/** A notebook without its comments, its layout and the commas that come with that. */
const codeOf = (source) =>
  [...jsTokens(source)]
    .flatMap(({ type, value }) => (/Comment|WhiteSpace|LineTerminator/.test(type) ? [] : value))
    .filter((token, i, all) => token !== ',' || !')]}'.includes(all[i + 1]))
    .join(' ');

const isStillInGallery = ({ id, source }) =>
  EXAMPLES.some((now) => now.id === id && codeOf(now.source) === codeOf(source));

describe.each([
  ['the gallery', EXAMPLES],
  ['the released gallery, where its code has since changed', RELEASED.filter((old) => !isStillInGallery(old))],
])('%s', (_, notebooks) => {
  const isBug = ({ id }) => id.startsWith('bug-');

  it.each(notebooks.filter((notebook) => !isBug(notebook)))('$id runs clean and shows something', async (notebook) => {
    const result = await runExample(notebook);
    expect(failuresOf(result)).toEqual([]);
    expect(result.of('display').length + result.logs.length).toBeGreaterThan(0);
  });

  it.each(notebooks.filter(isBug))('$id gives a finding or a device fault, on a line', async (notebook) => {
    const { diagnostics, error, of } = await runExample(notebook);
    const fuzzed = of('display').flatMap(({ display }) => display.failures?.[0].findings ?? []);
    expect(error?.name ?? 'DeviceError').toBe('DeviceError');
    expect([...diagnostics, ...fuzzed, error].some((found) => found?.line > 0)).toBe(true);
  });
});

describe.skipIf(!shared)('acceptance notebooks', () => {
  // cube.test.ts runs matmul-gelu.ts, and asks more of it.
  it.each(ACCEPTANCE_NOTEBOOKS.filter((name) => name !== 'matmul-gelu.ts'))('%s runs unchanged', async (name) => {
    const result = await run(readFileSync(sharedPath(`notebooks/${name}`), 'utf8'));
    expect(result.events.flatMap((event) => failureIn(event, false) ?? [])).toEqual([]);
    expect(result.of('display').length).toBeGreaterThan(0);
  });

  const cudaFiles = () =>
    new Map(['matmul.cu', 'softmax.cu'].map((name) => [name, readFileSync(sharedPath(`notebooks/${name}`))]));

  it('cuda-source.ts runs unchanged', async () => {
    const result = await run(readFileSync(sharedPath('notebooks/cuda-source.ts'), 'utf8'), { files: cudaFiles() });
    expect(failuresOf(result)).toEqual([]);
    expect(result.of('display').map(({ display }) => display.kind)).toEqual(['tradeoff', 'compare', 'timeline']);
  });

  it('matmul.cu passes its own check', async () => {
    const source = "import { runProgram } from 'kernelscope/cuda';\nawait runProgram('matmul.cu', { device: 'a100' });";
    const result = await run(source, { files: cudaFiles() });
    expect([failuresOf(result), result.logs.at(-1)]).toEqual([[], 'passed']);
  });
});

it('double buffering gains less on many cores, as its text says, and Tile leaves the amount of data alone', async () => {
  const source = `${await loadExample('double-buffering')}\nconsole.log(n);`;
  const measure = async (controls) => {
    const { of, logs } = await run(source, { controls });
    const [one, two] = of('display')[0].display.runs.map(({ timeline }) => timeline.cycles);
    return { gain: 1 - two / one, elements: logs[0] };
  };
  const [few, many, larger] = [await measure({}), await measure({ Cores: 48 }), await measure({ Tile: 8192 })];
  expect(many.gain).toBeLessThan(0.8 * few.gain);
  expect([many.elements, larger.elements]).toEqual([few.elements, few.elements]);
});
