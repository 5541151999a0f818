import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { empty, randn, zeros } from 'kernelscope';
import * as C from 'kernelscope/ascendc';
import { A2, queueAdd, range, staticAdd } from './kernels.ts';

function order(event) {
  C.SetFlag(event, 0);
  C.WaitFlag(event, 0);
}

/** Runs `body` on three tensors in UB that hold data, and one in global memory. */
function found(body, options = { autoSync: false }) {
  const kernel = (x) => {
    const ub = new C.LocalMemAllocator();
    const tiles = range(3, () => ub.Alloc('float32', 256));
    for (const tile of tiles) C.Duplicate(tile, 1, 256);
    C.PipeBarrier('PIPE_ALL');
    body(...tiles, x);
  };
  return C.launch({ ...A2, ...options }, kernel, zeros(256, 'float32')).diagnostics;
}

describe.each([
  ['V', 'S', (a, b, c) => (C.ReduceMax(a, b, c, 256), C.PipeBarrier('PIPE_V')), (a) => a.GetValue(0)],
  ['V', 'V', (a, b) => C.Abs(a, b, 256), (a, _, c) => C.Abs(c, a, 256)],
  ['V', 'V', (a, b) => C.Abs(a, b, 256), (_, b, c) => C.Abs(b, c, 256)],
  ['V', 'V', (a, b) => C.Abs(a, b, 256), (_, b) => C.Adds(b, b, 1, 256)],
  ['V', 'V', (a, b) => C.Abs(a, b, 256), (a, _, c) => C.Gelu(c, a, 256)],
  ['V', 'V', (a, b) => C.Silu(a, b, 256), (a, _, c) => C.Abs(c, a, 256)],
  ['S', 'V', (a) => a.SetValue(3, 2), (a, b) => C.Abs(b, a, 256)],
  ['S', 'MTE3', (a) => a.SetValue(3, 2), (a, _b, _c, x) => C.DataCopy(x, a, 256)],
  ['S', 'MTE2', (a) => a.GetValue(3), (a, _b, _c, x) => C.DataCopy(a, x, 256)],
  ['MTE2', 'S', (a, _b, _c, x) => C.DataCopy(a, x, 256), (a) => a.GetValue(3)],
  ['MTE3', 'S', (a, _b, _c, x) => C.DataCopy(x, a, 256), (a) => a.SetValue(3, 2)],
])('%s and then %s on the same bytes: %#', (from, to, first, second) => {
  const joined =
    (between) =>
    (...tensors) => (first(...tensors), between?.(), second(...tensors));

  it('is ordered by the compiler unless that is switched off', () => expect(found(joined(), {})).toEqual([]));

  it('is then a race, whose fix clears it', () => {
    const fix = from === to ? 'PipeBarrier(PIPE_V)' : `HardEvent.${from}_${to}`;
    expect(found(joined())).toMatchObject([{ check: 'racecheck', message: expect.stringContaining(fix) }]);
    expect(found(joined(() => (from === to ? C.PipeBarrier('PIPE_V') : order(`${from}_${to}`))))).toEqual([]);
    expect(found(joined(() => C.PipeBarrier('PIPE_ALL')))).toEqual([]);
  });
});

it('a flag does not cover scalar stores that come after its SetFlag', () => {
  const body = (a, b) => {
    a.SetValue(0, 2);
    C.SetFlag('S_V', 0);
    a.SetValue(1, 2);
    C.WaitFlag('S_V', 0);
    C.Abs(b, a, 256);
  };
  expect(found(body)).toMatchObject([{ check: 'racecheck' }]);
});

it.each([
  ['independent vector calls', (a, b, c) => (C.Abs(a, c, 256), C.Abs(b, c, 256))],
  [
    'the steps of library calls, and what follows them',
    (a, b, c) => (C.Gelu(a, b, 256), C.Tanh(c, a, 256), C.Abs(a, c, 256)),
  ],
  ['the steps of SoftMax', (a, b) => C.SoftMax(a, b, { srcM: 4, srcK: 64 })],
  ['the repeats of one accumulating call', (a, b) => C.Add(a, b, a, 64, 4, { dstRepStride: 0, src1RepStride: 0 })],
  ['V and V by way of the scalar pipe', (a, b, c) => (C.Abs(a, b, 256), order('V_S'), C.Abs(c, a, 256))],
])('%s need no barrier', (_, body) => expect(found(body)).toEqual([]));

it("the 950's hardware orders vector calls, but not scalar code", () => {
  const options = { device: 'ascend-950pr', autoSync: false };
  expect(found((a, b, c) => (C.Abs(a, b, 256), C.Abs(c, a, 256)), options)).toEqual([]);
  expect(found((a, b) => (C.Abs(a, b, 256), a.GetValue(0)), options)).toMatchObject([{ check: 'racecheck' }]);
});

it.each([queueAdd, staticAdd])('%o needs nothing from the compiler, and takes the same time without it', (kernel) => {
  fc.assert(
    fc.property(
      fc.nat(200),
      fc.integer({ min: 1, max: 3 }),
      fc.integer({ min: 1, max: 9 }),
      (blocks, buffers, numBlocks) => {
        const x = randn(16 * blocks, 'float16');
        const [on, off] = [true, false].map((autoSync) =>
          C.launch({ ...A2, numBlocks, autoSync }, kernel, x, x, empty(x.size, 'float16'), 80, buffers),
        );
        expect([off.diagnostics, off.cycles]).toEqual([[], on.cycles]);
      },
    ),
    { numRuns: 15 },
  );
});

it('elementwise takes it too, and it must be true or false', () => {
  const run = (autoSync) =>
    C.elementwise({ device: 'atlas-a2', autoSync }, [randn(64, 'float32')], (dst, src, count) => {
      const magnitudes = C.scratch('float32');
      C.Abs(magnitudes, src, count);
      C.Sqrt(dst, magnitudes, count);
    });
  expect([run(true).diagnostics, run(false).diagnostics]).toMatchObject([[], [{ check: 'racecheck' }]]);
  expect(() => run('off')).toThrow(/autoSync must be true or false/);
});

it('a chip without flags is told of a barrier instead', () => {
  const [{ message }] = found((a, b) => (C.Abs(a, b, 256), a.GetValue(0)), {
    device: 'atlas-200i-a2',
    autoSync: false,
  });
  expect(message).toMatch(/put PipeBarrier\(PIPE_ALL\) between/);
});

it('vector calls race exactly when one writes what another has used since the last barrier', () => {
  const tile = fc.nat(2);
  const calls = fc.array(fc.record({ to: tile, from: fc.tuple(tile, tile), isAfterBarrier: fc.boolean() }), {
    minLength: 2,
    maxLength: 4,
  });
  const clash = (a, b) => a.to === b.to || a.from.includes(b.to) || b.from.includes(a.to);
  fc.assert(
    fc.property(calls, (program) => {
      const groups = [[]];
      for (const call of program) {
        if (call.isAfterBarrier) groups.push([]);
        groups.at(-1).push(call);
      }
      const hasRace = groups.some((group) => group.some((a, i) => group.slice(0, i).some((b) => clash(a, b))));
      const findings = found((...tiles) => {
        for (const { to, from, isAfterBarrier } of program) {
          if (isAfterBarrier) C.PipeBarrier('PIPE_V');
          C.Max(tiles[to], tiles[from[0]], tiles[from[1]], 256);
        }
      });
      expect(findings.length > 0).toBe(hasRace);
    }),
    { numRuns: 300, seed: 1 },
  );
});
