// Sort32, MrgSort, Sort, Extract and TopK.
import { explain, randn, tensor } from 'kernelscope';
import * as C from 'kernelscope/ascendc';
import { describe, expect, it } from 'vitest';
import { codesOf, draws, range, through } from './picking.ts';

const arrays = (run) => run.outputs.map((output) => output.toArray());
/** The indices in order, by JavaScript's own stable sort. */
const ranked = (scores, sign = 1) => range(scores.length).sort((a, b) => sign * (scores[b] - scores[a]));
const indices = (count, dtype = 'uint32') =>
  tensor(
    range(count, (i) => 70000 + i),
    dtype,
  );

function sorted(
  scores,
  dtype,
  isFullSort,
  { tmpBytes = 8 * scores.length, indexRoom = 2 * scores.length, ...options } = {},
) {
  const count = scores.length;
  const body = (x, index, values, order, ub) => {
    const [pairs, tmp] = [
      ub.Alloc(dtype, C.GetSortLen(dtype, count)),
      ub.Alloc('uint8', tmpBytes).ReinterpretCast(dtype),
    ];
    C.Sort(pairs, C.Concat(x, undefined, count / 16), index, isFullSort ? tmp : undefined, count / 32, { isFullSort });
    C.Extract(values, order, pairs, count / 32);
  };
  return through(
    [tensor(scores, dtype), indices(count)],
    [
      [dtype, count],
      ['uint32', count, indexRoom],
    ],
    body,
    options,
  );
}

describe('Sort', () => {
  it.each([1, 2, 3, 4, 5, 7, 16, 17, 21, 67, 130])('sorts %i groups, and equal scores keep their order', (groups) => {
    const scores = draws(32 * groups, 200, groups).map((value) => value - 100);
    const order = ranked(scores);
    const run = sorted(scores, groups % 2 ? 'float16' : 'float32', true);
    expect(arrays(run)).toEqual([order.map((at) => scores[at]), order.map((at) => 70000 + at)]);
    expect(run.diagnostics).toEqual([]);
  });

  it('sorts each 32 apart, with NaN first and the zeros equal', () => {
    const scores = [...range(26, (i) => -1 - i), -0, Infinity, 0, NaN, -Infinity, -0, ...range(32)];
    const first = [29, 27, 26, 28, 31, ...range(26), 30];
    expect(arrays(sorted(scores, 'float32', false))[1]).toEqual(
      [...first, ...range(32, (i) => 63 - i)].map((at) => 70000 + at),
    );
  });

  it('refuses a smaller tmp than GetSortTmpSize gives', () => {
    expect(C.GetSortTmpSize('atlas-a2', 64, 2)).toBe(512);
    expect(() => sorted(range(64), 'float16', true, { tmpBytes: 480 })).toThrow(/needs 512 bytes of temporary space/);
  });

  it("reports the surplus indices of Extract in half, which the 950's does not write", () => {
    const codesOn = (device) => codesOf(sorted(range(64), 'float16', true, { indexRoom: 64, device }));
    expect(['atlas-a2', 'ascend-950pr'].map(codesOn)).toEqual([['wider-than-asked'], []]);
  });

  it('takes the same time without values', () => {
    const [timed, real] = [false, true].map((values) => sorted(draws(672, 99, 1), 'float32', true, { values }).cycles);
    expect(timed).toBe(real);
  });

  it('Sort32 loses a whole group to one uninitialised score, and no other group', () => {
    const kept = (count) =>
      through([indices(64)], [['float32', count, 128]], (index, pairs, ub) => {
        const x = ub.Alloc('float32', 64);
        C.Duplicate(x, 1, 63);
        C.Sort32(pairs, x, index, 2);
      });
    expect([64, 65].map(kept).map(codesOf)).toEqual([[], ['uninitialised-output']]);
  });
});

