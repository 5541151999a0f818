// The Matmul library in TypeScript kernels, against reference.matmul.
import { empty, reference, tensor, workspace } from 'kernelscope';
import * as C from 'kernelscope/ascendc';
import { describe, expect, it } from 'vitest';
import { codes, inStrips, integers, multiply, seeded, systemWorkspace, tilingFor, wrongIn } from './products.ts';

const device = 'atlas-a2';
const HALF = C.MatmulType('GM', 'ND', 'float16');
const FLOAT = C.MatmulType('GM', 'ND', 'float32');
const CUBE = { device, numBlocks: 1, kernelType: 'cube' };
const MIXED = { device, numBlocks: 1, kernelType: 'mix(1,1)' };

function expectProduct(run, expected) {
  expect(run.diagnostics).toEqual([]);
  expect(wrongIn(run.output.toArray(), expected)).toEqual([]);
}

function randomCase(seed) {
  const { between, pick } = seeded(7919 * seed + 1);
  const chip = pick(device, device, 'ascend-950pr');
  const dtype = pick('float16', 'bfloat16', 'float32', 'int8', chip === device ? 'int4' : 'float16');
  const size = () =>
    pick(between(1, 20), between(1, 150), 16 * between(1, 6) + pick(0, 1)) * (dtype === 'int4' ? 2 : 1);
  const [m, n, k] = [size(), size(), size()];
  const [isInteger, unit] = [dtype.startsWith('int'), { int4: 64, int8: 32 }[dtype] ?? 16];
  const side = (extent) => unit * between(1, Math.min(3, Math.ceil(extent / unit)));
  const splitsK = pick(false, false, false, true);
  const config = { ...pick(C.CFG_NORM, C.CFG_MDL), enUnitFlag: pick(true, false), isConstantTiling: pick(true, false) };
  return {
    ...{ device: chip, m, n, k, dtype, splitsK, cores: between(1, 6) },
    ...{ transA: dtype !== 'int4' && pick(true, false), transB: pick(true, false) },
    ...{ isMixed: pick(true, false), byTile: pick(true, false), traverse: pick('NOSET', 'FIRSTM', 'FIRSTN') },
    result: isInteger ? 'int32' : pick('float32', 'float16'),
    bias: pick(undefined, isInteger ? 'int32' : pick('float32', 'float16')),
    base: pick(undefined, [Math.min(side(m), 16 * Math.ceil(m / 16)), side(n), unit], [16, unit, unit]),
    l1: pick(undefined, 24_000, 60_000),
    config: { ...config, enableKdimReorderLoad: config.doMultiDataLoad && pick(true, false) },
  };
}

describe('random products', () => {
  it.each([...Array(120).keys()])('agrees with the reference for seed %i', (seed) => {
    const options = randomCase(seed);
    // Whatever the other operand's padding, a tile of B starts on a strip, and so does one of a transposed A.
    if (options.base && options.dtype.startsWith('int')) {
      if (options.transA) options.base[0] = 32;
      if (options.transB) options.base[1] = 16;
    }
    const { run, expected } = multiply(options);
    expect(run.diagnostics, JSON.stringify(options)).toEqual([]);
    expect(wrongIn(run.output.toArray(), expected()), JSON.stringify(options)).toEqual([]);
  });
});

describe('the schedule', () => {
  const shape = { m: 256, n: 256, k: 512, base: [64, 64, 64], transB: true, values: false };
  const steps = (stepKa, depthA1, stepKb, depthB1) => ({
    stepM: 1,
    stepN: 1,
    iterateOrder: 0,
    stepKa,
    depthA1,
    stepKb,
    depthB1,
  });
  const WHOLE = 256 * 512 * 2;

  it.each([
    ['every tile of both for each tile of C', C.CFG_NORM, steps(1, 1, 1, 1), 8 * WHOLE],
    ['a strip of B once, if L1 keeps it', C.CFG_NORM, steps(1, 2, 8, 8), 5 * WHOLE],
    ['the 4 of its 8 tiles that L1 keeps once', C.CFG_NORM, steps(1, 2, 3, 6), (4 + 0.5 + 2) * WHOLE],
    ['a strip of B once under CFG_MDL', C.CFG_MDL, steps(2, 4, 8, 8), 5 * WHOLE],
    ['both once, if L1 keeps both', C.CFG_MDL, { ...steps(8, 32, 8, 32), stepM: 4, stepN: 4 }, 2 * WHOLE],
  ])('reads %s', (_, config, change, bytes) => {
    expect(multiply({ ...shape, config, change }).run.counters.bytesIn).toBe(bytes);
  });

  it('is faster with two buffers in L1 than with one', () => {
    const timeWith = (depth) =>
      multiply({ ...shape, base: [128, 256, 64], change: steps(1, depth, 1, depth) }).run.microseconds;
    expect(timeWith(2)).toBeLessThan(0.9 * timeWith(1));
  });
});

