// The compiler for unit tests. It runs in the test's own thread, and is loaded by the first request.
let builder;
let last = Promise.resolve();

async function load() {
  const { createBuilder } = await import('../src/builder/index.ts');
  const { compilerAssets } = await import('./compiler-assets.ts');
  const headers = new Map();
  const cache = { get: async (key) => headers.get(key), set: async (key, bytes) => void headers.set(key, bytes) };
  return createBuilder(await compilerAssets(), cache);
}

/** A Host's `build`. */
export function build(request) {
  const result = last.then(async () => (await (builder ??= load()))(request));
  last = result.catch(() => {});
  return result;
}
