// Each mechanism of the time model by itself. The figures are those of docs/fidelity.md, for A2.
import { describe, expect, it } from 'vitest';
import { empty, zeros } from 'kernelscope';
import * as C from 'kernelscope/ascendc';
import { LIMITS } from '../../../src/limits.ts';
import { detailsOf } from '../../../src/machine/run.ts';
import { SliceKind } from '../../../src/machine/timeline.ts';
import { basicMatmul } from '../../bench/basic-matmul.js';

const MiB = 2 ** 20;
const CYCLES_PER_NS = 1.85;
const bytes = (count) => empty(count, 'uint8');
const local = (position, count, dtype = 'uint8', address = 0) => new C.LocalTensor(dtype, position, address, count);
const timed = (options, kernel, ...args) =>
  C.launch({ device: 'atlas-a2', numBlocks: 1, values: false, ...options }, kernel, ...args);

const PIECE = 2 ** 17;
function read(x, from, to) {
  for (let at = from; at < to; at += PIECE) C.DataCopy(local('VECIN', PIECE), x.offset(at), PIECE);
}
function write(x, from, to) {
  for (let at = from; at < to; at += PIECE) C.DataCopy(x.offset(at), local('VECOUT', PIECE), PIECE);
}
/** In MiB. */
const trafficOf = ({ counters }) => ({
  hit: (128 * counters.l2ReadHits) / MiB,
  missed: (128 * counters.l2ReadMisses) / MiB,
  writtenBack: counters.l2BytesWrittenBack / MiB,
});

describe('one copy', () => {
  const busy = (body, pipe = 'MTE2') => timed({}, body, bytes(MiB)).cores[0].busy[pipe];
  const stream = (rows, lines, misses, size) => 14 + rows + CYCLES_PER_NS * (0.7 * lines + misses + size / 300);
  const tile = () => local('VECIN', 8192);

  it('from memory costs its set-up, lines, sectors, bytes and latency', () => {
    const cycles = busy((x) => C.DataCopy(tile(), x, 8192));
    expect(cycles).toBeCloseTo(stream(1, 16, 64, 8192) + CYCLES_PER_NS * 155, 6);
  });

  it('hides the latency of the one before, unless a barrier parts them', () => {
    const two = (between) =>
      busy((x) => [C.DataCopy(tile(), x, 8192), between(), C.DataCopy(tile(), x.offset(8192), 8192)]);
    const [latency, each] = [CYCLES_PER_NS * 155, stream(1, 16, 64, 8192)];
    expect(two(() => {})).toBeCloseTo(2 * each + latency, 6);
    expect(two(() => C.PipeBarrier('PIPE_MTE2'))).toBeCloseTo(2 * (each + latency), 6);
  });

  it('from L2 has no sectors to fetch, and a shorter latency', () => {
    const once = (x) => [C.DataCopy(tile(), x, 8192), C.PipeBarrier('PIPE_MTE2')];
    const second = busy((x) => [once(x), once(x)]) - busy(once);
    expect(second).toBeCloseTo(stream(1, 16, 0, 8192) + CYCLES_PER_NS * 80, 6);
  });

  it('pays a line and a sector for each short row', () => {
    const cycles = busy((x) => C.DataCopy(tile(), x, { blockCount: 100, blockLen: 1, srcStride: 31, dstStride: 0 }));
    expect(cycles).toBeCloseTo(stream(100, 100, 100, 3200) + CYCLES_PER_NS * 155, 6);
  });

  it('joins rows only where they are adjacent on both sides', () => {
    const rows = (dstStride) =>
      busy((x) => C.DataCopy(tile(), x, { blockCount: 64, blockLen: 2, srcStride: 0, dstStride }));
    expect(rows(0)).toBeCloseTo(stream(1, 8, 32, 4096) + CYCLES_PER_NS * 155, 6);
    expect(rows(1)).toBeCloseTo(stream(64, 64, 32, 4096) + CYCLES_PER_NS * 155, 6);
  });
});

describe('L2', () => {
  it('holds what fits, and nothing of a longer sweep', () => {
    const twice = (size) => trafficOf(timed({}, (x) => [read(x, 0, size), read(x, 0, size)], bytes(size)));
    expect(twice(190 * MiB)).toEqual({ hit: 190, missed: 190, writtenBack: 0 });
    expect(twice(194 * MiB)).toEqual({ hit: 0, missed: 388, writtenBack: 0 });
  });

  it('is shared by cores that run together, though each reads more than it holds', () => {
    const run = timed({ numBlocks: 4 }, (x) => read(x, 0, 256 * MiB), bytes(256 * MiB));
    expect(trafficOf(run)).toMatchObject({ hit: 3 * 256, missed: 256 });
  });

  it('is too small for cores that run together, though it would hold each one’s share', () => {
    const share = 64 * MiB;
    const kernel = (x) => [0, 1].forEach(() => read(x, C.GetBlockIdx() * share, (C.GetBlockIdx() + 1) * share));
    expect(trafficOf(timed({ numBlocks: 4 }, kernel, bytes(4 * share)))).toMatchObject({ hit: 0, missed: 512 });
  });

  it('gives no core a line before it has arrived', () => {
    const [alone, together] = [1, 2].map((numBlocks) => timed({ numBlocks }, (x) => read(x, 0, MiB), bytes(MiB)));
    for (const { busy } of together.cores) expect(busy.MTE2).toBeCloseTo(alone.cores[0].busy.MTE2, 6);
  });

  it('writes back only what has to make room', () => {
    const written = (size) => trafficOf(timed({}, (x) => write(x, 0, size), bytes(size))).writtenBack;
    expect([written(100 * MiB), written(256 * MiB)]).toEqual([0, 256 - 192]);
  });

  it('serves what was just written, and starts each launch empty', () => {
    const x = bytes(MiB);
    const both = (y) => [write(y, 0, MiB), C.PipeBarrier('PIPE_ALL'), read(y, 0, MiB)];
    expect(trafficOf(timed({}, both, x))).toMatchObject({ hit: 1, missed: 0 });
    expect(trafficOf(timed({}, (y) => read(y, 0, MiB), x))).toMatchObject({ hit: 0, missed: 1 });
  });

  it('keeps its lines while a hinted tensor streams past', () => {
    const around = (mode) => (kept, passing) => {
      passing.SetL2CacheHint(mode);
      read(kept, 0, MiB);
      read(passing, 0, 200 * MiB);
      read(kept, 0, MiB);
    };
    const hit = (mode) => trafficOf(timed({}, around(mode), bytes(MiB), bytes(200 * MiB))).hit;
    expect([hit('CACHE_MODE_NORMAL'), hit('CACHE_MODE_DISABLE')]).toEqual([0, 1]);
  });
});

