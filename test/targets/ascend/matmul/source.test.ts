// The Matmul library from compiled source: kernels, programs and operators.
import { empty, reference } from 'kernelscope';
import * as C from 'kernelscope/ascendc';
import { describe, expect, it } from 'vitest';
import { loadOperator } from '../../../../src/targets/ascend/operator/index.ts';
import { compile } from '../../../../src/targets/ascend/source/kernel.ts';
import { runProgram } from '../../../../src/targets/ascend/source/program.ts';
import { workspaceOf } from '../../../compiler/workspace.ts';
import { integers, multiply, systemWorkspace, wrongIn } from './products.ts';

const device = 'atlas-a2';
const SLOW = 240_000;

/** One core's share, as the TypeScript kernel in products.ts takes it. B is stored transposed. */
const SHARE = `
using namespace AscendC;
using A = MatmulType<TPosition::GM, CubeFormat::ND, half>;
using B = MatmulType<TPosition::GM, CubeFormat::ND, half, true>;
using F = MatmulType<TPosition::GM, CubeFormat::ND, float>;
template <typename T> __aicore__ inline GlobalTensor<T> At(GM_ADDR address) {
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer((__gm__ T*)address);
    return tensor;
}
template <typename MM> __aicore__ inline void Share(MM& mm, const TCubeTiling& t, GM_ADDR a, GM_ADDR b, GM_ADDR bias, GM_ADDR c) {
    if (GetBlockIdx() >= t.usedCoreNum) return;
    const int down = CeilDivision(t.M, t.singleCoreM);
    const int row = GetBlockIdx() % down * t.singleCoreM, column = GetBlockIdx() / down * t.singleCoreN;
    mm.SetTail(min(t.singleCoreM, t.M - row), min(t.singleCoreN, t.N - column), t.Ka);
    mm.SetTensorA(At<half>(a)[row * t.Ka]);
    mm.SetTensorB(At<half>(b)[column * t.Kb], true);
    if (bias) mm.SetBias(At<float>(bias)[column]);
    mm.IterateAll(At<float>(c)[row * t.N + column]);
    mm.End();
}
`;

describe('a compiled kernel', () => {
  const KERNEL = `#include "kernel_operator.h"
${SHARE}
__global__ __aicore__ void product(GM_ADDR a, GM_ADDR b, GM_ADDR bias, GM_ADDR c, __kfc_workspace__ GM_ADDR space, TCubeTiling tiling) {
    TPipe pipe;
    Matmul<A, B, F, F, CFG_MDL> mm;
    REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), mm, &tiling);
    Share(mm, tiling, a, b, bias, c);
}`;

  it.each([
    ['the vector cores', {}, true],
    ['the cube cores, with ASCENDC_CUBE_ONLY', { ASCENDC_CUBE_ONLY: 1 }, false],
  ])(
    'gives the values and the time of the TypeScript one, on %s',
    async (_, defines, isMixed) => {
      const options = { m: 200, n: 150, k: 300, cores: 4, transB: true, bias: 'float32', config: C.CFG_MDL, isMixed };
      const { run: inTypeScript, tiling, inputs, expected } = multiply(options);
      const kernel = await compile(workspaceOf({ 'k.asc': KERNEL }), 'k.asc', { device, defines });
      const numBlocks = tiling.usedCoreNum / (isMixed ? 2 : 1);
      const run = C.launch(
        { device, numBlocks },
        kernel,
        ...inputs,
        empty([200, 150], 'float32'),
        systemWorkspace(),
        tiling,
      );
      expect(run.diagnostics).toEqual([]);
      expect(wrongIn(run.output.toArray(), expected())).toEqual([]);
      expect(run.cycles).toBe(inTypeScript.cycles);
    },
    SLOW,
  );
});

