import { llvmBytes, systemFiles } from '../vite/compiler-files.ts';

let assets;

/** The compiler as it is shipped, with its memory limit and its trimmed files, but straight from node_modules. */
export function compilerAssets() {
  return (assets ??= WebAssembly.compile(llvmBytes()).then((llvm) => ({ llvm, system: systemFiles() })));
}
