// The C++ forms of the register calls, the fused calls, quantisation and the shaped copies.
import { expect, it } from 'vitest';
import { runProgram } from '../../../../src/targets/ascend/source/program.ts';
import { workspaceOf } from '../../../compiler/workspace.ts';

const SOURCE = `#include "kernel_operator.h"
#include "tiling/tiling_api.h"
using namespace AscendC;
constexpr AscendQuantConfig FIXED = {64, 0, 0, 64};
template <typename T>
__aicore__ void show(const char* label, const LocalTensor<T>& tensor, int at) { printf("%s %g\\n", label, (double)(float)tensor.GetValue(at)); }
__global__ __vector__ void forms(GM_ADDR memory) {
    LocalMemAllocator<> ub;
    auto x = ub.Alloc<float>(256), y = ub.Alloc<float>(256);
    auto h = ub.Alloc<half>(256), scales = ub.Alloc<half>(64);
    auto bytes = ub.Alloc<int8_t>(256);
    auto ints = ub.Alloc<int32_t>(64), more = ub.Alloc<int32_t>(64);
    auto tmp = ub.Alloc<uint8_t>(2048), mask = ub.Alloc<uint8_t>(64);
    for (int i = 0; i < 256; i++) x.SetValue(i, i);
    for (int i = 0; i < 64; i++) mask.SetValue(i, i % 2), scales.SetValue(i, i / 32 + 2);

    set_mask_count(), set_vector_mask(0, 100);
    Adds<float, false>(y, x, 1, MASK_PLACEHOLDER, 1, {});
    Muls<float, false>(y, y, 2, 1);
    SetVectorMask<float, MaskMode::COUNTER>(70);
    WholeReduceSum<float, false>(y, y, MASK_PLACEHOLDER_LIST, 1, 1, 1, 8);
    set_mask_norm(), ResetMask();
    show("counter", y, 1);
    AscendCUtils::SetMask<float>(5);
    ReduceRepeat<ReduceType::MAX, float, float, false>(y, x, MASK_PLACEHOLDER, 2, 1, 1, 8);
    float value, index;
    GetReduceRepeatMaxMinSpr(value, index);
    printf("extreme %g %u\\n", value, *reinterpret_cast<uint32_t*>(&index));
    Compare(x, x[64], CMPMODE::GT, 64, {});
    Select<float, SELMODE::VSEL_CMPMASK_SPR>(y, x, x[64], 1, {}), show("register", y, 1);
    SetCmpMask(x[8]), Select(y, mask, x, 1, {}), show("scalar", y, 0);
    Duplicate(ints.ReinterpretCast<uint32_t>(), (uint32_t)mask.GetPhyAddr(), 8), SetCmpMask(ints);
    Select<float, SELMODE::VSEL_TENSOR_TENSOR_MODE>(y, x, x[64], 1, {}), show("address", y, 8);
    Copy(y, x, 8, 2, {1, 1, 1, 8}), show("Copy", y, 8);

    AddReluCast(h, x, x, 256), MulCast(bytes, h, h, 128, 1, {1, 1, 1, 4, 8, 8}), show("MulCast", bytes, 3);
    Duplicate(ints, 6, 64), Duplicate(more, 2, 64), SetDeqScale((half)0.5);
    AddDeqRelu<true>(h, ints, more, 64, 1, {1, 1, 1, 4, 8, 8}), show("AddDeqRelu", h, 3);
    float factors[16];
    int16_t offsets[16];
    bool signs[16];
    for (int i = 0; i < 16; i++) factors[i] = i, offsets[i] = -1, signs[i] = true;
    SetDeqScale(ub.Alloc<uint64_t>(16), VdeqInfo(factors, offsets, signs));
    auto shorts = h.ReinterpretCast<int16_t>();
    Duplicate(shorts, 3, 16), CastDequant<int8_t, int16_t, true, false>(bytes, shorts, 16), show("CastDequant", bytes, 5);

    AscendQuant<float, false, FIXED>(bytes, x, tmp, 0.5f, 1.0f), show("AscendQuant", bytes, 62);
    Cast(h, x, RoundMode::CAST_NONE, 256), h.SetSize(128);
    AscendQuant(bytes, h, scales, (half)-100), show("by channel", bytes, 64);
    Duplicate(ints, 6, 64), AscendDequant(y, ints, x, {8, 8, 8}), show("AscendDequant", y, 11);
    AscendDequant(y, ints, 0.5f, tmp, {8, 8, 8}), show("one scale", y, 11);
    const uint32_t shape[] = {2, 32};
    bytes.SetSize(64), scales.SetShapeInfo(ShapeInfo(2, shape));
    AscendAntiQuant<int8_t, half, false>(h, bytes, scales, tmp, 2), show("AscendAntiQuant", h, 32);
    AscendAntiQuant<int8_t, half, true>(h, bytes, (half)100, (half)0.5, 32), show("scalars", h, 2);
    DropOutShapeInfo drop;
    drop.firstAxis = 1, drop.srcLastAxis = drop.maskLastAxis = 64;
    DropOut(y, x, mask, 0.5f, drop), show("DropOut", y, 3);
    SelectWithBytesMaskShapeInfo info;
    info.firstAxis = 2, info.srcLastAxis = 16, info.maskLastAxis = 32;
    auto sized = x;
    sized.SetSize(32);
    Select<float, uint8_t, false>(y, 7.5f, sized, mask, tmp, info), show("Select", y, 2);

    GlobalTensor<float> global;
    global.SetGlobalBuffer((__gm__ float*)memory);
    PipeBarrier<PIPE_ALL>();
    DataCopy(global, x, Nz2NdParamsFull{1, 8, 32, 1, 8, 32, 1});
    PipeBarrier<PIPE_ALL>();
    const SliceInfo from[] = {{1, 23, 7, 1, 32}, {2, 4, 1, 1, 8}}, to[] = {{0, 15, 0, 1, 16}, {0, 1, 0, 1, 2}};
    DataCopy(y, global, to, from, 2), show("slices", y, 0), show("slices", y, 25);
}
int main() {
    void* memory;
    aclrtMalloc(&memory, 1024, ACL_MEM_MALLOC_HUGE_FIRST);
    forms<<<1>>>((GM_ADDR)memory);
    uint32_t nodes, extra;
    GetAscendDequantTmpBufferFactorSize(ge::Shape({4, 8}), nodes, extra);
    const uint32_t most = GetAscendAntiQuantMaxTmpSize(ge::Shape({8, 64}), ge::Shape({8, 1}), true, ge::DT_INT8, ge::DT_BF16);
    printf("sizes %u %u %u %u\\n", nodes, extra, most, GetDropOutMinTmpSize(ge::Shape({64}), 2, false));
}`;

it('compiled code has every form', async () => {
  const { stdout, runs } = await runProgram(workspaceOf({ 'k.asc': SOURCE }), 'k.asc', { device: 'atlas-a2' });
  expect(stdout.trim().split('\n')).toEqual([
    `counter ${2 * (65 + 66 + 67 + 68 + 69 + 70)}`,
    ...[
      'extreme 68 68',
      'register 65',
      'scalar 8',
      'address 8',
      'Copy 64',
      'MulCast 36',
      'AddDeqRelu 4',
      'CastDequant 14',
    ],
    ...['AscendQuant 32', 'by channel 28', 'AscendDequant 18', 'one scale 3', 'AscendAntiQuant -12', 'scalars 2'],
    ...['DropOut 6', 'Select 7.5', `slices ${2 * 16 + 1}`, `slices ${128 + 4 * 16 + 1}`, 'sizes 1 80 2560 512'],
  ]);
  expect(runs.flatMap(({ diagnostics }) => diagnostics)).toEqual([]);
});
