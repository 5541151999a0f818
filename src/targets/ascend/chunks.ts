// Going through a length in pieces of a fixed size, of which the last may be shorter.
import type { Layout } from '../../machine/view.ts';

export function inChunks(count: number, size: number, visit: (first: number, length: number) => void): void {
  for (let first = 0; first < count; first += size) visit(first, Math.min(size, count - first));
}

/** Rows of `length` elements, `rowBytes` apart. Each lies in chunks of `size` elements, which start `chunkBytes` apart. */
export function chunkedRows(length: number, rowBytes: number, size: number, chunkBytes: number): Layout {
  const stretches = Array.from({ length: Math.ceil(length / size) }, (_, i) => ({
    offset: i * chunkBytes,
    count: Math.min(size, length - i * size),
  }));
  return { period: length, stride: rowBytes, stretches };
}
