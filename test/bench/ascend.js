// How fast Ascend C kernels simulate. Usage: [PYTHON=python-with-numpy] node test/bench/ascend.js
import { execFileSync } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import { empty, randn } from '../../lib/index.js';
import * as C from '../../lib/ascendc.js';
import { basicMatmul } from './basic-matmul.js';
import { here, median } from './common.js';
import { againstNumpy, timeNumpy } from './numpy.js';
import { releasedCli } from './release.js';
import { SMALL_CALLS } from './small-calls.js';
import { timingKernels } from './timing-kernels.js';

/** In this process: the first launch, its memory, and the median of `repeats` launches after `warmUps` more. */
function launches(size, tileLength, repeats, warmUps = 0) {
  const x = randn(size, 'float16');
  const timed = () => {
    const start = performance.now();
    C.elementwise({ device: 'atlas-a2', tileLength }, [x], C.Gelu);
    return performance.now() - start;
  };
  const resident = process.memoryUsage.rss();
  const first = timed();
  const bytes = process.resourceUsage().maxRSS * 1024 - resident;
  Array.from({ length: warmUps }, timed);
  return { first, bytes, milliseconds: median(Array.from({ length: repeats }, timed)) };
}

/** Launches that model the time alone, each with 262,144 Mmads of 128 × 256 × 64 on 24 cores. */
const LARGE_MATMULS = {
  'basic calls'() {
    const [device, size] = ['atlas-a2', 8192];
    const plan = { device, size, share: [2048, 1536], base: [128, 256, 64], steps: [8, 4], buffers: 2 };
    const tensors = [0, 1, 2].map(() => empty([size, size], 'float16'));
    C.launch({ device, numBlocks: 24, kernelType: 'cube', values: false }, basicMatmul(C), ...tensors, plan);
  },
  'the Matmul library'() {
    timingKernels({ empty }, C).timesOf({ kind: 'cube', device: 'atlas-a2', cores: 24, variant: 'case 5' });
  },
};

/** In this process, from its start. */
function largeMatmul(way) {
  LARGE_MATMULS[way]();
  return { seconds: process.uptime(), GiB: process.resourceUsage().maxRSS / 2 ** 20 };
}

/** In this process, with the library beside `cli`: calls a second, as the median of five launches after the first. */
async function smallCalls(kernel, cli) {
  const modules = ['index.js', 'ascendc.js'].map((file) => import(new URL(file, pathToFileURL(cli))));
  const { launch, calls } = SMALL_CALLS[kernel](...(await Promise.all(modules)));
  const rate = () => {
    const start = performance.now();
    if (launch().diagnostics.length > 0) throw new Error(`The kernel for ${kernel} has findings.`);
    return (1000 * calls) / (performance.now() - start);
  };
  return median(Array.from({ length: 6 }, rate).slice(1));
}

const measure = (...job) => JSON.parse(execFileSync(process.execPath, [here('ascend.js'), ...job.map(String)]));

/** A shared machine slows by half for seconds at a time, so each side of a ratio has this many turns, in fresh processes. */
const TURNS = 9;

function numpyRow() {
  const turns = Array.from({ length: TURNS }, () => [measure(2 ** 20, 4096, 15, 10), timeNumpy()]);
  const [samples, theirs] = [0, 1].map((side) => turns.map((turn) => turn[side]));
  const [first, milliseconds] = ['first', 'milliseconds'].map((name) => median(samples.map((sample) => sample[name])));
  const ours = `${milliseconds.toFixed(0)} ms (first launch ${first.toFixed(0)} ms)`;
  return againstNumpy('Half Gelu on 1M normal values, against NumPy', 3, milliseconds, ours, theirs);
}

function smallCallsRow(kernel) {
  const samples = Array.from({ length: TURNS }, () =>
    [here('../../lib/cli.js'), releasedCli()].map((cli) => measure(kernel, cli)),
  );
  const [ours, released] = [0, 1].map((which) => median(samples.map((pair) => pair[which])));
  const thousands = (rate) => `${(rate / 1000).toFixed(0)},000`;
  return {
    work: `Small calls, against the first release: ${kernel}`,
    target: 'at least 3×',
    measured: `${(ours / released).toFixed(1)}×: ${thousands(ours)} a second, and ${thousands(released)}`,
    met: ours >= 3 * released,
  };
}

function scalingRow(what, size, tileLength) {
  const [small, large] = [size, 10 * size].map((elements) => measure(elements, tileLength, 5));
  const [time, memory] = [large.milliseconds / small.milliseconds, large.bytes / small.bytes];
  return {
    work: `Gelu, ten times the ${what}`,
    target: 'at most 12× the time and memory',
    measured: `${time.toFixed(1)}× the time, ${memory.toFixed(1)}× the memory`,
    met: time <= 12 && memory <= 12,
  };
}

function largeMatmulRow(way) {
  const { seconds, GiB } = measure(way);
  return {
    work: `The time of an 8192³ half matmul on 24 cores, in ${way}`,
    target: 'under 20 s and 2 GiB',
    measured: `${seconds.toFixed(1)} s, ${GiB.toFixed(2)} GiB`,
    met: seconds < 20 && GiB < 2,
  };
}

export const ascendRows = () => [
  numpyRow(),
  ...Object.keys(SMALL_CALLS).map(smallCallsRow),
  scalingRow('elements', 2 ** 20, 4096),
  scalingRow('tiles', 2 ** 17, 64),
  ...Object.keys(LARGE_MATMULS).map(largeMatmulRow),
];

if (process.argv[1] === here('ascend.js')) {
  const job = process.argv.slice(2);
  if (job[0] in LARGE_MATMULS) console.log(JSON.stringify(largeMatmul(job[0])));
  else if (job[0] in SMALL_CALLS) console.log(JSON.stringify(await smallCalls(...job)));
  else if (job.length > 0) console.log(JSON.stringify(launches(...job.map(Number))));
  else console.table(ascendRows());
}
