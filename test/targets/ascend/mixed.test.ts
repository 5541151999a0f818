// Launches with cube cores and vector cores, and the flags between them.
import { empty, full, linspace, workspace, zeros } from 'kernelscope';
import * as C from 'kernelscope/ascendc';
import { describe, expect, it } from 'vitest';

const run = (kernelType, numBlocks, kernel, ...args) =>
  C.launch({ device: 'atlas-a2', numBlocks, kernelType }, kernel, ...args);
const codes = ({ diagnostics }) => diagnostics.map(({ code }) => code);
const ub = (count, at = 0) => new C.LocalTensor('float32', 'VECCALC', at, count);
const order = (event) => (C.SetFlag(event, 0), C.WaitFlag(event, 0));

function write(to, value) {
  C.Duplicate(ub(8), value, 8);
  order('V_MTE3');
  C.DataCopy(to, ub(8), 8);
}

function forward(to, from) {
  C.DataCopy(ub(8, 64), from, 8);
  order('MTE2_MTE3');
  C.DataCopy(to, ub(8, 64), 8);
}

/** A cube core's way to move data: through L1. */
function forwardOnCube(to, from) {
  const l1 = new C.LocalTensor('float32', 'A1', 0, 16);
  C.DataCopy(l1, from, 16);
  order('MTE2_MTE3');
  C.DataCopy(to, l1, 16);
}

describe("a core's place", () => {
  // By the manual's pages on GetBlockIdx, GetSubBlockIdx and GetTaskRatio.
  it.each([
    ['vector', ['V 0 0 1', 'V 1 0 1']],
    ['cube', ['C 0 0 1', 'C 1 0 1']],
    ['mix(1,1)', ['C 0 0 1', 'V 0 0 1', 'C 1 0 1', 'V 1 0 1']],
    ['mix(1,2)', ['C 0 0 1', 'V 0 0 2', 'V 1 1 2', 'C 1 0 1', 'V 2 0 2', 'V 3 1 2']],
  ])('in two blocks of %s', (type, expected) => {
    const seen = [];
    run(type, 2, () => {
      expect([C.GetBlockNum(), C.ASCEND_IS_AIV(), C.GetSubBlockNum()]).toEqual([
        2,
        !C.ASCEND_IS_AIC(),
        C.GetTaskRatio(),
      ]);
      seen.push(`${C.ASCEND_IS_AIC() ? 'C' : 'V'} ${C.GetBlockIdx()} ${C.GetSubBlockIdx()} ${C.GetTaskRatio()}`);
    });
    expect(seen).toEqual(expected);
  });

  it('lets both kinds run the same vector code, which does nothing on the cube core', () => {
    const mixed = run(
      'mix(1,1)',
      2,
      (y) => write(y.offset(8 * C.GetBlockIdx()), C.GetBlockIdx()),
      empty(16, 'float32'),
    );
    expect(mixed.output.toArray()).toEqual([...Array(8).fill(0), ...Array(8).fill(1)]);
    expect(codes(mixed)).toEqual([]);
  });

  it('says so when no core would carry a call out', () => {
    expect(codes(run('cube', 1, (y) => write(y, 1), zeros(8, 'float32')))).toEqual(['no-such-core']);
    expect(codes(run('vector', 1, forwardOnCube, zeros(16, 'float32'), zeros(16, 'float32')))).toEqual([
      'no-such-core',
    ]);
  });

  it('refuses a chip whose cube unit is not modelled', () => {
    expect(() => C.launch({ device: 'ascend-310p', numBlocks: 1, kernelType: 'cube' }, () => {})).toThrow(
      /Use atlas-a2/,
    );
  });
});

