// What the library demands of a Matmul's types and tiling. On a device most of these go unchecked, and give wrong results.
import { listOf } from '../../../numeric/arguments.ts';
import { roundUp } from '../../../numeric/partition.ts';
import type { Block } from '../block.ts';
import { traitsOf } from '../cube/chip.ts';
import { notModelled } from '../support.ts';
import { capacityOf } from './host-tiling.ts';
import type { Plan } from './job.ts';
import type { Tiling } from './tiling.ts';
import {
  BITS,
  hasKRows,
  isInL1,
  paddedBytes,
  perBlock,
  ROWS,
  sumTypeOf,
  type MatmulDType,
  type MatmulTypes,
  type Side,
} from './types.ts';

const RESULTS: Partial<Record<MatmulDType, readonly MatmulDType[]>> = {
  float16: ['float32', 'float16', 'bfloat16', 'int8', 'uint8'],
  bfloat16: ['float32', 'float16', 'bfloat16', 'int8', 'uint8'],
  float32: ['float32', 'float16', 'bfloat16', 'int8', 'uint8'],
  int8: ['int32', 'float16', 'int8', 'uint8'],
  int4: ['int32', 'float16'],
};

const FORMATS = { a: ['ND', 'NZ', 'VECTOR'], b: ['ND', 'NZ'], c: ['ND', 'NZ', 'ND_ALIGN'] } as const;

export function checkTypes({ core, profile }: Block, types: MatmulTypes): void {
  const { a, b, c } = types;
  const results = a.dtype === 'int4' && !traitsOf(profile).hasInt4 ? undefined : RESULTS[a.dtype];
  if (!results) throw core.fault('unsupported-type', `Matmul does not multiply ${a.dtype} on ${profile.id}.`);
  if (a.dtype !== b.dtype)
    throw core.fault('type-mismatch', `Matmul's A is ${a.dtype} and its B is ${b.dtype}. Give them one type.`);
  if (a.dtype === 'int8' && c.dtype === 'bfloat16' && traitsOf(profile).hasNewerForms)
    throw core.fault('not-modelled', notModelled('A Matmul from int8 to bfloat16'));
  if (!results.includes(c.dtype))
    throw core.fault('unsupported-type', `A Matmul of ${a.dtype} cannot give ${c.dtype}. Make C ${listOf(results)}.`);
  for (const matrix of ['a', 'b', 'c'] as const) {
    const [{ format }, allowed] = [types[matrix], FORMATS[matrix] as readonly string[]];
    if (!allowed.includes(format))
      throw core.fault(
        'unsupported-mode',
        `Matmul's ${matrix.toUpperCase()} cannot be ${format}. Use ${listOf(allowed)}.`,
      );
    if (matrix !== 'c' && isInL1(types[matrix]) && format === 'ND')
      throw core.fault('unsupported-mode', `Matmul's ${matrix.toUpperCase()} lies in L1, and so must be NZ.`);
  }
  if (isInL1(c)) throw core.fault('not-modelled', notModelled('A Matmul whose C lies in L1'));
  if (a.dtype === 'int4' && a.isTrans) throw core.fault('unsupported-mode', "Matmul's A cannot be transposed in int4.");
}

export function checkBiasType({ core, profile }: Block, { a, bias }: MatmulTypes): void {
  const floats = ['float32', 'float16', ...(traitsOf(profile).hasNewerForms ? ['bfloat16'] : [])];
  const allowed = sumTypeOf(a.dtype) === 'int32' ? ['int32'] : floats;
  if (allowed.includes(bias.dtype)) return;
  throw core.fault(
    'unsupported-type',
    `A Matmul of ${a.dtype} takes a bias of ${listOf(allowed)} on ${profile.id}, not ${bias.dtype}.`,
  );
}

/** One operand's part of the tiling. */
export function stepsOf(tiling: Tiling, side: Side): { base: number; stepOuter: number; stepK: number; depth: number } {
  const { baseM, baseN, stepM, stepN, stepKa, stepKb, depthA1, depthB1 } = tiling;
  return side === 'a'
    ? { base: baseM, stepOuter: stepM, stepK: stepKa, depth: depthA1 }
    : { base: baseN, stepOuter: stepN, stepK: stepKb, depth: depthB1 };
}

/** What one base tile of an operand takes, as its declared type pads it. */
export const tileBytesOf = ({ types, tiling }: Plan, side: Side): number =>
  paddedBytes(types[side].dtype, hasKRows(side, types[side].isTrans), stepsOf(tiling, side).base, tiling.baseK);

const POSITIVE =
  'singleCoreM singleCoreN singleCoreK baseM baseN baseK depthA1 depthB1 stepM stepN stepKa stepKb'.split(' ');

function badField({ tiling, types }: Plan): string | undefined {
  const empty = POSITIVE.find((name) => tiling[name as keyof Tiling] <= 0) as keyof Tiling | undefined;
  if (empty)
    return `${empty} is ${tiling[empty]}, and must be above 0. Check that GetTiling did not fail, and that the tiling reached the kernel`;
  const { a, b } = types;
  const unitK = BITS[a.dtype] <= 8 || (!a.isTrans && b.isTrans) ? perBlock(a.dtype) : ROWS;
  for (const [name, unit] of [
    ['baseM', ROWS],
    ['baseN', ROWS],
    ['baseK', unitK],
  ] as const) {
    if (tiling[name] % unit !== 0) return `${name} is ${tiling[name]}, and must be a multiple of ${unit}`;
  }
  return undefined;
}

