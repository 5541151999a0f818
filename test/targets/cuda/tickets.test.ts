import { empty, zeros } from 'kernelscope';
import { __syncthreads, __syncwarp, __threadfence, atomicAdd, atomicCAS, atomicExch, blockIdx } from 'kernelscope/cuda';
import { gridDim, launch, shared, threadIdx } from 'kernelscope/cuda';
import { expect, test } from 'vitest';
import { checksOf, inBlock, range } from './helpers.ts';

/** Every thread writes a 1. The block that `isLast` chooses then counts them. */
function count(grid, block, isLast, fenced = true) {
  function* kernel(parts, tickets, total) {
    const last = shared('int32', 1);
    parts.set(blockIdx.x * block + threadIdx.x, 1);
    yield* __syncthreads();
    if (threadIdx.x === 0) {
      if (fenced) __threadfence();
      last.set(0, isLast(atomicAdd(tickets, 1)));
    }
    yield* __syncthreads();
    if (last.get(0)) for (const other of range(grid)) atomicAdd(total, parts.get(other * block + threadIdx.x));
  }
  return launch(
    { device: 'a100', grid, block },
    kernel,
    empty(grid * block, 'int32'),
    zeros(1, 'int32'),
    zeros(1, 'int32'),
  );
}

const byTicket = (ticket) => ticket === gridDim.x - 1;
const byIndex = () => blockIdx.x === gridDim.x - 1;

test.each([
  [2, 1],
  [7, 40],
])('of %i blocks of %i, the last must be chosen by its ticket, after a fence', (grid, block) => {
  const ignored = count(grid, block, byIndex);
  expect(ignored.diagnostics).toMatchObject([{ check: 'racecheck', severity: 'error' }]);
  expect(ignored.diagnostics[0].message).toMatch(new RegExp(`block ${grid - 1} reads.*by its ticket`));
  expect(count(grid, block, byTicket, false).diagnostics[0].message).toContain('__threadfence()');
  const mended = count(grid, block, byTicket);
  expect([mended.diagnostics, mended.outputs[2].toArray()]).toEqual([[], [grid * block]]);
});

test.each([8, 70])('the same holds among %i threads of one block', (block) => {
  function kernel(parts, tickets, usesTicket) {
    parts.set(threadIdx.x, 1);
    __threadfence();
    const ticket = atomicAdd(tickets, 1);
    if ((usesTicket ? ticket : threadIdx.x) === block - 1) range(block, (i) => parts.get(i));
  }
  const checks = (usesTicket) => checksOf(inBlock(block, kernel, zeros(block, 'int32'), zeros(1, 'int32'), usesTicket));
  expect([checks(true), checks(false)]).toEqual([[], ['racecheck']]);
});

test('a block may use the one before it only if it waits for that block’s flag', () => {
  function chain(sums, flags, waits) {
    const b = blockIdx.x;
    if (b > 0) while (atomicAdd(flags.offset(b - 1), 0) === 0 && waits);
    sums.set(b, 1 + (b > 0 ? sums.get(b - 1) : 0));
    __threadfence();
    atomicExch(flags.offset(b), 1);
  }
  const [waiting, hasty] = [true, false].map((waits) =>
    launch({ device: 'a100', grid: 4, block: 1 }, chain, empty(4, 'int32'), zeros(4, 'int32'), waits),
  );
  expect([waiting.output.toArray(), waiting.diagnostics]).toEqual([[1, 2, 3, 4], []]);
  expect(checksOf(hasty)).toEqual(['racecheck']);
});

test('a lock without a fence is told of __threadfence, and is right with it', () => {
  function kernel(total, lock, fenced) {
    while (atomicCAS(lock, 0, 1) !== 0);
    total.set(0, total.get(0) + 1);
    if (fenced) __threadfence();
    atomicExch(lock, 0);
  }
  const [bare, fenced] = [false, true].map((fence) =>
    launch({ device: 'a100', grid: 3, block: 5 }, kernel, zeros(1, 'int32'), zeros(1, 'int32'), fence),
  );
  expect(bare.diagnostics[0].message).toContain('__threadfence()');
  expect([fenced.output.toArray(), fenced.diagnostics]).toEqual([[15], []]);
});

test('only the holder of the last ticket may read or reset the counter without an atomic', () => {
  for (const use of [(tickets) => tickets.set(0, 0), (tickets) => tickets.get(0)]) {
    const kernel = (tickets, isLast) => void (isLast(atomicAdd(tickets, 1)) && use(tickets));
    const checks = (isLast) =>
      checksOf(launch({ device: 'a100', grid: 5, block: 1 }, kernel, zeros(1, 'int32'), isLast));
    expect([byTicket, byIndex, () => true].map(checks)).toEqual([[], ['racecheck'], ['racecheck']]);
  }
});

test('a kernel that does not rely on a fence runs once', () => {
  let calls = 0;
  inBlock(4, (p) => void (calls++, __threadfence(), atomicAdd(p, 1)), zeros(1, 'int32'));
  expect(calls).toBe(4);
});

test.each([
  [64, undefined, ['racecheck']],
  [32, undefined, ['racecheck']],
  [64, __syncwarp, ['racecheck']],
  [32, __syncwarp, []],
  [64, __syncthreads, []],
])('when each of %i threads fences, the one that draws the ticket must wait for all (%#)', (block, wait, checks) => {
  function* kernel(parts, tickets) {
    const last = shared('int32', 1);
    parts.set(blockIdx.x * block + threadIdx.x, 1);
    __threadfence();
    if (wait) yield* wait();
    if (threadIdx.x === 0) last.set(0, byTicket(atomicAdd(tickets, 1)));
    yield* __syncthreads();
    if (last.get(0)) range(3, (other) => parts.get(other * block + threadIdx.x));
  }
  const run = launch({ device: 'a100', grid: 3, block }, kernel, empty(3 * block, 'int32'), zeros(1, 'int32'));
  expect(checksOf(run)).toEqual(checks);
});

test('a fence after the ticket comes too late', () => {
  function kernel(parts, tickets) {
    parts.set(blockIdx.x, 1);
    const ticket = atomicAdd(tickets, 1);
    __threadfence();
    if (byTicket(ticket)) range(3, (other) => parts.get(other));
  }
  const run = launch({ device: 'a100', grid: 3, block: 1 }, kernel, empty(3, 'int32'), zeros(1, 'int32'));
  expect(run.diagnostics).toMatchObject([{ message: expect.stringContaining('__threadfence() between') }]);
});

test('a lock that is released by a plain store is told of atomicExch', () => {
  function kernel(lock) {
    while (atomicCAS(lock, 0, 1) !== 0);
    lock.set(0, 0);
  }
  const run = launch({ device: 'a100', grid: 2, block: 1 }, kernel, zeros(1, 'int32'));
  expect(run.diagnostics[0].message).toContain('atomicExch');
});
