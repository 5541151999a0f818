// Kernels from C++ source, through `compile` and `launch`.
import { empty, explain, full, linspace, randn, tensor, zeros } from 'kernelscope';
import * as A from 'kernelscope/ascendc';
import { beforeAll, describe, expect, it } from 'vitest';
import { LimitError } from '../../../src/limits.ts';
import { CALLS } from '../../../src/targets/ascend/ascendc/table/index.ts';
import { compile } from '../../../src/targets/ascend/source/kernel.ts';
import { inCpp } from '../../../src/targets/ascend/source/spelling.ts';
import { lineWith, thrownBy, workspaceOf } from '../../compiler/workspace.ts';

const device = 'atlas-a2';
const build = (source, options = {}, files = {}) =>
  compile(workspaceOf({ 'k.asc': source, ...files }), 'k.asc', { device, ...options });
const launch = (numBlocks, ...args) => A.launch({ device, numBlocks }, ...args);

describe('the same kernel in TypeScript and in C++', () => {
  const SOURCE = `#include "kernel_operator.h"
using namespace AscendC;
template <typename T, int TILE>
class Kernel {
public:
    __aicore__ void Run(GM_ADDR x, GM_ADDR y, uint32_t share, uint32_t bug) {
        xGm.SetGlobalBuffer((__gm__ T*)x + GetBlockIdx() * share, share);
        yGm.SetGlobalBuffer((__gm__ T*)y + GetBlockIdx() * (bug == 1 ? share / 2 : share), share);
        pipe.InitBuffer(in, 2, TILE * sizeof(T));
        pipe.InitBuffer(out, 2, TILE * sizeof(T));
        for (uint32_t at = 0; at < share; at += TILE) {
            LocalTensor<T> a = in.template AllocTensor<T>();
            DataCopy(a, xGm[at], bug == 2 ? TILE - 1 : TILE);
            in.EnQue(a);
            a = in.template DeQue<T>();
            LocalTensor<T> b = out.template AllocTensor<T>();
            Gelu<T, true>(b, a, TILE);
            uint64_t mask[2] = {0x5555555555555555, UINT64_MAX};
            Muls(b, b, a.GetValue(3), mask, 2, {1, 1, 8, 8});
            out.EnQue(b);
            in.FreeTensor(a);
            if (at == 0) Meet();
            b = out.template DeQue<T>();
            DataCopy(yGm[at], b, TILE);
            out.FreeTensor(b);
        }
    }
private:
    __aicore__ void Meet() { SyncAll(); }
    TPipe pipe;
    TQue<TPosition::VECIN, 1> in;
    TQue<TPosition::VECOUT, 1> out;
    GlobalTensor<T> xGm, yGm;
};
template <typename T, int TILE>
__global__ __aicore__ void scale(GM_ADDR x, GM_ADDR y, uint32_t share, uint32_t bug) {
    Kernel<T, TILE>().Run(x, y, share, bug);
}`;

  function* scale(x, y, share, bug) {
    const [xGm, yGm] = [new A.GlobalTensor('float16'), new A.GlobalTensor('float16')];
    xGm.SetGlobalBuffer(x.offset(A.GetBlockIdx() * share), share);
    yGm.SetGlobalBuffer(y.offset(A.GetBlockIdx() * (bug === 1 ? share / 2 : share)), share);
    const [pipe, input, output] = [new A.TPipe(), new A.TQue('VECIN', 1), new A.TQue('VECOUT', 1)];
    pipe.InitBuffer(input, 2, 512);
    pipe.InitBuffer(output, 2, 512);
    for (let at = 0; at < share; at += 256) {
      let a = input.AllocTensor('float16');
      A.DataCopy(a, xGm.offset(at), bug === 2 ? 255 : 256);
      input.EnQue(a);
      a = input.DeQue('float16');
      let b = output.AllocTensor('float16');
      A.Gelu(b, a, 256, { highPrecision: true });
      A.Muls(b, b, a.GetValue(3), [0x5555555555555555n, A.UINT64_MAX], 2, [1, 1, 8, 8]);
      output.EnQue(b);
      input.FreeTensor(a);
      if (at === 0) yield* A.SyncAll();
      b = output.DeQue('float16');
      A.DataCopy(yGm.offset(at), b, 256);
      output.FreeTensor(b);
    }
  }

  let compiled;
  beforeAll(async () => void (compiled = await build(SOURCE, { kernel: 'scale<half, 256>' })));
  const x = randn(4096, 'float16');
  const runOf = (kernel, bug) => launch(4, kernel, x, empty(4096, 'float16'), 1024, bug);

  it.each([
    [0, []],
    [1, ['race-between-cores', 'unwritten-output']],
    [2, ['dropped-tail', 'uninitialised-output']],
  ])('gives the same bits, cycles and findings, with bug %i', (bug, codes) => {
    const [cpp, ts] = [runOf(compiled, bug), runOf(scale, bug)];
    const facts = ({ output, cycles, cores, counters, diagnostics }) => {
      return [output.bytes, cycles, cores, counters, diagnostics.map(({ code, count, core }) => [code, count, core])];
    };
    expect(facts(cpp)).toEqual(facts(ts));
    expect(cpp.diagnostics.map(({ code }) => code)).toEqual(codes);
  });

  it('names an unwritten output, its range and the nearest store, as the source does', () => {
    const line = lineWith(SOURCE, 'DataCopy(yGm');
    const { message, ...found } = runOf(compiled, 1).diagnostics[1];
    expect(found).toMatchObject({ file: 'k.asc', line });
    expect(message).toContain(
      `of y (elements 2560 to 4095). The nearest store before is DataCopy on line ${line} of k.asc (core 3)`,
    );
  });

  it('has its advice spelt in C++', () => {
    expect(inCpp('add WaitFlag(HardEvent.MTE2_V, 0), PipeBarrier(PIPE_V) or `yield* SyncAll()`')).toBe(
      'add WaitFlag<HardEvent::MTE2_V>(0), PipeBarrier<PIPE_V>() or `SyncAll()`',
    );
    const { diagnostics } = A.launch(
      { device, numBlocks: 1, autoSync: false },
      compiled,
      x,
      empty(256, 'float16'),
      256,
      0,
    );
    expect(diagnostics.map(({ message }) => message).join()).toMatch(/HardEvent::\w+/);
  });

  it('explains an element on the source’s lines', () => {
    const { steps } = explain(runOf(compiled, 0), 0);
    expect(steps.findLast(({ instruction }) => instruction === 'Muls')).toMatchObject({
      file: 'k.asc',
      line: lineWith(SOURCE, 'Muls'),
    });
  });

  it('keeps launch’s exact bounds', async () => {
    const { diagnostic } = await thrownBy(() =>
      launch(1, compiled, randn(255, 'float16'), empty(256, 'float16'), 256, 0),
    );
    expect(diagnostic).toMatchObject({ code: 'out-of-bounds', line: lineWith(SOURCE, 'DataCopy(a') });
  });

  it('is refused on a device that it was not compiled for', () => {
    expect(compiled.name).toBe('scale<half, 256>');
    expect(() => A.launch({ device: 'ascend-950pr', numBlocks: 1 }, compiled, x, x, 0, 0)).toThrow(
      /compiled for atlas-a2/,
    );
  });
});

