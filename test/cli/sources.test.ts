// `init` and `link` on source files. They compile nothing, so they are called in this process.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { initCommand } from '../../src/cli/init.ts';
import { linkCommand } from '../../src/cli/link.ts';
import { UsageError } from '../../src/cli/usage.ts';
import { decodeLink } from '../../src/notebook/link.ts';
import { put, scratchFolder } from '../package/built.ts';

const root = scratchFolder();
const KERNEL = readFileSync(new URL('../fixtures/sources/scale.asc', import.meta.url), 'utf8');
let count = 0;
let folder, printed, notes;

beforeEach(() => {
  folder = join(root, `case${++count}`);
  [printed, notes] = [[], []];
  vi.spyOn(console, 'log').mockImplementation((text) => printed.push(text));
  vi.spyOn(console, 'error').mockImplementation((text) => notes.push(text));
});
afterEach(() => vi.restoreAllMocks());

const write = (texts) => Object.entries(texts).forEach(([name, text]) => put(folder, name, text));
const read = (name) => readFileSync(join(folder, name), 'utf8');
const OPERATOR = { 'p/op_host/p.cpp': '#include "../../common.h"', 'p/op_kernel/p.cpp': '', 'common.h': '' };

describe('init', () => {
  it('writes beside a file, says how to run it, and never overwrites', () => {
    write({ 'scale.asc': KERNEL, 'other.asc': 'int main() {}' });
    initCommand(join(folder, 'scale.asc'));
    expect(read('scale.ts')).toContain("await compile('scale.asc', { device })");
    expect(printed[0]).toMatch(/kernelscope run \S*scale\.ts$/);
    write({ 'scale.ts': 'mine' });
    expect(() => initCommand(join(folder, 'scale.asc'))).toThrow(/exists already/);
    expect(read('scale.ts')).toBe('mine');
  });

  it('gives a named main the other sources and the defines of its CMakeLists.txt', () => {
    const lists = 'add_executable(demo main.cpp k.asc)\nadd_definitions(-DN=2)';
    write({ 'main.cpp': 'int main() {}', 'k.asc': KERNEL, 'CMakeLists.txt': lists });
    initCommand(join(folder, 'main.cpp'));
    expect(read('main.ts')).toMatch(/runProgram\(\['main.cpp', 'k.asc'\], \{[^]*defines: \{ N: 2 \}/);
  });

  it('writes inside a program’s folder, where its data is, and passes over build/', () => {
    write({ 'add/add.asc': 'int main() {}', 'add/build/probe.cpp': 'int probe;' });
    initCommand(join(folder, 'add/'));
    expect(read('add/add.ts')).toContain("runProgram('add.asc',");
  });

  it('writes beside an operator’s folder', () => {
    write(OPERATOR);
    initCommand(join(folder, 'p'));
    expect(read('p.ts')).toContain("loadOperator('p')");
  });

  it.each([
    ['absent.asc', /Cannot read/],
    ['notes.txt', /no source file/],
    ['helper.cpp', /nothing to run/],
  ])('refuses %s', (name, why) => {
    write({ 'notes.txt': '', 'helper.cpp': 'int f() { return 1; }' });
    expect(() => initCommand(join(folder, name))).toThrow(UsageError);
    expect(() => initCommand(join(folder, name))).toThrow(why);
    expect(existsSync(join(folder, name.replace(/\.\w+$/, '.ts')))).toBe(false);
  });
});

describe('link', () => {
  function carriedBy(source, notebook = 'n.ts') {
    write({ [notebook]: source });
    linkCommand(join(folder, notebook), { base: 'https://example.org/' });
    return decodeLink(new URL(printed[0]).hash)
      .files.filter(({ bytes }) => bytes)
      .map(({ name }) => name)
      .sort();
  }

  it('carries a kernel with its headers, and no other file', () => {
    write({ 'k/a.asc': '#include "b.h"\n#include "c.h"', 'k/b.h': '', 'inc/c.h': '', 'k/unused.h': '', 'old.asc': '' });
    const source = "// compile('old.asc')\nconst file = './k/a.asc';\nawait compile(file, { includes: ['inc'] });";
    expect(carriedBy(source)).toEqual(['inc/c.h', 'k/a.asc', 'k/b.h']);
  });

  it('carries a program with the data that it reads', () => {
    const main = 'ReadFile("./input/x.bin");\nWriteFile("./output/y.bin");';
    write({ 'a.cpp': main, 'b.asc': '', 'input/x.bin': 'xx', 'output/y.bin': 'yy' });
    expect(carriedBy("await runProgram(['a.cpp', 'b.asc'], {});")).toEqual(['a.cpp', 'b.asc', 'input/x.bin']);
  });

  it('carries an operator project', () => {
    write({ ...OPERATOR, 'p/op_host/CMakeLists.txt': '', 'p/test/main.cpp': '' });
    expect(carriedBy("await loadOperator('p');")).toEqual(Object.keys(OPERATOR).sort());
  });

  it('says what it goes without: files that are missing, or outside the notebook’s folder', () => {
    write({ 'in/a.asc': '#include "../secret.h"', 'secret.h': '' });
    expect(carriedBy("compile('a.asc'); compile('gone.asc'); loadOperator('lost');", 'in/n.ts')).toEqual(['a.asc']);
    const named = notes.filter((note) => note.includes('goes without')).map((note) => note.split(' ')[0]);
    expect(named.sort()).toEqual(['../secret.h', 'gone.asc', 'lost']);
  });
});