describe('the cube', () => {
  const cube = (kernel, ...args) => timed({ kernelType: 'cube' }, kernel, ...args);
  const mmad = (m, n, k, more = {}, dtype = 'float16') =>
    C.Mmad(local('CO1', m * n, 'float32'), local('A2', m * k, dtype), local('B2', n * k, dtype), { m, n, k, ...more });

  it.each([
    ['one Mmad', 'M', 9 + 512 + 53, () => mmad(128, 256, 64)],
    ['two in a row', 'M', 2 * (9 + 512) + 53, () => [mmad(128, 256, 64), mmad(128, 256, 64)]],
    ['float, with 8 of k in a fractal', 'M', 9 + 2 * 16 * 8 + 53, () => mmad(64, 64, 64, {}, 'float32')],
    [
      'two small ones with their barrier',
      'M',
      2 * (9 + 1 + 53),
      () => [mmad(16, 16, 16), C.PipeBarrier('PIPE_M'), mmad(16, 16, 16)],
    ],
    [
      'a load of L0A and one of L0B',
      'MTE1',
      2 + 8192 / 256 + 2 + 8192 / 128 + 43,
      () => {
        for (const position of ['A2', 'B2'])
          C.LoadData(local(position, 4096, 'float16'), local('A1', 4096, 'float16'), { repeatTimes: 16, srcStride: 1 });
      },
    ],
  ])('%s keeps %s busy for %d cycles', (_, pipe, cycles, kernel) => {
    expect(cube(kernel).cores[0].busy[pipe]).toBe(cycles);
  });

  it('lets Fixpipe run along behind Mmad with unitFlag, and never ahead of it', () => {
    const total = (k, unitFlag) =>
      cube(
        (c) => {
          mmad(128, 128, k, { unitFlag });
          if (unitFlag === 0) for (const call of [C.SetFlag, C.WaitFlag]) call('M_FIX', 0);
          const params = { nSize: 128, mSize: 128, srcStride: 128, dstStride: 128, unitFlag };
          C.Fixpipe(c, local('CO1', 128 * 128, 'float32'), params);
        },
        empty(128 * 128, 'float32'),
      ).cycles;
    const mmadCycles = (k) => 9 + 4 * k + 53;
    expect(total(16, 0) - total(16, 3)).toBeCloseTo(mmadCycles(16), 6);
    const launch = Math.round(CYCLES_PER_NS * 1290);
    expect(total(256, 3)).toBeCloseTo(launch + mmadCycles(256) + CYCLES_PER_NS * 105, 6);
  });

  const size = 256;
  const plan = { device: 'atlas-a2', size, share: [128, 256], base: [64, 128, 64], steps: [2, 1], buffers: 2 };
  const matmul = (values) => {
    const [a, b] = [0, 1].map(() => zeros([size, size], 'float16'));
    return timed({ numBlocks: 2, kernelType: 'cube', values }, basicMatmul(C), a, b, empty(a.shape, 'float16'), plan);
  };

  it('takes the same time with values as without', () => {
    const [checked, unchecked] = [true, false].map(matmul);
    expect(checked.diagnostics).toEqual([]);
    expect([unchecked.cores, unchecked.counters]).toEqual([checked.cores, checked.counters]);
  });

  it('draws overlapping work as slices that follow each other, and add up to the busy time', () => {
    const run = matmul(false);
    const { lanes, slices, pipes } = detailsOf(run).timeline();
    expect(lanes.length).toBeGreaterThanOrEqual(8);
    for (const { core, pipe, first, count } of lanes) {
      let busy = 0;
      for (let i = first; i < first + count; i++) {
        if (i > first) expect(slices.start[i]).toBeGreaterThanOrEqual(slices.end[i - 1]);
        if (slices.kind[i] === SliceKind.Work) busy += slices.end[i] - slices.start[i];
      }
      expect(busy).toBeCloseTo(run.cores[core].busy[pipes[pipe].name], 6);
    }
  });
});

it('a launch without values may have more events', () => {
  let limit;
  const kernel = (x) => {
    read(x, 0, PIECE);
    limit = x.allocation.machine.trace.limit;
  };
  timed({}, kernel, bytes(PIECE));
  expect(limit).toBe(LIMITS.timedEvents);
  timed({ values: true }, kernel, bytes(PIECE));
  expect(limit).toBe(LIMITS.events);
});
