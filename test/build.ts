let loaded;

async function load() {
  const { default: fingerprint } = await import('virtual:compiler-fingerprint');
  const { createBuilder } = await import('../src/builder/index.ts');
  const { localBuild } = await import('../vite/local-build.ts');
  const { compilerAssets } = await import('./compiler-assets.ts');
  return localBuild(fingerprint, createBuilder, compilerAssets);
}

/**
 * A Host's `build` for unit tests. The compiler is loaded by the first request, and runs in the test's own thread.
 * Its results are kept in node_modules/.cache until our headers or our code around it change.
 */
export const build = async (request) => (await (loaded ??= load()))(request);
