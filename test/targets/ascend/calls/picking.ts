// What the tests of gathering and sorting share.
import { empty, uniform } from 'kernelscope';
import * as C from 'kernelscope/ascendc';

export const range = (count, f = (i) => i) => Array.from({ length: count }, (_, i) => f(i));
/** Seeded whole numbers from 0 up to `below`. */
export const draws = (count, below, seed) =>
  uniform(count, 'float64', { seed, low: 0, high: below }).toArray().map(Math.floor);
export const codesOf = (run) => run.diagnostics.map(({ code }) => code);
export const sync = () => C.PipeBarrier('PIPE_ALL');

/** Copies the inputs to UB, and the `[dtype, count]` results back, with exactly their bytes. Those start uninitialised. */
export function through(inputs, results, body, options = {}) {
  const exactly = (count, dtype) => [1, (count * Number(/\d+/.exec(dtype))) / 8, 0, 0];
  const kernel = (...globals) => {
    const ub = new C.LocalMemAllocator();
    const ins = inputs.map(({ dtype, size }) => ub.Alloc(dtype, size));
    const outs = results.map(([dtype, count, room = count]) => ub.Alloc(dtype, room));
    ins.forEach((local, i) => C.DataCopyPad(local, globals[i], exactly(inputs[i].size, local.dtype), [false, 0, 0, 0]));
    sync();
    body(...ins, ...outs, ub);
    sync();
    outs.forEach((local, i) => C.DataCopyPad(globals[ins.length + i], local, exactly(results[i][1], local.dtype)));
  };
  const outputs = results.map(([dtype, count]) => empty(count, dtype));
  return C.launch({ device: 'atlas-a2', numBlocks: 1, ...options }, kernel, ...inputs, ...outputs);
}
