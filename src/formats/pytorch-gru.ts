// The tensors of a torch.nn.GRU, by the names that its state dict gives them.
import { checkOptions, describe, listOf } from '../numeric/arguments.ts';
import { formatShape } from '../numeric/format.ts';
import { checkTensor, Tensor } from '../numeric/tensor.ts';
import type { GruLayer } from '../reference/gru-model.ts';

/** Pruning, weight_norm and parametrizations keep a tensor in parts: bias_ih_l0_orig, weight_hh_l0_g and the like. */
const KEY = /^(.*?)(?:parametrizations\.)?((?:weight|bias)_(?:ih|hh)_l(\d+)(?:_reverse)?)([_.].*)?$/s;
const MOST_LISTED = 6;
/** Where PyTorch, whose order is r, z, n, keeps z, r and n. */
const GATE_SOURCES = [1, 0, 2];
const OTHER_CELLS: Record<number, string> = { 1: ' That is a plain RNN.', 4: ' That is an LSTM.' };

interface Module {
  readonly prefix: string;
  /** By name without the prefix. */
  readonly tensors: Map<string, Tensor>;
  depth: number;
  /** The keys that hold only a part of a tensor, by that tensor's name. */
  readonly parts: Map<string, string>;
}

function quoted(names: readonly string[]): string {
  const shown = names.slice(0, MOST_LISTED).map(describe);
  return listOf(names.length > MOST_LISTED ? [...shown, `${names.length - MOST_LISTED} more`] : shown, 'and');
}

function findModule(stateDict: Record<string, Tensor>, prefix: string | undefined): Module {
  const modules = new Map<string, Module>();
  for (const [key, value] of Object.entries(stateDict)) {
    const [, found, name, layer, part] = KEY.exec(key) ?? [];
    if (!name) continue;
    const module = modules.get(found) ?? { prefix: found, tensors: new Map(), parts: new Map(), depth: 0 };
    if (part) module.parts.set(name, module.parts.get(name) ?? key);
    else module.tensors.set(name, checkTensor(value, `The state dict's '${key}'`));
    module.depth = Math.max(module.depth, Number(layer) + 1);
    modules.set(found, module);
  }
  if (modules.size === 0) {
    const keys = quoted(Object.keys(stateDict)) || 'no tensors';
    throw new RangeError(`The state dict has no GRU: no name ends in weight_ih_l0. It has ${keys}.`);
  }
  const only = modules.size === 1 ? [...modules.values()][0] : modules.get('');
  const module = prefix === undefined ? only : (modules.get(prefix) ?? modules.get(`${prefix}.`));
  if (module) return module;
  const problem = prefix === undefined ? 'several recurrent modules' : `no ${prefix}weight_ih_l0`;
  throw new RangeError(`The state dict has ${problem}. Pass { prefix } with one of ${quoted([...modules.keys()])}.`);
}

function tensorOf({ prefix, tensors }: Module, name: string, expected?: readonly number[]): Tensor {
  const tensor = tensors.get(name);
  if (!tensor) throw new RangeError(`The state dict lacks '${prefix}${name}', which its other tensors call for.`);
  if (!expected || String(tensor.shape) === String(expected)) return tensor;
  throw new RangeError(
    `The state dict's '${prefix}${name}' must have the shape ${formatShape(expected)}, ` +
      `but it has ${formatShape(tensor.shape)}.`,
  );
}

function hiddenSizeOf(module: Module): number {
  const { shape } = tensorOf(module, 'weight_hh_l0');
  const [rows, H] = shape;
  if (shape.length === 2 && rows === 3 * H) return H;
  throw new RangeError(
    `The state dict's '${module.prefix}weight_hh_l0' has the shape ${formatShape(shape)}, and a GRU's is [3H, H].` +
      (OTHER_CELLS[rows / H] ?? ''),
  );
}

/** One tensor for all directions, with the gates in our order. */
function stacked(directions: readonly Tensor[]): Tensor {
  const { dtype, shape, size } = directions[0];
  const readers = directions.map((tensor) => tensor.reader());
  const gate = size / 3;
  return Tensor.build(dtype, [directions.length, ...shape], (i) =>
    readers[Math.floor(i / size)](GATE_SOURCES[Math.floor((i % size) / gate)] * gate + (i % gate)),
  );
}

/**
 * The layers of a `torch.nn.GRU`, from its state dict as `loadAll` reads it: `weight_ih_l0`, `bias_hh_l0_reverse` and
 * so on. It turns PyTorch's gate order r, z, n into z, r, n, and gives a model without biases zeros for them.
 *
 * Other tensors are ignored. `prefix`, such as 'encoder.gru.', picks the module where the dict holds several.
 */
export function gruLayersFromPyTorch(stateDict: Record<string, Tensor>, options: { prefix?: string } = {}): GruLayer[] {
  const { prefix } = checkOptions(options, "gruLayersFromPyTorch's options", ['prefix']);
  if (prefix !== undefined && typeof prefix !== 'string') {
    throw new TypeError(`gruLayersFromPyTorch's prefix must be a string, but it is ${describe(prefix)}.`);
  }
  if (typeof stateDict !== 'object' || stateDict === null || stateDict instanceof Tensor) {
    throw new TypeError(
      `gruLayersFromPyTorch takes tensors by name, from loadAll(file), but got ${describe(stateDict)}.`,
    );
  }
  const module = findModule(stateDict, prefix);
  for (const [name, key] of module.parts) {
    if (module.tensors.has(name)) continue;
    throw new RangeError(
      `The state dict has ${describe(key)} in place of '${module.prefix}${name}', as a pruned or reparametrised GRU does. ` +
        `Before saving it, call prune.remove(gru, '${name}'), remove_weight_norm or remove_parametrizations.`,
    );
  }
  const names = [...module.tensors.keys()];
  const suffixes = names.some((name) => name.endsWith('_reverse')) ? ['', '_reverse'] : [''];
  const biased = names.some((name) => name.startsWith('bias'));
  const H = hiddenSizeOf(module);

  const layers: GruLayer[] = [];
  for (let i = 0; i < module.depth; i++) {
    const features = i > 0 ? suffixes.length * H : (tensorOf(module, 'weight_ih_l0').shape.at(-1) ?? 1);
    const read = (name: string, shape: number[]): Tensor =>
      stacked(suffixes.map((suffix) => tensorOf(module, `${name}_l${i}${suffix}`, shape)));
    const [weightG, weightR] = [read('weight_ih', [3 * H, features]), read('weight_hh', [3 * H, H])];
    const [inputBias, stateBias] = ['bias_ih', 'bias_hh'].map((name) =>
      biased ? read(name, [3 * H]) : Tensor.build(weightG.dtype, [suffixes.length, 3 * H], () => 0),
    );
    layers.push({ weightG, weightR, inputBias, stateBias });
  }
  return layers;
}
