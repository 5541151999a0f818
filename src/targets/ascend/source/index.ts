// The three ways to run Ascend C source.
export { loadOperator } from '../operator/index.ts';
export { compile } from './kernel.ts';
export { runProgram } from './program.ts';
