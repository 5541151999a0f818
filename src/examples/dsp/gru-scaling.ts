// %% [markdown]
// # When do more cores help a GRU?
// Cores divide the hidden units, but each step needs the whole state,
// so they meet twice a step. A large layer gains from every core. In a
// small one, the barriers cost more than the extra cores save.

// %%
import {
  randn, reference, sweep, timeline, uniform,
} from 'kernelscope';
import { gru } from 'kernelscope/dsp';

const [T, B, I] = [8, 1, 16];
const input = randn([T, B, I], 'float32');

function layerOf(H: number) {
  const bound = 1 / Math.sqrt(H);
  const weights = (shape: number[], seed: number) =>
    uniform(shape, 'float32', { seed, low: -bound, high: bound });
  return {
    weightG: weights([1, 3 * H, I], 1),
    weightR: weights([1, 3 * H, H], 2),
    inputBias: weights([1, 3 * H], 3),
    stateBias: weights([1, 3 * H], 4),
  };
}
const [small, large] = [layerOf(8), layerOf(128)];
const onCores = (cores: number, layer: typeof small) =>
  gru(
    { device: 'ft78ne', dtype: 'float32', coreMask: 2 ** cores - 1 },
    input,
    [layer],
  );

for (const [title, layer] of Object.entries({
  '128 hidden units': large,
  '8 hidden units': small,
})) {
  sweep(
    { cores: [1, 2, 4, 8] },
    ({ cores }) => onCores(cores, layer),
    reference.gru(input, [layer]).output,
    { title },
  );
}

// %% [markdown]
// ## Where the small layer's time goes
// One core needs no barrier. Eight have one hidden unit each, and
// mostly wait at barriers (hatched) and for DDR.

// %%
timeline({ '1 core': onCores(1, small), '8 cores': onCores(8, small) });
