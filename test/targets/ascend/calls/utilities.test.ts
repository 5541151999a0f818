// The clock, accesses past the scalar cache, and blocks that take turns.
import { full, tensor, zeros } from 'kernelscope';
import * as C from 'kernelscope/ascendc';
import { describe, expect, it } from 'vitest';
import { A2 } from '../kernels.ts';

const codes = ({ diagnostics }) => diagnostics.map(({ code }) => code);

describe('GetSystemCycle', () => {
  /** The ticks that each block counts around `work`. */
  function timed(options, work, barrier = () => C.PipeBarrier('PIPE_ALL')) {
    const ticks = [];
    const kernel = function* (x) {
      const ub = new C.LocalTensor('float16', 'VECCALC', 0, 65536);
      const before = C.GetSystemCycle();
      yield* work(ub, x) ?? [];
      barrier();
      ticks.push(C.GetSystemCycle() - before);
    };
    return { run: C.launch(options, kernel, zeros(48 * 65536, 'float16')), ticks };
  }
  const exps = (ub) => {
    for (let i = 0; i < 50; i++) C.Exp(ub, ub, 65536);
  };

  // Exp takes 32 elements a cycle. The manual's counter runs at 50 MHz on A2, and at 1 GHz on the 950.
  it.each([
    ['atlas-a2', 50 / 1850],
    ['ascend-950pr', 1000 / 1650],
  ])('counts the ticks of %s', (device, perCycle) => {
    const { run, ticks } = timed({ device, numBlocks: 2 }, exps);
    expect(run.diagnostics).toEqual([]);
    for (const count of ticks) expect(count / perCycle / ((50 * 65536) / 32)).toBeCloseTo(1, 1);
  });

  it('does not wait for the vector pipe', () => expect(timed(A2, exps, () => {}).ticks[0]).toBeLessThan(2));

  it('counts work that was running at an earlier reading', () => {
    const { run, ticks } = timed(A2, (ub) => (exps(ub), void C.GetSystemCycle()));
    expect(run.diagnostics).toEqual([]);
    expect(ticks[0]).toBeGreaterThan((50 * 2048 * 50) / 1850);
  });

  it('agrees with the timeline on a copy, until the cores compete for memory', () => {
    const copy = (ub, x) => void C.DataCopy(ub, x.offset(65536 * C.GetBlockIdx()), 65536);
    expect(timed(A2, copy).run.diagnostics).toEqual([]);
    expect(codes(timed({ ...A2, numBlocks: 48 }, copy).run)).toEqual(['clock-differs']);
  });

  it('says that it leaves out a wait for another core', () => {
    const work = (ub) => (C.GetBlockIdx() === 1 && exps(ub), C.SyncAll());
    expect(codes(timed({ ...A2, numBlocks: 2 }, work).run)).toEqual(['clock-differs']);
  });

  it("holds a core's only reading against the start of the launch", () => {
    const run = C.launch({ ...A2, numBlocks: 2 }, function* () {
      if (C.GetBlockIdx() === 1) exps(new C.LocalTensor('float16', 'VECCALC', 0, 65536));
      yield* C.SyncAll();
      C.GetSystemCycle();
    });
    expect(run.diagnostics.map(({ message }) => message)).toEqual([expect.stringMatching(/since the launch began/)]);
    expect(C.launch(A2, () => void C.GetSystemCycle()).diagnostics).toEqual([]);
  });

  it('ends a loop that waits for a time', () => {
    const run = C.launch(A2, () => {
      for (const start = C.GetSystemCycle(); C.GetSystemCycle() - start < 500;);
    });
    expect(run.microseconds).toBeGreaterThan(10);
    expect(run.microseconds).toBeLessThan(12);
  });
});

describe('accesses past the scalar cache', () => {
  const run = (numBlocks, kernel) => C.launch({ ...A2, numBlocks }, kernel, zeros(16, 'int32'));

  it('let cores share a cache line', () => {
    const result = run(4, (z) => C.WriteGmByPassDCache(z.offset(C.GetBlockIdx()), 5 + C.GetBlockIdx()));
    expect(result.diagnostics).toEqual([]);
    expect(result.output.toArray().slice(0, 5)).toEqual([5, 6, 7, 8, 0]);
  });

  it.each([
    ['a write, then a cached read', (z) => (C.WriteGmByPassDCache(z, 1), z.GetValue(0)), []],
    [
      'a write under a held line',
      (z) => (z.GetValue(0), C.WriteGmByPassDCache(z, 1), z.GetValue(0)),
      ['stale-cache-line'],
    ],
    ['a read of a cached write', (z) => (z.SetValue(0, 1), C.ReadGmByPassDCache(z)), ['store-left-in-cache']],
    ['a write beside a cached one', (z) => (z.SetValue(1, 1), C.WriteGmByPassDCache(z, 1)), ['cache-line-over-copy']],
  ])('%s', (_, kernel, expected) => expect(codes(run(1, (z) => void kernel(z)))).toEqual(expected));

  it('take only integers', () => {
    expect(() => C.launch(A2, (x) => void C.ReadGmByPassDCache(x), zeros(8, 'float32'))).toThrow(/not float32/);
  });
});

describe('blocks that take turns', () => {
  const run = ({ init = true, notifies = () => true, beforeNotify = () => {} }) =>
    C.launch(
      { ...A2, numBlocks: 3 },
      function* (digits, workspace) {
        const ub = new C.LocalMemAllocator();
        const [counts, value] = [ub.Alloc('int32', 32), ub.Alloc('int32', 8)];
        if (init) C.InitDetermineComputeWorkspace(workspace, counts);
        for (let round = 0; round < 2; round++) {
          yield* C.WaitPreBlock(workspace, counts);
          C.DataCopy(value, digits, 8);
          value.SetValue(0, 10 * value.GetValue(0) + C.GetBlockIdx() + 1);
          C.PipeBarrier('PIPE_ALL');
          C.DataCopy(digits, value, 8);
          beforeNotify();
          if (notifies()) C.NotifyNextBlock(workspace, counts);
        }
      },
      tensor(Array(8).fill(0), 'int32'),
      full(24, 7, 'int32'),
    );

  it('go in the order of their indices, round after round', () => {
    const { outputs, diagnostics } = run({});
    expect(diagnostics).toEqual([]);
    expect(outputs[0].toArray()[0]).toBe(123123);
  });

  it('hang when one does not pass the turn on', () => {
    expect(() => run({ notifies: () => C.GetBlockIdx() !== 1 })).toThrow(/NotifyNextBlock, equally often/);
  });

  it('must end an atomic mode before they pass the turn on', () => {
    const { diagnostics } = run({ beforeNotify: () => C.SetAtomicAdd('int32') });
    expect(diagnostics[0].message).toMatch(/NotifyNextBlock .* SetAtomicAdd is in force/);
  });

  it('need their workspace prepared', () => expect(() => run({ init: false })).toThrow(/Call InitDetermine/));
});
