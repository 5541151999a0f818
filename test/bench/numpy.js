import { spawnSync } from 'node:child_process';
import { here, median } from './common.js';

/** One process's time for Gelu's steps in NumPy. Undefined if there is no NumPy. */
export function timeNumpy() {
  const { status, stdout } = spawnSync(process.env.PYTHON ?? 'python3', [here('gelu-numpy.py')], { encoding: 'utf8' });
  if (status !== 0) return undefined;
  const [milliseconds, version] = stdout.trim().split(' ');
  return { milliseconds: Number(milliseconds), version };
}

/** A row that holds Gelu's `milliseconds` against the median of `theirs`, from `timeNumpy`. `ours` is that figure in words. */
export function againstNumpy(work, times, milliseconds, ours, theirs = [timeNumpy()]) {
  const row = { work, target: `at least ${times}×` };
  if (!theirs[0]) return { ...row, measured: `${ours}; set PYTHON to an interpreter that has NumPy` };
  const numpy = median(theirs.map((each) => each.milliseconds));
  const ratio = numpy / milliseconds;
  const measured = `${ratio.toFixed(1)}×: ${ours}, NumPy ${theirs[0].version} ${numpy.toFixed(0)} ms`;
  return { ...row, measured, met: ratio >= times };
}
