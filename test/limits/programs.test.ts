// Both sides of the limits on compiled code as it runs. Each source takes what to do as arguments, so it is compiled once.
import { zeros } from 'kernelscope';
import { describe, expect, it } from 'vitest';
import { AddressSpace } from '../../src/compiler/runtime/address-space.ts';
import { LIMITS } from '../../src/limits.ts';
import { runProgram } from '../../src/targets/ascend/source/program.ts';
import { AddressSpace as CudaAddressSpace } from '../../src/targets/cuda/memory/address-space.ts';
import { workspaceOf } from '../compiler/workspace.ts';
import { codesOf, kernelOf, programOf } from '../targets/cuda/source/helpers.ts';
import { firmwareOf } from '../targets/dsp/firmware.ts';
import { lowerLimits } from './lower.ts';

const [KiB, MiB] = [2 ** 10, 2 ** 20];

/** A loop is watched for this many passes after its limit, before it is stopped. */
const WATCHED_PASSES = 2 ** 20;

const MAIN = `#include <cstdio>
#include <cstdlib>
#include <cstring>
#define WHEN(word) if (!strcmp(words[1], word))
int main(int, char** words) {
  const int n = atoi(words[2]);
  void* device;`;

describe('an Ascend program', () => {
  const SOURCE = `#include "kernel_operator.h"
#include "acl/acl.h"
__global__ __vector__ void nothing() {}
int Second() { return 0; }
int WithStack(int bytes) { volatile char room[bytes]; return Second(); }
${MAIN}
  WHEN("launch") for (int i = 0; i < n; i++) nothing<<<1, 0, 0>>>();
  WHEN("loop") for (int i = 0; i < n; i++) {}
  WHEN("loop twice") for (int round = 0; round < 3; round++) { for (int i = 0; i < n; i++) {} nothing<<<1, 0, 0>>>(); }
  WHEN("print") printf("%*d", n, 0);
  WHEN("write") { FILE* file = fopen("out.bin", "w"); fprintf(file, "%*d", n, 0); fclose(file); }
  WHEN("stack") return WithStack(n);
  WHEN("malloc") return malloc(n) == nullptr;
  WHEN("new") return new char[n] == nullptr;
  WHEN("allocate") return aclrtMalloc(&device, n, ACL_MEM_MALLOC_HUGE_FIRST);
  WHEN("allocate twice") for (int bytes : {1024, n}) aclrtMalloc(&device, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
}`;
  const start = (what, n) =>
    runProgram(workspaceOf({ 'k.asc': SOURCE }), 'k.asc', { device: 'atlas-a2', args: [what, String(n)] });

  it.each([
    ['launch', {}, 1000, 1001, '1000 launches, which is the limit'],
    ['loop', { hostLoopPasses: MiB }, MiB, MiB + WATCHED_PASSES + 1, `${MiB} passes through loops, which is the limit`],
    ['loop twice', { hostLoopPasses: MiB }, MiB - 1, MiB + WATCHED_PASSES + 1, 'host code between two launches'],
    ['print', { printedBytes: KiB }, KiB, KiB + 1, 'printed 1 KiB, which is the limit'],
    ['write', { tensorBytes: KiB }, KiB, KiB + 1, 'the limit is 1 KiB'],
    ['stack', {}, 8 * MiB - 65 * KiB, 8 * MiB, 'The stack overflows: it has 8 MiB'],
    ['new', {}, 2038 * MiB, 2047 * MiB, 'used up its 2 GiB of memory'],
    ['allocate', { tensorBytes: KiB }, KiB, KiB + 1, 'the limit for one allocation is 1 KiB'],
    ['allocate twice', { deviceBytes: 2 * KiB }, KiB, KiB + 1, 'device memory, and the limit is 2 KiB'],
  ])('may %s up to the limit %j', async (what, limits, most, past, words) => {
    // The compiler's own files are held to `tensorBytes` too.
    await start('', 0);
    lowerLimits(limits);
    expect((await start(what, most)).exitCode).toBe(0);
    await expect(start(what, past)).rejects.toThrow(words);
  });

  it('gets from malloc what its stack and its variables leave of its memory, and then a null pointer', async () => {
    const rest = LIMITS.programBytes - LIMITS.stackBytes;
    expect((await start('malloc', rest - MiB)).exitCode).toBe(0);
    expect((await start('malloc', rest)).exitCode).toBe(1);
  });

  it('has addresses for about 6,000 allocations at a time', () => {
    const space = new AddressSpace();
    const reserve = (count) => Array.from({ length: count }, () => space.reserve({ bytes: 32 }));
    expect(new Set(reserve(5800)).size).toBe(5800);
    expect(() => reserve(200)).toThrow(/no room .* allocations that are not freed/);
  });
});

