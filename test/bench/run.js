// Every benchmark, one after another, on the built product. Run it on an idle machine: `npm run bench`.
import { spawnSync } from 'node:child_process';
import { cpus } from 'node:os';
import { fileURLToPath } from 'node:url';
import { executablePath } from '../browser/chromium.js';
import { ascendRows } from './ascend.js';
import { printRow } from './common.js';
import { cubeRows } from './cube.js';
import { cudaRows } from './cuda.js';
import { dataRows } from './data.js';
import { dspRows } from './dsp.js';
import { fuzzRows } from './fuzz.js';
import { tbeRows } from './tbe.js';

console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}\n`);

for (const rowsOf of [ascendRows, cubeRows, tbeRows, dspRows, cudaRows, dataRows, fuzzRows]) rowsOf().forEach(printRow);

console.log(executablePath ? '' : '\nSKIPPED the page: Chromium is not on PATH.');
for (const script of executablePath ? ['page.js', 'first-launch.js', 'timeline.js', 'compiler.js'] : []) {
  const { status } = spawnSync(process.execPath, [fileURLToPath(new URL(script, import.meta.url))], {
    stdio: 'inherit',
  });
  if (status !== 0) process.exitCode = 1;
}
