// The cube's calls in C++ give what their TypeScript twins give.
import { empty, randn, reference } from 'kernelscope';
import * as C from 'kernelscope/ascendc';
import { expect, it } from 'vitest';
import { compile } from '../../../../src/targets/ascend/source/kernel.ts';
import { runProgram } from '../../../../src/targets/ascend/source/program.ts';
import { workspaceOf } from '../../../compiler/workspace.ts';
import { codes, matrixOf, settle, valuesOf } from './kernels.ts';

const device = 'atlas-a2';

const SOURCE = `#include "kernel_operator.h"
using namespace AscendC;
template <typename T> __aicore__ GlobalTensor<T> At(GM_ADDR address) { GlobalTensor<T> t; t.SetGlobalBuffer((__gm__ T*)address); return t; }

__global__ __cube__ void both(GM_ADDR a, GM_ADDR b, GM_ADDR bias, GM_ADDR small, GM_ADDR c, GM_ADDR d)
{
    LocalTensor<half> a1(TPosition::A1, 0, 2048), b1(TPosition::B1, 4096, 2048), a2(TPosition::A2, 0, 2048), b2(TPosition::B2, 0, 2048);
    LocalTensor<float> c1(TPosition::C1, 8192, 32), c2(TPosition::C2, 0, 32), sums(TPosition::CO1, 0, 1024);
    DataCopy(a1, At<half>(a), {1, 20, 40, 0, 40, 32, 1, 0});
    DataCopy(b1, At<half>(b), Nd2NzParams(1, 40, 32, 0, 32, 48, 1, 0));
    DataCopy(c1, At<float>(bias), 32);
    PipeBarrier<PIPE_ALL>();
    for (int i = 0; i < 2; i++) LoadData(a2[i * 768], a1[i * 256], {0, 3, 2, 0, 0, false, 0});
    LoadData3DParamsV2<half> image;
    image.l1H = 1, image.l1W = image.mExtension = 48, image.channelSize = image.kExtension = 32;
    LoadData(b2, b1, image);
    DataCopy(c2, c1, {1, 2, 0, 0});
    PipeBarrier<PIPE_ALL>();
    Mmad(sums, a2, b2, c2, {20, 32, 40, 3, false, false});
    Fixpipe<half, float, CFG_ROW_MAJOR>(At<half>(c), sums, {32, 20, 32, 32, true, QuantMode_t::F322F16, 0, 1, 0, 0, 3});
    PipeBarrier<PIPE_ALL>();

    auto left = a2.ReinterpretCast<int4b_t>(), right = b2.ReinterpretCast<int4b_t>();
    LoadData(left, At<int4b_t>(small), {0, 1, 1, 0, 0, false, 0});
    LoadData(right, At<int4b_t>(small)[1024], {0, 1, 1, 0, 0, false, 0});
    PipeBarrier<PIPE_ALL>();
    Mmad(sums.ReinterpretCast<int32_t>(), left, right, {16, 16, 64, false, 0, false, false, false});
    PipeBarrier<PIPE_ALL>();
    SetFixpipeNz2ndFlag(1, 0, 0);
    SetFixpipePreQuantFlag(0x3f000000);
    DataCopy(At<half>(d), sums.ReinterpretCast<int32_t>(), DataCopyCO12DstParams(16, 16, 16, 16, DEQF16, 0, false, true));
}`;

function twin(a, b, bias, small, c, d) {
  const halves = (position, address) => new C.LocalTensor('float16', position, address, 2048);
  const [a1, b1, a2, b2] = [halves('A1', 0), halves('B1', 4096), halves('A2', 0), halves('B2', 0)];
  const [c1, c2] = [new C.LocalTensor('float32', 'C1', 8192, 32), new C.LocalTensor('float32', 'C2', 0, 32)];
  const sums = new C.LocalTensor('float32', 'CO1', 0, 1024);
  C.DataCopy(a1, a, { ndNum: 1, nValue: 20, dValue: 40, srcDValue: 40, dstNzC0Stride: 32, dstNzNStride: 1 });
  C.DataCopy(b1, b, { ndNum: 1, nValue: 40, dValue: 32, srcDValue: 32, dstNzC0Stride: 48, dstNzNStride: 1 });
  C.DataCopy(c1, bias, 32);
  settle();
  for (const i of [0, 1]) C.LoadData(a2.offset(i * 768), a1.offset(i * 256), { repeatTimes: 3, srcStride: 2 });
  C.LoadData(b2, b1, { l1H: 1, l1W: 48, mExtension: 48, channelSize: 32, kExtension: 32 });
  C.DataCopy(c2, c1, { blockLen: 2 });
  settle();
  C.Mmad(sums, a2, b2, c2, { m: 20, n: 32, k: 40, unitFlag: 3, cmatrixInitVal: false });
  C.Fixpipe(c, sums, {
    nSize: 32,
    mSize: 20,
    srcStride: 32,
    dstStride: 32,
    reluEn: true,
    quantPre: 'F322F16',
    unitFlag: 3,
  });
  settle();

  const [left, right, packed] = [a2.ReinterpretCast('int4'), b2.ReinterpretCast('int4'), new C.GlobalTensor('int4')];
  packed.SetGlobalBuffer(small);
  C.LoadData(left, packed, { repeatTimes: 1 });
  C.LoadData(right, packed, { startIndex: 1, repeatTimes: 1 });
  settle();
  C.Mmad(sums.ReinterpretCast('int32'), left, right, { m: 16, n: 16, k: 64 });
  settle();
  C.SetFixpipeNz2ndFlag(1, 0, 0);
  C.SetFixpipePreQuantFlag(0x3f000000);
  C.DataCopy(d, sums.ReinterpretCast('int32'), {
    nSize: 16,
    mSize: 16,
    dstStride: 16,
    srcStride: 16,
    quantPre: 'DEQF16',
    nz2ndEn: true,
  });
}