describe('flags between cores', () => {
  const handOver = (pipe) =>
    function* (x, middle, y) {
      if (C.ASCEND_IS_AIC()) {
        forwardOnCube(middle.offset(16 * C.GetBlockIdx()), x.offset(16 * C.GetBlockIdx()));
        return C.CrossCoreSetFlag(2, pipe, 3);
      }
      yield* C.CrossCoreWaitFlag(3);
      forward(y.offset(8 * C.GetBlockIdx()), middle.offset(8 * C.GetBlockIdx()));
    };
  const handOverOn = (blocks, pipe) => {
    const x = linspace(1, 16 * blocks, 16 * blocks, 'float32');
    return [x, run('mix(1,2)', blocks, handOver(pipe), x, workspace(x.size, 'float32'), empty(x.size, 'float32'))];
  };

  it.each([1, 24, 53])('hand data from the cube to the vector cores in %i blocks', (blocks) => {
    const [x, result] = handOverOn(blocks, 'PIPE_MTE3');
    expect(codes(result)).toEqual([]);
    expect(result.output.toArray()).toEqual(x.toArray());
    expect(result.cores.length).toBe(3 * Math.min(24, blocks));
    expect(result.cores[1].cycles).toBeGreaterThan(result.cores[0].cycles);
  });

  it('order only the work of the pipe that they are set from', () => {
    const [, result] = handOverOn(1, 'PIPE_FIX');
    expect(codes(result)).toEqual(['race-between-cores']);
    expect(result.diagnostics[0]).toMatchObject({ core: 1, coreName: 'vector core 0' });
    expect(result.diagnostics[0].message).toMatch(/vector core 0.*cube core 0.*CrossCoreSetFlag on PIPE_MTE3/);
  });

  it.each([
    [0, 4, [3, 0, 1, 2]],
    [1, 2, [1, 0, 3, 2]],
  ])('join the vector cores in mode %i', (mode, size, expected) => {
    function* kernel(middle, y) {
      if (C.ASCEND_IS_AIC()) return;
      const own = C.GetBlockIdx();
      write(middle.offset(8 * own), own);
      C.CrossCoreSetFlag(mode, 'PIPE_MTE3', 0);
      yield* C.CrossCoreWaitFlag(0);
      forward(y.offset(8 * own), middle.offset(8 * (own - (own % size) + ((own + size - 1) % size))));
    }
    const result = run('mix(1,2)', 2, kernel, workspace(32, 'float32'), empty(32, 'float32'));
    expect(codes(result)).toEqual([]);
    expect(result.output.toArray()).toEqual(expected.flatMap((value) => Array(8).fill(value)));
  });

  it.each([
    ['atlas-a2', 'PIPE_V', []],
    ['ascend-950pr', 'PIPE_MTE2', []],
    ['ascend-950pr', 'PIPE_V', ['race-between-cores']],
  ])('on %s, with a wait that names %s', (device, pipe, expected) => {
    function* kernel(middle, y) {
      if (C.GetBlockIdx() === 0) write(middle, 1);
      C.CrossCoreSetFlag(0, 'PIPE_MTE3', 0);
      yield* C.CrossCoreWaitFlag(0, { pipe });
      if (C.GetBlockIdx() === 1) forward(y, middle);
    }
    const options = { device, numBlocks: 2, kernelType: 'mix(0,1)' };
    expect(codes(C.launch(options, kernel, workspace(8, 'float32'), empty(8, 'float32')))).toEqual(expected);
  });

  it('hang when only one vector core sets a flag for the cube core', () => {
    function* kernel() {
      if (C.ASCEND_IS_AIC()) yield* C.CrossCoreWaitFlag(1);
      else if (C.GetSubBlockIdx() === 0) C.CrossCoreSetFlag(2, 'PIPE_MTE3', 1);
    }
    expect(() => run('mix(1,2)', 1, kernel)).toThrow(
      /only vector core 0 arrives.*both vector cores of a group must set/,
    );
    expect(codes(run('mix(1,1)', 1, kernel))).toEqual([]);
  });

  const setsAndWaits = (sets, waits, isHeldBack) =>
    function* () {
      for (let i = 0; i < sets && C.ASCEND_IS_AIC(); i++) C.CrossCoreSetFlag(2, 'PIPE_FIX', 0);
      if (isHeldBack) yield* C.SyncAll({ isAIVOnly: false });
      for (let i = 0; i < waits && C.ASCEND_IS_AIV(); i++) yield* C.CrossCoreWaitFlag(0);
    };
  it.each([
    [15, 0, false, ['cross-flag-left-set']],
    [16, 0, false, ['flag-overflow']],
    [15, 15, true, []],
    [16, 16, true, ['flag-overflow']],
    [40, 40, false, ['flag-may-overflow']],
  ])('count %i sets against %i waits (held back: %s)', (sets, waits, isHeldBack, expected) => {
    expect(codes(run('mix(1,1)', 1, setsAndWaits(sets, waits, isHeldBack)))).toEqual(expected);
  });

  it('do not overflow while the waiter keeps up', () => {
    function* kernel(x, y) {
      for (let i = 0; i < 40; i++) {
        if (C.ASCEND_IS_AIV()) yield* C.CrossCoreWaitFlag(0);
        else {
          forwardOnCube(y, x);
          C.PipeBarrier('PIPE_ALL');
          C.CrossCoreSetFlag(2, 'PIPE_MTE3', 0);
        }
      }
    }
    expect(codes(run('mix(1,1)', 1, kernel, zeros(16, 'float32'), zeros(16, 'float32')))).toEqual([]);
  });

  it.each([
    ['PIPE_MTE3', 1, []],
    ['PIPE_FIX', 1, ['race-between-cores']],
    ['PIPE_FIX', 2, []],
  ])('with a second set of one id from %s, and a read after %i waits', (pipe, waits, expected) => {
    function* kernel(x, middle, y) {
      if (C.ASCEND_IS_AIC()) {
        forwardOnCube(middle, x);
        return ['PIPE_MTE3', pipe].forEach((from) => C.CrossCoreSetFlag(2, from, 0));
      }
      for (const wait of [1, 2]) {
        yield* C.CrossCoreWaitFlag(0);
        if (wait === waits) forward(y, middle);
      }
    }
    const args = [zeros(16, 'float32'), workspace(16, 'float32'), empty(8, 'float32')];
    expect(codes(run('mix(1,1)', 1, kernel, ...args))).toEqual(expected);
  });

  it.each([
    [0, ['flag-id-clash']],
    [1, []],
  ])('in mode 1 with id %i, while id 0 is pending in mode 2', (id, expected) => {
    function* kernel() {
      if (C.ASCEND_IS_AIC()) return C.CrossCoreSetFlag(2, 'PIPE_FIX', 0);
      C.CrossCoreSetFlag(1, 'PIPE_MTE3', id);
      for (const each of [0, id]) yield* C.CrossCoreWaitFlag(each);
    }
    expect(codes(run('mix(1,2)', 1, kernel))).toEqual(expected);
  });

  const meet = (id, more = function* () {}) =>
    function* () {
      C.CrossCoreSetFlag(0, 'PIPE_MTE3', id);
      yield* C.CrossCoreWaitFlag(id);
      yield* more();
    };
  it('need a mixed kernel, and an id of their own', () => {
    expect(codes(run('cube', 2, meet(0)))).toEqual(['flags-off']);
    expect(codes(run('mix(1,0)', 2, meet(0)))).toEqual([]);
    expect(codes(run('mix(0,1)', 2, meet(14, C.SyncAll)))).toEqual(['flag-id-clash']);
    expect(codes(run('mix(0,1)', 2, meet(10, C.SyncAll)))).toEqual([]);
    expect(new Set(codes(run('mix(0,1)', 2, meet(17))))).toEqual(new Set(['bad-flag-id']));
    expect(() => run('mix(1,0)', 25, meet(0))).toThrow(/hangs/);
    expect(() => run('mix(1,2)', 1, () => C.CrossCoreSetFlag(2, 'PIPE_V', 0))).toThrow(
      /cube core 0 cannot be set from PIPE_V/,
    );
  });
});

