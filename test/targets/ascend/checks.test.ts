import { f16round } from '@petamoriken/float16';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { DeviceError, empty, explain, full, randn, workspace, zeros } from 'kernelscope';
import * as C from 'kernelscope/ascendc';
import { LIMITS } from '../../../src/limits.ts';
import { ambient } from '../../../src/machine/ambient.ts';
import { siteAt } from '../../../src/machine/site.ts';
import { Trace } from '../../../src/machine/trace.ts';
import { lowerLimits } from '../../limits/lower.ts';
import { A2, queueAdd, staticAdd } from './kernels.ts';

const tilings = fc.record({
  blocks: fc.nat(400),
  tile: fc.integer({ min: 1, max: 40 }).map((blocks) => 16 * blocks),
  buffers: fc.integer({ min: 1, max: 4 }),
  numBlocks: fc.integer({ min: 1, max: 70 }),
  device: fc.constantFrom('atlas-a2', 'ascend-950pr', 'ascend-310p', 'kirin-x90'),
});

it.each([queueAdd, staticAdd])(
  '%o is right and gets no diagnostic, for any length, tile, buffers and cores',
  (kernel) => {
    fc.assert(
      fc.property(tilings, ({ blocks, tile, buffers, numBlocks, device }) => {
        const [x, y] = [1, 2].map((seed) => randn(16 * blocks, 'float16', { seed }));
        const run = C.launch({ device, numBlocks }, kernel, x, y, empty(x.size, 'float16'), tile, buffers);
        const ys = y.toArray();
        expect(run.diagnostics).toEqual([]);
        expect(run.output.toArray()).toEqual(x.toArray().map((value, i) => f16round(value + ys[i])));
      }),
      { numRuns: 40 },
    );
  },
);

it.each(['MTE2_V', 'V_MTE3', 'V_MTE2', 'MTE3_V'])('leaving out the %s flags is always a race', (event) => {
  fc.assert(
    fc.property(tilings, ({ tile, buffers, numBlocks, device }) => {
      const x = zeros(numBlocks * tile * (buffers + 1), 'float16');
      const run = C.launch({ device, numBlocks }, staticAdd, x, x, empty(x.size, 'float16'), tile, buffers, event);
      expect(new Set(run.diagnostics.map(({ check }) => check))).toEqual(new Set(['racecheck']));
      expect(run.diagnostics.some(({ message }) => message.includes(`HardEvent.${event}`))).toBe(true);
    }),
    { numRuns: 10 },
  );
});

describe('across cores', () => {
  /** Each core writes its block, and then reads that of the core `step` further on. */
  function* exchange(shared, z, counts, step, barrier) {
    const [me, cores] = [C.GetBlockIdx(), C.GetBlockNum()];
    const tile = new C.LocalMemAllocator().Alloc('int32', 8);
    C.Duplicate(tile, me, 8);
    C.PipeBarrier('PIPE_ALL');
    C.DataCopy(shared.offset(8 * me), tile, 8);
    if (barrier) yield* barrier(counts, new C.LocalTensor('int32', 'VECCALC', 32, 8 * cores));
    C.PipeBarrier('PIPE_ALL');
    if (me + step >= 0 && me + step < cores) C.DataCopy(tile, shared.offset(8 * (me + step)), 8);
    C.PipeBarrier('PIPE_ALL');
    C.DataCopy(z.offset(8 * me), tile, 8);
  }
  const launchExchange = (step, barrier, device = 'atlas-a2') =>
    C.launch(
      { device, numBlocks: 4 },
      exchange,
      workspace(32, 'int32'),
      empty(32, 'int32'),
      zeros(32, 'int32'),
      step,
      barrier,
    );

  it('SyncAll orders the cores, in both its forms', () => {
    for (const run of [launchExchange(1, () => C.SyncAll()), launchExchange(1, C.SyncAll, 'ascend-910')]) {
      expect([run.output.toArray().filter((_, i) => i % 8 === 0), run.diagnostics]).toEqual([[1, 2, 3, 3], []]);
    }
  });

  it.each([1, -1])('without it there is a race, whichever core runs first (%d)', (step) => {
    expect(launchExchange(step).diagnostics[0]).toMatchObject({ check: 'racecheck', count: 3 });
  });

  it('a write races with an early reader, however many have read since', () => {
    const kernel = (x) => (C.GetBlockIdx() < 99 ? void x.GetValue(0) : x.SetValue(0, 1));
    expect(C.launch({ ...A2, numBlocks: 100 }, kernel, zeros(1, 'int32')).diagnostics).toMatchObject([
      { check: 'racecheck' },
    ]);
  });

  it('an atomic sum is still an output after every core has read it back', () => {
    function* kernel(sum) {
      const tile = new C.LocalMemAllocator().Alloc('float32', 8);
      C.Duplicate(tile, 1, 8);
      C.PipeBarrier('PIPE_ALL');
      C.SetAtomicAdd('float32');
      C.DataCopy(sum, tile, 8);
      yield* C.SyncAll();
      C.DataCopy(tile, sum, 8);
    }
    const run = C.launch({ ...A2, numBlocks: 48 }, kernel, zeros(8, 'float32'));
    expect([run.output.toArray(), run.diagnostics]).toEqual([Array(8).fill(48), []]);
  });

  it('a fault that follows a raced read is reported as the race', () => {
    const kernel = (index, x) => (C.GetBlockIdx() === 1 ? index.SetValue(0, 0) : void x.GetValue(index.GetValue(0)));
    const launch = () => C.launch({ ...A2, numBlocks: 2 }, kernel, workspace(1, 'int32'), zeros(4, 'int32'));
    expect(launch).toThrow(DeviceError);
    expect(launch).toThrow(/nothing orders the two.*After that read, core 0 failed/);
  });

  it('scalar writes share a cache line safely only after a write-back and a barrier', () => {
    function* kernel(z, writesBack) {
      for (const turn of [0, 1]) {
        if (turn === C.GetBlockIdx()) z.SetValue(turn, 1);
        if (writesBack) C.DataCacheCleanAndInvalid(z);
        yield* C.SyncAll();
      }
    }
    const found = (writesBack) => C.launch({ ...A2, numBlocks: 2 }, kernel, empty(2, 'int32'), writesBack).diagnostics;
    expect([found(false), found(true)]).toMatchObject([[{ check: 'racecheck', severity: 'warning' }], []]);
  });
});

