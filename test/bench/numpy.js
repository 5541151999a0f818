import { spawnSync } from 'node:child_process';
import { here } from './common.js';

/** A row that holds Gelu's `milliseconds` against NumPy's. `ours` is that figure in words. */
export function againstNumpy(work, times, milliseconds, ours) {
  const row = { work, target: `at least ${times}×` };
  const numpy = spawnSync(process.env.PYTHON ?? 'python3', [here('gelu-numpy.py')], { encoding: 'utf8' });
  if (numpy.status !== 0) return { ...row, measured: `${ours}; set PYTHON to an interpreter that has NumPy` };
  const [theirs, version] = numpy.stdout.trim().split(' ');
  const ratio = Number(theirs) / milliseconds;
  const measured = `${ratio.toFixed(1)}×: ${ours}, NumPy ${version} ${Number(theirs).toFixed(0)} ms`;
  return { ...row, measured, met: ratio >= times };
}
