// Running one call of the shapes group on tensors in UB.
import { empty, tensor } from 'kernelscope';
import * as C from 'kernelscope/ascendc';
import { BYTES } from '../../../../src/numeric/dtype.ts';
import { range } from '../kernels.ts';

/** Seeded integers from `low` to `high`. */
export function randomFrom(seed) {
  return (low, high) => low + (((seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) >>> 8) % (high - low + 1));
}

export const padded = (length, dtype) => (Math.ceil((length * BYTES[dtype]) / 32) * 32) / BYTES[dtype];

/** The rows one after another, each filled up to `pitch`. */
export const withPadding = (rows, pitch, filler) => rows.flatMap((row) => range(pitch, (i) => row[i] ?? filler));

export const columnsOf = (rows) => rows[0].map((_, column) => rows.map((row) => row[column]));

/**
 * Calls `body(dst, src, tmp)` with a new `dst` of `count` elements and a `tmp` of exactly `bytes`, and copies `dst` out.
 * With `sourceToo`, `src` is copied out as well.
 */
export function runCall({ dtype, values, count, bytes = 0, device = 'atlas-a2', sourceToo = false, launch }, body) {
  const copy = (dst, src, length) => C.DataCopyPad(dst, src, [1, length * BYTES[dtype], 0, 0]);
  const size = padded(values.length, dtype);
  const kernel = (x, z, after) => {
    const ub = new C.LocalMemAllocator();
    const [src, dst, tmp] = [
      ub.Alloc(dtype, size),
      ub.Alloc(dtype, padded(count, dtype)),
      ub.Alloc('uint8', bytes + 32),
    ];
    tmp.SetSize(bytes);
    C.DataCopy(src, x, size);
    C.PipeBarrier('PIPE_ALL');
    body(dst, src, tmp, ub);
    C.PipeBarrier('PIPE_ALL');
    copy(z, dst, count);
    if (after) copy(after, src, values.length);
  };
  const outputs = [count, ...(sourceToo ? [values.length] : [])].map((length) => empty(length, dtype));
  const run = C.launch(
    { device, numBlocks: 1, ...launch },
    kernel,
    tensor(withPadding([values], size, 0), dtype),
    ...outputs,
  );
  const [result, source] = launch?.values === false ? [] : run.outputs.map((output) => output.toArray());
  return { run, result, source, codes: run.diagnostics.map(({ code }) => code) };
}
