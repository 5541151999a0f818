import { checkTensor, Tensor } from '../numeric/tensor.ts';
import { checkOptions, finite, shapeText } from './arguments.ts';
import { softmax } from './normalisations.ts';
import { matmul } from './products.ts';

function flag(value: unknown, what: string): boolean {
  if (value === undefined || typeof value === 'boolean') return value ?? false;
  throw new TypeError(`${what} must be true or false, but it is ${String(value)}.`);
}

/** The matrix of `x` that serves a head of q. Along an axis where `x` is shorter, neighbouring heads share one. */
function matrixFor(x: Tensor, heads: readonly number[], head: number): Tensor {
  const own = x.shape.slice(0, -2);
  let [matrix, stride] = [0, 1];
  for (let back = 1; back <= own.length; back++) {
    const [length, wanted] = [own.at(-back)!, heads.at(-back)!];
    matrix += Math.floor((head % wanted) / (wanted / length)) * stride;
    [head, stride] = [Math.floor(head / wanted), stride * length];
  }
  const shape = x.shape.slice(-2);
  return x
    .reshape([stride, ...shape])
    .slice(matrix, matrix + 1)
    .reshape(shape);
}

/**
 * softmax(scale · q·kᵀ)·v, for q [..., L, D], k [..., S, D] and v [..., S, Dv]. The result is [..., L, Dv].
 *
 * Leading axes are batches and heads. k and v may have fewer heads than q, as in grouped-query attention. `scale` is
 * 1/√D by default. With `causal`, query i sees keys 0 to i, as in PyTorch. With 'bottom-right' it sees keys 0 to
 * i + S − L, as in decoding from a cache.
 */
export function attention(
  q: Tensor,
  k: Tensor,
  v: Tensor,
  options: { scale?: number; causal?: boolean | 'bottom-right' } = {},
): Tensor {
  Object.entries({ q, k, v }).forEach(([name, x]) => checkTensor(x, `reference.attention's ${name}`));
  checkOptions(options, "reference.attention's options", ['scale', 'causal']);
  const heads = q.shape.slice(0, -2);
  const [[queries, depth], [keys, keyDepth], [values, width]] = [q, k, v].map(({ shape }) => shape.slice(-2));
  const serves = ({ shape }: Tensor): boolean =>
    shape.length >= 2 && shape.slice(0, -2).every((length, axis) => q.shape.at(axis - shape.length)! % length === 0);
  if (![q, k, v].every(serves) || depth !== keyDepth || keys !== values || keys === 0) {
    throw new RangeError(
      'reference.attention needs q [..., L, D], k [..., S, D] and v [..., S, Dv], where S is not 0 and the leading ' +
        `lengths of k and v divide those of q, but they are ${[q, k, v].map(({ shape }) => shapeText(shape)).join(', ')}.`,
    );
  }
  const scale = finite(options.scale ?? 1 / Math.sqrt(depth), "reference.attention's scale");
  const { causal = false } = options;
  if (typeof causal !== 'boolean' && causal !== 'bottom-right') {
    throw new TypeError(`reference.attention's causal is true, false or 'bottom-right', not ${String(causal)}.`);
  }
  /** How far past its own position a query sees. */
  const ahead = causal === 'bottom-right' ? keys - queries : causal ? 0 : Infinity;
  if (ahead < 0) {
    throw new RangeError(`With 'bottom-right', the first of ${queries} queries would see none of the ${keys} keys.`);
  }

  const attend = (head: number): Float64Array => {
    const scores = matmul(matrixFor(q, heads, head), matrixFor(k, heads, head).transpose());
    const masked = scores.map((score, i) => (i % keys > Math.floor(i / keys) + ahead ? -Infinity : scale * score));
    return matmul(softmax(masked), matrixFor(v, heads, head)).values();
  };
  const size = queries * width;
  let result: Float64Array;
  return Tensor.build('float64', [...heads, queries, width], (index) => {
    if (index % size === 0) result = attend(index / size);
    return result[index % size];
  });
}

