// What the two vector cores of a group may count on, and the library's rules that a device does not enforce.
import { empty, reference, workspace, zeros } from 'kernelscope';
import * as C from 'kernelscope/ascendc';
import { describe, expect, it } from 'vitest';
import { codes, integers, systemWorkspace, tilingFor, wrongIn } from './products.ts';

const type = (dtype, format = 'ND', position = 'GM') => C.MatmulType(position, format, dtype);
const [HALF, FLOAT] = [type('float16'), type('float32')];
const SHARED = C.MatmulType('GM', 'ND', 'float16', false, 'NONE', true);
const TILE = 32 * 32;
const [a, b] = [integers([128, 32], 'float16', 1), integers([32, 32], 'float16', 2)];
const product = reference.matmul(a, b).toArray();
const tilingOf = (m, change) => ({ ...tilingFor({ m, n: 32, k: 32, base: [32, 32, 32] }), ...change });

/** Runs `body` on each core that calls the Matmul, with B set. */
function run(options, body) {
  const { device = 'atlas-a2', kernelType = 'mix(1,2)', types = [HALF, HALF, FLOAT, FLOAT], config } = options;
  const { tiling = tilingOf(32), output = zeros(4 * TILE, 'float32') } = options;
  function* kernel(x, y, bias, scratch, c, space) {
    const mm = new C.Matmul(types[0], types[1], types[2], FLOAT, config);
    if (yield* C.REGIST_MATMUL_OBJ(new C.TPipe(), space, mm, tiling)) return;
    mm.SetTensorB(y, types[1].isTrans);
    yield* body({ mm, x, bias, scratch, c, id: C.GetBlockIdx() });
    mm.End();
  }
  const rest = [integers([32], 'float32', 3), workspace(TILE, 'float16'), output, systemWorkspace()];
  return C.launch({ device, numBlocks: 1, kernelType }, kernel, a, b, ...rest);
}

function* multiply(mm, x, c, enAtomic = 0) {
  mm.SetTensorA(x);
  yield* mm.IterateAll(c, enAtomic);
}

function expectValues(result, expected) {
  expect(result.diagnostics).toEqual([]);
  expect(wrongIn(result.output.toArray(), expected)).toEqual([]);
}

function expectOnly({ diagnostics }, code, message) {
  expect(diagnostics).toMatchObject([{ code, message: expect.stringMatching(message) }]);
}

describe("a group's two vector cores", () => {
  it('race for one C, unless they add to it or a barrier lies between', () => {
    const into = (step, enAtomic) => run({}, ({ mm, x, c, id }) => multiply(mm, x.offset(id * step), c, enAtomic));
    expectOnly(into(TILE, 0), 'race-between-cores', /for vector core 1.*for vector core 0.*enAtomic/);
    expect(codes(into(0, 0))).toEqual(['same-value-writes']);
    expectValues(
      into(TILE, 1),
      product.slice(0, TILE).map((sum, at) => sum + product[TILE + at]),
    );
    const inTurn = run({}, function* ({ mm, x, c, id }) {
      if (id === 0) yield* multiply(mm, x, c);
      yield* C.SyncAll();
      if (id === 1) yield* multiply(mm, x.offset(TILE), c);
    });
    expectValues(inTurn, product.slice(TILE, 2 * TILE));
  });

  it.each([0, 1])('need a barrier before one multiplies what core %i wrote, whatever replies they get', (writer) => {
    const handOver = (hasBarrier) =>
      run({}, function* ({ mm, x, scratch, c, id }) {
        if (id === writer) {
          const local = new C.LocalTensor('float16', 'VECIN', 0, TILE);
          C.DataCopy(local, x, TILE);
          C.PipeBarrier(C.PIPE_ALL);
          C.DataCopy(scratch, local, TILE);
        }
        yield* multiply(mm, x.offset((1 + id) * TILE), c.offset((1 + id) * TILE));
        if (hasBarrier) yield* C.SyncAll();
        if (id !== writer) yield* multiply(mm, scratch, c);
      });
    expectOnly(handOver(false), 'race-between-cores', /SyncAll/);
    expectValues(handOver(true), product.slice(0, 3 * TILE));
  });

  it('are told to wait for an asynchronous product', () => {
    const result = run({}, function* ({ mm, x, c, id }) {
      if (id > 0) return;
      mm.SetTensorA(x);
      yield* mm.IterateAll(c, 0, false, true, { sync: false });
      C.DataCopy(new C.LocalTensor('float32', 'VECIN', 0, TILE), c, TILE);
    });
    expectOnly(result, 'race-between-cores', /WaitIterateAll/);
  });

  it('keep a running sum each', () => {
    const result = run({}, function* ({ mm, x, c, id }) {
      for (const step of [0, 1]) {
        mm.SetTensorA(x.offset((2 * id + step) * TILE));
        mm.Iterate(step > 0);
        yield* mm.GetTensorC(c.offset((2 * id + step) * TILE));
      }
    });
    expectValues(
      result,
      product.map((sum, at) => (at & TILE ? sum + product[at - TILE] : sum)),
    );
  });
});