describe('a CUDA program', () => {
  const SOURCE = `__global__ void store(int* to, int value) { *to = value; }
${MAIN}
  int *some[80], sum = 0;
  cudaMalloc(&device, 1024);
  WHEN("launch") for (int i = 0; i < n; i++) store<<<1, 1>>>((int*)device, i);
  WHEN("allocate") return cudaMalloc(&device, n);
  WHEN("allocate twice") return cudaMalloc(&device, n);
  WHEN("read managed") { cudaMallocManaged(some, n); store<<<1, 1>>>(some[0], 1); sum = *some[0]; }
  WHEN("read the oldest") {
    for (int i = 0; i < n; i++) cudaMallocManaged(some + i, 4);
    for (int i = 0; i < n; i++) store<<<1, 1>>>(some[i], 1);
    sum = *some[0];
  }
  WHEN("read late") {
    cudaMallocManaged(some, 8);
    int* const both = some[0];
    store<<<1, 1>>>(both, 1);
    for (int i = 1; i < n; i++) sum += both[1];
    sum = both[0];
  }
}`;
  const start = (what, n) => programOf(SOURCE, { args: [what, String(n)] });

  it.each([
    ['launch', { cudaLaunches: 20 }, 20, '20 launches, which is the limit'],
    ['allocate', { tensorBytes: KiB }, KiB, 'limit for one allocation is 1 KiB'],
    ['allocate twice', { deviceBytes: 2 * KiB }, KiB, 'limit for device memory is 2 KiB'],
  ])('may %s up to the limit %j', async (what, limits, most, words) => {
    await start('', 0);
    lowerLimits(limits);
    expect((await start(what, most)).exitCode).toBe(0);
    await expect(start(what, most + 1)).rejects.toThrow(words);
  });

  const storedBy = async (launches) =>
    (await start('launch', launches)).runs.map(({ outputs }) => outputs[0]?.toArray()[0]);

  it('keeps a Run for each launch up to the limit, and past it the first ones and the last', async () => {
    lowerLimits({ programLaunches: 3 });
    expect(await storedBy(3)).toEqual([0, 1, 2]);
    expect(await storedBy(4)).toEqual([0, 1, 3]);
  });

  it('keeps outputs up to the limit, and past it only those of the last Run', async () => {
    lowerLimits({ keptOutputBytes: 2 * KiB });
    expect(await storedBy(3)).toEqual([0, 1, 2]);
    expect(await storedBy(4)).toEqual([0, 1, undefined, 3]);
  });

  it.each([
    ['read managed', { watchedBufferBytes: KiB }, KiB],
    ['read the oldest', {}, LIMITS.watchedWork],
    ['read late', { watchedHostAccesses: 100 }, 100],
  ])('that does not wait to %s is found out up to the limit %j', async (what, limits, most) => {
    lowerLimits(limits);
    const codesAfter = async (n) => (await start(what, n)).runs.flatMap(codesOf);
    expect(await codesAfter(most)).toEqual(['unsynchronised-access']);
    expect(await codesAfter(most + 1)).toEqual([]);
  });
});

describe('a CUDA kernel', () => {
  const SOURCE = `__device__ __noinline__ int descend(int depth, int zero) {
  char room[64 * 1024];
  room[depth] = 1;
  return (depth == 1 ? 0 : descend(depth - 1, zero)) + room[depth + zero];
}
__global__ void k(int* y, int what, int n) {
  if (what == 0) *y = malloc(n) != nullptr;
  if (what == 1) *y = descend(n, *y);
  if (what == 2) for (int i = 0; i < n; i++) *(volatile int*)y = i + 1;
}`;
  const resultOf = async (what, n) => (await kernelOf(SOURCE)).run(1, zeros(1, 'int32'), what, n).output.toArray()[0];

  it('gets its whole heap from malloc, and for a byte more a null pointer', async () => {
    expect(await resultOf(0, LIMITS.kernelHeapBytes)).toBe(1);
    expect(await resultOf(0, LIMITS.kernelHeapBytes + 1)).toBe(0);
  });

  it('nests calls of 64 KiB each while they fit its stack', async () => {
    expect(await resultOf(1, 14)).toBe(14);
    await expect(resultOf(1, 17)).rejects.toThrow('The stack overflows: it has 1 MiB');
  });

  it('makes as many accesses between two waits as the limit', async () => {
    lowerLimits({ warpOperations: 2 ** 16 });
    expect(await resultOf(2, 2 ** 16 - 8)).toBe(2 ** 16 - 8);
    await expect(resultOf(2, 2 ** 16 + 1024)).rejects.toThrow(/65536 accesses .* which is the limit/);
  });

  it('touches as many allocations as the limit, and no more', () => {
    const space = new CudaAddressSpace();
    const allocate = () => space.allocate({ name: 'x', space: 'global', size: 4 });
    for (let i = 0; i < LIMITS.cudaAllocations; i++) allocate();
    expect(allocate).toThrow(`${LIMITS.cudaAllocations} allocations`);
  });
});

it('a core passes through loops up to the limit, and then again after each wait', async () => {
  lowerLimits({ kernelLoopPasses: MiB });
  const source = `void k(int* y, int n) {
  int total = 0;
  for (int round = 0; round < 3; round++) { for (int i = 0; i < n; i++) total++; sys_bar(0, 1); }
  *y = total;
}`;
  const { run } = await firmwareOf(source, { kernel: 'k' });
  expect(run(zeros(1, 'int32'), MiB - 1).output.toArray()).toEqual([3 * (MiB - 1)]);
  expect(() => run(zeros(1, 'int32'), MiB + WATCHED_PASSES + 1)).toThrow(/1048576 passes .* between two waits/);
});
