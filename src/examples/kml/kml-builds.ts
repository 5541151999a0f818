// %% [markdown]
// # KML: link the fast build or the precise one?
// The fast build works in float and is a few ULP off. The precise one
// works in double and rounds once.
//
// These are a model of the two builds, with our own polynomials. The
// vendor's errors and times will differ.

// %%
import { compare, linspace, select, tradeoff } from 'kernelscope';
import {
  atanf, cosf, expf, logf, map, sinf, tanf,
} from 'kernelscope/kml';

const FUNCTIONS = {
  sinf: { call: sinf, ideal: Math.sin, from: -10 },
  cosf: { call: cosf, ideal: Math.cos, from: -10 },
  tanf: { call: tanf, ideal: Math.tan, from: -10 },
  atanf: { call: atanf, ideal: Math.atan, from: -10 },
  expf: { call: expf, ideal: Math.exp, from: -10 },
  logf: { call: logf, ideal: Math.log, from: 0.01 },
};
const name = select('Function', [
  'sinf',
  'cosf',
  'tanf',
  'atanf',
  'expf',
  'logf',
]);
const { call, ideal, from } = FUNCTIONS[name];

const x = linspace(from, 10, 65536, 'float32');
const expected = x.map(ideal);
const fast = map(
  { device: 'kunpeng-920', cores: 4, build: 'fast' },
  [x],
  call,
);
const precise = map(
  { device: 'kunpeng-920', cores: 4, build: 'precise' },
  [x],
  call,
);
tradeoff({ fast, precise }, expected, { x, budget: { maxUlp: 1 } });

// %% [markdown]
// ## Where the fast build errs
// Each argument is first brought into one short interval. For the sine
// and its kin, the errors repeat with it.

// %%
compare(fast, expected, {
  title: `${name}, fast build`,
  x,
  tolerance: { maxUlp: 4 },
});
