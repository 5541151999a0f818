import { describe, expect, it } from 'vitest';
import { empty, zeros } from 'kernelscope';
import * as C from 'kernelscope/ascendc';
import { detailsOf } from '../../../src/machine/run.ts';
import { SliceKind } from '../../../src/machine/timeline.ts';
import { timingKernels } from '../../bench/timing-kernels.js';
import { shared, sharedJson } from '../../shared.ts';
import { A2, queueAdd, range } from './kernels.ts';

/** The manual's figure for a launch on A2, in cycles. */
const launchOf = (cores) => Math.round(1.85 * (1250 + 40 * cores));

// test/bench/timings.js has the whole table. These rows are the quick ones, one or more for each mechanism.
describe.skipIf(!shared)('the published timings', () => {
  const { timesOf } = timingKernels({ empty }, C);
  const rowOf = (device, kind, variant) =>
    sharedJson('cases/ascend-timings.json').find(
      (row) => row.device.includes(device) && row.kind === kind && row.variant.startsWith(variant),
    );

  it.each([
    ['a2', 'vector', 'case 1', { V: 'aiv_vec', MTE2: 'aiv_mte2', MTE3: 'aiv_mte3' }],
    ['a2', 'vector', 'case 4', { V: 'aiv_vec', MTE2: 'aiv_mte2' }],
    ['a2', 'vector', 'case 6', { V: 'aiv_vec', MTE2: 'aiv_mte2' }],
    ['a2', 'copy', 'GM->UB case 4', { MTE2: 'aiv_mte2' }],
    ['a2', 'copy', 'GM->UB case 5', {}],
    ['a2', 'copy', 'GM->UB case 6', {}],
    ['a2', 'copy', 'GM->L1 case 1', { MTE2: 'aic_mte2' }],
    ['a2', 'copy', 'GM->L1 case 3', { MTE2: 'aic_mte2' }],
    ['950', 'vector', 'case 4', {}],
    ['950', 'vector', 'case 5', { V: 'aiv_vec' }],
    ['950', 'copy', 'GM->L1 case 3', { MTE2: 'aic_mte2' }],
  ])('on %s, the %s sample’s %s is met within 15%%', (device, kind, variant, columns) => {
    const row = rowOf(device, kind, variant);
    const { total, pipes, run } = timesOf(row);
    expect(run.diagnostics).toEqual([]);
    expect(Math.abs(total / row.totalUs - 1)).toBeLessThan(0.15);
    for (const [pipe, column] of Object.entries(columns))
      expect(Math.abs(pipes[pipe] / row.pipesUs[column] - 1)).toBeLessThan(0.15);
    if (!row.params.l2HitRate) return;
    const { l2ReadHits, l2ReadMisses } = run.counters;
    expect((100 * l2ReadHits) / (l2ReadHits + l2ReadMisses)).toBeCloseTo(parseFloat(row.params.l2HitRate), 1);
  });
});

it.each([1, 8])('a kernel that does nothing on %i cores takes the time of its launch', (numBlocks) => {
  expect(C.launch({ ...A2, numBlocks }, () => {}).cycles).toBe(launchOf(numBlocks));
});

describe('vector costs', () => {
  const cycles = (body, dtype = 'float16') =>
    C.launch(A2, () => body((address) => new C.LocalTensor(dtype, 'VECCALC', address, 8192))).cycles - launchOf(1);

  it.each([
    ['Add of one tensor', 22 + 32, (at) => C.Add(at(0), at(0), at(0), 4096)],
    ['Add in the same bank groups', 22 + 64, (at) => C.Add(at(0), at(0), at(16384), 4096)],
    ['Add an odd multiple of 256 bytes apart', 22 + 32, (at) => C.Add(at(0), at(0), at(16384 + 256), 4096)],
    [
      'a block stride of 16, which keeps to one group',
      27 + 2 * 8,
      (at) => C.Abs(at(16384), at(0), 128, 2, { srcBlkStride: 16 }),
    ],
    ['a part of a repeat', 27 + 1, (at) => C.Muls(at(0), at(0), 2, 1)],
    ['a narrow mask', 27 + 10, (at) => C.Muls(at(0), at(0), 2, 1, 10, {})],
    ['Exp', 35 + 4096 / 32, (at) => C.Exp(at(0), at(0), 4096)],
    ['Cast', 27 + 4096 / 64, (at) => C.Cast(at(0).ReinterpretCast('float32'), at(16384), 'CAST_NONE', 4096)],
    ['a sum', 46 + 7 * 32, (at) => C.ReduceSum(at(0), at(0), at(0), 4096)],
    [
      'two scalar stores and a load',
      12 + 12 + 11,
      (at) => [at(0).SetValue(0, 1), at(0).SetValue(1, at(0).GetValue(0))],
    ],
  ])('%s takes %d cycles', (_, expected, body) => {
    expect(cycles(body)).toBe(expected);
  });
});

