// Each C++ form of the softmax family and the norms, and their host functions.
import { empty, randn } from 'kernelscope';
import * as C from 'kernelscope/ascendc';
import { beforeAll, expect, it } from 'vitest';
import { compile } from '../../../../src/targets/ascend/source/kernel.ts';
import { runProgram } from '../../../../src/targets/ascend/source/program.ts';
import { workspaceOf } from '../../../compiler/workspace.ts';

const device = 'atlas-a2';
const [SHAPE, ROWS, PARA] = [{ srcM: 8, srcK: 64 }, [2, 4, 64], { aLength: 8, rLength: 64 }];
const NARROW = { isUpdate: true, config: { mode: 'SOFTMAX_OUTPUT_WITHOUT_BRC' } };
const FINAL = [2, 64, 2, 64, 0, 0, 1 / 64, 1 / 128];

/** A statement, and the same in TypeScript. `y`, `a`, `b` and `c` are written, and `x`, `u` and `w` read. */
const FORMS = [
  ['SoftMax<float, false, true>(y, x, tmp, soft, shape)', (t) => C.SoftMax(t.y, t.x, SHAPE)],
  [
    'SoftMax<float, false, false, true>(y, a, b, x, soft, shape)',
    (t) => C.SoftMax(t.y, t.a, t.b, t.x, SHAPE, { isDataFormatNZ: true }),
  ],
  ['SimpleSoftMax<float>(y, u, w, x, soft, shape)', (t) => C.SimpleSoftMax(t.y, t.u, t.w, t.x, SHAPE)],
  ['LogSoftMax(y, a, b, x, tmp, LogSoftMaxTiling(), shape)', (t) => C.LogSoftMax(t.y, t.a, t.b, t.x, t.tmp, SHAPE)],
  [
    'if (AdjustSoftMaxRes<float, float>(y, a, 0, 3.0f, shape)) Duplicate(b, 1.0f, 8)',
    (t) => (C.Duplicate(t.y, 3, 512), C.Duplicate(t.b, 1, 8)),
  ],
  [
    'SoftmaxFlash<float>(y, a, b, x, c, u, w, soft, true, shape)',
    (t) => C.SoftmaxFlash(t.y, t.a, t.b, t.x, t.c, t.u, t.w, true, SHAPE),
  ],
  [
    'SoftmaxFlashV2<float, true>(y, a, b, x, c, u, w, tmp, soft, shape)',
    (t) => C.SoftmaxFlashV2(t.y, t.a, t.b, t.x, t.c, t.u, t.w, SHAPE, { isUpdate: true }),
  ],
  [
    'SoftmaxFlashV2<float, true, false, false, false, NARROW>(y, c[64], a, b, x, c, u, w, soft)',
    (t) => C.SoftmaxFlashV2(t.y, t.c.offset(64), t.a, t.b, t.x, t.c, t.u, t.w, SHAPE, NARROW),
  ],
  ['SoftmaxGrad<float>(y, u, x, tmp, soft, false, shape)', (t) => C.SoftmaxGrad(t.y, t.u, t.x, false, SHAPE)],
  ['SoftmaxGradFront<float, true>(y, u, x, soft, shape)', (t) => C.SoftmaxGrad(t.y, t.u, t.x, true, SHAPE)],
  ['RmsNorm(y, x, w, 0.5f, RmsNormTiling{2, 4, 64, 64})', (t) => C.RmsNorm(t.y, t.x, t.w, 0.5, ROWS)],
  [
    'LayerNorm<float, false>(y, a, b, x, u, w, tmp, 0.5f, LayerNormTiling{2, 4, 64, 64})',
    (t) => C.LayerNorm(t.y, t.a, t.b, t.x, t.u, t.w, 0.5, ROWS),
  ],
  [
    'LayerNorm<float, float, false, NO_BETA>(y, a, b, x, u, w, 0.5f, tmp, {8, 64, 64}, LayerNormSeparateTiling())',
    (t) => C.LayerNorm(t.y, t.a, t.b, t.x, t.u, t.w, 0.5, PARA, { config: { isNoBeta: true } }),
  ],
  [
    'Normalize<float, float, false, NLCFG_NOGAMMA>(y, a, u, w, x, u, w, 0.5f, {8, 64, 64})',
    (t) => C.Normalize(t.y, t.a, t.u, t.w, t.x, t.u, t.w, 0.5, PARA, { config: { isNoGamma: true } }),
  ],
  [
    'DeepNorm(y, a, b, x, u, u, w, 1.5f, 0.5f, DeepNormTiling{2, 4, 64, 64})',
    (t) => C.DeepNorm(t.y, t.a, t.b, t.x, t.u, t.u, t.w, 1.5, 0.5, ROWS),
  ],
  [
    'LayerNormGrad(y, a, u, x, w, u, w, 0.5f, LayerNormGradTiling{0, 2, 4, 64, 64}, {DataFormat::ND})',
    (t) => C.LayerNormGrad(t.y, t.a, t.u, t.x, t.w, t.u, t.w, 0.5, ROWS),
  ],
  [
    'LayerNormGradBeta(a, b, x, u, LayerNormGradBetaTiling{0, 2, 4, 64, 64})',
    (t) => C.LayerNormGradBeta(t.a, t.b, t.x, t.u, ROWS),
  ],
  [
    'GroupNorm(y, a, b, x, u, w, 0.5f, GroupNormTiling{2, 4, 64, 2})',
    (t) => C.GroupNorm(t.y, t.a, t.b, t.x, t.u, t.w, 0.5, { n: 2, c: 4, hw: 64, g: 2 }),
  ],
  [
    'BatchNorm(y, a, b, x, u, w, 0.5f, BatchNormTiling{8, 64})',
    (t) => C.BatchNorm(t.y, t.a, t.b, t.x, t.u, t.w, 0.5, [8, 64]),
  ],
  [
    'WelfordUpdate<float, float>(a, b, u, w, x, {1, 64, 35, 0.25f})',
    (t) => C.WelfordUpdate(t.a, t.b, t.u, t.w, t.x, [1, 64, 35, 0.25]),
  ],
  [
    'WelfordFinalize<false>(a, b, u, w, tmp, {2, 64, 2, 64, 0, 0, 1.0f / 64, 1.0f / 128})',
    (t) => C.WelfordFinalize(t.a, t.b, t.u, t.w, FINAL),
  ],
];

