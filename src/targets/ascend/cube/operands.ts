// The operands of the cube's instructions: which memory each must lie in, and on which boundary.
import { forEachRange, type ElementType, type Layout, type View } from '../../../machine/view.ts';
import { listOf } from '../../../numeric/arguments.ts';
import { GlobalTensor, type AnyTensor } from '../ascendc/global-tensor.ts';
import { cacheOf } from '../ascendc/scalar-cache.ts';
import type { Block } from '../block.ts';
import { SPACE_OF, type LocalPosition, type Space } from '../spaces.ts';

/** A fractal is 16 rows of 32 bytes. In L0C it is 16 rows of 16 sums. */
export const FRACTAL_BYTES = 512;
export const SUM_FRACTAL_BYTES = 1024;

const ALIGNMENT: Readonly<Record<Space, number>> = {
  UB: 32,
  L1: 32,
  L0A: FRACTAL_BYTES,
  L0B: FRACTAL_BYTES,
  L0C: 64,
  'bias table': 64,
  'fixpipe buffer': 64,
};

export const spaceOf = (tensor: AnyTensor): Space | 'GM' => (GlobalTensor.is(tensor) ? 'GM' : tensor.space);

const positionsOf = (space: Space | 'GM'): string =>
  space === 'GM'
    ? 'a GlobalTensor'
    : `${space} (${listOf((Object.keys(SPACE_OF) as LocalPosition[]).filter((position) => SPACE_OF[position] === space))})`;

export function checkSpace(
  block: Block,
  call: string,
  role: string,
  tensor: AnyTensor,
  ...spaces: (Space | 'GM')[]
): void {
  if (spaces.includes(spaceOf(tensor))) return;
  const message = `${call}'s ${role} lies in ${spaceOf(tensor)}. Use ${listOf(spaces.map(positionsOf))}.`;
  throw block.core.fault('wrong-memory', message);
}

/** The table sees an int4 tensor as int8, so it cannot tell these two apart. */
export function checkSameElements(block: Block, call: string, one: AnyTensor, other: AnyTensor): void {
  if (one.element === other.element) return;
  const message = `${call} needs one type, but it is given ${one.element} and ${other.element}. Use ReinterpretCast.`;
  throw block.core.fault('type-mismatch', message);
}

/** `count` elements from the tensor's start, checked. An int4 tensor gives bytes, unless `dtype` asks for int4. */
export function operand(
  block: Block,
  call: string,
  role: string,
  tensor: AnyTensor,
  count: number,
  layout?: Layout,
  dtype: ElementType = tensor.dtype,
): View {
  if (!GlobalTensor.is(tensor))
    return tensor.viewInPlace(block, call, role, count, layout, dtype, ALIGNMENT[tensor.space]);
  const view = tensor.view(block, `${call}'s ${role}`, count, layout, role === 'dst');
  cacheOf(block).bypass(tensor.allocation, view, call, role === 'dst');
  return view;
}

/** The numbers of the fractals that a view touches, in its own order. */
export function fractalsOf(view: View, fractalBytes: number): number[] {
  const fractals: number[] = [];
  forEachRange(view, (start, end) => {
    for (let fractal = Math.floor(start / fractalBytes); fractal * fractalBytes < end; fractal++)
      fractals.push(fractal);
  });
  return fractals;
}

/** Whether the instruction just issued on `pipe` is the user's own. A library's are not theirs to mend. */
export function isUsers({ core }: Block, pipe: number): boolean {
  const { trace } = core.machine;
  return trace.span[trace.last[core.id * trace.pipes + pipe]] < 0;
}
