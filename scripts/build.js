// Builds lib/ and the static site in dist/. With --library it builds lib/, and of dist/ only the compiler.
// With --keep-simd it leaves the generated loops as they are, since running tests are reading them.
import { fromRoot, node, tool } from './project.js';

if (!process.argv.includes('--keep-simd')) node('scripts/build-simd.js');
node('scripts/build-lib.js');
if (!process.argv.includes('--library')) tool('vite', 'build', fromRoot('.'), '--logLevel', 'warn');
