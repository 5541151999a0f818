// In the worker's build DataCopy imports this in place of the cube's copies, which arrive with the cube's other calls.
import type * as Cube from '../src/targets/ascend/cube/copy.ts';

export let copyOnCube: typeof Cube.copyOnCube;

export function linkCube(copy: typeof copyOnCube): void {
  copyOnCube = copy;
}