/** Reads a table that broadcasts against `x`, by the flat index of an element of `x`. */
function tableReader(
  table: Tensor,
  name: string,
  x: Tensor,
  pairOf: (column: number) => number,
): (i: number) => number {
  const { shape } = checkTensor(table, `reference.rotaryEmbedding's ${name}`);
  const [depth, columns] = [x.shape.at(-1)!, shape.at(-1)!];
  const fits = shape.slice(0, -1).every((length, axis) => [1, x.shape.at(axis - shape.length)].includes(length));
  if (!fits || shape.length > x.shape.length || (columns !== depth && columns !== depth / 2)) {
    throw new RangeError(
      `reference.rotaryEmbedding's ${name} must broadcast against ${shapeText(x.shape)}, with ${depth} or ` +
        `${depth / 2} columns, but it is ${shapeText(shape)}.`,
    );
  }
  const read = table.reader();
  return (index) => {
    let at = columns === depth ? index % depth : pairOf(index % depth);
    for (let back = 2, stride = columns, rest = Math.floor(index / depth); back <= shape.length; back++) {
      at += (rest % shape.at(-back)!) * stride;
      [rest, stride] = [Math.floor(rest / x.shape.at(-back)!), stride * shape.at(-back)!];
    }
    return read(at);
  };
}

/**
 * Rotary position embedding of x [..., S, D]: each pair (a, b) of a row becomes (a·cos − b·sin, b·cos + a·sin).
 *
 * Pair i is columns i and i + D/2, as in GPT-NeoX, or with `interleaved` 2i and 2i + 1, as in GPT-J. In row s its angle
 * is (offset + s) · base^(−2i/D), with a base of 10,000 by default. Or pass the tables `cos` and `sin` that the kernel
 * gets: they broadcast against x, with one column for each pair or for each element.
 */
export function rotaryEmbedding(
  x: Tensor,
  options: { interleaved?: boolean; base?: number; offset?: number; cos?: Tensor; sin?: Tensor } = {},
): Tensor {
  const { shape } = checkTensor(x, "reference.rotaryEmbedding's input");
  checkOptions(options, "reference.rotaryEmbedding's options", ['interleaved', 'base', 'offset', 'cos', 'sin']);
  const [rows, depth] = [shape.at(-2) ?? 1, shape.at(-1) ?? 1];
  if (depth % 2 !== 0) {
    throw new RangeError(`reference.rotaryEmbedding needs a last axis of even length, but got ${shapeText(shape)}.`);
  }
  const hasTables = options.cos !== undefined || options.sin !== undefined;
  if (hasTables && (options.base !== undefined || options.offset !== undefined)) {
    throw new TypeError('reference.rotaryEmbedding takes either cos and sin, or base and offset.');
  }
  const interleaved = flag(options.interleaved, "reference.rotaryEmbedding's interleaved");
  const base = finite(options.base ?? 10_000, "reference.rotaryEmbedding's base");
  if (base <= 0) throw new RangeError(`reference.rotaryEmbedding's base must be above 0, but it is ${base}.`);
  const offset = finite(options.offset ?? 0, "reference.rotaryEmbedding's offset");

  const apart = interleaved ? 1 : depth / 2;
  const pairOf = (column: number): number => (interleaved ? column >> 1 : column % apart);
  const angle = (i: number): number =>
    (offset + (Math.floor(i / depth) % rows)) * base ** ((-2 * pairOf(i % depth)) / depth);
  const [cos, sin] = (['cos', 'sin'] as const).map((name) =>
    hasTables ? tableReader(options[name]!, name, x, pairOf) : (i: number): number => Math[name](angle(i)),
  );
  const read = x.reader();
  return x.map((value, i) => {
    const isFirst = i % (2 * apart) < apart;
    return value * cos(i) + (isFirst ? -read(i + apart) : read(i - apart)) * sin(i);
  });
}
