import { beforeEach, describe, expect, it, vi } from 'vitest';
import { editFile, faultInName, renameFile } from '../../src/ui/sources/edit.ts';
import { decodeSource } from '../../src/ui/sources/encoding.ts';
import { shortNames } from '../../src/ui/sources/labels.ts';
import { renamingInto } from '../../src/ui/sources/matching.ts';
import { readTexts } from '../../src/ui/sources/read.ts';
import { lineIn, lineWhenRun } from '../../src/ui/state/lines.ts';
import { openNotebook, unchangedExample, useNotebook } from '../../src/ui/state/notebook.ts';
import { blobIn, textIn } from '../../src/ui/state/texts.ts';

const now = () => useNotebook.getState();
const bytesOf = async (name) => Buffer.from(await blobIn(now(), name).arrayBuffer());

async function open(contents, more = {}) {
  const files = Object.entries(contents).map(([name, bytes]) => ({ name, blob: new Blob([bytes]) }));
  openNotebook({ source: '', files, example: { id: 'one', source: '', files }, ...more });
  readTexts();
  await vi.waitFor(() => expect(files.map(({ name }) => textIn(now(), name))).not.toContain(undefined));
}

// `iconv -t GBK` gives these bytes for "// 加法".
const GBK = Buffer.from('2f2f20bcd3b7a8', 'hex');

it.each([
  ['UTF-8', Buffer.from('\uFEFF// 加法'), '// 加法'],
  ['GBK', GBK, '// 加法'],
  ['UTF-16', Buffer.from('\uFEFF// 加法', 'utf16le'), '// 加法'],
  ['Latin-1', Buffer.from('// café ', 'latin1'), '// café '],
])('a file in %s is read', (encoding, bytes, text) => expect(decodeSource(bytes)).toMatchObject({ encoding, text }));

describe('an edit', () => {
  it('keeps the byte order mark and Windows line endings', async () => {
    await open({ 'a.h': '\uFEFFone\r\ntwo\r\n' });
    expect(textIn(now(), 'a.h')).toBe('one\ntwo\n');
    editFile('a.h', 'one\nnew\ntwo\n');
    expect(await bytesOf('a.h')).toEqual(Buffer.from('\uFEFFone\r\nnew\r\ntwo\r\n'));
  });

  it('makes GBK UTF-8, and undoing it gives back the bytes and the unchanged example', async () => {
    await open({ 'a.h': GBK });
    editFile('a.h', '// 加法!');
    expect([String(await bytesOf('a.h')), unchangedExample(now())]).toEqual(['// 加法!', undefined]);
    editFile('a.h', '// 加法');
    expect(await bytesOf('a.h')).toEqual(GBK);
    expect(unchangedExample(now())).toBe('one');
  });

  it('moves the lines of its own file, and no other’s', async () => {
    await open({ 'a.h': 'one\ntwo', 'b.h': 'one\ntwo' }, { source: 'one\ntwo' });
    const ran = now();
    editFile('a.h', 'zero\ntwo\nthree\nfour\none');
    expect(['a.h', 'b.h', undefined, 'c.h'].map((file) => lineIn(now(), ran, { file, line: 1 }))).toEqual([
      5,
      1,
      1,
      undefined,
    ]);
    expect(lineWhenRun(now(), ran, { file: 'a.h', line: 5 })).toBe(1);
  });
});

describe('a name', () => {
  beforeEach(() => open({ 'a.asc': 'text' }, { source: `compile('a.asc'); load('data.asc.bin'); // a.asc` }));

  it('changes in the notebook’s quotes too', () => {
    renameFile('a.asc', "k/it's.asc");
    expect(now().source).toBe(`compile('k/it\\'s.asc'); load('data.asc.bin'); // a.asc`);
    expect(textIn(now(), "k/it's.asc")).toBe('text');
  });

  it.each([
    ['a.asc', /already/],
    ['b.txt', /ends in/],
    ['../b.h', /folders/],
    ['x\\b.h', /forward slash/],
  ])('%s is refused', (name, why) => expect(faultInName(name)).toMatch(why));
});

it('tabs show as much of a path as tells them apart', () => {
  expect(shortNames(['p/op_host/p.cpp', 'p/op_kernel/p.cpp', 'p/op_host/t.h', 'p.cpp'])).toEqual([
    'op_host/p.cpp',
    'op_kernel/p.cpp',
    't.h',
    'p.cpp',
  ]);
});

describe('files given to a notebook', () => {
  const texts = new Map([
    ['p/op_host/p.cpp', 'host'],
    ['p/op_kernel/p.cpp', '__global__'],
    ['main.cpp', ''],
  ]);
  const inUse = { source: "loadOperator('p'); compile('new.asc');", texts };
  const placed = (given) => {
    const names = Object.keys(given);
    const rename = renamingInto(new Map(Object.entries(given)), names, inUse);
    return rename && names.map(rename);
  };

  it.each([
    [{ 'new.asc': '' }, ['new.asc']],
    [{ 'p.cpp': 'new __global__' }, ['p/op_kernel/p.cpp']],
    [{ 'op_host/p.cpp': '' }, ['p/op_host/p.cpp']],
    [{ 'p/op_host/more.cpp': '' }, ['p/op_host/more.cpp']],
    [{ 'sample/main.cpp': '' }, ['main.cpp']],
    [{ 'sample/main.cpp': '', 'sample/other.cpp': '' }, undefined],
    [{ 'q/op_host/p.cpp': '' }, undefined],
  ])('%j take the places %j', (given, expected) => expect(placed(given)).toEqual(expected));
});
