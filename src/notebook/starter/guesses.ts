// Guesses at an Ascend kernel's arguments, from the names that kernel authors commonly use and from how the code uses them.
import { type DType, isFloat } from '../../numeric/dtype.ts';
import { constantsIn } from './cpp.ts';
import { dtypeOf, type Kernel, type Variable } from './declarations.ts';
import { axisOf, guessProduct, type Product } from './product.ts';

/** The sizes that all the other guesses follow from. A starter notebook has a constant for each that it uses. */
export interface Sizes {
  numBlocks: number;
  length: number;
  rows: number;
  cols: number;
  /** For a kernel on the cube. */
  product?: Product;
}

/** The vendor's samples give each of 8 cores 2048 elements. */
const USUAL = { cores: 8, coreLength: 2048, cols: 256 };

export function guessSizes(code: string, templateArguments?: ReadonlyMap<string, string>): Sizes {
  const product = guessProduct(code, templateArguments);
  const constants = [...constantsIn(code)].filter(([, value]) => value > 0);
  const named = (pattern: RegExp): number | undefined =>
    constants.find(([name]) => pattern.test(name.replaceAll('_', '').toLowerCase()))?.[1];
  const isSplit = /\bGetBlockIdx\b|\bblock_idx\b/.test(code);
  const numBlocks =
    named(/^(?:used?)?corenum$|^numblocks$|^blockdim$/) ?? product?.cores ?? (isSplit ? USUAL.cores : 1);
  const coreLength = named(/^(?:block|core)len(?:gth)?$/) ?? USUAL.coreLength;
  const length = named(/^total(?:len|size|num|count|elem)/) ?? numBlocks * coreLength;
  const cols = length % USUAL.cols === 0 ? USUAL.cols : length;
  return { numBlocks, length, rows: length / cols, cols, product };
}

/** The first pattern that fits a name gives its value, as an expression in the sizes and as a number. */
const WHOLE_NUMBERS: [name: RegExp, expression: string, value: (sizes: Sizes) => number][] = [
  [/tail|remain|offset|pad|mode|flag/, '0', () => 0],
  [/buffernum|bufnum/, '2', () => 2],
  [/tile(?:num|count)|numtile|loop/, '8', () => 8],
  [/tile/, '256', () => 256],
  [/(?:core|block)(?:num|dim|count)|num(?:block|core)/, 'numBlocks', ({ numBlocks }) => numBlocks],
  [/rows?per/, 'Math.floor(rows / numBlocks)', ({ rows, numBlocks }) => rows / numBlocks],
  [/block|core/, 'Math.floor(length / numBlocks)', ({ length, numBlocks }) => length / numBlocks],
  [/col|width|hidden|inner|row(?:len|size)|^k$/, 'cols', ({ cols }) => cols],
  [/row|height|batch|outer|^m$/, 'rows', ({ rows }) => rows],
  [/len|size|count|total|num|elem|^n$/, 'length', ({ length }) => length],
];

export const guessFloat = (name: string): string => (/eps/i.test(name) ? '1e-5' : '1');

export function guessNumber(
  { name, type }: Variable,
  sizes: Sizes,
  code: string,
): { expression: string; value: number } {
  const plain = name.replaceAll('_', '').toLowerCase();
  if (type === 'bool') return { expression: '0', value: 0 };
  if (isFloat(dtypeOf(type, code) ?? 'int32')) {
    return { expression: guessFloat(name), value: Number(guessFloat(name)) };
  }
  const axis = axisOf(name);
  if (sizes.product && axis) return { expression: axis, value: sizes.product[axis] };
  const rule = WHOLE_NUMBERS.find(([pattern]) => pattern.test(plain));
  return rule ? { expression: rule[1], value: Math.floor(rule[2](sizes)) } : { expression: '1', value: 1 };
}

/** The type that the code casts a pointer to, as in `(__gm__ half*)x` or `reinterpret_cast<__gm__ T*>(x)`. */
export function castOf(name: string, code: string): string | undefined {
  return new RegExp(`__gm__\\s+(?:const\\s+)?(?:\\w+::)*(\\w+)\\s*\\*\\s*[)>][\\s(]*${name}\\b`).exec(code)?.[1];
}

/** `chosen` has the types given to the kernel's template parameters. */
export function guessElements(pointer: Variable, kernel: Kernel, chosen: Map<string, string>, code: string): DType {
  const isUntyped = pointer.type === 'uint8_t' || pointer.type === 'void';
  const type = isUntyped ? (castOf(pointer.name, code) ?? '') : pointer.type;
  // A class's `T` is most often the first type that the kernel hands to a template.
  const handed = (kernel.body.match(/(?<=[<,]\s*)\w+(?=\s*[,>])/g) ?? []).map((word) => chosen.get(word) ?? word);
  const declared = /\bGlobalTensor\s*<\s*(\w+)/.exec(code)?.[1] ?? '';
  const candidates = [chosen.get(type) ?? type, ...handed, declared];
  return candidates.map((name) => dtypeOf(name, code)).find(Boolean) ?? 'float16';
}

/** Whether the code copies or stores to a pointer, or to the GlobalTensor that it is given to. */
function isWritten({ name }: Variable, code: string): boolean {
  const bindings = code.matchAll(new RegExp(`\\b(\\w+)\\.SetGlobalBuffer\\([^;,]*?\\b${name}\\b`, 'g'));
  const target = `\\b(?:${[name, ...Array.from(bindings, (found) => found[1])].join('|')})\\b`;
  return new RegExp(
    `(?:DataCopy\\w*|Fixpipe|IterateAll|GetTensorC)(?:<[^()]*>)?\\(\\s*${target}|${target}(?:\\.SetValue|\\[[^\\]]*\\]\\s*=[^=])`,
  ).test(code);
}

/** Those that the code is seen to write, or else those named like an output, or else the last. */
export function guessOutputs(pointers: readonly Variable[], code: string): Variable[] {
  const written = pointers.filter((pointer) => isWritten(pointer, code));
  const named = pointers.filter(({ name }) => /out|dst|result/i.test(name));
  return [written, named].find(({ length }) => length > 0) ?? pointers.slice(-1);
}
