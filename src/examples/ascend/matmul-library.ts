// %% [markdown]
// # The Matmul library in a few lines
// The library does the copies, loads and flags of a matmul for you. The
// host works out a tiling, and each core points the library at its own
// share. The shares need not divide the matrix, so the cores at its
// edges need SetTail. The search for a tiling is Kernelscope's own: the
// vendor's library may choose another, and so take another time.

// %%
import {
  compare, empty, randn, reference, show, slider, timeline,
} from 'kernelscope';
import {
  CubeFormat, GetBlockIdx, launch, Matmul, MatmulType,
  MultiCoreMatmulTiling, REGIST_MATMUL_OBJ, TPipe, TPosition,
  type GlobalTensor,
} from 'kernelscope/ascendc';

const [M, N, K] = [500, 300, 400];
const device = 'atlas-a2';
const half = [TPosition.GM, CubeFormat.ND, 'float16'] as const;
const float = [TPosition.GM, CubeFormat.ND, 'float32'] as const;

const search = new MultiCoreMatmulTiling(device);
search.SetDim(slider('Cube cores', { min: 1, max: 24, value: 4 }));
search.SetAType(...half);
search.SetBType(...half);
search.SetCType(...float);
search.SetOrgShape(M, N, K);
const tiling = search.GetTiling();
const { usedCoreNum, singleCoreM, singleCoreN } = tiling;
const { baseM, baseN, baseK } = tiling;
show([{ usedCoreNum, singleCoreM, singleCoreN, baseM, baseN, baseK }]);

function* kernel(a: GlobalTensor, b: GlobalTensor, c: GlobalTensor) {
  const input = MatmulType(...half);
  const mm = new Matmul(input, input, MatmulType(...float));
  yield* REGIST_MATMUL_OBJ(new TPipe(), undefined, mm, tiling);

  const down = Math.ceil(M / singleCoreM);
  const row = (GetBlockIdx() % down) * singleCoreM;
  const column = Math.floor(GetBlockIdx() / down) * singleCoreN;
  mm.SetTensorA(a.offset(row * K));
  mm.SetTensorB(b.offset(column));
  mm.SetTail(
    Math.min(singleCoreM, M - row),
    Math.min(singleCoreN, N - column),
  );
  yield* mm.IterateAll(c.offset(row * N + column));
  mm.End();
}

const a = randn([M, K], 'float16', { seed: 1 });
const b = randn([K, N], 'float16', { seed: 2 });
const run = launch(
  { device, numBlocks: usedCoreNum, kernelType: 'cube' },
  kernel, a, b, empty([M, N], 'float32'),
);
compare(run, reference.matmul(a, b), { tolerance: { maxAbs: 0.001 } });
timeline(run);