describe('SyncAll in a mixed kernel', () => {
  it.each([
    [false, []],
    [true, ['race-between-cores']],
  ])('with isAIVOnly %s', (isAIVOnly, expected) => {
    function* kernel(x, middle, y) {
      if (C.ASCEND_IS_AIC()) forwardOnCube(middle, x);
      yield* C.SyncAll({ isAIVOnly });
      forward(y.offset(8 * C.GetBlockIdx()), middle.offset(8 * C.GetBlockIdx()));
    }
    const args = [full(16, 1, 'float32'), workspace(16, 'float32'), empty(16, 'float32')];
    expect(codes(run('mix(1,2)', 1, kernel, ...args))).toEqual(expected);
  });
});

describe('IBSet and IBWait', () => {
  const counts = () => new C.LocalTensor('int32', 'VECCALC', 1024, 8);
  /** Each core copies what the next one has written, so the order of the cores is against the data's. */
  const chain = (waitsFor) =>
    function* (flags, y) {
      const own = C.GetBlockIdx();
      if (own === 3) write(y.offset(24), 7);
      else {
        yield* C.IBWait(flags, counts(), waitsFor(own), 0);
        forward(y.offset(8 * own), y.offset(8 * own + 8));
      }
      if (own > 0) yield* C.IBSet(flags, counts(), own, 0);
    };

  it('pass work down a chain of cores', () => {
    const result = run(
      'vector',
      4,
      chain((own) => own + 1),
      zeros(32, 'int32'),
      empty(32, 'float32'),
    );
    expect(codes(result)).toEqual([]);
    expect(result.outputs.at(-1).toArray()).toEqual(Array(32).fill(7));
    expect(result.cores.map(({ cycles }) => cycles)).toEqual(
      result.cores.map(({ cycles }) => cycles).sort((a, b) => b - a),
    );
  });

  it('report a workspace that is not zeroed or too small, and a wait with no set', () => {
    const on = (flags, waitsFor = (own) => own + 1) => run('vector', 4, chain(waitsFor), flags, empty(32, 'float32'));
    expect(new Set(codes(on(workspace(32, 'int32'))))).toEqual(new Set(['unsure-barrier']));
    expect(() => on(zeros(16, 'int32'))).toThrow(/gmWorkspace.*which has 16 int32 elements/);
    expect(() => on(zeros(32, 'int32'), (own) => own)).toThrow(
      /IBWait for block 0 and event 0 hangs.*Give each IBSet one IBWait/,
    );
  });

  it('hold a second set until the first has been waited for', () => {
    const twice = (waits) =>
      function* (flags) {
        for (let i = 0; i < (C.GetBlockIdx() === 0 ? 3 : waits); i++)
          yield* (C.GetBlockIdx() === 0 ? C.IBSet : C.IBWait)(flags, counts(), 0, 0);
      };
    expect(codes(run('vector', 2, twice(3), zeros(8, 'int32')))).toEqual([]);
    expect(() => run('vector', 2, twice(1), zeros(8, 'int32'))).toThrow(/IBSet for block 0 and event 0 hangs/);
  });
});

