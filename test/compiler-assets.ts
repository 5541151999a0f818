import { compilerAssets as load } from '../vite/compiler-files.ts';

const KEPT = Symbol.for('kernelscope.compilerAssets');

/**
 * The compiler, loaded once for all the test files that a process runs. V8 optimises LLVM as it is used, which costs
 * far more than the few builds of one file.
 */
export const compilerAssets = () => (globalThis[KEPT] ??= load());
