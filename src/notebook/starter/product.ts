// Guesses for a kernel that multiplies matrices on the cube.
import { constantsIn } from './cpp.ts';
import type { Variable } from './declarations.ts';

/** [m, k] by [k, n], and the cores that share it. */
export interface Product {
  m: number;
  n: number;
  k: number;
  cores: number;
}

/** One Mmad holds this much on every chip, in any type. */
const USUAL_SIDE = 64;

/** `given` are template arguments, which count as constants. Undefined for code that makes no use of the cube. */
export function guessProduct(code: string, given: ReadonlyMap<string, string> = new Map()): Product | undefined {
  if (!/\b(?:Mmad|Matmul(?:Impl)?)\s*[<(]|\bTCubeTiling\b/.test(code)) return undefined;
  const constants = [...[...given].map(([name, text]) => [name, Number(text)] as const), ...constantsIn(code)];
  const named = (pattern: string): number | undefined =>
    constants.find(([name, value]) => value > 0 && new RegExp(`^${pattern}$`, 'i').test(name.replaceAll('_', '')))?.[1];
  const [m, n, k] = ['m', 'n', 'k'].map((axis) => named(`(?:total)?${axis}(?:size|dim|len)?`) ?? USUAL_SIDE);
  const shares = (length: number, axis: string): number =>
    Math.ceil(length / (named(`single(?:core)?${axis}`) ?? length));
  return { m, n, k, cores: shares(m, 'm') * shares(n, 'n') };
}

/** The axis that a name such as `M`, `baseK` or `single_core_n` is a length along. */
export function axisOf(name: string): 'm' | 'n' | 'k' | undefined {
  const plain = name.replaceAll('_', '').toLowerCase();
  return /^(?:total|base|single(?:core)?)?([mnk])(?:size|dim|len)?$/.exec(plain)?.[1] as ReturnType<typeof axisOf>;
}

/** The first two inputs are the factors. A bias is one row, and anything else has the product's shape. */
export function shapeIn(inputs: readonly Variable[], pointer: Variable): string {
  const isBias = ({ name }: Variable): boolean => /bias/i.test(name);
  if (isBias(pointer)) return 'n';
  return ['[m, k]', '[k, n]'][inputs.filter((input) => !isBias(input)).indexOf(pointer)] ?? '[m, n]';
}

/** The lines that ask for the Matmul library's tiling, given the types of A, B and C. */
export function tilingLines(types: readonly string[], hasBias: boolean): string[] {
  const sums = types[0] === 'int8' ? 'int32' : 'float32';
  return [
    '// These must agree with the MatmulTypes in the kernel.',
    'const search = new MultiCoreMatmulTiling(device);',
    'search.SetDim(numBlocks);',
    ...types.map((dtype, i) => `search.Set${'ABC'[i]}Type('GM', 'ND', '${dtype}');`),
    ...(hasBias ? [`search.SetBiasType('GM', 'ND', '${sums}');`, 'search.EnableBias(true);'] : []),
    'search.SetOrgShape(m, n, k);',
  ];
}
