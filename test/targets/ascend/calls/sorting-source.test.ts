// Every C++ form of the calls that gather and sort, in one program.
import { expect, it } from 'vitest';
import { runProgram } from '../../../../src/targets/ascend/source/program.ts';
import { workspaceOf } from '../../../compiler/workspace.ts';

const SOURCE = `#include <cstdio>
#include "kernel_operator.h"
#include "tiling/tiling_api.h"
using namespace AscendC;
__global__ __vector__ void forms(TopkTiling normal, TopkTiling small) {
    LocalMemAllocator<Hardware::UB> ub;
    auto x = ub.Alloc<float, 128>(), y = ub.Alloc<float, 256>(), pairs = ub.Alloc<float, 256>(), tmp = ub.Alloc<float, 256>();
    auto by = ub.Alloc<int32_t, 128>(), at = ub.Alloc<int32_t, 128>();
    auto index = by.ReinterpretCast<uint32_t>();
    uint64_t mask[2] = {UINT64_MAX, 0}, kept = 0;
    CreateVecIndex(x, 0.0f, 64);
    CreateVecIndex(x[64], 64.0f, mask, 1, 1, 8);
    ArithProgression<int32_t>(by, 0, 32, 8);
    Gatherb(y.ReinterpretCast<uint32_t>(), x[64].ReinterpretCast<uint32_t>(), index, 1, {1, 8});
    printf("%d ", int(y.GetValue(9)));
    Arange(by, 0, 8, 64);
    Gather(y, x, index, 4, 64);
    Gather<float>(y[64], x, index, 0, mask, 1, 8);
    printf("%d %d ", int(y.GetValue(3)), int(y.GetValue(67)));
    GatherMask(y, x, 3, false, 0, {1, 2, 8, 0}, kept);
    printf("%d ", int(kept));
    GatherMask<float, uint32_t>(y, x, index, true, 64, {1, 1, 8, 0}, kept);
    printf("%d %d\\n", int(kept), int(y.GetValue(0)));

    LocalTensor<float> concat, none;
    CreateVecIndex(by, 0, 128);
    Sort32(pairs, x, index, 4);
    const uint32_t step = GetSortOffset<float>(32);
    MrgSortSrcList lists = MrgSortSrcList(pairs, pairs[step], none, none);
    uint16_t lengths[4] = {32, 32}, a, b, c, d;
    uint32_t taken[4];
    MrgSort(y, lists, {lengths, true, 3, 1});
    GetMrgSortResult(a, b, c, d);
    MrgSort<float, true>(y, lists, lengths, taken, 3, 1);
    Concat(concat, x, none, 8);
    Sort<float, true>(pairs, concat, index, tmp, 4);
    Extract(y, at.ReinterpretCast<uint32_t>(), pairs, 4);
    printf("%d %d %d %d %d\\n", a, b, taken[1], at.GetValue(1), GetSortLen<half>(8));

    LocalTensor<bool> finish;
    TopK<float, true>(y, at, x, by, finish, 3, normal, {2, 64, 64}, false);
    printf("%d ", int(y.GetValue(10)));
    TopK<float, false, false, false, TopKMode::TOPK_NSMALL>(y, at, x, LocalTensor<int32_t>(), finish, ub.Alloc<uint8_t, 1600>(), 3, small, {4, 32, 32});
    printf("%d %d\\n", int(y.GetValue(4)), at.GetValue(4));
    TopK<float, true>(y, at, x, by, finish, 4, normal, {2, 64, 64});
}
int main() {
    auto& platform = *platform_ascendc::PlatformAscendCManager::GetInstance();
    AscendC::tiling::TopkTiling normal, small;
    uint32_t most, least;
    TopKTilingFunc(platform, 64, 2, 3, 4, true, TopKMode::TOPK_NORMAL, false, normal);
    TopKTilingFunc(platform, 32, 4, 3, 4, false, TopKMode::TOPK_NSMALL, true, small);
    GetTopKMaxMinTmpSize(platform, 32, 4, false, false, TopKMode::TOPK_NSMALL, true, 4, most, least);
    printf("%d %d %d %d %d %d\\n", int(sizeof(small)), small.vreduceIdxMask0, small.tmpLocalSize, least, GetSortTmpSize(platform, 8, 2), GetConcatTmpSize(platform, 8, 2));
    forms<<<1, nullptr, nullptr>>>(normal, small);
}`;

it('runs each form, and reports a tiling that was made for another k', async () => {
  const { stdout, runs } = await runProgram(workspaceOf({ 'k.asc': SOURCE }), 'k.asc', { device: 'atlas-a2' });
  expect(stdout.trim().split('\n')).toEqual(['112 42 400 1600 64 0', '73 7 6 32 1 35', '0 32 32 126 32', '66 62 30']);
  expect(runs[0].diagnostics.map(({ code }) => code)).toEqual(['bad-tiling']);
});
