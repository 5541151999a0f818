// Builds lib/ and the static site in dist/. With --library it builds lib/, and of dist/ only the compiler.
import { fromRoot, node, tool } from './project.js';

node('scripts/build-simd.js');
node('scripts/build-lib.js');
if (!process.argv.includes('--library')) tool('vite', 'build', fromRoot('.'), '--logLevel', 'warn');
