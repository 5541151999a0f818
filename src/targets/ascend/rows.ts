// An instruction of the table, as one chip runs it.
import type { Operands, Row } from '../../machine/instruction.ts';
import { deliver, resultAt, sourceAt } from '../../machine/staging.ts';
import { readValues, writeValues, type ElementType } from '../../machine/view.ts';
import type { DType } from '../../numeric/dtype.ts';
import { ROUND, toBigInt } from '../../numeric/rounding.ts';
import { loops } from '../../numeric/simd/module.ts';
import { Lanes, type Operation } from '../../numeric/simd/operations.ts';
import { halfTable, stage } from '../../numeric/simd/stage.ts';
import { arithmeticOf } from './arithmetic.ts';
import type { CostClass, Profile } from './devices.ts';
import { INSTRUCTIONS, type VectorInstruction, type VectorName } from './instructions.ts';
import { Pipe } from './pipes.ts';
import { isWide, readIntegers, writeIntegers } from './wide-integers.ts';

export interface VectorRow extends Row {
  readonly cost: CostClass;
}

/** Undefined for a type that the loops do not take. */
export function lanesOf(dtype: ElementType): Lanes | undefined {
  return dtype === 'float16' ? Lanes.Half : dtype === 'float32' ? Lanes.Float : undefined;
}

/** One element's result from its rounded operands. */
function elementFunction(profile: Profile, spec: VectorInstruction, dtype: ElementType): VectorInstruction['ideal'] {
  if (dtype === 'bit' || spec.selects) return spec.ideal;
  const math = arithmeticOf(profile, dtype as DType);
  const { round, flush } = math;
  const compute = spec.device?.(math) ?? spec.ideal;
  return spec.flushes
    ? (a, b, c) => flush(round(compute(flush(a), flush(b), c)))
    : (a, b, c) => round(compute(a, b, c));
}

/** The immediate has the type of the data that it meets. */
function immediateOf({ sources, scalar }: Operands): number {
  return ROUND[sources.find(({ dtype }) => dtype !== 'bit')!.dtype as DType](scalar ?? 0);
}

function runEachElement(profile: Profile, spec: VectorInstruction, operands: Operands): void {
  const f = elementFunction(profile, spec, operands.dst.dtype);
  const [a, b, c] = operands.sources.map(readValues);
  const scalar = immediateOf(operands);
  writeValues(operands.dst, (i) => (c ? f(a[i], b[i], c[i]) : b ? f(a[i], b[i], scalar) : f(a[i], scalar, 0)));
}

function runWide(spec: VectorInstruction, dtype: ElementType, { dst, sources, scalar }: Operands): void {
  const wrap = (value: bigint): bigint => (dtype === 'int64' ? BigInt.asIntN(64, value) : BigInt.asUintN(64, value));
  const [a, b, c] = sources.map(readIntegers);
  const immediate = wrap(toBigInt(scalar ?? 0));
  writeIntegers(dst, (i) => spec.wide!(a[i], b?.[i] ?? immediate, c?.[i] ?? immediate, wrap));
}

function runTable(table: number, operands: Operands): void {
  const { dst, sources } = operands;
  const result = resultAt(operands);
  loops().lookUp(table, result, sourceAt(sources[0], stage().a), dst.count);
  deliver(dst, result);
}

/** The destination and the sources are half or float. */
export function runLoop(profile: Profile, operation: Operation, flushes: boolean, operands: Operands): void {
  const { dst, sources, scalar = 0 } = operands;
  const { count } = dst;
  const wasm = loops();
  const to = lanesOf(dst.dtype)!;
  const from = lanesOf(sources[0].dtype)!;
  const flush = flushes && profile.flushes.value;
  const a = sourceAt(sources[0], stage().a, flush);
  const b = sources.length === 2 ? sourceAt(sources[1], stage().b, flush) : 0;
  const result = resultAt(operands);
  if (flush) wasm.flush(from, a, count);
  if (flush && b) wasm.flush(from, b, count);
  if (b) wasm.binary(operation, to, result, a, b, count);
  else wasm.unary(operation, to, from, result, a, ROUND[sources[0].dtype as DType](scalar), count);
  if (flush) wasm.flush(to, result, count);
  if (to === Lanes.Half && profile.saturates.value) wasm.saturate(result, count);
  deliver(dst, result);
}

const taken: Row['taken'] = ({ sources }) => {
  const mask = readValues(sources[0]);
  return (index, visit) => {
    visit(0, index);
    if (mask[index] || sources.length > 2) visit(mask[index] ? 1 : 2, index);
  };
};

function makeRow(profile: Profile, name: VectorName): VectorRow {
  const spec = { ...INSTRUCTIONS[name], ...(profile.estimates.value ? {} : INSTRUCTIONS[name].unestimated) };
  const tableKey = [name, profile.estimates.value, profile.flushes.value, profile.saturates.value].join();
  let table: number | undefined;
  const tabulate = (): number => {
    const f = elementFunction(profile, spec, 'float16');
    return halfTable(tableKey, (value) => f(value, 0, 0));
  };
  const { tabulated, simd, flushes = false } = spec;
  return {
    name,
    pipe: Pipe.V,
    cost: spec.cost,
    nature: spec.nature,
    taken: spec.selects ? taken : undefined,
    ideal: ([a, b, c]) => spec.ideal(a, b, c),
    run(operands) {
      const { dtype } = operands.dst;
      const sourceType = operands.sources.at(-1)!.dtype;
      if (isWide(sourceType)) runWide(spec, sourceType, operands);
      else if (tabulated && dtype === 'float16') runTable((table ??= tabulate()), operands);
      else if (simd !== undefined && lanesOf(dtype) !== undefined) runLoop(profile, simd, flushes, operands);
      else runEachElement(profile, spec, operands);
    },
  };
}

const made = new Map<Profile, Partial<Record<VectorName, VectorRow>>>();

export function vectorRow(profile: Profile, name: VectorName): VectorRow {
  const rows = made.get(profile) ?? made.set(profile, {}).get(profile)!;
  return (rows[name] ??= makeRow(profile, name));
}
