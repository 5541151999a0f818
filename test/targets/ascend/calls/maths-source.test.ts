// Every C++ form of the maths library, and of its helpers on the host.
import { empty } from 'kernelscope';
import * as C from 'kernelscope/ascendc';
import { beforeAll, expect, it } from 'vitest';
import { compile } from '../../../../src/targets/ascend/source/kernel.ts';
import { runProgram } from '../../../../src/targets/ascend/source/program.ts';
import { workspaceOf } from '../../../compiler/workspace.ts';
import { A2 } from '../kernels.ts';

const WHOLE = 'Sin Cos Tan Asin Acos Atan Sinh Cosh Tanh Asinh Atanh Log2 Trunc Frac Sign'.split(' ');
const OF_HALF = {
  Ceil: 1,
  Floor: 0,
  Round: 0,
  Lgamma: Math.log(Math.PI) / 2,
  Digamma: -0.5772156649 - 2 * Math.LN2,
  Erf: 0.5204998778,
  Erfc: 0.4795001222,
  Sigmoid: 1 / (1 + Math.exp(-0.5)),
};
const GELU_OF_THREE = 2.9963626;

/** A statement and what it leaves in `d`, where x is 0.5 and y is 3. */
const FORMS = [
  ...WHOLE.flatMap((name) =>
    ['', ', 64', ', tmp', ', tmp, 64'].map((rest) => [`${name}(d, x${rest})`, Math[name.toLowerCase()]?.(0.5) ?? 0.5]),
  ),
  ...Object.entries(OF_HALF).flatMap(([name, value]) =>
    ['', ' tmp,'].map((tmp) => [`${name}<float, false>(d, x,${tmp} 64)`, value]),
  ),
  ['Acosh(d, y)', Math.acosh(3)],
  ['Log(d, y); Log<float>(d, y, 64)', Math.log(3)],
  ['Log10(d, y, Ceil(127, 2))', Math.log10(3)],
  ['Sin<float, false, defaultSinConfig>(d, x)', Math.sin(0.5)],
  ['Cos<float, true>(d, x, tmp[8192 - 256])', Math.cos(0.5)],
  ...['', ', 64', ', tmp', ', tmp, 64'].flatMap((rest) => [
    [`Power(d, x, y${rest})`, 0.125],
    [`Power(d, y, 2.0f${rest})`, 9],
    [`Power<float>(d, 0.25f, x${rest})`, 0.5],
    [`Fmod(d, x, y${rest})`, 0.5],
    [`GeGLU(d, x, y${rest})`, GELU_OF_THREE / 2],
    [`SwiGLU<float, false>(d, y, x, 1.0f${rest})`, 1.5 * OF_HALF.Sigmoid],
  ]),
  ['ClampMax(d, y, 1.25f, 64)', 1.25],
  ['ClampMin(d, x, tmp, 1.25f, 64)', 1.25],
  ['ReGlu(d, x, y, 64); ReGlu(d, x, y, tmp, 64)', 1.5],
  ['auto bits = d.ReinterpretCast<int16_t>(), same = x.ReinterpretCast<int16_t>(); Xor(bits, same, same)', 0],
  ['Silu<float, false>(d, x, 64)', OF_HALF.Sigmoid / 2],
  ['Swish(d, x, 64, 1.0f)', OF_HALF.Sigmoid / 2],
  ['Gelu<float, true, false>(d, y, tmp, 64)', GELU_OF_THREE],
  ['Exp<float, 1>(d, x, 64)', 1.5],
  ['Exp<float, 2, false>(d, x, tmp, 64)', 1.625],
  ['Exp<float>(d, x, 64); Exp(d, x, 64)', Math.exp(0.5)],
  ['Duplicate(d, 1.0f, 64); Axpy<float, float, false>(d, y, 2.0f, tmp, 64); Axpy(d, y, 2.0f, tmp, 64)', 13],
];

const KERNEL = `#include "kernel_operator.h"
using namespace AscendC;
constexpr SinConfig REDUCING{SinAlgo::RADIAN_REDUCTION};
extern "C" __global__ __aicore__ void forms(GM_ADDR out, int32_t reduces) {
    LocalMemAllocator<> ub;
    auto x = ub.Alloc<float>(64), y = ub.Alloc<float>(64), d = ub.Alloc<float>(64);
    auto tmp = ub.Alloc<uint8_t>(8192);
    GlobalTensor<float> z;
    z.SetGlobalBuffer((__gm__ float*)out);
    if (reduces) Sin<float, false, REDUCING>(d, x);
${FORMS.map(([form], i) => `Duplicate(x, 0.5f, 64); Duplicate(y, 3.0f, 64); { ${form}; } z.SetValue(${i}, d.GetValue(63));`).join('\n')}
}`;

let kernel;
beforeAll(async () => {
  kernel = await compile(workspaceOf({ 'k.asc': KERNEL }), 'k.asc', { device: A2.device });
});

it('each form reaches its call', () => {
  const run = C.launch(A2, kernel, empty(FORMS.length, 'float32'), 0);
  run.output.toArray().forEach((value, i) => expect.soft(value, FORMS[i][0]).toBeCloseTo(FORMS[i][1], 4));
  expect(run.diagnostics).toEqual([]);
});

it("the 950's other algorithms are refused by name", () => {
  expect(() => C.launch(A2, kernel, empty(FORMS.length, 'float32'), 1)).toThrow(
    /Sin's template flag config .* not modelled/,
  );
});

it("host code gets the vendor's sizes", async () => {
  const asked = [
    ['GetSinMaxMinTmpSize(shape, 4, true, a, b)', '8192 512'],
    ['GetSinMaxMinTmpSize(SinConfig{}, shape, 4, true, a, b)', '0 0'],
    ['GetLog2TmpBufferFactorSize(2, a, b)', '2 0'],
    ['GetPowerMaxMinTmpSize(shape, ge::Shape({1}), false, 4, false, a, b)', '20736 1536'],
    ['GetPowerTmpBufferFactorSize(true, true, false, 2, a, b)', '14 256'],
    ['GetRoundMaxMinTmpSize(platform, shape, 2, false, a, b)', '2048 256'],
    ['GetRoundTmpBufferFactorSize(platform, 2, a, b)', '1 0'],
    ['GetSwiGLUMaxMinTmpSize(shape, 2, a, b, false)', '12288 1536'],
    ['GetGeluMaxMinTmpSize(shape, 2, a, b)', '12288 768'],
    ['a = GetGeluMaxTmpSize(shape, 4), b = GetGeluMinTmpSize(shape, 4)', '12288 768'],
  ];
  const source = `#include <cstdio>
#include "tiling/tiling_api.h"
using namespace AscendC;
int main() {
    const ge::Shape shape({4, 256});
    const auto& platform = *platform_ascendc::PlatformAscendCManager::GetInstance();
    uint32_t a, b;
    ${asked.map(([call]) => `${call}; printf("%u %u,", a, b);`).join('\n')}
}`;
  const { stdout } = await runProgram(workspaceOf({ 'main.cpp': source }), 'main.cpp', { device: A2.device });
  expect(stdout.split(',').slice(0, -1)).toEqual(asked.map(([, answer]) => answer));
});
