import { reference, tensor, zeros } from 'kernelscope';
import { expect, it } from 'vitest';

const shaped = (values, shape) => tensor(values, 'float32').reshape(shape);

it('matmul multiplies rows by columns', () => {
  const product = reference.matmul(shaped([1, 2, 3, 4, 5, 6], [2, 3]), shaped([7, 8, 9, 10, 11, 12], [3, 2]));
  expect([product.dtype, product.shape, product.toArray()]).toEqual(['float64', [2, 2], [58, 64, 139, 154]]);
});

it('matmul broadcasts leading axes', () => {
  const product = reference.matmul(shaped([1, 2, 3, 4], [2, 1, 1, 2]), shaped([1, 0, 0, 1, 1, 1], [3, 2, 1]));
  expect([product.shape, product.toArray()]).toEqual([
    [2, 3, 1, 1],
    [1, 2, 3, 3, 4, 7],
  ]);
});

it.each([
  [
    [2, 3],
    [2, 3],
  ],
  [[3], [3, 1]],
  [
    [2, 1, 3],
    [3, 3, 1],
  ],
])('matmul refuses %j by %j', (a, b) => {
  expect(() => reference.matmul(zeros(a, 'float32'), zeros(b, 'float32'))).toThrow(
    `[${a.join(', ')}] and [${b.join(', ')}]`,
  );
});

it('matmul agrees with the definition where rows do not fill its bands', () => {
  const [m, k, n] = [7, 3, 2];
  const a = zeros([2, m, k], 'int8').map((_, i) => (i === 22 ? NaN : i - 9));
  const b = zeros([k, n], 'int8').map((_, i) => 2 * i - 3);
  const [left, right] = [a.toArray(), b.toArray()];
  const expected = Array.from({ length: 2 * m * n }, (_, i) =>
    [0, 1, 2].reduce((sum, p) => sum + left[Math.floor(i / n) * k + p] * right[p * n + (i % n)], 0),
  );
  expect(reference.matmul(a, b).toArray()).toEqual(expected);
});
