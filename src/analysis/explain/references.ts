// What each run was last compared with, so that explain can tell a wrong calculation from an inexact one.
import type { Run } from '../../machine/run.ts';
import type { Tensor } from '../../numeric/tensor.ts';

const references = new WeakMap<Run, Tensor>();

export function noteReference(run: Run, expected: Tensor): void {
  references.set(run, expected);
}

export function referenceOf(run: Run): Tensor | undefined {
  return references.get(run);
}
