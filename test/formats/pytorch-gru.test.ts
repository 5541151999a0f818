import { expect, it } from 'vitest';
import { gruLayersFromPyTorch } from '../../src/formats/pytorch-gru.ts';
import { full } from '../../src/numeric/create.ts';

const dict = (...keys) =>
  Object.fromEntries(keys.map((key) => [key, full(key.includes('bias') ? [3] : [3, 1], 1, 'float32')]));
const WEIGHTS = ['gru.weight_ih_l0', 'gru.weight_hh_l0'];

it.each([
  ['pruned biases', 'gru.bias_ih_l0_orig', 'gru.bias_ih_l0_mask', 'gru.bias_hh_l0_orig', 'gru.bias_hh_l0_mask'],
  ['a pruned last layer', 'gru.weight_ih_l1_orig', 'gru.weight_hh_l1_orig'],
  ['a pruned backward direction', 'gru.weight_ih_l0_reverse_orig', 'gru.weight_hh_l0_reverse_orig'],
  ['weight_norm', 'gru.weight_ih_l1_g', 'gru.weight_ih_l1_v'],
  ['a parametrization', 'gru.parametrizations.bias_ih_l0.original', 'gru.parametrizations.bias_hh_l0.original'],
])('refuses a GRU with %s, and names the key', (_, ...keys) => {
  expect(() => gruLayersFromPyTorch(dict(...WEIGHTS, ...keys))).toThrow(`has '${keys[0]}' in place of`);
});

it('reads a GRU beside a pruned one, and one that keeps a mask beside its whole weights', () => {
  const keys = [...WEIGHTS, 'gru.weight_hh_l0_mask', 'other.weight_ih_l0_orig'];
  expect(gruLayersFromPyTorch(dict(...keys), { prefix: 'gru' })).toHaveLength(1);
  expect(() => gruLayersFromPyTorch(dict(...keys))).toThrow(/several recurrent modules/);
});
