// %% [markdown]
// # The sine of a huge number
// To find $\sin(10^{30})$ you need some 50 digits of π. `sinf` has
// them, and pays for them only when it must.
//
// Taking the remainder by 2π yourself looks cheaper, but a double's π
// has 16 digits. Near $10^{16}$ none are left. The functions here are a
// model of KML, not the vendor's code, and your own `%` takes no
// modelled time.

// %%
import { linspace, timeline, tradeoff } from 'kernelscope';
import { map, sinf } from 'kernelscope/kml';

const options = { device: 'kunpeng-920', cores: 6 } as const;
const exponent = linspace(0, 24, 6000, 'float64');
const x = exponent.map((power) => 10 ** power).astype('float32');
const expected = x.map(Math.sin);

const direct = map(options, [x], sinf);
const byHand = map(options, [x], (value) =>
  sinf(value % (2 * Math.PI)),
);
tradeoff({ 'sinf(v)': direct, 'sinf(v % 2π)': byHand }, expected, {
  title: 'The sine of v = 10ˣ',
  x: exponent,
  budget: { maxAbs: 1e-6 },
});

// %% [markdown]
// ## The slow path unbalances the cores
// Each core gets a sixth of the elements. Only core 0's are all below
// 32,768, where the short reduction ends.

// %%
timeline(direct);
