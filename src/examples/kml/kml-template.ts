// %% [markdown]
// # Blank KML loop
// One call of `f` for each element, split over the cores of a
// Kunpeng 920. Put your own maths in `f`.
//
// The functions and their times are a model of KML's two builds, not
// the vendor's code.

// %%
import { compare, linspace, select, timeline } from 'kernelscope';
import { expf, map, sinf } from 'kernelscope/kml';

function f(x: number) {
  return expf(-x) * sinf(4 * x);
}

const build = select('Build', ['fast', 'precise']);
const x = linspace(0, 6, 50_000, 'float32');
const run = map({ device: 'kunpeng-920', cores: 4, build }, [x], f);

const expected = x.map(
  (value) => Math.exp(-value) * Math.sin(4 * value),
);
compare(run, expected, { x, tolerance: { maxAbs: 1e-6 } });
timeline(run);