describe('scalar code', () => {
  const SOURCE = `#include "kernel_operator.h"
#include "lib/helper.h"
struct Empty {};
struct Base { int8_t tiny; };
enum class Mode : uint8_t { A, B };
struct Tiling : Base { half h; bfloat16_t b; uint64_t big; float grid[2][2]; bool flag; Mode mode; __gm__ float* extra; };
struct Pair { int32_t a, b; };
AscendC::TPipe globalPipe;
__aicore__ int Deep(int n) { volatile char frame[4096]; frame[0] = n; return Deep(n + 1) + frame[0]; }
__aicore__ int Sum(Pair pair) { return pair.a + pair.b; }
extern "C" __global__ __aicore__ void div(__gm__ double* out, __gm__ int64_t* ints, Empty, Tiling t, int32_t test) {
    volatile uint32_t zero = 0;
    if (test == 0) {
        const double all[] = {t.tiny, t.h, t.b, t.grid[1][0], t.flag, (int)t.mode, t.extra[2], __NPU_ARCH__, FROM_OPTION};
        for (int i = 0; i < 9; i++) out[i] = all[i];
        ints[0] = t.big + 1;
    }
    if (test == 1) {
        half h = 2048;
        out[0] = h + half(1) + half(1);
        out[1] = bfloat16_t(1.00390625f + 0.0078125f);
        out[2] = 7 / 2 + (zero - 1) / 2;
        out[3] = (1UL << 40) + sizeof(long) + sizeof(size_t);
        int back = -3;
        out[4] = (int64_t)(back * sizeof(float));
        out[5] = std::min<int64_t>(ints[0], ints[1]) + Sum(*(__gm__ Pair*)ints) + max(1, 2.5);
        AscendC::printf("%d %ld %s\\n", AscendC::GetBlockIdx(), ints[1], "done");
    }
    if (test == 2) out[0] = t.extra[0]; // null
    if (test == 3) out[0] = Share(10, zero);
    if (test == 4) out[0] = Deep(0);
    if (test == 5) out[zero + (1u << 29)] = 1; // wraps round in 32 bits
    if (test == 6) { int local[4] = {}; out[0] = local[zero + 4]; }
    if (test == 7) {
        for (uint8_t i = 0; i < 300; i++) { // endless
            for (int j = 0; j < 50; j++) zero = j;
        }
    }
    if (test == 8) { AscendC::LocalTensor<float> a; AscendC::Hypot(a, a, a, 8); }
    if (test == 9) assert(zero > 0);
    if (test == 10) out[AscendC::GetBlockIdx()] = 1; // one cache line
    if (test == 11) {
        AscendC::TBuf<> buffer;
        globalPipe.InitBuffer(buffer, 64);
        AscendC::LocalTensor<int64_t> local = buffer.Get<int64_t>();
        local.SetValue(1, ints[0]);
        local(2) = local(1) + 1;
        ints[1] = ((__ubuf__ int64_t*)local.GetPhyAddr())[2];
    }
    if (test >= 20) {
        AscendC::LocalTensor<float> a{AscendC::TPosition::VECIN, 0, 64};
        __ubuf__ float* raw = (__ubuf__ float*)a.GetPhyAddr();
        AscendC::Duplicate(a, 1.0f, 64);
        if (test == 21 || test >= 24) set_flag(PIPE_V, PIPE_S, EVENT_ID0), wait_flag(PIPE_V, PIPE_S, EVENT_ID0);
        if (test == 22) a.GetValue(9);
        out[0] = test == 23 ? a(0) : raw[0];
        if (test >= 24) raw[1] = 2;
        if (test == 25) set_flag(PIPE_S, PIPE_V, EVENT_ID0), wait_flag(PIPE_S, PIPE_V, EVENT_ID0);
        AscendC::Abs(a, a, 64);
    }
    if (test == 14) { AscendC::LocalTensor<float> a{AscendC::TPosition::VECIN, 0, 8}; ((__ubuf__ float*)a.GetPhyAddr())[8] = 1; }
    if (test == 15) {
        AscendC::LocalTensor<float> a{AscendC::TPosition::VECIN, 0, 8};
        AscendC::Duplicate(a, __builtin_bit_cast(float, 0x7fffffff), 8);
        out[0] = a.ReinterpretCast<int32_t>().GetValue(7);
    }
    if (test == 12) { AscendC::LocalTensor<float> a{AscendC::TPosition::VECIN, 0, 64}; AscendC::Abs<float, true, 1>(a, a, 64, 1, {}); }
    if (test == 13) { AscendC::GlobalTensor<float> g; g.SetGlobalBuffer(t.extra + 100000); if (t.flag) g.GetValue(0); }
}`;
  const HELPER =
    '#pragma once\n__aicore__ inline uint32_t Share(uint32_t total, uint32_t cores)\n{\n    return total / cores;\n}\n';
  const workspace = workspaceOf({ 'k.asc': SOURCE, 'lib/helper.h': HELPER });
  let kernel;
  beforeAll(async () => void (kernel = await compile(workspace, 'k.asc', { device, defines: { FROM_OPTION: 7 } })));

  const tiling = {
    tiny: -5,
    h: 0.1,
    b: 0.1,
    big: 2n ** 63n - 2n,
    grid: [
      [1, 2],
      [3, 4],
    ],
    flag: true,
    mode: 1,
    extra: null,
  };
  const run = (test, { fields = {}, ints = tensor([5, 2 ** 40], 'int64'), blocks = 1 } = {}) =>
    launch(blocks, kernel, zeros(9, 'float64'), ints, {}, { ...tiling, ...fields }, test);
  const int64s = ({ bytes }) => [...new BigInt64Array(bytes.slice().buffer)];

  it('gets structs by value, and the device’s and the user’s macros', () => {
    const { outputs, diagnostics } = run(0, { fields: { extra: linspace(0, 4, 5, 'float32') } });
    expect(outputs[0].toArray()).toEqual([-5, 1638 / 16384, 205 / 2048, 3, 1, 1, 2, 2201, 7]);
    expect(int64s(outputs[1])[0]).toBe(2n ** 63n - 1n);
    expect(diagnostics).toEqual([]);
  });

  it('rounds, divides and counts bytes as on a 64-bit device', () => {
    expect(run(1).output.toArray().slice(0, 6)).toEqual([2048, 1.015625, 3 + (2 ** 31 - 1), 2 ** 40 + 16, -12, 12.5]);
    expect(workspace.printed).toEqual([`0 ${2 ** 40} done`]);
  });

  it('keeps all 64 bits through UB, by SetValue, operator() and a raw pointer', () => {
    const ints = tensor([1, 2 ** 30, 0, 0], 'int32');
    const { output, diagnostics } = run(11, { ints });
    expect(int64s(output)).toEqual([2n ** 62n + 1n, 2n ** 62n + 2n]);
    expect(diagnostics).toEqual([]);
  });

  it.each([
    [2, 'null-pointer', '// null'],
    [4, 'stack-overflow', 'int Deep'],
    [5, 'out-of-bounds', '// wraps'],
    [6, 'out-of-bounds', 'local[4]'],
    [14, 'out-of-bounds', 'GetPhyAddr())[8]'],
    [8, 'not-modelled', 'Hypot'],
    [9, 'assertion-failed', 'assert('],
    [12, 'not-modelled', 'Abs<float'],
    [13, 'null-pointer', 't.extra + 100000'],
  ])('stops at fault %i with %s on its line', async (test, code, text) => {
    expect((await thrownBy(() => run(test))).diagnostic).toMatchObject({
      code,
      file: 'k.asc',
      line: lineWith(SOURCE, text),
    });
  });

  it('leaves no site behind for a TypeScript kernel’s findings', async () => {
    await thrownBy(() => run(3));
    expect(launch(1, () => {}, empty(8, 'float32')).diagnostics[0]).not.toHaveProperty('file');
  });

  it('names the header that divides by zero', async () => {
    expect((await thrownBy(() => run(3))).diagnostic).toMatchObject({
      code: 'division-by-zero',
      file: 'lib/helper.h',
      line: 4,
    });
  });

  it('names the endless loop, and not the one inside it', async () => {
    const error = await thrownBy(() => run(7));
    expect(error).toBeInstanceOf(LimitError);
    expect(error.message).toContain(`line ${lineWith(SOURCE, '// endless')} of k.asc`);
  });

  it('may point a GlobalTensor at an absent input that it never uses', () => {
    expect(run(13, { fields: { flag: false } }).diagnostics).toEqual([]);
  });

  it.each([
    ['a raw read of a vector result', 20, ['V_S']],
    ['the same after a flag', 21, []],
    ['the same after a GetValue', 22, []],
    ['operator()', 23, []],
    ['a raw write for a vector call', 24, ['S_V']],
    ['the same before a flag', 25, []],
  ])('%s (case %i) is told to add the flags %j', (_, test, events) => {
    const advised = run(test).diagnostics.map(({ message }) => /raw pointer.*HardEvent::(\w+)/.exec(message)[1]);
    expect([...new Set(advised)]).toEqual(events);
  });

  it('fills with the very bits of a NaN', () => expect(run(15).output.toArray()[0]).toBe(0x7fffffff));

  it('has its raw stores checked', () => {
    expect(run(10, { blocks: 2 }).diagnostics).toMatchObject([
      { code: 'shared-cache-line', line: lineWith(SOURCE, '// one cache') },
    ]);
  });

  it.each([
    [{ tiny: 128 }, /t\.tiny must be a whole number from -128 to 127, but it is 128/],
    [{ big: 1.5 }, /Math\.floor/],
    [{ grid: [[1, 2]] }, /t\.grid must be a list of 2/],
    [{ extra: 3 }, /t\.extra must be a tensor/],
    [{ flga: true }, /has 'flga'/],
  ])('refuses the fields %o by their names', (fields, message) => expect(() => run(0, { fields })).toThrow(message));

  it('refuses a missing field or argument', () => {
    expect(() => launch(1, kernel, zeros(1, 'float64'), null, {}, { tiny: 1 }, 0)).toThrow(/lacks h\./);
    expect(() => launch(1, kernel, null)).toThrow(/div\(out, ints, argument 3, t, test\) takes 5 arguments/);
  });
});