const WRONG_TILINGS = [
  'SoftmaxFlashV2<float, false, false, false, false, NARROW>(y, a, b, x, c, u, w, SoftMaxTiling(), shape)',
  'SoftmaxFlashV2<float, true, false, false, false, CHECKED>(y, c[64], a, b, x, c, u, w, soft, {8, 24, 8, 24})',
  'RmsNorm(y, x, w, tmp[7168], 0.5f, RmsNormTiling{2, 4, 64, 64, 1.0f / 64, 512, 8})',
  '{ LayerNormTiling t{2, 4, 64, 64}; t.bsCurLength = 8; LayerNorm<float>(y, a, b, x, u, w, tmp[7168], 0.5f, t); }',
];

const SOURCE = `#include "kernel_operator.h"
using namespace AscendC;
constexpr SoftmaxConfig NARROW = {false, 8, 64, SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC};
constexpr SoftmaxConfig CHECKED = {true, 0, 0, SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC};
constexpr LayerNormConfig NO_BETA = {true};
constexpr SoftMaxShapeInfo shape = {8, 64, 8, 64};
constexpr SoftMaxTiling soft = SoftMaxFlashV2TilingFunc(shape, 4, 4, 3 * 288);
static_assert(soft.splitM == 3 && soft.rangeM == 2 && soft.tailSplitSize == 128);
__global__ __vector__ void k(__gm__ float* in, __gm__ float* out, int32_t test) {
    GlobalTensor<float> from, to;
    from.SetGlobalBuffer(in);
    to.SetGlobalBuffer(out);
    LocalTensor<float> x(TPosition::VECIN, 0, 1536), y(TPosition::VECOUT, 8192, 2048);
    LocalTensor<uint8_t> tmp(TPosition::VECCALC, 16384, 8192);
    const auto u = x[512], w = x[1024], a = y[512], b = y[1024], c = y[1536];
    DataCopy(x, from, 1536);
    Duplicate(y, 0.0f, 2048);
    PipeBarrier<PIPE_ALL>();
${[...FORMS.map(([form]) => form), ...WRONG_TILINGS].map((statement, i) => `    if (test == ${i}) { ${statement}; }`).join('\n')}
    PipeBarrier<PIPE_ALL>();
    DataCopy(to, y, 2048);
}`;