describe('MrgSort', () => {
  /** Each pair's index is its place in the input, as a float. */
  const pairsOf = (scores) =>
    tensor(
      scores.flatMap((score, at) => [score, at]),
      'float32',
    );
  const merge = (lists, count, call) =>
    through([pairsOf(lists.flat())], [['float32', 2 * count]], (x, y) =>
      call(
        y,
        lists.map((_, at) => x.offset(C.GetSortOffset('float32', lists.slice(0, at).flat().length))),
      ),
    );
  const placesOf = (run) => run.output.toArray().filter((_, at) => at % 2);
  const LISTS = [[9, 5, 5], [7, 5, 1, 0, 0], [8]];

  it('merges ragged lists, the earlier one first among equals', () => {
    const run = merge(LISTS, 9, (y, src) => C.MrgSort(y, src, { elementLengths: [3, 5, 1], validBit: 7 }));
    expect([placesOf(run), codesOf(run)]).toEqual([ranked(LISTS.flat()), []]);
  });

  it('stops when a list runs out, and says how far it got', () => {
    const run = merge(LISTS, 4, (y, src) => {
      expect(C.MrgSort(y, src, [3, 5], 3, 1, { isExhaustedSuspension: true })).toEqual([3, 1, 0, 0]);
      expect(C.GetMrgSortResult(1)).toBe(1);
    });
    expect([placesOf(run), codesOf(run)]).toEqual([[0, 3, 1, 2], []]);
  });

  it('repeats only over four adjacent lists of one length', () => {
    const lists = range(8, (i) => [i]);
    const repeated = (validBit, count) =>
      merge(lists, count, (y, src) => C.MrgSort(y, src.slice(0, 4), [[1, 1, 1, 1], false, validBit, 2]));
    expect(placesOf(repeated(15, 8))).toEqual([3, 2, 1, 0, 7, 6, 5, 4]);
    expect(codesOf(repeated(7, 3))).toEqual(['ignored-mode']);
  });

  it('reports an unsorted list, a count that nothing left, and a dst over its source', () => {
    const run = merge(
      [
        [3, 1],
        [2, 4],
      ],
      4,
      (y, src) => {
        C.MrgSort(y, src, [[2, 2], false, 3, 1]);
        C.GetMrgSortResult();
        C.MrgSort(src[0], src, [[1, 1], false, 3, 1]);
      },
    );
    expect(codesOf(run).sort()).toEqual(['invalid-value', 'outside-domain', 'overlapping-operands']);
    expect(run.diagnostics.map(({ message }) => message).join()).toMatch(/src2 is not in descending order: pair 1/);
    expect(() => merge(LISTS, 9, (y, src) => C.MrgSort(y, src, [[3, 5], false, 2, 1]))).toThrow(/validBit is 2/);
  });
});