it('operators between tensors are vector calls, and TQueSync is a flag', async () => {
  const kernel = await build(`using namespace AscendC;
__global__ void k(__gm__ float* x, __gm__ float* y) {
    GlobalTensor<float> xGm, yGm;
    xGm.SetGlobalBuffer(x);
    yGm.SetGlobalBuffer(y);
    LocalTensor<float> a(TPosition::VECIN, 0, 8), b(TPosition::VECOUT, 32, 8);
    DataCopy(a, xGm, 8);
    TQueSync<PIPE_MTE2, PIPE_V> arrived;
    arrived.SetFlag(0);
    arrived.WaitFlag(0);
    b = a * a;
    b = b - a;
    pipe_barrier(PIPE_ALL);
    DataCopy(yGm, b, 8);
}`);
  const { output, diagnostics } = launch(1, kernel, linspace(0, 7, 8, 'float32'), empty(8, 'float32'));
  expect([output.toArray(), diagnostics]).toEqual([[0, 0, 2, 6, 12, 20, 30, 42], []]);
});

it('a call that is not modelled leaves the code around it as it is, even inside macros', async () => {
  const kernel = await build(`using namespace AscendC;
#define APPLY(Call) Call(t, t, 8); n += 1;
#define CASE(id, Call) case id: Call(t, t, 8); n += 10; break;
__global__ void k(__gm__ int32_t* out, int32_t op) {
    LocalTensor<float> t(TPosition::VECIN, 0, 8);
    int32_t n = 0;
    if (op == 9) APPLY(Rint)
    n += op == 9 ? GetProgramCounter() : 100;
    if (op == 9) { auto pool = GetHcclContext<0>(); pool.Use(); }
    switch (op) { CASE(0, Abs) CASE(1, Rint) CASE(2, Exp) }
    *out = n;
}`);
  const run = (op) => launch(1, kernel, empty(1, 'int32'), op).output.toArray();
  expect([run(0), run(2), run(3)]).toEqual([[111], [111], [101]]);
  expect((await thrownBy(() => run(1))).diagnostic).toMatchObject({ code: 'not-modelled', line: 10 });
});

