// Runs the steps of a library call that has temporary space. The element-wise calls have `runRecipe` for that.
import type { View } from '../../../machine/view.ts';
import { discard, type Caller } from '../ascendc/temporary-space.ts';

/** Where the vendor's code for a call departs from the usual: a PipeBarrier after each step, and none before the first. */
export interface Barriers {
  readonly hasFirstBarrier?: boolean;
  readonly lacksLastBarrier?: boolean;
}

/** `steps` gives the parts of the temporary space that it has used. Afterwards they are uninitialised. */
export function runSteps({ block, name }: Caller, barriers: Barriers, steps: () => readonly View[]): void {
  let used: readonly View[] = [];
  const body = (): void => {
    if (barriers.hasFirstBarrier) block.beforeVectorStep();
    used = steps();
  };
  block.call(name, body, barriers.lacksLastBarrier);
  for (const view of used) discard(block, name, view);
}