describe('TopK', () => {
  function topK(
    rows,
    k,
    {
      dtype = 'float32',
      n = rows[0].length,
      isLargest = true,
      device = 'atlas-a2',
      spare = 0,
      values,
      finish,
      ...modes
    } = {},
  ) {
    const [outter, inner, width] = [rows.length, rows[0].length, dtype === 'float32' ? 4 : 2];
    const { isInitIndex = false, topkMode = 'TOPK_NORMAL' } = modes;
    const pitches = [width, 4].map((bytes) =>
      topkMode === 'TOPK_NSMALL' ? k : (Math.ceil((k * bytes) / 32) * 32) / bytes,
    );
    const { minValue } = C.GetTopKMaxMinTmpSize(device, inner, outter, false, isInitIndex, topkMode, isLargest, width);
    const body = (x, index, done, best, at, ub) => {
      [best, at].forEach((dst) => C.Duplicate(dst, 0, dst.GetSize()));
      const flags = { ...modes, isHasfinish: !!finish };
      C.TopK(best, at, x, index, done, ub.Alloc('uint8', minValue + spare), k, { outter, inner, n }, isLargest, flags);
    };
    const inputs = [tensor(rows, dtype), indices(outter * inner, 'int32'), tensor(finish ?? [0], 'uint8')];
    const run = through(
      inputs,
      [
        [dtype, outter * pitches[0]],
        ['int32', outter * pitches[1]],
      ],
      body,
      { device, values },
    );
    const rowsOf = (flat, i) => range(outter, (row) => flat.slice(row * pitches[i], row * pitches[i] + k));
    return { run, found: values === false ? undefined : arrays(run).map(rowsOf) };
  }

  const CASES = [
    ...[32, 64, 96, 128, 160, 416, 512, 992, 2016, 4096].map((inner, i) => [
      inner,
      [1, 5, 33, inner][i % 4],
      'TOPK_NORMAL',
    ]),
    ...[1, 8, 17, 32].map((k) => [32, k, 'TOPK_NSMALL']),
  ];
  it.each(CASES)('finds the best of %i, for k = %i in %s, with the least space', (inner, k, topkMode) => {
    for (const bits of range(8)) {
      const [isLargest, isInitIndex] = [!(bits & 1), !!(bits & 2)];
      const [dtype, device] = [bits & 4 ? 'float16' : 'float32', bits % 3 ? 'atlas-a2' : 'ascend-950pr'];
      const rows = range(inner > 1000 ? 1 : 3, (row) =>
        draws(inner, 90, inner + row + bits).map((value) => value - 44.5),
      );
      const { run, found } = topK(rows, k, { dtype, device, isLargest, isInitIndex, topkMode });
      const orders = rows.map((row) => ranked(row, isLargest ? 1 : -1).slice(0, k));
      const first = (row) => (isInitIndex ? 70000 + (topkMode === 'TOPK_NSMALL' ? 32 * row : 0) : 0);
      expect(found).toEqual([
        orders.map((order, row) => order.map((at) => rows[row][at])),
        orders.map((order, row) => order.map((at) => first(row) + at)),
      ]);
      expect(run.diagnostics).toEqual([]);
    }
  });

  it("gives the vendor's sizes, and refuses less", () => {
    const size = (device, isInitIndex, mode, isLargest) =>
      C.GetTopKMaxMinTmpSize(device, 32, 4, false, isInitIndex, mode, isLargest, 2).minValue;
    expect([size('atlas-a2', true, 'TOPK_NORMAL', true), size('atlas-a2', false, 'TOPK_NORMAL', true)]).toEqual([
      512, 640,
    ]);
    expect([size('atlas-a2', false, 'TOPK_NSMALL', false), size('ascend-950pr', true, 'TOPK_NSMALL', false)]).toEqual([
      2112, 1024,
    ]);
    expect(() => topK([range(64)], 1, { spare: -32 })).toThrow(/needs at least 1280 bytes/);
  });

  it('gives a finished row the index n, and puts NaN first either way', () => {
    const row = range(32, (i) => (i === 9 ? NaN : i + 1));
    expect(topK([row, row], 2, { finish: [0, 1], isLargest: false }).found).toEqual([
      [
        [NaN, 1],
        [NaN, 1],
      ],
      [
        [9, 0],
        [32, 32],
      ],
    ]);
    expect(topK([row], 2).found[1]).toEqual([[9, 31]]);
  });

  it('reports padding that wins', () => {
    const padded = (filler) => topK([range(32, (i) => (i < 17 ? -1 - i : filler))], 2, { n: 17 }).run;
    expect(codesOf(padded(-Infinity))).toEqual([]);
    expect(padded(0).diagnostics[0].message).toMatch(/element 17 of row 0, which is 0.*-Infinity/);
  });

  it.each([
    [40, 1, {}, /no multiple of 32/],
    [32, 33, {}, /k is 33/],
    [64, 1, { topkMode: 'TOPK_NSMALL' }, /takes only 32/],
    [32, 1, { device: 'ascend-310p' }, /region proposals/],
  ])('refuses a row of %i with k = %i and %j', (inner, k, options, message) => {
    expect(() => topK([range(inner)], k, options)).toThrow(message);
  });

  it('takes the same time without values', () => {
    const [timed, real] = [false, true].map((values) => topK([draws(416, 99, 1)], 8, { values }).run.cycles);
    expect(timed).toBe(real);
  });

  it('lets explain lead from a value, and from its index, to where each came from', () => {
    const x = randn(416, 'float16', { seed: 5 });
    const at = ranked(x.toArray())[2];
    const run = through(
      [x, indices(416, 'int32')],
      [
        ['float16', 3],
        ['int32', 3],
      ],
      (x, index, best, where) => {
        C.Exp(x, x, 416);
        C.TopK(best, where, x, index, undefined, 3, [1, 416, 416], true, { isInitIndex: true });
      },
    );
    const value = explain(run, 2);
    expect(value.steps[value.worst.step]).toMatchObject({ instruction: 'Exp', operands: [{ value: x.toArray()[at] }] });
    expect(value.steps.at(-1).ideal).toBe(Math.exp(x.toArray()[at]));
    const { steps } = explain(run, 2, { output: 1 });
    expect(steps.map(({ instruction }) => instruction)).toEqual(
      expect.arrayContaining(['Sort32', 'MrgSort', 'GatherMask']),
    );
    expect(new Set(steps.map(({ dtype, value }) => `${dtype} ${value}`))).toEqual(new Set([`int32 ${70000 + at}`]));
  });
});

it.each([
  ['dstValue', 'atlas-a2', ['overlapping-operands']],
  ['dstIndex', 'atlas-a2', []],
  ['dstValue', 'ascend-950pr', []],
])("Extract with its %s in the pairs' place, on %s", (role, device, codes) => {
  const scores = draws(32, 1000, 5);
  const body = (x, index, values, order) => {
    const pairs = (role === 'dstValue' ? values : order).ReinterpretCast('float32');
    C.Sort32(pairs, x, index, 1);
    C.Extract(values, order, pairs, 1);
  };
  const results = ['float32', 'uint32'].map((dtype) => [dtype, 32, 64]);
  const run = through([tensor(scores, 'float32'), indices(32)], results, body, { device });
  expect(codesOf(run)).toEqual(codes);
  if (codes.length === 0)
    expect(arrays(run)).toEqual([ranked(scores).map((i) => scores[i]), ranked(scores).map((i) => 70000 + i)]);
});