it('gives the same values and the same time, and the right ones', async () => {
  const [a, b, bias] = [
    randn([20, 40], 'float16', { seed: 1 }),
    randn([40, 32], 'float16', { seed: 2 }),
    randn(32, 'float32', { seed: 3 }),
  ];
  const small = matrixOf(32, 32, 'int8', (r, c) => ((37 * r + 11 * c) % 256) - 128);
  const args = [a, b, bias, small, empty([20, 32], 'float16'), empty([16, 16], 'float16')];
  const compiled = C.launch(
    { device, numBlocks: 1 },
    await compile(workspaceOf({ 'k.asc': SOURCE }), 'k.asc', { device }),
    ...args,
  );
  const written = C.launch({ device, numBlocks: 1, kernelType: 'cube' }, twin, ...args);

  expect([codes(compiled), codes(written)]).toEqual([[], []]);
  expect(compiled.outputs.map(valuesOf)).toEqual(written.outputs.map(valuesOf));
  expect(compiled.cycles).toBe(written.cycles);
  const [got, biases] = [valuesOf(compiled.outputs[0]), valuesOf(bias)];
  valuesOf(reference.matmul(a, b)).forEach((sum, i) =>
    expect(got[i]).toBeCloseTo(Math.max(0, sum + biases[i % 32]), 1),
  );
});

it('prints L1 with DumpTensor, and hands out the rest of it with PopStackBuffer', async () => {
  const source = `#include "kernel_operator.h"
using namespace AscendC;
__global__ __mix__(1, 2) void dump()
{
    TPipe pipe;
    TSCM<TPosition::GM> queue;
    pipe.InitBuffer(queue, 2, 100);
    LocalTensor<int32_t> rest;
    PopStackBuffer<int32_t, TPosition::A1>(rest);
    Fill(rest, {1, 1, 0, -3});
    const uint32_t shape[] = {2, 5};
    DumpTensor(rest, 7, 10, ShapeInfo(2, shape));
}
int main() { dump<<<1>>>(); }`;
  const { stdout } = await runProgram(workspaceOf({ 'k.asc': source }), 'k.asc', { device });
  const head = 'DumpTensor: desc=7, addr=256, data_type=int32, position=L1, dump_size=10';
  expect(stdout).toBe(`${head}\n[[-3,-3,-3,-3,-3],\n[-3,-3,-3,?,?]]\n`);
});

it('takes loads that are each written out for a repeat on purpose, and a loop that stands still for a mistake', async () => {
  const source = `#include "kernel_operator.h"
using namespace AscendC;
__global__ __cube__ void repeat(GM_ADDR x, uint32_t inLoop)
{
    GlobalTensor<half> a;
    a.SetGlobalBuffer((__gm__ half*)x);
    LocalTensor<half> a1(TPosition::A1, 0, 512), a2(TPosition::A2, 0, 512), b2(TPosition::B2, 0, 512);
    LocalTensor<float> sums(TPosition::CO1, 0, 256);
    DataCopy(a1, a, {1, 16, 32, 0, 32, 16, 1, 0});
    PipeBarrier<PIPE_ALL>();
    LoadData2DParams one(0, 1, 1, 0, 0, false, 0);
    for (uint32_t i = 0; i <= inLoop; i++) LoadData(a2[256 * i], a1, one);
    if (!inLoop) LoadData(a2[256], a1, one);
    PipeBarrier<PIPE_ALL>();
    Mmad(sums, a2, b2, {16, 16, 32, 0, false, true});
}`;
  const kernel = await compile(workspaceOf({ 'k.asc': source }), 'k.asc', { device });
  const [written, looped] = [0, 1].map((inLoop) =>
    C.launch({ device, numBlocks: 1 }, kernel, randn([16, 32], 'float16', { seed: 1 }), inLoop),
  );
  expect(codes(written)).toEqual([]);
  expect(looped.diagnostics.map(({ message }) => message)).toEqual([expect.stringContaining('loaded twice')]);
});