function overflow({ profile }: Block, plan: Plan): string | undefined {
  const { baseM, baseN, baseK, dbL0A, dbL0B, dbL0C, isBias } = plan.tiling;
  const { l0a, l0b, l0c, biasTable } = capacityOf(profile);
  const needs = [
    ['L0A', l0a, dbL0A * tileBytesOf(plan, 'a'), `baseM × baseK × dbL0A is ${baseM} × ${baseK} × ${dbL0A}`],
    ['L0B', l0b, dbL0B * tileBytesOf(plan, 'b'), `baseN × baseK × dbL0B is ${baseN} × ${baseK} × ${dbL0B}`],
    ['L0C', l0c, dbL0C * 4 * baseM * baseN, `baseM × baseN × dbL0C is ${baseM} × ${baseN} × ${dbL0C}`],
    ['the bias table', biasTable, isBias * 4 * baseN, `baseN is ${baseN}`],
  ] as const;
  const [memory, size, bytes, what] = needs.find(([, has, takes]) => takes > has) ?? [];
  return (
    memory && `${what}, which takes ${bytes} bytes of ${memory}, and ${profile.id} has ${size}. Use a smaller base tile`
  );
}

/** CFG_MDL copies whole steps, so its buffers must hold them. */
function badSteps({ tiling, types }: Plan): string | undefined {
  const kTiles = Math.ceil(tiling.singleCoreK / tiling.baseK);
  for (const [side, outer, k, depthName] of [
    ['a', 'stepM', 'stepKa', 'depthA1'],
    ['b', 'stepN', 'stepKb', 'depthB1'],
  ] as const) {
    const { stepOuter, stepK, depth } = stepsOf(tiling, side);
    if (isInL1(types[side])) continue;
    if (depth < stepOuter * stepK)
      return `${depthName} is ${depth}, and one step has ${outer} × ${k} = ${stepOuter * stepK} tiles. Make it that, or twice that`;
    if (stepOuter > 1 && stepK < kTiles)
      return `${outer} is ${stepOuter}, but ${k} covers only ${stepK} of k's ${kTiles} tiles. Under CFG_MDL it must then be 1`;
  }
  const { stepKa, stepKb } = tiling;
  const divide = (x: number, y: number): boolean => x % y === 0 || y % x === 0;
  if (divide(stepKa, stepKb) || divide(Math.ceil(kTiles / stepKa), Math.ceil(kTiles / stepKb))) return undefined;
  return `stepKa is ${stepKa} and stepKb is ${stepKb}. Under CFG_MDL one must be a multiple of the other`;
}

/** The bytes of L1 that each part takes, in the order in which they lie there. */
export function partsOfL1(plan: Plan): { a: number; b: number; bias: number; scales: number } {
  const { types, tiling } = plan;
  const of = (side: Side): number => (isInL1(types[side]) ? 0 : stepsOf(tiling, side).depth * tileBytesOf(plan, side));
  const columns = roundUp(tiling.baseN, 64);
  return { a: of('a'), b: of('b'), bias: tiling.isBias * 4 * columns, scales: needsScale(types) ? 8 * columns : 0 };
}

export const needsScale = ({ a, c }: MatmulTypes): boolean =>
  BITS[c.dtype] === 8 || (sumTypeOf(a.dtype) === 'int32' && c.dtype !== 'int32');

function overflowOfL1({ profile }: Block, plan: Plan): string | undefined {
  const { a, b } = partsOfL1(plan);
  const { depthA1, depthB1 } = plan.tiling;
  const { l1 } = capacityOf(profile);
  if (a + b <= l1) return undefined;
  return `depthA1 = ${depthA1} and depthB1 = ${depthB1} take ${a} and ${b} bytes of L1, and ${profile.id} has ${l1}. Use smaller steps`;
}

/** For each field with two values: the one that the library tests for, and the one that all others then act as. */
const CHOICES = { dbL0A: [2, 1], dbL0B: [2, 1], dbL0C: [2, 1], iterateOrder: [0, 1], isBias: [0, 1] } as const;

/** The plan as the library reads it. */
export function checkTiling(block: Block, given: Plan): Plan {
  const names = Object.keys(CHOICES) as (keyof typeof CHOICES)[];
  const odd = names.filter((name) => !CHOICES[name].some((value) => value === given.tiling[name]));
  const plan = {
    ...given,
    tiling: { ...given.tiling, ...Object.fromEntries(odd.map((name) => [name, CHOICES[name][1]])) },
  };
  const objection =
    badField(plan) ??
    overflow(block, plan) ??
    (plan.config.doMultiDataLoad ? badSteps(plan) : undefined) ??
    overflowOfL1(block, plan);
  if (objection) throw block.core.fault('bad-tiling', `In the Matmul's tiling, ${objection}.`);
  for (const name of odd) {
    block.core.report({ code: 'bad-tiling', subject: name }, () => {
      const found = `In the Matmul's tiling, ${name} is ${given.tiling[name]}, and must be ${listOf(CHOICES[name].toSorted())}`;
      return `${found}. What a device then does is undefined. Here it acts as ${CHOICES[name][1]}.`;
    });
  }
  return plan;
}
