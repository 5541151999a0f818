// The other side of the Matmul library's headers.
import type { Calls, Process } from '../../../compiler/runtime/process.ts';

/** `process` gives the instance that is running. */
export const matmulCalls = (_process: () => Process): Calls => ({});