describe('on one cube core', () => {
  const [m, n, k] = [48, 80, 64];
  const [a, b] = [integers([m, k], 'float16', 1), integers([k, n], 'float16', 2)];
  const product = reference.matmul(a, b);
  const tiling = tilingFor({ m, n, k, base: [32, 32, 32], traverse: 'FIRSTM' });
  const on = (types, ownTiling, body, ...tensors) =>
    C.launch(
      CUBE,
      (x, y, ...rest) => {
        const mm = new C.MatmulImpl(...types);
        mm.Init(ownTiling, new C.TPipe());
        if (x.dtype === types[0].dtype && types[0].position === 'GM') mm.SetTensorA(x);
        mm.SetTensorB(y);
        body(mm, ...rest, x, y);
        mm.End();
      },
      ...tensors,
    );
  const all = (mm, c) => mm.IterateAll(c);

  it.each([C.CFG_NORM, C.CFG_MDL])('takes and gives NZ', (config) => {
    const types = ['float16', 'float16', 'float32', 'float32'].map((dtype) => C.MatmulType('GM', 'NZ', dtype));
    const run = on([...types, config], tiling, all, inStrips(a, 16), inStrips(b, 16), empty(m * n, 'float32'));
    expectProduct(run, inStrips(product, 16).toArray());
  });

  it('splits the channels of an NZ result', () => {
    const types = [
      HALF,
      HALF,
      C.MatmulType('GM', 'NZ', 'float32'),
      FLOAT,
      { ...C.CFG_NORM, isEnableChannelSplit: true },
    ];
    expectProduct(on(types, tiling, all, a, b, empty(m * n, 'float32')), inStrips(product, 8).toArray());
  });

  it('pads the rows of ND_ALIGN with the zeros that B was padded with', () => {
    const types = [HALF, HALF, C.MatmulType('GM', 'ND_ALIGN', 'float32')];
    const run = on(types, tilingFor({ m, n: 77, k }), all, a, b.slice(0, 77, 1), empty([m, 80], 'float32'));
    expectProduct(
      run,
      product.toArray().map((sum, at) => (at % 80 < 77 ? sum : 0)),
    );
  });

  it('takes A as a vector', () => {
    const types = [C.MatmulType('GM', 'VECTOR', 'float16'), HALF, FLOAT];
    const run = on(types, tilingFor({ m: 1, n, k, base: [16, 32, 32] }), all, a.slice(0, 1), b, empty(n, 'float32'));
    expectProduct(run, product.slice(0, 1).toArray());
  });

  it('takes an A that the kernel has put into L1', () => {
    const body = (mm, c, strips) => {
      const queue = new C.TQue('TSCM', 1);
      C.GetTPipePtr().InitBuffer(queue, 1, 2 * m * k);
      const inL1 = queue.AllocTensor('float16');
      C.DataCopy(inL1, strips, m * k);
      queue.EnQue(inL1);
      mm.SetTensorA(queue.DeQue('float16'));
      mm.IterateAll(c);
    };
    const run = on(
      [C.MatmulType('TSCM', 'NZ', 'float16'), HALF, FLOAT],
      tiling,
      body,
      inStrips(a, 16),
      b,
      empty([m, n], 'float32'),
    );
    expectProduct(run, product.toArray());
  });

  it.each([
    [{}, '0,0 1,0 0,1 1,1 0,2 1,2'],
    [{ iterateOrder: 1 }, '0,0 0,1 0,2 1,0 1,1 1,2'],
    [{ stepN: 2, depthB1: 4 }, '0,0 0,1 1,0 1,1 0,2 1,2'],
  ])('takes its tiles in the order of the tiling %j', (change, order) => {
    const seen = [];
    const body = (mm, c) => {
      for (; mm.Iterate(); mm.GetTensorC(c)) seen.push(`${mm.GetOffsetC().row},${mm.GetOffsetC().col}`);
    };
    expectProduct(
      on([HALF, HALF, FLOAT], { ...tiling, ...change }, body, a, b, empty([m, n], 'float32')),
      product.toArray(),
    );
    expect(seen.join(' ')).toBe(order);
  });

  it('adds a second product to the first with enPartialSum', () => {
    const body = (mm, c, x, y) => {
      mm.SetSingleShape(m, n, k / 2);
      mm.Iterate();
      mm.SetTensorA(x.offset(k / 2));
      mm.SetTensorB(y.offset((k / 2) * n));
      mm.Iterate(true);
      mm.GetTensorC(c);
    };
    expectProduct(
      on([HALF, HALF, FLOAT], tilingFor({ m, n, k }), body, a, b, empty([m, n], 'float32')),
      product.toArray(),
    );
  });

  it('leaves out the tiles below the diagonal', () => {
    const before = integers([m, n], 'float32', 5);
    const run = on([HALF, HALF, FLOAT, FLOAT, { triangle: 'upper' }], tiling, all, a, b, before);
    const old = before.toArray();
    expectProduct(
      run,
      product.toArray().map((sum, at) => (at >= 32 * n && at % n < 32 ? old[at] : sum)),
    );
  });

  it('scales int8 sums into halves, by one word or by one for each column', () => {
    const types = ['int8', 'int8', 'float16'].map((dtype) => C.MatmulType('GM', 'ND', dtype));
    const own = tilingFor({ m, n, k, dtype: 'int8', result: 'float16', base: [32, 32, 32] });
    const [half, quarter] = [0x3f000000, 0x3e800000];
    const words = tensor(
      [...Array(n).keys()].map((j) => (j % 3 ? half : quarter)),
      'uint64',
    );
    const inputs = [a.astype('int8'), b.astype('int8'), empty([m, n], 'float16'), words];
    const byOne = on(types, own, (mm, c) => (mm.SetQuantScalar(half), mm.IterateAll(c)), ...inputs);
    expectProduct(
      byOne,
      product.toArray().map((sum) => sum / 2),
    );
    const byColumn = on(types, own, (mm, c, scales) => (mm.SetQuantVector(scales), mm.IterateAll(c)), ...inputs);
    expectProduct(
      byColumn,
      product.toArray().map((sum, at) => sum / ((at % n) % 3 ? 2 : 4)),
    );
  });

  it('rounds floats to HF32 when asked', () => {
    const [x, one] = [tensor([1 + 2 ** -20], 'float32'), tensor([1], 'float32')];
    const own = tilingFor({ m: 1, n: 1, k: 1, dtype: 'float32' });
    const results = [false, true].map((isOn) =>
      on([FLOAT, FLOAT, FLOAT], own, (mm, c) => (mm.SetHF32(isOn), mm.IterateAll(c)), x, one, empty(1, 'float32')),
    );
    expect(results.map(({ output }) => output.toArray()[0])).toEqual([1 + 2 ** -20, 1]);
  });

  it('copies row by row where the pitch is over 65535, and says so if intrinsicsCheck is off', () => {
    const wide = integers([3, 70_000], 'float16', 4);
    const own = { ...tilingFor({ m: 3, n, k }), Ka: 70_000 };
    const [right, wrong] = [true, false].map((intrinsicsCheck) =>
      on([HALF, HALF, FLOAT, FLOAT, { intrinsicsCheck }], own, all, wide, b, empty([3, n], 'float32')),
    );
    expectProduct(right, reference.matmul(wide.slice(0, k, 1), b).toArray());
    expect(codes(wrong)).toEqual(['matmul-set-up']);
  });
});

