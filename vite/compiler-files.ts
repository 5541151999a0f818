// What we take from @yowasp/clang: its one WASI program, and the headers and libraries that C++ for WebAssembly needs.
import { readFileSync } from 'node:fs';
import { parseTar } from 'nanotar';
import type { Assets } from '../src/compiler/toolchain.ts';
import { LIMITS } from '../src/limits.ts';
import { fromRoot } from './bundle.ts';
import { withMemoryLimit } from './memory-limit.ts';

export const CLANG_PACKAGE = 'node_modules/@yowasp/clang';

const read = (name: string): Uint8Array => new Uint8Array(readFileSync(fromRoot(`${CLANG_PACKAGE}/gen/${name}`)));

/** The rest is for other processors, other languages and C++03. */
const KEPT = [
  /^include\/c\+\+\/v1\/(?!__cxx03\/)/,
  /^include\/wasm32-wasip1\//,
  /^include\/(__(stddef|stdarg|float)_\w+|std\w+|float|limits|inttypes|iso646|tgmath|unwind)\.h$/,
  /^lib\/wasm32-wasip1\/(crt1-\w+\.o|lib(c|c\+\+|c\+\+abi|c-printscan-long-double|wasi-emulated-[\w-]+)\.a)$/,
  /^lib\/wasm32-unknown-wasip1\/libclang_rt\.builtins\.a$/,
];

/** Clang and its linker, which cannot grow past `LIMITS.compilerBytes`. */
export const llvmBytes = (): Uint8Array<ArrayBuffer> => withMemoryLimit(read('llvm.core.wasm'), LIMITS.compilerBytes);

export function systemFiles(): Map<string, Uint8Array> {
  const kept = parseTar(read('llvm-resources.tar')).filter(
    ({ name, type }) => type === 'file' && KEPT.some((pattern) => pattern.test(name)),
  );
  return new Map(kept.map(({ name, data }) => [name, data ?? new Uint8Array()]));
}

/** The compiler as it is shipped, with its memory limit and its trimmed files, but straight from node_modules. */
export async function compilerAssets(): Promise<Assets> {
  return { llvm: await WebAssembly.compile(llvmBytes()), system: systemFiles() };
}
