// Compiles the AssemblyScript loops and writes them out as a TypeScript module, so that every build inlines them.
import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import asc from 'assemblyscript/asc';
import binaryen from 'assemblyscript/binaryen';

const folder = fileURLToPath(new URL('../src/numeric/simd/', import.meta.url));
const flags = [
  '-O3',
  '--enable',
  'simd',
  '--runtime',
  'stub',
  '--noAssert',
  '--disableWarning',
  '112',
  '--use',
  'abort=',
];
// Each module, with its memory in 64 KiB pages. That never grows, because growing it would empty the views that the
// callers hold. The DSP's and the cube's matrix products are apart, so that other kernels need not fetch them.
const modules = { loops: '256', matrix: '64', cube: '96' };

// The loops' helpers must be inlined. This says so in place of @inline, which TypeScript's tools cannot parse.
binaryen.setAlwaysInlineMaxSize(400);

for (const [name, size] of Object.entries(modules)) {
  const pages = ['--initialMemory', size, '--maximumMemory', size];
  const files = [`assembly/${name}.ts`, '--baseDir', folder, '-o', `${name}.wasm`];
  const { error } = await asc.main([...files, ...flags, ...pages], {
    stderr: process.stderr,
    writeFile(_, wasm) {
      // Hexadecimal gzips smaller than decimal or base64.
      const pairs = `'${Buffer.from(wasm).toString('hex')}'.match(/../g)!`;
      const source = `export const WASM = Uint8Array.from(${pairs}, (pair) => parseInt(pair, 16));\n`;
      writeFileSync(`${folder}${name}.generated.ts`, source);
    },
  });
  if (error) throw error;
}
