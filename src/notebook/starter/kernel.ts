// The starter notebook for an Ascend kernel with no main.
import { BYTES } from '../../numeric/dtype.ts';
import { key } from '../../numeric/literals.ts';
import { constantsIn, evaluate } from './cpp.ts';
import { dtypeOf, fieldsOf, type Kernel, type Variable } from './declarations.ts';
import { castOf, guessElements, guessNumber, guessOutputs, guessSizes, type Sizes } from './guesses.ts';
import { shapeIn, tilingLines } from './product.ts';
import { compileLines, type Settings } from './settings.ts';
import { instanceOf, templateArguments } from './templates.ts';
import {
  ASCEND_NAMES,
  createNamer,
  guessedLaunch,
  notebookOf,
  objectOf,
  randomTensor,
  SHOW_OUTPUTS,
} from './typescript.ts';

const WORKSPACE_BYTES = '2 ** 24';
const MOST_NESTING = 4;

/** A number, or an object or array of them. A pointer inside a struct is left null. */
function valueOf(variable: Variable, sizes: Sizes, code: string, depth: number = 0): string {
  if (variable.length !== undefined) {
    const count = evaluate(variable.length, constantsIn(code)) ?? 1;
    return `Array(${count}).fill(${valueOf({ ...variable, length: undefined }, sizes, code, depth)})`;
  }
  if (variable.isPointer) return 'null';
  const fields = depth < MOST_NESTING ? fieldsOf(variable.type, code) : undefined;
  if (!fields) return guessNumber(variable, sizes, code).expression;
  return objectOf(
    fields.map((field) => {
      const value = valueOf(field, sizes, code, depth + 1);
      return value === field.name ? value : `${key(field.name)}: ${value}`;
    }),
  );
}

/** A tiling struct behind a pointer, as the 32-bit words that it has in memory. */
function tilingBehind(pointer: Variable, sizes: Sizes, code: string): { comment: string; value: string } {
  const types = [pointer.type, castOf(pointer.name, code) ?? '', /\bstruct\s+(\w*Tiling\w*)/.exec(code)?.[1] ?? ''];
  const fields = types.map((type) => fieldsOf(type, code)).find(Boolean) ?? [];
  const words: string[] = [];
  for (const field of fields) {
    const dtype = field.length === undefined ? dtypeOf(field.type, code) : undefined;
    if (!dtype || BYTES[dtype] < 4 || dtype === 'float64') break;
    const { expression, value } = guessNumber(field, sizes, code);
    if (dtype === 'float32') words.push(`0x${new Uint32Array(Float32Array.of(value).buffer)[0].toString(16)}`);
    else if (BYTES[dtype] === 4) words.push(expression);
    else words.push(...(words.length % 2 === 1 ? ['0'] : []), expression, '0');
    if (field !== fields.at(-1)) continue;
    const comment = `As 32-bit words: ${fields.map(({ name }) => name).join(', ')}.`;
    return { comment, value: `tensor([${words.join(', ')}], 'uint32')` };
  }
  return { comment: 'Put the bytes of the tiling data here.', value: "zeros(256, 'uint32')" };
}