describe('the library’s calls that take a shape', () => {
  const SOURCE = `using namespace AscendC;
__global__ void k(__gm__ float* x, __gm__ float* y, int32_t test) {
    GlobalTensor<float> xGm, yGm;
    xGm.SetGlobalBuffer(x);
    yGm.SetGlobalBuffer(y);
    LocalTensor<float> a(TPosition::VECIN, 0, 16), b(TPosition::VECOUT, 64, 16);
    Duplicate(b, 0.0f, 16);
    DataCopy(a, xGm, 16);
    PipeBarrier<PIPE_ALL>();
    const uint32_t shape[] = {2, 8};
    if (test == 0) ReduceSum<float, Pattern::Reduce::AR, true>(b, a, shape, true);
    if (test == 1) a.SetShapeInfo(ShapeInfo(2, shape, DataFormat::ND));
    if (test > 0) SoftMax(b, a, SoftMaxTiling{2, 8});
    PipeBarrier<PIPE_ALL>();
    DataCopy(yGm, b, 16);
}`;
  const run = async (test) =>
    launch(1, await build(SOURCE), full(16, 3, 'float32'), empty(16, 'float32'), test).output.toArray();

  it('sum along an axis with no buffer', async () => expect((await run(0)).slice(0, 2)).toEqual([24, 24]));
  it('take SoftMax’s rows from SetShapeInfo', async () => expect(await run(1)).toEqual(Array(16).fill(1 / 8)));
  it('do not take them from the tiling', () => expect(run(2)).rejects.toThrow(/Pass a SoftMaxShapeInfo/));
});

