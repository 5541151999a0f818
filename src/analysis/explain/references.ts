// What each output was last compared with, so that explain can tell a wrong calculation from an inexact one.
import type { Tensor } from '../../numeric/tensor.ts';

const references = new WeakMap<Tensor, Tensor>();

export function noteReference(actual: Tensor, expected: Tensor): void {
  // A new object on the same bytes, or a loop that compares each result with the one before would keep them all alive.
  references.set(actual, expected.reshape(expected.shape));
}

export function referenceOf(output: Tensor): Tensor | undefined {
  return references.get(output);
}
