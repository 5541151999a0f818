// Packs the compiler for dist/. Compressing it takes seconds, so the parts are kept between builds.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { createTar } from 'nanotar';
import { HASH_DIGITS, type Packed, type Part } from '../src/builder/packed.ts';
import { LIMITS } from '../src/limits.ts';
import { fromRoot } from './bundle.ts';
import { CLANG_PACKAGE, llvmBytes, systemFiles } from './compiler-files.ts';

export const BUILD_CACHE = fromRoot('node_modules/.cache/kernelscope');

/** Some static hosts refuse a file of 25 MB, and some of 10. */
const PART_BYTES = 8_000_000;
const INDEX = 'index.json';
const RECIPE = ['vite/compiler-pack.ts', 'vite/compiler-files.ts', 'vite/memory-limit.ts'];

export const shortHash = (content: string | Uint8Array): string =>
  createHash('sha256').update(content).digest('hex').slice(0, HASH_DIGITS);

/** It changes with whatever decides the parts, and is known without making them. */
export function packVersion(): string {
  const texts = [`${CLANG_PACKAGE}/package.json`, ...RECIPE].map((path) => readFileSync(fromRoot(path), 'utf8'));
  return shortHash(JSON.stringify([LIMITS.compilerBytes, ...texts]));
}

/** The names do not end in .gz, which would make some hosts announce an encoding. */
function writeParts(folder: string, stem: string, content: Uint8Array): Part[] {
  const packed = gzipSync(content);
  return Array.from({ length: Math.ceil(packed.length / PART_BYTES) }, (_, index) => {
    const part = packed.subarray(index * PART_BYTES, (index + 1) * PART_BYTES);
    const name = `${stem}-${index + 1}-${shortHash(part)}.bin`;
    writeFileSync(join(folder, name), part);
    return { name, bytes: part.length };
  });
}

function pack(folder: string): void {
  mkdirSync(BUILD_CACHE, { recursive: true });
  const draft = mkdtempSync(`${folder}-`);
  try {
    const files = [...systemFiles()].map(([name, data]) => ({ name, data }));
    // A fixed time keeps the names of the parts the same from build to build, so that readers download them once.
    const system = writeParts(draft, 'system', createTar(files, { attrs: { mtime: 0 } }));
    writeFileSync(join(draft, INDEX), JSON.stringify({ llvm: writeParts(draft, 'llvm', llvmBytes()), system }));
    renameSync(draft, folder);
  } catch (error) {
    rmSync(draft, { recursive: true, force: true });
    // Another build may have got there first.
    if (!existsSync(folder)) throw error;
  }
}

/** The parts, and the folder that holds them. */
export function packedCompiler(): { folder: string; parts: Packed<Part> } {
  const folder = join(BUILD_CACHE, `parts-${packVersion()}`);
  if (!existsSync(folder)) pack(folder);
  return { folder, parts: JSON.parse(readFileSync(join(folder, INDEX), 'utf8')) };
}
