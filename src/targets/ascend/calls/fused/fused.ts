// Add, Sub and Mul with a Relu or a Cast behind them, as one instruction.
import { readValues, writeValues } from '../../../../machine/view.ts';
import { listOf } from '../../../../numeric/arguments.ts';
import { BYTES, isFloat, rangeOf, type DType } from '../../../../numeric/dtype.ts';
import { roundHalfEven } from '../../../../numeric/rounding.ts';
import { arithmeticOf } from '../../arithmetic.ts';
import type { Binary } from '../../ascendc/basic.ts';
import { Extent } from '../../ascendc/extent.ts';
import { issueChecked } from '../../ascendc/overlap.ts';
import { resolverOf } from '../../ascendc/table/resolve.ts';
import type { Profile } from '../../devices.ts';
import { Pipe } from '../../pipes.ts';
import type { VectorRow } from '../../rows.ts';
import { FUSED_CALLS } from './table.ts';

const resolve = resolverOf(FUSED_CALLS);

type Name = 'AddRelu' | 'SubRelu' | 'AddReluCast' | 'SubReluCast' | 'MulCast';
type Operate = (a: number, b: number) => number;

/** What the Relu casts make of each type. */
const NARROWED: Partial<Record<DType, readonly DType[]>> = { float32: ['float16'], float16: ['int8'], int16: ['int8'] };

/** To nearest even, and saturating. */
export function toInteger(value: number, [lowest, highest]: readonly [number, number]): number {
  return Math.max(lowest, Math.min(highest, roundHalfEven(value))) || 0;
}

function rowOf(profile: Profile, name: Name, operate: Operate, to: DType, from: DType): VectorRow {
  const least = name.includes('Relu') ? 0 : -Infinity;
  const range = to === from || isFloat(to) ? undefined : rangeOf(to);
  return {
    name,
    pipe: Pipe.V,
    cost: to === from ? 'basic' : 'cast',
    nature: name === 'MulCast' ? undefined : 'sum',
    ideal: ([a, b]) => (range ? roundHalfEven : Number)(Math.max(operate(a, b), least)),
    run({ dst, sources }) {
      const [a, b] = sources.map(readValues);
      const { round } = arithmeticOf(profile, from);
      const narrow = range ? (value: number): number => toInteger(value, range) : arithmeticOf(profile, to).round;
      writeValues(dst, (i) => narrow(Math.max(round(operate(a[i], b[i])), least)));
    },
  };
}

const fused =
  (name: Name, operate: Operate): Binary =>
  (...args: unknown[]): void => {
    const call = resolve(name, args);
    const { block, dst, src0, src1 } = call;
    const [to, from] = [dst.dtype, src0.dtype];
    if (name.endsWith('ReluCast') && !NARROWED[from]!.includes(to))
      throw block.core.fault(
        'unsupported-type',
        `${name} goes from ${from} to ${listOf(NARROWED[from]!)}, not to ${to}.`,
      );
    const extent = new Extent(call, BYTES[from], ['dst', 'src0', 'src1']);
    issueChecked(block, name, rowOf(block.profile, name, operate, to, from), {
      dst: extent.view(dst, 'dst'),
      sources: [extent.view(src0, 'src0'), extent.view(src1, 'src1')],
    });
  };

/** dst = max(src0 + src1, 0). */
export const AddRelu: Binary = fused('AddRelu', (a, b) => a + b);
/** dst = max(src0 − src1, 0). */
export const SubRelu: Binary = fused('SubRelu', (a, b) => a - b);
/** max(src0 + src1, 0), from float to half, or from half or int16 to int8. Both steps are assumed to round to nearest even. */
export const AddReluCast: Binary = fused('AddReluCast', (a, b) => a + b);
/** max(src0 − src1, 0), from float to half, or from half or int16 to int8. Both steps are assumed to round to nearest even. */
export const SubReluCast: Binary = fused('SubReluCast', (a, b) => a - b);
/** src0 · src1, from half to int8 or uint8, saturating. Both steps are assumed to round to nearest even. */
export const MulCast: Binary = fused('MulCast', (a, b) => a * b);
