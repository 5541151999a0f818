// CUDA and the DSP's C in the page, with the real compiler. What they share with Ascend C is in the other source specs.
import { button, choose, expect, figure, file, logs, LONG, openSource, ran, sourceOf, test } from './page.ts';
import { editorOf, tab } from './sources.ts';

const REVERSE = `__global__ void reverse(const float* x, float* y, int n) {
  __shared__ float tile[64];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  tile[threadIdx.x] = i < n ? x[i] : 0;
  __syncthreads();
  if (i < n) y[i] = tile[63 - threadIdx.x];
}
`;

const PROGRAM = {
  'main.cpp': '#include <cstdio>\n#include "count.cuh"\nint main() { printf("counted %d\\n", count(20)); }',
  'count.cuh': 'int count(int launches);',
  'count.cu': `__device__ int total;
__global__ void add() { atomicAdd(&total, 1); }
int count(int launches) {
  for (int i = 0; i < launches; i++) add<<<2, 32>>>();
  int result;
  cudaMemcpyFromSymbol(&result, total, sizeof result);
  return result;
}`,
};

// The first compile also downloads and starts the compiler.
test.slow();
test.beforeEach(({ page }) => openSource(page, ''));

async function firstRun(page, name) {
  await expect(tab(page, name)).toBeVisible();
  await expect(figure(page, 'timeline').first()).toBeVisible({ timeout: 200_000 });
  await ran(page);
}

test('a pasted CUDA kernel runs, and a race is marked on its lines', LONG, async ({ page }) => {
  await button(page, 'Paste').click();
  await page.getByLabel('or a kernel').fill(REVERSE);
  await button(page, 'Run in a new notebook').click();
  await firstRun(page, 'reverse.cu');
  await expect(page.locator('.message')).toHaveCount(0);

  await tab(page, 'reverse.cu').click();
  await expect(page.locator('.code-keyword', { hasText: '__shared__' })).toBeVisible();
  await editorOf(page, 'reverse.cu').fill(REVERSE.replace('__syncthreads();', ''));
  await expect(page.locator('.message', { hasText: 'racecheck' }).first()).toContainText(/reverse\.cu:[46]/);
  await expect(tab(page, 'reverse.cu').getByRole('img', { name: 'has errors' })).toBeVisible();

  await button(page, 'New source file').click();
  await expect(page.getByLabel('File name')).toHaveValue('kernel.cu');
});

test(
  'files that are given together are one CUDA program, which shows only its first launches',
  LONG,
  async ({ page }) => {
    const files = Object.entries(PROGRAM).map(([name, text]) => file(name, text));
    await choose(page, button(page, 'Attach'), files);
    await firstRun(page, 'count.cuh');
    await expect(logs(page)).toHaveText(`counted ${20 * 2 * 32}`);
    await expect(figure(page, 'timeline')).toHaveCount(8);
  },
);

test('firmware in C runs on the cores of its mask', LONG, async ({ page }) => {
  const firmware = 'void main() { int core_mask = 0b0101; printf("core %d\\n", get_core_id()); }';
  await choose(page, button(page, 'Open'), file('hello.c', firmware));
  await firstRun(page, 'hello.c');
  await expect(sourceOf(page)).toHaveValue(/from 'kernelscope\/dsp'/);
  await expect(logs(page)).toHaveText(/^core 0\s*core 2$/);
});
