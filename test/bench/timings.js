// The modelled times beside every published one, as the table in docs/fidelity.md. It takes several minutes.
// Usage: KERNELSCOPE_SHARED=folder node test/bench/timings.js [a pattern for the rows' names]
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as ks from '../../lib/index.js';
import * as C from '../../lib/ascendc.js';
import { timingKernels } from './timing-kernels.js';

const PIPES = { vec: 'V', scalar: 'S', mte1: 'MTE1', mte2: 'MTE2', mte3: 'MTE3', mac: 'M', fixpipe: 'FIX' };
/** Scalar loops, tiny tiles on one core, and many cores at one address: the target does not count these. */
const UNCOUNTED = /case 0|UB case [78]|L1 case [67]/;

const folder = process.env.KERNELSCOPE_SHARED;
if (!folder) throw new Error('Set KERNELSCOPE_SHARED to the folder that has cases/ascend-timings.json.');
const rows = JSON.parse(readFileSync(join(folder, 'cases/ascend-timings.json'), 'utf8'));
const { timesOf } = timingKernels(ks, C);
const errors = { A2: [], 950: [] };

console.log('Each pair is published / modelled, in µs.');
for (const row of rows) {
  const chip = row.device.startsWith('atlas') ? 'A2' : '950';
  const name = `${chip} ${row.kind} ${row.variant.replace(/[:,].*/, '')}`;
  if (!new RegExp(process.argv[2] ?? '').test(name)) continue;
  const { total, pipes } = timesOf(row);
  const error = 100 * (total / row.totalUs - 1);
  if (!UNCOUNTED.test(name)) errors[chip].push(Math.abs(error));
  const pair = (published, modelled) => `${published.toFixed(0)} / ${modelled.toFixed(0)}`;
  const busy = Object.entries(row.pipesUs).flatMap(([column, published]) => {
    const pipe = PIPES[column.split('_')[1]];
    return pipe ? [`${pipe} ${pair(published, pipes[pipe])}`] : [];
  });
  console.log(
    name.padEnd(24),
    pair(row.totalUs, total).padStart(18),
    `${error.toFixed(1).padStart(6)}% `,
    busy.join(', '),
  );
}

for (const [chip, sizes] of Object.entries(errors).filter(([, { length }]) => length > 0)) {
  const mean = sizes.reduce((sum, size) => sum + size) / sizes.length;
  const within = `${sizes.filter((size) => size < 15).length} of ${sizes.length} rows within 15%`;
  console.log(`${chip}: ${within}; ${mean.toFixed(1)}% off on average, and ${Math.max(...sizes).toFixed(1)}% at most`);
}