it("puts the user's workspace after the system's 16 MiB", () => {
  const kernel = (all) => {
    C.SetSysWorkspace(all);
    expect([C.GetSysWorkSpacePtr().GetSize(), C.GetUserWorkspace(all).GetSize()]).toEqual([2 ** 22 + 8, 8]);
  };
  run('vector', 1, kernel, workspace(2 ** 22 + 8, 'float32'));
  expect(() => run('vector', 1, () => C.GetSysWorkSpacePtr())).toThrow(/Call SetSysWorkspace/);
});

describe('values: false', () => {
  function normalise(x, y) {
    const [data, sum] = [ub(4096), ub(64, 16384)];
    C.DataCopy(data, x, 4096);
    order('MTE2_V');
    C.ReduceSum(sum, data, ub(4096, 32768), 4096);
    const total = sum.GetValue(0);
    C.DataCopy(ub(4096, 65536), x, 4096);
    order('MTE2_V');
    C.Muls(data, ub(4096, 65536), 1 / total, 4096);
    order('V_MTE3');
    C.DataCopy(y, data, 4096);
  }
  const [checked, timed] = [true, false].map((values) =>
    C.launch({ device: 'atlas-a2', numBlocks: 1, values }, normalise, full(4096, 1, 'float32'), empty(4096, 'float32')),
  );

  it('gives the same time, with the waits of scalar code', () => {
    expect([timed.cores, timed.counters]).toEqual([checked.cores, checked.counters]);
  });

  it('does not doubt a workspace that the kernel has cleared itself', () => {
    function* kernel(flags) {
      const counts = new C.LocalTensor('int32', 'VECCALC', 0, 8);
      C.Duplicate(counts, 0, 8);
      order('V_MTE3');
      C.DataCopy(flags, counts, 8);
      C.PipeBarrier('PIPE_ALL');
      yield* C.SyncAll(flags, counts);
      yield* C.IBSet(flags, counts, 0, 0);
    }
    const on = (values) => C.launch({ device: 'atlas-a2', numBlocks: 1, values }, kernel, workspace(8, 'int32'));
    expect([codes(on(true)), codes(on(false))]).toEqual([[], []]);
  });

  it('has no output, and says where scalar code reads what was not computed', () => {
    expect(() => timed.output).toThrow(/values: false/);
    expect([codes(checked), codes(timed)]).toEqual([[], ['value-not-computed']]);
  });
});
