import { readFileSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { LIMITS } from '../../src/limits.ts';
import { checkNotebookSize, readNotebookFile, writeNotebookFile } from '../../src/notebook/notebook-file.ts';
import { run } from './run.ts';

const fixture = new Uint8Array(readFileSync(new URL('../fixtures/notebooks/version1.kernelscope', import.meta.url)));
const bytesOf = (text) => new TextEncoder().encode(text);
const read = (bytes) => readNotebookFile('a.kernelscope', bytes);
const write = (notebook) => new Uint8Array(Buffer.concat(writeNotebookFile(notebook)));

/** A file with a right checksum around any body. */
const forged = (body) => bytesOf(`KERNELSCOPE 1 ${crc32(body).toString(16).padStart(8, '0')}\n${body}`);

it('opens a version 1 file whole under any name, runs it, and writes the same bytes', async () => {
  const notebook = readNotebookFile('renamed.ts', fixture);
  expect(notebook).toEqual({
    source: expect.stringMatching(/^\/\/ %% \[markdown\]\n\/\/ # 文件/),
    controls: { Cores: 6, Device: 'kirin-9030', Precise: true },
    files: [
      { name: 'x.bin', size: 4, bytes: Uint8Array.of(0, 0x3c, 0, 0xc0) },
      { name: 'weights.npz', size: 5_000_000, checksum: -7 },
      { name: '数据.csv', size: 4, bytes: bytesOf('1\n2\n') },
    ],
  });
  const files = new Map(notebook.files.map(({ name, bytes }) => [name, bytes]));
  const { logs } = await run(notebook.source, { controls: notebook.controls, files });
  expect(logs).toEqual(['6 kirin-9030 true [1, -2]']);
  expect(write(notebook)).toEqual(fixture);
});

it('keeps any source, controls and files', () => {
  const text = fc.string({ unit: 'binary' });
  const files = fc.array(fc.tuple(text, fc.uint8Array()).map(([name, bytes]) => ({ name, size: bytes.length, bytes })));
  const value = fc.oneof(text, fc.boolean(), fc.integer());
  const controls = fc.dictionary(fc.oneof(text, fc.constant('__proto__')), value, { noNullPrototype: true });
  fc.assert(
    fc.property(fc.record({ source: text, controls, files }), (notebook) => {
      expect(read(write(notebook))).toEqual(notebook);
    }),
  );
});

it('leaves plain source to the caller', () => {
  for (const source of ['', 'console.log(1);', '// KERNELSCOPE 1'])
    expect(readNotebookFile('a.ts', bytesOf(source))).toBeUndefined();
});

describe('a file that cannot be opened says why', () => {
  it('cut at any length, or with any one byte changed', () => {
    for (let at = 0; at < fixture.length; at++) {
      expect(() => read(fixture.subarray(0, at))).toThrow(/^a.kernelscope is damaged/);
      expect(() => read(fixture.with(at, fixture[at] ^ 1))).toThrow(/^a.kernelscope is damaged/);
    }
  });

  it.each(['', '{}\n', 'null\n', '{"controls":[],"files":[{"name":"a","size":9,"travels":true}]}\nabc'])(
    'with a right checksum around %j',
    (body) => expect(() => read(forged(body))).toThrow(/damaged/),
  );

  it('from a newer version', () => {
    expect(() => read(bytesOf('KERNELSCOPE 12\nanything'))).toThrow(/newer Kernelscope.*version 12/);
  });

  it('past a limit, which is never written either', () => {
    const source = 'x'.repeat(LIMITS.sourceBytes);
    const bare = { controls: {}, files: [] };
    expect(read(write({ source, ...bare })).source).toHaveLength(source.length);
    expect(() => write({ source: `${source}x`, ...bare })).toThrow(/limit of 1 MiB/);
    expect(() => read(forged(`{"controls":[],"files":[]}\n${source}x`))).toThrow(/limit of 1 MiB/);

    const bytes = new Uint8Array(2 ** 20);
    const files = Array.from({ length: 1024 }, (_, n) => ({ name: `${n}.bin`, size: bytes.length, bytes }));
    expect(() => write({ source: '', controls: {}, files })).toThrow(/limit for a notebook is 1 GiB/);
    expect(() => checkNotebookSize('a.kernelscope', 2 ** 30 + 1)).toThrow(/1 GiB/);
    expect(() => checkNotebookSize('a.ts', 2 ** 20 + 1)).toThrow(/1 MiB/);
  });
});
