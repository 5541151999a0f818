// %% [markdown]
// # Does a GRU's error grow over time?
// Each step feeds its rounding error to the next. The error climbs for
// as long as the state remembers, and then levels off.
//
// **Try it.** The bias of the update gate z sets the memory. At 0 the
// state forgets in a few steps, and the error is flat. At 3 it keeps
// about 95% of itself in each step, so the error starts lower and
// climbs for longer.

// %%
import {
  randn, reference, show, slider, tradeoff, uniform,
} from 'kernelscope';
import { gru } from 'kernelscope/dsp';

const memory = slider('Bias of z', {
  min: 0,
  max: 3,
  step: 0.5,
  value: 2.5,
});

const [T, B, I, H] = [60, 4, 16, 32];
const weights = (shape: number[], seed: number) =>
  uniform(shape, 'float32', { seed, low: -0.17, high: 0.17 });
// int8 biases end at 1, so z's comes in through the last three inputs,
// which are held at 2.
const steady = (i: number) => i % I >= I - 3;
const input = randn([T, B, I], 'float32').map((value, i) =>
  steady(i) ? 2 : value,
);
const layer = {
  weightG: weights([1, 3 * H, I], 1).map((value, i) =>
    i < H * I && steady(i) ? memory / 6 : value,
  ),
  weightR: weights([1, 3 * H, H], 2),
  inputBias: weights([1, 3 * H], 3),
  stateBias: weights([1, 3 * H], 4),
};
const expected = reference.gru(input, [layer]).output;

const runs = {
  'MT7004 fp32': gru(
    { device: 'mt7004', dtype: 'float32', storage: 'private' },
    input,
    [layer],
  ),
  'MT7004 fp16': gru(
    { device: 'mt7004', dtype: 'float16', storage: 'private' },
    input,
    [layer],
  ),
  'FT78NE int8': gru(
    { device: 'ft78ne', dtype: 'int8', storage: 'private' },
    input,
    [layer],
  ),
};
const step = expected
  .map((_, i) => Math.floor(i / (B * H)))
  .astype('int32');
tradeoff(runs, expected, {
  title: 'Error by time step',
  x: step,
  xLabel: 'Time step',
});

// %% [markdown]
// ## The largest error in a step

// %%
const errorAt = (values: number[], t: number) => {
  const wanted = expected.slice(t, t + 1).toArray();
  return Number(
    Math.max(
      ...wanted.map((value, i) =>
        Math.abs(values[t * B * H + i] - value),
      ),
    ).toPrecision(2),
  );
};
const [fp32, fp16, int8] = Object.values(runs).map((run) =>
  run.output.toArray(),
);
show(
  [0, 1, 3, 7, 15, 31, 59].map((t) => ({
    step: t,
    fp32: errorAt(fp32, t),
    fp16: errorAt(fp16, t),
    int8: errorAt(int8, t),
  })),
);
console.log(
  `int8 saturated ${runs['FT78NE int8'].counters.saturations} times.`,
);
