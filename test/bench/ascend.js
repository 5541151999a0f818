// How fast Ascend C kernels simulate. Usage: [PYTHON=python-with-numpy] node test/bench/ascend.js
import { execFileSync, spawnSync } from 'node:child_process';
import { empty, linspace } from '../../lib/index.js';
import * as C from '../../lib/ascendc.js';
import { basicMatmul } from './basic-matmul.js';
import { here, median } from './common.js';
import { timingKernels } from './timing-kernels.js';

/** In this process: the first launch, the median of the next `repeats`, and the memory that the first took. */
function launches(size, tileLength, repeats) {
  const x = linspace(-6, 6, size, 'float16');
  const timed = () => {
    const start = performance.now();
    C.elementwise({ device: 'atlas-a2', tileLength }, [x], C.Gelu);
    return performance.now() - start;
  };
  const resident = process.memoryUsage.rss();
  const first = timed();
  const bytes = process.resourceUsage().maxRSS * 1024 - resident;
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

const measure = (...job) => JSON.parse(execFileSync(process.execPath, [here('ascend.js'), ...job.map(String)]));

function numpyRow() {
  const { first, milliseconds } = measure(2 ** 20, 4096, 15);
  const ours = `${milliseconds.toFixed(0)} ms (first launch ${first.toFixed(0)} ms)`;
  const row = { work: 'Half Gelu on 1M elements, against NumPy', target: 'at least 2×' };
  const numpy = spawnSync(process.env.PYTHON ?? 'python3', [here('gelu-numpy.py')], { encoding: 'utf8' });
  if (numpy.status !== 0) return { ...row, measured: `${ours}; set PYTHON to an interpreter that has NumPy` };
  const [theirs, version] = numpy.stdout.trim().split(' ');
  const ratio = Number(theirs) / milliseconds;
  const measured = `${ratio.toFixed(1)}×: ${ours}, NumPy ${version} ${Number(theirs).toFixed(0)} ms`;
  return { ...row, measured, met: ratio >= 2 };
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
  scalingRow('elements', 2 ** 20, 4096),
  scalingRow('tiles', 2 ** 17, 64),
  ...Object.keys(LARGE_MATMULS).map(largeMatmulRow),
];

if (process.argv[1] === here('ascend.js')) {
  const job = process.argv.slice(2);
  if (job[0] in LARGE_MATMULS) console.log(JSON.stringify(largeMatmul(job[0])));
  else if (job.length > 0) console.log(JSON.stringify(launches(...job.map(Number))));
  else console.table(ascendRows());
}