describe('ibShare', () => {
  const calls = (counts) =>
    function* ({ mm, x, c, id }) {
      for (let i = 0; i < counts[id]; i++)
        yield* multiply(mm, x.offset((2 * i + id) * TILE), c.offset((2 * i + id) * TILE));
    };

  it('on B serves the cores in turn', () => {
    const types = [HALF, SHARED, FLOAT];
    expectValues(run({ types }, calls([2, 1])), product.slice(0, 3 * TILE));
    expect(() => run({ types }, calls([1, 2]))).toThrow(/IterateAll hangs on vector core 1/);
  });

  it('needs all of its operand in L1', () => {
    const tiling = tilingOf(32, { baseK: 16, stepKa: 1, stepKb: 1, depthA1: 1, depthB1: 1 });
    expectOnly(
      run({ types: [HALF, SHARED, FLOAT], tiling }, calls([1, 1])),
      'matmul-set-up',
      /2 base tiles.*depthB1 is 1/,
    );
  });

  it('on both needs one product, in global memory', () => {
    const types = [SHARED, SHARED, FLOAT];
    expectOnly(run({ types }, calls([1, 1])), 'matmul-set-up', /byte 0 .* for A, and vector core 1 byte 2048/);
    const intoUb = ({ mm, x }) => multiply(mm, x, new C.LocalTensor('float32', 'VECIN', 0, TILE));
    expect(() => run({ types }, intoUb)).toThrow(/only IterateAll into global memory/);
    expect(() => run({ types, device: 'ascend-950pr' }, intoUb)).toThrow(/not modelled/);
  });
});