it('the header declares every call of the table', async () => {
  const kernel = await build(
    `${Object.keys(CALLS)
      .map((name) => `using AscendC::${name};`)
      .join('\n')}\n__global__ void k() {}`,
  );
  expect(kernel.name).toBe('k');
});

describe('source that does not build', () => {
  const problem = async (...args) => (await thrownBy(() => build(...args))).diagnostic;

  it('gives Clang’s message on the user’s line, and nothing from our headers', async () => {
    const source =
      'template <class T> void f(AscendC::LocalTensor<T> a) {\n  AscendC::Add(a, a, 8);\n}\n__global__ void k() { f<half>({}); }';
    const { message, ...found } = await problem(source);
    expect(found).toMatchObject({ code: 'compile-error', file: 'k.asc', line: 2 });
    expect(message).toMatch(/^no matching function for call to 'Add'\. Write .*Add\(dst, src0, src1, count\)/);
    expect(message).not.toMatch(/kernelscope|__ks/);
  });

  it('takes a misspelt call for an error, and not for one that is not modelled', async () => {
    expect(await problem('__global__ void k() {\n  AscendC::GetBlockIdxx();\n}')).toMatchObject({
      code: 'compile-error',
      line: 2,
      message: expect.stringContaining("did you mean 'GetBlockIdx'"),
    });
  });

  it.each([
    ['struct A {\n  AscendC::GroupBarrier<AscendC::PipeMode::MTE3_MODE> gate;\n};', 'not-modelled', /GroupBarrier/],
    ['\n#include "gone.h"', 'compile-error', /'gone.h' file not found\. Put the header beside/],
    ['int f();\n__global__ void k() { f(); }', 'compile-error', /'f' is declared, but none of the files defines it/],
    ['\ntemplate <int N> struct A : A<N + 1> {};\nA<0> a;', 'compiler-limit', /depth of 128/],
    [
      'void f(int n) {\n  if (n) { AscendC::SyncAll(); f(n - 1); }\n}\n__global__ void k() { f(2); }',
      'not-modelled',
      /recursive/,
    ],
  ])('%j is refused on its second line', async (source, code, message) => {
    expect(await problem(source)).toMatchObject({
      code,
      file: 'k.asc',
      line: 2,
      message: expect.stringMatching(message),
    });
  });

  it('stops a macro that expands without end', async () => {
    const macros = Array.from({ length: 40 }, (_, i) => `#define M${i + 1} M${i} M${i}\n`).join('');
    expect(await problem(`#define M0 ${'x'.repeat(2000)}\n${macros}M40`)).toMatchObject({
      code: 'compiler-limit',
      message: expect.stringContaining('8 MiB'),
    });
  });

  it('asks which of several kernels is meant', async () => {
    expect((await problem('__global__ void a() {}\n__global__ void b() {}')).message).toMatch(/kernel: 'a' or 'b'/);
  });
});
