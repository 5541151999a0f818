// Starter notebooks for source that is right, run as they are written with the real compiler.
import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { writeStarter } from '../../src/notebook/starter/index.ts';
import { shared, sharedPath } from '../shared.ts';
import { CUDA_KERNELS } from './cuda-kernels.ts';
import { run } from './run.ts';

async function expectClean(name, text) {
  const { source } = writeStarter([{ name, text }]);
  const { error, diagnostics, of } = await run(source, { files: new Map([[name, new TextEncoder().encode(text)]]) });
  expect({ error, diagnostics }).toEqual({ error: undefined, diagnostics: [] });
  expect(of('display').map(({ display }) => display.kind)).toContain('timeline');
}

it.each(Object.keys(CUDA_KERNELS))('the starter for the CUDA kernel %s finds nothing', (name) =>
  expectClean('k.cu', CUDA_KERNELS[name]),
);

it
  .skipIf(!shared)
  .each(['notebooks/softmax.cu', 'notebooks/matmul.cu', 'cases/dsp-manual/shared.c', 'cases/dsp-manual/private.c'])(
  'the starter for %s finds nothing',
  (path) => expectClean(path.split('/').at(-1), readFileSync(sharedPath(path), 'utf8')),
);

const CUBE_KERNELS = {
  'that calls Mmad': `#include "kernel_operator.h"
    using namespace AscendC;
    constexpr uint32_t M = 16, N = 16, K = 16;
    template <HardEvent event> __aicore__ inline void order() { SetFlag<event>(0); WaitFlag<event>(0); }
    __global__ __cube__ void product(GM_ADDR a, GM_ADDR b, GM_ADDR c) {
      GlobalTensor<half> aGm, bGm;
      GlobalTensor<float> cGm;
      aGm.SetGlobalBuffer((__gm__ half*)a);
      bGm.SetGlobalBuffer((__gm__ half*)b);
      cGm.SetGlobalBuffer((__gm__ float*)c);
      LocalTensor<half> a1(TPosition::A1, 0, M * K), b1(TPosition::B1, 512, K * N);
      LocalTensor<half> a2(TPosition::A2, 0, M * K), b2(TPosition::B2, 0, K * N);
      LocalTensor<float> sums(TPosition::CO1, 0, M * N);
      DataCopy(a1, aGm, Nd2NzParams{1, M, K, 0, K, M, 1, 0});
      DataCopy(b1, bGm, Nd2NzParams{1, K, N, 0, N, K, 1, 0});
      order<HardEvent::MTE2_MTE1>();
      LoadData(a2, a1, LoadData2DParams{0, 1, 0, 0, 0, false, 0});
      LoadData(b2, b1, LoadData2DParams{0, 1, 0, 0, 0, true, 0});
      order<HardEvent::MTE1_M>();
      Mmad(sums, a2, b2, MmadParams{M, N, K, 0, false, true});
      order<HardEvent::M_FIX>();
      Fixpipe(cGm, sums, FixpipeParamsV220{N, M, M, N, false});
    }`,
  'that uses the Matmul library': `#include "kernel_operator.h"
    #include "lib/matmul_intf.h"
    using namespace AscendC;
    __global__ __mix__(1, 2) void product(GM_ADDR a, GM_ADDR b, GM_ADDR c, __kfc_workspace__ GM_ADDR workspace,
                                          tiling::TCubeTiling tiling) {
      GlobalTensor<half> aGm, bGm;
      GlobalTensor<float> cGm;
      aGm.SetGlobalBuffer((__gm__ half*)a);
      bGm.SetGlobalBuffer((__gm__ half*)b);
      cGm.SetGlobalBuffer((__gm__ float*)c);
      using Half = MatmulType<TPosition::GM, CubeFormat::ND, half>;
      Matmul<Half, Half, MatmulType<TPosition::GM, CubeFormat::ND, float>> mm;
      TPipe pipe;
      REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), mm, &tiling);
      if (GetBlockIdx() >= tiling.usedCoreNum) return;
      mm.SetTensorA(aGm);
      mm.SetTensorB(bGm);
      mm.IterateAll(cGm);
      mm.End();
    }`,
};

it.each(Object.keys(CUBE_KERNELS))('the starter for an Ascend kernel %s finds nothing', (name) =>
  expectClean('k.asc', CUBE_KERNELS[name]),
);
