// The starter notebook for a CUDA kernel with no main.
import { key } from '../../../numeric/literals.ts';
import { fieldsOf, type Kernel, type Variable, vectorOf } from '../declarations.ts';
import { guessFloat } from '../guesses.ts';
import { compileLines, type Settings } from '../settings.ts';
import { instanceOf, templateArguments } from '../templates.ts';
import { createNamer, guessedLaunch, notebookOf, objectOf, randomTensor, SHOW_OUTPUTS } from '../typescript.ts';
import { AXES, axesOf } from './block.ts';
import { countOf, shapeOf } from './extent.ts';
import { type Plan, planLaunch } from './plan.ts';

const OWN_NAMES = ['block', 'grid', 'sharedBytes', 'Math'];

/** A number for a template: the side of a tile, the threads of a block, or else the items of a thread. */
function guessConstant({ name }: Variable, { body, templateParameters }: Kernel): number {
  const has = (wanted: string): boolean => templateParameters.some((one) => one.name === wanted);
  // The usual tiles of a matmul whose threads each compute TM × TN elements.
  if (has('TM') && /^(?:B[MNK]|T[MN])$/.test(name)) return /B[MN]/.test(name) ? (has('TN') ? 128 : 64) : 8;
  if (!/tile|block|thread|dim|size|^b[mnk]$/i.test(name) || /per_?thread/i.test(name)) return 4;
  return Math.max(axesOf('threadIdx', body), axesOf('blockIdx', body)) > 1 ? 16 : 256;
}

/** A parameter by itself, or a struct's fields under their paths. */
function leavesOf(parameter: Variable, code: string): Variable[] {
  // A parameter that is declared as an array is a pointer.
  if (parameter.isPointer || parameter.length !== undefined) return [{ ...parameter, isPointer: true }];
  const { lanes } = vectorOf(parameter.type, code);
  const components =
    lanes > 1 &&
    [...'xyzw'.slice(0, lanes)].map((name) => ({ name, type: parameter.type.slice(0, -1), isPointer: false }));
  const fields = components || fieldsOf(parameter.type, code);
  return fields?.map((field) => ({ ...field, name: `${parameter.name}.${field.name}` })) ?? [parameter];
}

/** Uninitialised if the kernel only stores to it, so that an element which it misses is found. */
function tensorOf(pointer: Variable, plan: Plan, code: string, seed: number): string {
  const { extent, isRead, isStored, isUpdated, escapes } = plan.pointers.get(pointer)!;
  const { dtype = 'float32', lanes } = vectorOf(pointer.type, code);
  const shape = shapeOf(extent, lanes);
  if (isStored && !isRead && !isUpdated && !escapes && !plan.skipsElements) return `empty(${shape}, '${dtype}')`;
  const isResult = isStored || isUpdated || (escapes && /out|dst|result/i.test(pointer.name));
  return isResult && !isRead ? `zeros(${shape}, '${dtype}')` : randomTensor(shape, dtype, seed);
}

const dim3Of = (sides: readonly (string | number)[]): string =>
  sides.length > 1 ? objectOf(sides.map((side, i) => `${AXES[i]}: ${side}`)) : String(sides[0] ?? 1);

/** `code` is the file with the headers that came with it, and no comments. */
export function cudaNotebook(file: string, kernels: readonly Kernel[], code: string, settings: Settings): string {
  const [kernel] = kernels;
  const chosen = templateArguments(kernel, code, { type: 'float', number: (one) => guessConstant(one, kernel) });
  const parameters = kernel.parameters.map((one) => ({ ...one, type: chosen.get(one.type) ?? one.type }));
  const leaves = parameters.map((parameter) => leavesOf(parameter, code));
  const nameFor = createNamer(OWN_NAMES);
  const names = new Map(leaves.flat().map((leaf) => [leaf, nameFor(leaf.name)]));
  const plan = planLaunch({ kernel, code, chosen, names, nameFor });

  let seed = 0;
  const valueOf = (leaf: Variable): string => {
    if (leaf.isPointer) return tensorOf(leaf, plan, code, seed++);
    return leaf.type === 'bool' ? 'false' : guessFloat(leaf.name);
  };
  const values = [...names].filter(([, name]) => !plan.numbers.has(name)).map(([leaf, name]) => [name, valueOf(leaf)]);
  const passed = leaves.map((own, i) =>
    own[0]?.name === parameters[i].name
      ? names.get(own[0])
      : objectOf(own.map((leaf) => `${key(leaf.name.split('.')[1])}: ${names.get(leaf)}`)),
  );
  const shape = [
    ['block', dim3Of(plan.block)],
    ['grid', dim3Of(plan.grid.map(countOf))],
    ...(plan.sharedBytes ? [['sharedBytes', plan.sharedBytes]] : []),
  ];
  const declare = ([name, value]: readonly (string | number)[]): string => `const ${name} = ${value};`;
  const hasOutput = [...plan.pointers.values()].some((use) => use.isStored || use.isUpdated);

  return notebookOf('cuda', file, guessedLaunch(kernel.name), [
    ...compileLines(file, kernels, instanceOf(kernel, chosen), settings),
    '',
    '// Guesses: the sizes, the numbers, the grid and the block.',
    ...[...plan.numbers, ...values].map(declare),
    '',
    ...shape.map(declare),
    `const run = launch(${[`{ device, ${shape.map(([name]) => name).join(', ')} }`, 'kernel', ...passed].join(', ')});`,
    '',
    ...(hasOutput ? SHOW_OUTPUTS : []),
    'timeline(run);',
  ]);
}
