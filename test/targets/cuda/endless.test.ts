import { expect, test } from 'vitest';
import { LIMITS } from '../../../src/limits.ts';
import { lowerLimits } from '../../limits/lower.ts';
import { lines, run } from '../../notebook/run.ts';

const launched = (grid, block, ...body) =>
  run(
    lines(
      "import { __shfl_down_sync, __syncthreads, launch } from 'kernelscope/cuda';",
      `launch({ device: 'a100', grid: ${grid}, block: ${block} }, function* () {`,
      ...body,
      '});',
    ),
  );

/** The real limits over 256. */
const LOWERED = { waits: LIMITS.waits / 256, blockWaits: LIMITS.blockWaits / 256 };

test.each([
  [2, 'for (let d = 16; d >= 0; d >>= 1)', '__shfl_down_sync(-1, 1, d)', 'waits'],
  [1, 'for (;;)', '__syncthreads()', 'waits'],
  [1024, 'for (;;)', '__syncthreads()', 'blockWaits'],
])('%i threads in `%s yield* %s` are stopped on that line', async (block, loop, call, limit) => {
  lowerLimits(LOWERED);
  const { error } = await launched(3, block, loop, `yield* ${call};`);
  expect(error).toMatchObject({ name: 'LimitError', line: 4 });
  expect(error.message).toMatch(new RegExp(`on line 4.* ${LOWERED[limit]} times`));
});

test('each block may wait up to the limit', async () => {
  lowerLimits(LOWERED);
  const { error } = await launched(2, 1, `for (let i = 0; i < ${LOWERED.waits}; i++) yield* __syncthreads();`);
  expect(error).toBeUndefined();
});
