// Mistakes in using the Matmul library.
import { empty } from 'kernelscope';
import * as C from 'kernelscope/ascendc';
import { describe, expect, it } from 'vitest';
import { integers, multiply, systemWorkspace, tilingFor } from './products.ts';

/** Its findings, and the fault that ended it. */
function complaintsOf(body) {
  try {
    return body().diagnostics;
  } catch (error) {
    if (!error.diagnostic) throw error;
    return [...(error.diagnostics ?? []), error.diagnostic];
  }
}

const complaint = (code, message) => expect.objectContaining({ code, message: expect.stringMatching(message) });

describe('in a whole product', () => {
  const shape = { m: 64, n: 64, k: 64 };
  const halves = { usedCoreNum: 2, singleCoreM: 64, singleCoreN: 48 };

  it.each([
    [
      'no SetTail, so that rows wrap',
      { change: halves, without: 'SetTail' },
      /64 × 48 of B.*column 48 of a matrix of 64 × 64.*SetTail/,
    ],
    [
      'no SetTail in the last rows',
      { change: { usedCoreNum: 2, singleCoreM: 48 }, without: 'SetTail' },
      /48 × 64 of A.*row 48.*SetTail/,
    ],
    ['SetBias without isBias', { bias: 'float32', change: { isBias: 0 } }, /isBias is 0.*EnableBias/],
    [
      'split-k into a C that was not zeroed',
      { m: 16, n: 16, k: 4096, cores: 4, splitsK: true, without: 'zeros' },
      /C must start as zeros/,
    ],
    [
      'as many blocks as the tiling has vector cores',
      { change: halves, isMixed: true, numBlocks: 2 },
      /cube core 1 gets no work.*SetDim/,
    ],
    [
      'a core beyond usedCoreNum',
      { change: halves, isMixed: true, numBlocks: 2, without: 'return' },
      /beyond the tiling's usedCoreNum/,
    ],
  ])('finds %s', (_, options, message) => {
    expect(complaintsOf(() => multiply({ ...shape, ...options }).run)).toContainEqual(
      complaint('matmul-set-up', message),
    );
  });

  it.each([
    [{ baseM: 0 }, /baseM is 0.*GetTiling did not fail/],
    [{ baseK: 40 }, /baseK is 40, and must be a multiple of 16/],
    [{ dbL0C: 3 }, /dbL0C is 3/],
    [{ baseM: 256, baseN: 256, dbL0C: 1 }, /262144 bytes of L0C/],
    [{ baseK: 512 }, /131072 bytes of L0A/],
    [{ baseM: 16, baseN: 512, baseK: 16, isBias: 1 }, /2048 bytes of the bias table/],
    [{ depthA1: 64, depthB1: 64 }, /depthA1 = 64 and depthB1 = 64 take 524288 and 524288 bytes of L1/],
    [{ stepKa: 2, depthA1: 1 }, /depthA1 is 1, and one step has/],
    [{ baseK: 16, stepM: 2, depthA1: 2 }, /stepM is 2, but stepKa covers only 1 of k's 4 tiles/],
  ])('refuses a tiling with %j', (change, message) => {
    expect(complaintsOf(() => multiply({ ...shape, config: C.CFG_MDL, change }).run)).toEqual([
      complaint('bad-tiling', message),
    ]);
  });
});

describe('in the order of calls', () => {
  const [HALF, FLOAT] = ['float16', 'float32'].map((dtype) => C.MatmulType('GM', 'ND', dtype));
  const tiling = tilingFor({ m: 32, n: 32, k: 32, base: [16, 32, 32] });

  function attempt(
    body,
    { kernelType = 'mix(1,1)', dtype = 'float16', result = 'float32', before, hasWorkspace = true, config } = {},
  ) {
    const input = integers([32, 32], dtype, 1);
    function* kernel(x, c, space) {
      const types = [dtype, dtype, result, result].map((type) => C.MatmulType('GM', 'ND', type));
      const [mm, other] = [new C.Matmul(...types, config), new C.Matmul(HALF, HALF, FLOAT)];
      if (before?.(mm, x)) return;
      if (yield* C.REGIST_MATMUL_OBJ(new C.TPipe(), hasWorkspace ? space : undefined, mm, tiling, other, tiling))
        return;
      mm.SetTensorA(x);
      mm.SetTensorB(x);
      yield* body(mm, c, x, other) ?? [];
    }
    return complaintsOf(() =>
      C.launch(
        { device: 'atlas-a2', numBlocks: 1, kernelType },
        kernel,
        input,
        empty([32, 32], result),
        systemWorkspace(),
      ),
    );
  }
  const all = (mm, c) => mm.IterateAll(c);
  const bothObjects = (ends) =>
    function* (mm, c, x, other) {
      yield* mm.IterateAll(c);
      if (ends) mm.End();
      other.SetTensorA(x);
      other.SetTensorB(x);
      yield* other.IterateAll(c);
    };

  it.each([
    [
      'a call before REGIST_MATMUL_OBJ',
      all,
      { before: (mm, x) => mm.SetTensorA(x) },
      'matmul-set-up',
      /SetTensorA.*has not set up/,
    ],
    [
      'a vector core that returns before it',
      all,
      { before: () => C.ASCEND_IS_AIV() },
      'cores-hang',
      /Every vector core must get to/,
    ],
    [
      'a cube core that does',
      all,
      { before: () => C.ASCEND_IS_AIC() },
      'cores-hang',
      /answers only inside REGIST_MATMUL_OBJ/,
    ],
    ['a kernel with no cube core', all, { kernelType: 'vector' }, 'matmul-set-up', /needs cube cores/],
    ['no workspace', all, { hasWorkspace: false }, 'matmul-set-up', /needs the system workspace/],
    [
      'no End between two objects',
      bothObjects(false),
      { kernelType: 'cube' },
      'matmul-set-up',
      /Call that one's End first/,
    ],
    ['no yield*', (mm, c) => void mm.IterateAll(c), {}, 'missing-yield', /IterateAll/],
    ['GetTensorC before Iterate', (mm, c) => mm.GetTensorC(c), {}, 'matmul-set-up', /finds no tile/],
    [
      'two Iterates in a row',
      (mm) => void (mm.Iterate(), mm.Iterate()),
      {},
      'matmul-set-up',
      /GetTensorC after each Iterate/,
    ],
    ['a wait for nothing', (mm) => mm.WaitIterateAll(), {}, 'matmul-set-up', /no reply is to come/],
    [
      'an asynchronous Iterate with no workspace',
      (mm) => void mm.Iterate(false, { sync: false }),
      {},
      'matmul-set-up',
      /SetWorkspace/,
    ],
    ['a transpose that nothing declares', (mm, c, x) => mm.SetTensorB(x, true), {}, 'matmul-set-up', /isTrans = false/],
    [
      'a tiling for another type',
      all,
      { dtype: 'float32' },
      'matmul-set-up',
      /multiplies float32, but its tiling was made for float16/,
    ],
    [
      'a C of another type',
      (mm, c, x) => mm.IterateAll(x),
      {},
      'type-mismatch',
      /float16 tensor, and this Matmul needs float32/,
    ],
    ['no scale', all, { dtype: 'int8', result: 'float16' }, 'no-deq-scale', /SetQuantScalar/],
    ['a switch that would change the result', all, { config: { enableRelu: true } }, 'not-modelled', /enableRelu/],
    [
      "a flag with one of the library's ids",
      () => C.CrossCoreSetFlag(2, 'PIPE_MTE3', 3),
      {},
      'flag-id-clash',
      /the Matmul object/,
    ],
  ])('finds %s', (_, body, options, code, message) => {
    expect(attempt(body, options)).toContainEqual(complaint(code, message));
  });

  it.each(['cube', 'mix(1,1)'])('finds nothing when two objects of a %s kernel take turns by End', (kernelType) => {
    expect(attempt(bothObjects(true), { kernelType })).toEqual([]);
  });
});
