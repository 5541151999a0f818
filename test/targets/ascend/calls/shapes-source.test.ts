// Every C++ form of the calls that reduce along an axis or change a shape, in one program.
import { expect, it } from 'vitest';
import { runProgram } from '../../../../src/targets/ascend/source/program.ts';
import { workspaceOf } from '../../../compiler/workspace.ts';

const SOURCE = `#include <cstdio>
#include "kernel_operator.h"
#include "tiling/tiling_api.h"
using namespace AscendC;
constexpr CumSumConfig DOWN{false, false, true};
constexpr TransDataConfig BLOCKED{DataFormat::NCDHW, DataFormat::NDC1HWC0};
struct Tilings { PadTiling pad; UnPadTiling unPad; ConfusionTransposeTiling scenes[8]; };
#define SHOW(tensor, index) printf("%d ", int(float(tensor.GetValue(index))))

__global__ __vector__ void forms(Tilings tilings) {
    LocalMemAllocator<Hardware::UB> ub;
    auto x = ub.Alloc<float, 2048>(), y = ub.Alloc<float, 2048>(), last = ub.Alloc<float, 64>();
    auto h = ub.Alloc<half, 2048>(), g = ub.Alloc<half, 2048>();
    auto tmp = ub.Alloc<uint8_t, 4096>();
    CreateVecIndex(x, 0.0f, 2048);
    CreateVecIndex(h, half(0), 2048);

    const uint32_t matrix[] = {4, 8}, column[] = {4, 1}, row[] = {1, 8}, one[] = {1}, many[] = {9};
    Broadcast<float, 2, 1>(y, x, matrix, column, tmp); SHOW(y, 31);
    BroadCast<float, 2, 0>(y, x, matrix, row); SHOW(y, 31);
    Broadcast<float, 1, 0>(y, x[8], many, one); SHOW(y, 8);
    ReduceMax<float, Pattern::Reduce::AR>(y, x, tmp, matrix, true); SHOW(y, 1);
    ReduceMin<float, Pattern::Reduce::RA, false>(y, x, matrix, true); SHOW(y, 2);
    ReduceMean<float, Pattern::Reduce::RA>(y, x, matrix, true); SHOW(y, 1);
    ReduceProd<float, Pattern::Reduce::RA>(y, x, tmp, matrix, true); SHOW(y, 1);
    Duplicate(last, 1.0f, 32);
    ReduceAny<float, Pattern::Reduce::AR>(y, last, matrix, true); SHOW(y, 3);
    ReduceAll<float, Pattern::Reduce::RA, true>(y, last, tmp, matrix, true); SHOW(y, 7);
    Sum(y, x, tmp, {2, 8, 3}); SHOW(y, 1);
    Mean<half, float>(g, h, MeanParams{1, 1024, 1023}); SHOW(g, 0);
    Mean(y, x, tmp, {2, 8, 3}); SHOW(y, 1);
    auto ints = y.ReinterpretCast<int16_t>();
    CreateVecIndex(ints[16], int16_t(0), 32);
    ReduceXorSum<int16_t, false>(ints, ints[16], ints[32], 16); SHOW(ints, 0);
    CumSum<float, DOWN>(y, last, x, {4, 8}); SHOW(last, 1);
    CumSum(y, last, x, tmp, {4, 8}); SHOW(last, 1);
    printf("\\n");

    PadParams pad{1, 0, -5};
    UnPadParams unPad{0, 1};
    Pad(y, x, pad, tmp, tilings.pad); SHOW(y, 8); SHOW(y, 9);
    UnPad(y, x, unPad, tilings.unPad); SHOW(y, 7);
    Transpose(g, h); SHOW(g, 1);
    Transpose(y, x, tmp, {1, 2, 2, 4, TransposeType::TRANSPOSE_NCHW2NHWC}); SHOW(y, 3);
    LocalTensor<half> to[16], from[16];
    uint64_t toAt[16], fromAt[16];
    auto toIn = ub.Alloc<uint64_t, 16>(), fromIn = ub.Alloc<uint64_t, 16>();
    for (int i = 0; i < 16; i++) {
        to[i] = g[16 * i], from[i] = h[32 * i];
        toAt[i] = (uint64_t)g.GetPhyAddr() + 32 * i, fromAt[i] = (uint64_t)h[48 * i].GetPhyAddr();
        toIn.SetValue(i, toAt[i]), fromIn.SetValue(i, (uint64_t)h[64 * i].GetPhyAddr());
    }
    TransDataTo5HD(to, from, {}); SHOW(g, 17);
    TransDataTo5HD<half>(toAt, fromAt, {false, false, 2, 16, 1}); SHOW(g, 257);
    TransDataTo5HD<half>(toIn, fromIn, TransDataTo5HDParams()); SHOW(g, 17);
    Layout plain = MakeLayout(MakeShape(1, 16, 1, 4, 8), MakeStride());
    Layout blocked = MakeLayout(MakeShape(1, 1, 1, 4, 8, 16), MakeStride());
    TransData<BLOCKED>(g, h, TransDataParams<decltype(plain), decltype(blocked)>{plain, blocked}); SHOW(g, 17);
    printf("\\n");
    for (int scene = 1; scene < 7; scene++) {
        Transpose(g, h, tmp, TransposeType(scene), tilings.scenes[scene]);
        SHOW(g, 83);
    }
    ConfusionTranspose(y, x, TransposeType::TRANSPOSE_ND2ND_ONLY, tilings.scenes[7]); SHOW(y, 1);
}

int main() {
    auto& platform = *platform_ascendc::PlatformAscendCManager::GetInstance();
    Tilings tilings;
    PadTilingFunc(ge::Shape({8, 7}), ge::Shape({8, 7}), 2048, 4, tilings.pad);
    UnPadTilingFunc(ge::Shape({2, 8}), 0, 4, tilings.unPad);
    for (int scene = 1; scene < 7; scene++) GetTransposeTilingInfo(ge::Shape({1, 2, 32, 32}), 512, 2, scene, tilings.scenes[scene]);
    GetConfusionTransposeOnlyTilingInfo(ge::Shape({16, 32}), 0, 4, tilings.scenes[7]);
    uint32_t most, least;
    auto show = [&] { printf("%d-%d ", least, most); };
    GetBroadCastMaxMinTmpSize(platform, ge::Shape({20, 1}), ge::Shape({20, 5}), 4, false, most, least); show();
    GetReduceMaxMaxMinTmpSize(ge::Shape({3, 200}), ge::DT_FLOAT16, ReducePattern::AR, true, false, most, least); show();
    GetReduceSumMaxMinTmpSize(ge::Shape({1, 128}), ge::DT_FLOAT, ReducePattern::AR, true, false, most, least); show();
    GetSumMaxMinTmpSize(1000, 4, false, most, least); show();
    GetMeanMaxMinTmpSize(100, 2, 4, false, most, least); show();
    GetReduceXorSumMaxMinTmpSize(ge::Shape({32}), 2, true, most, least); show();
    GetCumSumMaxMinTmpSize(ge::Shape({20, 16}), 2, true, false, most, least); show();
    GetPadMaxMinTmpSize(ge::Shape({8, 7}), 4, most, least); show();
    GetTransposeMaxMinTmpSize(ge::Shape({1, 2, 40, 32}), 2, 1, most, least); show();
    GetTransDataMaxMinTmpSize(platform, ge::Shape({1, 16, 1, 4, 8}), ge::Shape({1, 1, 1, 4, 8, 16}), ge::DT_FLOAT16, BLOCKED, most, least); show();
    printf("\\n");
    forms<<<1, nullptr, nullptr>>>(tilings);
}`;

it('runs each form', async () => {
  const { stdout, runs } = await runProgram(workspaceOf({ 'k.asc': SOURCE }), 'k.asc', { device: 'atlas-a2' });
  expect(stdout.split('\n').map((line) => line.trim())).toEqual([
    '512-1408 768-768 512-512 64-64 480-480 512-512 1536-3072 1024-4096 512-1536 1088-1088',
    '3 7 8 15 2 13 3825 1 1 27 511 9 256 52 49',
    '-5 7 8 16 9 33 64 65 33',
    '531 1043 83 547 531 83 32',
  ]);
  expect(runs[0].diagnostics).toEqual([]);
});