it('two sources conflict in UB’s banks just where one group has to serve two different blocks', () => {
  for (const [first, second, blocks] of [0, 5, 12].flatMap((a) =>
    range(40).flatMap((b) => [1, 3, 8].map((n) => [a, b, n])),
  )) {
    const at = (block) => new C.LocalTensor('float16', 'VECCALC', 32 * block, 128);
    const { counters } = C.launch(A2, () => C.Add(at(100), at(first), at(second), 16 * blocks));
    const read = new Set(range(blocks).flatMap((i) => [first + i, second + i]));
    const groups = new Set([...read].map((block) => block % 16));
    expect(counters.bankConflictCycles, `${first} ${second} ${blocks}`).toBe(groups.size < read.size ? 1 : 0);
  }
});

describe('the schedule', () => {
  const add = (numBlocks, buffers, device = 'atlas-a2') => {
    const x = zeros(numBlocks * 8 * 4096, 'float16');
    return C.launch({ device, numBlocks }, queueAdd, x, x, empty(x.size, 'float16'), 4096, buffers);
  };
  const slicesOf = (run, pipe, kind) => {
    const { lanes, slices, pipes, names } = detailsOf(run).timeline();
    const lane = lanes.find((candidate) => candidate.core === 0 && pipes[candidate.pipe].name === pipe);
    return range(lane.count, (i) => lane.first + i)
      .filter((i) => slices.kind[i] === kind)
      .map((i) => ({
        start: slices.start[i],
        end: slices.end[i],
        name: names[slices.name[i]],
        causeEnd: slices.end[slices.cause[i]],
      }));
  };

  it('two buffers overlap copying in and computing, and one does not', () => {
    const overlaps = (run) =>
      slicesOf(run, 'V', SliceKind.Work).filter((v) =>
        slicesOf(run, 'MTE2', SliceKind.Work).some((m) => m.start < v.end && v.start < m.end),
      ).length;
    expect([overlaps(add(8, 1)), overlaps(add(8, 2))]).toEqual([0, 7]);
  });

  it('a wait ends when the work that it names does', () => {
    const waits = slicesOf(add(1, 1), 'V', SliceKind.Wait);
    expect(waits.length).toBeGreaterThan(7);
    for (const { name, end, causeEnd } of waits)
      expect([/DeQue|AllocTensor/.test(name), causeEnd]).toEqual([true, end]);
  });

  it('blocks beyond the core count wait their turn', () => {
    const [one, three] = [1, 3].map((blocks) => add(blocks, 2, 'kirin-x90'));
    expect(three.cores.map(({ id }) => id)).toEqual([0]);
    // At 1000 MHz a launch on one core takes 1290 cycles, and is paid once.
    expect((three.cycles - 1290) / (one.cycles - 1290)).toBeCloseTo(3, 6);
  });

  it('a barrier holds every core until the slowest arrives', () => {
    function* kernel() {
      const tile = new C.LocalMemAllocator().Alloc('float16', 12800);
      C.Duplicate(tile, 0, C.GetBlockIdx() === 1 ? 12800 : 128);
      yield* C.SyncAll();
    }
    const run = C.launch({ ...A2, numBlocks: 3 }, kernel);
    const [barrier] = slicesOf(run, 'S', SliceKind.Barrier);
    expect([barrier.start, barrier.causeEnd]).toEqual([launchOf(3) + 22 + 1, launchOf(3) + 22 + 100]);
    expect(run.cores.map((core) => core.cycles)).toEqual([run.cycles, run.cycles, run.cycles]);
  });

  it('scalar code waits for the copy that it reads', () => {
    const kernel = (x) => {
      const tile = new C.LocalMemAllocator().Alloc('float16', 4096);
      C.DataCopy(tile, x, 4096);
      tile.GetValue(0);
    };
    const run = C.launch(A2, kernel, zeros(4096, 'float16'));
    expect(run.cycles).toBeCloseTo(launchOf(1) + run.cores[0].busy.MTE2 + 11, 6);
    expect(run.diagnostics).toEqual([]);
  });
});
