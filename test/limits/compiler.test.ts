// Both sides of the compiler's limits. Those of a request's size and a build's time are in test/builder.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { BuildService } from '../../src/builder/service.ts';
import { NO_STORE } from '../../src/builder/store.ts';
import { diskStores } from '../../src/cli/compiler/disk-store.ts';
import { LIMITS } from '../../src/limits.ts';
import { PageCompiler } from '../../src/ui/compiler/compiler.tsx';
import { buildFor } from '../../src/ui/compiler/requests.ts';
import { build } from '../build.ts';
import { compilerAssets } from '../compiler-assets.ts';
import { scratchFolder } from '../package/built.ts';
import { lowerLimits } from './lower.ts';

vi.mock('../../src/ui/compiler/compiler.tsx', () => ({ PageCompiler: class {} }));

const scratch = scratchFolder();

const requestOf = (text) => ({
  dialect: 'ascend-kernel',
  files: [{ name: 'k.asc', text }],
  units: ['k.asc'],
  defines: [],
  includes: [],
  before: '',
  after: '',
});
const problemsOf = async (text) => (await build(requestOf(`${text}\n__global__ void k() {}`))).problems ?? [];
const refusal = (words) => [{ code: 'compiler-limit', message: expect.stringContaining(words) }];

it('templates nest as deep as the limit, and no deeper', async () => {
  // Clang does not count the outermost.
  const nested = (depth) => `template <int N> struct A : A<N - 1> {};\ntemplate <> struct A<-1> {};\nA<${depth}> a;`;
  expect(await problemsOf(nested(LIMITS.templateDepth))).toEqual([]);
  expect(await problemsOf(nested(LIMITS.templateDepth + 1))).toMatchObject(refusal('depth of 128'));
});

it('macros may expand until the unit reaches the limit', async () => {
  lowerLimits({ expandedBytes: 256 * 1024 });
  // Each use takes 1 KiB, with its quotes and the space after it. Our own lines in the unit take a few more.
  const expanding = (kib) => `#define M "${'x'.repeat(1021)}"\nconst char* text = ${'M '.repeat(kib)};`;
  expect(await problemsOf(expanding(248))).toEqual([]);
  expect(await problemsOf(expanding(256))).toMatchObject(refusal('grows past 256 KiB'));
});

it.each([0, 1])('a build with the limit of errors plus %i reports the first ten', async (extra) => {
  const lines = Array.from({ length: LIMITS.compileErrors + extra }, (_, i) => `static_assert(${i} < 0);`);
  const problems = await problemsOf(lines.join('\n'));
  expect(problems.map(({ line }) => line)).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9, 10]);
});

// compiler.spec.ts has the message that a source gets for using it up.
it("the compiler's memory grows to the limit, and not a page more", async () => {
  const { llvm } = await compilerAssets();
  const calls = new Proxy({}, { get: () => () => expect.unreachable('It runs.') });
  const { memory } = (await WebAssembly.instantiate(llvm, { wasi_snapshot_preview1: calls })).exports;
  memory.grow((LIMITS.compilerBytes - memory.buffer.byteLength) / 65536);
  expect(memory.buffer.byteLength).toBe(512 * 2 ** 20);
  expect(() => memory.grow(1)).toThrow(RangeError);
});

it('a run in the page may ask for as many builds as the limit, and the next run starts afresh', async () => {
  PageCompiler.prototype.build = async () => 'built';
  const newRun = () => ({ ended: new AbortController().signal, isGuest: false, onWait() {} });
  const run = newRun();
  for (let i = 0; i < LIMITS.builds; i++) expect(await buildFor(run, requestOf(''))).toBe('built');
  await expect(buildFor(run, requestOf(''))).rejects.toThrow('at most 200 times');
  expect(await buildFor(newRun(), requestOf(''))).toBe('built');
});

describe.each([
  [0, 2],
  [1, 1],
])('a cache that is given its limit and %i bytes more', (extra, kept) => {
  it.each([
    ['modules', 'cachedModuleBytes'],
    ['headers', 'cachedHeaderBytes'],
  ])(`keeps ${kept} of two %s on disk`, async (kind, limit) => {
    lowerLimits({ [limit]: 2000 });
    const folder = join(scratch, `${extra}`);
    const store = diskStores(folder, 'one')[kind];
    // Each file also has a digest of 32 bytes.
    await store.set('a'.repeat(64), new Uint8Array(1000 - 32));
    await store.set('b'.repeat(64), new Uint8Array(1000 - 32 + extra));
    expect(readdirSync(join(folder, kind))).toHaveLength(kept);
  });

  it(`keeps ${kept} of two modules in memory`, async () => {
    lowerLimits({ cachedModuleBytes: 2000 });
    const compile = vi.fn(async ({ files: [{ text }] }) => ({ wasm: new TextEncoder().encode(text) }));
    const startThread = async () => ({ build: compile, end() {} });
    const service = new BuildService({ fingerprint: 'one', modules: NO_STORE, startThread });
    const [first, second] = [requestOf('a'.repeat(1000)), requestOf('b'.repeat(1000 + extra))];
    for (const request of [first, second, first]) await service.build(request);
    expect(compile).toHaveBeenCalledTimes(2 + extra);
  });
});