describe('from a vector core', () => {
  const [m, n, k] = [64, 32, 48];
  const [a, b] = [integers([m, k], 'float16', 1), integers([k, n], 'float16', 2)];
  const product = reference.matmul(a, b).toArray();
  const tiling = tilingFor({ m, n, k, base: [16, 32, -1], position: 'VECIN' });
  const IN_UB = C.MatmulType('VECIN', 'ND', 'float32');

  /** Doubles each tile in UB. A passes through UB too. */
  function* doubled(x, y, c, space, results, sync) {
    const pipe = new C.TPipe();
    const mm = new C.Matmul(C.MatmulType('VECOUT', 'ND', 'float16'), HALF, IN_UB);
    if (yield* C.REGIST_MATMUL_OBJ(pipe, space, mm, tiling)) return;
    const [input, sums, tiles] = ['VECIN', 'VECIN', 'VECOUT'].map((position) => new C.TQue(position, 1));
    pipe.InitBuffer(input, 1, 2 * m * k);
    for (const queue of [sums, tiles]) pipe.InitBuffer(queue, 1, 4 * 16 * n);
    const local = input.AllocTensor('float16');
    C.DataCopy(local, x, m * k);
    input.EnQue(local);
    C.Adds(local, input.DeQue('float16'), 0, m * k);
    mm.SetTensorA(local);
    mm.SetTensorB(y);
    mm.SetWorkspace(results);
    for (let row = 0; mm.Iterate(false, { sync }); row += 16) {
      const [sum, tile] = [sums, tiles].map((queue) => queue.AllocTensor('float32'));
      yield* mm.GetTensorC(sum, 0, true, { sync });
      C.Muls(tile, sum, 2, 16 * n);
      sums.FreeTensor(sum);
      tiles.EnQue(tile);
      C.DataCopy(c.offset(row * n), tiles.DeQue('float32'), 16 * n);
      tiles.FreeTensor(tile);
    }
    mm.End();
  }

  it('takes tiles into UB, and sooner when the cube core runs ahead', () => {
    const [waiting, ahead] = [true, false].map((sync) =>
      C.launch(MIXED, doubled, a, b, empty([m, n], 'float32'), systemWorkspace(), workspace(m * n, 'float32'), sync),
    );
    for (const run of [waiting, ahead])
      expectProduct(
        run,
        product.map((sum) => 2 * sum),
      );
    expect(ahead.microseconds).toBeLessThan(waiting.microseconds);
  });

  function* readBack(x, y, between, c, space, waits) {
    const mm = new C.Matmul(HALF, HALF, FLOAT);
    if (yield* C.REGIST_MATMUL_OBJ(new C.TPipe(), space, mm, tiling)) return;
    mm.SetTensorA(x);
    mm.SetTensorB(y);
    yield* mm.IterateAll(between, 0, false, waits, { sync: false });
    if (waits) yield* mm.WaitIterateAll();
    const local = new C.LocalTensor('float32', 'VECIN', 0, m * n);
    C.DataCopy(local, between, m * n);
    C.PipeBarrier('PIPE_ALL');
    C.DataCopy(c, local, m * n);
  }

  it('races with an asynchronous IterateAll unless it waits for it', () => {
    const [right, wrong] = [true, false].map((waits) =>
      C.launch(MIXED, readBack, a, b, workspace(m * n, 'float32'), empty([m, n], 'float32'), systemWorkspace(), waits),
    );
    expectProduct(right, product);
    expect(codes(wrong)).toContain('race-between-cores');
  });

  it('computes once what both vector cores ask for under ibShare', () => {
    const shared = C.MatmulType('GM', 'ND', 'float16', false, 'NONE', true);
    function* kernel(x, y, c, space) {
      const mm = new C.Matmul(shared, shared, FLOAT);
      if (yield* C.REGIST_MATMUL_OBJ(new C.TPipe(), space, mm, tiling)) return;
      mm.SetTensorA(x);
      mm.SetTensorB(y);
      yield* mm.IterateAll(c);
      mm.End();
    }
    const run = C.launch(
      { ...MIXED, kernelType: 'mix(1,2)' },
      kernel,
      a,
      b,
      empty([m, n], 'float32'),
      systemWorkspace(),
    );
    expectProduct(run, product);
    expect(run.counters.bytesOut).toBe(4 * m * n);
  });

  // Each layout is a transpose of [B, heads, rows, columns].
  it.each([
    ['NORMAL', [0, 1, 2, 3]],
    ['BSNGD', [0, 2, 1, 3]],
    ['SBNGD', [2, 0, 1, 3]],
  ])('multiplies batches in the layout %s, with one B for three A', (layout, axes) => {
    const [rows, columns, depth] = [20, 24, 40];
    const [x, y] = [integers([2, 3, rows, depth], 'float16', 1), integers([2, 1, columns, depth], 'float16', 2)];
    const search = new C.BatchMatmulTiling(device);
    search.SetAType('GM', 'ND', 'float16');
    search.SetBType('GM', 'ND', 'float16', true);
    search.SetOrgShape(rows, columns, depth);
    search.SetALayout(2, rows, 1, 3, depth);
    search.SetBLayout(2, columns, 1, 1, depth);
    search.SetCLayout(2, rows, 1, 3, columns);
    const batched = search.GetTiling();
    function* kernel(p, q, c, space) {
      const types = [
        ['float16', false],
        ['float16', true],
        ['float32', false],
      ].map((type) => C.MatmulType('GM', 'ND', ...type, layout));
      const mm = new C.Matmul(...types);
      if (yield* C.REGIST_MATMUL_OBJ(new C.TPipe(), space, mm, batched)) return;
      mm.SetTensorA(p);
      mm.SetTensorB(q, true);
      mm.SetWorkspace(c);
      yield* mm.IterateNBatch(2, 3, 1);
    }
    const run = C.launch(
      MIXED,
      kernel,
      x.transpose(axes),
      y.transpose(axes),
      empty(6 * rows * columns, 'float32'),
      systemWorkspace(),
    );
    expectProduct(
      run,
      reference
        .matmul(x, y.transpose([0, 1, 3, 2]))
        .transpose(axes)
        .toArray(),
    );
  });
});