describe('one core', () => {
  it("takes rows of an A in L1 by the whole matrix's shape, on the 950 under CFG_MDL", () => {
    const types = [type('float16', 'NZ', 'TSCM'), HALF, FLOAT];
    const options = { device: 'ascend-950pr', kernelType: 'cube', types, config: C.CFG_MDL, tiling: tilingOf(128) };
    const result = run(options, function* ({ mm, x, c }) {
      const buffer = new C.TBuf('A1');
      C.GetTPipePtr().InitBuffer(buffer, 8 * TILE);
      const inL1 = buffer.Get('float16');
      C.DataCopy(inL1, x, { ndNum: 1, nValue: 128, dValue: 32, srcDValue: 32, dstNzC0Stride: 128, dstNzNStride: 1 });
      C.PipeBarrier(C.PIPE_ALL);
      mm.SetSingleShape(32, 32, 32);
      for (let row = 0; row < 128; row += 32) yield* multiply(mm, inL1.offset(16 * row), c.offset(32 * row));
    });
    expectValues(result, product);
  });

  it('must itself wait for its copies into L1', () => {
    function kernel(x, c) {
      const [pipe, buffer, inL1] = [new C.TPipe(), new C.TBuf('A1'), type('float16', 'NZ', 'TSCM')];
      pipe.InitBuffer(buffer, 2 * TILE);
      const mm = new C.MatmulImpl(inL1, inL1, FLOAT);
      mm.Init(tilingOf(32), pipe);
      C.DataCopy(buffer.Get('float16'), x, TILE);
      mm.SetTensorA(buffer.Get('float16'));
      mm.SetTensorB(buffer.Get('float16'));
      mm.IterateAll(c);
    }
    const result = C.launch(
      { device: 'atlas-a2', numBlocks: 1, kernelType: 'cube' },
      kernel,
      b,
      empty(TILE, 'float32'),
    );
    expectOnly(result, 'race-between-pipes', /MTE2_MTE1/);
  });

  it.each([
    ['atlas-a2', 1],
    ['ascend-950pr', 2],
  ])('on %s finds a doubled tile in UB at %i times its value, after the next GetTensorC', (device, factor) => {
    const types = [HALF, HALF, type('float32', 'ND', 'VECIN')];
    const result = run({ device, types, tiling: tilingOf(64) }, function* ({ mm, x, c, id }) {
      if (id > 0) return;
      const local = new C.LocalTensor('float32', 'VECIN', 0, 2 * TILE);
      mm.SetTensorA(x);
      for (let at = 0; mm.Iterate(); at += TILE) {
        yield* mm.GetTensorC(local);
        C.Muls(local.offset(at), local.offset(at), 2, TILE);
        C.PipeBarrier(C.PIPE_ALL);
      }
      C.DataCopy(c, local, 2 * TILE);
    });
    expectValues(
      result,
      product.slice(0, 2 * TILE).map((sum, at) => sum * (at < TILE ? factor : 2)),
    );
  });

  it.each(['ND_ALIGN', 'NZ'])('pads a result in %s with zeros', (format) => {
    const types = [HALF, C.MatmulType('GM', 'ND', 'float16', true), type('float32', format)];
    const options = { kernelType: 'cube', types, tiling: tilingOf(32, { N: 11, singleCoreN: 11 }) };
    const result = run({ ...options, output: empty(32 * 16, 'float32') }, ({ mm, x, c }) => multiply(mm, x, c));
    const whole = reference.matmul(a, b.transpose()).toArray();
    expectValues(
      result,
      Array.from({ length: 32 * 16 }, (_, at) => (at % 16 < 11 ? whole[32 * (at >> 4) + (at % 16)] : 0)),
    );
  });

  it.each([
    ['ignored-mode', /SetQuantScalar has no effect/, ({ mm }) => mm.SetQuantScalar(0x3f000000)],
    ['ignored-mode', /SetHF32 is supported only on a cube core/, ({ mm }) => mm.SetHF32(true)],
    ['matmul-set-up', /SetOrgShape must come before SetTensorB/, ({ mm }) => mm.SetOrgShape(64, 32, 32)],
  ])('is told: %s %s', (code, message, call) => {
    expectOnly(
      run({}, (given) => (call(given), [])),
      code,
      message,
    );
  });

  it('is told that enPartialSum has switched its bias off', () => {
    const twoSums = (setsAgain) =>
      run({ kernelType: 'cube', tiling: tilingOf(32, { isBias: 1 }) }, function* ({ mm, x, bias, c }) {
        for (const sum of [0, 1]) {
          if (sum === 0 || setsAgain) mm.SetBias(bias);
          for (const step of [0, 1]) {
            mm.SetTensorA(x);
            mm.Iterate(step > 0);
          }
          yield* mm.GetTensorC(c.offset(sum * TILE));
        }
      });
    expectOnly(twoSums(false), 'ignored-mode', /Call SetBias again/);
    expect(twoSums(true).diagnostics).toEqual([]);
  });

  it('is told that a batch needs CFG_NORM', () => {
    const types = ['float16', 'float16', 'float32'].map((dtype) => C.MatmulType('GM', 'ND', dtype, false, 'NORMAL'));
    const result = run({ kernelType: 'cube', types, config: C.CFG_MDL }, function* ({ mm, x, c }) {
      mm.SetTensorA(x);
      yield* mm.IterateBatch(c, 2, 1);
    });
    expectOnly(result, 'matmul-set-up', /batch with CFG_MDL/);
  });

  it('needs End between two objects only after taking tiles one by one', () => {
    function* kernel(x, y, c, space, byTile) {
      const objects = [0, 1].map(() => new C.Matmul(HALF, HALF, FLOAT));
      if (yield* C.REGIST_MATMUL_OBJ(new C.TPipe(), space, objects[0], tilingOf(32), objects[1], tilingOf(32))) return;
      for (const [at, mm] of objects.entries()) {
        mm.SetTensorA(x);
        mm.SetTensorB(y);
        if (byTile) while (mm.Iterate()) yield* mm.GetTensorC(c.offset(at * TILE));
        else yield* mm.IterateAll(c.offset(at * TILE));
      }
    }
    const options = { device: 'atlas-a2', numBlocks: 1, kernelType: 'mix(1,1)' };
    const [whole, tiled] = [false, true].map((byTile) =>
      C.launch(options, kernel, a, b, empty(2 * TILE, 'float32'), systemWorkspace(), byTile),
    );
    expect(whole.diagnostics).toEqual([]);
    expectOnly(tiled, 'matmul-set-up', /Call that one's End first/);
  });
});
