import { expect, test } from 'vitest';
import { LIMITS } from '../../../src/limits.ts';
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

test.each([
  [2, 'for (let d = 16; d >= 0; d >>= 1)', '__shfl_down_sync(-1, 1, d)', LIMITS.waits],
  [1, 'for (;;)', '__syncthreads()', LIMITS.waits],
  [1024, 'for (;;)', '__syncthreads()', LIMITS.blockWaits],
])('%i threads in `%s yield* %s` are stopped on that line', async (block, loop, call, limit) => {
  const { error } = await launched(3, block, loop, `yield* ${call};`);
  expect(error).toMatchObject({ name: 'LimitError', line: 4 });
  expect(error.message).toMatch(new RegExp(`on line 4.* ${limit} times`));
});

test('each block may wait up to the limit', async () => {
  const { error } = await launched(2, 1, `for (let i = 0; i < ${LIMITS.waits}; i++) yield* __syncthreads();`);
  expect(error).toBeUndefined();
});
