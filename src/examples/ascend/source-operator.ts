// %% [markdown]
// # An operator project
// The project's own OpDef, InferShape and tiling function run first,
// and then its kernel. Move the length to see how the tiling follows.

// %%
import {
  compare, randn, select, show, slider, timeline,
} from 'kernelscope';
import { loadOperator } from 'kernelscope/ascendc';

const length = slider('Length', { min: 1, max: 50_000, value: 4097 });
const dtype = select('Type', ['float16', 'float32']);
const beta = slider('Beta', { min: 1, max: 4, value: 2 });

const softplus = await loadOperator('softplus');
const x = randn(length, dtype);
const run = await softplus.run([x], { attributes: { beta } });
show(run);

// %%
const expected = x.map((v) => Math.log1p(Math.exp(beta * v)) / beta);
compare(run, expected, { x, tolerance: { atol: 1e-3, rtol: 1e-3 } });
timeline(run);
