// How fast a matmul on the cube simulates, with every check on. Usage: [PYTHON=python-with-numpy] node test/bench/cube.js
import { spawnSync } from 'node:child_process';
import * as ascendc from '../../lib/ascendc.js';
import { empty, randn } from '../../lib/index.js';
import { basicMatmul } from './basic-matmul.js';
import { here, median } from './common.js';

const SIZE = 1024;

/** Multiply-adds a second: in the first launch, and in the median of the next seven. */
function rates() {
  const [a, b] = [1, 2].map((seed) => randn([SIZE, SIZE], 'float16', { seed }));
  const device = 'atlas-a2';
  const plan = { device, size: SIZE, share: [256, 256], base: [128, 256, 64], steps: [4, 4], buffers: 2 };
  const timed = () => {
    const start = performance.now();
    const options = { device, numBlocks: 16, kernelType: 'cube' };
    const { diagnostics } = ascendc.launch(options, basicMatmul(ascendc), a, b, empty([SIZE, SIZE], 'float16'), plan);
    if (diagnostics.length > 0) throw new Error(diagnostics[0].message);
    return (1000 * SIZE ** 3) / (performance.now() - start);
  };
  return [timed(), median(Array.from({ length: 7 }, timed))];
}

const giga = (rate) => `${(rate / 1e9).toFixed(2)} G`;

export function cubeRows() {
  const [first, rate] = rates();
  const ours = `${giga(rate)} multiply-adds a second (first launch ${giga(first)})`;
  const row = { work: 'A 1024³ half matmul on the cube, against NumPy', target: 'at least 10×' };
  const numpy = spawnSync(process.env.PYTHON ?? 'python3', [here('matmul-numpy.py')], { encoding: 'utf8' });
  if (numpy.status !== 0) return [{ ...row, measured: `${ours}; set PYTHON to an interpreter that has NumPy` }];
  const [theirs, version] = numpy.stdout.trim().split(' ');
  const ratio = rate / Number(theirs);
  return [
    { ...row, measured: `${ratio.toFixed(1)}×: ${ours}, NumPy ${version} ${giga(Number(theirs))}`, met: ratio >= 10 },
  ];
}

if (process.argv[1] === here('cube.js')) console.table(cubeRows());
