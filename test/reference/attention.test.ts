// The figures are NumPy's: attention with its keys repeated for each head, and the rotations as complex products.
import { reference, tensor, zeros } from 'kernelscope';
import { describe, expect, it } from 'vitest';

/** Element i is (i · step % 11 − 5) / 4. */
const pattern = (shape, step) => zeros(shape, 'float32').map((_, i) => (((i * step) % 11) - 5) / 4);
const near = (values) => values.map((value) => expect.closeTo(value, 8));

describe('attention', () => {
  const [q, k, v] = [pattern([4, 2, 3], 7), pattern([2, 3, 3], 5), pattern([2, 3, 2], 3)];

  // prettier-ignore
  it.each([
    [{}, [-0.526801389, 0.223198611, -0.462501812, 0.287498188, -0.456130478, 0.293869522, -0.450013516, 0.299986484,
      0.481446098, -0.84176916, 0.475185568, -0.741331366, 0.470070286, -0.602421189, 0.466680041, -0.419367253]],
    [{ scale: 2, causal: true }, [-1.25, -0.5, 0.244609596, 0.994609596, -1.25, -0.5, 0.243085642, 0.993085642,
      0.5, 1.25, -0.413823223, 0.336176777, 0.5, 1.25, 0.350996347, 1.100996347]],
    [{ causal: 'bottom-right' }, [-0.472948446, 0.277051554, -0.462501812, 0.287498188, -0.004558807, 0.745441193,
      -0.450013516, 0.299986484, -0.341223227, 0.408776773, 0.475185568, -0.741331366, -0.079972656, 0.670027344,
      0.466680041, -0.419367253]],
  ] as const)('of four heads on two of keys, with %j', (options, expected) => {
    const result = reference.attention(q, k, v, options);
    expect([result.shape, result.toArray()]).toEqual([[4, 2, 2], near(expected)]);
  });

  it('gives each batch and head what it gives them alone', () => {
    const [queries, keys, values] = [pattern([2, 4, 2, 3], 7), pattern([2, 2, 3, 3], 5), pattern([3, 2], 3)];
    const at = (x, batch, head) =>
      x
        .slice(batch, batch + 1)
        .slice(head, head + 1, 1)
        .reshape(x.shape.slice(2));
    expect(at(reference.attention(queries, keys, values), 1, 1).toArray()).toEqual(
      reference.attention(at(queries, 1, 1), at(keys, 1, 0), values).toArray(),
    );
  });

  it('does not overflow on large scores', () => {
    const column = (values) => tensor(values, 'float32').reshape([-1, 1]);
    expect(reference.attention(column([100]), column([100, 99]), column([3, 7])).toArray()).toEqual([3]);
  });

  it('refuses shapes and options that make no sense', () => {
    expect(() => reference.attention(q, k, v, { isCausal: true } as never)).toThrow(/scale, causal, and not isCausal/);
    expect(() => reference.attention(q, v, v)).toThrow('[4, 2, 3], [2, 3, 2], [2, 3, 2]');
    expect(() => reference.attention(q, pattern([3, 3, 3], 1), v)).toThrow(/divide those of q/);
    expect(() => reference.attention(pattern([2, 3], 1), k, v)).toThrow(/divide those of q/);
    expect(() => reference.attention(q, k, v, { causal: 1 as never })).toThrow(/true, false or 'bottom-right'/);
    expect(() => reference.attention(pattern([2, 4, 3], 1), k, v, { causal: 'bottom-right' })).toThrow(
      /would see none/,
    );
  });
});

describe('rotaryEmbedding', () => {
  const x = pattern([2, 4], 7);

  it('pairs the two halves of a row', () => {
    expect(reference.rotaryEmbedding(x, { base: 100, offset: 3 }).toArray()).toEqual(
      near([1.308050625, 0.108267986, 0.318596238, 1.341930715, 0.59339159, -0.690795746, -0.842844245, -0.292063757]),
    );
  });

  it('or neighbours', () => {
    expect(reference.rotaryEmbedding(x, { interleaved: true }).toArray()).toEqual(
      near([-1.25, 0.5, -0.5, 1.25, 0.766178815, -0.194858983, 0.99995, 0.009999833]),
    );
  });

  it.each([
    // Position 0 is left alone. At position 1, the first pair turns a quarter and the second a half.
    [false, [1, 1, 0, -1], [0, 0, 1, 0], [-11, -10, 9, -12]],
    [true, [1, 1, 0, -1], [0, 0, 1, 0], [-10, 9, -11, -12]],
    [false, [1, 1, 1, 1, 0, -1, 0, -1], [0, 0, 0, 0, 1, 0, 1, 0], [-11, -10, 9, -12]],
  ])('takes tables that broadcast over heads (interleaved: %s)', (interleaved, cosines, sines, turned) => {
    const [cos, sin] = [cosines, sines].map((values) => tensor(values, 'float16').reshape([2, 1, -1]));
    const heads = zeros([2, 2, 4], 'float32').map((_, i) => i + 1);
    const result = reference.rotaryEmbedding(heads, { interleaved, cos, sin }).toArray();
    expect(result.slice(0, 12)).toEqual([1, 2, 3, 4, 5, 6, 7, 8, ...turned]);
  });

  it('refuses an odd row, half of the tables, and tables that do not fit', () => {
    expect(() => reference.rotaryEmbedding(pattern([2, 3], 1))).toThrow(/even length/);
    expect(() => reference.rotaryEmbedding(x, { cos: x })).toThrow(/sin must be a Tensor/);
    expect(() => reference.rotaryEmbedding(x, { cos: x, sin: pattern([3, 4], 1) })).toThrow(/must broadcast/);
    expect(() => reference.rotaryEmbedding(x, { cos: x, sin: x, base: 5 })).toThrow(/either/);
  });
});
