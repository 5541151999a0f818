// %% [markdown]
// # Tour 6: your own source
// Run the C++ that you ship, with the checks and charts on its own
// lines.
//
// The kernel is in the tab `twice.asc`. It is right for 8000
// elements.

// %%
import { compare, empty, linspace, slider } from 'kernelscope';
import { compile, launch } from 'kernelscope/ascendc';

const device = 'atlas-a2';
const twice = await compile('twice.asc', { device });

const n = slider('Elements', { min: 7990, max: 8010, value: 8000 });
const x = linspace(0, 10, n, 'float16');
const y = empty(n, 'float16');
const run = launch({ device, numBlocks: 4 }, twice, x, y, n);
compare(run, x.map((v) => 2 * v), { tolerance: { maxAbs: 0 } });

// %% [markdown]
// **Try it.** Move the slider to 8003. C's division drops the
// remainder, and the finding names the elements that no core
// writes. In `twice.asc`, give the last core a `count` of
// `n - first`. The first edit downloads the compiler, once.
//
// For your own work, drop a kernel, a program or an operator's
// folder on the page, and it writes a notebook that runs it.
//
// That is the tour. The **Gallery** has examples for each
// device, and a blank notebook for each.