describe('a program', () => {
  const PROGRAM = `#include "tiling/tiling_api.h"
#include "kernel_operator.h"
#include "lib/matmul_intf.h"
${SHARE}
constexpr auto CONSTANT = GetMatmulApiTiling<A, B, F, F>(GetMMConfig<MatmulConfigMode::CONFIG_MDL>(MatmulShapeParams{32, 32, 64, 16, 32, 32}));
__global__ __cube__ void constant(GM_ADDR ones, GM_ADDR c) {
    TPipe pipe;
    MatmulImpl<A, B, F, F, CONSTANT> mm;
    REGIST_MATMUL_OBJ(&pipe, nullptr, mm, (TCubeTiling*)nullptr);
    mm.SetTensorA(At<half>(ones));
    mm.SetTensorB(At<half>(ones), true);
    mm.IterateAll(At<float>(c), 1);
}
__global__ __vector__ void fill(GM_ADDR ones, GM_ADDR c) {
    TPipe pipe;
    auto x = At<half>(ones);
    Fill(x, 32 * 64, (half)1);
    InitOutput<float>(At<float>(c), 32 * 32, 0.5f);
}
__global__ __cube__ void mistyped(TCubeTiling tiling) {
    TPipe pipe;
    MatmulImpl<A, B, F> mm;
    mm.Init(&tiling, &pipe); // wrong type
}
int main() {
    void *ones, *c;
    aclrtMalloc(&ones, 2 * 32 * 64, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMalloc(&c, 4 * 32 * 32, ACL_MEM_MALLOC_HUGE_FIRST);
    fill<<<1>>>((uint8_t*)ones, (uint8_t*)c);
    constant<<<1>>>((uint8_t*)ones, (uint8_t*)c);
    aclrtSynchronizeDevice();
    float sums[32 * 32];
    aclrtMemcpy(sums, sizeof sums, c, sizeof sums, ACL_MEMCPY_DEVICE_TO_HOST);

    namespace mt = matmul_tiling;
    mt::MultiCoreMatmulTiling search(*platform_ascendc::PlatformAscendCManager::GetInstance());
    TCubeTiling tiling;
    const int early = search.GetTiling(tiling); // no shape
    search.SetDim(2);
    search.SetOrgShape(512, 64, 64);
    const int late = search.GetTiling(tiling);
    int all, alongM, alongN;
    search.GetCoreNum(all, alongM, alongN);
    mistyped<<<1>>>(tiling);
    printf("%g %g, %d %d, %d %d %d, %d %d", sums[0], sums[1023], early, late, all, alongM, alongN, (int)sizeof(tiling), (int)optiling::TCubeTiling().GetDataSize());
}`;

  it(
    'tiles on the host and at compile time, and is told of types that disagree',
    async () => {
      const { stdout, runs } = await runProgram(workspaceOf({ 'p.asc': PROGRAM }), 'p.asc', { device });
      expect(stdout).toBe('64.5 64.5, -1 0, 2 2 1, 200 200');
      const line = PROGRAM.split('\n').findIndex((text) => text.includes('wrong type')) + 1;
      expect(runs.flatMap((run) => run.diagnostics)).toMatchObject([
        { code: 'matmul-set-up', line, message: expect.stringMatching(/made for float32/) },
      ]);
    },
    SLOW,
  );
});

describe('an operator', () => {
  const FILES = {
    'linear/op_host/linear.cpp': `#include "register/op_def_registry.h"
#include "register/tilingdata_base.h"
#include "tiling/tiling_api.h"
using namespace matmul_tiling;
namespace optiling {
BEGIN_TILING_DATA_DEF(LinearTiling)
    TILING_DATA_FIELD_DEF(uint8_t, before);
    TILING_DATA_FIELD_DEF_STRUCT(TCubeTiling, cube);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Linear, LinearTiling)

static ge::graphStatus Tile(gert::TilingContext* context) {
    platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
    const auto x = context->GetInputShape(0)->GetStorageShape(), w = context->GetInputShape(1)->GetStorageShape();
    MultiCoreMatmulTiling search(platform);
    search.SetDim(platform.GetCoreNumAiv());
    search.SetAType(TPosition::GM, CubeFormat::ND, DataType::DT_FLOAT16);
    search.SetBType(TPosition::GM, CubeFormat::ND, DataType::DT_FLOAT16, true);
    search.SetCType(TPosition::GM, CubeFormat::ND, DataType::DT_FLOAT);
    search.SetOrgShape(x.GetDim(0), w.GetDim(0), x.GetDim(1));
    LinearTiling data;
    if (search.GetTiling(data.cube) == -1) return ge::GRAPH_FAILED;
    context->SetBlockDim((data.cube.get_usedCoreNum() + 1) / 2);
    data.SaveToBuffer(context->GetRawTilingData()->GetData(), context->GetRawTilingData()->GetCapacity());
    context->GetRawTilingData()->SetDataSize(data.GetDataSize());
    context->GetWorkspaceSizes(1)[0] = platform.GetLibApiWorkSpaceSize();
    return ge::GRAPH_SUCCESS;
}
}
namespace ops {
class Linear : public OpDef {
public:
    explicit Linear(const char* name) : OpDef(name) {
        this->Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT16}).Format({ge::FORMAT_ND});
        this->Input("w").ParamType(REQUIRED).DataType({ge::DT_FLOAT16}).Format({ge::FORMAT_ND});
        this->Output("y").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        this->AICore().SetTiling(optiling::Tile).AddConfig("ascend910b");
    }
};
OP_ADD(Linear);
}`,
    'linear/op_kernel/linear.cpp': `#include "kernel_operator.h"
#include "lib/matmul_intf.h"
${SHARE}
extern "C" __global__ __aicore__ void linear(GM_ADDR x, GM_ADDR w, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
    GET_TILING_DATA(data, tiling);
    TPipe pipe;
    matmul::Matmul<A, B, F> mm;
    REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), mm, &data.cube);
    Share(mm, data.cube, x, w, nullptr, y);
}`,
  };

  it(
    'hands a TCubeTiling from its tiling function to its kernel',
    async () => {
      const [x, w] = [integers([100, 72], 'float16', 1), integers([90, 72], 'float16', 2)];
      const linear = await loadOperator(workspaceOf(FILES), 'linear');
      const run = await linear.run([x, w], { outputs: [empty([100, 90], 'float32')] });
      expect(run.diagnostics).toEqual([]);
      expect(wrongIn(run.output.toArray(), reference.matmul(x, w.transpose()).toArray())).toEqual([]);
    },
    SLOW,
  );
});
