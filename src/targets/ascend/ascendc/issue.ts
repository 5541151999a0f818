// From the arguments of an element-wise call to its instruction.
import type { View } from '../../../machine/view.ts';
import { checkInteger } from '../../../numeric/arguments.ts';
import { BYTES, isFloat, type DType } from '../../../numeric/dtype.ts';
import { INSTRUCTIONS, type VectorName } from '../instructions.ts';
import { vectorRow } from '../rows.ts';
import { Extent, type ExtentArguments } from './extent.ts';
import type { LocalTensor } from './local-tensor.ts';
import { issueChecked } from './overlap.ts';
import type { Call } from './table/resolve.ts';

/** An immediate for data of this type. */
export function checkScalar({ block, name, constraints }: Call, value: number, dtype: DType): number {
  if (isFloat(dtype)) return value;
  const what = `${name}'s scalar for ${dtype}`;
  const bits = 8 * BYTES[dtype];
  const { shiftsAnyDistanceOn } = constraints;
  if (shiftsAnyDistanceOn) {
    return checkInteger(
      value,
      what,
      0,
      shiftsAnyDistanceOn.includes(block.profile.family) ? 2 ** (bits - 1) - 1 : bits,
    );
  }
  // As in C, a bit pattern may be written with either sign: -1 for a uint16, 0xffff for an int16. A number is exact
  // only to 53 bits.
  const most = Number.MAX_SAFE_INTEGER;
  return checkInteger(value, what, Math.max(-most, -(2 ** (bits - 1))), Math.min(most, 2 ** bits - 1));
}

type Source = 'src' | 'src0' | 'src1';
type Operands = { readonly dst: LocalTensor; readonly scalar?: number } & { readonly [S in Source]?: LocalTensor };

const UNARY_ROLES = ['dst', 'src'];
const BINARY_ROLES = ['dst', 'src0', 'src1'];

/** `inspect` sees the sources before the instruction runs. */
export function issueElementwise(
  call: Call & ExtentArguments & Operands,
  instruction: VectorName,
  inspect?: (sources: readonly View[]) => void,
): void {
  const { block, name, dst, src, scalar } = call;
  const immediate = scalar === undefined ? undefined : checkScalar(call, scalar, src!.dtype);
  const extent = new Extent(call, BYTES[dst.dtype], src ? UNARY_ROLES : BINARY_ROLES);
  const to = extent.view(dst, 'dst');
  const sources = src ? [extent.view(src, 'src')] : [extent.view(call.src0!, 'src0'), extent.view(call.src1!, 'src1')];
  inspect?.(sources);
  if (INSTRUCTIONS[instruction].readsDst) sources.push(to);
  issueChecked(block, name, vectorRow(block.profile, instruction), { dst: to, sources, scalar: immediate });
}