it('computing on padding that is never copied out, or that Select passes over, is normal', () => {
  const run = C.elementwise({ device: 'atlas-a2' }, [full(5, 2, 'float16')], (dst, src) => {
    const mask = C.scratch('uint8', 32);
    C.Mul(src, src, src, 128);
    C.CompareScalar(mask, src, 3, 'GT', 128);
    C.Select(dst, mask, src, C.scratch('float16'), 'VSEL_TENSOR_TENSOR_MODE', 128);
  });
  expect([run.output.toArray(), run.diagnostics]).toEqual([[4, 4, 4, 4, 4], []]);
});

it('uninitialised memory holds poison, not zeros', () => {
  const run = C.elementwise({ device: 'atlas-a2' }, [zeros(3, 'float32')], () => {});
  expect(run.output.view('uint32').toArray()).toEqual([0xcdcdcdcd, 0xcdcdcdcd, 0xcdcdcdcd]);
  expect(run.diagnostics[0].message).toMatch(/3 of the 3 elements of the output/);
});

it.each([
  [async () => {}, /cannot be async/],
  [() => void C.SyncAll(), /does nothing without yield\*/],
  [
    function* () {
      yield C.SyncAll();
    },
    /yield\*/,
  ],
  [() => C.launch(A2, () => {}), /cannot launch another/],
  [() => new C.GlobalTensor('float16').GetValue(0), /SetGlobalBuffer first/],
  [() => new C.TQue('VECIN', 1).AllocTensor('float16'), /InitBuffer/],
  [() => C.scratch('float16'), /inside elementwise/],
])('a kernel that cannot work is refused without the notebook compiler: %#', (kernel, message) => {
  expect(() => C.launch(A2, kernel)).toThrow(message);
  expect(() => C.GetBlockIdx()).toThrow(/inside the kernel/);
});

it.each([
  [(t) => C.Abs(t[16], t, 16), /dst must be a LocalTensor.*x\.offset\(n\)/],
  [(t, x) => C.DataCopy(t, x[16], 16), /src must be.*x\.offset\(n\)/],
  [(_, x) => new C.GlobalTensor('float16').SetGlobalBuffer(x + 16), /x\.offset\(n\)/],
  [() => new C.LocalTensor('float16', null, 0, 16), /position must be/],
  [(t) => C.ReduceSum(t, t, t, 128, 2), /no form for these 5 arguments.*mask, repeatTime, srcRepStride/],
  [(t) => C.ReduceMax(t, t, t, 128, 2), /no form for these 5 arguments.*srcRepStride.*count, \[calIndex\]/],
  [(t) => C.Select(t, t.ReinterpretCast('uint8'), t, t, 'VSEL_CMPMASK_SPR', 2 ** 40), /Select's dst needs/],
])('a slip in porting a call is refused with its cause: %#', (body, message) => {
  const kernel = (x) => body(new C.LocalMemAllocator().Alloc('float16', 256), x);
  expect(() => C.launch(A2, kernel, zeros(256, 'float16'))).toThrow(message);
});

describe('limits', () => {
  it('device memory: two tensors of 512 MiB fit, and one byte more does not', () => {
    const [half, one] = [workspace(LIMITS.tensorBytes, 'int8'), workspace(1, 'int8')];
    expect(C.launch(A2, () => {}, half, half).cores).toEqual([]);
    expect(() => C.launch(A2, () => {}, half, half, one)).toThrow(/limit for one launch is 1 GiB/);
  });

  it('events: a trace takes exactly the limit', () => {
    const trace = new Trace(1, 1);
    const add = () => trace.add(0, 0, 0, 'Add', 0, -1);
    for (let i = 0; i < LIMITS.events; i++) add();
    expect(add).toThrow(/more than 4000000 events/);
  });

  it('explain: a launch with one store too many still runs', () => {
    lowerLimits({ recordedInstructions: 10_000 });
    const kernel = (z, stores) => {
      const tile = new C.LocalMemAllocator().Alloc('int32', 8);
      for (let i = 1; i < stores; i++) tile.SetValue(0, i);
      z.SetValue(0, 7);
    };
    const [at, past] = [0, 1].map((extra) =>
      C.launch(A2, kernel, empty(1, 'int32'), LIMITS.recordedInstructions + extra),
    );
    expect([explain(at, 0).steps.length, past.output.toArray()]).toEqual([1, [7]]);
    expect(() => explain(past, 0)).toThrow(/limit for explain/);
  });

  it.each([0, 1])('distinct diagnostics: the limit plus %d', (extra) => {
    const kernel = (x) => {
      for (let line = 1; line <= LIMITS.diagnostics + extra; line++) {
        ambient.site = siteAt({ line, column: 1 });
        x.GetValue(0);
      }
    };
    const { diagnostics } = C.launch(A2, kernel, workspace(1, 'int32'));
    expect(diagnostics.slice(LIMITS.diagnostics).map(({ message }) => message)).toEqual(
      Array(extra).fill(expect.stringMatching(/limit is 100/)),
    );
  });
});