const inTypeScript = (body) => (from, to) => {
  const ub = new C.LocalMemAllocator();
  const [x, y, tmp] = [ub.Alloc('float32', 1536), ub.Alloc('float32', 2048), ub.Alloc('uint8', 8192)];
  C.DataCopy(x, from, 1536);
  C.Duplicate(y, 0, 2048);
  C.PipeBarrier('PIPE_ALL');
  body({ x, u: x.offset(512), w: x.offset(1024), y, a: y.offset(512), b: y.offset(1024), c: y.offset(1536), tmp });
  C.PipeBarrier('PIPE_ALL');
  C.DataCopy(to, y, 2048);
};

let kernel;
beforeAll(async () => {
  kernel = await compile(workspaceOf({ 'k.asc': SOURCE }), 'k.asc', { device });
});

it.each(FORMS.map((form, i) => [...form, i]))('%s', (_, body, test) => {
  const input = randn(1536, 'float32', { mean: 6 });
  const [compiled, written] = [[kernel, test], [inTypeScript(body)]].map(([entry, ...rest]) =>
    C.launch({ device, numBlocks: 1 }, entry, input, empty(2048, 'float32'), ...rest),
  );
  expect(compiled.diagnostics).toEqual([]);
  expect(compiled.output.toArray()).toEqual(written.output.toArray());
  expect(compiled.output.toArray().some((value) => value !== 0)).toBe(true);
});

it.each([
  [0, /tiling is for 0 × 0 elements, and its shape is 8 × 64. With isCheckTiling false/],
  [1, /tiling is for 8 × 64 elements, and its shape is 8 × 24. This form/],
  [2, /RmsNorm's tiling takes 2108 bytes .* has 1024/],
  [3, /LayerNorm's tiling takes 6144 bytes .* has 1024/],
])('reports the wrong tiling of statement %i', (test, message) => {
  const args = [randn(1536, 'float32', { mean: 6 }), empty(2048, 'float32'), FORMS.length + test];
  const { diagnostics } = C.launch({ device, numBlocks: 1 }, kernel, ...args);
  expect(diagnostics.map((found) => found.message)).toEqual([expect.stringMatching(message)]);
});

const HOST = String.raw`#include <cstdio>
#include "tiling/tiling_api.h"
using namespace AscendC;
int main() {
    const ge::Shape matrix({20, 128}), rows({2, 5, 32}), ragged({1, 10, 32, 30}), images({2, 4, 3, 3});
    uint32_t most, least;
    optiling::SoftMaxTiling soft;
    SoftMaxTilingFunc(matrix, 2, 10 * GetSoftMaxMinTmpSize(matrix, 2, false), soft);
    printf("%u %u %u %u %d\n", GetSoftMaxMaxTmpSize(matrix, 2, false), soft.get_splitM(), soft.get_rangeM(), soft.get_tailM(), IsBasicBlockInSoftMax(soft));
    printf("%u %u\n", GetSoftMaxFlashV2MinTmpSize(matrix, 4, 4, true), GetSoftMaxFlashV2MinTmpSize(matrix, 2, 4, true, true));
    tiling::RmsNormTiling rms;
    GetRmsNormMaxMinTmpSize(rows, 4, most, least);
    const bool tooSmall = GetRmsNormTilingInfo(rows, rows, 128, 4, rms), enough = GetRmsNormTilingInfo(rows, rows, 416, 4, rms);
    printf("%u %u %d %d %u %u\n", most, least, tooSmall, enough, rms.mainBsLength, rms.tailBsLength);
    tiling::LayerNormTiling layer;
    GetLayerNormMaxMinTmpSize(ragged, 2, false, most, least);
    GetLayerNormNDTilingInfo(ragged, 896, 2, false, layer);
    printf("%u %u %u %u %u %.4f\n", most, least, layer.bsCurLength, layer.loopRound, layer.firstTmpStartPos, layer.lastDimValueBack);
    tiling::GroupNormTiling group;
    GetGroupNormMaxMinTmpSize(images, 4, false, 2, most, least);
    GetGroupNormNDTilingInfo(images, least, 4, false, 2, group);
    printf("%u %u %u %u\n", least, group.hw, group.dhwAlignSize, group.loopRound);
}`;

it("host code gets the vendor's sizes and splits", async () => {
  const { stdout } = await runProgram(workspaceOf({ 'main.cpp': HOST }), 'main.cpp', { device });
  expect(stdout.trim().split('\n')).toEqual([
    '16640 8 2 4 0',
    '288 6400',
    '1344 160 0 1 3 1',
    '3968 512 2 5 32 0.0333',
    '448 9 32 4',
  ]);
});
