import { expect, it } from 'vitest';
import { runProgram } from '../../../../src/targets/ascend/source/program.ts';
import { workspaceOf } from '../../../compiler/workspace.ts';

const SOURCE = `#include "kernel_operator.h"
using namespace AscendC;
struct Spaced {
    template <class Q> void InitBuffer(Q& queue, uint8_t num, uint32_t bytes) {
        queue.InitStartBufHandle(GetBufHandle(GetCurBufSize()), num, bytes);
        for (uint32_t i = 0; i < num; i++) queue.InitBufHandle(this, i, nullptr, GetCurAddr() + 2 * i * bytes, bytes);
        SetCurAddr(GetCurAddr() + 2 * num * bytes);
    }
    EXTERN_IMPL_BUFPOOL(Spaced, TPosition::VECCALC, 4);
};
__global__ __vector__ void pools() {
    TPipe pipe;
    TBufPool<TPosition::VECCALC> first, second;
    Spaced own;
    TBuf<> a, b;
    TQue<TPosition::VECIN, 1> queue;
    pipe.InitBufPool(first, 64), pipe.InitBufPool(second, 64, first), pipe.InitBufPool(own, 256);
    first.InitBuffer(a, 64), second.InitBuffer(b, 32), own.InitBuffer(queue, 2, 32);
    Duplicate(a.Get<int32_t>(), 7, 16);
    first.Reset();
    DumpTensor(b.Get<int32_t>(), 1, 2);
    for (int i = 0; i < 2; i++) DumpTensor(queue.AllocTensor<int32_t>(), 2, 1);
}
__global__ __vector__ void scalars(GM_ADDR list) {
    ListTensorDesc tensors(list);
    TensorDesc<int64_t> last;
    uint64_t shape[2];
    last.SetShapeAddr(shape);
    tensors.GetDesc(last, tensors.GetSize() - 1);
    WriteGmByPassDCache<int64_t>(last.GetDataPtr(), INT64_MAX - 1);
    DataSyncBarrier<MemDsbT::DDR>();
    const auto place = Std::make_tuple(last.GetIndex(), last.GetShape(1));
    printf("%lu %lu %ld\\n", Std::get<0>(place), Std::get<1>(place), ReadGmByPassDCache(tensors.GetDataPtr<int64_t>(1)));
    for (const int64_t start = GetSystemCycle(); GetSystemCycle() - start < 100;) {}
}
__global__ __vector__ void overflow(bool works) {
    AscendCUtils::SetOverflow(0);
    if (works) Duplicate(LocalTensor<half>(TPosition::VECIN, 0, 16), 1, 16);
}
int main() {
    pools<<<1>>>();
    void *data, *list;
    aclrtMalloc(&data, 32, ACL_MEM_MALLOC_HUGE_FIRST), aclrtMalloc(&list, 72, ACL_MEM_MALLOC_HUGE_FIRST);
    const uint64_t words[] = {56, 2, 3, 4, 2 + (1ull << 32), 5, 6, 0, (uintptr_t)data};
    aclrtMemcpy(list, 72, words, 72, ACL_MEMCPY_HOST_TO_DEVICE);
    scalars<<<1>>>((GM_ADDR)list);
    overflow<<<1>>>(false), overflow<<<1>>>(true);
}`;

it('compiled code has pools, lists of tensors, the clock and exact accesses past the cache', async () => {
  const { stdout, runs } = await runProgram(workspaceOf({ 'k.asc': SOURCE }), 'k.asc', { device: 'atlas-a2' });
  expect(stdout.replace(/, data_type.*/g, '').split('\n')).toEqual([
    ...[
      'DumpTensor: desc=1, addr=0',
      '[7, 7]',
      'DumpTensor: desc=2, addr=64',
      '[?]',
      'DumpTensor: desc=2, addr=128',
      '[?]',
    ],
    ...['1 6 9223372036854775806', ''],
  ]);
  expect(runs.map(({ diagnostics }) => diagnostics.map(({ code }) => code))).toEqual([[], [], [], ['ignored-mode']]);
  expect(runs[1].microseconds - runs[0].microseconds).toBeGreaterThan(1.5);
});
