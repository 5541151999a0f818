import { afterAll, beforeEach, expect, it, vi } from 'vitest';
import { LIMITS } from '../../src/limits.ts';

// The service takes its timers when it is imported.
vi.useFakeTimers();
afterAll(() => vi.useRealTimers());
const { BuildService, UNWANTED_SECONDS } = await import('../../src/builder/service.ts');

const request = (text) => ({
  dialect: 'ascend-kernel',
  files: [{ name: 'k.asc', text }],
  units: ['k.asc'],
  defines: [],
  includes: [],
  before: '',
  after: '',
});
const moduleOf = (text) => ({ wasm: new TextEncoder().encode(text) });
const pass = (seconds) => vi.advanceTimersByTimeAsync(1000 * seconds);
const outcome = (promise) => promise.catch(({ message }) => message);

let log, stored, service;

/** Its compiler takes a second, never finishes a 'bomb', and gives a problem where the text is a problem's code. */
function createService(options = {}) {
  return new BuildService({
    fingerprint: 'one',
    modules: { get: async (key) => stored.get(key), set: async (key, bytes) => void stored.set(key, bytes) },
    async startThread() {
      log.push('start');
      const build = async ({ files: [{ text }] }) => {
        log.push(text);
        await new Promise((resolve) => text !== 'bomb' && setTimeout(resolve, 1000));
        return text.startsWith('compile') ? { problems: [{ code: text, message: '' }] } : moduleOf(text);
      };
      return { build, end: () => log.push('end') };
    },
    ...options,
  });
}

async function built(text, by = service) {
  const result = outcome(by.build(request(text)));
  await pass(1);
  return result;
}

beforeEach(() => {
  [log, stored] = [[], new Map()];
  service = createService();
});

it('compiles one request at a time in one thread, and equal requests once', async () => {
  const results = Promise.all(['a', 'b', 'a'].map((text) => service.build(request(text))));
  await pass(0.5);
  expect(log).toEqual(['start', 'a']);
  await pass(2);
  expect(await results).toEqual(['a', 'b', 'a'].map(moduleOf));
  await built('b');
  expect(log).toEqual(['start', 'a', 'b']);
});

it('finds a stored module with no thread, unless the compiler has changed', async () => {
  await built('a');
  log = [];
  expect(await built('a', createService())).toEqual(moduleOf('a'));
  expect(log).toEqual([]);
  await built('a', createService({ fingerprint: 'two' }));
  expect(log).toEqual(['start', 'a']);
});

it('remembers a compile error, but tries again in a new thread after a limit', async () => {
  for (const text of ['compile-error', 'compile-error', 'compiler-limit', 'compiler-limit']) await built(text);
  expect(log).toEqual(['start', 'compile-error', 'compiler-limit', 'end', 'start', 'compiler-limit', 'end']);
  expect(stored.size).toBe(0);
});

it('stops a build at the time limit, and goes on with the next', async () => {
  const [bomb, next] = ['bomb', 'a'].map((text) => service.build(request(text)));
  await pass(LIMITS.compileSeconds - 1);
  expect(log).toEqual(['start', 'bomb']);
  await pass(2);
  expect((await bomb).problems).toEqual([
    { code: 'compiler-limit', message: expect.stringContaining(`${LIMITS.compileSeconds} seconds`) },
  ]);
  expect(await next).toEqual(moduleOf('a'));
});

it('Stop ends a busy compiler and its queue, and leaves an idle one warm', async () => {
  const results = Promise.all(['bomb', 'a'].map((text) => outcome(service.build(request(text)))));
  await pass(1);
  service.stop();
  expect(await results).toEqual(Array(2).fill('The compiler was stopped.'));
  await built('a');
  service.stop();
  await built('b');
  expect(log).toEqual(['start', 'bomb', 'end', 'start', 'a', 'b']);
});

it('finishes the build of a replaced run for the next run, and skips those that it had queued', async () => {
  const replaced = new AbortController();
  for (const text of ['a', 'b']) void outcome(service.build(request(text), replaced.signal));
  await pass(0.5);
  replaced.abort();
  expect(await built('a')).toEqual(moduleOf('a'));
  await pass(5);
  expect(log).toEqual(['start', 'a']);
});

it('gives up a long build that no run waits for', async () => {
  const replaced = new AbortController();
  void outcome(service.build(request('bomb'), replaced.signal));
  await pass(1);
  replaced.abort();
  const mended = service.build(request('a'));
  await pass(UNWANTED_SECONDS);
  expect(await mended).toEqual(moduleOf('a'));
  expect(log).toEqual(['start', 'bomb', 'end', 'start', 'a']);
});

it('tries again after the compiler could not be had', async () => {
  const startThread = vi
    .fn()
    .mockRejectedValueOnce(new Error('offline'))
    .mockResolvedValue({ build: async () => moduleOf('a') });
  service = createService({ startThread });
  expect([await built('a'), await built('a')]).toEqual(['offline', moduleOf('a')]);
});
