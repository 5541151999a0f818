// The Matmul library's rarer forms, on both chips.
import { empty, reference } from 'kernelscope';
import * as C from 'kernelscope/ascendc';
import { describe, expect, it } from 'vitest';
import { inStrips, integers, systemWorkspace, tilingFor, wrongIn } from './products.ts';

const [HALF, FLOAT] = ['float16', 'float32'].map((dtype) => C.MatmulType('GM', 'ND', dtype));

function expectProduct(run, expected) {
  expect(run.diagnostics).toEqual([]);
  expect(wrongIn(run.output.toArray(), expected)).toEqual([]);
}

describe.each(['atlas-a2', 'ascend-950pr'])('on %s', (device) => {
  const CUBE = { device, numBlocks: 1, kernelType: 'cube' };
  const [m, n, k] = [64, 96, 128];
  const [a, b] = [integers([m, k], 'float16', 1), integers([k, n], 'float16', 2)];
  const product = reference.matmul(a, b);
  const tiling = tilingFor({ device, m, n, k, base: [32, 32, 64] });

  it.each([
    ['int8', 'int32', 32, false],
    ['int8', 'int32', 32, true],
    ['float32', 'float16', 8, false],
    ['float32', 'float32', 8, true],
  ])('takes %s in NZ and gives %s in NZ, with strips of %i and transposed: %s', (dtype, result, width, isTrans) => {
    const own = tilingFor({ device, m, n, k, dtype, base: [32, 32, 64], transA: isTrans, transB: isTrans });
    const inputs = [a, b].map((x) => inStrips((isTrans ? x.transpose() : x).astype(dtype), width));
    const kernel = (x, y, c) => {
      const input = C.MatmulType('GM', 'NZ', dtype, isTrans);
      const mm = new C.MatmulImpl(input, input, C.MatmulType('GM', 'NZ', result), FLOAT, C.CFG_MDL);
      mm.Init(own, new C.TPipe());
      mm.SetTensorA(x, isTrans);
      mm.SetTensorB(y, isTrans);
      mm.IterateAll(c);
    };
    expectProduct(C.launch(CUBE, kernel, ...inputs, empty(m * n, result)), inStrips(product, 16).toArray());
  });

  it("sums into the kernel's own tensor in CO1", () => {
    const own = tilingFor({ device, m, n, k, base: [64, 32, 64] });
    const kernel = (x, y, c) => {
      const mm = new C.MatmulImpl(HALF, HALF, C.MatmulType('CO1', 'NZ', 'float32'));
      mm.Init(own, new C.TPipe());
      mm.SetTensorA(x);
      mm.SetTensorB(y);
      const sums = new C.LocalTensor('float32', 'CO1', 0, m * n);
      for (let at = 0; at < m * n; at += m * 32) mm.Iterate(false, sums.offset(at));
      C.PipeBarrier('PIPE_ALL');
      C.Fixpipe(c, sums, { mSize: m, nSize: n, srcStride: m, dstStride: n });
    };
    expectProduct(C.launch(CUBE, kernel, a, b, empty([m, n], 'float32')), product.toArray());
  });

  it('gives each slice of k by itself under isPartialOutput', () => {
    const own = tilingFor({ device, m, n, k, base: [m, n, k / 2] });
    const kernel = (x, y, c) => {
      const mm = new C.MatmulImpl(HALF, HALF, FLOAT, FLOAT, { ...C.CFG_MDL, isPartialOutput: true });
      mm.Init(own, new C.TPipe());
      mm.SetTensorA(x);
      mm.SetTensorB(y);
      for (let at = 0; mm.Iterate(); at += m * n) mm.GetTensorC(c.offset(at), 0, true);
    };
    const halves = [0, k / 2].flatMap((p) =>
      reference.matmul(a.slice(p, p + k / 2, 1), b.slice(p, p + k / 2)).toArray(),
    );
    expectProduct(C.launch(CUBE, kernel, a, b, empty([2, m, n], 'float32')), halves);
  });

  it.each([true, false])('adds a bias to a batch, with isBiasBatch: %s', (isBiasBatch) => {
    const [x, y, bias] = [
      integers([3, 20, 24], 'float16', 1),
      integers([3, 24, 40], 'float16', 2),
      integers([3, 40], 'float32', 3),
    ];
    const own = tilingFor({ device, m: 20, n: 40, k: 24, bias: true });
    const kernel = (p, q, row, c) => {
      const [half, float] = ['float16', 'float32'].map((dtype) => C.MatmulType('GM', 'ND', dtype, false, 'NORMAL'));
      const mm = new C.MatmulImpl(half, half, float, float, { isBiasBatch });
      mm.Init(own, new C.TPipe());
      mm.SetTensorA(p);
      mm.SetTensorB(q);
      mm.SetBias(row);
      mm.SetBatchNum(3, 3);
      mm.IterateBatch(c);
    };
    const rows = bias.toArray();
    const expected = reference
      .matmul(x, y)
      .toArray()
      .map((sum, at) => sum + rows[(isBiasBatch ? 40 * Math.floor(at / 800) : 0) + (at % 40)]);
    expectProduct(C.launch(CUBE, kernel, x, y, bias, empty([3, 20, 40], 'float32')), expected);
  });

  it('clears C, and takes a whole share into UB, with more blocks than the chip has cores', () => {
    const [numBlocks, rows] = [40, 4];
    const x = integers([2 * numBlocks * rows, 32], 'float16', 1);
    const y = integers([32, 16], 'float16', 2);
    const own = tilingFor({ device, m: rows, n: 16, k: 32 });
    function* kernel(p, q, c, space) {
      const mm = new C.Matmul(HALF, HALF, C.MatmulType('VECIN', 'ND', 'float32'));
      if (yield* C.REGIST_MATMUL_OBJ(new C.TPipe(), space, mm, own)) return;
      const [local, share] = [
        new C.LocalTensor('float32', 'VECIN', 0, rows * 16),
        c.offset(C.GetBlockIdx() * rows * 16),
      ];
      C.InitGlobalMemory(share, rows * 16, 1);
      mm.SetTensorA(p.offset(C.GetBlockIdx() * rows * 32));
      mm.SetTensorB(q);
      yield* mm.IterateAll(local);
      C.SetAtomicAdd('float32');
      C.DataCopy(share, local, rows * 16);
      C.SetAtomicNone();
    }
    const run = C.launch(
      { device, numBlocks, kernelType: 'mix(1,2)' },
      kernel,
      x,
      y,
      empty([x.shape[0], 16], 'float32'),
      systemWorkspace(),
    );
    expectProduct(
      run,
      reference
        .matmul(x, y)
        .toArray()
        .map((sum) => sum + 1),
    );
  });

  it('reads a B with ibShare once for both vector cores', () => {
    const bytesRead = (ibShare) => {
      const own = { ...tiling, singleCoreM: m / 2 };
      function* kernel(x, y, c, space) {
        const mm = new C.Matmul(HALF, C.MatmulType('GM', 'ND', 'float16', false, 'NONE', ibShare), FLOAT);
        if (yield* C.REGIST_MATMUL_OBJ(new C.TPipe(), space, mm, own)) return;
        mm.SetTensorA(x.offset((C.GetBlockIdx() * m * k) / 2));
        mm.SetTensorB(y);
        yield* mm.IterateAll(c.offset((C.GetBlockIdx() * m * n) / 2));
        mm.End();
      }
      const run = C.launch(
        { ...CUBE, kernelType: 'mix(1,2)' },
        kernel,
        a,
        b,
        empty([m, n], 'float32'),
        systemWorkspace(),
      );
      expectProduct(run, product.toArray());
      return run.counters.bytesIn;
    };
    expect([bytesRead(true), bytesRead(false)]).toEqual([2 * (m * k + k * n), 2 * (m * k + 2 * k * n)]);
  });
});
