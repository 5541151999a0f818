// The Matmul's compile-time switches, against the calls and tilings that contradict them.
import { empty, full } from 'kernelscope';
import * as C from 'kernelscope/ascendc';
import { expect, it } from 'vitest';
import { compile } from '../../../../src/targets/ascend/source/kernel.ts';
import { workspaceOf } from '../../../compiler/workspace.ts';
import { systemWorkspace, tilingFor } from './products.ts';

const KERNEL = `#include "kernel_operator.h"
using namespace AscendC;
using H = MatmulType<TPosition::GM, CubeFormat::ND, half>;
using F = MatmulType<TPosition::GM, CubeFormat::ND, float>;
constexpr MatmulConfig Changed(int which) {
    MatmulConfig c = which == 5 ? GetBasicConfig(64, 64, 64) : CFG_NORM;
    c.enableSetBias = which != 1, c.enableSetTail = which != 2, c.enableSetOrgShape = which != 3;
    if (which == 4) c.iterateMode = ITERATE_MODE_NORMAL;
    return c;
}
template <int which> constexpr MatmulConfig CONFIG = Changed(which);
constexpr auto SMALL = GetMatmulApiTiling<H, H, F, F>(GetMMConfig<MatmulConfigMode::CONFIG_NORM>(MatmulShapeParams{32, 32, 32, 32, 32, 32}));
template <const auto& config> __aicore__ inline void Run(GM_ADDR a, GM_ADDR bias, GM_ADDR c, TCubeTiling& tiling, int which) {
    TPipe pipe;
    Matmul<H, H, F, F, config> mm;
    REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), mm, &tiling);
    if (GetBlockIdx() > 0) return;
    GlobalTensor<half> x;
    GlobalTensor<float> row, result;
    x.SetGlobalBuffer((__gm__ half*)a), row.SetGlobalBuffer((__gm__ float*)bias), result.SetGlobalBuffer((__gm__ float*)c);
    if (which != 6) mm.SetOrgShape(64, 64, 64);
    if (which != 6) mm.SetTail(64, 64, 50);
    mm.SetTensorA(x), mm.SetTensorB(x), mm.SetBias(row);
    mm.IterateAll(result);
    mm.End();
}
#define CASE(n) if (which == n) Run<CONFIG<n>>(a, bias, c, tiling, which);
__global__ __mix__(1, 2) void product(GM_ADDR a, GM_ADDR bias, GM_ADDR c, __kfc_workspace__ GM_ADDR space, TCubeTiling tiling, int which) {
    CASE(0) CASE(1) CASE(2) CASE(3) CASE(4) CASE(5)
    if (which > 5) Run<SMALL>(a, bias, c, tiling, which);
}`;

it('leaves out, and reports, what the config rules out', async () => {
  const device = 'atlas-a2';
  const kernel = await compile(workspaceOf({ 'k.asc': KERNEL }), 'k.asc', { device });
  const tiling = tilingFor({ m: 64, n: 64, k: 64, base: [32, 32, 32], bias: true });
  const inputs = [full(64 * 64, 1, 'float16'), full(64, 1000, 'float32'), empty(64 * 64, 'float32'), systemWorkspace()];
  // A and B are ones, so an element is k plus the bias.
  const cases = [
    [1050],
    [50, /enableSetBias = false/],
    [1064, /enableSetTail = false/],
    [1050, /enableSetOrgShape = false/],
    [1050, /leaves out IterateAll/],
    [1050, /GetBasicConfig is given 64 × 64 × 64/],
    [1032, /N = 32, and not the host's 64/],
    [1050, /64 along m.*at most 32/],
  ];
  cases.forEach(([value, message], which) => {
    const run = C.launch({ device, numBlocks: 1 }, kernel, ...inputs, tiling, which);
    const found = run.diagnostics.filter(({ code }) => code === 'matmul-set-up').map((one) => one.message);
    expect([run.output.toArray()[0], found]).toEqual([value, message ? [expect.stringMatching(message)] : []]);
  });
});
