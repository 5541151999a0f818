// Small Ascend C sources, for the tests of how the compiler reaches the page, the command line and the package.

/** Multiplies 256 floats. The call that computes is on line 17. */
export const scaleKernel = (factor = 2, count = 256) => `#include "kernel_operator.h"
using namespace AscendC;

extern "C" __global__ __aicore__ void scale(GM_ADDR x, GM_ADDR y)
{
    TPipe pipe;
    TQue<TPosition::VECIN, 1> in;
    TQue<TPosition::VECOUT, 1> out;
    pipe.InitBuffer(in, 1, 1024);
    pipe.InitBuffer(out, 1, 1024);
    GlobalTensor<float> xGm, yGm;
    xGm.SetGlobalBuffer((__gm__ float*)x, 256);
    yGm.SetGlobalBuffer((__gm__ float*)y, 256);
    LocalTensor<float> src = in.AllocTensor<float>(), dst = out.AllocTensor<float>();
    DataCopy(src, xGm, 256);
    in.EnQue(src), src = in.DeQue<float>();
    Muls(dst, src, ${factor}.0f, ${count});
    out.EnQue(dst), dst = out.DeQue<float>();
    DataCopy(yGm, dst, 256);
    in.FreeTensor(src);
    out.FreeTensor(dst);
}
`;

/** Launches the kernel in scale.asc on ones, and logs the first result. */
export const SCALE_NOTEBOOK = `import { compare, empty, full, timeline } from 'kernelscope';
import { compile, launch } from 'kernelscope/ascendc';
const device = 'atlas-a2';
const kernel = await compile('scale.asc', { device });
const run = launch({ device, numBlocks: 1 }, kernel, full(256, 1, 'float32'), empty(256, 'float32'));
console.log('first is', run.output.toArray()[0]);
compare(run, full(256, 2, 'float32'));
timeline(run);
`;

/** A program that launches `kernel` on ones, and prints the first result. */
export const scaleProgram = (kernel = scaleKernel()) => `${kernel}
#include <iostream>
#include <vector>
#include "acl/acl.h"

int main()
{
    std::vector<float> values(256, 1.0f);
    uint8_t *x, *y;
    aclrtStream stream;
    aclInit(nullptr);
    aclrtSetDevice(0);
    aclrtCreateStream(&stream);
    aclrtMalloc((void**)&x, 1024, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMalloc((void**)&y, 1024, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMemcpy(x, 1024, values.data(), 1024, ACL_MEMCPY_HOST_TO_DEVICE);
    scale<<<1, nullptr, stream>>>(x, y);
    aclrtSynchronizeStream(stream);
    aclrtMemcpy(values.data(), 1024, y, 1024, ACL_MEMCPY_DEVICE_TO_HOST);
    std::cout << "first is " << values[0] << std::endl;
    return 0;
}
`;

/** A kernel with a macro that expands to 8^12 tokens. */
export const MACRO_BOMB = [
  '#define M0 1,',
  ...Array.from({ length: 12 }, (_, level) => `#define M${level + 1} ${`M${level} `.repeat(8)}`),
  '#define SAME(x) x',
  'int table[] = { SAME(M12) };',
  scaleKernel(),
].join('\n');