/** The lines that make the tensors and structs, and what `launch` is given for each parameter. */
function argumentsOf(kernel: Kernel, chosen: Map<string, string>, sizes: Sizes, code: string): [string[], string[]] {
  const isWorkspace = ({ name }: Variable): boolean => /workspace/i.test(name);
  const isTiling = ({ name, type }: Variable): boolean => /tiling/i.test(name) || fieldsOf(type, code) !== undefined;
  const data = kernel.parameters.filter((one) => one.isPointer && !isWorkspace(one) && !isTiling(one));
  const outputs = guessOutputs(data, code);
  const inputs = data.filter((pointer) => !outputs.includes(pointer));
  const nameFor = createNamer([...ASCEND_NAMES, ...(sizes.product ? ['m', 'n', 'k', 'search'] : [])]);
  const lines: string[] = [];
  let seed = 0;

  /** The Matmul library's tiling. */
  function searched(): string {
    const types = [inputs[0], inputs[1], outputs[0]].map((one) =>
      one ? guessElements(one, kernel, chosen, code) : 'float16',
    );
    lines.push(...tilingLines(types, /\bSetBias\b/.test(code)));
    return 'search.GetTiling()';
  }

  function pointed(pointer: Variable): string {
    if (isWorkspace(pointer)) return `workspace(${WORKSPACE_BYTES}, 'uint8')`;
    if (isTiling(pointer) && /\bTCubeTiling\b/.test(code) && !/\bstruct\s+\w*Tiling/.test(code)) {
      return `tensor(Object.values(${searched()}), 'int32')`;
    }
    if (isTiling(pointer)) {
      const { comment, value } = tilingBehind(pointer, sizes, code);
      lines.push(`// ${comment}`);
      return value;
    }
    const dtype = guessElements(pointer, kernel, chosen, code);
    const shape = sizes.product ? shapeIn(inputs, pointer) : 'length';
    return outputs.includes(pointer) ? `empty(${shape}, '${dtype}')` : randomTensor(shape, dtype, seed++);
  }

  const names = kernel.parameters.map((parameter) => {
    const typed = { ...parameter, type: chosen.get(parameter.type) ?? parameter.type };
    const isLibrarys = !parameter.isPointer && parameter.type.endsWith('TCubeTiling');
    const value = parameter.isPointer ? pointed(parameter) : isLibrarys ? searched() : valueOf(typed, sizes, code);
    if (value === parameter.name) return value;
    const name = nameFor(parameter.name);
    lines.push(`const ${name} = ${value};`);
    return name;
  });
  return [lines, names];
}

/** `code` is the file with the headers that came with it, and no comments. */
export function kernelNotebook(file: string, kernels: readonly Kernel[], code: string, settings: Settings): string {
  const [kernel] = kernels;
  const chosen = templateArguments(kernel, code, {
    type: 'half',
    number: (one) => guessNumber(one, guessSizes(code), code).value,
  });
  const sizes = guessSizes(code, chosen);
  const { product } = sizes;
  const [lines, names] = argumentsOf(kernel, chosen, sizes, code);

  // An operator's build defines these for its kernel.
  const typeMacros = [...new Set(code.match(/\bDTYPE_[A-Z\d_]+\b/g))].filter((name) => !dtypeOf(name, code));
  const defines = new Map([...typeMacros.map((name) => [name, 'half'] as const), ...settings.defines]);
  const isMatrix = /\b(?:rows|cols)\b/.test(lines.join());
  const hasLength = product ? /\blength\b/.test([...lines, ...names].join()) : names.length > 0;
  const hasOutput = lines.some((line) => line.includes('= empty('));

  return notebookOf(
    'ascendc',
    file,
    [
      ...guessedLaunch(kernel.name),
      ...(/\bGET_TILING_DATA/.test(code)
        ? [
            '',
            'Its tiling comes from a host function. To run that too, give the whole',
            'project, with op_host and op_kernel.',
          ]
        : []),
    ],
    [
      ...compileLines(file, kernels, instanceOf(kernel, chosen), { ...settings, defines }),
      '',
      '// Guesses: the sizes, the types, the numbers, and which are outputs.',
      `const numBlocks = ${sizes.numBlocks};`,
      ...(isMatrix ? [`const rows = ${sizes.rows};`, `const cols = ${sizes.cols};`] : []),
      ...(product ? [`const [m, n, k] = [${product.m}, ${product.n}, ${product.k}];`] : []),
      ...(hasLength ? [`const length = ${isMatrix ? 'rows * cols' : sizes.length};`] : []),
      ...lines,
      '',
      `const run = launch(${['{ device, numBlocks }', 'kernel', ...names].join(', ')});`,
      '',
      ...(hasOutput ? SHOW_OUTPUTS : []),
      'timeline(run);',
    ],
  );
}
